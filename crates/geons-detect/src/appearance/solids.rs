//! How near a candidate is to a sphere, a cylinder, a box and a solid of revolution.

use geons_shapes::OrientedPoint;
use glam::{Vec2, Vec3};
use nalgebra::{Matrix4, Vector4};

use super::features::{Band, LAYERS, RINGS, RoundFit};
use super::upright_box::UprightBox;

/// A circle's or a sphere's fit, with its centre and its radius.
pub(super) struct Round {
    pub features: RoundFit,
    pub center: Vec3,
    pub radius: f32,
}

/// The least-squares solution of |p|² = 2 c·p + k, in the coordinates where `mask` is 1. A point counts by how much of
/// its normal lies in those, so a cylinder's lids have no say. Positions are about zero, and at most `reach` from it.
pub(super) fn fit_round(points: &[OrientedPoint], mask: Vec3, reach: f32, [noise, unit]: [f32; 2]) -> Round {
    let weight = |point: &OrientedPoint| (point.normal * mask).length_squared().powi(2) + 0.01;
    let (mut hessian, mut gradient) = (Matrix4::identity() * 0.002, Vector4::zeros());
    for point in points {
        let place = point.position * mask / reach;
        let row = Vector4::new(2.0 * place.x, 2.0 * place.y, 2.0 * place.z, 1.0);
        hessian += row * (row.transpose() * weight(point));
        gradient += row * (weight(point) * place.length_squared());
    }
    let solution = hessian.cholesky().map_or(Vector4::zeros(), |factors| factors.solve(&gradient));
    let center = Vec3::from_slice(solution.as_slice());
    let (center, radius) = (center * reach, (solution.w + center.length_squared()).max(1e-4).sqrt() * reach);
    let [all, squares, outward] = points.iter().fold([0.0; 3], |[all, squares, outward], point| {
        let ((way, distance), weight) = ((point.position * mask - center).normalize_and_length(), weight(point));
        [
            all + weight,
            squares + weight * (distance - radius).powi(2),
            outward + weight * way.dot((point.normal * mask).normalize_or_zero()),
        ]
    });
    let residual = (squares / all).sqrt() + 0.3 * noise;
    let log_residuals = [(residual / radius.min(reach)).ln(), (residual / noise).ln()];
    Round {
        features: RoundFit { log_radius: (radius / unit).ln(), log_residuals, outwardness: outward / all },
        center,
        radius,
    }
}

/// The length of the mean of each normal's level part, with its heading multiplied by 1, 2 and 4.
pub(super) fn headings(points: &[OrientedPoint]) -> [f32; 3] {
    let (sums, all) = points.iter().fold(([Vec2::ZERO; 3], 1e-3), |([once, twice, four_times], all), point| {
        let (heading, length) = Vec2::new(point.normal.x, point.normal.z).normalize_and_length();
        let (doubled, weight) = (heading.rotate(heading), length * length);
        (
            [once + heading * weight, twice + doubled * weight, four_times + doubled.rotate(doubled) * weight],
            all + weight,
        )
    });
    sums.map(|sum| sum.length() / all)
}

/// The mean of Σ nᵢ⁴ in the frame about `main` that makes it greatest.
pub(super) fn squareness(points: &[OrientedPoint], main: Vec3) -> f32 {
    let (east, north) = main.any_orthonormal_pair();
    // cos⁴ + sin⁴ = (3 + cos 4θ) / 4
    let (even, turning) = points.iter().fold((0.0, Vec2::ZERO), |(even, turning), point| {
        let across = Vec2::new(point.normal.dot(east), point.normal.dot(north));
        let doubled = across.rotate(across);
        (even + point.normal.dot(main).powi(4) + 0.75 * doubled.length_squared(), turning + doubled.rotate(doubled))
    });
    (even + 0.25 * turning.length()) / points.len() as f32
}

/// The vertical axis that the normals come nearest to passing through. Where they leave it open, it is the box's own.
fn vertical_axis(points: &[OrientedPoint]) -> Vec2 {
    let (mut hessian, mut gradient) = (glam::Mat2::IDENTITY * 0.01 * points.len() as f32, Vec2::ZERO);
    for OrientedPoint { position, normal } in points {
        let across = Vec2::new(-normal.z, normal.x);
        hessian += glam::Mat2::from_cols(across * across.x, across * across.y);
        gradient += across * across.dot(Vec2::new(position.x, position.z));
    }
    hessian.inverse() * gradient
}

/// The candidate's profile about its vertical axis.
pub(super) fn profile(upright: &UprightBox) -> ([Band; LAYERS], [Band; RINGS]) {
    let axis = vertical_axis(&upright.points);
    let radial = |point: &OrientedPoint| (Vec2::new(point.position.x, point.position.z) - axis).normalize_and_length();
    let widest = upright.points.iter().map(|point| radial(point).1).fold(1e-9, f32::max);
    let (mut layers, mut rings) = ([[0.0; 7]; LAYERS], [[0.0; 7]; RINGS]);
    for point in &upright.points {
        let ((outward, radius), level) = (radial(point), Vec2::new(point.normal.x, point.normal.z));
        let (radius, height, away) = (radius / widest, point.position.y / upright.size.y + 0.5, level.dot(outward));
        let terms = |place: f32| {
            [1.0, place, place * place, away, point.normal.y, f32::from(away < -0.3), level.perp_dot(outward).abs()]
        };
        for (bands, at, terms) in [(&mut layers[..], height, terms(radius)), (&mut rings[..], radius, terms(height))] {
            let band = ((at * bands.len() as f32) as usize).min(bands.len() - 1);
            bands[band].iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
    }
    let band = |sums: [f32; 7]| {
        let [_, place, square, away, up, inward, twist] = sums.map(|sum| sum / (sums[0] + 0.3));
        let share = (sums[0] / upright.points.len() as f32).sqrt();
        Band { share, place: [place, (square - place * place).max(0.0).sqrt()], normal: [away, up], inward, twist }
    };
    (layers.map(band), rings.map(band))
}
