//! The objects of both scales and the exact parts as one result.

use super::select::Selection;
use crate::exact::Posed;
use crate::furniture::Furnished;
use crate::object::{Object, Objects, Sighting};
use crate::options::FindOptions;
use crate::room_surface::SurfaceKind;
use crate::scene::Scene;
use crate::surfaces::{resting_place, surfaces_of};

impl Objects {
    pub(super) fn of(
        mut scene: Scene,
        small: Selection,
        large: Furnished,
        exact: Posed,
        categories: &[String],
        options: &FindOptions,
    ) -> Self {
        let first_large = small.objects.len();
        let first_exact = first_large + large.objects.len();
        let mut all: Vec<_> = small.objects.into_iter().chain(large.objects).chain(exact.objects).enumerate().collect();
        let mut ranks = vec![None; all.len()];
        let losers = losers_among(&all[..first_exact], &all[first_exact..]);
        all.retain(|own| !losers.contains(&own.0));
        all.sort_by(|a, b| b.1.0.probability.total_cmp(&a.1.0.probability));
        all.iter().enumerate().for_each(|(rank, own)| ranks[own.0] = Some(rank));
        let ranked = |owners: Vec<Option<usize>>, first: usize| -> Vec<Option<usize>> {
            owners.into_iter().map(|own| ranks[first + own?]).collect()
        };
        let (object_of_part, object_of_sample) =
            (ranked(small.object_of_part, 0), ranked(large.object_of_sample, first_large));
        let (mut objects, sightings): (Vec<_>, Vec<Sighting>) = all.into_iter().map(|own| own.1).unzip();

        scene.exact = None;
        let up = scene.up().or(options.unit_up());
        let surfaces = surfaces_of(&scene, &object_of_sample, &large.is_of_a_piece);
        for (index, object) in objects.iter_mut().enumerate() {
            object.rests_on = up.and_then(|up| resting_place(object, index, up, &surfaces));
        }
        // A warped floor's plane may pass far from a piece that stands on it.
        let floor = surfaces.iter().position(|surface| surface.kind == SurfaceKind::Floor);
        for &index in
            ranks[first_large..first_exact].iter().flatten().filter(|&&index| sightings[index].support.is_some())
        {
            objects[index].rests_on = floor;
        }
        let mut rejected = [small.rejected, large.rejected, exact.rejected].concat();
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

type Numbered = (usize, (Object, Sighting));

/// Where an exact part and an object of a category lie in one place, the number of the one to drop. The part says
/// more, so it stays unless it is doubtful and less likely.
fn losers_among(of_categories: &[Numbered], exact: &[Numbered]) -> Vec<usize> {
    let pairs = exact.iter().flat_map(|part| of_categories.iter().map(move |other| (part, other)));
    let loser = |((own, (part, posed)), (other, (object, seen))): (&Numbered, &Numbered)| {
        let part_wins = part.presence() > object.probability.min(0.5);
        posed.mesh.as_ref()?.holds_much_of(&seen.points).then_some(if part_wins { *other } else { *own })
    };
    pairs.filter_map(loser).collect()
}
