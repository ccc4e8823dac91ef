//! The SIMD kernels against plain code.

use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use geons_io::Grid;

use super::band::{CENSUS, LANES, MOST_GRADIENT_COST, UNSEEN_COST, features};
use super::paths::{JUMP_DISCOUNT, JUMP_PENALTIES, RUN_UP, STEP_PENALTY, Search, TILE, best_candidates};
use super::{NO_MATCH, SUBPIXELS, clean};
use crate::Raster;
use crate::grey::Grey;

/// A band of an image as it lies, with zero outside.
struct Plain<'a> {
    image: &'a Grey,
    top_row: isize,
}

impl Plain<'_> {
    fn at(&self, x: isize, y: isize) -> i32 {
        let (column, row) = (usize::try_from(x).ok(), usize::try_from(y + self.top_row).ok());
        column.zip(row).and_then(|(column, row)| self.image.get(column, row)).map_or(0, |&grey| grey.into())
    }

    fn is_seen(&self, x: isize, y: isize) -> bool {
        (0..LANES as isize).contains(&y) && [-2, 0, 2].iter().all(|right| self.at(x + right, y) != 0)
    }

    fn census_and_gradient(&self, x: isize, y: isize) -> (u32, i32) {
        let is_brighter = |&(right, down): &(isize, isize)| self.at(x + right, y + down) > self.at(x, y);
        let census = CENSUS.as_flattened().iter().fold(0, |bits, offset| 2 * bits + u32::from(is_brighter(offset)));
        let sobel: i32 = [-1, 0, 0, 1].iter().map(|down| self.at(x + 1, y + down) - self.at(x - 1, y + down)).sum();
        (census, if self.is_seen(x, y) { (128 + (sobel >> 1)).clamp(MOST_GRADIENT_COST.into(), 255) } else { 0 })
    }

    fn costs(&self, other: &Self, x: isize, y: isize, shifts: &[isize]) -> Vec<i32> {
        let own = self.census_and_gradient(x, y);
        let cost = |shift: &isize| {
            // Beyond the band's first and last step there are no features.
            let has_features = (0..(other.image.size.width + LANES - 1) as isize).contains(&(x + shift + y));
            let (census, gradient) = if has_features { other.census_and_gradient(x + shift, y) } else { (0, 0) };
            let cost = (own.0 ^ census).count_ones() as i32 + (own.1 - gradient).abs().min(MOST_GRADIENT_COST.into());
            if other.is_seen(x + shift, y) { cost } else { cost.min(UNSEEN_COST.into()) }
        };
        shifts.iter().map(cost).collect()
    }

    /// What reaches a pixel along a path that starts at most `length` pixels before it.
    fn message(&self, costs: &Raster<Vec<i32>>, [x, y]: [isize; 2], [dx, dy]: [isize; 2], length: isize) -> Vec<i32> {
        let length = (1..=length).take_while(|back| self.is_seen(x - back * dx, y - back * dy)).count() as isize;
        let mut message = vec![0; costs.values[0].len()];
        for (x, y) in (1..=length).rev().map(|back| (x - back * dx, y - back * dy)) {
            let path: Vec<i32> = costs.row(y as usize)[x as usize].iter().zip(&message).map(|(a, b)| a + b).collect();
            let [most, least] = JUMP_PENALTIES.map(i32::from);
            let jump = least.max(most - i32::from(JUMP_DISCOUNT) * (self.at(x, y) - self.at(x + dx, y + dy)).abs());
            let lowest = *path.iter().min().unwrap();
            for (d, message) in message.iter_mut().enumerate() {
                let step = path[d.saturating_sub(1)].min(path[(d + 1).min(path.len() - 1)]) + i32::from(STEP_PENALTY);
                *message = path[d].min(step).min(lowest + jump) - lowest;
            }
        }
        message
    }
}

fn winner(totals: &[i32]) -> i16 {
    let best = (0..totals.len()).min_by_key(|&candidate| totals[candidate]).unwrap();
    let tip = totals.get(best.wrapping_sub(1)).zip(totals.get(best + 1)).map_or(0.0, |(&before, &after)| {
        (before - after) as f32 / (2 * (before.max(after) - totals[best])).max(1) as f32
    });
    best as i16 * SUBPIXELS + (tip * f32::from(SUBPIXELS)).round_ties_even() as i16
}

