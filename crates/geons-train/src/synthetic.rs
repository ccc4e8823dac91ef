//! Simulated scenes whose truth is known, put through the same steps as a real scan.

use fastrand::Rng;
use geons_detect::grouping::{Affinities, Group};
use geons_detect::scene::{NO_PART, SceneGraph};
use geons_detect::{FindOptions, Scale, Scene};
use geons_error::Result;
use geons_io::Scan;
use geons_learn::{Features, Row};
use geons_sim::{Body, Capture, HOUSEHOLD, Sensor, TOYS, arrange, distractor};
use geons_surface::{Cancelled, Control, Draw};
use glam::{Affine3A, Vec3};

use crate::examples::Examples;
use crate::solid::Solid;

/// Examples are scaled so that their unit is this many metres, since the simulated cameras are made for a table.
const TABLE_TOP_UNIT: f32 = 0.066;
/// Objects that are made of each procedural kind.
const EXTRAS: usize = 12;

/// Who an object in a simulated scene is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The example of this index.
    Example(usize),
    /// A procedural object of the kind with this index. It may well be of one of the categories.
    Extra(usize),
    /// A jumble of solids, a mixture of objects, or a piece of the room.
    Nothing,
    /// A piece of the user's own background.
    Background,
    /// Under half of an example.
    Fragment,
}

/// What scenes are made from.
pub(crate) struct SceneGenerator<'a> {
    solids: &'a [Solid],
    /// For each category: its examples, and by how much they are stretched at random.
    categories: Vec<(Vec<usize>, f32)>,
    extras: Vec<(Role, Solid)>,
    growth: f32,
    scale: Scale,
    seed: u64,
}

/// A scene's graph with its truth.
pub(crate) struct SyntheticScene {
    pub graph: SceneGraph,
    pub roles: Vec<Role>,
    /// For each object, the area that was seen of it.
    pub seen: Vec<f32>,
    /// For each part, its area on each object.
    pub shares: Vec<Vec<f32>>,
    /// What a group that is no object is.
    pub rest: Role,
}

impl<'a> SceneGenerator<'a> {
    pub fn new(examples: &Examples, solids: &'a [Solid], scale: Scale, seed: u64) -> Self {
        let category = |category: usize| {
            let members: Vec<usize> =
                (0..solids.len()).filter(|&index| examples.objects[index].category == category).collect();
            // Examples that differ much stand for a category that differs more still.
            let logs = members
                .iter()
                .map(|&index| (solids[index].radius.ln(), solids[index].whole.frame.size.min_element().ln()));
            let spread = geons_surface::statistics::Moments::of(logs.map(|(a, b)| Vec3::new(a, b, 0.0)))
                .axes_about_mean()
                .values[2]
                .sqrt();
            (members, (0.06 + 0.5 * spread).min(0.25))
        };
        let mut rng = Rng::with_seed(seed);
        // Boxes are listed three times more: they make the stacks that are hardest to part.
        let kinds = (0..HOUSEHOLD.len() + TOYS.len()).chain([3; 3]).map(Role::Extra).chain([Role::Nothing; 16]);
        let extras = kinds.flat_map(|role| [role; EXTRAS]).map(|role| {
            let make = if let Role::Extra(kind) = role { [&HOUSEHOLD[..], &TOYS].concat()[kind].1 } else { distractor };
            (role, Solid::upright(make(&mut rng), &mut rng))
        });
        let growth = TABLE_TOP_UNIT / scale.unit;
        let categories = (0..examples.categories.len()).map(category).collect();
        Self { solids, categories, extras: extras.collect(), growth, scale: scale.scaled(growth), seed }
    }

