//! Simulated frames of procedural parts, with their true poses.

use std::f32::consts::TAU;

use fastrand::Rng;
use geons_exact::{ExactPart, Frame, RangeImage};
use geons_sim::interior::Interior;
use geons_sim::{
    Body, CLUTTER, Draw, EVERYDAY, MACHINED, Mesh, Scene, Sensor, TOYS, arrange, bin, dark_thing, distractor, heap,
};
use geons_surface::View;
use glam::{Affine3A, Quat, Vec2, Vec3};
use rayon::prelude::*;

use super::filters::filtered;

/// Parts of one kind stand together in the pool, so that a model can hold some that are alike.
const FAMILY: usize = 4;

/// `count` procedural parts.
pub(super) fn pool(count: usize) -> Vec<ExactPart> {
    let family = |index: usize| {
        let mut rng = Rng::with_seed(index as u64);
        let make = match rng.index(25) {
            0..7 => rng.pick(&MACHINED).1,
            7 => MACHINED[0].1,
            // Boxes, cans and bottles are the commonest props, and the hardest to tell from others.
            8..16 => EVERYDAY[*rng.pick(&[0, 1, 1, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5])].1,
            16 => rng.pick(&TOYS).1,
            17 => rng.pick(&CLUTTER).1,
            18 | 19 => distractor,
            _ => plain_solid,
        };
        let prepared = move |_| {
            let mesh = make(&mut rng);
            let diagonal = mesh.bounds().0.distance(mesh.bounds().1);
            ExactPart::new(&mesh.stretched(Vec3::splat(diagonal.clamp(0.06, 0.32) / diagonal)))
        };
        (0..).filter_map(prepared).take(FAMILY)
    };
    (0..count / FAMILY).into_par_iter().flat_map_iter(family).collect()
}

/// A box or a can of any usual proportions.
fn plain_solid(rng: &mut Rng) -> Mesh {
    let length = rng.scale_between(0.07, 0.22);
    let mut sides = [length, length * rng.between(0.45, 0.95), length * rng.scale_between(0.2, 0.7)];
    rng.reorder(&mut sides);
    if rng.chance(0.7) { Mesh::cuboid(sides.into()) } else { Mesh::frustum(sides[0] / 2.5, sides[0] / 2.5, sides[1]) }
}

/// A frame, the parts that are looked for in it, and those that it holds.
pub(super) struct Trial<'a> {
    pub frame: Frame,
    pub parts: Vec<&'a ExactPart>,
    /// Each with its pose in the camera's frame. Some are not looked for.
    pub truth: Vec<(&'a ExactPart, Affine3A)>,
}

impl<'a> Trial<'a> {
    pub fn new(pool: &'a [ExactPart], rng: &mut Rng) -> Option<Self> {
        if rng.chance(0.17) { Self::of_a_room(pool, rng) } else { Self::of_parts(pool, rng) }
    }

    /// With none of the parts, but with furniture and much else that has corners.
    fn of_a_room(pool: &'a [ExactPart], rng: &mut Rng) -> Option<Self> {
        let things = (0..rng.index(30)).map(|_| stranger(rng)).collect();
        let scan = filtered(Interior::new(&[], rng).cluttered_view(things, &Sensor::random(rng), rng), 0.25, rng);
        let parts = (0..rng.scale_between(1.0, 25.0) as usize).map(|_| rng.pick(pool)).collect();
        Some(Self { frame: Frame::new(RangeImage::of_grid(&scan)?), parts, truth: Vec::new() })
    }

