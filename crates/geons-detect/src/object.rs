//! Found objects, as users see them.

use geons_error::Result;
use geons_shapes::{Kind, OrientedPoint, Plane};
use glam::{Affine3A, DAffine3, DMat4, DQuat, DVec3, Vec3};
use serde::{Serialize, Serializer};

use crate::pose::{Symmetry, Template};
use crate::posed_mesh::PosedMesh;
use crate::room_surface::RoomSurface;
use crate::scene::Scene;

/// One object in the scan's own frame. Lengths are metres.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Object {
    /// `None` for an unknown object.
    pub category: Option<String>,
    /// That its points are one whole object and, if it has a category, of that one. For an exact part, also that
    /// its pose is right.
    pub probability: f32,
    /// The second likeliest category, where [an explanation](crate::FindOptions::explain) was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runner_up: Option<Classification>,
    /// Of the box round the whole object, its hidden side included.
    pub center: DVec3,
    /// The sides of that box along the object's axes.
    pub size: Vec3,
    /// Rigid, with its origin at `center` and +Y the object's up. A handle, a nose or a front points along +X.
    #[serde(serialize_with = "rows")]
    pub scene_from_object: DMat4,
    /// The same turn.
    pub rotation: DQuat,
    /// Which other poses would look the same.
    pub symmetry: Symmetry,
    /// What it stands or lies on: an index into [`Objects::surfaces`].
    pub rests_on: Option<usize>,
    /// The example that fits it best; `None` for an unknown object.
    #[serde(flatten)]
    pub fit: Option<ExampleFit>,
    /// For an exact part: the other poses that the scan cannot rule out, the likeliest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternatives: Option<Vec<Alternative>>,
    /// The primitives that it is made of, the largest first. Furniture and exact parts list none.
    pub shapes: Vec<ObjectPart>,
}

impl Object {
    /// A box, of which nothing else is known yet.
    pub(crate) fn unknown(probability: f32, center: DVec3, rotation: DQuat, size: Vec3, symmetry: Symmetry) -> Self {
        Self {
            category: None,
            probability,
            runner_up: None,
            center,
            size,
            scene_from_object: DMat4::from_rotation_translation(rotation, center),
            rotation,
            symmetry,
            rests_on: None,
            fit: None,
            alternatives: None,
            shapes: Vec::new(),
        }
    }

    /// The probability that it is there: its own, and that of any [alternatives](Self::alternatives).
    pub fn presence(&self) -> f32 {
        self.probability + self.alternatives.iter().flatten().map(|other| other.probability).sum::<f32>()
    }

    /// Its category, for people.
    pub fn name(&self) -> &str {
        self.category.as_deref().unwrap_or("(unknown)")
    }
}

/// Another pose that an exact part may have.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alternative {
    /// That this one is right.
    pub probability: f32,
    /// As in [`Object`].
    #[serde(serialize_with = "rows")]
    pub scene_from_object: DMat4,
    /// As in [`ExampleFit`].
    #[serde(serialize_with = "rows")]
    pub scene_from_example: DMat4,
}

/// An example, posed on a found object.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExampleFit {
    /// Its path under the folder of examples.
    pub example: String,
    /// Carries the example file's own coordinates onto the object, scale included.
    #[serde(serialize_with = "rows")]
    pub scene_from_example: DMat4,
    /// The object's size over the example's, along the example's own object axes.
    pub scale: Vec3,
    /// The RMS distance from the object's points to the posed example.
    pub fit_error: f32,
}

impl ExampleFit {
    /// `scan_from_template` gives offsets from the scan's `origin`.
    pub(crate) fn new(
        template: &Template,
        origin: DVec3,
        scan_from_template: Affine3A,
        scale: Vec3,
        fit_error: f32,
    ) -> Self {
        let scene_from_template = DAffine3::from_translation(origin) * scan_from_template.as_daffine3();
        let scene_from_example = (scene_from_template * template.template_from_example).into();
        Self { example: template.name.clone(), scene_from_example, scale, fit_error }
    }
}

/// The likeliest category of an object.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Classification {
    /// Always one of the model's, however unlikely.
    pub category: String,
    /// Low where the object is of none of them.
    pub probability: f32,
}

/// A group of parts that was considered, and is not among the objects.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rejected {
    /// Of the box round it.
    pub center: DVec3,
    /// The sides of that box.
    pub size: Vec3,
    /// From the box's axes to the scan's.
    pub rotation: DQuat,
    /// Its likeliest category.
    pub category: String,
    /// That it is one whole object, and of this category.
    pub probability: f32,
    /// Why it is not among the objects.
    pub reason: Rejection,
}

/// Why a candidate is not among the objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rejection {
    /// Some of its parts belong to a better candidate.
    Overlap,
    /// It seems to be a piece of an object, of several, or of the room.
    NotWhole,
    /// It is an object, but of none of the categories.
    NoCategory,
    /// Its probability is under the least that was asked for.
    Unlikely,
    /// The nearest example would have to be stretched too far to fit it.
    Stretched,
    /// No example fits its points, or one that does lies where the sensor saw nothing in the way.
    PoorFit,
}

impl Rejection {
    /// For people.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Overlap => "overlaps a better candidate",
            Self::NotWhole => "not one whole object",
            Self::NoCategory => "unlike every category",
            Self::Unlikely => "under the least probability",
            Self::Stretched => "too unlike its examples in size",
            Self::PoorFit => "no example fits it",
        }
    }
}

