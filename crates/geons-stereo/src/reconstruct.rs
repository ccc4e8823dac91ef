//! From two photos and a calibration to their matches.

use std::path::Path;

use geons_io::{Calibration, CameraSource, Photo, StereoRig};
use geons_surface::Control;

use crate::{Error, Matches, Pair, Reconstruction, Result, StereoOptions, Survey, rigs};

/// Below this share of sure matches, the images are also tried the other way round, and out of line.
const DOUBTFUL_COVERAGE: f32 = 0.35;
/// Below this share, they may all be chance.
const LEAST_COVERAGE: f32 = 0.03;
/// One reading of a pair is clearly better than another if it covers this many times as much.
const CLEARLY_BETTER: f32 = 1.3;
/// The images are taken as rectified, not raw, if that covers this many times as much.
const BETTER_AS_RECTIFIED: f32 = 1.01;

/// Reads a pair and its calibration, which may be in several files, and matches it.
pub fn read(
    [left, right]: [&Path; 2],
    cameras: &[CameraSource],
    options: &StereoOptions,
    control: &Control,
) -> Result<Reconstruction> {
    let files: Vec<&Path> = cameras.iter().filter_map(CameraSource::file).collect();
    let calibration = match cameras {
        [CameraSource::Given(camera)] => Calibration { cameras: vec![(**camera).clone()], ..Calibration::default() },
        _ if files.is_empty() || files.len() < cameras.len() => return Err(Error::NoCalibration.in_file(left)),
        _ => Calibration::read(&files)?,
    };
    let photos = rayon::join(|| Photo::read(left), || Photo::read(right));
    reconstruct(photos.0?, &photos.1?, &calibration, options, control).map_err(|error| {
        let blames_calibration = matches!(
            error,
            Error::Scan(_) | Error::NoBaseline | Error::NeedlessBaseline | Error::NotSideBySide | Error::RowsApart(_)
        );
        error.in_file(files.first().filter(|_| blames_calibration).unwrap_or(&left))
    })
}

/// Matches a pair that is already in memory. `left` is the photo of the camera on the left.
pub fn reconstruct(
    left: Photo,
    right: &Photo,
    calibration: &Calibration,
    options: &StereoOptions,
    control: &Control,
) -> Result<Reconstruction> {
    options.check()?;
    if left == *right {
        return Err(Error::SameImage);
    }
    let (rigs, search) =
        (rigs::candidates(calibration, left.size(), options)?, Search { calibration, options, control });
    let surveys: Vec<Started> = rigs.iter().map(|rig| search.begin([&left, right], rig)).collect::<Result<_>>()?;
    let coverage = surveys.iter().map(|started| started.survey.coverage()).fold(0.0, f32::max);
    if coverage < DOUBTFUL_COVERAGE {
        let is_better = |other: f32| other > CLEARLY_BETTER * coverage + LEAST_COVERAGE;
        if rigs
            .iter()
            .any(|rig| search.begin([right, &left], rig).is_ok_and(|swapped| is_better(swapped.survey.coverage())))
        {
            return Err(Error::Swapped);
        }
        for Started { survey, .. } in surveys.iter().filter(|started| started.survey.coverage() == coverage) {
            let (moved, rows) = survey.best_out_of_line(control)?;
            if is_better(moved) {
                return Err(Error::RowsApart(rows));
            }
        }
    }
    // Within a range that the caller gave, there may well be little to see.
    if coverage < LEAST_COVERAGE && options.nearest.or(options.farthest).is_none() {
        return Err(Error::NoMatch(coverage));
    }

    let mut best: Option<(Matches, &StereoRig)> = None;
    for (Started { survey, is_bounded }, rig) in surveys.into_iter().zip(&rigs) {
        if CLEARLY_BETTER * survey.coverage() >= coverage {
            let matches = if is_bounded { survey.search_all(control) } else { survey.search_found(control) }?;
            let wins =
                |(raw, _): &(Matches, _)| matches.layer.own_coverage > BETTER_AS_RECTIFIED * raw.layer.own_coverage;
            if best.as_ref().is_none_or(wins) {
                best = Some((matches, rig));
            }
        }
    }
    let (matches, rig) = best.ok_or(Error::NoMatch(coverage))?;
    Ok(Reconstruction::new(left, matches, rig, options.crop))
}

struct Search<'a> {
    calibration: &'a Calibration,
    options: &'a StereoOptions,
    control: &'a Control,
}

struct Started {
    survey: Survey,
    /// Whether the caller or the calibration has said how near the scene comes.
    is_bounded: bool,
}

impl Search<'_> {
    fn begin(&self, photos: [&Photo; 2], rig: &StereoRig) -> Result<Started> {
        let [left, right] = photos.map(Photo::size);
        if rig.first.size == rig.second.size && left != right {
            return Err(Error::UnequalSizes(left, right));
        }
        let (pair, &StereoOptions { nearest, farthest, .. }) = (Pair::new(photos, rig)?, self.options);
        let possible = pair.range_between(nearest.unwrap_or(0.0), farthest.unwrap_or(f64::INFINITY));
        let calibrated_width = rig.first.size.map_or(left.width, |size| size.width);
        // A count that spans most of the image says nothing.
        let count = self.calibration.disparities.filter(|&count| count <= calibrated_width / 2);
        let stated = count
            .filter(|_| nearest.is_none() && pair.rectification().is_identity)
            .map(|count| *possible.start().max(&0)..=(count * left.width).div_ceil(calibrated_width) as i32);
        let is_bounded = nearest.is_some() || stated.is_some();
        Ok(Started { survey: pair.survey(stated.unwrap_or(possible), self.control)?, is_bounded })
    }
}
