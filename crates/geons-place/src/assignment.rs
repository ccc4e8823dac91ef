//! The assignment problem, by the Hungarian method with shortest augmenting paths.

/// For each row, a column of its own or none, such that the sum of their merits is greatest.
/// `merit(row, column)` is `None` for a pair that is not allowed.
pub(crate) fn best_assignment(
    rows: usize,
    columns: usize,
    merit: impl Fn(usize, usize) -> Option<f64>,
) -> Vec<Option<usize>> {
    // A spare column for each row stands for leaving it out.
    let all = columns + rows;
    let cost =
        |row, column| if column < columns { merit(row, column).map_or(f64::INFINITY, |merit| -merit) } else { 0.0 };
    // The prices of a row and a column add up to no more than their cost, and to just that for those that are paired.
    let (mut row_prices, mut column_prices) = (vec![0.0; rows], vec![0.0; all]);
    let mut owners: Vec<Option<usize>> = vec![None; all];
    for new in 0..rows {
        let (mut slack, mut reached_from) = (vec![f64::INFINITY; all], vec![None; all]);
        let (mut is_visited, mut visited_rows) = (vec![false; all], vec![new]);
        let (mut row, mut last): (usize, Option<usize>) = (new, None);
        loop {
            let mut nearest = (f64::INFINITY, all - 1);
            for column in (0..all).filter(|&column| !is_visited[column]) {
                let reduced = cost(row, column) - row_prices[row] - column_prices[column];
                if reduced < slack[column] {
                    (slack[column], reached_from[column]) = (reduced, last);
                }
                if slack[column] < nearest.0 {
                    nearest = (slack[column], column);
                }
            }
            let (step, column) = nearest;
            visited_rows.iter().for_each(|&row| row_prices[row] += step);
            (0..all).for_each(|other| {
                *if is_visited[other] { &mut column_prices[other] } else { &mut slack[other] } -= step
            });
            (is_visited[column], last) = (true, Some(column));
            let Some(owner) = owners[column] else { break };
            row = owner;
            visited_rows.push(owner);
        }
        while let Some(column) = last {
            last = reached_from[column];
            owners[column] = last.map_or(Some(new), |before| owners[before]);
        }
    }
    let mut chosen = vec![None; rows];
    (0..columns)
        .filter_map(|column| Some((owners[column]?, column)))
        .for_each(|(row, column)| chosen[row] = Some(column));
    chosen
}

#[cfg(test)]
mod tests {
    use super::best_assignment;

    fn by_trying_all(merits: &[Vec<Option<f64>>], taken: u32) -> f64 {
        let Some((row, rest)) = merits.split_first() else { return 0.0 };
        let free = row.iter().enumerate().filter(|(column, _)| taken & 1 << column == 0);
        let sums = free.filter_map(|(column, &merit)| Some(merit? + by_trying_all(rest, taken | 1 << column)));
        sums.fold(by_trying_all(rest, taken), f64::max)
    }

    #[test]
    fn it_finds_what_trying_all_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (rows, columns) = (rng.usize(..6), rng.usize(..7));
            let mut merit = || (rng.f32() < 0.7).then(|| f64::from(rng.i32(-2..10)));
            let merits: Vec<Vec<Option<f64>>> = (0..rows).map(|_| (0..columns).map(|_| merit()).collect()).collect();
            let chosen = best_assignment(rows, columns, |row, column| merits[row][column]);
            let sum: f64 = merits.iter().zip(&chosen).filter_map(|(row, &column)| Some(row[column?].unwrap())).sum();
            assert_eq!(sum, by_trying_all(&merits, 0), "{merits:?}");
            assert!((0..columns).all(|column| chosen.iter().filter(|&&own| own == Some(column)).count() <= 1));
        }
    }
}