    fn of_parts(pool: &'a [ExactPart], rng: &mut Rng) -> Option<Self> {
        // Flat parts in a bin are the hardest for a camera that smooths.
        let is_flat = rng.chance(0.12);
        let is_heap = is_flat || rng.chance(0.3);
        let suits = |&kind: &usize| !is_flat || pool[kind].size.min_element() < 0.22 * pool[kind].diameter;
        let kinds: Vec<usize> = (0..if is_heap { 1 + rng.index(2) } else { 2 + rng.index(5) })
            .filter_map(|_| (0..50).map(|_| rng.index(pool.len())).find(suits))
            .collect();
        kinds.first()?;
        let present: Vec<&ExactPart> = kinds.iter().map(|&kind| &pool[kind]).collect();
        let (mut scene, truth) = match is_heap {
            true => in_a_bin(&present, if is_flat { 6 } else { 16 }, rng),
            false if rng.chance(0.15) => held(&present, rng),
            false => on_a_table(&present, rng),
        };
        let &(aimed_at, aim) = truth.get(rng.index(truth.len().max(1)))?;

        let sensor = Sensor::random(rng);
        let sensor = Sensor { lumps: sensor.lumps * rng.between(0.2, 1.0), ..sensor };
        // Nobody looks for a part that is a few pixels wide.
        let distance = (aimed_at.diameter * sensor.focal / rng.scale_between(55.0, 170.0)).clamp(0.3, 2.0);
        // A finer sensor at the same distance has more pixels on the same faults.
        let zoom = if rng.chance(0.4) && sensor.width != Sensor::PHONE.width { rng.between(1.0, 1.8) } else { 1.0 };
        let sensor = Sensor {
            focal: sensor.focal * zoom,
            grain: sensor.grain * zoom.min(sensor.grain),
            fattening: if sensor.smoothing > 0 && rng.bool() { rng.between(-2.5, 2.5) } else { sensor.fattening }
                * zoom,
            edge_jitter: sensor.edge_jitter * zoom,
            window: (sensor.window as f32 * zoom).round() as usize,
            ..sensor
        };
        let pitch = if is_heap { rng.between(0.9, 1.57) } else { rng.between(0.2, 1.3) };
        let camera = Quat::from_rotation_y(scene.front() + if is_heap { rng.between(0.0, TAU) } else { 0.0 })
            * Quat::from_rotation_x(-pitch);
        let target = truth.iter().map(|own| Vec3::from(own.1.translation)).sum::<Vec3>() / truth.len() as f32;
        let target = target.lerp(aim.translation.into(), 0.6);
        let backward = camera * Vec3::Z;
        let camera_from_scene =
            View::aim(target + backward * distance * zoom.sqrt(), -backward + 0.08 * rng.direction(), camera * Vec3::Y);
        let wear = rng.scale_between(0.004, 0.03);
        // A real object is never quite its mesh, and no camera is calibrated exactly.
        for (object, (part, pose)) in scene.objects.iter_mut().zip(&truth) {
            let error = Vec3::ONE + wear * rng.normal() * rng.direction();
            *object = part.mesh().clone().stretched(error).transformed(*pose);
        }
        // A table that is warped, soft or translucent seems to lie a little higher or lower.
        scene.room = scene.room.at(0.0, rng.between(-0.4, 1.0) * if sensor.smoothing > 0 { 0.006 } else { 0.001 }, 0.0);
        let scan = filtered(scene.seen_by(camera_from_scene, &sensor, rng).scan, if is_flat { 0.7 } else { 0.18 }, rng);

        let count = rng.scale_between(1.0, 30.0) as usize;
        let present = kinds.iter().copied().filter(|_| rng.chance(0.9)).take(count).collect::<Vec<_>>();
        // Those that are absent are often of the same kind as one that is there.
        let absent = |_| {
            if rng.chance(0.25) {
                rng.pick(&kinds) / FAMILY * FAMILY + rng.index(FAMILY)
            } else {
                rng.index(pool.len())
            }
        };
        let mut wanted: Vec<usize> = (present.len()..count).map(absent).chain(present).collect();
        wanted.sort_unstable();
        wanted.dedup();
        Some(Self {
            frame: Frame::new(RangeImage::of_grid(&scan)?),
            parts: wanted.into_iter().map(|kind| &pool[kind]).collect(),
            truth: truth.into_iter().map(|(part, pose)| (part, camera_from_scene * pose)).collect(),
        })
    }

    /// Whether a pose of one of [`Self::parts`] is right. `None` where it is nearly so, or lies on another part that is
    /// as good as the same.
    pub fn is_right(&self, part: usize, pose: Affine3A) -> Option<bool> {
        let part = self.parts[part];
        let near = self.truth.iter().filter(|own| own.1.translation.distance(pose.translation) < 0.3 * part.diameter);
        let mut verdict = Some(false);
        for &(other, true_pose) in near {
            let farthest = |from: &ExactPart, to: &ExactPart, motion: Affine3A| {
                let distances = from
                    .surface()
                    .0
                    .iter()
                    .take(300)
                    .map(|point| to.distance_to(motion.transform_point3(point.position)));
                distances.fold(0.0, f32::max) / part.diameter
            };
            let apart = farthest(part, other, true_pose.inverse() * pose).max(farthest(
                other,
                part,
                pose.inverse() * true_pose,
            ));
            match (std::ptr::eq(part, other), apart) {
                (true, ..0.085) => return Some(true),
                (true, ..0.1) | (false, ..0.045) => verdict = None,
                _ => {}
            }
        }
        verdict
    }
}

type Arranged<'a> = (Scene, Vec<(&'a ExactPart, Affine3A)>);

