//! Semi-global matching (Hirschmüller) of one band, along four paths: from the left, above, the right and below.
//!
//! A path's cost is L(p, d) = C(p, d) + M(p, d), with the message from the pixel q before p
//! M(p, d) = min(L(q, d), L(q, d ± 1) + P₁, min L(q) + P₂) − min L(q). The winner has the least C + ΣM.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::NO_MATCH;
use super::band::{Bytes, Features, LANES, Lanes, Pixels, distance, load, store};
use super::winner::Winner;
use crate::grey::UNSEEN;

/// P₁, for a change of one disparity.
pub(super) const STEP_PENALTY: u8 = 12;
/// P₂, for any larger change: between pixels of one brightness, and across an edge.
pub(super) const JUMP_PENALTIES: [u8; 2] = [64, 20];
/// What each level of difference in brightness takes off P₂.
pub(super) const JUMP_DISCOUNT: u8 = 4;
/// Steps whose forward messages are held at once. So few stay in the cache, and bound the memory.
pub(super) const TILE: usize = 160;
/// The backward paths start this many steps beyond a tile.
pub(super) const RUN_UP: usize = 32;

/// One image's band against the other's.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub own: &'a [Features],
    /// The candidates of own step `t` are `count` of these, from `t` on.
    pub other: &'a [Features],
    pub count: usize,
}

/// For each step and lane: the best candidate's index in [subpixels](super::SUBPIXELS), or [`NO_MATCH`] for an unseen
/// pixel.
#[simd]
pub(super) fn best_candidates<S: Simd>(simd: S, search: Search, messages: &mut Vec<Lanes>) -> Vec<[i16; LANES]> {
    let (steps, count) = (search.own.len(), search.count);
    let tile = steps.div_ceil(steps.div_ceil(TILE));
    messages.resize(tile * count, Lanes::ZERO);
    let mut best = vec![[NO_MATCH; LANES]; steps];
    let mut forward = Paths::<true>::new(count);
    for start in (0..steps).step_by(tile) {
        let end = steps.min(start + tile);
        for (step, messages) in (start..end).zip(messages.chunks_exact_mut(count)) {
            for part in Paths::<true>::parts::<S>() {
                let mut front = forward.front(simd, search, step, part);
                for (candidate, sum) in messages.iter_mut().enumerate() {
                    store::<S>(front.advance(candidate).1, &mut sum.0, part);
                }
                front.finish();
            }
        }
        let mut backward = Paths::<false>::new(count);
        for step in (start..steps.min(end + RUN_UP)).rev() {
            // In the run-up, the winners are of no use.
            let messages = &messages[(step - start).min(tile - 1) * count..][..count];
            for part in Paths::<false>::parts::<S>() {
                let (mut front, mut winner) = (backward.front(simd, search, step, part), Winner::new(simd));
                for (page, messages) in messages.chunks(256).enumerate() {
                    let least_before = winner.least;
                    for (candidate, forward) in (256 * page..).zip(messages) {
                        let (cost, backward) = front.advance(candidate);
                        winner.offer((cost + backward).saturating_add(load(simd, &forward.0, part)));
                    }
                    winner.turn_page(page as u8, least_before);
                }
                front.finish();
                if step < end {
                    winner.interpolate(count, &search.own[step].grey.0[part..], &mut best[step][part..]);
                }
            }
        }
    }
    best
}

/// A byte for each lane of the path along the rows, and of the one along the columns.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Both([u8; 2 * LANES]);

/// Both paths of one direction, after their latest step.
struct Paths<const FORWARD: bool> {
    /// L for each candidate, and one more that never wins.
    costs: Vec<Both>,
    least: Both,
    /// Between two unseen lanes.
    grey: [u8; LANES + 2],
}

impl<const FORWARD: bool> Paths<FORWARD> {
    /// Where each path lies in [`Both`]. A column's path is read one lane towards where it comes from, which at the
    /// edge of the band is a byte of the other path: no message passes there.
    const ROWS: usize = if FORWARD { 0 } else { LANES };
    const COLUMNS: usize = LANES - Self::ROWS;
    const COLUMNS_BEFORE: usize = if FORWARD { Self::COLUMNS - 1 } else { Self::COLUMNS + 1 };

    fn new(count: usize) -> Self {
        let never = Both([u8::MAX; 2 * LANES]);
        Self { costs: vec![never; count + 1], least: never, grey: [UNSEEN; LANES + 2] }
    }

