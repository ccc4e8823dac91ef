//! The whole search. Each stage works at every scale that the model has and the scan resolves.

use geons_error::Result;
use geons_scan::Scan;
use geons_surface::Control;

use super::candidate::{PartCandidates, PartProposals};
use super::resolution::resolves;
use crate::catalogue::Catalogue;
use crate::detector::Detector;
use crate::exact::{ExactCandidates, ExactProposals};
use crate::furniture::{Ballot, FurnitureCandidates};
use crate::object::Objects;
use crate::options::FindOptions;
use crate::room::Room;
use crate::scene::Scene;

/// The second stage's result. A scale that is not searched has none.
pub struct Proposals<'a> {
    /// Groups of parts.
    pub parts: Option<PartProposals<'a>>,
    /// Clusters of votes.
    pub furniture: Option<Ballot>,
    /// Voted poses of exact parts.
    pub exact: Option<ExactProposals>,
}

/// The third stage's result.
pub struct Candidates {
    /// Groups of parts.
    pub parts: Option<PartCandidates>,
    /// Clusters of votes.
    pub furniture: Option<FurnitureCandidates>,
    /// Refined poses of exact parts.
    pub exact: Option<ExactCandidates>,
}

impl Detector {
    /// The objects in a scan that is in metres. Finding none is a result, not an error.
    pub fn search(&self, scan: &Scan, options: &FindOptions, control: &Control) -> Result<Objects> {
        self.check(options)?;
        self.check_unit(scan)?;
        self.search_unchecked(scan, options, control)
    }

    /// The same, with options and a unit that have been checked.
    pub(crate) fn search_unchecked(&self, scan: &Scan, options: &FindOptions, control: &Control) -> Result<Objects> {
        let scene = self.scene(scan, options, control)?;
        control.report("searching", 0, 1)?;
        let proposals = self.propose(&scene);
        let candidates = self.score(&scene, proposals);
        control.report("finding poses", 0, 1)?;
        Ok(self.select(scene, &candidates, options))
    }

    /// An error that names the first option whose value is not allowed, for this model.
    pub fn check(&self, options: &FindOptions) -> Result<()> {
        options.check()?;
        let stranger = options.categories.iter().find(|name| !self.categories().contains(name));
        let advice = |name| format!("the model has no {name:?}; it has {}", self.categories().join(", "));
        Ok(geons_scan::BadOption::unless(stranger.is_none(), "categories", stranger.map(advice).unwrap_or_default())?)
    }

    /// The first stage: the scan as a levelled room, as a graph of parts and as depth maps, as far as each is needed.
    pub fn scene(&self, scan: &Scan, options: &FindOptions, control: &Control) -> Result<Scene> {
        let (scene, exact) =
            rayon::join(|| self.scene_of_categories(scan, options, control), || self.exact.scene(scan, options));
        Ok(Scene { exact, ..scene? })
    }

    fn scene_of_categories(&self, scan: &Scan, options: &FindOptions, control: &Control) -> Result<Scene> {
        let is_wanted = |catalogue: &Catalogue| catalogue.categories.iter().any(|name| options.wants(name));
        let furniture = self.furniture.as_ref().filter(|own| is_wanted(&own.catalogue));
        let room = furniture.and_then(|own| Room::new(scan, options.unit_up(), &own.networks.gravity));
        let parts = self.parts.as_ref().filter(|own| is_wanted(&own.catalogue));
        let Some(parts) =
            parts.filter(|own| room.as_ref().is_none_or(|room| resolves(scan, room, own.catalogue.scale)))
        else {
            return Ok(Scene::of_room(room, scan));
        };
        Ok(Scene::in_room(scan, parts.catalogue.scale, room, options, control)?)
    }

    /// The second stage: what may be objects.
    pub fn propose<'a>(&self, scene: &'a Scene) -> Proposals<'a> {
        let (parts, furniture) = rayon::join(
            || self.parts.as_ref().filter(|_| !scene.graph.parts.is_empty()).map(|own| own.propose(scene)),
            || self.furniture.as_ref().zip(scene.room.as_ref()).map(|(own, room)| own.propose(room)),
        );
        Proposals { parts, furniture, exact: scene.exact.as_ref().map(|views| self.exact.propose(views)) }
    }

    /// The third stage: how likely each proposal is to be an object, and of which category.
    pub fn score(&self, scene: &Scene, Proposals { parts, furniture, exact }: Proposals) -> Candidates {
        let in_room = self.furniture.as_ref().zip(scene.room.as_ref());
        Candidates {
            parts: self.parts.as_ref().zip(parts).map(|(own, proposals)| own.score(scene, proposals)),
            furniture: in_room.zip(furniture).map(|((own, room), ballot)| own.score(room, ballot)),
            exact: scene.exact.as_ref().zip(exact).map(|(views, proposals)| self.exact.score(views, proposals)),
        }
    }

    /// The last stage: the candidates that explain the scene best, with their poses, and the surfaces that they are on.
    pub fn select(
        &self,
        scene: Scene,
        Candidates { parts, furniture, exact }: &Candidates,
        options: &FindOptions,
    ) -> Objects {
        // A room that stands another way than the table in it was misread, and so was its furniture.
        let room = scene.room.as_ref().filter(|room| scene.up().is_some_and(|up| up.dot(room.up) > 0.9));
        let in_room = self.furniture.as_ref().zip(room);
        let (small, large) = rayon::join(
            || self.parts.as_ref().zip(parts.as_ref()).map(|(own, scored)| own.select(&scene, scored, options)),
            || in_room.zip(furniture.as_ref()).map(|((own, room), scored)| own.select(room, scored, options)),
        );
        let up = scene.up().or(options.unit_up()).unwrap_or_default();
        let exact = scene.exact.as_ref().zip(exact.as_ref());
        let exact = exact.map(|(views, scored)| self.exact.select(views, scored, scene.surface.origin, up, options));
        Objects::of(
            scene,
            small.unwrap_or_default(),
            large.unwrap_or_default(),
            exact.unwrap_or_default(),
            self.categories(),
            options,
        )
    }
}
