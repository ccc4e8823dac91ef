//! Iterative closest points, from the scan's points to the template's tangent planes.

use geons_shapes::OrientedPoint;
use glam::{Quat, Vec3};
use nalgebra::{SMatrix, SVector};

use super::target::Pose;
use super::template::Template;
use crate::object_frame::Geometry;

/// How a point lies to the posed template, in the template's turned but unstretched frame.
pub(super) struct Match {
    pub distance: f32,
    /// Of the angle between the two normals.
    pub cosine: f32,
    /// The nearest point of the template, and the unit vector from its surface to the point.
    anchor: Vec3,
    way: Vec3,
}

pub(super) fn matches<'a>(
    template: &'a Template,
    pose: &Pose,
    points: &'a [OrientedPoint],
) -> impl Iterator<Item = Match> + 'a {
    let (inverse, Pose { scale, center, .. }) = (glam::Mat3::from_quat(pose.rotation.inverse()), *pose);
    let queries: Vec<Vec3> = points.iter().map(|point| inverse * (point.position - center) / scale).collect();
    // Asked from a little outside, so that a thin wall answers with the side that faces the same way.
    let lift = if template.geometry == Geometry::Box { 0.0 } else { 0.5 * template.spacing };
    let lifted = queries.iter().zip(points).map(|(query, point)| query + inverse * point.normal * lift);
    let nearest = template.tree().nearest(&lifted.collect::<Vec<_>>());
    queries.into_iter().zip(nearest).zip(points).map(move |((query, [index]), point)| {
        let own = &template.points[index as usize];
        let (anchor, normal) = (own.position * scale, (own.normal / scale).normalize());
        // Each point of the template stands for a disc.
        let offset = query * scale - anchor;
        let within =
            offset.reject_from_normalized(normal).clamp_length_max(0.9 * template.spacing * scale.max_element());
        let (way, distance) = (offset - within).normalize_and_length();
        Match {
            distance,
            cosine: normal.dot(inverse * point.normal),
            anchor,
            way: if distance > 0.0 { way } else { normal },
        }
    })
}

/// `pose` after `steps` steps of Gauss–Newton on a shift, a turn and, if it may, the logarithms of the stretches.
pub(super) fn refine(
    template: &Template,
    mut pose: Pose,
    points: &[OrientedPoint],
    may_stretch: bool,
    steps: usize,
) -> Pose {
    let (size, ties, first_scale) = ((template.size * pose.scale).length(), template.ties(), pose.scale);
    for step in 0..steps {
        let mut hessian = SMatrix::<f32, 9, 9>::identity() * (1e-4 * points.len() as f32);
        let mut gradient = SVector::<f32, 9>::zeros();
        let tolerance = size * (0.08 * 0.6f32.powi(step as i32)).max(0.015);
        for Match { distance, cosine, anchor, way } in matches(template, &pose, points) {
            let mut row = SVector::<f32, 9>::zeros();
            row.as_mut_slice()[..6]
                .copy_from_slice([way.to_array(), anchor.cross(way / size).to_array()].as_flattened());
            (0..3).filter(|_| may_stretch).for_each(|axis| row[6 + ties[axis]] += way[axis] * anchor[axis] / size);
            let weight = (0.2 + cosine * cosine) / (1.0 + (distance / tolerance).powi(2));
            hessian += row * (row.transpose() * weight);
            gradient += row * (weight * distance / size);
        }
        // Growing never takes the surface from a point, so the stretch is held to where it began.
        for axis in (0..3).filter(|&axis| ties[axis] == axis) {
            let hold = 0.002 * points.len() as f32;
            hessian[(6 + axis, 6 + axis)] += hold;
            gradient[6 + axis] += hold * (first_scale[axis] / pose.scale[axis]).ln();
        }
        let Some(change) = hessian.cholesky().map(|factors| factors.solve(&gradient)) else { break };
        let [shift, turn] = [0, 3].map(|first| Vec3::from_slice(&change.as_slice()[first..]));
        pose.center += pose.rotation * shift * size;
        pose.rotation = (pose.rotation * Quat::from_scaled_axis(turn)).normalize();
        pose.scale *= Vec3::from_array(ties.map(|tie| change[6 + tie].clamp(-0.2, 0.2).exp()));
    }
    pose
}
