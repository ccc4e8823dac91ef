//! Virtual objects in a picture, and their shadows on the real scene.

use std::collections::HashMap;
use std::sync::Arc;

use geons_io::{Grid, Photo, Piece, Texture};
use geons_surface::statistics::median;
use glam::{Affine3A, Mat3A, Vec2, Vec3};

use super::backdrop::Real;
use super::shadow::Shadow;
use crate::exhibit::Cover;
use crate::light::{Light, linear};
use crate::{Canvas, Exhibit, View};

/// A piece of one prop.
struct Placed<'a> {
    piece: &'a Piece,
    prop: usize,
    /// The id that its first triangle is drawn with.
    first_id: u32,
    positions: Vec<Vec3>,
    turn_normal: Mat3A,
    color: Vec3,
    roughness: f32,
    texture: Option<(Arc<Photo>, Vec<Vec2>)>,
}

pub(super) struct Props<'a> {
    pieces: Vec<Placed<'a>>,
    covers: Vec<Option<Cover>>,
    canvas: Canvas,
    scene_from_camera: Affine3A,
    light: Light,
    lamp: Shadow,
    sky: Shadow,
}

impl<'a> Props<'a> {
    /// Shadows fall within about `radius` of `center`.
    pub fn new(exhibit: &'a Exhibit, view: View, light: Light, center: Vec3, radius: f32) -> Self {
        let pieces = place(exhibit);
        let draw = |canvas: &mut Canvas| {
            for Placed { piece, positions, first_id, .. } in &pieces {
                let projected: Vec<Vec3> = positions.iter().map(|&position| canvas.view.project(position)).collect();
                for (triangle, id) in piece.triangles.iter().zip(*first_id..) {
                    canvas.triangle(triangle.map(|corner| projected[corner as usize]), id);
                }
            }
        };
        let (covers, mut canvas) = (exhibit.covers(), Canvas::new(view));
        let size = median(covers.iter().flatten().map(|cover| cover.size)).unwrap_or(radius / 4.0);
        let shadow = |toward: Vec3, softness: f32| Shadow::new(center, radius, toward, softness * size, draw);
        let ((), (lamp, sky)) =
            rayon::join(|| draw(&mut canvas), || (shadow(light.key, 0.045), shadow(light.up, 0.16)));
        Self { pieces, covers, canvas, scene_from_camera: view.camera_from_scene.inverse(), light, lamp, sky }
    }

    /// The linear colour of a sample that sees `real` of the scan.
    #[inline]
    pub fn over(&self, sample: usize, real: Real) -> Vec3 {
        let (view, depth) = (&self.canvas.view, self.canvas.depths[sample]);
        let at = |depth: f32| self.scene_from_camera.transform_point3(view.ray(sample) * depth);
        let turn = sample % 2 + sample / view.width % 2 * 2;
        if depth.is_finite() {
            let id = self.canvas.ids[sample];
            let placed = &self.pieces[self.pieces.partition_point(|placed| placed.first_id <= id) - 1];
            // The object that it is put on never hides it, and nor does the noise of the table at its foot.
            let spares =
                |cover: &Cover| real.depth > depth - 0.06 * cover.size || cover.holds(at(real.depth), real.item);
            if real.depth >= depth || self.covers[placed.prop].as_ref().is_some_and(spares) {
                return self.shade(placed, id, at(depth), turn);
            }
        }
        if real.depth.is_infinite() {
            return real.color;
        }
        let [lamp, sky] = [&self.lamp, &self.sky].map(|shadow| shadow.light_at(at(real.depth), Vec3::ZERO, turn));
        real.color * (0.42 + 0.33 * lamp + 0.25 * sky)
    }

    fn shade(&self, placed: &Placed, id: u32, position: Vec3, turn: usize) -> Vec3 {
        let corners = placed.piece.triangles[(id - placed.first_id) as usize].map(|corner| corner as usize);
        let [a, b, c] = corners.map(|corner| placed.positions[corner] - position);
        let face = (b - a).cross(c - a).normalize_or_zero();
        let areas = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(face))).max(Vec3::splat(1e-30));
        let shares = areas / areas.element_sum();
        let blend = |value: &dyn Fn(usize) -> Vec3| (0..3).map(|i| value(corners[i]) * shares[i]).sum::<Vec3>();

        let normal = (placed.turn_normal * blend(&|corner| placed.piece.normals[corner])).normalize_or(face);
        let normal = normal * self.light.facing(position, face).dot(normal).signum();
        let mut color = placed.color;
        if !placed.piece.colors.is_empty() {
            color *= blend(&|corner| linear(placed.piece.colors[corner]));
        }
        if let Some((image, uvs)) = &placed.texture {
            color *= texel(image, blend(&|corner| uvs[corner].extend(0.0)).truncate());
        }
        let [lamp, sky] = [&self.lamp, &self.sky].map(|shadow| shadow.light_at(position, normal, turn));
        color * self.light.diffuse(normal, lamp, 0.6 + 0.4 * sky)
            + lamp * self.light.highlight(position, normal, placed.roughness)
    }
}

fn place(exhibit: &Exhibit) -> Vec<Placed<'_>> {
    let (mut pieces, mut first_id) = (Vec::new(), 0u32);
    let mut images: HashMap<*const [u8], Option<Arc<Photo>>> = HashMap::new();
    let mut decode = |texture: &Texture| {
        images
            .entry(Arc::as_ptr(&texture.bytes))
            .or_insert_with(|| Photo::decode(&texture.bytes).ok().map(Arc::new))
            .clone()
    };
    for (index, prop) in exhibit.props.iter().enumerate() {
        let scan_from_artwork = prop.scan_from_artwork();
        for piece in &prop.artwork.pieces {
            let image = |(texture, uvs): (usize, _)| Some((decode(prop.artwork.textures.get(texture)?)?, uvs));
            pieces.push(Placed {
                piece,
                prop: index,
                first_id,
                positions: piece.positions.iter().map(|&at| scan_from_artwork.transform_point3(at)).collect(),
                turn_normal: Mat3A::from_quat(prop.rotation)
                    * Mat3A::from_diagonal(prop.scale.min_element() / prop.scale),
                color: piece.material.base_color().truncate(),
                roughness: piece.material.roughness(),
                texture: piece.base_texture().and_then(image),
            });
            first_id += piece.triangles.len() as u32;
        }
    }
    pieces
}

/// Between the four nearest pixels of an image that repeats.
fn texel(image: &Photo, uv: Vec2) -> Vec3 {
    let Grid { width, height } = image.size();
    let at = (uv - uv.floor() + 1.0) * Vec2::new(width as f32, height as f32) - 0.5;
    let pixel = |x: usize, y: usize| linear(image.color((at.x as usize + x) % width, (at.y as usize + y) % height));
    let row = |y: usize| pixel(0, y).lerp(pixel(1, y), at.x.fract());
    row(0).lerp(row(1), at.y.fract())
}
