use geons_train::{TrainOptions, Trained, Tuning};
use serde::Serialize;

/// What a model holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelSummary {
    /// In the order of their folders.
    pub categories: Vec<CategorySummary>,
    /// The RMS radius of a usual example, in metres: the length that the model measures in. Beside small
    /// objects, furniture does not count.
    pub usual_radius: f32,
    /// Graphs that the SVMs have kept.
    pub support_vectors: usize,
    /// How it was trained.
    pub options: TrainOptions,
    /// What the search for hyperparameters found, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
}

/// One category of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CategorySummary {
    /// Its folder's name.
    pub name: String,
    /// How many it was learnt from.
    pub examples: usize,
    /// The median diagonal of their boxes, in metres.
    pub diagonal: f32,
    /// Whether it is found as an exact part.
    pub exact: bool,
}

impl ModelSummary {
    pub(crate) fn of(Trained { detector, options, tuning }: &Trained) -> Self {
        let category = |name: &String| {
            let exact = detector.exact().parts.iter().filter(|own| own.category == *name).map(|own| own.size);
            let diagonals =
                detector.templates_of(name).map(|template| template.size).chain(exact.clone()).map(glam::Vec3::length);
            let diagonal = geons_surface::statistics::median(diagonals.clone()).unwrap_or(0.0);
            CategorySummary { name: name.clone(), examples: diagonals.count(), diagonal, exact: exact.count() > 0 }
        };
        Self {
            categories: detector.categories().iter().map(category).collect(),
            usual_radius: detector.scale().unit,
            support_vectors: detector.catalogues().map(|own| own.classifier.supports().len()).sum(),
            options: options.clone(),
            tuning: tuning.clone(),
        }
    }
}