    pub fn scene(&self, index: usize, control: &Control) -> Result<SyntheticScene, Cancelled> {
        let mut rng = Rng::with_seed(self.seed ^ (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let (count, crowding) =
            if rng.chance(0.25) { (1 + rng.index(4), 0.3) } else { (5 + rng.index(10), rng.between(0.5, 1.0)) };
        let mut cast: Vec<(Role, Body)> = (0..count).map(|_| self.draw_body(&mut rng)).collect();
        if rng.chance(0.6) {
            // People put the big things at the bottom.
            let girth =
                |body: &Body| body.resting_from_mesh.transform_vector3(body.mesh.bounds().1).with_y(0.0).length();
            cast.sort_by_cached_key(|(_, body)| std::cmp::Reverse(girth(body).to_bits()));
        }
        if rng.chance(0.25) {
            // Like things are kept side by side, with their tops flush.
            let twin = rng.index(cast.len());
            (0..1 + rng.index(3)).for_each(|_| cast.insert(twin, cast[twin]));
        }
        let bodies: Vec<Body> = cast.iter().map(|(_, body)| *body).collect();
        let placed = cast.iter().zip(arrange(&bodies, crowding, &mut rng));
        let placed = placed.filter_map(|((role, body), pose)| Some((*role, body.mesh.clone().transformed(pose?))));
        let (roles, meshes): (Vec<Role>, Vec<_>) = placed.unzip();

        let scene = geons_sim::Scene::new(meshes, &mut rng);
        let sensor = if rng.chance(0.1) { Sensor::PHONE } else { Sensor::random(&mut rng) };
        let Capture { scan, labels, .. } =
            if rng.chance(0.1) { scene.fused(3, &sensor, &mut rng) } else { scene.view(&sensor, &mut rng) };
        let Scene { graph, surface, part_of, .. } =
            Scene::new(&scan, self.scale, &FindOptions { seed: self.seed, ..FindOptions::default() }, control)?;
        let (mut seen, mut shares) = (vec![0.0; roles.len()], vec![vec![0.0; roles.len()]; graph.parts.len()]);
        for (index, (sample, &part)) in surface.samples.iter().zip(&part_of).enumerate() {
            if let Ok(object) = usize::try_from(labels[surface.source_of(index)]) {
                seen[object] += sample.area();
                if part != NO_PART {
                    shares[part as usize][object] += sample.area();
                }
            }
        }
        Ok(SyntheticScene { graph, roles, seen, shares, rest: Role::Nothing })
    }

    fn draw_body(&self, rng: &mut Rng) -> (Role, Body<'_>) {
        let (role, solid, scale, stretch) = if rng.chance(0.65) {
            // Half the time a category is drawn, and half the time an example, since a common one is likely common.
            let any = rng.index(self.solids.len());
            let of_any = self.categories.iter().position(|(members, _)| members.contains(&any));
            let (members, stretch) =
                &self.categories[of_any.filter(|_| rng.bool()).unwrap_or(rng.index(self.categories.len()))];
            let example = members[rng.index(members.len())];
            (Role::Example(example), &self.solids[example], self.growth, *stretch)
        } else {
            let (role, solid) = &self.extras[rng.index(self.extras.len())];
            // No larger than an example may be, or it would be a table itself.
            (*role, solid, (self.scale.largest / solid.whole.frame.size.length()).clamp(0.6, 1.0), 0.1)
        };
        let stretch = solid.random_stretch(stretch, rng);
        let resting_from_mesh = Affine3A::from_scale_rotation_translation(stretch * scale, solid.rest(rng), Vec3::ZERO);
        (role, Body { mesh: &solid.whole.mesh, resting_from_mesh })
    }
}

impl SyntheticScene {
    pub fn of_background(scan: &Scan, scale: Scale, seed: u64, control: &Control) -> Result<Self, Cancelled> {
        let graph = Scene::new(scan, scale, &FindOptions { seed, ..FindOptions::default() }, control)?.graph;
        let shares = vec![Vec::new(); graph.parts.len()];
        Ok(Self { graph, roles: Vec::new(), seen: Vec::new(), shares, rest: Role::Background })
    }

    /// The object that `group` overlaps best, the intersection over the union, and the share of the group that is on it.
    pub fn best_match(&self, group: &[usize]) -> Option<(usize, f32, f32)> {
        let area: f32 = self.graph.parts_of(group).map(|part| part.area).sum();
        let overlaps = self.seen.iter().enumerate().map(|(object, seen)| {
            let shared: f32 = group.iter().map(|&part| self.shares[part][object]).sum();
            (object, shared / (area + seen - shared), shared / area)
        });
        overlaps.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Each link, with the chance that a point of one end and a point of the other are on one object.
    pub fn link_rows(&self) -> impl Iterator<Item = Row> {
        self.graph.links.iter().enumerate().filter_map(|(index, link)| {
            let [a, b] = link.ends.map(|end| &self.graph.parts[end]);
            let together =
                self.shares[link.ends[0]].iter().zip(&self.shares[link.ends[1]]).map(|(a, b)| a * b).sum::<f32>()
                    / (a.area * b.area);
            // Most links are far and plainly apart; one in four stands for them.
            let stands_for = if together < 0.1 && link.gap > 0.3 * self.graph.unit { 4 } else { 1 };
            let weight = stands_for as f32 * (b.area.sqrt() / self.graph.unit).min(1.5);
            (index % stands_for == 0).then(|| Row {
                features: link.features.to_vector(),
                target: (1.15 * together).min(1.0),
                weight,
            })
        })
    }

    /// Each proposal, with how much of a whole object it is.
    pub fn group_rows(&self, affinities: &Affinities, proposals: &[Group]) -> Vec<Row> {
        let row = |group: &Group| {
            let overlap = self.best_match(group).map_or(0.0, |(_, overlap, _)| overlap);
            let features = affinities.features(group);
            Row {
                weight: features.area.sqrt().min(1.5),
                features: features.to_vector(),
                target: ((overlap - 0.42) / 0.45).clamp(0.0, 1.0),
            }
        };
        proposals.iter().map(row).collect()
    }
}
