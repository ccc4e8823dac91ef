//! The frame and the unit in which a model is reported.

use geons_surface::statistics::median;
use glam::DVec3;

use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::sparse::Model;
use crate::view::View;
use crate::{Distance, PhotoOptions};

/// Given cameras further than this from zero are measured from the first, so that `f32` keeps their detail.
const FAR: f64 = 1024.0;

/// Moves and scales the model, and gives the origin that it is then measured from.
///
/// Given cameras keep their frame. Otherwise it is the first camera's, and the median point is one unit from its
/// photos.
pub fn settle(model: &mut Model, views: &[View], options: &PhotoOptions) -> Result<DVec3> {
    let first = model.cameras.placed().next().map(|(_, pose)| *pose).unwrap_or_default();
    let poses = &model.cameras.poses;
    let ranges = model
        .points()
        .filter_map(|(point, track)| Some(poses[track.fitting().next()?.photo]?.center.distance(point) as f32));
    let range = f64::from(median(ranges).unwrap_or(1.0));
    let is_given = options.given_cameras.is_some();
    let scale = match &options.distance {
        Some(distance) => distance.metres / baseline(model, views, distance, range)?,
        None if is_given => 1.0,
        None => 1.0 / range,
    };
    let origin = if is_given && first.center.length() > FAR * range { first.center } else { DVec3::ZERO };
    let frame = if is_given { Pose { center: origin, ..Pose::default() } } else { first };
    for pose in model.cameras.poses.iter_mut().flatten() {
        *pose =
            Pose { rotation: pose.rotation * frame.rotation.transpose(), center: frame.to_camera(pose.center) * scale };
    }
    model
        .tracks
        .iter_mut()
        .flat_map(|track| &mut track.point)
        .for_each(|point| *point = frame.to_camera(*point) * scale);
    Ok(origin * scale)
}

/// Between the two cameras, in the model's own unit.
fn baseline(model: &Model, views: &[View], Distance { photos, .. }: &Distance, range: f64) -> Result<f64> {
    let center = |name: &String| {
        let pose = views.iter().position(|view| view.name == *name).and_then(|photo| model.cameras.poses[photo]);
        pose.map(|pose| pose.center).ok_or_else(|| Error::BadDistance(format!("{name:?} could not be placed")))
    };
    let baseline = center(&photos[0])?.distance(center(&photos[1])?);
    if baseline < 0.01 * range {
        return Err(Error::BadDistance(format!("{:?} and {:?} were taken from one spot", photos[0], photos[1])));
    }
    Ok(baseline)
}

impl Distance {
    /// Before the work, so that a mistake costs no time.
    pub(crate) fn check(&self, names: &[String]) -> Result<()> {
        let fault = if let Some(name) = self.photos.iter().find(|name| !names.contains(name)) {
            format!("no photo is named {name:?}")
        } else if self.photos[0] == self.photos[1] {
            format!("{:?} is named twice", self.photos[0])
        } else if !(1e-6..=1e6).contains(&self.metres) {
            format!("{} m is no distance between two photos", self.metres)
        } else {
            return Ok(());
        };
        Err(Error::BadDistance(fault))
    }
}