/// Something that is none of the parts.
fn stranger(rng: &mut Rng) -> Mesh {
    match rng.index(10) {
        0 => distractor(rng),
        1 => dark_thing(rng),
        2 | 3 => (rng.pick(&CLUTTER).1)(rng),
        4 => (rng.pick(&MACHINED).1)(rng),
        5 | 6 => (rng.pick(&EVERYDAY).1)(rng),
        _ => Mesh::cuboid(Vec3::new(
            rng.scale_between(0.06, 0.4),
            rng.scale_between(0.015, 0.35),
            rng.scale_between(0.03, 0.25),
        )),
    }
}

/// The parts come first among the scene's objects.
fn on_a_table<'a>(parts: &[&'a ExactPart], rng: &mut Rng) -> Arranged<'a> {
    let others: Vec<Mesh> = (0..rng.index(8)).map(|_| stranger(rng)).collect();
    let resting = |rng: &mut Rng| match rng.chance(0.6) {
        true => Affine3A::IDENTITY,
        false => Affine3A::from_quat(Quat::from_rotation_arc(
            *rng.pick(&[Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y]),
            Vec3::Y,
        )),
    };
    let mut bodies: Vec<Body> =
        parts.iter().map(|part| Body { mesh: part.mesh(), resting_from_mesh: resting(rng) }).collect();
    bodies.extend(others.iter().map(|mesh| Body { mesh, resting_from_mesh: Affine3A::IDENTITY }));
    let poses = arrange(&bodies, rng.between(0.3, 0.95), rng);
    let objects = bodies.iter().zip(&poses).filter_map(|(body, pose)| Some(body.mesh.clone().transformed((*pose)?)));
    let truth = parts.iter().zip(&poses).filter_map(|(&part, pose)| Some((part, (*pose)?)));
    (Scene::in_any_room(objects.collect(), rng), truth.collect())
}

/// Each in the air, between fingers or jaws, at the end of an arm.
fn held<'a>(parts: &[&'a ExactPart], rng: &mut Rng) -> Arranged<'a> {
    let (mut truth, mut hands) = (Vec::new(), Vec::new());
    let room = parts.iter().map(|part| part.diameter).fold(0.0, f32::max);
    for (&part, place) in parts.iter().zip([Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 0.0, 0.5)]) {
        let turn = Quat::from_scaled_axis(rng.direction() * rng.between(0.0, TAU / 2.0));
        let pose = Affine3A::from_rotation_translation(turn, (place * 1.2 + Vec3::Y * rng.between(0.55, 1.5)) * room);
        let (across, along) =
            (Vec3::AXES[part.size.min_position()], Vec3::AXES[(part.size.min_position() + 1 + rng.index(2)) % 3]);
        let (gap, reach, girth) = (part.size.dot(across) / 2.0, part.size.dot(along) / 2.0, rng.between(0.006, 0.014));
        let limb = |radius: f32, length: f32, from: Vec3| {
            let placed = Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, along), from);
            Mesh::frustum(radius, 1.2 * radius, length).transformed(pose * placed)
        };
        let mut hand = limb(gap.clamp(0.025, 0.05), 0.3, along * (reach + rng.between(0.0, 0.04)));
        for finger in 0..rng.u32(2..6) {
            let side = across * (gap + 0.7 * girth) * if finger == 0 { -1.0 } else { 1.0 };
            let aside = across.cross(along) * 2.0 * girth * finger.saturating_sub(1) as f32;
            hand = hand.with(limb(girth, 1.5 * reach + 0.04, side + aside + along * reach * rng.between(-0.5, 0.4)));
        }
        truth.push((part, pose));
        hands.push(hand);
    }
    let objects = truth.iter().map(|(part, pose)| part.mesh().clone().transformed(*pose)).chain(hands);
    (Scene::in_any_room(objects.collect(), rng), truth)
}

/// Three, and up to so many more.
fn in_a_bin<'a>(kinds: &[&'a ExactPart], most_more: usize, rng: &mut Rng) -> Arranged<'a> {
    let parts: Vec<&ExactPart> = (0..3 + rng.index(most_more)).map(|_| *rng.pick(kinds)).collect();
    let largest = kinds.iter().map(|part| part.diameter).fold(0.0, f32::max);
    let half = largest * Vec2::new(rng.between(1.0, 1.8), rng.between(0.8, 1.3));
    let poses = heap(&parts.iter().map(|part| part.mesh()).collect::<Vec<_>>(), half, rng);
    let mut objects: Vec<Mesh> =
        parts.iter().zip(&poses).map(|(part, &pose)| part.mesh().clone().transformed(pose)).collect();
    if rng.chance(0.8) {
        objects.push(bin(half, largest * rng.between(0.3, 1.1), largest * rng.between(0.02, 0.12)));
    }
    (Scene::new(objects, rng), parts.into_iter().zip(poses).collect())
}
