//! The classes of results, and their fields. The manual defines each field with its command.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::findings::Findings;
use crate::record::{Record, records};

/// Declares a class with the fields that its `repr` shows, and then all of them. `name: Class` is a list of records.
macro_rules! class {
    ($(#[$doc:meta])* $class:ident: $base:ident, [$($shown:ident)*], $($field:ident $(: $item:ident)?),*) => {
        $(#[$doc])*
        #[pyclass(module = "geons", frozen, extends = $base)]
        pub struct $class;

        #[pymethods]
        #[allow(non_snake_case, reason = "the names are the JSON's")]
        impl $class {
            #[new]
            #[pyo3(signature = (fields, extras = None))]
            fn new(fields: Bound<'_, PyDict>, extras: Option<Bound<'_, PyDict>>) -> PyClassInitializer<Self> {
                PyClassInitializer::from($base::new(fields, extras)).add_subclass(Self)
            }

            #[classattr]
            fn __match_args__(py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
                PyTuple::new(py, [$(stringify!($shown)),*])
            }

            $(
                #[getter]
                fn $field<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
                    let record: &Bound<'_, Record> = this.as_any().cast()?;
                    record.get().field(this.py(), stringify!($field)) $(.and_then(|list| records::<$item>(&list)))?
                }
            )*
        }
    };
}

class! {
    /// A plane, a sphere, a cylinder, a cone or a torus. Fields that its kind lacks are `None`.
    Shape: Record, [kind points normal center radius major_radius minor_radius],
    kind, points, point, normal, center, apex, axis, radius, major_radius, minor_radius, radius_uncertainty, half_angle,
    height, ends, end_radii, angle_covered, side, pipe, extent, area, rms, outline
}

class! {
    /// The shapes in a scan, those with most points first.
    Shapes: Findings, [shapes],
    shapes: Shape, points, leftover_points, samples, spacing, noise
}

class! {
    /// One primitive of an object.
    Part: Record, [kind centroid radius],
    kind, centroid, direction, radius, area
}

class! {
    /// Another pose that an exact part may have.
    Alternative: Record, [probability],
    probability, scene_from_object, scene_from_example
}

class! {
    /// One object with its pose. An unknown one has no category and no example.
    Object: Record, [category probability center size],
    category, probability, runner_up, center, size, scene_from_object, rotation, symmetry, rests_on, example,
    scene_from_example, scale, fit_error, alternatives: Alternative, shapes: Part
}

class! {
    /// An object that keeps its id from frame to frame. Its state is "tracked" or "lost".
    TrackedObject: Record, [id state category center],
    id, state, asset, scene_from_asset, category, probability, center, size, scene_from_object, rotation, symmetry, rests_on, example,
    scene_from_example, scale, fit_error, alternatives: Alternative, shapes: Part
}

class! {
    /// The objects in a scan, the likeliest first.
    Objects: Findings, [objects],
    objects: Object, up, surfaces: Surface, supports, metres_per_unit, suspected_depth_scale, rejected: Rejected
}

class! {
    /// A floor, a ceiling, a wall, or the top of something.
    Surface: Record, [kind point normal],
    kind, point, normal, outline, object
}

class! {
    /// A candidate that is not among the objects, and why.
    Rejected: Record, [category probability center reason],
    category, probability, center, size, rotation, reason
}
class! {
    /// One asset on one real object.
    Placement: Record, [asset object category misfit],
    asset, object, category, scene_from_asset, size, misfit, fit_error
}

class! {
    /// One asset on a free patch of a surface.
    FreePlacement: Record, [asset surface],
    asset, surface, scene_from_asset
}

class! {
    /// An asset that is on no object.
    Unplaced: Record, [asset why],
    asset, reason, why, closest
}

class! {
    /// A scene's virtual objects, in the order of the real ones that they are on.
    Placements: Findings, [placements unplaced],
    placements: Placement, on_surfaces: FreePlacement, unplaced: Unplaced, notes, glb_from_scene, objects: Object, up, surfaces: Surface, supports,
    metres_per_unit, suspected_depth_scale
}

class! {
    /// The likeliest category of an object.
    Classification: Record, [category probability],
    category, probability
}

class! {
    /// Which categories were taken for which: a row for each true one.
    Confusion: Record, [accuracy categories confusion],
    accuracy, categories, confusion
}

class! {
    /// How a model does on labelled scenes.
    SceneScores: Record, [precision recall f1],
    right, reported, owed, precision, recall, f1, categories
}

class! {
    /// How a model's exact parts do on frames with true poses.
    PoseScores: Record, [precision recall f1 median_error],
    right, reported, owed, precision, recall, f1, categories, median_error, poses
}

class! {
    /// A matched stereo pair. It stands for its scan wherever one is taken.
    Stereo: Record, [scan baseline coverage],
    scan, disparity, width, height, cameras, already_rectified, baseline, focal, disparity_offset, disparity_range,
    coverage
}

class! {
    /// Where a photo was taken: x_camera = R·x_world + t.
    PlacedCamera: Record, [image center],
    image, K, R, t, center, width, height, lens
}

class! {
    /// A cloud from photos, and their cameras. It stands for its scan wherever one is taken.
    Photos: Record, [scan reprojection_error cameras],
    scan, points, unscaled, sparse_points, reprojection_error, cameras: PlacedCamera, left_out
}
