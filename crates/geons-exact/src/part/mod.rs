//! A mesh, made ready to be searched for.

mod aspect;
mod field;
mod twins;

use geons_scan::Mesh;
use geons_shapes::{OrientedPoint, packed};
use glam::{Affine3A, IVec3, Vec3, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use self::aspect::{Aspect, Mark};
use self::aspect::{DIRECTIONS, direction, nearest_direction, scattered};
use self::field::DistanceField;
pub use self::twins::Turns;
use self::twins::{Twin, flips_among, telling_points, twins_of};
use crate::pairs::{MOST_REFERENCES, PairTable};

/// Pixels across the diameter in a prepared aspect, and the points of its surface and of its contour that are kept.
const ASPECT_PIXELS: f32 = 64.0;
const ASPECT_POINTS: [usize; 2] = [96, 32];
/// Nodes of the distance field across the diameter.
const FIELD_NODES: f32 = 44.0;
/// About this many cells cover the surface, with between these many across the diameter.
const CELLS: f32 = 230.0;
const CELLS_ACROSS: [f32; 2] = [9.0, 22.0];
/// Rival poses are compared on a mesh of at most this many triangles.
const COARSE_TRIANGLES: usize = 3000;
/// Two poses are one if their surfaces lie nowhere farther apart than this share of the diameter.
const SAME: f32 = 0.08;

/// One rigid part. Its frame has the mesh's axes, and its origin in the middle of the mesh's box.
///
/// All of it is taken from pictures of the mesh, so the mesh may be open, wound either way, or made of solids that run
/// into each other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExactPart {
    /// That origin, among the mesh's own coordinates.
    pub center: Vec3,
    /// The sides of that box.
    pub size: Vec3,
    /// The greatest distance between two of its points.
    pub diameter: f32,
    /// Its symmetry.
    pub turns: Turns,
    mesh: Mesh,
    /// With fewer triangles, if it has many.
    coarse_mesh: Option<Mesh>,
    /// The distance of its farthest corner.
    radius: f32,
    /// How far a symmetry may move the origin, halved.
    eccentricity: f32,
    aspects: Vec<Aspect>,
    pub(crate) field: DistanceField,
    pub(crate) table: PairTable,
    /// Motions of its frame that leave much of it in place.
    pub(crate) flips: Vec<Affine3A>,
    /// For each of the field's points, as in a [`Mark`].
    #[serde(with = "serde_bytes")]
    telling: Vec<u8>,
}

impl ExactPart {
    /// A pose is right if its surface lies nowhere farther from the true one than this share of the diameter.
    pub const RIGHT: f32 = 0.1;

    /// `None` if the mesh shows no surface. Its corners must be finite.
    pub fn new(mesh: &Mesh) -> Option<Self> {
        let (low, high) = mesh.bounds();
        let (center, diagonal) = (low.midpoint(high), Some(low.distance(high)).filter(|length| length.is_normal())?);
        let mesh = mesh.clone().at(-center.x, -center.y, -center.z);
        let (radius, diameter) =
            (mesh.corners.iter().map(|corner| corner.length()).fold(0.0, f32::max), diameter_of(&mesh));
        let coarse_mesh = (mesh.triangles.len() > COARSE_TRIANGLES).then(|| {
            let mut simpler =
                [90.0, 64.0, 48.0, 40.0, 34.0].into_iter().map(|voxels| mesh.simplified(diagonal / voxels));
            simpler
                .find(|own| own.triangles.len() <= COARSE_TRIANGLES)
                .unwrap_or_else(|| mesh.simplified(diagonal / 30.0))
        });
        let render = |index| Aspect::render(&mesh, radius, direction(index) * 6.0 * diameter, diameter / ASPECT_PIXELS);
        let aspects: Vec<Aspect> = (0..DIRECTIONS).into_par_iter().map(render).collect();

        let seen = aspects.iter().flat_map(|aspect| aspect.surface.iter().take(aspect.surface.len().div_ceil(2)));
        let points = thinned(seen, diameter / FIELD_NODES);
        let field = (points.len() >= 16).then(|| DistanceField::new(&points, diameter / FIELD_NODES, high - low))?;
        let twins = twins_of(&field, diameter);
        let (turns, table) = rayon::join(|| Turns::of(&field, diameter, &twins), || table_of(&field, diameter, &twins));
        let eccentricity = twins
            .iter()
            .filter(|twin| twin.is_exact)
            .map(|twin| twin.motion.translation.length() / 2.0)
            .fold(0.0, f32::max);
        let mut part = Self {
            center,
            size: high - low,
            diameter,
            turns,
            mesh,
            coarse_mesh,
            radius,
            eccentricity,
            aspects: Vec::new(),
            field,
            table,
            flips: Vec::new(),
            telling: Vec::new(),
        };
        part.flips = flips_among(&twins, |a, b| part.is_within(a, b, 0.7 * SAME, 400));
        part.telling = telling_points(&part.field, diameter, &part.flips);
        part.aspects =
            aspects.iter().map(|aspect| part.marked(aspect.thinned(ASPECT_POINTS[0], ASPECT_POINTS[1]))).collect();
        Some(part)
    }

