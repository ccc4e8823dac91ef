//! Which way an example of furniture stands and faces. Files differ in both, so the network that votes is asked.

use geons_detect::furniture::{Cells, StandingBox, Vote, votes_of};
use geons_detect::object_frame::{Geometry, ObjectFrame, WholeObject};
use geons_detect::room::Room;
use geons_learn::sparse::UNet;
use geons_scan::{Furniture, Mesh};
use geons_shapes::OrientedPoint;
use glam::{Affine3A, Quat, Vec3};

/// An example that stands one way.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// The kind that it then is likeliest to be.
    pub kind: Furniture,
    /// The probability of that kind; none for [`Furniture::Other`].
    sureness: f32,
    /// From its own axes, with its front along +X, to those that it had.
    rotation: Quat,
}

/// What an example stands on: its file's +Y, its file's +Z, or the up that its shape alone suggests.
pub(super) type Stances = [Stance; 3];

/// How much it counts that the other examples of a category stand that way, beside the example's own sureness.
const CONSENSUS: f32 = 2.0;
/// How much the shape's own suggestion counts, which settles it for things that the network does not know.
const OWN_SHAPE: f32 = 0.15;

pub(super) fn stances_of(whole: &WholeObject, voting: &UNet) -> Stances {
    let samples = Room::thinned(&whole.mesh.clone().into()).samples;
    let stance = |up: Vec3| {
        let turn = Quat::from_rotation_arc(up, Vec3::Y);
        let bottom = samples.iter().map(|own| own.position.dot(up)).fold(f32::MAX, f32::min);
        let stood = samples
            .iter()
            .map(|own| OrientedPoint { position: turn * (own.position - bottom * up), normal: turn * own.normal });
        let points: Vec<OrientedPoint> = stood.filter(|own| Cells::takes(own.position.y)).collect();
        let vote = Vote::mean(votes_of(&points, voting).iter());
        let kinds = Furniture::ALL.into_iter().zip(vote.classes);
        let (kind, share) = kinds.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Furniture::Other, 0.0));
        let footprint: Vec<Vec3> = samples.iter().map(|own| turn * own.position).collect();
        let rotation = turn.inverse() * StandingBox::round(&footprint, &vote).rotation;
        Stance { kind, sureness: if kind == Furniture::Other { 0.0 } else { share }, rotation }
    };
    let [y, z] = [Vec3::Y, Vec3::Z].map(|axis| whole.frame.scan_from_object.inverse().transform_vector3(axis));
    let ([on_y, on_z], is_near) = ([y, z].map(stance), |axis: Vec3| axis.y > 0.99);
    [
        on_y,
        on_z,
        if is_near(y) {
            on_y
        } else if is_near(z) {
            on_z
        } else {
            stance(Vec3::Y)
        },
    ]
}

/// The best of an example's `own` stances, given those of its whole `category`.
pub(super) fn best_stance<'a>(own: &Stances, category: impl Iterator<Item = &'a Stances> + Clone) -> Stance {
    let merit = |&way: &usize| {
        let usual = category.clone().map(|other| other[way].sureness).sum::<f32>() / category.clone().count() as f32;
        own[way].sureness + CONSENSUS * usual + if way == 2 { OWN_SHAPE } else { 0.0 }
    };
    own[(0..own.len()).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(0)]
}

impl Stance {
    /// `whole` in the frame of this stance.
    pub fn applied_to(&self, whole: WholeObject) -> WholeObject {
        let turned = whole.mesh.turned(self.rotation.inverse());
        let (low, high) = turned.bounds();
        let old_from_new = Affine3A::from_quat(self.rotation) * Affine3A::from_translation(low.midpoint(high));
        let frame = ObjectFrame {
            scan_from_object: whole.frame.scan_from_object * old_from_new,
            size: (high - low).max(Vec3::splat(0.01)),
            geometry: Geometry::Free,
        };
        let mesh: Mesh = turned.transformed(Affine3A::from_translation(-low.midpoint(high)));
        WholeObject { mesh, frame, ..whole }
    }
}
