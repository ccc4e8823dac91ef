//! The pixels that a pose explains.

/// The side of the squares of pixels that are claimed together.
const SQUARE: usize = 3;

/// A set of pixels, as bits for squares of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    /// Each word's row and place in it, ascending, with its bits.
    words: Vec<((u32, u32), u64)>,
}

impl Claims {
    /// Each of `pixels` stands for a square of this `width`.
    pub fn of(pixels: &[(usize, usize)], width: f32) -> Self {
        let reach = (0.5 * width) as usize;
        let span = |along: usize| along.saturating_sub(reach) / SQUARE..=(along + reach) / SQUARE;
        let bounds = |along: fn(&(usize, usize)) -> usize| {
            let (low, high) =
                pixels.iter().map(along).fold((usize::MAX, 0), |(low, high), own| (own.min(low), own.max(high)));
            (*span(low.min(high)).start(), *span(high).end())
        };
        let ((left, right), (top, bottom)) = (bounds(|pixel| pixel.0), bounds(|pixel| pixel.1));
        let (first, across) = (left / 64, right / 64 - left / 64 + 1);
        let mut bits = vec![0u64; across * (bottom - top + 1)];
        for (row, column) in
            pixels.iter().flat_map(|&(x, y)| span(y).flat_map(move |row| span(x).map(move |column| (row, column))))
        {
            bits[(row - top) * across + column / 64 - first] |= 1 << (column % 64);
        }
        let word =
            |(index, bits): (usize, u64)| (((top + index / across) as u32, (first + index % across) as u32), bits);
        Self { words: bits.into_iter().enumerate().filter(|own| own.1 != 0).map(word).collect() }
    }

    pub fn union<'a>(sets: impl Iterator<Item = &'a Self>) -> Self {
        let mut words: Vec<_> = sets.flat_map(|set| &set.words).copied().collect();
        words.sort_unstable();
        let joined = |run: &[((u32, u32), u64)]| (run[0].0, run.iter().fold(0, |bits, word| bits | word.1));
        Self { words: words.chunk_by(|a, b| a.0 == b.0).map(joined).collect() }
    }

    pub fn holds(&self, (x, y): (usize, usize)) -> bool {
        self.word(((y / SQUARE) as u32, (x / SQUARE / 64) as u32)) >> (x / SQUARE % 64) & 1 == 1
    }

    /// The shares of its own pixels and of the other's that both have.
    pub fn shares_with(&self, other: &Self) -> [f32; 2] {
        let (mut theirs, mut both) = (other.words.iter().peekable(), 0);
        for (place, bits) in &self.words {
            while theirs.next_if(|word| word.0 < *place).is_some() {}
            let Some(word) = theirs.peek() else { break };
            both += if word.0 == *place { (word.1 & bits).count_ones() } else { 0 };
        }
        if both == 0 { [0.0; 2] } else { [self, other].map(|set| both as f32 / set.count()) }
    }

    /// The share of its pixels that any of `others` has.
    pub fn share_among<'a>(&self, others: impl Iterator<Item = &'a Self>) -> f32 {
        self.shares_with(&Self::union(others))[0]
    }

    fn word(&self, place: (u32, u32)) -> u64 {
        self.words.binary_search_by_key(&place, |word| word.0).map_or(0, |index| self.words[index].1)
    }

    fn count(&self) -> f32 {
        self.words.iter().map(|word| word.1.count_ones()).sum::<u32>() as f32
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn they_overlap_as_plain_sets_do() {
        let [a, b] = [(7, 150), (11, 100)]
            .map(|(pace, left)| (0..400).map(|index| (left + index * pace % 230, index % 37)).collect::<Vec<_>>());
        let [plain_a, plain_b] =
            [&a, &b].map(|pixels| pixels.iter().map(|(x, y)| (x / SQUARE, y / SQUARE)).collect::<BTreeSet<_>>());
        let (claims, both) =
            ([&a, &b].map(|pixels| Claims::of(pixels, 1.0)), plain_a.intersection(&plain_b).count() as f32);
        assert!(both > 0.0);
        assert_eq!(claims[0].shares_with(&claims[1]), [both / plain_a.len() as f32, both / plain_b.len() as f32]);
        let union = Claims::union(claims.iter());
        for (x, y) in (0..450 * 45).map(|index| (index % 450, index / 450)) {
            assert_eq!(
                union.holds((x, y)),
                [&plain_a, &plain_b].iter().any(|set| set.contains(&(x / SQUARE, y / SQUARE)))
            );
        }
    }
}
