//! Scenes whose objects are known: `FOLDER/scans/NAME.*` with `FOLDER/truth/NAME.json`.

use std::path::{Path, PathBuf};

use geons_detect::cut_out::heaviest_heap_within;
use geons_error::{Error, Result};
use geons_io::{CameraSource, Format, ReadOptions, Scan, read, read_labels, visible_entries};
use glam::Vec3;
use serde::Deserialize;

/// A folder of labelled scenes.
#[derive(Clone, Debug)]
pub struct LabelledScenes {
    /// The scans' files, sorted.
    pub scans: Vec<PathBuf>,
    /// The caller's, with the folder's `camera.json` if they name no camera.
    pub options: ReadOptions,
    truth: PathBuf,
}

/// One scan with its objects.
pub struct LabelledScene {
    /// As it was read.
    pub scan: Scan,
    /// Of each object; `None` for one of no category.
    pub categories: Vec<Option<String>>,
    /// For each point, an index into `categories` or −1.
    pub labels: Vec<i32>,
}

#[derive(Deserialize)]
struct Truth {
    objects: Vec<TrueObject>,
}

#[derive(Deserialize)]
struct TrueObject {
    category: Option<String>,
    /// Left, top, right and bottom, in pixels.
    #[serde(rename = "box")]
    in_image: Option<[f32; 4]>,
}

impl LabelledScenes {
    /// `None` if `folder` does not have both `scans` and `truth` in it.
    pub fn open(folder: &Path, options: &ReadOptions) -> Result<Option<Self>> {
        let (scans, truth, camera) = (folder.join("scans"), folder.join("truth"), folder.join("camera.json"));
        if !scans.is_dir() || !truth.is_dir() {
            return Ok(None);
        }
        let is_scan = |path: &PathBuf| {
            geons_io::is_scan_file(path) || matches!(Format::of(path), Some(Format::Png | Format::Tiff))
        };
        let files: Vec<PathBuf> = visible_entries(&scans)?.into_iter().filter(is_scan).collect();
        if files.is_empty() {
            return Err(Error::NoScans(scans));
        }
        let camera = options.camera.clone().or(camera.is_file().then_some(CameraSource::File(camera)));
        Ok(Some(Self { scans: files, options: ReadOptions { camera, ..options.clone() }, truth }))
    }

    /// The scan at `path`, with its truth.
    pub fn read(&self, path: &Path) -> Result<LabelledScene> {
        let beside = |extension: &str| self.truth.join(path.with_extension(extension).file_name().unwrap_or_default());
        let (scan, list) = (read(path, &self.options)?, beside("json"));
        let fault = |cause: String| Error::Truth { path: list.clone(), cause };
        let Truth { objects } = geons_io::read_json(&list)?;

        let labels = match ["npz", "npy"].map(beside).into_iter().find(|labels| labels.is_file()) {
            Some(labels) => read_labels(&labels)?,
            None => labels_from_boxes(&scan, &objects).map_err(fault)?,
        };
        if labels.len() != scan.points.len() {
            return Err(fault(format!("there are {} labels for {} points", labels.len(), scan.points.len())));
        }
        if let Some(label) = labels.iter().find(|&&label| label < -1 || label >= objects.len() as i32) {
            return Err(fault(format!("a point has the label {label}, but {} objects are listed", objects.len())));
        }
        Ok(LabelledScene { scan, categories: objects.into_iter().map(|object| object.category).collect(), labels })
    }
}

impl LabelledScene {
    /// The scan with all but one object's points invalid.
    pub fn object(&self, index: usize) -> Scan {
        let points = self
            .scan
            .points
            .iter()
            .zip(&self.labels)
            .map(|(&point, &label)| if label == index as i32 { point } else { Vec3::NAN });
        Scan { origin: self.scan.origin, stations: self.scan.stations.clone(), ..Scan::from_points(points.collect()) }
    }
}

fn labels_from_boxes(scan: &Scan, objects: &[TrueObject]) -> Result<Vec<i32>, String> {
    let boxes: Option<Vec<[f32; 4]>> = objects.iter().map(|object| object.in_image).collect();
    let boxes = boxes.ok_or("there is no .npz or .npy file of labels beside it, and not every object has a \"box\"")?;
    let width = scan.grid.ok_or("boxes in the image need a depth image or an organised cloud")?.width;
    let holds = |object: usize, pixel: usize| {
        let ([left, top, right, bottom], x, y) = (boxes[object], (pixel % width) as f32, (pixel / width) as f32);
        (left..=right).contains(&x) && (top..=bottom).contains(&y)
    };
    let labels = heaviest_heap_within(scan, boxes.len(), holds);
    match (0..boxes.len()).find(|&object| !labels.contains(&(object as i32))) {
        Some(object) => Err(format!("no object lies within the box {:?}", boxes[object])),
        None => Ok(labels),
    }
}
