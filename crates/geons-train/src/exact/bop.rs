//! Frames with true poses in the layout of *BOP: Benchmark for 6D Object Pose Estimation*. Its lengths are millimetres.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use geons_detect::exact::KnownPart;
use geons_detect::{Detector, FindOptions, Object};
use geons_error::{Error, Result};
use geons_exact::ExactPart;
use geons_io::{CameraSource, ReadOptions, Unit, read, read_json, visible_entries};
use geons_surface::Control;
use geons_surface::statistics::median;
use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::read::read_parts;
use crate::examples::Examples;
use crate::progress::each;
use crate::tally::SceneScores;

/// A part that shows less than this share of itself is not owed.
const LEAST_VISIBLE: f32 = 0.4;

/// A folder with `models/obj_NNNNNN.ply`, and scenes in `test*/` that each have `depth/`, `scene_camera.json` and
/// `scene_gt.json`.
#[derive(Clone, Debug)]
pub struct BopFolder {
    folder: PathBuf,
    scenes: Vec<PathBuf>,
}

/// How a model's exact parts do on a [`BopFolder`]. Lengths are metres.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PoseScores {
    /// A find is right if its part and its pose are.
    #[serde(flatten)]
    pub scores: SceneScores,
    /// The median of the right finds' mean errors.
    pub median_error: Option<f32>,
    /// One for each find.
    pub poses: Vec<PoseError>,
}

/// One find beside the nearest true pose of its part. The errors are `None` if the frame has none left.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PoseError {
    /// The depth image, under the folder.
    pub file: String,
    /// The find's.
    pub category: String,
    /// The find's.
    pub probability: f32,
    /// Whether the greatest error is under a tenth of the diameter.
    pub is_right: bool,
    /// The mean distance between the two posed surfaces, which no symmetry changes.
    pub mean_error: Option<f32>,
    /// The greatest.
    pub greatest_error: Option<f32>,
    /// The distance between the middles of their boxes.
    pub center_error: Option<f32>,
    /// Whether it counts: it is wrong, or on a part that is owed.
    #[serde(skip)]
    counts: bool,
}

#[derive(Deserialize)]
#[expect(non_snake_case, reason = "the names are the format's")]
struct TruePose {
    obj_id: u32,
    cam_R_m2c: [f64; 9],
    cam_t_m2c: [f64; 3],
}

#[derive(Deserialize)]
struct Visibility {
    visib_fract: f32,
}

/// A depth image, and its true poses, each with whether it is owed.
type Labelled = (PathBuf, Vec<(TruePose, bool)>);

impl BopFolder {
    /// `None` if `folder` has no scene with true poses.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let is_test = |path: &PathBuf| {
            path.is_dir() && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"test"))
        };
        let mut scenes = Vec::new();
        for split in visible_entries(folder)?.into_iter().filter(is_test) {
            scenes.extend(visible_entries(&split)?.into_iter().filter(|scene| scene.join("scene_gt.json").is_file()));
        }
        Ok((!scenes.is_empty()).then(|| Self { folder: folder.to_owned(), scenes }))
    }

    /// The number in a name such as `obj_000005.ply`, with any folders before it.
    pub fn id_in(name: &str) -> Option<u32> {
        Path::new(name).file_stem()?.to_str()?.strip_prefix("obj_")?.parse().ok()
    }

    /// Its meshes, as exact parts.
    pub fn parts(&self) -> Result<Examples> {
        let folder = ["models", "models_cad", "models_eval"]
            .map(|name| self.folder.join(name))
            .into_iter()
            .find(|path| path.is_dir());
        let mut meshes = visible_entries(&folder.unwrap_or(self.folder.join("models")))?;
        meshes.retain(|path| {
            path.extension().is_some_and(|own| own == "ply") && Self::id_in(&path.to_string_lossy()).is_some()
        });
        read_parts(&meshes, Some(Unit::Millimetre))
    }

    /// Searches each frame. The detector's parts are known by their files' names.
    pub fn score(&self, detector: &Detector, options: &FindOptions, control: &Control) -> Result<PoseScores> {
        let parts: BTreeMap<u32, &KnownPart> =
            detector.exact().parts.iter().filter_map(|own| Some((Self::id_in(&own.name)?, own))).collect();
        if parts.is_empty() {
            return Err(Error::BadSetting(
                "the model has no exact part from a file with a name such as obj_000001.ply".into(),
            ));
        }
        let frames: Vec<Labelled> = self
            .scenes
            .iter()
            .map(|scene| frames_of(scene))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        let search = |(path, truth): &Labelled| -> Result<Vec<PoseError>> {
            let camera = path.ancestors().nth(2).map(|scene| CameraSource::File(scene.join("scene_camera.json")));
            let scan = read(path, &ReadOptions { camera, ..ReadOptions::default() })?;
            let found = detector.find(&scan, options, &control.silent()).map_err(|cause| cause.in_file(path))?;
            let (file, mut left) =
                (path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy(), Vec::from_iter(truth));
            Ok(found.objects.iter().filter_map(|object| compared(object, &file, &parts, &mut left)).collect())
        };
        let mut poses = Vec::new();
        // A few at a time, since a thread that waits takes up another frame.
        for (done, few) in frames.chunks(8).enumerate() {
            control.report("scoring frames", 8 * done, frames.len())?;
            each(&control.silent(), "", few, |frame| Ok(search(frame)))?
                .into_iter()
                .try_for_each(|own| own.map(|own| poses.extend(own)))?;
        }

        let mut counts = BTreeMap::<String, [usize; 3]>::new();
        for pose in poses.iter().filter(|pose| pose.counts) {
            let [right, reported, _] = counts.entry(pose.category.clone()).or_default();
            (*right, *reported) = (*right + usize::from(pose.is_right), *reported + 1);
        }
        let owed =
            frames.iter().flat_map(|frame| &frame.1).filter(|own| own.1).filter_map(|own| parts.get(&own.0.obj_id));
        owed.for_each(|part| counts.entry(part.category.clone()).or_default()[2] += 1);
        let median_error =
            median(poses.iter().filter(|pose| pose.is_right && pose.counts).filter_map(|pose| pose.mean_error));
        Ok(PoseScores { scores: SceneScores::of(counts), median_error, poses })
    }
}

