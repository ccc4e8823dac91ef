//! A room with its pieces in their places.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use geons_scan::Furniture;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::fixtures::{divider, level, wall};
use super::groups::{Group, Supplier};
use super::joinery::{block, drum, joined, size_of, standing, turned};
use super::oddments::{jumble, oddment, small_thing};
use super::{seating, storage, tables};
use crate::{Draw, Mesh};

/// In metres. The renderer drops a triangle that reaches behind the camera, so the building has none much longer.
const LONGEST_EDGE: f32 = 0.9;

/// A caller's own piece of furniture.
#[derive(Clone, Debug)]
pub struct Furnishing {
    /// It stands on the origin, with its front towards +Z.
    pub mesh: Mesh,
    /// The kind whose places it takes.
    pub kind: Furniture,
}

/// One thing that stands in a room.
#[derive(Clone, Debug)]
pub struct Piece {
    /// In the room's frame.
    pub mesh: Mesh,
    /// What it is.
    pub kind: Furniture,
    /// Its index among the caller's [`Furnishing`]s, if it is one.
    pub furnishing: Option<usize>,
    /// Rigid. The piece's own origin is the middle of the box round it, and its front is +Z.
    pub room_from_piece: Affine3A,
    /// The sides of that box.
    pub size: Vec3,
}

/// A furnished room about the origin.
#[derive(Clone, Debug)]
pub struct Interior {
    /// Between its walls, and from floor to ceiling.
    pub size: Vec3,
    /// Its furniture, and whatever else is as large.
    pub pieces: Vec<Piece>,
    /// The building, and small things.
    pub rest: Mesh,
    /// The two corners of each part of the floor that is taken.
    taken: Vec<[Vec2; 2]>,
}

/// One of the simulator's own pieces, standing on the origin with its front towards +Z.
pub fn procedural_piece(kind: Furniture, rng: &mut Rng) -> Mesh {
    let makers: &[fn(&mut Rng) -> Mesh] = match kind {
        Furniture::Bed => &[seating::bed],
        Furniture::Cabinet => &[storage::cabinet, storage::cabinet, storage::nightstand, storage::kitchen_units],
        Furniture::Chair => &[seating::chair, seating::chair, seating::armchair],
        Furniture::Shelf => &[storage::shelf],
        Furniture::Sofa => &[seating::sofa],
        Furniture::Table => &[tables::dining_table, tables::desk, tables::coffee_table, tables::side_table],
        Furniture::Other => &[oddment],
    };
    standing(rng.pick(makers)(rng))
}

impl Piece {
    /// Of a mesh that stands on the origin.
    pub fn new(mesh: Mesh, kind: Furniture) -> Self {
        let size = size_of(&mesh);
        Self { mesh, kind, furnishing: None, room_from_piece: Affine3A::from_translation(size * Vec3::Y / 2.0), size }
    }

    /// Turned by `heading` radians about +Y, and then moved over the floor.
    pub fn put(self, x: f32, z: f32, heading: f32) -> Self {
        self.moved(Affine3A::from_rotation_translation(Quat::from_rotation_y(heading), vec3(x, 0.0, z)))
    }

    pub(super) fn moved(self, motion: Affine3A) -> Self {
        Self { mesh: self.mesh.transformed(motion), room_from_piece: motion * self.room_from_piece, ..self }
    }
}

impl Interior {
    /// A room of this size with plain walls, and nothing in it but `pieces`.
    pub fn bare(size: Vec3, pieces: Vec<Piece>) -> Self {
        let taken = pieces.iter().map(|piece| footprint(&piece.mesh)).collect();
        Self { size, pieces, rest: block(size.x, size.y, size.z).subdivided(LONGEST_EDGE), taken }
    }

    /// A random room. Where `furnishings` fit a place, they take it more often than not.
    pub fn new(furnishings: &[Furnishing], rng: &mut Rng) -> Self {
        let size = vec3(rng.scale_between(3.0, 7.2), rng.scale_between(2.3, 3.6), rng.scale_between(2.6, 5.4));
        let walls = (0..4).map(|side| {
            let (length, distance) = sides(size, side);
            turned(wall(length, size.y, rng).at(0.0, 0.0, -distance), FRAC_PI_2 * side as f32)
        });
        let shell = joined(walls).with(level(size.x, size.z)).with(level(size.x, size.z).at(0.0, size.y, 0.0));
        let mut room = Self { size, pieces: Vec::new(), rest: shell, taken: Vec::new() };
        if rng.chance(0.35) {
            let notch = vec3(size.x * rng.between(0.08, 0.4), size.y, size.z * rng.between(0.08, 0.4));
            let corner = (size - notch) / 2.0 * vec3(*rng.pick(&[1.0, -1.0]), 0.0, *rng.pick(&[1.0, -1.0]));
            let notch = block(notch.x, notch.y, notch.z).at(corner.x, 0.0, corner.z);
            room.taken.push(footprint(&notch));
            room.rest = room.rest.with(notch);
        }
        if rng.chance(0.3) {
            room.admit(Group { fixed: divider(size.y, rng), ..Group::default() }, rng);
        }
        room.rest = room.rest.subdivided(LONGEST_EDGE);

        let supplier = Supplier { furnishings };
        let area = size.x * size.z;
        for _ in 0..(area * rng.between(0.14, 0.45)) as usize + 3 {
            room.admit(supplier.group(rng), rng);
        }
        for _ in 0..(area * rng.between(0.05, 0.45)) as usize + 1 {
            room.admit(supplier.single(rng), rng);
        }
        room.litter(rng);
        room
    }

    /// Whether someone could stand at `place`, this far from everything.
    pub(super) fn is_free(&self, place: Vec3, margin: f32) -> bool {
        !self.taken.iter().any(|taken| meet(*taken, [place.xz() - margin, place.xz() + margin]))
    }

