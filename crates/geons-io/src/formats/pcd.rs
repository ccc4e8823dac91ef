//! The Point Cloud Library's PCD: `ascii`, `binary` and `binary_compressed`.

use glam::DVec3;

use super::columns::{self, ByteOrder, Column, Scalar};
use super::fields::Fields;
use super::lines::{Lines, count, is_comment, number};
use super::rows;
use crate::Grid;
use crate::contents::Contents;
use crate::error::{Error, Result, bail, quoted};
use crate::limits;

/// LZF's longest match copies 264 bytes for 3.
const MOST_LZF_EXPANSION: usize = 88;

#[derive(Default)]
struct Header<'a> {
    names: Vec<&'a [u8]>,
    sizes: Vec<usize>,
    kinds: Vec<&'a [u8]>,
    repeats: Vec<usize>,
    width: Option<usize>,
    height: Option<usize>,
    points: Option<usize>,
    viewpoint: DVec3,
    encoding: Option<Vec<u8>>,
}

/// One name of `FIELDS`, which may stand for several values.
struct Field {
    scalar: Scalar,
    repeats: usize,
}

impl Field {
    fn bytes(&self) -> usize {
        self.scalar.size() * self.repeats
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents> {
    let mut lines = Lines::new(bytes);
    let mut header = Header::default();
    while header.encoding.is_none() {
        header.take(&lines.header_words("DATA")?).map_err(|error| lines.locate(error))?;
    }
    let (layout, count) = (header.layout()?, header.point_count()?);
    let mut contents = match header.encoding.as_deref().unwrap_or_default() {
        b"ascii" => {
            // Only the first value of a field bears its name.
            let values = header.names.iter().zip(&layout).flat_map(|(&name, field)| {
                (0..field.repeats).map(move |at| (if at == 0 { name } else { b"" }, field.scalar))
            });
            let (names, scalars): (Vec<&[u8]>, Vec<Scalar>) = values.unzip();
            let rows = lines.split_off_lines(count, "points")?;
            if lines.any(|line| !is_comment(line)) {
                return Err(lines.locate(Error::new(format!("more points than the {count} that the header names"))));
            }
            rows::declared_points(rows, Fields::named(&names)?, &scalars)?
        }
        b"binary" => {
            let record_bytes = layout.iter().map(Field::bytes).sum();
            let records = columns::records(lines.rest(), count, record_bytes, "points")?;
            let columns = split(records, &layout, |field| (field.bytes(), record_bytes));
            columns::points(&columns, Fields::named(&header.names)?, count)?
        }
        b"binary_compressed" => {
            // Each field's values lie together, and padding, named `_`, is left out.
            let stored = header.names.iter().zip(layout).filter(|(name, _)| **name != b"_");
            let (names, layout): (Vec<&[u8]>, Vec<Field>) = stored.unzip();
            let fields = Fields::named(&names)?;
            let data = decompress(lines.rest(), count.saturating_mul(layout.iter().map(Field::bytes).sum()))?;
            columns::points(&split(&data, &layout, |field| (field.bytes() * count, field.bytes())), fields, count)?
        }
        other => bail!("the encoding {} is not ascii, binary or binary_compressed", quoted(other)),
    };
    let size = Grid { width: header.width.unwrap_or(count), height: header.height.unwrap_or(1) };
    contents.set_sensor(header.viewpoint, size);
    Ok(contents)
}

/// `spacing` gives the bytes from a field to the next field, and from a point to the next point.
fn split<'a>(mut data: &'a [u8], layout: &[Field], spacing: impl Fn(&Field) -> (usize, usize)) -> Vec<Column<'a>> {
    let column = |field: &Field| {
        let (to_next_field, stride) = spacing(field);
        let column = Column { bytes: data, stride, scalar: field.scalar, order: ByteOrder::Little };
        data = data.get(to_next_field..).unwrap_or_default();
        column
    };
    layout.iter().map(column).collect()
}

