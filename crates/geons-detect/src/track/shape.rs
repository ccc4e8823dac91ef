//! What one look takes an object to be: its category, its box, and the whole surface of its example or its mesh.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use geons_exact::ExactPart;
use geons_shapes::OrientedPoint;
use geons_surface::PointTree;
use glam::{Affine3A, DAffine3, DMat4, Quat, Vec3};

use crate::detector::Detector;
use crate::object::{Object, Sighting};
use crate::pose::Symmetry;

/// An object's whole surface, in a frame of its own.
pub(super) enum Shape {
    /// An exact part's.
    Exact(Arc<ExactPart>),
    /// A small object's example, stretched to fit it.
    Example { points: Vec<OrientedPoint>, spacing: f32, tree: PointTree, flips: bool },
    /// Of furniture, which is too unlike its examples, and of an object of no category: only what is seen is known.
    Unknown,
}

/// One account of an object.
#[derive(Clone)]
pub(super) struct Reading {
    /// With no alternatives: each is a reading of its own.
    pub object: Object,
    pub shape: Arc<Shape>,
    /// As in its [`Sighting`].
    pub has_handle: bool,
    pub is_furniture: bool,
    /// To the frame that `object` is in.
    pub frame_from_shape: Affine3A,
}

impl Reading {
    /// Those of a found object, in its own frame: itself, and then its alternatives. `origin` is the scan's.
    pub fn all_of(model: &Detector, found: &Object, sighting: &Sighting, origin: glam::DVec3) -> Vec<Self> {
        let object_from_scene = DAffine3::from_mat4(found.scene_from_object).inverse();
        let mut object = found.moved(object_from_scene);
        let others = object.alternatives.as_mut().map(std::mem::take).unwrap_or_default();
        let (shape, frame_from_shape) = match &sighting.mesh {
            Some(mesh) => {
                let object_from_scan = (object_from_scene * DAffine3::from_translation(origin)).as_affine3a();
                (Shape::Exact(mesh.part.clone()), object_from_scan * mesh.scan_from_part)
            }
            None => (
                stretched_example(model, &object).filter(|_| !sighting.is_furniture).unwrap_or(Shape::Unknown),
                Affine3A::IDENTITY,
            ),
        };
        let Sighting { has_handle, is_furniture, .. } = *sighting;
        let first = Self { object, shape: Arc::new(shape), has_handle, is_furniture, frame_from_shape };
        let alternative = |other: &crate::object::Alternative| {
            let own = first.object.fit.as_ref()?.scene_from_example;
            let mut reading = first.moved(Affine3A::from_mat4((other.scene_from_example * own.inverse()).as_mat4()));
            reading.object.probability = other.probability;
            Some(reading)
        };
        [first.clone()].into_iter().chain(others.iter().filter_map(alternative)).collect()
    }

    /// After a rigid motion.
    pub fn moved(&self, motion: Affine3A) -> Self {
        Self {
            object: self.object.moved(motion.as_daffine3()),
            shape: self.shape.clone(),
            frame_from_shape: motion * self.frame_from_shape,
            ..*self
        }
    }

