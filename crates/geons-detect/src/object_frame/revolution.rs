//! Solids of revolution: every normal of one passes through its axis.

use std::collections::BTreeMap;

use geons_scan::Mesh;
use geons_shapes::{OrientedPoint, Primitive};
use geons_surface::settle;
use geons_surface::statistics::{Moments, quantile, spread};
use glam::{Affine3A, Vec2, Vec3};
use nalgebra::{Matrix4, Vector4};

use super::frame::{Geometry, Hypothesis, ObjectFrame, Upright, rotation_from_axes, share_of_sides};
use crate::scene::Part;

/// Cells of the profile across the object's RMS radius.
const CELLS: f32 = 8.0;
/// The sine of the angle by which a normal may miss the axis.
const MISS: f32 = 0.2;

#[derive(Clone, Copy)]
struct Axis {
    point: Vec3,
    direction: Vec3,
}

impl Axis {
    /// The distance from the axis and the height along it, and the unit vector away from it.
    fn place(&self, position: Vec3) -> (Vec2, Vec3) {
        let offset = position - self.point;
        let (outward, radial) = offset.reject_from_normalized(self.direction).normalize_and_length();
        (Vec2::new(radial, offset.dot(self.direction)), outward)
    }

    fn miss(&self, point: &OrientedPoint) -> f32 {
        point.normal.dot(self.direction.cross(self.place(point.position).1))
    }

    /// Gauss–Newton on the moment of each normal about the axis, (p − c) × n · d, with the stray ones played down.
    fn refined(mut self, points: &[OrientedPoint], radius: f32) -> Self {
        for step in 0..8 {
            let (east, north) = self.direction.any_orthonormal_pair();
            let mut hessian = Matrix4::from_diagonal(&Vector4::new(1e-4, 1e-4, 0.03, 0.03)) * points.len() as f32;
            let mut gradient = Vector4::zeros();
            for point in points {
                let (moment, sweep) =
                    (((point.position - self.point) / radius).cross(point.normal), point.normal.cross(self.direction));
                let row = Vector4::new(-sweep.dot(east), -sweep.dot(north), moment.dot(east), moment.dot(north));
                let weight = (1.0 + (moment.dot(self.direction) * (2.0 + step as f32)).powi(2)).powi(-2);
                hessian += row * row.transpose() * weight;
                gradient += row * (moment.dot(self.direction) * weight);
            }
            let Some(step) = hessian.cholesky().map(|factors| -factors.solve(&gradient)) else { break };
            self.point += (east * step[0] + north * step[1]) * radius;
            self.direction = (self.direction + east * step[2] + north * step[3]).normalize();
        }
        self
    }

    /// The cells of the profile whose points go some way round the axis.
    fn profile(&self, points: &[OrientedPoint], cell: f32) -> BTreeMap<[i32; 2], Ring> {
        let mut rings = BTreeMap::<[i32; 2], Ring>::new();
        for point in points.iter().filter(|point| self.miss(point).abs() < 1.5 * MISS) {
            let (place, outward) = self.place(point.position);
            let ring = rings.entry((place / cell).floor().as_ivec2().into()).or_default();
            let normal = Vec2::new(point.normal.dot(outward), point.normal.dot(self.direction));
            // A thin wall has both its sides in one cell.
            let normal = normal * if ring.normal.dot(normal) < 0.0 { -1.0 } else { 1.0 };
            *ring = Ring {
                count: ring.count + 1.0,
                place: ring.place + place,
                normal: ring.normal + normal,
                outward: ring.outward + outward,
            };
        }
        rings.retain(|_, ring| ring.outward.length() < 0.97 * ring.count);
        rings
    }

    fn is_on(&self, profile: &BTreeMap<[i32; 2], Ring>, position: Vec3, cell: f32) -> bool {
        let [x, y]: [i32; 2] = (self.place(position).0 / cell).floor().as_ivec2().into();
        (-1..=1).any(|across| (-2..=2).any(|along| profile.contains_key(&[x + across, y + along])))
    }
}

/// Sums over the points in one cell of the profile.
#[derive(Clone, Copy, Default)]
struct Ring {
    count: f32,
    place: Vec2,
    normal: Vec2,
    outward: Vec3,
}

