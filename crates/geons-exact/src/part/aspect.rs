//! What a camera sees of a part from one place.

use geons_scan::Mesh;
use geons_shapes::{OrientedPoint, packed};
use geons_surface::{Canvas, View};
use glam::{Vec2, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// Squares along a side of each face of the cube whose directions have an aspect prepared.
const SQUARES: usize = 4;
/// How many that makes.
pub(super) const DIRECTIONS: usize = 6 * SQUARES * SQUARES;
/// As a share of the radius: the width of the rim.
const RIM: f32 = 0.1;
/// In pixels: a step in depth that makes a contour.
const STEP: f32 = 2.5;

/// In the part's frame. The start of each list is spread over the whole of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Aspect {
    /// Evenly spread over the image, with normals towards the camera.
    #[serde(with = "packed")]
    pub surface: Vec<OrientedPoint>,
    /// One for each of those.
    pub marks: Vec<Mark>,
    /// Where the part ends before something farther, with normals outward and across the line of sight.
    #[serde(with = "packed")]
    pub contour: Vec<OrientedPoint>,
    /// Of its image, at the distance of its centre.
    pub area: f32,
}

/// What is known of a point of an aspect.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    /// Whether it lies near the contour, where sensors err most.
    pub is_rim: bool,
    /// From 0 to 255: how well it tells the part's flips apart, as a mug's handle does.
    pub telling: u8,
}

impl Aspect {
    /// From `eye`, with pixels that are `pixel` wide at the origin. The mesh lies within `radius` of the origin.
    pub fn render(mesh: &Mesh, radius: f32, eye: Vec3, pixel: f32) -> Self {
        let distance = eye.length();
        let half = (radius / pixel / (1.0 - (radius / distance).powi(2)).max(0.25).sqrt()) as usize + 3;
        // Askew, so that a designed part's edges do not run along the rows and all round the same way.
        let camera_from_scene = View::aim(eye, -eye, Vec3::new(0.31, 0.83, 0.46));
        let (focal, principal, side) = (distance / pixel, Vec2::splat(half as f32), 2 * half + 1);
        let mut canvas = Canvas::new(View { camera_from_scene, focal, principal, width: side, height: side });
        let projected: Vec<Vec3> = mesh.corners.iter().map(|&corner| canvas.view.project(corner)).collect();
        for (id, triangle) in (0..).zip(&mesh.triangles) {
            canvas.triangle(triangle.map(|corner| projected[corner as usize]), id);
        }

        let (mut aspect, part_from_camera) = (Self::default(), camera_from_scene.inverse());
        let rim = (RIM * radius / pixel).round().max(1.0) as usize;
        let point_at = |at: Vec2, depth: f32| {
            part_from_camera.transform_point3a(Vec3A::from(((at - principal) / focal).extend(1.0)) * depth)
        };
        for (x, y) in (2..side - 2).flat_map(|y| (2..side - 2).map(move |x| (x, y))) {
            let (index, at) = (y * side + x, Vec2::new(x as f32, y as f32));
            let depth = canvas.depths[index];
            if depth.is_infinite() {
                continue;
            }
            let [a, b, c] =
                mesh.triangles[canvas.ids[index] as usize].map(|corner| Vec3A::from(mesh.corners[corner as usize]));
            let (position, normal) = (point_at(at, depth), (b - a).cross(c - a).normalize_or(Vec3A::Z));
            let normal = normal * normal.dot(Vec3A::from(eye) - position).signum();
            aspect.surface.push(OrientedPoint { position: position.into(), normal: normal.into() });
            let falls =
                |other: usize| canvas.depths.get(other).is_none_or(|&other| other > depth + 2.5 * rim as f32 * pixel);
            let is_rim =
                [rim, rim * side].into_iter().any(|step| falls(index + step) || falls(index.wrapping_sub(step)));
            aspect.marks.push(Mark { is_rim, telling: 0 });

            // A steep face is no contour, so a neighbour must also lie well behind this pixel's tangent plane.
            let is_beyond = |&(across, down): &(isize, isize)| {
                let other = canvas.depths[index.wrapping_add_signed(down * side as isize + across)];
                let there = || point_at(at + Vec2::new(across as f32, down as f32), other);
                other > depth + STEP * pixel && (other.is_infinite() || normal.dot(position - there()) > STEP * pixel)
            };
            if [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().any(is_beyond) {
                let window = (-2..=2).flat_map(|down| (-2..=2).map(move |across| (across, down)));
                let outward: Vec2 =
                    window.filter(is_beyond).map(|(across, down)| Vec2::new(across as f32, down as f32)).sum();
                // The true edge lies evenly between this pixel and the next.
                aspect.contour.extend(outward.try_normalize().map(|way| {
                    let position = point_at(at + 0.5 * way * way.abs().max_element(), depth);
                    let normal = (point_at(at + 8.0 * way, depth) - position).reject_from(position - Vec3A::from(eye));
                    OrientedPoint { position: position.into(), normal: normal.normalize_or_zero().into() }
                }));
            }
        }
        let area = aspect.surface.len() as f32 * pixel * pixel;
        Self {
            surface: scattered(&aspect.surface),
            marks: scattered(&aspect.marks),
            contour: scattered(&aspect.contour),
            area,
        }
    }

    /// With at most this many points of each kind, as they will be once saved and loaded.
    pub(super) fn thinned(&self, surface: usize, contour: usize) -> Self {
        let first = |points: &[OrientedPoint], count: usize| packed::rounded(&points[..count.min(points.len())]);
        let marks = self.marks.iter().take(surface).copied().collect();
        Self { surface: first(&self.surface, surface), marks, contour: first(&self.contour, contour), area: self.area }
    }
}

/// The items in an order whose every start is spread evenly: steps of about the golden ratio's share of their count.
pub(super) fn scattered<T: Copy>(items: &[T]) -> Vec<T> {
    let count = items.len();
    let shares_no_factor = |step: &usize| {
        let (mut a, mut b) = (count, *step);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let step = ((count as f32 * 0.618_034) as usize..count).find(shares_no_factor).unwrap_or(1);
    let next = |&index: &usize| Some(if index + step >= count { index + step - count } else { index + step });
    std::iter::successors(Some(0), next).take(count).map(|index| items[index]).collect()
}

/// The unit vector of one of the [`DIRECTIONS`].
pub(super) fn direction(index: usize) -> Vec3 {
    let (face, place) = (index / (SQUARES * SQUARES), [index / SQUARES % SQUARES, index % SQUARES]);
    let mut vector = Vec3::splat(if face < 3 { 1.0 } else { -1.0 });
    for (offset, square) in [1, 2].into_iter().zip(place) {
        vector[(face + offset) % 3] = [-0.668, -0.199, 0.199, 0.668][square];
    }
    vector.normalize()
}

/// The index of the nearest of them. The squares are of equal angle.
#[inline]
pub(super) fn nearest_direction(vector: Vec3) -> usize {
    let axis = vector.abs().max_position();
    let square = |offset: usize| {
        let slope = vector[(axis + offset) % 3] / vector[axis].abs();
        [-0.414, 0.0, 0.414].iter().filter(|&&border| slope > border).count()
    };
    ((axis + 3 * usize::from(vector[axis] < 0.0)) * SQUARES + square(1)) * SQUARES + square(2)
}
