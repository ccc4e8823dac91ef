//! ASTM E57: every station, moved by its pose into the file's frame.

use std::io::Cursor;

use e57::RecordName::{self, *};
use e57::{E57Reader, PointCloud, Record, RecordDataType};
use glam::{DQuat, DVec2, DVec3, DVec4, Vec3};

use crate::Unit;
use crate::contents::{Contents, Positions};
use crate::error::{Error, Result, bail};
use crate::limits::{self, append};

type Reader<'a> = E57Reader<Cursor<&'a [u8]>>;

/// Has colours and normals if any station has. Those of the other stations are grey and NaN.
struct Cloud {
    positions: Vec<DVec3>,
    colors: Option<Vec<[u8; 3]>>,
    normals: Option<Vec<Vec3>>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents> {
    let mut reader = E57Reader::new(Cursor::new(bytes)).map_err(damaged)?;
    let stations = reader.pointclouds();
    let points = stations.iter().fold(0, |sum: usize, station| sum.saturating_add(station.records as usize));
    limits::check(points, limits::POINTS, "points")?;
    // A point takes a bit at least.
    if points / 8 > bytes.len() {
        return Err(Error::cut_short(format!("{} bytes cannot hold its {points} points", bytes.len())));
    }
    let mut cloud = Cloud {
        positions: Vec::new(),
        colors: stations.iter().find_map(color_fields).map(|_| Vec::new()),
        normals: stations.iter().find_map(normal_fields).map(|_| Vec::new()),
    };
    let mut viewpoints = Vec::new();
    for (index, station) in stations.iter().enumerate().filter(|(_, station)| station.records > 0) {
        viewpoints.push((cloud.positions.len(), pose(station).1));
        cloud.add(&mut reader, station).map_err(|error| error.at(format!("station {}", index + 1)))?;
    }
    // A merged or exported cloud has no pose and no scan pattern, and its frame's origin is no viewpoint.
    let is_scan = |station: &PointCloud| {
        station.has_spherical() || station.has_row_column() || pose(station) != (DQuat::IDENTITY, DVec3::ZERO)
    };
    Ok(Contents {
        positions: Positions::Double(cloud.positions),
        colors: cloud.colors.unwrap_or_default(),
        normals: cloud.normals.unwrap_or_default(),
        stations: if stations.iter().any(is_scan) { viewpoints } else { Vec::new() },
        unit: Some(Unit::Metre),
        ..Contents::default()
    })
}

impl Cloud {
    fn add(&mut self, reader: &mut Reader, station: &PointCloud) -> Result<()> {
        // `e57` would make points without end out of fields that take no bits.
        let is_constant = |record: &Record| match record.data_type {
            RecordDataType::Integer { min, max } | RecordDataType::ScaledInteger { min, max, .. } => min >= max,
            _ => false,
        };
        let cartesian = fields(station, [CartesianX, CartesianY, CartesianZ]);
        let coordinates = cartesian.or(fields(station, [SphericalRange, SphericalAzimuth, SphericalElevation]));
        let Some(coordinates) = coordinates.filter(|_| !station.prototype.iter().all(is_constant)) else {
            bail!("its points have no coordinates");
        };
        let invalid =
            fields(station, [if cartesian.is_some() { CartesianInvalidState } else { SphericalInvalidState }]);
        let (color, normal) = (color_fields(station), normal_fields(station));
        let (rotation, translation) = pose(station);
        for values in reader.pointcloud_raw(station).map_err(damaged)? {
            let values = values.map_err(damaged)?;
            let value = |field: usize| values[field].to_f64(&station.prototype[field].data_type).unwrap_or(f64::NAN);
            let vector = |fields: [usize; 3]| DVec3::from(fields.map(value));
            let position = match coordinates.map(value) {
                _ if invalid.is_some_and(|[state]| value(state) != 0.0) => DVec3::NAN,
                position if cartesian.is_some() => position.into(),
                [range, azimuth, elevation] => {
                    (DVec2::from_angle(azimuth) * elevation.cos()).extend(elevation.sin()) * range
                }
            };
            append(&mut self.positions, &[rotation * position + translation])?;
            if let Some(colors) = &mut self.colors {
                let color = color.map_or(DVec3::splat(0.5), |(fields, full_scale)| vector(fields) / full_scale);
                append(colors, &[(color * 255.0 + 0.5).to_array().map(|channel| channel as u8)])?;
            }
            if let Some(normals) = &mut self.normals {
                append(normals, &[(rotation * normal.map_or(DVec3::NAN, vector)).as_vec3()])?;
            }
        }
        Ok(())
    }
}

fn fields<const N: usize>(station: &PointCloud, names: [RecordName; N]) -> Option<[usize; N]> {
    let places = names.iter().map(|name| station.prototype.iter().position(|record| record.name == *name));
    places.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// With the value that stands for full brightness.
fn color_fields(station: &PointCloud) -> Option<([usize; 3], f64)> {
    let fields = fields(station, [ColorRed, ColorGreen, ColorBlue])?;
    let data_type = &station.prototype[fields[0]].data_type;
    let stated = station.color_limits.as_ref().and_then(|limits| limits.red_max.as_ref()?.to_f64(data_type).ok());
    let of_type = if let RecordDataType::Integer { max, .. } = *data_type { max as f64 } else { 1.0 };
    Some((fields, stated.filter(|&most| most > 0.0).unwrap_or(of_type)))
}

/// Those of the extension for surface normals.
fn normal_fields(station: &PointCloud) -> Option<[usize; 3]> {
    fields(
        station,
        ["normalX", "normalY", "normalZ"]
            .map(|name| RecordName::Unknown { namespace: "nor".into(), name: name.into() }),
    )
}

fn pose(station: &PointCloud) -> (DQuat, DVec3) {
    let e57::Transform { rotation, translation } = station.transform.clone().unwrap_or_default();
    // Some writers leave an unused rotation all zeros.
    let quaternion = DVec4::new(rotation.x, rotation.y, rotation.z, rotation.w);
    (
        DQuat::from_vec4(quaternion.try_normalize().unwrap_or(DVec4::W)),
        DVec3::new(translation.x, translation.y, translation.z),
    )
}

fn damaged(error: e57::Error) -> Error {
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    Error::new(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}
