//! What a frame says of one pose: agreement, free space, occlusion, outline and support.

use geons_surface::statistics::Axes;
use glam::{Affine3A, Mat3A, Vec2, Vec3A};

use crate::frame::Frame;
use crate::outline::OutlineFeatures;
use crate::part::ExactPart;
use crate::refine::{GRAZING, Points, Probe};

geons_learn::features! {
    /// Shares are of the points that the camera would see. Gaps are in [tolerances](tolerance).
    pub struct FitFeatures {
        /// The shares of the surface with a gap under 0.25, 0.5, 1 and 2.
        pub agreeing: [f32; 4],
        /// The shares that have something before them by 2 to 4, by 4 to 10, and by more.
        pub covered: [f32; 3],
        /// The same that the camera saw through.
        pub seen_through: [f32; 3],
        /// The shares with no depth that face the camera, that are steep, and that are outside the image.
        pub missing: [f32; 3],
        /// Off the rim, of the points that are not hidden and have a depth: the shares with a gap under 0.5 and under 1,
        /// that are seen through, and that are covered by 2 to 4. Then those points' own share.
        pub core: [f32; 5],
        /// The roots of the shares that tell its flips apart and that are seen through, agree, are hidden, and have no
        /// depth. A few such points decide between poses that agree in all else.
        pub telling: [f32; 4],
        /// The greatest share that is seen through in any of 4 × 4 blocks, and the share of the blocks that agree.
        pub blocks: [f32; 2],
        /// Of the agreeing points: the shares whose seen normals are within 15° and 35°.
        pub aligned: [f32; 2],
        /// Of them, the share that lies on a plane that is too large to be the part's.
        pub on_backdrop: f32,
        /// The logarithms of their normals' two smaller moments: how well they fix the pose.
        pub spread: [f32; 2],
        /// What the frame shows along its contour.
        pub outline: OutlineFeatures,
        /// How deep it lies in a large plane beside it, and the share of it that does. Where it floats, the first is
        /// negative.
        pub sunk: [f32; 2],
        /// Logarithms, over the diameter: of the noise, the waviness, a pixel's width and the root of its image's area.
        pub scales: [f32; 4],
        /// Of the diameter in metres. A sensor's faults have their own sizes.
        pub log_diameter: f32,
    }
}

/// The gap that counts as agreement, for a part at this depth.
#[inline]
pub(crate) fn tolerance(frame: &Frame, diameter: f32, depth: f32) -> f32 {
    let (noise, waviness) = (frame.backdrop.noise(depth), frame.backdrop.waviness(depth));
    Vec3A::new(1.5 * noise + 2.0 * waviness, 0.011 * diameter, 0.6 * frame.image.pixel_width(depth)).length()
}

