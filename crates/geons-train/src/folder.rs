//! Reading a folder of examples: `FOLDER/CATEGORY/*`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use geons_detect::cut_out::{MOST_POINTS, cleaned_masks, thinned};
use geons_error::{Error, Result};
use geons_io::{Format, ReadOptions, is_scan_file, read, visible_entries};
use geons_scan::Scan;
use geons_surface::statistics::median;
use geons_surface::{Control, rms_radius};
use rayon::prelude::*;

use crate::examples::{Example, Examples, IN_MILLIMETRES, MOST_EXAMPLES};
use crate::labelled::LabelledScenes;

/// The folder whose scans are of no category.
pub const BACKGROUND: &str = "_background";
/// Downloaded models often come in folders of their own. The limit also ends a loop of links.
const DEEPEST: usize = 4;

/// A labelled object that is this many times as large or as small as its category's median has a wrong mask.
const ABSURD: f32 = 3.0;

impl Examples {
    /// Reads each scan and mesh under `folder/CATEGORY/`, and passes over other files. Pictures are taken for depth
    /// images only if `options` has a camera. A folder of [labelled scenes](LabelledScenes) gives their objects.
    pub fn read(folder: &Path, options: &ReadOptions, control: &Control) -> Result<Self> {
        if let Some(scenes) = LabelledScenes::open(folder, options)? {
            return Self::cut_from(&scenes, control);
        }
        Self::read_files(folder, &Self::files_in(folder, options)?, options, Example::new, control)
    }

    /// Reads exact parts. Each mesh under `folder/NAME/` is one, and the other scans there are captures of one. So is
    /// each file in `folder` itself, under its stem; and `folder` may be such a file.
    pub fn read_exact(folder: &Path, options: &ReadOptions, control: &Control) -> Result<Self> {
        let exact = |name: &str, scan: &Scan| Example::exact(name, scan, IN_MILLIMETRES);
        let root = if folder.is_file() { folder.parent().unwrap_or(folder) } else { folder };
        Self::read_files(root, &Self::exact_files_in(folder, options)?, options, exact, control)
    }

    /// The files that [`Self::read_exact`] reads, each with its category, in a fixed order.
    pub fn exact_files_in(folder: &Path, options: &ReadOptions) -> Result<Vec<(String, PathBuf)>> {
        let entries = if folder.is_file() { vec![folder.to_owned()] } else { visible_entries(folder)? };
        let loose = entries.iter().filter(|path| path.is_file() && (is_scan_file(path) || *path == folder));
        let mut files: Vec<_> =
            loose.map(|path| (path.file_stem().unwrap_or_default().to_string_lossy().into(), path.clone())).collect();
        if files.is_empty() || entries.iter().any(|path| path.is_dir()) {
            files.extend(Self::files_in(folder, options)?);
        }
        if files.len() > MOST_EXAMPLES { Err(Error::TooManyExamples) } else { Ok(files) }
    }

    fn read_files(
        folder: &Path,
        files: &[(String, PathBuf)],
        options: &ReadOptions,
        example_of: impl Fn(&str, &Scan) -> Result<Example> + Sync,
        control: &Control,
    ) -> Result<Self> {
        let done = AtomicUsize::new(0);
        let load = |(category, path): &(String, PathBuf)| {
            control.report("reading examples", done.fetch_add(1, Ordering::Relaxed), files.len())?;
            let (scan, mut one) = (read(path, options)?, Self::default());
            if category == BACKGROUND {
                one.add_background(&scan);
            } else {
                let steps = path.strip_prefix(folder).unwrap_or(path).iter().map(|step| step.to_string_lossy());
                let example = example_of(&steps.collect::<Vec<_>>().join("/"), &scan)?;
                one.objects.push(Example { file_unit: options.unit.unwrap_or_default().metres(), ..example });
            }
            Ok(one)
        };
        let mut examples = Self::default();
        for (one, (category, _)) in files.par_iter().map(load).collect::<Vec<Result<Self>>>().into_iter().zip(files) {
            let one = one?;
            examples.background.extend(one.background);
            one.objects.into_iter().try_for_each(|example| examples.push(category, example))?;
        }
        Ok(examples)
    }