pub(super) fn fit(
    points: &[OrientedPoint],
    parts: &[&Part],
    radius: f32,
    up: Vec3,
    upright: Upright,
) -> Option<Hypothesis> {
    let moments = Moments::of(points.iter().map(|point| point.position));
    let (middle, axes, cell) = (moments.mean(), moments.axes_about_mean().vectors, radius / CELLS);
    let about_middle: Vec<Vec3> = points.iter().step_by(2).map(|point| point.position - middle).collect();
    // A round bowl's normals suit any axis, but it can lie on its rim.
    let on_rim = [axes[0], -axes[0], -up].map(|start| settle(&about_middle, start));
    let of_parts = parts.iter().filter_map(|part| Some(part.primitive?.frame().1));
    let directions = of_parts.chain(on_rim).chain([up, axes[2]]);
    let scored = directions.filter_map(|direction| {
        let axis = Axis { point: middle, direction }.refined(points, radius);
        let share = share_of_sides(points, axis.direction, |point| axis.miss(point).abs() < MISS)?;
        let mut cells: Vec<[i32; 2]> =
            points.iter().map(|p| (axis.place(p.position).0 / cell).floor().as_ivec2().into()).collect();
        cells.sort_unstable();
        cells.dedup();
        let swept: f32 = cells.iter().map(|cell| cell[0] as f32 + 0.5).sum();
        // A gently bent sheet has an axis too, far outside it.
        (axis.place(middle).0.x < 1.2 * radius).then_some((share - 0.25 * swept.ln(), share, axis))
    });
    let (_, share, mut axis) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;

    let is_ball = |part: &Part| match part.primitive {
        Some(Primitive::Sphere(sphere)) => {
            let is_on = |p: &&OrientedPoint| {
                (p.position - sphere.center - p.normal * sphere.radius).length() < 0.3 * sphere.radius
            };
            let is_whole = matches!(upright, Upright::InFile) == (part.mean_normal.length() < 0.2);
            (is_whole && 10 * points.iter().filter(is_on).count() > 9 * points.len()).then_some(sphere.center)
        }
        _ => None,
    };
    if let Some(center) = is_ball(parts.first()?) {
        return Some((1.0, rotation_from_axes(Vec3::X, up), Geometry::Ball, center));
    }
    axis.direction *= upward(&axis, points, up, upright).signum();
    Some((share, rotation_from_axes(Vec3::X, axis.direction), Geometry::Revolution, axis.point))
}

/// The direction from the axis to a handle or a nose: to the points off the profile, if they lie to one side.
pub(super) fn handle(
    points: &[OrientedPoint],
    on_axis: Vec3,
    direction: Vec3,
    radius: f32,
    is_complete: bool,
) -> Option<Vec3> {
    // One view has ragged edges, which must not pass for one.
    let (cell, least) = if is_complete { (0.5 * radius / CELLS, 0.002) } else { (radius / CELLS, 0.012) };
    let axis = Axis { point: on_axis, direction };
    let profile = axis.profile(points, cell);
    let off: Vec<Vec3> =
        points.iter().filter(|p| !axis.is_on(&profile, p.position, cell)).map(|p| axis.place(p.position).1).collect();
    let sum_round = |&way: &Vec3| off.iter().filter(|other| other.dot(way) > 0.9).sum::<Vec3>();
    let handle = spread(&off, 64).map(sum_round).max_by(|a, b| a.length().total_cmp(&b.length()))?;
    // A seventh of what lies evenly round the axis is that near to any one direction.
    (handle.length() > (least * points.len() as f32).max(if is_complete { 0.45 } else { 0.75 } * off.len() as f32))
        .then_some(handle)
}

/// Positive if the axis points up: the way that the scan says, or for one that lies down, away from its flatter end.
fn upward(axis: &Axis, points: &[OrientedPoint], up: Vec3, upright: Upright) -> f32 {
    let hints =
        if matches!(upright, Upright::InFile) { vec![(Vec3::Y, 0.95), (Vec3::Z, 0.95)] } else { vec![(up, 0.6)] };
    let hinted = hints
        .into_iter()
        .map(|(hint, least)| (hint.dot(axis.direction), least))
        .find(|(cosine, least)| cosine.abs() > *least);
    let middle = Moments::of(points.iter().map(|point| point.position)).mean();
    let ends = points.iter().filter(|point| point.normal.dot(axis.direction).abs() > 0.95);
    hinted.map_or_else(|| ends.map(|point| axis.direction.dot(middle - point.position)).sum(), |(cosine, _)| cosine)
}

