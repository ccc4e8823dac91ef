//! Between the stored types and those that the code works with. `None` is given for what no release has written.

use geons_detect::Settings;
use geons_io::{Scan, Station};
use geons_train::{Accuracy, Example, Examples, MOST_SCENES, TrainOptions, Tuning};
use glam::Vec3;

use super::stored::{
    HYPERPARAMETERS, METHODS, StoredExactness, StoredExample, StoredExamples, StoredOptions, StoredScan,
    StoredSettings, StoredTuning,
};

impl StoredOptions {
    pub(super) fn of(options: &TrainOptions) -> Self {
        Self {
            method: index_in(&METHODS, options.method),
            settings: stored_settings(&options.settings),
            scenes: options.scenes.map(|scenes| scenes as u64),
            seed: options.seed,
        }
    }

    pub(super) fn restored(self) -> Option<TrainOptions> {
        Some(TrainOptions {
            method: METHODS.get(self.method as usize)?.parse().ok()?,
            settings: restored_settings(self.settings)?,
            tune: None,
            scenes: self.scenes.map(|scenes| scenes.clamp(1, MOST_SCENES as u64) as usize),
            seed: self.seed,
        })
    }
}

impl StoredTuning {
    pub(super) fn of(tuning: &Tuning) -> Self {
        let [before, after] = [tuning.before, tuning.after].map(|own| [own.cross_validated, own.unseen]);
        let (generations, gpu) = (tuning.generations as u64, tuning.gpu.clone());
        Self { settings: stored_settings(&tuning.settings), before, after, generations, gpu }
    }

    pub(super) fn restored(self) -> Option<Tuning> {
        let [before, after] =
            [self.before, self.after].map(|[cross_validated, unseen]| Accuracy { cross_validated, unseen });
        let generations = self.generations.try_into().ok()?;
        Some(Tuning { settings: restored_settings(self.settings)?, before, after, generations, gpu: self.gpu })
    }
}

impl StoredExamples {
    pub(super) fn of(examples: &Examples) -> Self {
        let stored = |example: &Example| StoredExample {
            name: example.name.clone(),
            scan: StoredScan::of(&example.scan),
            was_cut_out: example.was_cut_out,
            category: example.category as u32,
            file_unit: example.file_unit,
        };
        Self {
            categories: examples.categories().to_vec(),
            objects: examples.objects().iter().map(stored).collect(),
            background: examples.background().iter().map(StoredScan::of).collect(),
        }
    }

    pub(super) fn restored(self, exactness: StoredExactness) -> Option<Examples> {
        let objects = self.objects.into_iter().zip(exactness.into_iter().chain(std::iter::repeat(false)));
        let objects = objects.map(|(StoredExample { name, scan, was_cut_out, category, file_unit }, is_exact)| {
            Example { name, scan: scan.restored(), was_cut_out, category: category as usize, file_unit, is_exact }
        });
        let background = self.background.into_iter().map(StoredScan::restored);
        Examples::from_lists(self.categories, objects.collect(), background.collect())
    }
}

impl StoredScan {
    fn of(scan: &Scan) -> Self {
        Self {
            origin: scan.origin.into(),
            points: scan.points.iter().map(Vec3::to_array).collect(),
            normals: Vec::new(),
            colors: Vec::new(),
            triangles: scan.triangles.clone(),
            grid: None,
            stations: scan.stations.iter().map(|own| (own.first_point as u32, own.viewpoint.into())).collect(),
        }
    }

    fn restored(self) -> Scan {
        let station = |(first, at): (u32, [f32; 3])| Station { first_point: first as usize, viewpoint: at.into() };
        Scan {
            origin: self.origin.into(),
            triangles: self.triangles,
            stations: self.stations.into_iter().map(station).collect(),
            ..Scan::from_points(self.points.into_iter().map(Vec3::from).collect())
        }
    }
}

fn stored_settings(settings: &Settings) -> StoredSettings {
    settings.iter().map(|(name, &value)| (index_in(&HYPERPARAMETERS, name), value)).collect()
}

fn restored_settings(settings: StoredSettings) -> Option<Settings> {
    settings.into_iter().map(|(name, value)| Some((HYPERPARAMETERS.get(name as usize)?.parse().ok()?, value))).collect()
}

fn index_in(names: &[&str], item: impl ToString) -> u32 {
    names.iter().position(|name| *name == item.to_string()).expect("the format has a number for it") as u32
}
