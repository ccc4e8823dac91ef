//! Materials are kept as glTF's JSON, so that all that a file says of them can be written again.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use glam::{Affine2, Vec2, Vec4};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::file::open;

/// Where a material keeps its colour and its texture: in the standard, and in the extension that came before it.
const BASES: [[&str; 2]; 2] = [
    [
        "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor",
        "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
    ],
    ["/pbrMetallicRoughness/baseColorFactor", "/pbrMetallicRoughness/baseColorTexture"],
];
const TRANSFORM: &str = "/extensions/KHR_texture_transform";

/// A glTF 2.0 material, whose texture indices refer to its artwork's textures. Null where a file gave none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material(pub Value);

impl Material {
    /// Paint of one sRGB colour, on both sides.
    pub fn plain(color: [u8; 3]) -> Self {
        let [red, green, blue] = color.map(linear_from_srgb);
        Self(json!({"doubleSided": true, "pbrMetallicRoughness":
            {"baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.6}}))
    }

    /// Linear RGB and opacity, which multiply the base texture and the corners' colours.
    pub fn base_color(&self) -> Vec4 {
        let factor = BASES.iter().find_map(|[factor, _]| Vec4::deserialize(self.0.pointer(factor)?).ok());
        let factor = factor.unwrap_or(Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE);
        if self.0["alphaMode"] == "BLEND" { factor } else { factor.with_w(1.0) }
    }

    /// From 0 for a mirror to 1 for chalk.
    pub fn roughness(&self) -> f32 {
        self.0["pbrMetallicRoughness"]["roughnessFactor"].as_f64().unwrap_or(1.0).clamp(0.0, 1.0) as f32
    }

    /// Where the base texture is less opaque than this, there is no surface.
    pub fn cutoff(&self) -> f32 {
        match self.0["alphaMode"].as_str() {
            Some("MASK") => self.0["alphaCutoff"].as_f64().unwrap_or(0.5) as f32,
            Some("BLEND") => 0.1,
            _ => 0.0,
        }
    }

    /// The texture's index, its set of coordinates, and their transform.
    pub(super) fn base_texture(&self) -> Option<(usize, usize, Affine2)> {
        let reference = BASES.iter().find_map(|[_, texture]| self.0.pointer(texture))?;
        let transform = reference.pointer(TRANSFORM).unwrap_or(&Value::Null);
        let pair = |name: &str| Vec2::deserialize(&transform[name]).ok();
        // The extension turns anticlockwise on an image whose y points down.
        let angle = -transform["rotation"].as_f64().unwrap_or(0.0) as f32;
        let (scale, offset) = (pair("scale").unwrap_or(Vec2::ONE), pair("offset").unwrap_or_default());
        let image_from_uv = Affine2::from_scale_angle_translation(scale, angle, offset);
        Some((reference["index"].as_u64()? as usize, set_of(reference), image_from_uv))
    }

    /// Shows `keep` each texture's index, which it may change, and its set of coordinates; drops those that it refuses.
    pub fn retain_textures(&mut self, mut keep: impl FnMut(&mut usize, usize) -> bool) {
        retain_textures(&mut self.0, &mut keep);
    }
}

fn set_of(reference: &Value) -> usize {
    let overridden = reference.pointer(TRANSFORM).and_then(|transform| transform["texCoord"].as_u64());
    overridden.or(reference["texCoord"].as_u64()).unwrap_or(0) as usize
}

/// The standard and its extensions give every reference to a texture a name that ends in `Texture`.
fn retain_textures(value: &mut Value, keep: &mut dyn FnMut(&mut usize, usize) -> bool) {
    let Value::Object(fields) = value else { return };
    fields.retain(|name, field| {
        if !name.ends_with("Texture") {
            retain_textures(field, keep);
            return true;
        }
        let Some(mut index) = field["index"].as_u64().map(|index| index as usize) else { return false };
        let is_kept = keep(&mut index, set_of(field));
        field["index"] = index.into();
        is_kept
    });
}

/// An image file, and how it is sampled.
#[derive(Clone, Debug)]
pub struct Texture {
    /// As the file held them.
    pub bytes: Arc<[u8]>,
    /// Such as `image/png`.
    pub media_type: &'static str,
    /// A glTF 2.0 sampler.
    pub sampler: Map<String, Value>,
    /// Where it was read from, if it has a file of its own.
    pub file: Option<PathBuf>,
}

impl Texture {
    /// An error unless `bytes` are in one of the formats that glTF allows.
    pub(crate) fn new(bytes: &[u8]) -> Result<Self> {
        let media_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xFF, 0xD8, ..] => "image/jpeg",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            [0xAB, b'K', b'T', b'X', b' ', b'2', ..] => "image/ktx2",
            _ => return Err(Error::new("it is not PNG, JPEG, WebP or KTX 2")),
        };
        Ok(Self { bytes: bytes.into(), media_type, sampler: Map::new(), file: None })
    }

    pub(crate) fn read(file: PathBuf) -> Result<Self> {
        Ok(Self { file: Some(file.clone()), ..Self::new(&open(&file)?)? })
    }
}

/// The light that one channel of an sRGB colour stands for, from 0 to 1.
#[inline]
pub fn linear_from_srgb(encoded: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| {
        let linear = |value: f32| if value <= 0.040_45 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
        std::array::from_fn(|step| linear(step as f32 / 255.0))
    });
    TABLE[usize::from(encoded)]
}

/// The inverse of [`linear_from_srgb`].
#[inline]
pub fn srgb_from_linear(linear: f32) -> u8 {
    let encoded = if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0 + 0.5) as u8
}
