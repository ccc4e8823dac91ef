//! The formats that are written.

use std::io::{self, Write};

use glam::{DVec3, Vec3};

use crate::{Scan, limits};

/// Writes the valid points as binary PLY, in metres, with all else that the scan holds but its grid.
///
/// `labels`, one per point of the scan, become the property `label`. Coordinates are doubles where the scan's
/// origin is not zero.
pub fn write_ply(out: &mut dyn Write, scan: &Scan, labels: Option<&[i32]>) -> io::Result<()> {
    if !scan.is_consistent() || labels.is_some_and(|labels| labels.len() != scan.points.len()) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "the labels or the scan's fields do not fit its points",
        ));
    }
    let mut valid = 0;
    let renumber = |point: &Vec3| {
        point.is_finite().then(|| {
            valid += 1;
            valid - 1
        })
    };
    let renumbered: Vec<Option<u32>> = scan.points.iter().map(renumber).collect();
    let triangles = scan.triangles.iter().filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| renumbered[corner as usize]);
        Some([a?, b?, c?])
    });

    let doubles = scan.origin != DVec3::ZERO;
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    if scan.unscaled {
        writeln!(out, "comment geons unscaled")?;
    }
    // A line takes under 128 bytes, and the header must stay readable with the views too.
    for station in scan.stations.iter().filter(|_| scan.stations.len() < limits::HEADER_BYTES / 160) {
        let first = renumbered.iter().skip(station.first_point).find_map(|&index| index).unwrap_or(valid);
        let DVec3 { x, y, z } = scan.origin + station.viewpoint.as_dvec3();
        writeln!(out, "comment geons station {first} {x:?} {y:?} {z:?}")?;
    }
    for view in &scan.views {
        let DVec3 { x, y, z } = scan.origin + view.viewpoint.as_dvec3();
        write!(out, "comment geons view {x:?} {y:?} {z:?}")?;
        view.rotation.to_array().iter().chain(view.half_sides.as_ref()).try_for_each(|own| write!(out, " {own:?}"))?;
        writeln!(out)?;
    }
    writeln!(out, "element vertex {valid}")?;
    let properties: [(bool, &str, &[&str]); 5] = [
        (true, if doubles { "double" } else { "float" }, &["x", "y", "z"]),
        (!scan.normals.is_empty(), "float", &["nx", "ny", "nz"]),
        (!scan.colors.is_empty(), "uchar", &["red", "green", "blue"]),
        (!scan.noise.is_empty(), "float", &["depth_noise"]),
        (labels.is_some(), "int", &["label"]),
    ];
    for (_, scalar, names) in properties.iter().filter(|(present, ..)| *present) {
        names.iter().try_for_each(|name| writeln!(out, "property {scalar} {name}"))?;
    }
    if !scan.triangles.is_empty() {
        writeln!(out, "element face {}\nproperty list uchar uint vertex_indices", triangles.clone().count())?;
    }
    writeln!(out, "end_header")?;

    let mut record = Vec::new();
    for (index, point) in scan.points.iter().enumerate().filter(|(_, point)| point.is_finite()) {
        record.clear();
        if doubles {
            record.extend((scan.origin + point.as_dvec3()).to_array().map(f64::to_le_bytes).as_flattened());
        } else {
            record.extend(point.to_array().map(f32::to_le_bytes).as_flattened());
        }
        if let Some(normal) = scan.normals.get(index) {
            record.extend(normal.to_array().map(f32::to_le_bytes).as_flattened());
        }
        record.extend(scan.colors.get(index).into_iter().flatten());
        record.extend(scan.noise.get(index).into_iter().flat_map(|noise| noise.to_le_bytes()));
        record.extend(labels.into_iter().flat_map(|labels| labels[index].to_le_bytes()));
        out.write_all(&record)?;
    }
    for corners in triangles {
        out.write_all(&[3])?;
        out.write_all(corners.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}

/// Writes a NumPy array of int32 with one dimension.
pub fn write_labels_npy(out: &mut dyn Write, labels: &[i32]) -> io::Result<()> {
    // Magic, version and length take 10 bytes; the data must start at a multiple of 64.
    const HEADER_BYTES: u16 = 128 - 10;
    let header = format!("{{'descr': '<i4', 'fortran_order': False, 'shape': ({},), }}", labels.len());
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&HEADER_BYTES.to_le_bytes())?;
    writeln!(out, "{header:width$}", width = usize::from(HEADER_BYTES) - 1)?;
    labels.chunks(1 << 14).try_for_each(|chunk| {
        out.write_all(chunk.iter().map(|label| label.to_le_bytes()).collect::<Vec<_>>().as_flattened())
    })
}

/// Writes a scan that is an image in its camera's frame as a 16-bit PNG of depths. What is invalid or too far is 0.
pub fn write_depth_png(out: &mut dyn Write, scan: &Scan, units_per_metre: f32) -> io::Result<()> {
    let size = scan.grid.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "the scan is no image"))?;
    let depth = |point: &Vec3| u16::try_from((point.z * units_per_metre + 0.5) as u32).unwrap_or(0).to_be_bytes();
    let mut encoder = png::Encoder::new(out, size.width as u32, size.height as u32);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&scan.points.iter().flat_map(depth).collect::<Vec<u8>>())?;
    Ok(writer.finish()?)
}

/// Writes indented JSON and a line's end.
pub fn write_json(out: &mut dyn Write, report: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    writeln!(out)
}