    /// To its box's frame from the frame that it is in, and back.
    pub fn frame_from_box(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.object.rotation.as_quat().normalize(), self.object.center.as_vec3())
    }

    pub fn is_exact(&self) -> bool {
        matches!(*self.shape, Shape::Exact(_))
    }

    /// Whether both say the same: the category, and for an exact part the pose too.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (&*self.shape, &*other.shape) {
            (Shape::Exact(own), Shape::Exact(theirs)) => {
                Arc::ptr_eq(own, theirs) && own.is_same(self.frame_from_shape, other.frame_from_shape)
            }
            _ => self.object.category == other.object.category && self.is_exact() == other.is_exact(),
        }
    }

    /// Its whole surface and the spacing of its points, if that is known.
    pub fn surface(&self) -> Option<(impl Iterator<Item = OrientedPoint>, f32)> {
        let (points, spacing) = match &*self.shape {
            Shape::Exact(part) => part.surface(),
            Shape::Example { points, spacing, .. } => (&points[..], *spacing),
            Shape::Unknown => return None,
        };
        Some((points.iter().map(|point| moved(point, &self.frame_from_shape)), spacing))
    }

    /// How far each of `points` lies from its surface; if that is unknown, outside its box.
    pub fn distances_to(&self, points: impl Iterator<Item = Vec3>) -> Vec<f32> {
        let local = |frame: Affine3A| {
            let back = frame.inverse();
            points.map(move |point| back.transform_point3(point))
        };
        match &*self.shape {
            Shape::Exact(part) => local(self.frame_from_shape).map(|place| part.distance_to(place)).collect(),
            Shape::Example { points, spacing, tree, .. } => {
                let places: Vec<Vec3> = local(self.frame_from_shape).collect();
                let distance = |(place, [nearest]): (&Vec3, [u32; 1])| {
                    let (offset, normal) = (place - points[nearest as usize].position, points[nearest as usize].normal);
                    offset.dot(normal).abs().max(offset.length() - spacing)
                };
                places.iter().zip(tree.nearest(&places)).map(distance).collect()
            }
            Shape::Unknown => local(self.frame_from_box())
                .map(|place| (place.abs() - self.object.size / 2.0).max(Vec3::ZERO).length())
                .collect(),
        }
    }

    /// With the box's axes that lie nearest to those of the frame that it is in, among those that mean the same. So an
    /// object's frame does not jump when a later look replaces an earlier one.
    pub fn squared_up(mut self) -> Self {
        let flips = match &*self.shape {
            Shape::Exact(part) => part.turns.cross_axis.is_some(),
            Shape::Example { flips, .. } => *flips,
            Shape::Unknown => false,
        };
        let own = self.object.rotation.as_quat().normalize();
        let about_y =
            |turns: usize| (0..turns).map(move |turn| Quat::from_rotation_y(2.0 * PI * turn as f32 / turns as f32));
        let tilts = [Quat::IDENTITY, Quat::from_rotation_x(PI)].into_iter();
        let sideways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|axis| Quat::from_axis_angle(axis, FRAC_PI_2));
        let symmetry = if self.object.category.is_none() && self.object.symmetry == Symmetry::None {
            Symmetry::Box
        } else {
            self.object.symmetry
        };
        let with_spins = |tilts: Vec<Quat>, turns| {
            tilts.into_iter().flat_map(|tilt| about_y(turns).map(move |spin| own * tilt * spin)).collect()
        };
        let upright = tilts.clone().take(1 + usize::from(flips));
        let rotations: Vec<Quat> = match symmetry {
            Symmetry::None => vec![own],
            Symmetry::Ball => vec![Quat::IDENTITY],
            Symmetry::Round => upright.map(|tilt| Quat::from_rotation_arc(Vec3::Y, own * tilt * Vec3::Y)).collect(),
            Symmetry::HalfTurn => with_spins(upright.collect(), 2),
            Symmetry::QuarterTurn => with_spins(upright.collect(), 4),
            Symmetry::Box => with_spins(tilts.chain(sideways).collect(), 4),
        };
        let nearest = rotations.into_iter().max_by(|a, b| a.w.abs().total_cmp(&b.w.abs())).unwrap_or(own);
        if symmetry == Symmetry::Box {
            self.object.size = (nearest.inverse() * own * self.object.size).abs();
        }
        self.object.rotation = nearest.as_dquat().normalize();
        self.object.scene_from_object = DMat4::from_rotation_translation(self.object.rotation, self.object.center);
        self
    }
}

/// Of an object that is in its own frame.
fn stretched_example(model: &Detector, object: &Object) -> Option<Shape> {
    let fit = object.fit.as_ref()?;
    let template = model.templates_of(object.category.as_ref()?).find(|template| template.name == fit.example)?;
    let object_from_template =
        (DAffine3::from_mat4(fit.scene_from_example) * template.template_from_example.inverse()).as_affine3a();
    let for_normals = object_from_template.matrix3.inverse().transpose();
    let stretched = |point: &OrientedPoint| OrientedPoint {
        position: object_from_template.transform_point3(point.position),
        normal: (for_normals * point.normal).normalize_or_zero(),
    };
    let points: Vec<OrientedPoint> = template.points.iter().map(stretched).collect();
    let tree = PointTree::new(&points.iter().map(|point| point.position).collect::<Vec<_>>());
    (!points.is_empty()).then(|| Shape::Example {
        points,
        spacing: template.spacing * fit.scale.max_element(),
        tree,
        flips: template.flips,
    })
}

/// After a rigid motion.
pub(super) fn moved(point: &OrientedPoint, motion: &Affine3A) -> OrientedPoint {
    OrientedPoint { position: motion.transform_point3(point.position), normal: motion.transform_vector3(point.normal) }
}
