//! The best set of candidates that share no part.

use std::collections::HashMap;

/// Partial solutions that are kept at each part. Up to this many, the answer is exact.
const MOST_STATES: usize = 4096;

/// The indices, ascending, of the `candidates` that share no part and have the greatest sum of values.
///
/// Dynamic programming over the parts, one connected group after another: two partial solutions that leave the same
/// later parts taken have the same future. A group so tangled that it has too many such states keeps the best ones.
pub(crate) fn best_disjoint(candidates: &[(&[usize], f32)]) -> Vec<usize> {
    let worthwhile: Vec<usize> = (0..candidates.len()).filter(|&index| candidates[index].1 > 0.0).collect();
    let parts = worthwhile.iter().flat_map(|&index| candidates[index].0).max().map_or(0, |last| last + 1);
    let mut holders = vec![Vec::new(); parts];
    worthwhile.iter().for_each(|&index| candidates[index].0.iter().for_each(|&part| holders[part].push(index)));

    // Breadth first, so that parts which share candidates come close together and few states are open at once.
    let (mut order, mut rank) = (Vec::new(), vec![usize::MAX; parts]);
    for root in 0..parts {
        let mut next = order.len();
        let mut found = vec![root];
        loop {
            for part in found.drain(..) {
                if rank[part] == usize::MAX {
                    rank[part] = order.len();
                    order.push(part);
                }
            }
            let Some(&part) = order.get(next) else { break };
            found.extend(holders[part].iter().flat_map(|&index| candidates[index].0));
            next += 1;
        }
    }

    // Each choice made, with the one before it.
    let mut trail: Vec<(usize, Option<usize>)> = Vec::new();
    let mut states = vec![State::default()];
    for (at, &part) in order.iter().enumerate() {
        let ranks_of =
            |&index: &usize| (index, candidates[index].0.iter().map(|&part| rank[part]).collect::<Vec<usize>>());
        let starting: Vec<_> =
            holders[part].iter().map(ranks_of).filter(|(_, ranks)| ranks.iter().all(|&rank| rank >= at)).collect();
        let mut best: HashMap<Vec<usize>, (f32, Option<usize>)> = HashMap::new();
        let mut offer = |mut taken: Vec<usize>, value: f32, last: &mut dyn FnMut() -> Option<usize>| {
            taken.retain(|&rank| rank > at);
            taken.sort_unstable();
            let kept = best.entry(taken).or_insert((f32::MIN, None));
            if value > kept.0 {
                *kept = (value, last());
            }
        };
        for State { taken, value, last } in states {
            for (index, ranks) in
                starting.iter().filter(|(_, ranks)| ranks.iter().all(|rank| taken.binary_search(rank).is_err()))
            {
                offer([&taken[..], ranks].concat(), value + candidates[*index].1, &mut || {
                    trail.push((*index, last));
                    Some(trail.len() - 1)
                });
            }
            offer(taken, value, &mut || last);
        }
        states = best.into_iter().map(|(taken, (value, last))| State { taken, value, last }).collect();
        states.sort_by(|a, b| b.value.total_cmp(&a.value).then_with(|| a.taken.cmp(&b.taken)));
        states.truncate(MOST_STATES);
    }
    let steps = std::iter::successors(states[0].last, |&step| trail[step].1);
    let mut chosen: Vec<usize> = steps.map(|step| trail[step].0).collect();
    chosen.sort_unstable();
    chosen
}

#[derive(Default)]
struct State {
    /// The ranks of the later parts that its candidates hold, ascending.
    taken: Vec<usize>,
    value: f32,
    /// Its latest choice, as an index into the trail.
    last: Option<usize>,
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::best_disjoint;

    fn random_groups(count: usize, parts: usize, rng: &mut Rng) -> Vec<(Vec<usize>, f32)> {
        let mut group = |_| {
            let size = rng.usize(1..5);
            (rng.choose_multiple(0..parts, size), (rng.f32() - 0.15) * size as f32)
        };
        (0..count).map(&mut group).collect()
    }

    /// `None` if they overlap.
    fn value_of(groups: &[(Vec<usize>, f32)], chosen: impl Iterator<Item = usize> + Clone) -> Option<f32> {
        let mut seen = std::collections::HashSet::new();
        chosen
            .clone()
            .flat_map(|index| &groups[index].0)
            .all(|part| seen.insert(part))
            .then(|| chosen.map(|index| groups[index].1).sum())
    }

    fn solve(groups: &[(Vec<usize>, f32)]) -> f32 {
        let chosen = best_disjoint(&groups.iter().map(|(parts, value)| (&parts[..], *value)).collect::<Vec<_>>());
        value_of(groups, chosen.into_iter()).expect("no two share a part")
    }

    #[test]
    fn it_agrees_with_brute_force() {
        let mut rng = Rng::with_seed(1);
        for round in 0..200 {
            let groups = random_groups(round % 12, 4 + round % 17, &mut rng);
            let subsets =
                (0..1 << groups.len()).map(|mask| (0..groups.len()).filter(move |index| mask >> index & 1 == 1));
            let best = subsets.filter_map(|subset| value_of(&groups, subset)).fold(0.0, f32::max);
            assert!((solve(&groups) - best).abs() < 1e-4, "{groups:?}");
        }
    }

    #[test]
    fn a_tangle_too_large_to_solve_still_beats_greed() {
        let mut groups = random_groups(300, 80, &mut Rng::with_seed(2));
        groups.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut greedy = Vec::new();
        for index in (0..groups.len()).filter(|&index| groups[index].1 > 0.0) {
            greedy.extend(value_of(&groups, greedy.iter().copied().chain([index])).map(|_| index));
        }
        assert!(solve(&groups) >= value_of(&groups, greedy.into_iter()).unwrap());
    }
}
