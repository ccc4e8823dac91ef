//! Where the frame has an edge near a point of a part's contour.

use geons_shapes::OrientedPoint;
use glam::{Affine3A, Vec2, Vec3A};

use crate::frame::Frame;

/// Depths that are read on each side of the point.
const STEPS: usize = 5;

/// As a share of the diameter: how far each way a sensor may smear an edge.
pub(crate) const BLUR: f32 = 0.085;

/// The depths along the line across a contour, from inside to outside.
pub(crate) struct Profile {
    depths: [f32; 2 * STEPS + 1],
    /// Between two of them, in metres.
    step: f32,
    /// The contour's own.
    depth: f32,
    noise: f32,
}

/// What the frame shows at a contour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Border {
    /// The surface ends this far outward before something farther. The second is the width of the gap with no depth there.
    Edge(f32, f32),
    /// It steps down this far outward, as a smeared edge does.
    Soft(f32),
    /// It ends this far outward, and nothing was seen beyond.
    Void(f32),
    /// It goes on smoothly.
    Continues,
    /// It meets another surface.
    Crease,
    /// Something nearer hides it.
    Hidden,
    /// The camera saw past it on both sides.
    Absent,
    /// Too little was seen.
    Unknown,
}

impl Profile {
    /// It reads about `reach` metres each way from `place`, along `outward`.
    #[inline]
    pub fn across(frame: &Frame, place: Vec3A, outward: Vec3A, reach: f32) -> Self {
        let image = &frame.image;
        let step = (reach / STEPS as f32).max(image.pixel_width(place.z));
        let at = image.project(place);
        let stride: Vec2 = image.project(place + outward * step) - at;
        let depths = std::array::from_fn(|index| image.depth_at(at + stride * (index as f32 - STEPS as f32)));
        Self { depths, step, depth: place.z, noise: frame.backdrop.noise(place.z) }
    }

    /// The edge that is nearest to the contour, if there is one at about its depth.
    #[inline]
    pub fn edge(&self) -> Option<Border> {
        let Self { depths, step, .. } = *self;
        let (offset, slack) = (|index: usize| (index as f32 - STEPS as f32) * step, self.slack());
        let rises = depths.windows(2).map(|two| two[1] - two[0]);
        // A surface that slopes away rises at every step.
        let slope = rises.fold(f32::INFINITY, f32::min).clamp(0.0, 3.0 * step);
        let (mut best, mut last) = (None::<(f32, Border)>, None::<usize>);
        for (index, &depth) in depths.iter().enumerate().filter(|(_, depth)| !depth.is_nan()) {
            if let Some(before) = last.filter(|&before| (depths[before] - self.depth).abs() < slack) {
                let gap = (index - before - 1) as f32 * step;
                let rise = depth - depths[before] - slope * (index - before) as f32;
                if rise > 1.3 * step + 0.5 * gap + 3.0 * self.noise {
                    let place = (offset(before) + 0.5 * step).max(0.0).min(offset(index) - 0.5 * step);
                    let worth = rise.min(2.0 * slack) / (3.0 * step + place.abs());
                    best = best.filter(|best| best.0 > worth).or(Some((worth, Border::Edge(place, gap))));
                }
            }
            last = Some(index);
        }
        let void = last.filter(|&last| last < 2 * STEPS - 1 && (depths[last] - self.depth).abs() < slack);
        best.map(|best| best.1)
            .or(void.map(|last| Border::Void(offset(last) + 0.5 * step)))
            .or_else(|| self.soft_edge())
    }

    /// The middle of a rise that is steeper than the surface on both of its sides.
    #[inline]
    fn soft_edge(&self) -> Option<Border> {
        let rises: [f32; 2 * STEPS] = std::array::from_fn(|index| self.depths[index + 1] - self.depths[index]);
        let gentlest =
            |rises: &[f32]| rises.windows(2).map(|two| two[0].midpoint(two[1])).fold(f32::INFINITY, f32::min);
        let slope = gentlest(&rises[..4]).max(gentlest(&rises[2 * STEPS - 4..]));
        let (mut height, mut moment) = (0.0, 0.0);
        for (index, rise) in rises.iter().enumerate() {
            let excess = (rise - slope - 0.1 * self.step - self.noise).max(0.0);
            (height, moment) = (height + excess, moment + excess * (index as f32 + 0.5 - STEPS as f32));
        }
        let is_near = (self.depths[STEPS - 2] - self.depth).abs() < self.slack();
        (height > 0.6 * self.step + 2.0 * self.noise && is_near).then(|| Border::Soft(moment / height * self.step))
    }

    /// The edge, or else why there is none.
    pub fn border(&self) -> Border {
        if let Some(edge) = self.edge() {
            return edge;
        }
        let [inner, within, middle, beyond, outer] =
            [0, STEPS - 2, STEPS, STEPS + 2, 2 * STEPS].map(|index| self.depths[index]);
        let bend = ((outer - beyond) - (within - inner)).abs().max((inner + outer - 2.0 * middle).abs() * 0.6);
        match within - self.depth {
            rise if rise.is_nan() || outer.is_nan() => Border::Unknown,
            rise if rise > self.slack() => Border::Absent,
            rise if rise < -self.slack() || outer < self.depth - 1.5 * self.slack() => Border::Hidden,
            _ if bend < 0.9 * self.step + 2.0 * self.noise => Border::Continues,
            _ => Border::Crease,
        }
    }

