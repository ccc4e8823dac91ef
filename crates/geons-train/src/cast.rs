//! The objects that synthetic scenes are filled with.

use fastrand::Rng;
use geons_sim::{Body, CLUTTER, EVERYDAY, distractor};
use geons_surface::Draw;
use geons_surface::statistics::Moments;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use crate::examples::Examples;
use crate::solid::Solid;

/// The procedural kinds: those of [`EVERYDAY`], and then those of [`CLUTTER`].
pub(crate) const KINDS: usize = EVERYDAY.len() + CLUTTER.len();
/// How often each everyday kind is drawn. Boxes make the stacks that are hardest to part.
const EVERYDAY_SHARES: [usize; 6] = [9, 3, 3, 11, 8, 4];
/// The same of each kind of clutter.
const CLUTTER_SHARES: [usize; 8] = [3, 1, 1, 1, 1, 1, 1, 1];

/// Who an object in a simulated scene is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The example of this index.
    Example(usize),
    /// A procedural object of the kind with this index. It may well be of one of the categories.
    Kind(usize),
    /// A jumble of solids, a mixture of objects, or a piece of the room.
    Nothing,
    /// A thing of which the sensor sees only scraps.
    Dark,
    /// A piece of the user's own background.
    Background,
    /// Under half of an example.
    Fragment,
}

/// What scenes are drawn from.
pub(crate) struct Cast<'a> {
    examples: &'a [Solid],
    /// For each category: its examples, and by how much they are stretched at random.
    categories: Vec<(Vec<usize>, f32)>,
    procedural: Vec<(Role, Solid)>,
}

impl<'a> Cast<'a> {
    /// Of no example, and of `variety` procedural objects for each share of a kind. Jumbles of solids have `jumbles`
    /// shares.
    pub fn procedural(variety: usize, jumbles: usize, seed: u64) -> Self {
        let everyday = EVERYDAY.iter().zip(EVERYDAY_SHARES).map(|(maker, share)| (maker.1, share));
        let kinds = everyday.chain(CLUTTER.iter().map(|maker| maker.1).zip(CLUTTER_SHARES)).enumerate();
        let makers = kinds.flat_map(|(kind, (make, share))| vec![(Role::Kind(kind), make); share]);
        let makers: Vec<_> = makers.chain(vec![(Role::Nothing, distractor as _); jumbles]).collect();
        let made = (0..variety * makers.len()).into_par_iter().map(|index| {
            let ((role, make), mut rng) = (makers[index % makers.len()], rng_for(seed, !(index as u64)));
            (role, Solid::upright(make(&mut rng), &mut rng))
        });
        Self { examples: &[], categories: Vec::new(), procedural: made.collect() }
    }

    /// With these examples too, each of which has its solid.
    pub fn with_examples(self, examples: &Examples, solids: &'a [Solid]) -> Self {
        let category = |category: usize| {
            let members: Vec<usize> =
                (0..solids.len()).filter(|&index| examples.objects[index].category == category).collect();
            // Examples that differ much stand for a category that differs more still.
            let logs = members.iter().map(|&index| {
                Vec3::new(solids[index].radius, solids[index].whole.frame.size.min_element(), 1.0).map(f32::ln)
            });
            (members.clone(), (0.06 + 0.5 * Moments::of(logs).axes_about_mean().values[2].sqrt()).min(0.25))
        };
        Self { examples: solids, categories: (0..examples.categories.len()).map(category).collect(), ..self }
    }

    /// One object at rest. An example is multiplied by `growth`, and a procedural one is kept under `largest`.
    pub fn draw(&self, growth: f32, largest: f32, rng: &mut Rng) -> (Role, Body<'_>) {
        let (role, solid, factor, stretch) = if !self.examples.is_empty() && rng.chance(0.6) {
            // Half the time a category is drawn, and half the time an example, since a common one is likely common.
            let any = rng.index(self.examples.len());
            let of_any = self.categories.iter().find(|(members, _)| members.contains(&any));
            let (members, stretch) = of_any.filter(|_| rng.bool()).unwrap_or(rng.pick(&self.categories));
            let example = *rng.pick(members);
            (Role::Example(example), &self.examples[example], growth, *stretch)
        } else {
            let (role, solid) = rng.pick(&self.procedural);
            // No larger than an example may be, or it would be a table itself.
            (*role, solid, (largest / solid.whole.frame.size.length()).clamp(0.6, 1.0), 0.04)
        };
        let stretch = solid.random_stretch(stretch, rng);
        let resting_from_mesh =
            Affine3A::from_scale_rotation_translation(stretch * factor, solid.rest(rng), Vec3::ZERO);
        (role, Body { mesh: &solid.whole.mesh, resting_from_mesh })
    }
}

/// Random numbers that depend on the task alone, not on the thread that runs it.
pub(crate) fn rng_for(seed: u64, task: u64) -> Rng {
    Rng::with_seed(seed ^ task.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
