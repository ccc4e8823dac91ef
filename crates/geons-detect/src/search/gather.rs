//! The objects of both scales as one result.

use super::select::Selection;
use crate::furniture::Furnished;
use crate::object::{Objects, Sighting};
use crate::options::FindOptions;
use crate::room_surface::SurfaceKind;
use crate::scene::Scene;
use crate::surfaces::{resting_place, surfaces_of};

impl Objects {
    pub(super) fn of(
        scene: Scene,
        small: Selection,
        large: Furnished,
        categories: &[String],
        options: &FindOptions,
    ) -> Self {
        let first_large = small.objects.len();
        let mut all: Vec<_> = small.objects.into_iter().chain(large.objects).enumerate().collect();
        all.sort_by(|a, b| b.1.0.probability.total_cmp(&a.1.0.probability));
        let mut ranks = vec![0; all.len()];
        all.iter().enumerate().for_each(|(rank, own)| ranks[own.0] = rank);
        let ranked = |owners: Vec<Option<usize>>, first: usize| -> Vec<Option<usize>> {
            owners.into_iter().map(|own| Some(ranks[first + own?])).collect()
        };
        let (object_of_part, object_of_sample) =
            (ranked(small.object_of_part, 0), ranked(large.object_of_sample, first_large));
        let (mut objects, sightings): (Vec<_>, Vec<Sighting>) = all.into_iter().map(|own| own.1).unzip();

        let up = scene.up();
        let surfaces = surfaces_of(&scene, &object_of_sample, &large.is_of_a_piece);
        for (index, object) in objects.iter_mut().enumerate() {
            object.rests_on = up.and_then(|up| resting_place(object, index, up, &surfaces));
        }
        // A warped floor's plane may pass far from a piece that stands on it.
        let floor = surfaces.iter().position(|surface| surface.kind == SurfaceKind::Floor);
        for &index in ranks[first_large..].iter().filter(|&&index| sightings[index].support.is_some()) {
            objects[index].rests_on = floor;
        }
        let mut rejected = [small.rejected, large.rejected].concat();
        rejected.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        Self {
            objects,
            sightings,
            rejected: options.explain.then_some(rejected),
            categories: categories.to_vec(),
            up,
            metres_per_unit: None,
            suspected_depth_scale: None,
            metres_per_length: 1.0,
            supports: surfaces.len(),
            surfaces,
            object_of_part,
            object_of_sample,
            scene,
        }
    }
}
