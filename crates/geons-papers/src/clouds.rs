//! From rendered images to labelled clouds, through the stereo matcher or structure from motion.

use std::path::Path;

use geons_detect::cut_out::heaviest_heap_within;
use geons_error::{Error, Result};
use geons_io::{Calibration, ReadOptions, Scan, write_json, write_labels_npy, write_ply};
use geons_photos::{Distance, NamedPhoto, PhotoOptions};
use geons_stereo::StereoOptions;
use geons_surface::{Control, Draw, PointTree, points_on_mesh};
use geons_train::{LabelledScene, LabelledScenes};
use glam::Vec3;

use crate::files::save;
use crate::scenes::{BASELINE, Paper, SENSOR, Take, Truth};

/// In metres: how much of the table is kept round the objects, and how near its object a point of a cloud lies.
const MARGIN: f32 = 0.12;
const NEAR: f32 = 0.006;
/// A cloud is thinned to about this many points, to spare the disk.
const MOST_POINTS: usize = 80_000;

/// A take's cloud, which is kept in `folder` as a labelled scene; `None` if the front end refused its images.
pub(crate) fn cloud(
    paper: Paper,
    index: usize,
    seed: u64,
    folder: &Path,
    control: &Control,
) -> Result<Option<LabelledScene>> {
    let [scan, labels, list] = [("scans", "ply"), ("truth", "npy"), ("truth", "json")]
        .map(|(part, kind)| folder.join(format!("{part}/{index:03}.{kind}")));
    // The list is written last, so it marks a take as done.
    if !list.is_file() {
        let mut take = Take::new(paper, index, seed);
        let (truth, made) =
            if paper == Paper::Matching { by_stereo(&mut take, control)? } else { by_photos(&mut take, control)? };
        if let Some((cloud, mut own)) = made {
            let cloud = thinned(cloud, &take);
            let mut points = cloud.points.iter();
            own.retain(|_| points.next().is_some_and(|point| point.is_finite()));
            save(&scan, |out| write_ply(out, &cloud, None))?;
            save(&labels, |out| write_labels_npy(out, &own))?;
        }
        save(&list, |out| write_json(out, &truth))?;
    }
    let scenes = scan.is_file().then(|| LabelledScenes::open(folder, &ReadOptions::default())).transpose()?;
    scenes.flatten().map(|scenes| scenes.read(&scan)).transpose()
}

type Made = (Truth, Option<(Scan, Vec<i32>)>);

/// Labelled by boxes in the left image, as in the paper.
fn by_stereo(take: &mut Take, control: &Control) -> Result<Made> {
    let shots = take.photograph();
    let (truth, calibration) =
        (take.truth(&shots[0].truth), Calibration { cameras: vec![Take::camera()], ..Default::default() });
    let options = StereoOptions { baseline: Some(BASELINE.into()), ..StereoOptions::default() };
    let scan =
        geons_stereo::reconstruct(shots[0].photo.clone(), &shots[1].photo, &calibration, &options, control)?.scan();
    let holds = |object: usize, pixel: usize| {
        let (x, y) = ((pixel % SENSOR.width) as f32, (pixel / SENSOR.width) as f32);
        truth.objects[object]
            .in_image
            .is_some_and(|[left, top, right, bottom]| (left..=right).contains(&x) && (top..=bottom).contains(&y))
    };
    let labels = heaviest_heap_within(&scan, truth.objects.len(), holds);
    Ok((truth, Some((scan, labels))))
}

/// Scaled by the true distance between two cameras, and labelled by the nearest true surface.
fn by_photos(take: &mut Take, control: &Control) -> Result<Made> {
    let shots = take.photograph();
    let (truth, names) = (take.truth(&shots[0].truth), [0, shots.len() - 1].map(|number| number.to_string()));
    let photos = shots.into_iter().enumerate().map(|(number, shot)| NamedPhoto::new(number.to_string(), shot.photo));
    let options = PhotoOptions {
        distance: Some(Distance { photos: names, metres: truth.distance.into() }),
        ..Default::default()
    };
    let scan = match geons_photos::reconstruct(&photos.collect::<Vec<_>>(), &options, control) {
        Ok(made) => made.scan,
        Err(geons_photos::Error::Cancelled(cancelled)) => return Err(Error::Cancelled(cancelled)),
        Err(_) => return Ok((truth, None)),
    };
    let surfaces = take.scene.objects.iter().zip(0..).flat_map(|(mesh, label)| {
        let points = points_on_mesh(&mesh.clone().transformed(take.cameras[0]).into(), 8000).points;
        points.into_iter().map(move |point| (point, label))
    });
    let (places, owners): (Vec<Vec3>, Vec<i32>) = surfaces.unzip();
    let scene_from_scan = take.cameras[0].inverse();
    let label = |(&point, [nearest]): (&Vec3, [u32; 1])| {
        let distance = point.distance(places[nearest as usize]);
        if distance < NEAR.min(scene_from_scan.transform_point3(point).y) { owners[nearest as usize] } else { -1 }
    };
    let labels = scan.points.iter().zip(PointTree::new(&places).nearest(&scan.points)).map(label).collect();
    Ok((truth, Some((scan, labels))))
}

/// With points that are far from the objects, or too many, made invalid.
fn thinned(mut scan: Scan, take: &Take) -> Scan {
    let bounds = take.scene.objects.iter().map(geons_sim::Mesh::bounds);
    let (low, high) = bounds.fold((Vec3::MAX, Vec3::MIN), |(low, high), own| (low.min(own.0), high.max(own.1)));
    let scene_from_scan = take.cameras[0].inverse();
    let is_near = |point: &Vec3| {
        let place = scene_from_scan.transform_point3(*point);
        place.cmpgt(low - MARGIN).all() && place.cmplt(high + MARGIN).all()
    };
    let (near, mut rng) = (scan.points.iter().filter(|point| is_near(point)).count(), fastrand::Rng::with_seed(0));
    scan.points
        .iter_mut()
        .filter(|point| !is_near(point) || rng.index(near) >= MOST_POINTS)
        .for_each(|point| *point = Vec3::NAN);
    scan
}
