//! Oriented points in a model file, for `#[serde(with)]`: nine bytes each, which keeps it small and quick to load.

use glam::{I8Vec3, I16Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use crate::OrientedPoint;

/// The length of one step of a coordinate, and the bytes.
fn pack(points: &[OrientedPoint]) -> (f32, ByteBuf) {
    // A power of two, so that packing what was unpacked changes nothing.
    let reach = points.iter().map(|point| point.position.abs().max_element()).fold(f32::MIN_POSITIVE, f32::max);
    let step = f32::from_bits(reach.to_bits() & 0x7f80_0000) / 8192.0;
    let bytes = points.iter().flat_map(|point| {
        let position = (point.position / step).as_i16vec3().to_array().map(i16::to_le_bytes);
        position
            .into_iter()
            .flatten()
            .chain((point.normal * 127.0).round().as_i8vec3().to_array().map(i8::cast_unsigned))
    });
    (step, bytes.collect::<Vec<u8>>().into())
}

fn unpack((step, bytes): (f32, ByteBuf)) -> Vec<OrientedPoint> {
    let point = |&[a, b, c, d, e, f, x, y, z]: &[u8; 9]| OrientedPoint {
        position: I16Vec3::from_array([[a, b], [c, d], [e, f]].map(i16::from_le_bytes)).as_vec3() * step,
        normal: I8Vec3::from_array([x, y, z].map(u8::cast_signed)).as_vec3() / 127.0,
    };
    bytes.as_chunks().0.iter().map(point).collect()
}

/// As they will be once saved and loaded, so that a model finds the same before and after.
pub fn rounded(points: &[OrientedPoint]) -> Vec<OrientedPoint> {
    unpack(pack(points))
}

/// Writes them packed.
pub fn serialize<S: Serializer>(points: &[OrientedPoint], serializer: S) -> Result<S::Ok, S::Error> {
    pack(points).serialize(serializer)
}

/// Reads what [`serialize`] wrote.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<OrientedPoint>, D::Error> {
    Deserialize::deserialize(deserializer).map(unpack)
}
