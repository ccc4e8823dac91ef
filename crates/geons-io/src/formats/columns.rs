//! Points from binary records.

use glam::{DVec3, Vec3};

use super::fields::{Color, Fields, colors_of_any_scale, unpack_color};
use crate::contents::{Contents, Positions};
use crate::error::{Error, Result};
use crate::limits::{self, tabulate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

impl Scalar {
    /// From the letter (`i`, `u` or `f`, in either case) and the size that PCD and NumPy give.
    pub fn of_kind(kind: u8, bytes: usize) -> Option<Self> {
        Some(match (kind.to_ascii_lowercase(), bytes) {
            (b'i', 1) => Self::I8,
            (b'u', 1) => Self::U8,
            (b'i', 2) => Self::I16,
            (b'u', 2) => Self::U16,
            (b'i', 4) => Self::I32,
            (b'u', 4) => Self::U32,
            (b'i', 8) => Self::I64,
            (b'u', 8) => Self::U64,
            (b'f', 4) => Self::F32,
            (b'f', 8) => Self::F64,
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The value at the start of `bytes`, which must hold it.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], order: ByteOrder) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes(order.to_little(bytes)).into(),
            Self::U16 => u16::from_le_bytes(order.to_little(bytes)).into(),
            Self::I32 => i32::from_le_bytes(order.to_little(bytes)).into(),
            Self::U32 => u32::from_le_bytes(order.to_little(bytes)).into(),
            Self::I64 => i64::from_le_bytes(order.to_little(bytes)) as f64,
            Self::U64 => u64::from_le_bytes(order.to_little(bytes)) as f64,
            Self::F32 => f32::from_le_bytes(order.to_little(bytes)).into(),
            Self::F64 => f64::from_le_bytes(order.to_little(bytes)),
        }
    }
}

impl ByteOrder {
    #[inline(always)]
    fn to_little<const N: usize>(self, bytes: &[u8]) -> [u8; N] {
        let mut value = [0; N];
        value.copy_from_slice(&bytes[..N]);
        if self == Self::Big {
            value.reverse();
        }
        value
    }
}

/// One value of every point: point `i` has it at byte `i * stride`.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
    pub scalar: Scalar,
    pub order: ByteOrder,
}

impl<'a> Column<'a> {
    /// The columns of records that hold these scalars one after another.
    pub fn interleaved(records: &'a [u8], scalars: &[Scalar], order: ByteOrder) -> Vec<Self> {
        let stride = scalars.iter().map(|scalar| scalar.size()).sum();
        let mut offset = 0;
        let column = |&scalar: &Scalar| {
            let bytes = records.get(offset..).unwrap_or_default();
            offset += scalar.size();
            Self { bytes, stride, scalar, order }
        };
        scalars.iter().map(column).collect()
    }

    #[inline(always)]
    pub fn get(&self, point: usize) -> f64 {
        self.scalar.read(&self.bytes[point * self.stride..], self.order)
    }

    /// The bits of a four-byte value.
    #[inline(always)]
    fn bits(&self, point: usize) -> u32 {
        u32::from_le_bytes(self.order.to_little(&self.bytes[point * self.stride..]))
    }
}

/// The first `count` records of `bytes`, which a header promised.
pub(crate) fn records<'a>(bytes: &'a [u8], count: usize, record_bytes: usize, things: &str) -> Result<&'a [u8]> {
    let records = count.checked_mul(record_bytes).and_then(|length| bytes.get(..length));
    records.ok_or_else(|| Error::cut_short(format!("it holds {} of its {count} {things}", bytes.len() / record_bytes)))
}

/// Decodes `count` points, which every column must hold. The columns are tails of one slice.
pub(crate) fn points(columns: &[Column], fields: Fields, count: usize) -> Result<Contents> {
    limits::check(count, limits::POINTS, "points")?;
    let pick = |indices: [usize; 3]| indices.map(|index| columns[index]);
    let all = |columns: &[Column; 3], scalar| columns.iter().all(|column| column.scalar == scalar);
    let vector = |[x, y, z]: &[Column; 3], point| DVec3::new(x.get(point), y.get(point), z.get(point));
    let singles = |axes: [Column; 3]| {
        // Nearly every file: three little-endian floats side by side.
        let Column { bytes, stride, order, .. } = axes[0];
        let adjacent =
            (1..3).all(|axis| axes[axis].bytes.len() + 4 * axis == bytes.len() && axes[axis].stride == stride);
        if adjacent && order == ByteOrder::Little && all(&axes, Scalar::F32) {
            tabulate(count, move |point| {
                let values = bytes[point * stride..][..12].as_chunks().0;
                Vec3::new(f32::from_le_bytes(values[0]), f32::from_le_bytes(values[1]), f32::from_le_bytes(values[2]))
            })
        } else {
            tabulate(count, |point| vector(&axes, point).as_vec3())
        }
    };
    let positions = match pick(fields.position) {
        axes if all(&axes, Scalar::F32) => Positions::Single(singles(axes)?),
        axes => Positions::Double(tabulate(count, |point| vector(&axes, point))?),
    };
    let normals = fields.normal.map_or(Ok(Vec::new()), |normal| singles(pick(normal)))?;
    let colors = match fields.color {
        Some(Color::Channels(channels)) => match pick(channels) {
            bytes if all(&bytes, Scalar::U8) => {
                tabulate(count, |point| bytes.each_ref().map(|column| column.bytes[point * column.stride]))?
            }
            channels => colors_of_any_scale(count, |point| vector(&channels, point).as_vec3())?,
        },
        Some(Color::Packed(index)) if columns[index].scalar.size() == 4 => {
            tabulate(count, |point| unpack_color(columns[index].bits(point)))?
        }
        _ => Vec::new(),
    };
    let noise = fields.noise.map_or(Ok(Vec::new()), |at| tabulate(count, |point| columns[at].get(point) as f32))?;
    Ok(Contents { positions, normals, colors, noise, ..Contents::default() })
}