    /// The first lane of each part that fits a register, in the order in which none overwrites what the next reads.
    #[inline(always)]
    fn parts<S: Simd>() -> impl Iterator<Item = usize> {
        let width = Bytes::<S>::LEN;
        (0..LANES / width).map(move |part| if FORWARD { LANES - (part + 1) * width } else { part * width })
    }

    #[inline(always)]
    fn read<S: Simd>(simd: S, both: &Both, part: usize) -> [Bytes<S>; 2] {
        [load(simd, &both.0, Self::ROWS + part), load(simd, &both.0, Self::COLUMNS_BEFORE + part)]
    }

    #[inline(always)]
    fn write<S: Simd>([row, column]: [Bytes<S>; 2], both: &mut Both, part: usize) {
        store::<S>(row, &mut both.0, Self::ROWS + part);
        store::<S>(column, &mut both.0, Self::COLUMNS + part);
    }

    #[inline(always)]
    fn front<'a, S: Simd>(
        &'a mut self,
        simd: S,
        search: Search<'a>,
        step: usize,
        part: usize,
    ) -> Front<'a, S, FORWARD> {
        let (own, grey) = (search.own[step].pixels(simd, part), load(simd, &search.own[step].grey.0, part));
        let (first, least) = (Self::read(simd, &self.costs[0], part), Self::read(simd, &self.least, part));
        let before = [load(simd, &self.grey, part + 1), load(simd, &self.grey, if FORWARD { part } else { part + 2 })];
        let paths = [
            Path::new(simd, first[0], least[0], [grey, before[0]]),
            Path::new(simd, first[1], least[1], [grey, before[1]]),
        ];
        store::<S>(grey, &mut self.grey, part + 1);
        let (costs, other) = (&mut self.costs[..=search.count], &search.other[step..][..search.count]);
        Front { simd, part, own, other, paths, costs, least: &mut self.least }
    }
}

/// One part of one step of [`Paths`] under way, candidate by candidate.
struct Front<'a, S: Simd, const FORWARD: bool> {
    simd: S,
    part: usize,
    own: Pixels<S>,
    other: &'a [Features],
    paths: [Path<S>; 2],
    costs: &'a mut [Both],
    least: &'a mut Both,
}

impl<S: Simd, const FORWARD: bool> Front<'_, S, FORWARD> {
    /// The next candidate's cost, and the sum of its two messages.
    #[inline(always)]
    fn advance(&mut self, candidate: usize) -> (Bytes<S>, Bytes<S>) {
        let [row, column] = &mut self.paths;
        let cost = self.own.cost(&self.other[candidate].pixels(self.simd, self.part));
        let above = Paths::<FORWARD>::read(self.simd, &self.costs[candidate + 1], self.part);
        let messages = [row.message(above[0]), column.message(above[1])];
        let costs = [cost + messages[0], cost + messages[1]];
        (row.new_least, column.new_least) = (row.new_least.min(costs[0]), column.new_least.min(costs[1]));
        Paths::<FORWARD>::write::<S>(costs, &mut self.costs[candidate], self.part);
        (cost, messages[0] + messages[1])
    }

    #[inline(always)]
    fn finish(self) {
        Paths::<FORWARD>::write::<S>([self.paths[0].new_least, self.paths[1].new_least], self.least, self.part);
    }
}

/// A window that slides over the previous pixel's L.
struct Path<S: Simd> {
    below: Bytes<S>,
    here: Bytes<S>,
    least: Bytes<S>,
    /// P₂. It is zero where either pixel is unseen, which stops all messages.
    jump: Bytes<S>,
    new_least: Bytes<S>,
}

impl<S: Simd> Path<S> {
    #[inline(always)]
    fn new(simd: S, first: Bytes<S>, least: Bytes<S>, [grey, before]: [Bytes<S>; 2]) -> Self {
        let ([on_surface, at_edge], never) = (JUMP_PENALTIES, Bytes::<S>::splat(simd, u8::MAX));
        let discount = distance::<S>(grey, before).min((on_surface - at_edge) / JUMP_DISCOUNT) * JUMP_DISCOUNT;
        let jump = Bytes::<S>::splat(simd, on_surface) - discount;
        // Hidden from the compiler, which would otherwise repeat this selection for each candidate.
        let jump = black_box(grey.min(before).simd_eq(UNSEEN).select(Bytes::<S>::splat(simd, 0), jump));
        Self { below: never, here: first, least, jump, new_least: never }
    }

    #[inline(always)]
    fn message(&mut self, above: Bytes<S>) -> Bytes<S> {
        let near = self.here.min(self.below.min(above).saturating_add(STEP_PENALTY));
        (self.below, self.here) = (self.here, above);
        (near - self.least).min(self.jump)
    }
}
