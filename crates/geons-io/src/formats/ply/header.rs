use glam::{DQuat, DVec2, DVec3, Vec3};

use crate::error::{Error, Result, bail, quoted};
use crate::formats::columns::{ByteOrder, Scalar};
use crate::formats::lines::{Lines, count, numbers};
use crate::{Frustum, limits};

pub(super) struct Header<'a> {
    /// `None` for ASCII.
    pub order: Option<ByteOrder>,
    pub elements: Vec<Element<'a>>,
    /// From `comment geons station FIRST X Y Z`.
    pub stations: Vec<(usize, DVec3)>,
    /// From `comment geons view X Y Z QX QY QZ QW HALF_WIDTH HALF_HEIGHT`.
    pub views: Vec<(DVec3, Frustum)>,
    /// From `comment geons unscaled`.
    pub unscaled: bool,
}

pub(super) struct Element<'a> {
    pub name: &'a [u8],
    pub count: usize,
    pub properties: Vec<Property<'a>>,
}

pub(super) struct Property<'a> {
    pub name: &'a [u8],
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

impl<'a> Header<'a> {
    /// Leaves `lines` after `end_header`.
    pub fn parse(lines: &mut Lines<'a>) -> Result<Self> {
        if !lines.rest().trim_ascii_start().get(..3).is_some_and(|magic| magic.eq_ignore_ascii_case(b"ply")) {
            bail!("this is not a PLY file: it does not start with `ply`");
        }
        lines.header_words("end_header")?;
        let (mut order, mut elements, mut stations, mut unscaled) = (None, Vec::new(), Vec::new(), false);
        let mut views = Vec::new();
        loop {
            match lines.header_words("end_header")?[..] {
                [b"end_header"] => break,
                [b"format", b"ascii", ..] => order = Some(None),
                [b"format", b"binary_little_endian", ..] => order = Some(Some(ByteOrder::Little)),
                [b"format", b"binary_big_endian", ..] => order = Some(Some(ByteOrder::Big)),
                [b"comment", b"geons", b"unscaled"] => unscaled = true,
                [b"comment", b"geons", b"station", first, x, y, z] => {
                    stations.push(station(first, [x, y, z]).map_err(|error| lines.locate(error))?)
                }
                [b"comment", b"geons", b"view", ref words @ ..] => {
                    views.push(view(words).map_err(|error| lines.locate(error))?)
                }
                ref words => declare(words, &mut elements).map_err(|error| lines.locate(error))?,
            }
        }
        let order = order.ok_or_else(|| Error::new("the header has no `format` line"))?;
        limits::check(views.len(), limits::VIEWS, "views")?;
        stations.sort_by_key(|&(first_point, _)| first_point);
        Ok(Self { order, elements, stations, views, unscaled })
    }
}

fn station(first_point: &[u8], viewpoint: [&[u8]; 3]) -> Result<(usize, DVec3)> {
    Ok((count(first_point)?, DVec3::from_slice(numbers(&mut viewpoint.into_iter(), &mut [0.0; 3])?)))
}

fn view(words: &[&[u8]]) -> Result<(DVec3, Frustum)> {
    let &[x, y, z, qx, qy, qz, qw, width, height] = numbers(&mut words.iter().copied(), &mut [0.0; 10])? else {
        bail!("a view has nine numbers");
    };
    let (rotation, half_sides) = (DQuat::from_xyzw(qx, qy, qz, qw).as_quat(), DVec2::new(width, height).as_vec2());
    let view = Frustum { viewpoint: Vec3::ZERO, rotation, half_sides };
    if !view.is_valid() {
        bail!("no camera has this view");
    }
    Ok((DVec3::new(x, y, z), view))
}

fn declare<'a>(words: &[&'a [u8]], elements: &mut Vec<Element<'a>>) -> Result<()> {
    let property = match *words {
        [b"element", name, size] => {
            elements.push(Element { name, count: count(size)?, properties: Vec::new() });
            return Ok(());
        }
        [b"property", b"list", length, item, name] => {
            Property { name, scalar: scalar(item)?, length: Some(scalar(length)?) }
        }
        [b"property", value, name, ..] if value != b"list" => Property { name, scalar: scalar(value)?, length: None },
        [b"element" | b"property" | b"format", ..] => bail!("cannot make sense of {}", quoted(words.join(&b' '))),
        // `comment`, `obj_info`, and the bare remarks of some exporters.
        _ => return Ok(()),
    };
    let Some(element) = elements.last_mut() else { bail!("a property comes before any element") };
    element.properties.push(property);
    Ok(())
}

fn scalar(name: &[u8]) -> Result<Scalar> {
    Ok(match name {
        b"char" | b"int8" => Scalar::I8,
        b"uchar" | b"uint8" => Scalar::U8,
        b"short" | b"int16" => Scalar::I16,
        b"ushort" | b"uint16" => Scalar::U16,
        b"int" | b"int32" => Scalar::I32,
        b"uint" | b"uint32" => Scalar::U32,
        b"int64" => Scalar::I64,
        b"uint64" => Scalar::U64,
        b"float" | b"float32" => Scalar::F32,
        b"double" | b"float64" => Scalar::F64,
        _ => bail!("{} is not a PLY type", quoted(name)),
    })
}