fn decompress(bytes: &[u8], expected: usize) -> Result<Vec<u8>> {
    if expected == 0 {
        return Ok(Vec::new());
    }
    let sizes = columns::records(bytes, 2, 4, "sizes of the compressed data")?;
    let [packed, unpacked] = [0, 4].map(|at| Scalar::U32.read(&sizes[at..], ByteOrder::Little) as usize);
    let packed = columns::records(&bytes[8..], packed, 1, "compressed bytes")?;
    if unpacked != expected || unpacked > packed.len().saturating_mul(MOST_LZF_EXPANSION) {
        bail!(
            "the header's points take {expected} bytes, but {} compressed bytes claim to hold {unpacked}",
            packed.len()
        );
    }
    // `lzf` would abort where memory is short.
    limits::reserve(&mut Vec::<u8>::new(), unpacked)?;
    let data = lzf::decompress(packed, unpacked).ok().filter(|data| data.len() == unpacked);
    data.ok_or_else(|| Error::new("the compressed data is damaged"))
}

impl<'a> Header<'a> {
    fn take(&mut self, words: &[&'a [u8]]) -> Result<()> {
        let Some((keyword, values)) = words.split_first() else { return Ok(()) };
        let counts = || values.iter().map(|word| count(word)).collect::<Result<Vec<usize>>>();
        match (&keyword.to_ascii_uppercase()[..], values) {
            ([b'#', ..] | b"VERSION", _) => {}
            (b"FIELDS" | b"COLUMNS", _) => self.names = values.to_vec(),
            (b"SIZE", _) => self.sizes = counts()?,
            (b"TYPE", _) => self.kinds = values.to_vec(),
            (b"COUNT", _) => self.repeats = counts()?,
            (b"WIDTH", [width]) => self.width = Some(count(width)?),
            (b"HEIGHT", [height]) => self.height = Some(count(height)?),
            (b"POINTS", [points]) => self.points = Some(count(points)?),
            (b"VIEWPOINT", [x, y, z, ..]) => self.viewpoint = DVec3::new(number(x)?, number(y)?, number(z)?),
            (b"DATA", [encoding]) => self.encoding = Some(encoding.to_ascii_lowercase()),
            _ => bail!("{} is not a line of a PCD header", quoted(words.join(&b' '))),
        }
        Ok(())
    }

    /// The oldest files give only names; their fields are single floats.
    fn layout(&self) -> Result<Vec<Field>> {
        let fields = self.names.len();
        for (keyword, given) in [("SIZE", self.sizes.len()), ("TYPE", self.kinds.len()), ("COUNT", self.repeats.len())]
        {
            if given != 0 && given != fields {
                bail!("{keyword} has {given} entries, but FIELDS has {fields}");
            }
        }
        let values = self.repeats.iter().fold(0, |sum: usize, &repeats| sum.saturating_add(repeats));
        limits::check(values, limits::VALUES_PER_POINT, "values a point")?;
        let field = |index: usize| {
            let (kind, size) =
                (self.kinds.get(index).map_or(b'F', |kind| kind[0]), *self.sizes.get(index).unwrap_or(&4));
            match (Scalar::of_kind(kind, size), *self.repeats.get(index).unwrap_or(&1)) {
                (Some(scalar), repeats @ 1..) => Ok(Field { scalar, repeats }),
                _ => bail!("the field {} has no valid TYPE, SIZE and COUNT", quoted(self.names[index])),
            }
        };
        (0..fields).map(field).collect()
    }

    fn point_count(&self) -> Result<usize> {
        let area = self.width.map(|width| width.saturating_mul(self.height.unwrap_or(1)));
        let count = match (self.points, area) {
            (Some(points), Some(area)) if points != area && area != 0 => {
                bail!("POINTS is {points}, but WIDTH × HEIGHT is {area}")
            }
            (Some(count), _) | (None, Some(count)) => count,
            (None, None) => bail!("the header gives neither POINTS nor WIDTH"),
        };
        limits::check(count, limits::POINTS, "points")?;
        Ok(count)
    }
}
