//! Candidates from minimal samples.

use fastrand::Rng;

use super::Batch;
use crate::{Cone, Cylinder, Kind, OrientedPoint, Plane, Primitive, Sphere, Torus};

/// The best-supported of several primitives of one kind, each through a few random points of `batch`, and its
/// [support](Batch::support). A torus is also tried as a bent form of `tube`.
pub(crate) fn best_draw(
    kind: Kind,
    batch: &Batch,
    tube: Option<&Primitive>,
    tolerance: f32,
    rng: &mut Rng,
) -> Option<(Primitive, f32)> {
    let mut best: Option<(Primitive, f32)> = None;
    let mut consider = |primitive: Option<Primitive>| {
        if let Some(primitive) = primitive.filter(|primitive| primitive.is_sound(batch.size)) {
            let support = batch.support(&primitive, tolerance);
            if best.is_none_or(|(_, most)| support > most) {
                best = Some((primitive, support));
            }
        }
    };
    // More points to a sample make more bad samples.
    for _ in 0..[6, 6, 10, 12, 8][kind as usize] {
        match kind {
            Kind::Plane => consider(Plane::from_sample(&sample(batch, rng)).map(Primitive::Plane)),
            Kind::Sphere => consider(Sphere::from_sample(&sample(batch, rng)).map(Primitive::Sphere)),
            Kind::Cylinder => consider(Cylinder::from_sample(&sample(batch, rng)).map(Primitive::Cylinder)),
            Kind::Cone => consider(Cone::from_sample(&sample(batch, rng)).map(Primitive::Cone)),
            Kind::Torus => {
                let [first, second] = Torus::from_sample(&sample(batch, rng));
                let bent = tube.and_then(|tube| bend(tube, &sample(batch, rng)));
                let guessed = crest(
                    &sample(batch, rng),
                    batch.size * 0.03 * 8f32.powf(rng.f32()) * if rng.bool() { 1.0 } else { -1.0 },
                );
                [first, second, bent, guessed].into_iter().for_each(|torus| consider(torus.map(Primitive::Torus)));
            }
        }
    }
    best
}

fn sample<const N: usize>(batch: &Batch, rng: &mut Rng) -> [OrientedPoint; N] {
    std::array::from_fn(|_| batch.point(rng.u32(..batch.len as u32) as usize))
}

/// The torus of a guessed thickness under three points of a flat ring, as on its crest. The sign of `radius` says on
/// which side.
fn crest(sample: &[OrientedPoint; 3], radius: f32) -> Option<Torus> {
    let inward = |point: &OrientedPoint| point.normal * point.normal.dot(sample[0].normal).signum();
    Torus::around(sample.map(|point| point.position + inward(&point) * radius), radius.abs())
}

/// The torus as thick as `tube` whose centre line lies under three points. Noisy normals upset it far less than
/// they do the four-point solver.
fn bend(tube: &Primitive, sample: &[OrientedPoint; 3]) -> Option<Torus> {
    let radius = tube.radius()?;
    let inward = |point: &OrientedPoint| -point.normal * point.normal.dot(tube.probe(point.position).1).signum();
    Torus::around(sample.map(|point| point.position + inward(&point) * radius), radius)
}
