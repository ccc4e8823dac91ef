//! A box is measured directly: its faces give its axes, and its sides end where the points, the free space and the
//! table say. Only a side that all these leave open is taken from the examples.

use geons_shapes::{OrientedPoint, Primitive};
use geons_surface::Sample;
use geons_surface::statistics::{quantile, spread};
use glam::{Quat, Vec3};

use super::target::{Pose, Target};
use super::template::Template;
use crate::object_frame::{rotation_from_axes, squared_up};
use crate::scene::Part;

/// Samples that the sides are measured on.
const SAMPLES: usize = 1200;
/// The cosine of the tilt under which a box is taken to stand level.
const LEVEL: f32 = 0.9975;
/// In units: a side that could be moved out this far without being seen through is open.
const OPEN: f32 = 0.35;
/// The deviation of the logarithm of a side, between a box and an example that it is a copy of.
const SAME_SIZE: f32 = 0.05;
/// The odds that an open side ends where its points do, beside the share of the examples that the box is a copy of.
const AS_SEEN: f32 = 0.03;
/// A part with less than this share of a box's area may be a stray from something else.
const STRAY_SHARE: f32 = 0.08;
/// The ways to lay a box's three sides along three axes.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// What was seen of a box, in its own axes.
struct Cuboid {
    rotation: Quat,
    /// Its lowest and its highest corner, about `middle`.
    ends: [Vec3; 2],
    middle: Vec3,
    /// How much farther out each of those could lie.
    room: [Vec3; 2],
}

impl Target<'_> {
    /// The one of `boxes` that needs the least stretch, and its pose.
    pub(super) fn align_box(&self, boxes: &[&Template]) -> Option<(usize, Pose)> {
        let mut cuboid = self.seen_cuboid();
        cuboid.complete(boxes, self.unit);
        let (size, center) = (cuboid.size(), cuboid.middle + cuboid.rotation * cuboid.ends[0].midpoint(cuboid.ends[1]));
        let ways = (0..boxes.len()).flat_map(|index| ORDERS.map(|order| (index, order)));
        let scale_of =
            |(index, order): (usize, [usize; 3])| Vec3::from(order.map(|axis| size[axis])) / boxes[index].size;
        let strain = |way: &(usize, [usize; 3])| scale_of(*way).map(f32::ln).length_squared();
        let (index, order) = ways.min_by(|a, b| strain(a).total_cmp(&strain(b)))?;
        let [x, y, _] = order.map(|axis| cuboid.rotation * Vec3::AXES[axis]);
        Some((index, Pose { scale: scale_of((index, order)), rotation: rotation_from_axes(x, y), center }))
    }

    fn seen_cuboid(&self) -> Cuboid {
        let (middle, samples) = (self.parts[0].center, self.box_samples());
        let rotation = self.box_axes(&samples);
        let mut cuboid = Cuboid { rotation, middle, ends: [Vec3::ZERO; 2], room: [Vec3::ZERO; 2] };

        let mut is_faced = [[false; 3]; 2];
        for (axis, end) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let outward = rotation * Vec3::AXES[axis] * sign_of(end);
            let along = |sample: &&Sample| (sample.position - middle).dot(outward);
            let reach = quantile(&mut samples.iter().map(along).collect::<Vec<_>>(), 0.992).unwrap_or(0.0);
            let facing = samples.iter().filter(|sample| sample.normal.dot(outward) > 0.9).map(along);
            let mut facing: Vec<f32> = facing.filter(|&at| at > reach - 0.2 * self.unit).collect();
            is_faced[end][axis] = 16 * facing.len() > samples.len();
            let face = quantile(&mut facing, 0.6).filter(|_| is_faced[end][axis]);
            cuboid.ends[end][axis] = sign_of(end) * face.unwrap_or(reach + 0.4 * self.parts[0].spacing);
        }

        let own_up = rotation.inverse() * self.up;
        let vertical = own_up.abs().max_position();
        if let Some(base) = self.base.filter(|_| own_up[vertical].abs() > 0.97) {
            let (foot, center) = (
                usize::from(own_up[vertical] < 0.0),
                middle + rotation * (cuboid.ends[0].midpoint(cuboid.ends[1]) * (Vec3::ONE - Vec3::AXES[vertical])),
            );
            cuboid.ends[foot][vertical] = (base - center.dot(self.up)) / own_up[vertical];
            is_faced[foot][vertical] = true;
        }
        cuboid.ends[1] = cuboid.ends[1].max(cuboid.ends[0] + 0.03 * self.unit);
        for (axis, end) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]).filter(|&(axis, end)| !is_faced[end][axis]) {
            cuboid.room[end][axis] = self.room_beyond(&cuboid, axis, end);
        }
        cuboid
    }

    /// Spread evenly over the parts, but for small ones that lie apart from the large ones and in none of their planes.
    fn box_samples(&self) -> Vec<&Sample> {
        let area: f32 = self.parts.iter().map(|part| part.area).sum();
        let large = &self.parts[..self.parts.partition_point(|part| part.area > STRAY_SHARE * area).max(1)];
        let belongs = |part: &&&Part| {
            let is_near = |point: &OrientedPoint| point.position.distance(part.center) < 0.8 * self.unit;
            let is_in_plane = |face: &Part| {
                let normal = normal_of(face);
                face.is_flat()
                    && normal.dot(normal_of(part)).abs() > 0.9
                    && normal.dot(part.center - face.center).abs() < 0.2 * self.unit
            };
            part.area >= large[large.len() - 1].area
                || large.iter().any(|face| is_in_plane(face) || face.points.iter().any(is_near))
        };
        let kept = self.parts.iter().filter(belongs);
        let samples = kept.flat_map(|part| spread(&part.samples, (SAMPLES as f32 * part.area / area).ceil() as usize));
        samples.map(|&sample| &self.surface.samples[sample as usize]).collect()
    }

    /// One axis is the largest face's normal. The others come from the `samples`, so that they do not depend on how the
    /// other faces broke into parts.
    fn box_axes(&self, samples: &[&Sample]) -> Quat {
        let first = normal_of(self.parts.iter().find(|part| part.is_flat()).unwrap_or(&self.parts[0]));
        let places: Vec<Vec3> = spread(samples, 400).map(|sample| sample.position - samples[0].position).collect();
        let rotation = squared_up(&places, &samples.iter().map(|sample| sample.normal).collect::<Vec<_>>(), first);
        let own_up = rotation.inverse() * self.up;
        let upward = rotation * Vec3::AXES[own_up.abs().max_position()] * own_up[own_up.abs().max_position()].signum();
        if upward.dot(self.up) > LEVEL { Quat::from_rotation_arc(upward, self.up) * rotation } else { rotation }
    }

    /// How far one side can be moved out before it is seen through, or sinks into the table.
    fn room_beyond(&self, cuboid: &Cuboid, axis: usize, end: usize) -> f32 {
        let Some(visibility) = self.visibility else { return 0.0 };
        let (center, half) = (cuboid.ends[0].midpoint(cuboid.ends[1]), cuboid.size() / 2.0);
        let (inner, step) = ((half - 0.1 * self.unit).max(0.5 * half), 0.1 * self.unit);
        let is_blocked = |distance: f32| {
            let probes = (0..9).map(|index| {
                let mut offset = Vec3::ZERO;
                (offset[(axis + 1) % 3], offset[(axis + 2) % 3]) = ((index % 3) as f32 - 1.0, (index / 3) as f32 - 1.0);
                let outward = Vec3::AXES[axis] * sign_of(end) * (half[axis] + distance);
                cuboid.middle + cuboid.rotation * (center + offset * inner + outward)
            });
            let is_sunk = |probe: Vec3| {
                self.support.and_then(|support| support.height_of(probe)).is_some_and(|height| height < -step)
            };
            probes.filter(|&probe| visibility.clearance(probe) > 1.5 * step || is_sunk(probe)).count() >= 2
        };
        (1..40).map(|steps| steps as f32 * step).take_while(|&distance| !is_blocked(distance)).last().unwrap_or(0.0)
    }
}

