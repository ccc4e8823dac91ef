//! Textured, lit colour images of a scene.

use fastrand::Rng;
use geons_io::{Camera, Grid, Photo, Scan, Station};
use geons_render::{Canvas, View};
use glam::{Affine3A, DVec2, IVec3, Vec2, Vec3};
use rayon::prelude::*;

use crate::texture::{grain, random_at};
use crate::{Capture, Draw, ROOM, Scene};

/// Samples along each side of a pixel. Odd, so that one lies at its centre.
const SAMPLES: usize = 3;
/// What is nearer to the camera than this many metres is cut off.
const NEAREST: f32 = 0.01;
/// Linear light where there is nothing.
const BACKDROP: Vec3 = Vec3::splat(0.25);

/// How a scene's surfaces and light look, and how the camera records them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Chooses the colours and the texture. Keep it for all photos of one scene.
    pub pattern: u32,
    /// The texture's deviation in the logarithm of the reflectance. Zero gives blank surfaces.
    pub contrast: f32,
    /// Towards the light, in the scene's frame.
    pub light: Vec3,
    /// The share of the light that comes from all round.
    pub ambient: f32,
    /// Multiplies the light that reaches the sensor.
    pub exposure: f32,
    /// The deviation of each channel, in levels of 255.
    pub noise: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self { pattern: 0, contrast: 0.45, light: Vec3::new(0.4, 0.8, 0.3), ambient: 0.45, exposure: 1.0, noise: 1.5 }
    }
}

/// A photo with its truth.
#[derive(Clone, Debug)]
pub struct Shot {
    /// What the camera gave.
    pub photo: Photo,
    /// The exact point and label at the centre of each pixel, in the camera's frame.
    pub truth: Capture,
}

/// A triangle in the camera's frame.
struct Face {
    corners: [Vec3; 3],
    /// Towards the camera.
    normal: Vec3,
    label: i32,
    /// Linear, with the light but without the texture.
    color: Vec3,
}

impl Face {
    /// Where a ray from the camera meets its plane.
    fn hit(&self, ray: Vec3) -> Vec3 {
        ray * (self.normal.dot(self.corners[0]) / self.normal.dot(ray))
    }

    /// Its outline without what lies too near or behind: no corners, three or four.
    fn visible_outline(&self) -> Vec<Vec3> {
        let along_edge = |corner: usize| {
            let (from, to) = (self.corners[corner], self.corners[(corner + 1) % 3]);
            let crosses = (from.z < NEAREST) != (to.z < NEAREST);
            let crossing = crosses.then(|| from.lerp(to, (NEAREST - from.z) / (to.z - from.z)));
            (from.z >= NEAREST).then_some(from).into_iter().chain(crossing)
        };
        (0..3).flat_map(along_edge).collect()
    }
}

