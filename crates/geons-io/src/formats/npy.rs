//! NumPy arrays. The shape tells points from depth; pickled objects are never loaded.

use glam::DVec3;
use serde_json::Value;

use super::Parsed;
use super::columns::{self, ByteOrder, Column, Scalar};
use super::fields::Fields;
use super::images;
use super::lines::count;
use crate::error::{Error, Result, bail, quoted};
use crate::{Grid, document, limits};

/// A table with more columns than this is an image.
const MOST_COLUMNS: usize = 15;

struct Array<'a> {
    shape: Vec<usize>,
    /// Whether the first index runs fastest.
    fortran_order: bool,
    /// One without a name, or a structured array's.
    fields: Vec<(String, Scalar)>,
    order: ByteOrder,
    data: &'a [u8],
}

pub(super) fn parse(bytes: &[u8]) -> Result<Parsed> {
    let mut array = Array::parse(bytes)?;
    let reordered;
    if array.fortran_order {
        reordered = array.in_c_order()?;
        array.data = &reordered;
    }
    let (names, scalars): (Vec<&String>, Vec<Scalar>) =
        array.fields.iter().map(|(name, scalar)| (name, *scalar)).unzip();
    let (scalar, order, data) = (scalars[0], array.order, array.data);
    let table = |rows: usize, width: usize| {
        let columns = Column::interleaved(data, &vec![scalar; width], order);
        unnamed_points(&columns, rows)
    };
    let points = match array.shape[..] {
        ref shape if !names[0].is_empty() => columns::points(
            &Column::interleaved(data, &scalars, order),
            Fields::named(&names)?,
            shape.iter().product(),
        )?,
        [rows, width @ 3..=MOST_COLUMNS] | [1, rows, width @ 3..=MOST_COLUMNS] => table(rows, width)?,
        [3, points] => {
            let axis = |axis: usize| Column {
                bytes: &data[axis * points * scalar.size()..],
                stride: scalar.size(),
                scalar,
                order,
            };
            unnamed_points(&[0, 1, 2].map(axis), points)?
        }
        [height, width] | [height, width, 1] | [1, height, width] if width > MOST_COLUMNS => {
            let column = Column { bytes: data, stride: scalar.size(), scalar, order };
            return images::depth(Grid { width, height }, scalar, |pixel| column.get(pixel)).map(Parsed::Depth);
        }
        [_, _, 3 | 4] if scalar.size() == 1 => return Err(images::not_depth()),
        [height, width, values @ 3..=MOST_COLUMNS] => {
            let mut contents = table(height * width, values)?;
            contents.set_sensor(DVec3::ZERO, Grid { width, height });
            contents
        }
        ref shape => bail!("an array of shape {shape:?} is neither points, (n, 3), nor depth, (height, width)"),
    };
    Ok(Parsed::Points(points))
}

/// The values of an array of whole numbers, in row order.
pub(crate) fn integers(bytes: &[u8]) -> Result<Vec<i32>> {
    let array = Array::parse(bytes)?;
    let [(_, scalar)] = array.fields[..] else { bail!("labels must be a plain array of integers") };
    let reordered = array.fortran_order.then(|| array.in_c_order()).transpose()?;
    let values = reordered.as_deref().unwrap_or(array.data).chunks_exact(scalar.size());
    let whole =
        |value: f64| if f64::from(value as i32) == value { Ok(value as i32) } else { bail!("{value} is not a label") };
    values.map(|bytes| whole(scalar.read(bytes, array.order))).collect()
}

fn unnamed_points(columns: &[Column], points: usize) -> Result<crate::contents::Contents> {
    let row = |point| columns.iter().map(|column| column.get(point)).collect();
    let sample: Vec<Vec<f64>> = (0..points).step_by(points / 1000 + 1).map(row).collect();
    columns::points(columns, Fields::guessed([0, 1, 2], &sample, true), points)
}

