//! LAS 1.0 to 1.4 with point formats 0 to 10, and LAZ.

mod header;
mod laz;
mod units;

use glam::{DVec3, Vec3};

use self::header::Header;
use super::columns::{self, ByteOrder, Scalar};
use super::fields::colors_of_any_scale;
use crate::contents::{Contents, Positions};
use crate::error::Result;
use crate::limits::tabulate;

pub(super) fn parse(bytes: &[u8]) -> Result<Contents> {
    let header = Header::parse(bytes)?;
    let decompressed;
    let records = if header.compressed {
        decompressed = laz::decompress(bytes, &header)?;
        &decompressed
    } else {
        columns::records(&bytes[header.points_start..], header.points, header.record_bytes, "points")?
    };
    let triple = |point: usize, offset: usize, scalar: Scalar| {
        let values = &records[point * header.record_bytes + offset..];
        DVec3::from([0, 1, 2].map(|axis| scalar.read(&values[axis * scalar.size()..], ByteOrder::Little)))
    };
    let positions = tabulate(header.points, |point| triple(point, 0, Scalar::I32) * header.scale + header.offset)?;
    // The standard asks for 16-bit colour, but many writers store 8 bits; and zeros where there is none.
    let color = |offset| move |point| triple(point, offset, Scalar::U16).as_vec3();
    let color =
        header.color_offset.map(color).filter(|color| (0..header.points).any(|point| color(point) != Vec3::ZERO));
    let colors = color.map_or(Ok(Vec::new()), |color| colors_of_any_scale(header.points, color))?;
    let (unit, height_unit) = units::of(&header)?;
    Ok(Contents { positions: Positions::Double(positions), colors, unit, height_unit, ..Contents::default() })
}

/// The unsigned little-endian number of `N` bytes at an offset.
fn unsigned<const N: usize>(bytes: &[u8], offset: usize) -> Result<usize> {
    let Some(value) = bytes.get(offset..).and_then(<[u8]>::first_chunk::<N>) else {
        return Err(crate::Error::cut_short(format!("it ends before byte {}", offset.saturating_add(N))));
    };
    Ok(value.iter().rev().fold(0, |sum: usize, &byte| sum.saturating_mul(256).saturating_add(byte.into())))
}
