//! The graphs that the categories' SVMs learn from.

use geons_detect::grouping::{Affinities, Group, Grouper};
use geons_detect::{Method, Template};
use geons_learn::{Graph, Kernel, LabelledGraph, Normalisation};
use geons_surface::statistics::{quantile, spread};
use rayon::prelude::*;

use crate::cast::{KINDS, Role};
use crate::synthetic::SyntheticScene;

/// Simulated views that a template keeps.
const VIEWS: usize = 3;
/// How much an example itself counts beside one simulated view of it.
const EXAMPLE_WEIGHT: f32 = 2.0;

/// The same for a piece of the user's own background, which must outweigh hundreds of simulated distractors.
const BACKGROUND_WEIGHT: f32 = 12.0;
/// A procedural kind that is the nearest to this share of a category's views may be that category.
const KIN_SHARE: f32 = 0.14;

/// One group of parts in a simulated scene.
pub(crate) struct View {
    role: Role,
    graph: Graph,
    /// Seen of the object, in units squared.
    area: f32,
}

impl SyntheticScene {
    /// The best proposal for each object, and a few that are no object.
    pub fn views(&self, method: Method, grouper: &Grouper) -> Vec<View> {
        let proposals = Affinities::new(&self.scene.graph, &grouper.links).proposals();
        let area = |group: &Group| {
            self.scene.graph.parts_of(group).map(|part| part.area).sum::<f32>() / self.scene.graph.unit.powi(2)
        };
        let mut best: Vec<Option<(f32, &Group)>> = vec![None; self.roles.len()];
        let (mut mixtures, mut room) = (Vec::new(), Vec::new());
        // The papers' search has no objectness, so their SVMs must learn that a piece of an object is not one.
        let is_fragment = |group: &&Group| {
            let is_piece = |(object, overlap, purity): (usize, f32, f32)| {
                overlap < 0.45 && purity > 0.85 && matches!(self.roles[object], Role::Example(_))
            };
            method != Method::Standard && area(group) > 0.05 && self.best_match(group).is_some_and(is_piece)
        };
        let fragments: Vec<&Group> = proposals.iter().filter(is_fragment).collect();
        for group in proposals.iter().filter(|group| area(group) > 0.2) {
            match self.best_match(group) {
                Some((object, overlap, _)) if overlap > best[object].map_or(0.6, |best| best.0) => {
                    best[object] = Some((overlap, group))
                }
                Some((_, overlap, purity)) if overlap > 0.2 && purity < 0.55 => mixtures.push(group),
                Some((_, _, purity)) if purity > 0.05 => {}
                // A lone flat piece of the room looks just like a box's face; it is for the grouping to turn down.
                _ if self.rest == Role::Nothing && group.len() == 1 && self.scene.graph.parts[group[0]].is_flat() => {}
                _ => room.push(group),
            }
        }
        let objects = best.iter().zip(&self.roles).filter_map(|(best, &role)| Some((role, best.as_ref()?.1)));
        let rest = spread(&mixtures, 1).chain(spread(&room, if self.rest == Role::Nothing { 1 } else { 60 }));
        let view = |(role, group): (Role, &Group)| View {
            role,
            graph: method.graph_of(&self.scene.graph, group),
            area: area(group),
        };
        let fragments = spread(&fragments, 3).map(|&group| (Role::Fragment, group));
        objects.chain(rest.map(|&group| (self.rest, group))).chain(fragments).map(view).collect()
    }
}