impl Cuboid {
    fn size(&self) -> Vec3 {
        self.ends[1] - self.ends[0]
    }

    /// Moves each open side out to the mean of what the examples say, each counting by how well its other sides agree.
    /// A mean changes little with the points, where the best example would jump.
    fn complete(&mut self, boxes: &[&Template], unit: f32) {
        let room = self.room.map(|room| Vec3::select(room.cmpgt(Vec3::splat(OPEN * unit)), room, Vec3::ZERO));
        let (seen, most) = (self.size(), self.size() + room[0] + room[1]);
        let expected = |deviation: f32, mut weight: f32| {
            let mut sum = seen * weight;
            for (example, order) in boxes.iter().flat_map(|example| ORDERS.map(|order| (example, order))) {
                let sides = Vec3::from(order.map(|axis| example.size[axis]));
                let allowed = sides.max(seen).min(most);
                let misfit = ((allowed + 0.1 * unit) / (sides + 0.1 * unit)).map(f32::ln).length_squared();
                let own = (-0.5 * misfit / deviation.powi(2)).exp() / (ORDERS.len() * boxes.len()) as f32;
                (sum, weight) = (sum + allowed * own, weight + own);
            }
            sum / weight
        };
        // Of a lone face no depth was seen at all, so any example has a say in that.
        let is_unseen = seen.cmplt(Vec3::splat(0.45 * unit));
        let size = Vec3::select(is_unseen, expected(6.0 * SAME_SIZE, 1e-12), expected(SAME_SIZE, AS_SEEN));
        let growth = (size - seen) / (room[0] + room[1]).max(Vec3::splat(f32::MIN_POSITIVE));
        let growth = growth.clamp(Vec3::ZERO, Vec3::ONE);
        self.ends = [self.ends[0] - growth * room[0], self.ends[1] + growth * room[1]];
    }
}

fn sign_of(end: usize) -> f32 {
    2.0 * end as f32 - 1.0
}

fn normal_of(part: &Part) -> Vec3 {
    match part.primitive {
        Some(Primitive::Plane(plane)) => plane.normal,
        _ => part.mean_normal.normalize_or(part.direction),
    }
}
