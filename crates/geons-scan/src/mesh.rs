//! Triangle meshes, and the simple solids that objects are built from.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::Scan;

/// Corners round a turned solid.
const SIDES: u32 = 28;

/// Triangles, anticlockwise from outside.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mesh {
    /// In metres.
    pub corners: Vec<Vec3>,
    /// Indices into `corners`.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A profile of (radius, height), running anticlockwise round the solid's section, turned about +Y.
    pub fn lathe(profile: &[[f32; 2]]) -> Self {
        Self::prism(profile, SIDES, 0.0)
    }

    /// The same with `sides` flat sides, the first corner at `phase` radians.
    pub fn prism(profile: &[[f32; 2]], sides: u32, phase: f32) -> Self {
        Self::grid(profile.len() as u32, sides, |row, column| {
            let Vec2 { x, y } = Vec2::from_angle(phase + TAU * column as f32 / sides as f32) * profile[row as usize][0];
            Vec3::new(x, profile[row as usize][1], -y)
        })
    }

    /// A box that stands on the origin.
    pub fn cuboid(size: Vec3) -> Self {
        let corner = std::f32::consts::FRAC_1_SQRT_2;
        let unit = Self::prism(&[[0.0, 0.0], [corner, 0.0], [corner, 1.0], [0.0, 1.0]], 4, PI / 4.0);
        unit.transformed(Affine3A::from_scale(size))
    }

    /// A cylinder, or a cone with its tip cut off, that stands on the origin.
    pub fn frustum(bottom_radius: f32, top_radius: f32, height: f32) -> Self {
        Self::lathe(&[[0.0, 0.0], [bottom_radius, 0.0], [top_radius, height], [0.0, height]])
    }

    /// A ball about the origin.
    pub fn ball(radius: f32) -> Self {
        Self::lathe(
            &(0..=14)
                .map(|step| (Vec2::from_angle(PI * (step as f32 / 14.0 - 0.5)) * radius).into())
                .collect::<Vec<_>>(),
        )
    }

    /// A tube along an arc about the origin in the XY plane, reaching `half_angle` each way from +X.
    pub fn arc(ring_radius: f32, tube_radius: f32, half_angle: f32) -> Self {
        Self::grid(17, 10, |row, column| {
            let along = Vec2::from_angle(half_angle * (row as f32 / 8.0 - 1.0));
            let round = Vec2::from_angle(TAU * column as f32 / 10.0) * tube_radius;
            (along * (ring_radius + round.x)).extend(-round.y)
        })
    }

    /// A small square for each point, across its normal: a cloud that can be rendered.
    pub fn tiles(points: impl Iterator<Item = (Vec3, Vec3, f32)>) -> Self {
        let mut mesh = Self::default();
        for (position, normal, radius) in points {
            let ((east, north), first) = (normal.any_orthonormal_pair(), mesh.corners.len() as u32);
            mesh.corners.extend([east, north, -east, -north].map(|corner| position + corner * radius));
            mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
        mesh
    }

    /// Rings of `columns` corners, each joined to the next.
    fn grid(rows: u32, columns: u32, corner: impl Fn(u32, u32) -> Vec3) -> Self {
        let cells = |rows: u32| (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)));
        let at = |row: u32, column: u32| row * columns + column % columns;
        let halves = |(r, c)| [[at(r, c), at(r, c + 1), at(r + 1, c + 1)], [at(r, c), at(r + 1, c + 1), at(r + 1, c)]];
        Self {
            corners: cells(rows).map(|(r, c)| corner(r, c)).collect(),
            triangles: cells(rows - 1).flat_map(halves).collect(),
        }
    }

    /// With `transform` applied to its corners.
    pub fn transformed(mut self, transform: Affine3A) -> Self {
        self.corners.iter_mut().for_each(|corner| *corner = transform.transform_point3(*corner));
        self
    }

    /// Shifted.
    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3A::from_translation(Vec3::new(x, y, z)))
    }

    /// With its coordinates multiplied by these factors.
    pub fn stretched(self, factors: Vec3) -> Self {
        self.transformed(Affine3A::from_scale(factors))
    }

    /// With its triangles halved until no edge is longer than `longest`.
    pub fn subdivided(mut self, longest: f32) -> Self {
        let mut open = std::mem::take(&mut self.triangles);
        while let Some(mut triangle) = open.pop() {
            let length = |edge: usize| {
                self.corners[triangle[edge] as usize].distance(self.corners[triangle[(edge + 1) % 3] as usize])
            };
            let lengths = Vec3::from([0, 1, 2].map(length));
            if lengths.max_element() > longest && lengths.is_finite() {
                triangle.rotate_left(lengths.max_position());
                let ([a, b, c], middle) = (triangle, self.corners.len() as u32);
                self.corners.push(self.corners[a as usize].midpoint(self.corners[b as usize]));
                open.extend([[a, middle, c], [middle, b, c]]);
            } else {
                self.triangles.push(triangle);
            }
        }
        self
    }

    /// Turned about the origin.
    pub fn turned(self, rotation: Quat) -> Self {
        self.transformed(Affine3A::from_quat(rotation))
    }

    /// Both meshes as one.
    pub fn with(mut self, other: Self) -> Self {
        let first = self.corners.len() as u32;
        self.corners.extend(other.corners);
        self.triangles.extend(other.triangles.into_iter().map(|triangle| triangle.map(|corner| corner + first)));
        self
    }

    /// The lowest and highest corner of the box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.corners.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), &c| (low.min(c), high.max(c)))
    }

    /// With the corners in each voxel joined at their mean, and without the triangles that collapse or are not finite.
    pub fn simplified(&self, voxel: f32) -> Self {
        let (mut cells, mut sums) = (HashMap::new(), Vec::<(Vec3, f32)>::new());
        let join = |&corner: &Vec3| {
            let index =
                *cells.entry(corner.is_finite().then(|| (corner / voxel).floor().as_ivec3())?).or_insert(sums.len());
            sums.resize(cells.len(), (Vec3::ZERO, 0.0));
            sums[index] = (sums[index].0 + corner, sums[index].1 + 1.0);
            Some(index as u32)
        };
        let joined: Vec<Option<u32>> = self.corners.iter().map(join).collect();
        let triangles = self.triangles.iter().filter_map(|triangle| {
            let [a, b, c] = triangle.map(|corner| joined[corner as usize]);
            (a != b && b != c && c != a).then_some([a?, b?, c?])
        });
        Self { triangles: triangles.collect(), corners: sums.into_iter().map(|(sum, count)| sum / count).collect() }
    }
}

impl From<Mesh> for Scan {
    fn from(Mesh { corners, triangles }: Mesh) -> Self {
        Self { triangles, ..Self::from_points(corners) }
    }
}