impl<'a> Array<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (length_scalar, rest) = match bytes.strip_prefix(b"\x93NUMPY") {
            Some([1, _, rest @ ..]) => (Scalar::U16, rest),
            Some([2 | 3, _, rest @ ..]) => (Scalar::U32, rest),
            _ => bail!("this is not a NumPy file of version 1, 2 or 3"),
        };
        let length = length_scalar
            .read(columns::records(rest, length_scalar.size(), 1, "header bytes")?, ByteOrder::Little)
            as usize;
        limits::check(length, limits::HEADER_BYTES, "header bytes")?;
        let rest = &rest[length_scalar.size()..];
        let header = String::from_utf8_lossy(columns::records(rest, length, 1, "header bytes")?);
        // With its tuples as lists, this Python literal is YAML.
        let header = document::yaml(&header.replace('(', "[").replace(')', "]")).map_err(|error| error.at("header"))?;

        let Some(shape) = header["shape"].as_array() else { bail!("the header has no shape") };
        let side = |side: &Value| count(side.as_str().unwrap_or_default().trim_end_matches('L').as_bytes());
        let shape: Vec<usize> = shape.iter().map(side).collect::<Result<_>>()?;
        limits::check(shape.len(), 3, "dimensions")?;
        shape.iter().try_for_each(|&side| limits::check(side, limits::POINTS, "rows or columns"))?;
        let types = match &header["descr"] {
            Value::Array(fields) if !fields.is_empty() => fields.iter().map(field).collect::<Result<_>>()?,
            plain => vec![(String::new(), number_type(plain)?)],
        };
        let has_order = |order| types.iter().any(|(_, (scalar, its_order))| scalar.size() > 1 && *its_order == order);
        if has_order(ByteOrder::Big) && has_order(ByteOrder::Little) {
            bail!("the fields mix both byte orders");
        }
        let order = if has_order(ByteOrder::Big) { ByteOrder::Big } else { ByteOrder::Little };
        let fields: Vec<(String, Scalar)> = types.into_iter().map(|(name, (scalar, _))| (name, scalar)).collect();
        let items = shape.iter().fold(1, |items: usize, &side| items.saturating_mul(side));
        let data =
            columns::records(&rest[length..], items, fields.iter().map(|(_, scalar)| scalar.size()).sum(), "values")?;
        Ok(Self { shape, fortran_order: header["fortran_order"] == "True", fields, order, data })
    }

    fn in_c_order(&self) -> Result<Vec<u8>> {
        let item_bytes: usize = self.fields.iter().map(|(_, scalar)| scalar.size()).sum();
        limits::tabulate(self.data.len(), |byte| {
            let step = |(rest, stored): (usize, usize), side: &usize| (rest / side, stored * side + rest % side);
            let (_, stored) = self.shape.iter().rev().fold((byte / item_bytes, 0), step);
            self.data[stored * item_bytes + byte % item_bytes]
        })
    }
}

/// `(name, type)`
fn field(field: &Value) -> Result<(String, (Scalar, ByteOrder))> {
    match field.as_array().map(Vec::as_slice) {
        Some([Value::String(name), kind]) if !name.is_empty() => Ok((name.clone(), number_type(kind)?)),
        _ => bail!("the field {} is not one named number", quoted(field.to_string())),
    }
}

/// Such as `<f4`.
fn number_type(description: &Value) -> Result<(Scalar, ByteOrder)> {
    let text = description.as_str().unwrap_or_default();
    if let [order, kind @ (b'i' | b'u' | b'f'), size @ b'1'..=b'8'] = *text.as_bytes()
        && let Some(scalar) = Scalar::of_kind(kind, usize::from(size - b'0'))
    {
        return Ok((scalar, if order == b'>' { ByteOrder::Big } else { ByteOrder::Little }));
    }
    Err(Error::new(format!("the type {} is not an integer, float32 or float64", quoted(text)))
        .advise("Save a plain array: np.save(path, np.asarray(points, dtype=float))."))
}
