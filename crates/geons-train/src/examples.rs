//! What training is given, and the whole object that each example stands for.

use std::collections::BTreeSet;

use geons_detect::cut_out::{MOST_POINTS, lone_object_within, thinned};
use geons_error::{Error, Result};
use geons_io::{Mesh, Remedy, Scan};
use geons_surface::{points_on_mesh, rms_radius};
use glam::Vec3;

/// An exact part is thinned to this many points or triangles, and a scan of background, which may be a whole room, to
/// that many.
const MOST_EXACT_POINTS: usize = 50_000;
const MOST_BACKGROUND_POINTS: usize = 100_000;
/// In metres: an example of a category and an exact part that are longer, in a file that states no unit, are not in
/// metres.
const LONGEST: [f32; 2] = [15.0, 4.0];
pub(crate) const IN_MILLIMETRES: &[Remedy] = &[Remedy::UNIT.set_to("mm")];
/// Training compares every two examples, and keeps the table.
pub const MOST_EXAMPLES: usize = geons_io::limits::EXAMPLES;

/// Scans and meshes of single objects, by category; thinned, so that a model file can keep them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Examples {
    pub(crate) categories: Vec<String>,
    pub(crate) objects: Vec<Example>,
    pub(crate) background: Vec<Scan>,
    pub(crate) notes: Vec<String>,
}

/// One object to learn from.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// Its path under the folder of examples.
    pub name: String,
    /// The object alone, in metres.
    pub scan: Scan,
    /// Whether a table or a room was cut away from it.
    pub was_cut_out: bool,
    /// An index into [`Examples::categories`].
    pub category: usize,
    /// The length in metres of 1 in its file.
    pub file_unit: f64,
    /// Whether it is one rigid part at its true size, or a capture of one, and not a sample of a category.
    pub is_exact: bool,
}

impl Examples {
    /// Adds a scan or mesh of one object. A capture that still has its table in it is cut out.
    pub fn add(&mut self, category: &str, name: &str, scan: &Scan) -> Result<()> {
        let example = Example::new(name, scan)?;
        self.push(category, example)
    }

    /// Adds an exact part: a mesh, or a scan of it. All the scans of one `category` are captures of one part, and the
    /// first gives its frame.
    pub fn add_exact(&mut self, category: &str, name: &str, scan: &Scan) -> Result<()> {
        self.push(category, Example::exact(name, scan, IN_MILLIMETRES)?)
    }

    /// Adds a scan of things that are of no category.
    pub fn add_background(&mut self, scan: &Scan) {
        let cloud = (!scan.triangles.is_empty()).then(|| points_on_mesh(scan, MOST_BACKGROUND_POINTS));
        self.background.push(thinned(cloud.as_ref().unwrap_or(scan), MOST_BACKGROUND_POINTS));
    }

    /// The objects, in the order in which they were added.
    pub fn objects(&self) -> &[Example] {
        &self.objects
    }

    /// Their names, in the order in which they first came.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// The scans of things that are of no category.
    pub fn background(&self) -> &[Scan] {
        &self.background
    }

    /// What was left out when they were read, and why.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// From the three lists that another set gave; `None` if they do not fit each other.
    pub fn from_lists(categories: Vec<String>, objects: Vec<Example>, background: Vec<Scan>) -> Option<Self> {
        Some(Self { categories, objects, background, notes: Vec::new() }).filter(Self::is_consistent)
    }

    /// Adds `more`. An object that is here already moves to its category in `more`, which corrects a wrong label, and
    /// a category that this leaves empty goes. Another object whose name is taken gets a number after it.
    pub fn merge(&mut self, more: Self) -> Result<()> {
        let mut merged = Self { background: self.background.clone(), ..Self::default() };
        let kept = self
            .objects
            .iter()
            .filter(|old| more.objects.iter().all(|new| new.scan != old.scan || new.is_exact != old.is_exact));
        let mut names = BTreeSet::new();
        for (set, example) in kept.map(|old| (&*self, old)).chain(more.objects.iter().map(|new| (&more, new))) {
            let numbered = (2..).map(|number| format!("{} ({number})", example.name));
            let name = [example.name.clone()].into_iter().chain(numbered).find(|name| names.insert(name.clone()));
            merged.push(
                &set.categories[example.category],
                Example { name: name.unwrap_or_default(), ..example.clone() },
            )?;
        }
        merged.background.extend(more.background.into_iter().filter(|new| !self.background.contains(new)));
        *self = merged;
        Ok(())
    }

