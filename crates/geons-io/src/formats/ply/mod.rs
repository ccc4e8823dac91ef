//! PLY clouds and meshes: ASCII or either byte order, with any properties in any order.

mod body;
mod header;

use glam::DVec3;

use self::body::Body;
use self::header::{Element, Header, Property};
use super::columns::{self, ByteOrder, Column, Scalar};
use super::faces::{self, Faces};
use super::fields::Fields;
use super::lines::Lines;
use super::rows;
use crate::Grid;
use crate::contents::Contents;
use crate::error::{Result, bail};
use crate::limits::{self, append};

pub(super) fn parse(bytes: &[u8]) -> Result<Contents> {
    let mut lines = Lines::new(bytes);
    let header = Header::parse(&mut lines)?;
    let Some(vertex) = header.elements.iter().position(|element| element.name == b"vertex") else {
        bail!("the header has no `vertex` element");
    };
    let count = header.elements[vertex].count;
    limits::check(count, limits::POINTS, "points")?;
    let mut body = match header.order {
        Some(order) => Body::Binary(lines.rest(), order),
        None => Body::Ascii(lines),
    };
    let (mut contents, mut faces, mut camera) = (Contents::default(), Faces::default(), None);
    for (index, element) in header.elements.iter().enumerate() {
        match element.name {
            _ if index == vertex => contents = vertices(&mut body, element)?,
            b"face" | b"tristrips" => polygons(&mut body, element, count, &mut faces)?,
            b"camera" if element.count == 1 => camera = Some(sensor(&mut body, element)?),
            _ => body.walk(element, |_, _| Ok(()))?,
        }
    }
    (contents.stations, contents.views, contents.unscaled) = (header.stations, header.views, header.unscaled);
    if let Some((viewpoint, size)) = camera {
        contents.set_sensor(viewpoint, size);
    }
    Ok(faces.join(contents))
}

fn vertices(body: &mut Body, element: &Element) -> Result<Contents> {
    let single_values = element.properties.iter().filter(|property| property.length.is_none());
    let (names, scalars): (Vec<_>, Vec<_>) = single_values.map(|property| (property.name, property.scalar)).unzip();
    let fields = Fields::named(&names)?;
    if names.len() < element.properties.len() {
        let mut doubles = Vec::new();
        body.walk(element, |property, values| match property.length {
            None => append(&mut doubles, &values[0].to_le_bytes()),
            Some(_) => Ok(()),
        })?;
        let columns = Column::interleaved(&doubles, &vec![Scalar::F64; names.len()], ByteOrder::Little);
        return columns::points(&columns, fields, element.count);
    }
    match body {
        Body::Ascii(lines) => {
            rows::declared_points(lines.split_off_lines(element.count, "vertices")?, fields, &scalars)
        }
        Body::Binary(bytes, order) => {
            let record_bytes = scalars.iter().map(|scalar| scalar.size()).sum();
            let records = columns::records(bytes, element.count, record_bytes, "vertices")?;
            *bytes = &bytes[records.len()..];
            columns::points(&Column::interleaved(records, &scalars, *order), fields, element.count)
        }
    }
}

fn polygons(body: &mut Body, element: &Element, vertices: usize, faces: &mut Faces) -> Result<()> {
    let lists_corners = |property: &Property| matches!(property.name, b"vertex_indices" | b"vertex_index");
    if element.count > 0 && !element.properties.iter().any(lists_corners) {
        bail!("the faces have no property `vertex_indices`");
    }
    let mut corners = Vec::new();
    let strips = element.name == b"tristrips";
    body.walk(element, |property, indices| {
        if !lists_corners(property) {
            return Ok(());
        }
        // -1 ends a strip.
        for run in indices.split(|&index| strips && index == -1.0) {
            corners.clear();
            run.iter().try_for_each(|&index| append(&mut corners, &[faces::corner(index, vertices)?]))?;
            if strips {
                faces::strip(&corners).try_for_each(|triangle| faces.add_polygon(&triangle))?
            } else {
                faces.add_polygon(&corners)?
            }
        }
        Ok(())
    })
}

/// The viewpoint and the image size, as the Point Cloud Library writes them.
fn sensor(body: &mut Body, element: &Element) -> Result<(DVec3, Grid)> {
    let (mut viewpoint, mut size) = (DVec3::ZERO, Grid { width: 0, height: 0 });
    body.walk(element, |property, values| {
        match (property.name, values) {
            (b"view_px", &[x]) => viewpoint.x = x,
            (b"view_py", &[y]) => viewpoint.y = y,
            (b"view_pz", &[z]) => viewpoint.z = z,
            (b"viewportx", &[width]) => size.width = width as usize,
            (b"viewporty", &[height]) => size.height = height as usize,
            _ => {}
        }
        Ok(())
    })?;
    Ok((viewpoint, size))
}
