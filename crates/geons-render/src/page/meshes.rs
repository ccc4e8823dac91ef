//! Meshes and images as the page's script takes them: arrays in little-endian bytes, in base64. `scene.js` has the
//! types.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use geons_io::{Artwork, Piece, Texture};
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::Prop;

#[derive(Default)]
pub(super) struct Meshes {
    pub meshes: Vec<Value>,
    /// Data URLs.
    pub images: Vec<Value>,
    /// Each piece's mesh and image. The artworks are held, so that their addresses are not used again.
    known: HashMap<*const Artwork, Vec<(usize, Option<usize>)>>,
    held: Vec<Arc<Artwork>>,
    known_images: HashMap<*const [u8], usize>,
}

impl Meshes {
    pub fn add(&mut self, mesh: Value) -> usize {
        self.meshes.push(mesh);
        self.meshes.len() - 1
    }

    /// One draw for each of its pieces.
    pub fn draws_of(&mut self, prop: &Prop) -> Vec<Value> {
        let (artwork, address) = (&prop.artwork, Arc::as_ptr(&prop.artwork));
        if !self.known.contains_key(&address) {
            let pieces = artwork.pieces.iter().map(|piece| self.add_piece(piece, &artwork.textures)).collect();
            self.known.insert(address, pieces);
            self.held.push(artwork.clone());
        }
        let draw = |(piece, (mesh, image)): (&Piece, &(usize, Option<usize>))| {
            let material = &piece.material;
            json!({"mesh": mesh, "image": image, "item": prop.item, "matrix": Mat4::from(prop.scan_from_artwork()),
                "color": material.base_color(), "roughness": material.roughness(), "cutoff": material.cutoff()})
        };
        artwork.pieces.iter().zip(&self.known[&address]).map(draw).collect()
    }

    fn add_piece(&mut self, piece: &Piece, textures: &[Texture]) -> (usize, Option<usize>) {
        let base = piece.base_texture().and_then(|(texture, uvs)| Some((self.add_image(textures.get(texture)?)?, uvs)));
        let (image, uvs) = base.unzip();
        let normals = piece.normals.iter().flat_map(|normal| (normal * 127.0).round().as_i8vec3().to_array());
        let mesh = json!({
            "position": vectors(piece.positions.iter().copied()),
            "normal": encoded(normals.map(i8::cast_unsigned)),
            "color": encoded(piece.colors.iter().flatten().copied()),
            "uv": encoded(uvs.iter().flatten().flat_map(|uv| uv.to_array()).flat_map(f32::to_le_bytes)),
            "corners": corners(&piece.triangles),
        });
        (self.add(mesh), image)
    }

    /// `None` for a format that browsers do not show.
    fn add_image(&mut self, Texture { bytes, media_type, .. }: &Texture) -> Option<usize> {
        let add = || {
            self.images.push(format!("data:{media_type};base64,{}", STANDARD.encode(bytes)).into());
            self.images.len() - 1
        };
        (*media_type != "image/ktx2").then(|| *self.known_images.entry(Arc::as_ptr(bytes)).or_insert_with(add))
    }
}

pub(super) fn encoded(bytes: impl Iterator<Item = u8>) -> String {
    STANDARD.encode(bytes.collect::<Vec<u8>>())
}

pub(super) fn vectors(vectors: impl Iterator<Item = Vec3>) -> String {
    encoded(vectors.flat_map(|vector| vector.to_array()).flat_map(f32::to_le_bytes))
}

pub(super) fn corners(triangles: &[[u32; 3]]) -> String {
    encoded(triangles.as_flattened().iter().flat_map(|corner| corner.to_le_bytes()))
}
