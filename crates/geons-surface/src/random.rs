//! Random draws that are the same on every platform.

/// Random numbers in the forms that geometry needs.
pub trait Draw {
    /// Uniform between two values.
    fn between(&mut self, low: f32, high: f32) -> f32;
    /// Uniform below `count`, which must not be 0. A `usize` drawn by `fastrand` differs between 32 and 64 bits.
    fn index(&mut self, count: usize) -> usize;

    /// One of `items`, which must not be empty.
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    /// Puts `items` in a random order.
    fn reorder<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.index(last + 1)));
    }

    /// True with this probability.
    fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }
    /// Uniform in the logarithm, between two values above zero.
    fn scale_between(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }
    /// About normal, with a standard deviation of 1.
    fn normal(&mut self) -> f32 {
        self.between(-1.0, 1.0) + self.between(-1.0, 1.0) + self.between(-1.0, 1.0)
    }
    /// Of unit length.
    fn direction(&mut self) -> glam::Vec3 {
        glam::Vec3::new(self.normal(), self.normal(), self.normal()).normalize_or(glam::Vec3::Y)
    }
}

impl Draw for fastrand::Rng {
    #[inline]
    fn index(&mut self, count: usize) -> usize {
        self.u64(..count as u64) as usize
    }

    #[inline]
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.f32()
    }
}