    /// In its own frame.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Points of its outer surface, with their normals, and how far apart they lie.
    pub fn surface(&self) -> (&[OrientedPoint], f32) {
        (&self.field.points, self.field.spacing)
    }

    /// How far a place in its frame is from its outer surface.
    pub fn distance_to(&self, place: Vec3) -> f32 {
        self.field.distance(place.into()).abs()
    }

    /// Whether a place in its frame lies within `reach` of its surface; with an `eye`, of what faces that. The table
    /// round a part's foot is level with its underside, and is not on it.
    pub fn holds(&self, place: Vec3, reach: f32, eye: Option<Vec3>) -> bool {
        let to_eye = eye.map_or(Vec3::ZERO, |eye| (eye - place).normalize_or_zero());
        // Asked from a little nearer, so that a thin wall answers with the side that is seen.
        let own = self.field.nearest((place + to_eye * 0.7 * self.field.spacing).into());
        let offset = place - own.position;
        own.normal.dot(to_eye) > -0.3
            && offset.dot(own.normal).abs() < reach
            && offset.length() < reach + 2.0 * self.field.spacing
    }

    /// The distances between its surfaces in two poses, at some points of each. A symmetry does not count.
    pub fn distances_between(&self, a: Affine3A, b: Affine3A) -> impl Iterator<Item = f32> {
        let motion = a.inverse() * b;
        self.field.distances_after(motion, 400).chain(self.field.distances_after(motion.inverse(), 400))
    }

    /// Whether two poses look the same, or nearly.
    pub fn is_same(&self, a: Affine3A, b: Affine3A) -> bool {
        self.is_within(a, b, SAME, 400)
    }

    /// Whether `points` of it in one pose lie within a `share` of the diameter from its surface in the other.
    pub(crate) fn is_within(&self, a: Affine3A, b: Affine3A, share: f32, points: usize) -> bool {
        a.translation.distance(b.translation) < (2.0 * share + 0.05) * self.diameter + 2.0 * self.eccentricity && {
            let back = a.matrix3.transpose();
            let motion = Affine3A { matrix3: back * b.matrix3, translation: back * (b.translation - a.translation) };
            self.field.distances_after(motion, points).all(|distance| distance < share * self.diameter)
        }
    }

    /// Whether one that was read from a file can be used without a panic.
    pub fn is_consistent(&self) -> bool {
        let is_sound =
            |mesh: &Mesh| mesh.triangles.as_flattened().iter().all(|&corner| (corner as usize) < mesh.corners.len());
        self.diameter.is_normal()
            && (0.25 * self.diameter..self.diameter).contains(&self.radius)
            && self.aspects.len() == DIRECTIONS
            && self.coarse_mesh.iter().chain([&self.mesh]).all(is_sound)
            && self.field.is_consistent()
            && self.telling.len() == self.field.points.len()
            && self.table.is_consistent()
    }

    /// The prepared aspect that is nearest to what the camera sees of a pose.
    #[inline]
    pub(crate) fn aspect_near(&self, camera_from_part: &Affine3A) -> &Aspect {
        &self.aspects[nearest_direction(eye_of(camera_from_part))]
    }

    /// Exactly what the camera sees, with pixels of this width.
    pub(crate) fn render(&self, camera_from_part: &Affine3A, pixel: f32) -> Aspect {
        let coarse = self.coarse_mesh.as_ref().filter(|_| pixel * ASPECT_PIXELS > self.diameter);
        self.marked(Aspect::render(coarse.unwrap_or(&self.mesh), self.radius, eye_of(camera_from_part), pixel))
    }