/// `seen` widened to hold the profile all round the axis through `on_axis`.
pub(super) fn whole(seen: ObjectFrame, on_axis: Vec3, points: &[OrientedPoint], radius: f32) -> ObjectFrame {
    let axis = Axis { point: on_axis, direction: seen.scan_from_object.matrix3.y_axis.into() };
    let center = seen.scan_from_object.inverse().transform_point3(on_axis);
    let (mut low, mut high) = (-seen.size / 2.0, seen.size / 2.0);
    if seen.geometry == Geometry::Ball {
        let reach = points.iter().map(|point| point.position.distance(on_axis)).sum::<f32>() / points.len() as f32;
        (low, high) = (center - reach, center + reach);
    } else {
        let profile = axis.profile(points, radius / CELLS);
        let on_profile = points.iter().filter(|point| axis.is_on(&profile, point.position, radius / CELLS));
        let reach = quantile(&mut on_profile.map(|point| axis.place(point.position).0.x).collect::<Vec<_>>(), 0.96)
            .unwrap_or(radius);
        (low.x, low.z, high.z) = (center.x - reach, center.z - reach, center.z + reach);
        high.x = if seen.geometry == Geometry::Handled { high.x.max(center.x + reach) } else { center.x + reach };
    }
    ObjectFrame {
        scan_from_object: seen.scan_from_object * Affine3A::from_translation(low.midpoint(high)),
        size: high - low,
        ..seen
    }
}

/// The profile turned all round, closed below and, unless its inside was seen, above; with any handle out of `seen`.
pub(super) fn completed(form: &ObjectFrame, points: &[OrientedPoint], mut seen: Mesh) -> Mesh {
    let on_axis = Vec3::X * (form.size.z - form.size.x) / 2.0;
    let axis = Axis {
        point: form.scan_from_object.transform_point3(on_axis),
        direction: form.scan_from_object.matrix3.y_axis.into(),
    };
    let cell = form.size.length() / (4.0 * CELLS);
    let profile = axis.profile(points, cell);
    let rings: Vec<(Vec2, Vec2)> =
        profile.values().map(|ring| (ring.place / ring.count, ring.normal.normalize_or(Vec2::X))).collect();
    let is_open = 12 * rings.iter().filter(|(_, normal)| normal.x < -0.4).count() > rings.len();
    let lid = |sign: f32| {
        let height = rings.iter().map(|(place, _)| sign * place.y).fold(f32::MIN, f32::max);
        let at_end = rings.iter().filter(|(place, _)| sign * place.y > height - cell);
        let radius = at_end.clone().map(|(place, _)| place.x).fold(0.0, f32::max);
        let was_seen = at_end.clone().any(|(place, _)| place.x < 0.5 * radius);
        let mut edge = [[0.0, sign * height], [radius, sign * height]];
        edge.rotate_left(usize::from(sign > 0.0));
        (!was_seen && (sign < 0.0 || !is_open)).then(|| Mesh::lathe(&edge))
    };
    let bands = rings
        .iter()
        .map(|&(place, normal)| Mesh::lathe(&[-0.7, 0.7].map(|side| (place + normal.perp() * side * cell).into())));
    let body = bands.chain(lid(-1.0)).chain(lid(1.0)).fold(Mesh::default(), Mesh::with).at(on_axis.x, 0.0, 0.0);
    let is_handle = |corner: Vec3| !axis.is_on(&profile, form.scan_from_object.transform_point3(corner), cell);
    seen.triangles.retain(|triangle| {
        form.geometry == Geometry::Handled
            && seen.corners[triangle[0] as usize].x > on_axis.x
            && is_handle(seen.corners[triangle[0] as usize])
    });
    let whole = body.with(seen);
    if rings.is_empty() {
        Mesh::frustum(form.size.z / 2.0, form.size.z / 2.0, form.size.y).at(0.0, -form.size.y / 2.0, 0.0)
    } else {
        whole
    }
}
