//! A glTF file's JSON and its bytes, which never come from outside its folder.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::DVec3;
use percent_encoding::percent_decode_str;

use super::item;
use super::schema::Document;
use crate::error::{Error, Result, bail, quoted};
use crate::file::open;
use crate::formats::beside::file_beside;
use crate::formats::columns::{self, ByteOrder, Column, Scalar};

pub(super) type Buffer<'a> = Box<dyn Deref<Target = [u8]> + 'a>;

/// The JSON, and a GLB file's binary chunk.
pub(super) fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let word = |bytes: &[u8], at: usize| Scalar::U32.read(&bytes[at..], ByteOrder::Little) as usize;
    let header = columns::records(bytes, 20, 1, "header bytes")?;
    if word(header, 4) != 2 {
        bail!("this is glTF {}; only version 2 is read", word(header, 4));
    }
    let json = columns::records(&bytes[20..], word(header, 12), 1, "bytes of JSON")?;
    let binary = match bytes[20 + json.len()..].split_at_checked(8) {
        Some((head, rest)) if head.ends_with(b"BIN\0") => {
            Some(columns::records(rest, word(head, 0), 1, "bytes of data")?)
        }
        _ => None,
    };
    Ok((json, binary))
}

/// The bytes of a buffer with this URI, in the glTF file at `path`.
pub(super) fn load<'a>(uri: Option<&str>, binary: Option<&'a [u8]>, path: &Path) -> Result<Buffer<'a>> {
    let Some(uri) = uri else {
        return Ok(Box::new(binary.ok_or_else(|| Error::cut_short("it has no binary chunk, and no `uri`"))?));
    };
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        return Ok(Box::new(STANDARD.decode(encoded).map_err(|cause| Error::new(format!("invalid base64: {cause}")))?));
    }
    Ok(Box::new(open(&file(uri, path)?)?))
}

/// What a URI names, in the glTF file at `path`.
pub(super) fn file(uri: &str, path: &Path) -> Result<PathBuf> {
    file_beside(path, &percent_decode_str(uri).decode_utf8_lossy())
}

/// The bytes of a buffer view; `None` if it reaches past its buffer.
pub(super) fn view<'a>(document: &Document, buffers: &'a [Buffer], index: usize) -> Result<Option<&'a [u8]>> {
    let view = item(&document.buffer_views, index, "buffer view")?;
    Ok(within(item(buffers, view.buffer, "buffer")?, view.byte_offset, view.byte_length))
}

fn within(bytes: &[u8], start: usize, length: usize) -> Option<&[u8]> {
    bytes.get(start..)?.get(..length)
}

/// An accessor, checked to lie within its buffer.
pub(super) struct Values<'a> {
    pub count: usize,
    components: Vec<Column<'a>>,
    /// What stands for 1, where integers are normalised.
    full_scale: Option<f64>,
}

impl<'a> Values<'a> {
    /// The first `wanted` components of each element.
    pub fn of(document: &Document, buffers: &'a [Buffer], index: usize, wanted: usize) -> Result<Self> {
        let accessor = item(&document.accessors, index, "accessor")?;
        let (scalar, full_scale) = match accessor.component_type {
            5120 => (Scalar::I8, 127.0),
            5121 => (Scalar::U8, 255.0),
            5122 => (Scalar::I16, 32767.0),
            5123 => (Scalar::U16, 65535.0),
            5125 => (Scalar::U32, 1.0),
            5126 => (Scalar::F32, 1.0),
            other => bail!("accessor {index} has the unknown component type {other}"),
        };
        let element_bytes = scalar.size()
            * match (accessor.shape.as_str(), wanted) {
                ("SCALAR", 1) | ("VEC2", 2) | ("VEC3", 3) | ("MAT4", 16) => wanted,
                ("VEC4", 3 | 4) => 4,
                (shape, _) => bail!("accessor {index} is {}, where {wanted} components belong", quoted(shape)),
            };
        let (Some(view), None) = (accessor.buffer_view, &accessor.sparse) else {
            bail!("accessor {index} is sparse or has no data; such geometry is not read");
        };
        let stride = item(&document.buffer_views, view, "buffer view")?.byte_stride.unwrap_or(0).max(element_bytes);
        let length =
            accessor.count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(element_bytes));
        let bytes = self::view(document, buffers, view)?
            .and_then(|view| within(view, accessor.byte_offset, length))
            .ok_or_else(|| Error::cut_short(format!("accessor {index} reaches past the end of its data")))?;
        let components = Column::interleaved(bytes, &vec![scalar; wanted], ByteOrder::Little);
        let components = components.into_iter().map(|column| Column { stride, ..column }).collect();
        Ok(Self { count: accessor.count, components, full_scale: accessor.normalized.then_some(full_scale) })
    }

    pub fn scalar(&self, index: usize) -> f64 {
        self.components[0].get(index)
    }

    pub fn component(&self, index: usize, axis: usize) -> f64 {
        let value = self.components[axis].get(index);
        self.full_scale.map_or(value, |full_scale| (value / full_scale).max(-1.0))
    }

    /// The first `N` components of an element.
    pub fn array<const N: usize>(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|axis| self.component(index, axis))
    }

    pub fn vector(&self, index: usize) -> DVec3 {
        self.array(index).into()
    }
}