impl Scene {
    /// What `camera` sees through its lens. `rng` gives only the sensor's noise.
    ///
    /// # Panics
    /// If the camera has no size, or one that no image has.
    pub fn photograph(&self, camera: &Camera, camera_from_scene: Affine3A, look: &Look, rng: &mut Rng) -> Shot {
        let size = camera.size.expect("the camera has a size");
        let (faces, scene_from_camera) = (self.faces(camera_from_scene, look), camera_from_scene.inverse());
        let canvas = draw(&faces, camera, size);
        let sample = |column: usize, row: usize| {
            let ray = sample_ray(camera, column, row)?;
            let at = (canvas.view.project(ray).truncate() + 0.5).as_usizevec2();
            let pixel = at.y.min(canvas.view.height - 1) * canvas.view.width + at.x.min(canvas.view.width - 1);
            canvas.depths[pixel].is_finite().then(|| (canvas.ids[pixel], ray))
        };
        let shade = |face: &Face, ray: Vec3| {
            let point = face.hit(ray);
            let footprint = point.z / camera.fx as f32 / face.normal.dot(ray).abs().sqrt();
            face.color
                * (look.contrast * grain(scene_from_camera.transform_point3(point), footprint, look.pattern)).exp()
        };
        let noise_seed = rng.u64(..);
        let render = |pixel: usize| {
            let (column, row) = (pixel % size.width * SAMPLES, pixel / size.width * SAMPLES);
            let samples: [_; SAMPLES * SAMPLES] =
                std::array::from_fn(|i| sample(column + i % SAMPLES, row + i / SAMPLES));
            // Each face is shaded once, at the middle of the samples that it covers.
            let face_of = |sample: &Option<(u32, Vec3)>| sample.map(|(face, _)| face);
            let runs = samples.chunk_by(|a, b| face_of(a) == face_of(b)).map(|run| {
                let ray = run.iter().flatten().map(|(_, ray)| ray).sum::<Vec3>() / run.len() as f32;
                run.len() as f32 * face_of(&run[0]).map_or(BACKDROP, |face| shade(&faces[face as usize], ray))
            });
            let levels = (runs.sum::<Vec3>() * look.exposure / samples.len() as f32).powf(1.0 / 2.2) * 255.0;
            let mut rng = Rng::with_seed(noise_seed ^ (pixel as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
            let color = levels.to_array().map(|level| (level + look.noise * rng.normal() + 0.5) as u8);
            let centre = samples[samples.len() / 2].map(|(face, ray)| (&faces[face as usize], ray));
            (color, centre.map_or((Vec3::NAN, ROOM), |(face, ray)| (face.hit(ray), face.label)))
        };
        let (colors, (points, labels)) = (0..size.width * size.height).into_par_iter().map(render).unzip();
        let stations = vec![Station { first_point: 0, viewpoint: Vec3::ZERO }];
        let scan = Scan { grid: Some(size), stations, ..Scan::from_points(points) };
        let photo = Photo::new(size, colors).expect("the camera has the size of an image");
        Shot { photo, truth: Capture { scan, labels, scan_from_scene: camera_from_scene } }
    }

    fn faces(&self, camera_from_scene: Affine3A, look: &Look) -> Vec<Face> {
        let light = camera_from_scene.transform_vector3(look.light).normalize_or_zero();
        let faces = (0..).zip(&self.objects).chain([(ROOM, &self.room)]).flat_map(|(label, mesh)| {
            let tint = Vec3::from([0, 1, 2].map(|channel| random_at(IVec3::new(label, channel, 1), look.pattern)));
            let paint = 0.3 + tint * if label == ROOM { 0.05 } else { 0.22 };
            mesh.triangles.iter().filter_map(move |triangle| {
                let corners = triangle.map(|corner| camera_from_scene.transform_point3(mesh.corners[corner as usize]));
                let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()?;
                let normal = normal * -normal.dot(corners[0]).signum();
                let lit = look.ambient + (1.0 - look.ambient) * normal.dot(light).max(0.0);
                Some(Face { corners, normal, label, color: paint * lit })
            })
        });
        faces.collect()
    }
}

/// The ray of a sample, counted over the whole image.
fn sample_ray(camera: &Camera, column: usize, row: usize) -> Option<Vec3> {
    let pixel = (DVec2::new(column as f64, row as f64) + 0.5) / SAMPLES as f64 - 0.5;
    camera.ray(pixel).map(|ray| ray.as_vec3())
}

/// Which face is nearest, in a pinhole view that holds all samples of `camera`.
fn draw(faces: &[Face], camera: &Camera, size: Grid) -> Canvas {
    let (width, height) = (size.width * SAMPLES, size.height * SAMPLES);
    let sides = (0..height).flat_map(|row| [(0, row), (width - 1, row)]);
    let border = (0..width).flat_map(|column| [(column, 0), (column, height - 1)]).chain(sides);
    let rays = border.filter_map(|(column, row)| sample_ray(camera, column, row)).map(Vec3::truncate);
    let (low, high) = rays.fold((Vec2::ZERO, Vec2::ZERO), |(low, high), ray| (low.min(ray), high.max(ray)));
    let focal = camera.fx.max(camera.fy) as f32 * SAMPLES as f32;
    let [width, height] = ((high - low) * focal + 1.5).as_usizevec2().into();
    let view = View { camera_from_scene: Affine3A::IDENTITY, focal, principal: -low * focal, width, height };
    let mut canvas = Canvas::new(view);
    for (id, face) in (0..).zip(faces) {
        let outline = face.visible_outline();
        canvas.mesh(&outline, &[[0, 1, 2], [0, 2, 3]][..outline.len().saturating_sub(2)], id);
    }
    canvas
}