    /// Those of the categories that `keeps` accepts, with all the background.
    pub(crate) fn of_categories(&self, keeps: impl Fn(usize) -> bool) -> Self {
        let kept: Vec<usize> = (0..self.categories.len()).filter(|&category| keeps(category)).collect();
        let renumbered =
            |own: &Example| Some(Example { category: kept.binary_search(&own.category).ok()?, ..own.clone() });
        Self {
            categories: kept.iter().map(|&category| self.categories[category].clone()).collect(),
            objects: self.objects.iter().filter_map(renumbered).collect(),
            background: self.background.clone(),
            notes: Vec::new(),
        }
    }

    /// Without the exact parts.
    pub(crate) fn of_no_exact_part(&self) -> Self {
        let objects = self.objects.iter().filter(|own| !own.is_exact).cloned().collect();
        let learnt = Self {
            categories: self.categories.clone(),
            objects,
            background: self.background.clone(),
            notes: Vec::new(),
        };
        learnt.of_categories(|category| learnt.objects.iter().any(|own| own.category == category))
    }

    /// Whether ones that were read from a file can be trained on without a panic.
    fn is_consistent(&self) -> bool {
        let is_sound = |scan: &Scan| {
            scan.normals.is_empty()
                && scan.triangles.as_flattened().iter().all(|&corner| (corner as usize) < scan.points.len())
        };
        let is_object =
            |example: &Example| example.category < self.categories.len() && rms_radius(&example.scan).is_normal();
        (0..self.categories.len()).all(|category| self.objects.iter().any(|example| example.category == category))
            && self.objects.iter().all(|example| is_sound(&example.scan) && is_object(example))
            && self.background.iter().all(is_sound)
    }

    pub(crate) fn push(&mut self, category: &str, example: Example) -> Result<()> {
        if self.objects.len() == MOST_EXAMPLES {
            return Err(Error::TooManyExamples);
        }
        if !self.categories.iter().any(|known| known == category) {
            self.categories.push(category.to_owned());
        }
        let category = self.categories.iter().position(|known| known == category).unwrap_or_default();
        self.objects.push(Example { category, ..example });
        Ok(())
    }
}

impl Example {
    pub(crate) fn new(name: &str, scan: &Scan) -> Result<Self> {
        Self::thinned_to(MOST_POINTS, name, scan, LONGEST[0], IN_MILLIMETRES)
    }

    /// `option` is what gives the file's unit.
    pub(crate) fn exact(name: &str, scan: &Scan, option: &'static [Remedy]) -> Result<Self> {
        Ok(Self { is_exact: true, ..Self::thinned_to(MOST_EXACT_POINTS, name, scan, LONGEST[1], option)? })
    }

    fn thinned_to(limit: usize, name: &str, given: &Scan, longest: f32, option: &'static [Remedy]) -> Result<Self> {
        let (scan, was_cut_out) = lone_object_within(given, limit).map_err(|cause| cause.in_file(name))?;
        let (low, high) =
            scan.points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &own| (low.min(own), high.max(own)));
        match (high - low).max_element() {
            length if length > longest && !given.is_unit_stated => Err(Error::Huge { length, option }.in_file(name)),
            _ => Ok(Self { name: name.to_owned(), scan, was_cut_out, category: 0, file_unit: 1.0, is_exact: false }),
        }
    }
}

/// `count` of `meshes`. Half are as they come, and each of the rest is the farthest in size from those before it.
pub(crate) fn varied(mut meshes: Vec<Mesh>, count: usize) -> Vec<Mesh> {
    let logs = |mesh: &Mesh| (mesh.bounds().1 - mesh.bounds().0).map(f32::ln);
    for next in count / 2..count {
        let sizes: Vec<Vec3> = meshes.iter().map(logs).collect();
        let gap =
            |&index: &usize| sizes[..next].iter().map(|size| size.distance(sizes[index])).fold(f32::MAX, f32::min);
        let farthest = (next..meshes.len()).max_by(|a, b| gap(a).total_cmp(&gap(b)));
        meshes.swap(next, farthest.unwrap_or(next));
    }
    meshes.truncate(count);
    meshes
}