    fn marked(&self, mut aspect: Aspect) -> Aspect {
        let each = aspect.marks.iter_mut().zip(&aspect.surface).filter(|_| !self.flips.is_empty());
        each.for_each(|(mark, point)| mark.telling = self.telling[self.field.index_near(point.position.into())]);
        aspect
    }

    /// Whether the camera is outside it and has it ahead.
    pub(crate) fn is_ahead(&self, camera_from_part: &Affine3A) -> bool {
        camera_from_part.translation.z > 0.6 * self.radius && camera_from_part.is_finite()
    }
}

/// The camera's place in the part's frame.
#[inline]
fn eye_of(camera_from_part: &Affine3A) -> Vec3 {
    (camera_from_part.matrix3.transpose() * -camera_from_part.translation).into()
}

/// Among the corners that lie farthest out in some direction.
fn diameter_of(mesh: &Mesh) -> f32 {
    let farthest = |way: Vec3| mesh.corners.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    let hull: Vec<Vec3> = (0..DIRECTIONS).map(direction).filter_map(farthest).collect();
    hull.iter().flat_map(|a| hull.iter().map(|b| a.distance(*b))).fold(0.0, f32::max)
}

/// The mean of the points in each voxel that face about the same way.
fn thinned<'a>(points: impl Iterator<Item = &'a OrientedPoint>, voxel: f32) -> Vec<OrientedPoint> {
    let (mut cells, mut sums) = (FxHashMap::<(IVec3, usize), usize>::default(), Vec::new());
    for point in points {
        let axis = point.normal.abs().max_position();
        // Not about zero, where a designed part often has a face.
        let place =
            ((point.position / voxel + 0.37).floor().as_ivec3(), axis + 3 * usize::from(point.normal[axis] < 0.0));
        let index = *cells.entry(place).or_insert(sums.len());
        sums.resize(cells.len(), (Vec3::ZERO, Vec3::ZERO, 0.0));
        sums[index] = (sums[index].0 + point.position, sums[index].1 + point.normal, sums[index].2 + 1.0);
    }
    let mean = |(positions, normals, count): (Vec3, Vec3, f32)| OrientedPoint {
        position: positions / count,
        normal: normals.normalize_or(Vec3::Z),
    };
    let mut means: Vec<OrientedPoint> = sums.into_iter().map(mean).collect();
    means.sort_by_key(|point| (point.position / (4.0 * voxel)).floor().as_ivec3().to_array());
    scattered(&means)
}

/// Of reference points that a symmetry brings together, it keeps one.
fn table_of(field: &DistanceField, diameter: f32, twins: &[Twin]) -> PairTable {
    let area = 0.7 * field.points.len() as f32 * field.spacing.powi(2);
    let cell = (area / CELLS).sqrt().clamp(diameter / CELLS_ACROSS[1], diameter / CELLS_ACROSS[0]);
    // Parts of about one size have the same cell, and so share the scan's pairs.
    let cell = (0.5 * (2.0 * cell.log2()).round()).exp2();
    let symmetries: Vec<Affine3A> =
        twins.iter().filter(|twin| twin.is_exact).map(|twin| twin.motion).chain([Affine3A::IDENTITY]).collect();
    let references_at = |gap: f32| {
        let (mut references, mut covered) = (Vec::new(), Vec::<(Vec3A, Vec3A)>::new());
        for point in &field.points {
            let (position, normal) = (Vec3A::from(point.position), Vec3A::from(point.normal));
            if !covered
                .iter()
                .any(|(place, facing)| place.distance_squared(position) < gap * gap && facing.dot(normal) > 0.88)
            {
                references.push(*point);
                covered.extend(
                    symmetries
                        .iter()
                        .map(|motion| (motion.transform_point3a(position), motion.transform_vector3a(normal))),
                );
            }
            if references.len() > MOST_REFERENCES {
                break;
            }
        }
        references
    };
    let mut choices = (0..8).map(|step| references_at(0.85 * cell * 1.15f32.powi(step)));
    let mut references = choices.find(|own| own.len() <= MOST_REFERENCES).unwrap_or_else(|| references_at(3.0 * cell));
    references.truncate(MOST_REFERENCES);
    PairTable::new(packed::rounded(&references), &thinned(field.points.iter(), 0.55 * cell), cell)
}
