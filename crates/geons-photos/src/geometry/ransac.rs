//! A model that most of the data agree with: MSAC with local optimisation (Lebeda, Matas and Chum 2012).

use fastrand::Rng;
use geons_surface::Draw;

/// Few as outliers may be, most of the data can lie in one plane, where a sample decides little.
const LEAST_DRAWS: usize = 60;
const MOST_DRAWS: usize = 1000;

/// The best model of `count` data, with its inliers.
///
/// `solve` gives the models through a sample, `error` a datum's square error in units of the tolerance, and `refit` a
/// better model from one and its inliers.
pub fn ransac<M, const SAMPLE: usize>(
    count: usize,
    rng: &mut Rng,
    solve: impl Fn([usize; SAMPLE]) -> Vec<M>,
    error: impl Fn(&M, usize) -> f64,
    refit: impl Fn(&M, &[usize]) -> Option<M>,
) -> Option<(M, Vec<usize>)> {
    let mut order: Vec<usize> = (count >= SAMPLE).then(|| (0..count).collect())?;
    let cost_below = |model: &M, limit: f64| {
        (0..count).try_fold(0.0, |cost, datum| Some(cost + error(model, datum).min(1.0)).filter(|&cost| cost < limit))
    };
    let inliers = |model: &M| (0..count).filter(|&datum| error(model, datum) < 1.0).collect::<Vec<_>>();
    let (mut best, mut best_cost, mut needed) = (None, count as f64, MOST_DRAWS);
    for draw in 0..MOST_DRAWS {
        if draw >= needed {
            break;
        }
        (0..SAMPLE).for_each(|place| order.swap(place, place + rng.index(count - place)));
        for model in solve(std::array::from_fn(|place| order[place])) {
            let mut next = Some(model);
            for _ in 0..4 {
                let Some((cost, model)) = next.and_then(|model| Some((cost_below(&model, best_cost)?, model))) else {
                    break;
                };
                let inliers = inliers(&model);
                let clean = (inliers.len() as f64 / count as f64).powi(SAMPLE as i32);
                needed = ((0.001f64.ln() / (-clean).ln_1p()) as usize).max(LEAST_DRAWS);
                next = refit(&model, &inliers);
                (best, best_cost) = (Some((model, inliers)), cost);
            }
        }
    }
    best
}