fn frames_of(scene: &Path) -> Result<Vec<Labelled>> {
    let (poses, info) =
        (read_json::<BTreeMap<u32, Vec<TruePose>>>(&scene.join("scene_gt.json"))?, scene.join("scene_gt_info.json"));
    let seen: BTreeMap<u32, Vec<Visibility>> = if info.is_file() { read_json(&info)? } else { BTreeMap::new() };
    let labelled = |(frame, poses): (u32, Vec<TruePose>)| {
        let is_owed = |index: usize| {
            seen.get(&frame).and_then(|all| all.get(index)).is_none_or(|own| own.visib_fract >= LEAST_VISIBLE)
        };
        let [png, tiff] = ["png", "tif"].map(|extension| scene.join("depth").join(format!("{frame:06}.{extension}")));
        (
            if tiff.is_file() { tiff } else { png },
            poses.into_iter().enumerate().map(|(index, own)| (own, is_owed(index))).collect(),
        )
    };
    Ok(poses.into_iter().map(labelled).collect())
}

/// A find that is right takes its true pose out of those that are `left`. `None` if it is of no part of the folder.
fn compared(
    object: &Object,
    file: &str,
    parts: &BTreeMap<u32, &KnownPart>,
    left: &mut Vec<&(TruePose, bool)>,
) -> Option<PoseError> {
    let fit = object.fit.as_ref()?;
    let (&id, known) = parts.iter().find(|own| own.1.name == fit.example)?;
    let of_part =
        |camera_from_example: DAffine3| (camera_from_example * known.part_from_example.inverse()).as_affine3a();
    let found = of_part(DAffine3::from_mat4(fit.scene_from_example));
    let errors = left.iter().enumerate().filter(|(_, own)| own.0.obj_id == id).map(|(index, (truth, _))| {
        let turn = DMat3::from_cols_array(&truth.cam_R_m2c).transpose();
        let truth = of_part(DAffine3::from_mat3_translation(turn * 1e-3, DVec3::from(truth.cam_t_m2c) * 1e-3));
        let distances: Vec<f32> = known.part.distances_between(truth, found).collect();
        let (mean, greatest) =
            (distances.iter().sum::<f32>() / distances.len() as f32, distances.into_iter().fold(0.0, f32::max));
        (index, [mean, greatest, truth.translation.distance(found.translation)])
    });
    let nearest = errors.min_by(|a, b| a.1[1].total_cmp(&b.1[1]));
    let taken = nearest.filter(|own| own.1[1] < ExactPart::RIGHT * known.part.diameter).map(|own| left.remove(own.0));
    let [mean_error, greatest_error, center_error] = [0, 1, 2].map(|index| nearest.map(|own| own.1[index]));
    let (file, category, probability) = (file.into(), known.category.clone(), object.probability);
    let (is_right, counts) = (taken.is_some(), taken.is_none_or(|own| own.1));
    Some(PoseError { file, category, probability, is_right, mean_error, greatest_error, center_error, counts })
}