    /// How far from the contour's depth the surface may be seen.
    #[inline]
    fn slack(&self) -> f32 {
        2.0 * STEPS as f32 * self.step + 3.0 * self.noise
    }
}

geons_learn::features! {
    /// What a frame shows along a posed part's contour. Lengths are in tolerances.
    pub struct OutlineFeatures {
        /// The shares of the contour with an edge within 0.5, 1.5 and more.
        pub edges: [f32; 3],
        /// The shares with a smeared edge within 1 and more.
        pub soft: [f32; 2],
        /// The mean offset of the sharp edges, its deviation, and the mean width with no depth at them.
        pub edge_offsets: [f32; 3],
        /// The shares of the contour where the depth ends within 1.5, ends elsewhere, goes on, creases, is hidden, is absent
        /// and is unknown.
        pub borders: [f32; 7],
        /// The share of eight directions in which the frame bears out where the part ends, and the share of the four
        /// opposite pairs of them. Only such a pair shows the part's size.
        pub closure: [f32; 2],
    }
}

impl OutlineFeatures {
    pub(crate) fn of(frame: &Frame, pose: &Affine3A, contour: &[OrientedPoint], tolerance: f32, diameter: f32) -> Self {
        let (reach, mut soft) = ((4.0 * tolerance).max(BLUR * diameter), [0.0; 2]);
        let (mut edges, mut sums, mut borders, mut sides) = ([0.0; 3], Vec3A::ZERO, [0.0; 7], [[0.0; 2]; 8]);
        for point in contour {
            let (place, outward) =
                (pose.transform_point3a(point.position.into()), pose.transform_vector3a(point.normal.into()));
            let border = Profile::across(frame, place, outward, reach).border();
            match border {
                Border::Edge(offset, gap) => {
                    let offset = offset / tolerance;
                    edges[usize::from(offset.abs() > 0.5) + usize::from(offset.abs() > 1.5)] += 1.0;
                    sums += Vec3A::new(offset, offset * offset, gap / tolerance);
                }
                Border::Soft(offset) => soft[usize::from(offset.abs() > tolerance)] += 1.0,
                Border::Void(offset) => borders[usize::from(offset.abs() > 1.5 * tolerance)] += 1.0,
                Border::Continues => borders[2] += 1.0,
                Border::Crease => borders[3] += 1.0,
                Border::Hidden => borders[4] += 1.0,
                Border::Absent => borders[5] += 1.0,
                Border::Unknown => borders[6] += 1.0,
            }
            // Opposite directions differ in both signs.
            let signs = usize::from(outward.x < 0.0) + 2 * usize::from(outward.y < 0.0);
            let side = &mut sides[signs + 4 * usize::from(outward.x.abs() < outward.y.abs())];
            side[0] +=
                f32::from(matches!(border, Border::Edge(..) | Border::Soft(_) | Border::Void(_) | Border::Crease));
            side[1] += 1.0;
        }
        let (count, means) = (contour.len().max(1) as f32, sums / edges.iter().sum::<f32>().max(1.0));
        let ends = |side: usize| sides[side][0] > 0.3 * sides[side][1];
        let closure =
            [(0..8).filter(|&side| ends(side)).count(), (0..8).filter(|&side| ends(side) && ends(side ^ 3)).count()];
        let present = sides.iter().filter(|side| side[1] > 0.0).count().max(1);
        Self {
            edges: edges.map(|own| own / count),
            soft: soft.map(|own| own / count),
            edge_offsets: [means.x, (means.y - means.x * means.x).max(0.0).sqrt(), means.z],
            borders: borders.map(|own| own / count),
            closure: closure.map(|own| own as f32 / present as f32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From depths behind the contour, in steps.
    fn border(rises: [f32; 11]) -> Border {
        Profile { depths: rises.map(|rise| 500.0 + rise), step: 1.0, depth: 500.0, noise: 0.05 }.border()
    }

    #[test]
    fn each_kind_of_border_is_told() {
        const GAP: f32 = f32::NAN;
        assert_eq!(border([0., 0., 0., 0., 0., 0., 0., 0., 20., 20., 20.]), Border::Edge(2.5, 0.0));
        assert_eq!(border([0., 0., 0., 0., GAP, GAP, GAP, GAP, 20., 20., 20.]), Border::Edge(0.0, 4.0));
        assert_eq!(border([0., 0., 0., 0., GAP, GAP, GAP, GAP, GAP, GAP, GAP]), Border::Void(-1.5));
        assert!(
            matches!(border([0., 0., 0., 0., 0., 1., 2., 3., 3., 3., 3.]), Border::Soft(offset) if (offset - 0.5).abs() < 1e-3)
        );
        assert_eq!(border([-10., -8., -6., -4., -2., 0., 2., 4., 6., 8., 10.]), Border::Continues);
        assert_eq!(border([0., 0., 0., 0., 0., 0., -1., -2., -3., -4., -5.]), Border::Crease);
        assert_eq!(
            [border([-30.0; 11]), border([30.0; 11]), border([GAP; 11])],
            [Border::Hidden, Border::Absent, Border::Unknown]
        );
    }
}