/// One primitive of an object.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ObjectPart {
    /// Which of the five.
    pub kind: Kind,
    /// The middle of its points.
    pub centroid: DVec3,
    /// A plane's normal, or the axis of the rest.
    pub direction: Vec3,
    /// Of its tighter bend; `None` for a plane.
    pub radius: Option<f32>,
    /// That was seen, in square metres.
    pub area: f32,
}

/// The result of a search, and what it derived from the scan.
#[derive(Clone, Debug, Serialize)]
pub struct Objects {
    /// The likeliest first.
    pub objects: Vec<Object>,
    /// Against gravity: as given, or as the scan shows it.
    pub up: Option<Vec3>,
    /// The floor, the ceiling, the walls and the tops of things.
    pub surfaces: Vec<RoomSurface>,
    /// How many of those there are.
    pub supports: usize,
    /// The length that 1 in the file was found to stand for, where that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metres_per_unit: Option<f32>,
    /// Set where a depth image was taken to be in millimetres, but shows objects if a pixel holds this at one metre.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suspected_depth_scale: Option<f32>,
    /// The metres in one of its lengths: 1, unless it was left in the unit of an unscaled scan.
    #[serde(skip)]
    pub metres_per_length: f32,
    /// The candidates that are not objects, the likeliest first, where [an explanation](crate::FindOptions::explain)
    /// was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected: Option<Vec<Rejected>>,
    /// What was searched. Its lengths are measured from the scan's origin.
    #[serde(skip)]
    pub scene: Scene,
    /// The model's.
    #[serde(skip)]
    pub categories: Vec<String>,
    /// One for each object.
    #[serde(skip)]
    pub sightings: Vec<Sighting>,
    /// For each of the scene's parts: an index into `objects`.
    #[serde(skip)]
    pub object_of_part: Vec<Option<usize>>,
    /// The same for each of its room's samples, of furniture.
    #[serde(skip)]
    pub object_of_sample: Vec<Option<usize>>,
}

/// What was seen of an object, measured from the scan's origin.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// Evenly spread over it.
    pub points: Vec<OrientedPoint>,
    /// Whether it is a solid of revolution with a handle or a nose.
    pub has_handle: bool,
    /// Whether it was found at the scale of furniture.
    pub is_furniture: bool,
    /// The nearest table or floor under it.
    pub support: Option<Plane>,
    /// Where the sensor stood, if the scan is one view.
    pub eye: Option<Vec3>,
    /// Its whole surface, if it is an exact part.
    pub mesh: Option<PosedMesh>,
}

impl Objects {
    /// For each of the scan's points, in its order: an index into [`Self::objects`], or −1.
    pub fn labels(&self) -> Vec<i32> {
        let object_of = |sample: usize| *self.object_of_part.get(self.scene.part_of[sample] as usize)?;
        let label = |object: Option<usize>| object.map_or(-1, |object| object as i32);
        let mut labels = self.scene.surface.labels_of_samples(|sample| label(object_of(sample)));
        if let Some(room) = self.scene.room.as_ref().filter(|_| !self.object_of_sample.is_empty()) {
            let of_furniture = room.surface.labels_of_samples(|sample| label(self.object_of_sample[sample]));
            labels.iter_mut().zip(of_furniture).filter(|(own, _)| **own < 0).for_each(|(own, other)| *own = other);
        }
        let meshes =
            self.sightings.iter().enumerate().filter_map(|(index, own)| Some((index, own.mesh.as_ref()?.holds())));
        let (meshes, surface) = (meshes.collect::<Vec<_>>(), &self.scene.surface);
        if !meshes.is_empty() {
            let on_mesh = |point: usize| label(meshes.iter().find(|own| own.1(surface.points[point])).map(|own| own.0));
            let of_parts = surface.labels_in_input_order(on_mesh);
            labels.iter_mut().zip(of_parts).filter(|(_, other)| *other >= 0).for_each(|(own, other)| *own = other);
        }
        labels
    }
}

/// Serialises a matrix as four rows.
pub fn rows<S: Serializer>(matrix: &DMat4, serializer: S) -> Result<S::Ok, S::Error> {
    matrix.transpose().to_cols_array_2d().serialize(serializer)
}

impl Object {
    /// The same object after a rigid motion, away from what it rested on.
    pub(crate) fn moved(&self, motion: DAffine3) -> Self {
        let mut moved = Self { rests_on: None, ..self.clone() };
        moved.scene_from_object = DMat4::from(motion) * self.scene_from_object;
        (_, moved.rotation, moved.center) = moved.scene_from_object.to_scale_rotation_translation();
        moved.fit.iter_mut().for_each(|fit| fit.scene_from_example = DMat4::from(motion) * fit.scene_from_example);
        for other in moved.alternatives.iter_mut().flatten() {
            [&mut other.scene_from_object, &mut other.scene_from_example]
                .into_iter()
                .for_each(|pose| *pose = DMat4::from(motion) * *pose);
        }
        for part in &mut moved.shapes {
            part.centroid = motion.transform_point3(part.centroid);
            part.direction = motion.transform_vector3(part.direction.into()).as_vec3();
        }
        moved
    }
}