    /// Each labelled object, cut out by its cleaned mask and named `scans/FILE#INDEX`.
    fn cut_from(scenes: &LabelledScenes, control: &Control) -> Result<Self> {
        let mut examples = Self::default();
        for (done, path) in scenes.scans.iter().enumerate() {
            control.report("reading scenes", done, scenes.scans.len())?;
            let (mut scene, file) = (scenes.read(path)?, path.file_name().unwrap_or_default().to_string_lossy());
            scene.labels = cleaned_masks(&scene.scan, &scene.labels);
            let cut = |(index, category): (usize, &Option<String>)| {
                let (name, object) = (format!("scans/{file}#{index}"), scene.object(index));
                let scan =
                    if rms_radius(&object).is_normal() { thinned(&object, MOST_POINTS) } else { Scan::default() };
                let file_unit = scenes.options.unit.unwrap_or_default().metres();
                Some((
                    category.clone()?,
                    Example { name, scan, was_cut_out: true, category: 0, file_unit, is_exact: false },
                ))
            };
            let objects: Vec<_> = scene.categories.par_iter().enumerate().filter_map(cut).collect();
            objects.into_iter().try_for_each(|(category, example)| examples.push(&category, example))?;
        }
        examples.without_absurd_sizes()
    }

    /// Without those whose size shows that their mask is wrong, each of which gets a note.
    fn without_absurd_sizes(self) -> Result<Self> {
        let radii: Vec<f32> = self.objects.par_iter().map(|example| rms_radius(&example.scan)).collect();
        let usual = |category: usize| {
            let own = self
                .objects
                .iter()
                .zip(&radii)
                .filter(|(example, radius)| example.category == category && radius.is_normal());
            median(own.map(|(_, &radius)| radius)).unwrap_or(1.0)
        };
        let usual: Vec<f32> = (0..self.categories.len()).map(usual).collect();
        let mut kept = Self::default();
        for (example, radius) in self.objects.into_iter().zip(radii) {
            let (name, category, ratio) =
                (&example.name, &self.categories[example.category], radius / usual[example.category]);
            if !ratio.is_normal() {
                kept.notes.push(format!("{name} was left out: its mask holds nothing that rises from the table"));
            } else if !(ABSURD.recip()..ABSURD).contains(&ratio) {
                kept.notes.push(format!(
                    "{name} was left out: it is {ratio:.2} times the size of a usual {category}, so check its mask"
                ));
            } else {
                kept.push(category, example)?;
            }
        }
        Ok(kept)
    }

    /// The files that [`Self::read`] reads, each with its category, in a fixed order.
    pub fn files_in(folder: &Path, options: &ReadOptions) -> Result<Vec<(String, PathBuf)>> {
        if let Some(scenes) = LabelledScenes::open(folder, options)? {
            return Ok(scenes.scans.into_iter().map(|path| (String::new(), path)).collect());
        }
        let mut files = Vec::new();
        for category in visible_entries(folder)?.into_iter().filter(|path| path.is_dir()) {
            let name = category.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let mut scans = Vec::new();
            add_scans(&category, options.camera.is_some(), DEEPEST, &mut scans)?;
            if scans.is_empty() && name != BACKGROUND {
                return Err(Error::EmptyCategory(category));
            }
            files.extend(scans.into_iter().map(|path| (name.clone(), path)));
        }
        match files.len() {
            0 => Err(Error::NoCategories(folder.to_owned())),
            1..=MOST_EXAMPLES => Ok(files),
            _ => Err(Error::TooManyExamples),
        }
    }
}

fn add_scans(folder: &Path, with_depth: bool, levels: usize, scans: &mut Vec<PathBuf>) -> Result<()> {
    for path in visible_entries(folder)? {
        if path.is_dir() && levels > 0 {
            add_scans(&path, with_depth, levels - 1, scans)?;
        } else if is_scan_file(&path) || (with_depth && matches!(Format::of(&path), Some(Format::Png | Format::Tiff))) {
            scans.push(path);
        }
    }
    Ok(())
}
