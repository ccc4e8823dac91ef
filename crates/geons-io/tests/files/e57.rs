//! E57 stations and their poses.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::io::Cursor;

use e57::{E57Writer, Extension, Quaternion, Record, RecordDataType, RecordName, RecordValue, Transform, Translation};
use glam::Vec3;

use crate::common::*;

/// A spherical, coloured station at the origin, and a Cartesian one with normals, turned a quarter about z and moved.
pub fn two_stations() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = E57Writer::new(&mut file, "file").unwrap();
    writer.register_extension(Extension::new("nor", "http://www.libe57.org/E57_NOR_surface_normals.txt")).unwrap();

    let spherical = [Record::SPHERICAL_RANGE_F64, Record::SPHERICAL_AZIMUTH_F64, Record::SPHERICAL_ELEVATION_F64];
    let color = [RecordName::ColorRed, RecordName::ColorGreen, RecordName::ColorBlue];
    let color = color.map(|name| Record { name, data_type: RecordDataType::U16 });
    let mut first = writer.add_pointcloud("first", [spherical, color].concat()).unwrap();
    first
        .add_point([[2.0, FRAC_PI_2, 0.0].map(RecordValue::Double), [0, 257, 65535].map(RecordValue::Integer)].concat())
        .unwrap();
    first.finalize().unwrap();

    let normal = ["normalX", "normalY", "normalZ"].map(|name| Record {
        name: RecordName::Unknown { namespace: "nor".into(), name: name.into() },
        data_type: RecordDataType::F64,
    });
    let position = [Record::CARTESIAN_X_F64, Record::CARTESIAN_Y_F64, Record::CARTESIAN_Z_F64];
    let prototype = [&position[..], &normal, &[Record::CARTESIAN_INVALID_STATE]].concat();
    let mut second = writer.add_pointcloud("second", prototype).unwrap();
    second.set_transform(Some(Transform {
        rotation: Quaternion { w: FRAC_1_SQRT_2, x: 0.0, y: 0.0, z: FRAC_1_SQRT_2 },
        translation: Translation { x: 10.0, y: 20.0, z: 1.5 },
    }));
    for invalid_state in [2, 0] {
        let values = [3.0, 0.0, 1.0, -1.0, 0.0, 0.0].map(RecordValue::Double);
        second.add_point([&values[..], &[RecordValue::Integer(invalid_state)]].concat()).unwrap();
    }
    second.finalize().unwrap();
    writer.finalize().unwrap();
    drop(writer);
    file.into_inner()
}

#[test]
fn each_station_is_posed_and_keeps_its_viewpoint() {
    let scan = parse("a.e57", two_stations()).unwrap();
    assert_close(&scan.points, &[Vec3::Y * 2.0, Vec3::NAN, Vec3::new(10.0, 23.0, 2.5)], 1e-6, "points");
    assert_close(&scan.normals, &[Vec3::NAN, Vec3::NEG_Y, Vec3::NEG_Y], 1e-6, "normals");
    assert_eq!(scan.colors, [[0, 1, 255], [128; 3], [128; 3]]);
    assert_eq!([0, 2].map(|point| scan.viewpoint_of(point)), [Some(Vec3::ZERO), Some(Vec3::new(10.0, 20.0, 1.5))]);
}

#[test]
fn damage_is_named() {
    let mut bytes = two_stations();
    assert_refused(parse("a.e57", &bytes[..1500]), "truncated");
    bytes[100] ^= 1;
    assert_refused(parse("a.e57", bytes), "checksum");
}