/// Samples from each example's own `graphs`, and then from `views`. Gives each template its views.
/// With them come the procedural kinds that each category may be.
pub(crate) fn gather(
    kernel: Kernel,
    graphs: Vec<Vec<Graph>>,
    views: Vec<View>,
    templates: &mut [Template],
    categories: usize,
) -> (Vec<LabelledGraph>, Vec<Vec<usize>>) {
    let mut samples = Vec::new();
    for (origin, (graphs, template)) in graphs.into_iter().zip(&mut *templates).enumerate() {
        template.views.extend(graphs.first().cloned());
        let (category, weight) = (Some(template.category), EXAMPLE_WEIGHT);
        samples.extend(graphs.into_iter().map(|graph| LabelledGraph { graph, category, origin, weight }));
    }
    let mut others = Vec::new();
    for view in views {
        let Role::Example(origin) = view.role else {
            others.push(view);
            continue;
        };
        let template = &mut templates[origin];
        let is_plain_to_see = view.area > 0.8 && template.views.len() <= VIEWS;
        template.views.extend(is_plain_to_see.then(|| view.graph.clone()));
        samples.push(LabelledGraph {
            graph: view.graph,
            category: Some(template.category),
            origin,
            weight: view.area.min(1.0),
        });
    }

    // Which graph is the nearest means nothing unless each is 1 with itself.
    let kernel = Kernel { normalisation: Normalisation::Cosine, ..kernel };
    let kin = kindred_kinds(&kernel, &samples, &others, categories);
    let alike = resemblances(&kernel, &samples, &others, categories);
    let is_distractor = |(other, alike): &(View, bool)| match other.role {
        Role::Kind(kind) => !alike && !kin.iter().any(|kinds| kinds.contains(&kind)),
        Role::Background | Role::Fragment => true,
        _ => !alike,
    };
    let first = samples.len();
    samples.extend(others.into_iter().zip(alike).filter(is_distractor).zip(first..).map(|((other, _), origin)| {
        let weight = if other.role == Role::Background { BACKGROUND_WEIGHT } else { other.area.min(1.0) };
        LabelledGraph { graph: other.graph, category: None, origin, weight }
    }));
    (samples, kin)
}

/// For each category, the procedural kinds that are the nearest to much of it. A procedural box is no distractor to
/// someone who looks for boxes, whatever they call them.
fn kindred_kinds(kernel: &Kernel, samples: &[LabelledGraph], others: &[View], categories: usize) -> Vec<Vec<usize>> {
    let extras = others.iter().filter(|other| matches!(other.role, Role::Kind(_)) && other.area > 1.0);
    let (roles, graphs): (Vec<Role>, Vec<&Graph>) = extras.map(|other| (other.role, &other.graph)).unzip();
    let set = kernel.prepare(&graphs);
    let of_category = |category: usize| {
        let own: Vec<&LabelledGraph> =
            samples.iter().filter(|sample| sample.category == Some(category) && sample.weight >= 1.0).collect();
        let nearest = |sample: &&LabelledGraph| {
            kernel.row(&sample.graph, &set).into_iter().zip(&roles).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let votes: Vec<Role> = spread(&own, 80).filter_map(nearest).map(|(_, &role)| role).collect();
        let is_kin = move |&kind: &usize| {
            votes.iter().filter(|&&role| role == Role::Kind(kind)).count() as f32 > KIN_SHARE * votes.len() as f32
        };
        (0..KINDS).filter(is_kin).collect()
    };
    (0..categories).into_par_iter().map(of_category).collect()
}

/// For each of `others`, whether it is as near to a category as that category's own views usually are to each other.
fn resemblances(kernel: &Kernel, samples: &[LabelledGraph], others: &[View], categories: usize) -> Vec<bool> {
    let some: Vec<&LabelledGraph> = spread(samples, 1500).collect();
    let set = kernel.prepare(&some.iter().map(|sample| &sample.graph).collect::<Vec<_>>());
    let nearest = |graph: &Graph| {
        let mut nearest = vec![0.0f32; categories];
        for (sample, similarity) in
            some.iter().zip(kernel.row(graph, &set)).filter(|(sample, _)| !std::ptr::eq(&sample.graph, graph))
        {
            sample.category.inspect(|&category| nearest[category] = nearest[category].max(similarity));
        }
        nearest
    };
    let usual = |category: usize| {
        let own: Vec<&LabelledGraph> = samples.iter().filter(|sample| sample.category == Some(category)).collect();
        let mut nearest: Vec<f32> = spread(&own, 60).map(|sample| nearest(&sample.graph)[category]).collect();
        quantile(&mut nearest, 0.45).unwrap_or(1.0)
    };
    let usual: Vec<f32> = (0..categories).into_par_iter().map(usual).collect();
    others
        .par_iter()
        .map(|other| nearest(&other.graph).iter().zip(&usual).any(|(nearest, usual)| nearest > usual))
        .collect()
}
