//! From photos to a cloud, stage by stage.

use std::path::Path;

use geons_io::Scan;
use geons_surface::Control;
use geons_surface::statistics::median;
use glam::DVec3;

use crate::error::{Error, Failure, Result};
use crate::input::{file_name, photo_files};
use crate::left_out::{left_out, without_model};
use crate::lenses::{Lenses, camera_of};
use crate::matching::overlapping_pairs;
use crate::sparse::{Model, place_cameras, with_cameras};
use crate::stage::in_parallel;
use crate::view::View;
use crate::{
    LEAST_PHOTOS, LeftOut, MOST_PHOTOS, NamedPhoto, PhotoOptions, PlacedCamera, Reason, Reconstruction, SIDES,
};
use crate::{cloud, dense, frame, known_cameras};

/// From the [`photo_files`] of a folder. One that cannot be read is left out.
pub fn reconstruct_folder(folder: &Path, options: &PhotoOptions, control: &Control) -> Result<Reconstruction> {
    let files = photo_files(folder)?;
    let names: Vec<String> = files.iter().map(|path| file_name(path)).collect();
    from_source(&names, |index| NamedPhoto::read(&files[index]), options, control).map_err(|error| match error {
        Error::Cancelled(_) | Error::Scan(_) => error,
        Error::In { path, cause } => cause.within(folder.join(path)),
        _ => error.within(folder),
    })
}

/// From photos in memory. Where there are many, neighbours in the list should overlap.
pub fn reconstruct(photos: &[NamedPhoto], options: &PhotoOptions, control: &Control) -> Result<Reconstruction> {
    let names: Vec<String> = photos.iter().map(|photo| photo.name.clone()).collect();
    from_source(&names, |index| Ok(photos[index].clone()), options, control)
}

fn from_source(
    names: &[String],
    load: impl Fn(usize) -> Result<NamedPhoto> + Sync,
    options: &PhotoOptions,
    control: &Control,
) -> Result<Reconstruction> {
    let (views, unused) = views(names, load, options, control)?;
    let (lenses, pairs) = (Lenses::of(&views), overlapping_pairs(&views, options.seed, control)?);
    let model = match &options.given_cameras {
        Some(given) => with_cameras(&views, &lenses, &pairs, given.poses(&views)),
        None => place_cameras(&views, &lenses, &pairs, options.seed, control)?,
    };
    let mut model = model.map_err(|failure| without_model(failure, &views, &pairs, unused.clone()))?;
    let left_out = left_out(&views, &pairs, |photo| model.cameras.poses[photo].is_some(), unused);
    let origin = frame::settle(&mut model, &views, options)?;
    let points =
        if options.sparse { cloud::sparse_points(&model) } else { dense::dense_points(&model, &views, control)? };
    let scan = Scan { origin, unscaled: options.distance.is_none(), ..cloud::gathered(&model, points) };
    if scan.points.is_empty() {
        return Err(Error::NoModel { failure: Failure::NoDepth, left_out });
    }
    let (sparse_points, reprojection_error) = (model.points().count(), reprojection_error(&model, &views));
    Ok(Reconstruction { scan, sparse_points, reprojection_error, cameras: cameras(&model, &views, origin)?, left_out })
}

/// The photos that can be used, and the others.
fn views(
    names: &[String],
    load: impl Fn(usize) -> Result<NamedPhoto> + Sync,
    options: &PhotoOptions,
    control: &Control,
) -> Result<(Vec<View>, Vec<LeftOut>)> {
    if !SIDES.contains(&options.longest_side) {
        return Err(Error::BadSide { side: options.longest_side });
    }
    if names.len() > MOST_PHOTOS {
        return Err(Error::TooManyPhotos(names.len()));
    }
    options.distance.iter().try_for_each(|distance| distance.check(names))?;
    let calibration = known_cameras::calibration(options)?;
    let view = |&index: &usize| {
        if options.given_cameras.as_ref().is_some_and(|given| given.of(&names[index]).is_none()) {
            return Err(Reason::NotGiven);
        }
        load(index).and_then(|photo| View::new(photo, options.longest_side)).map_err(|error| Reason::unreadable(&error))
    };
    let (mut views, mut left_out) = (Vec::new(), Vec::new());
    for (view, name) in
        in_parallel("finding features", &Vec::from_iter(0..names.len()), control, view)?.into_iter().zip(names)
    {
        match view {
            Ok(view) => views.push(view),
            Err(reason) => left_out.push(LeftOut { image: name.clone(), reason }),
        }
    }
    views.iter_mut().try_for_each(|view| known_cameras::assign(view, calibration.as_ref(), options))?;
    if views.len() < LEAST_PHOTOS {
        Err(Error::TooFewPhotos { count: views.len(), left_out })
    } else {
        Ok((views, left_out))
    }
}

fn cameras(model: &Model, views: &[View], origin: DVec3) -> Result<Vec<PlacedCamera>> {
    let placed = model.cameras.placed().map(|(photo, pose)| {
        let view = &views[photo];
        let camera = camera_of(view, model.cameras.optics_of(photo)).for_image(view.original)?;
        let camera_from_world = pose.camera_from_world() * glam::DAffine3::from_translation(-origin);
        Ok(PlacedCamera { image: view.name.clone(), camera, camera_from_world })
    });
    placed.collect()
}

fn reprojection_error(model: &Model, views: &[View]) -> f64 {
    let misses = model.points().flat_map(|(point, track)| {
        track.fitting().map(move |seen| {
            let enlargement = views[seen.photo].original.width as f64 / views[seen.photo].extent().x;
            (model.cameras.square_miss(seen, point).sqrt() * seen.spread * enlargement) as f32
        })
    });
    median(misses).map_or(0.0, f64::from)
}