    /// Puts a group where it fits, if anywhere.
    fn admit(&mut self, group: Group, rng: &mut Rng) {
        let meshes = group.pieces.iter().map(|piece| &piece.mesh).chain([&group.fixed]);
        let bounds: Vec<(Vec3, Vec3)> = meshes.filter(|mesh| !mesh.corners.is_empty()).map(Mesh::bounds).collect();
        let (low, high) = bounds.iter().fold((Vec3::MAX, Vec3::MIN), |all, own| (all.0.min(own.0), all.1.max(own.1)));
        let is_backed = rng.chance(group.backed);
        for _ in 0..12 {
            let side = rng.index(4);
            let (length, distance) = sides(self.size, side);
            // Things are pushed into corners.
            let along = rng.between(-0.65, 0.65).clamp(-0.5, 0.5) * (length - (high.x - low.x) - 0.06);
            let out =
                if is_backed { rng.scale_between(0.01, 0.2) } else { rng.f32() * (2.0 * distance - (high.z - low.z)) };
            let twist = if rng.chance(if is_backed { 0.05 } else { 0.3 }) { rng.between(-PI, PI) / 4.0 } else { 0.0 };
            let motion = Affine3A::from_rotation_y(FRAC_PI_2 * side as f32)
                * Affine3A::from_translation(vec3(along - low.x.midpoint(high.x), 0.0, out - distance - low.z))
                * Affine3A::from_rotation_y(twist);
            let moved = |&(low, high): &(Vec3, Vec3)| {
                let (size, middle) = (high - low, low.midpoint(high));
                footprint(&block(size.x, 0.0, size.z).at(middle.x, 0.0, middle.z).transformed(motion))
            };
            let prints: Vec<[Vec2; 2]> = bounds.iter().map(moved).collect();
            let fits = |print: &[Vec2; 2]| {
                print[0].abs().max(print[1].abs()).cmplt(self.size.xz() / 2.0).all()
                    && !self.taken.iter().any(|taken| meet(*taken, *print))
            };
            if prints.iter().all(fits) {
                self.taken.extend(prints);
                self.pieces.extend(group.pieces.into_iter().map(|piece| piece.moved(motion)));
                self.rest = std::mem::take(&mut self.rest).with(group.fixed.transformed(motion));
                return;
            }
        }
    }

    /// Leaves small things on the furniture, under it and on the floor, and hangs lamps.
    fn litter(&mut self, rng: &mut Rng) {
        let (mess, mut things) = (rng.f32().powi(2) * 11.0, Vec::new());
        for piece in &self.pieces {
            let share = match piece.kind {
                Furniture::Table | Furniture::Cabinet | Furniture::Shelf => 1.0,
                Furniture::Chair => 0.2,
                _ => 0.07,
            };
            for _ in
                0..(share * mess * piece.size.x * piece.size.z * rng.between(0.0, 2.0) + rng.f32() * share) as usize
            {
                let place = piece.room_from_piece.transform_point3(piece.size * rng.direction() * 0.4);
                let height = if rng.chance(0.12) { Some(0.0) } else { top_at(&piece.mesh, place.xz()) };
                things.extend(height.map(|y| turned(small_thing(rng), rng.between(0.0, TAU)).at(place.x, y, place.z)));
            }
        }
        for _ in 0..(mess * rng.between(0.0, 2.0)) as usize {
            let place = self.size * vec3(rng.between(-0.47, 0.47), 0.0, rng.between(-0.47, 0.47));
            things.push(match rng.chance(0.15) {
                true => {
                    drum(rng.between(0.1, 0.3), 0.13, 0.25).at(place.x, rng.between(1.5, self.size.y - 0.25), place.z)
                }
                false => turned(small_thing(rng), rng.between(0.0, TAU)).at(place.x, 0.0, place.z),
            });
        }
        // What hangs on the walls or leans against them, and what a scanner makes of glass and mirrors.
        for _ in 0..(mess * rng.between(0.0, 1.5)) as usize {
            let (side, shape) = (rng.index(4), standing(jumble(rng)).stretched(vec3(1.0, 1.0, rng.between(0.2, 0.7))));
            let (length, distance) = sides(self.size, side);
            let shape = shape.at(
                rng.between(-0.5, 0.5) * length,
                rng.between(-0.3, 1.7).max(0.0),
                rng.between(-0.3, 0.1) - distance,
            );
            things.push(turned(shape, FRAC_PI_2 * side as f32));
        }
        self.rest = std::mem::take(&mut self.rest).with(joined(things));
    }
}

/// The length of one of the four walls, and its distance from the middle.
fn sides(size: Vec3, side: usize) -> (f32, f32) {
    if side.is_multiple_of(2) { (size.x, size.z / 2.0) } else { (size.z, size.x / 2.0) }
}

fn footprint(mesh: &Mesh) -> [Vec2; 2] {
    let (low, high) = mesh.bounds();
    [low.xz(), high.xz()]
}

fn meet(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    a[0].cmplt(b[1]).all() && b[0].cmplt(a[1]).all()
}

/// The height of the highest face over a place on the floor.
fn top_at(mesh: &Mesh, place: Vec2) -> Option<f32> {
    let height = |triangle: &[u32; 3]| {
        let corners = triangle.map(|corner| mesh.corners[corner as usize]);
        let [a, b, c] = corners.map(|corner| corner.xz() - place);
        let shares = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let shares = shares / shares.element_sum();
        shares.cmpge(Vec3::ZERO).all().then(|| shares.dot(Vec3::from(corners.map(|corner| corner.y))))
    };
    mesh.triangles.iter().filter_map(height).filter(|height| height.is_finite()).reduce(f32::max)
}
