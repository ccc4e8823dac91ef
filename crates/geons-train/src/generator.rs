//! Synthetic scenes: objects from a cast, laid out in a room, scanned, and put through the search's first stage.

use fastrand::Rng;
use geons_detect::{FindOptions, Scale, Scene};
use geons_error::Result;
use geons_scan::Mesh;
use geons_sim::{Body, Viewing, arrange, dark_thing, pack};
use geons_surface::{Cancelled, Control, Draw};
use glam::Affine3A;

use crate::cast::{Cast, Role, rng_for};
use crate::synthetic::SyntheticScene;

/// In metres: examples whose unit lies outside this are scaled into it, since the simulated rooms are made for such.
const TABLE_TOP_UNITS: [f32; 2] = [0.045, 0.085];

/// Makes scenes by their index.
pub(crate) struct SceneGenerator<'a> {
    cast: &'a Cast<'a>,
    /// From the examples' own size to that in the scenes.
    growth: f32,
    scale: Scale,
    seed: u64,
}

impl<'a> SceneGenerator<'a> {
    pub fn new(cast: &'a Cast<'a>, scale: Scale, seed: u64) -> Self {
        let growth = scale.unit.clamp(TABLE_TOP_UNITS[0], TABLE_TOP_UNITS[1]) / scale.unit;
        Self { cast, growth, scale: scale.scaled(growth), seed }
    }

    pub fn scene(&self, index: usize, control: &Control) -> Result<SyntheticScene, Cancelled> {
        let mut rng = rng_for(self.seed, index as u64);
        let viewing = Viewing::random(&mut rng);
        let dark = if viewing != Viewing::Complete && rng.chance(0.3) { 1 + rng.index(3) } else { 0 };
        let (roles, meshes): (Vec<Role>, _) = self.objects(dark, &mut rng).into_iter().unzip();
        let mut world = geons_sim::Scene::in_any_room(meshes, &mut rng);
        world.dark = (0..roles.len()).filter(|&object| roles[object] == Role::Dark).collect();
        if rng.chance(0.03) {
            // As objects that are held up, or whose table was cut away.
            world.room = Mesh::default();
        }
        let capture = world.scanned(viewing, &mut rng);
        let scene =
            Scene::new(&capture.scan, self.scale, &FindOptions { seed: self.seed, ..FindOptions::default() }, control)?;
        Ok(SyntheticScene::new(scene, roles, &capture.labels))
    }

    /// Where they stand, with so many `dark` things among them.
    fn objects(&self, dark: usize, rng: &mut Rng) -> Vec<(Role, Mesh)> {
        let (count, crowding) = match rng.index(10) {
            0 | 1 => (1 + rng.index(4), 0.3),
            2..5 => (6 + rng.index(12), rng.between(0.0, 0.4)),
            _ => (5 + rng.index(12), rng.between(0.5, 1.0)),
        };
        let mut drawn: Vec<(Role, Body)> =
            (0..count).map(|_| self.cast.draw(self.growth, self.scale.largest, rng)).collect();
        let dark: Vec<Mesh> = (0..dark).map(|_| dark_thing(rng)).collect();
        drawn.splice(..0, dark.iter().map(|mesh| (Role::Dark, Body { mesh, resting_from_mesh: Affine3A::IDENTITY })));
        if rng.chance(0.6) {
            // People put the big things at the bottom.
            let girth =
                |body: &Body| body.resting_from_mesh.transform_vector3(body.mesh.bounds().1).with_y(0.0).length();
            drawn.sort_by_cached_key(|(_, body)| std::cmp::Reverse(girth(body).to_bits()));
        }
        // Like things are kept in rows and packs, with their tops flush. A pack is put down as one body.
        let mut members: Vec<Vec<Mesh>> =
            drawn.iter().map(|(_, body)| vec![body.mesh.clone().transformed(body.resting_from_mesh)]).collect();
        if rng.chance(0.22) {
            let own = &mut members[rng.index(drawn.len())];
            let (low, high) = own[0].bounds();
            *own = pack(high - low, rng).into_iter().map(|offset| own[0].clone().at(offset.x, 0.0, offset.z)).collect();
        }
        let wholes: Vec<Mesh> =
            members.iter().map(|own| own.iter().cloned().fold(Mesh::default(), Mesh::with)).collect();
        let bodies: Vec<Body> =
            wholes.iter().map(|mesh| Body { mesh, resting_from_mesh: Affine3A::IDENTITY }).collect();
        let placed = drawn.iter().zip(members).zip(arrange(&bodies, crowding, rng));
        let placed = placed.filter_map(|((&(role, _), own), pose)| Some((role, own, pose?)));
        placed.flat_map(|(role, own, pose)| own.into_iter().map(move |mesh| (role, mesh.transformed(pose)))).collect()
    }
}