impl FitFeatures {
    /// `area` is that of the part's image. `agrees` is told of each pixel that agrees.
    pub(crate) fn of(
        frame: &Frame,
        part: &ExactPart,
        pose: &Affine3A,
        points: Points,
        area: f32,
        mut agrees: impl FnMut((usize, usize)),
    ) -> Self {
        let (Frame { image, backdrop }, depth, diameter) = (frame, pose.translation.z, part.diameter);
        let tolerance = tolerance(frame, diameter, depth);
        let (mut agreeing, mut covered, mut seen_through, mut missing) = ([0.0; 4], [0.0; 3], [0.0; 3], [0.0; 3]);
        let (mut aligned, mut on_backdrop, mut normals, mut blocks) = ([0.0; 3], 0.0, Mat3A::ZERO, [[0.0; 3]; 16]);
        let (middle, pixels) = (image.project(pose.translation), diameter / image.pixel_width(depth));
        let (every, stride) = (points.surface.len().div_ceil(200), (0.035 * pixels).round().max(1.0));
        let (mut core, mut telling) = ([0.0; 5], [0.0; 4]);
        for (index, (point, mark)) in points.surface.iter().zip(points.marks).enumerate() {
            let probe = Probe::new(frame, pose, point);
            let gap = probe.gap() / tolerance;
            let verdict = if gap.is_nan() { 3 } else { usize::from(gap > -2.0) + usize::from(gap > 2.0) };
            telling[verdict] += f32::from(mark.telling) / 255.0;
            let Some(pixel) = probe.pixel.filter(|_| !gap.is_nan() && probe.cosine > 0.0) else {
                missing[if probe.pixel.is_none() { 2 } else { usize::from(probe.cosine < 2.0 * GRAZING) }] += 1.0;
                continue;
            };
            let at = Vec2::new(pixel.0 as f32, pixel.1 as f32);
            let block = ((at - middle) * (5.0 / pixels) + 2.0).clamp(Vec2::ZERO, Vec2::splat(3.0)).as_uvec2();
            let block = &mut blocks[(4 * block.y + block.x) as usize];
            block[0] += 1.0;
            if !mark.is_rim && gap < 4.0 {
                let tests = [gap.abs() < 0.5, gap.abs() < 1.0, gap < -2.0, gap > 2.0, true];
                core.iter_mut().zip(tests).for_each(|(count, holds)| *count += f32::from(holds));
            }
            if gap.abs() >= 2.0 {
                let bin = usize::from(gap.abs() > 4.0) + usize::from(gap.abs() > 10.0);
                *if gap > 0.0 { &mut covered[bin] } else { &mut seen_through[bin] } += 1.0;
                block[1] += f32::from(gap < 0.0);
                continue;
            }
            agrees(pixel);
            agreeing
                .iter_mut()
                .zip([0.25, 0.5, 1.0, 2.0])
                .for_each(|(count, limit)| *count += f32::from(gap.abs() < limit));
            block[2] += f32::from(gap.abs() < 1.0);
            if index < points.surface.len() / every {
                let across = |way: Vec2| image.point_at(at + way * stride) - image.point_at(at - way * stride);
                let cosine = across(Vec2::Y).cross(across(Vec2::X)).normalize().dot(probe.normal);
                aligned =
                    [aligned[0] + f32::from(cosine > 0.966), aligned[1] + f32::from(cosine > 0.82), aligned[2] + 1.0];
                on_backdrop += f32::from(backdrop.holds(pixel, image.point_at(at), diameter));
                normals += Mat3A::from_cols(
                    probe.normal * probe.normal.x,
                    probe.normal * probe.normal.y,
                    probe.normal * probe.normal.z,
                );
            }
        }

        let (count, tested) = (points.surface.len().max(1) as f32, aligned[2].max(1.0));
        let moments = Axes::of(glam::Mat3::from(normals / tested).as_dmat3()).values;
        let blocks = blocks.iter().filter(|block| block[0] > 0.025 * count);
        let worst_block = blocks.clone().map(|block| block[1] / block[0]).fold(0.0, f32::max);
        let good_blocks =
            blocks.clone().filter(|block| block[2] > 0.6 * block[0]).count() as f32 / blocks.count().max(1) as f32;
        let lengths = [backdrop.noise(depth), backdrop.waviness(depth), image.pixel_width(depth), area.sqrt()];
        Self {
            agreeing: agreeing.map(|own| own / count),
            covered: covered.map(|own| own / count),
            seen_through: seen_through.map(|own| own / count),
            missing: missing.map(|own| own / count),
            core: std::array::from_fn(|index| core[index] / if index < 4 { core[4].max(1.0) } else { count }),
            telling: telling.map(|own| (own / count).sqrt()),
            blocks: [worst_block, good_blocks],
            aligned: [aligned[0] / tested, aligned[1] / tested],
            on_backdrop: on_backdrop / tested,
            spread: [moments[0], moments[1]].map(|moment| (moment + 0.003).ln()),
            outline: OutlineFeatures::of(frame, pose, points.contour, tolerance, diameter),
            sunk: sunk(frame, part, pose, points, tolerance),
            scales: lengths.map(|length| (length / diameter + 5e-4).ln()),
            log_diameter: diameter.clamp(0.05, 0.35).ln(),
        }
    }

    /// The share of its image that it explains, less what contradicts it. Times the image's area, it ranks rival poses.
    pub(crate) fn merit(&self) -> f32 {
        let explained = self.agreeing.iter().sum::<f32>() / 4.0 * (1.0 - self.on_backdrop);
        let OutlineFeatures { edges, soft, borders, .. } = self.outline;
        let outline = edges[0] + 0.5 * edges[1] + soft[0] - borders[2];
        explained + 0.25 * outline
            - 0.75 * (self.seen_through.iter().sum::<f32>() + 2.0 * self.core[2] * self.core[4])
            - 0.3 * self.covered[0]
            + self.telling[1].powi(2)
            - 2.0 * self.telling[0].powi(2)
    }
}

/// The feature `sunk`, for the plane that it is deepest in among those that are seen beside it.
fn sunk(frame: &Frame, part: &ExactPart, pose: &Affine3A, points: Points, tolerance: f32) -> [f32; 2] {
    let mut planes: Vec<(u32, Vec3A, f32, f32)> = Vec::new();
    for point in points.contour.iter().take(32) {
        let place = pose.transform_point3a((point.position + point.normal * 0.08 * part.diameter).into());
        let pixel = frame.image.pixel_at(frame.image.project(place));
        let Some((index, plane, offset)) = pixel.and_then(|pixel| frame.backdrop.plane_near(pixel, part.diameter))
        else {
            continue;
        };
        let height = (plane.normal.dot(place) - offset).abs();
        match planes.iter_mut().find(|own| own.0 == index) {
            Some(own) if height < own.3 => (own.2, own.3) = (offset, height),
            Some(_) => {}
            None => planes.push((index, plane.normal, offset, height)),
        }
    }
    let depth_in = |(_, normal, offset, _): (u32, Vec3A, f32, f32)| {
        let (down, level) = (pose.matrix3.transpose() * -normal, offset - normal.dot(pose.translation));
        let under = |point: &geons_shapes::OrientedPoint| (down.dot(point.position.into()) + level) / tolerance;
        // A plane that has what is seen of the part behind it stands before it, as the near wall of a bin does.
        let seen = points.surface.iter().take(32);
        let is_support = 4 * seen.clone().filter(|point| under(point) > 2.0).count() < seen.len();
        let some = part.field.points.iter().take(100).map(under);
        is_support.then(|| {
            [some.clone().fold(-8.0, f32::max).min(12.0), some.filter(|&depth| depth > 2.0).count() as f32 / 100.0]
        })
    };
    planes.into_iter().filter_map(depth_in).max_by(|a, b| a[0].total_cmp(&b[0])).unwrap_or([-8.0, 0.0])
}