#[test]
fn every_instruction_set_finds_the_winners_of_plain_semi_global_matching() {
    let mut rng = Rng::with_seed(1);
    for (width, height, top_row, count) in [(40, 30, -5, 1), (70, 90, 11, 23), (2 * TILE + 9, 66, 1, 270)] {
        let mut noise = || if rng.u8(..) == 0 { 0 } else { 100 + rng.u8(..16) };
        let images = [(); 2]
            .map(|()| Grey { size: Grid { width, height }, values: (0..width * height).map(|_| noise()).collect() });
        let found = [Level::new(), Level::baseline()].map(|level| {
            let [own, other] =
                images.each_ref().map(|image| dispatch!(level, simd => features(simd, image, top_row, count)));
            let search = Search { own: &own[count..own.len() - count], other: &other[1..], count };
            dispatch!(level, simd => best_candidates(simd, search, &mut Vec::new()))
        });
        assert!(found[0] == found[1]);

        let [own, other] = images.each_ref().map(|image| Plain { image, top_row });
        let shifts: Vec<isize> = (1 - count as isize..=0).collect();
        let costs =
            Raster::from_fn(Grid { width, height: LANES }, |x, y| own.costs(&other, x as isize, y as isize, &shifts));
        let tile = found[0].len().div_ceil(found[0].len().div_ceil(TILE));
        for (x, y) in (0..500).map(|_| (rng.usize(..width), rng.usize(..LANES))) {
            let (pixel, mut totals) = ([x as isize, y as isize], costs.row(y)[x].clone());
            let back = (tile - 1 - (x + y) % tile + RUN_UP) as isize;
            for (direction, length) in [([1, 0], 999), ([0, 1], 999), ([-1, 0], back), ([0, -1], back)] {
                let message = own.message(&costs, pixel, direction, length);
                totals.iter_mut().zip(message).for_each(|(total, message)| *total = (*total + message).min(255));
            }
            let expected = if own.is_seen(pixel[0], pixel[1]) { winner(&totals) } else { NO_MATCH };
            assert_eq!(found[0][x + y][y], expected, "{pixel:?} of {width} × {height}");
        }
    }
}

/// Islands of all sizes, on three surfaces.
fn patchy_levels() -> Raster<i16> {
    let mut rng = Rng::with_seed(2);
    let values = (0..61 * 47).map(|_| [NO_MATCH, 200, 90, 0, 8, 16, 8, 24][rng.usize(..8)]).collect();
    Raster { size: Grid { width: 61, height: 47 }, values }
}

#[test]
fn the_median_is_the_fifth_of_nine() {
    let levels = patchy_levels();
    let medians = clean::median(&levels);
    for (column, row) in (1..60).flat_map(|column| (1..46).map(move |row| (column, row))) {
        let mut nine: Vec<i16> = levels.around(column, row, 1).copied().collect();
        nine.sort();
        assert_eq!(medians.row(row)[column], nine[4]);
    }
}

#[test]
fn speckles_are_the_islands_that_a_flood_finds_small() {
    let levels = patchy_levels();
    let island = |seed: usize| {
        let (mut island, mut next) = (vec![seed], 0);
        while let Some(&pixel) = island.get(next) {
            let beside = [pixel.wrapping_sub(1), pixel + 1].into_iter().filter(|other| other / 61 == pixel / 61);
            for other in beside.chain([pixel.wrapping_sub(61), pixel + 61]) {
                let joins =
                    levels.values.get(other).is_some_and(|level| (level - levels.values[pixel]).abs() <= SUBPIXELS);
                if joins && !island.contains(&other) {
                    island.push(other);
                }
            }
            next += 1;
        }
        island.len()
    };
    let kept = |pixel: usize| if island(pixel) >= clean::FEWEST_PIXELS { levels.values[pixel] } else { NO_MATCH };
    let (expected, mut cleaned) = ((0..61 * 47).map(kept).collect::<Vec<_>>(), levels.clone());
    clean::remove_speckles(&mut cleaned);
    assert!(cleaned.values == expected && expected.contains(&8) && !expected.contains(&200));
}

#[test]
fn only_a_short_hole_in_one_surface_is_closed() {
    const X: i16 = NO_MATCH;
    let mut row = [X, 10, X, X, 16, X, 90, X, X, X, X, X, X, X, X, X, 90, X];
    clean::close_gaps(&mut row);
    assert_eq!(row, [X, 10, 12, 14, 16, X, 90, X, X, X, X, X, X, X, X, X, 90, X]);
}
