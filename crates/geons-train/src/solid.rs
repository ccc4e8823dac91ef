use fastrand::Rng;
use geons_detect::object_frame::{Geometry, ObjectFrame, WholeObject};
use geons_error::Result;
use geons_io::Scan;
use geons_scan::Mesh;
use geons_surface::statistics::{Moments, spread};
use geons_surface::{Cancelled, Control, Draw, rms_radius, settle};
use glam::{Affine3A, Quat, Vec3};

/// Ways of lying down that are worked out for each solid.
const RESTS: usize = 10;

/// The whole object that an example shows, in its own frame: centred, +Y up, and any handle along +X.
pub(crate) struct Solid {
    pub whole: WholeObject,
    /// Its RMS radius.
    pub radius: f32,
    /// Turns that lay it on a table, each as likely as it is to fall that way.
    rests: Vec<Quat>,
}

impl Solid {
    pub fn new(scan: &Scan, seed: u64, control: &Control) -> Result<Self, Cancelled> {
        let WholeObject { mesh, frame, was_complete } = WholeObject::new(scan, seed, control)?;
        Ok(Self::of(mesh, frame, was_complete, &mut Rng::with_seed(seed)))
    }

    /// Of a mesh that stands upright and square to the axes.
    pub fn upright(mesh: Mesh, rng: &mut Rng) -> Self {
        let (low, high) = mesh.bounds();
        let geometry = if mesh.corners.len() <= 16 { Geometry::Box } else { Geometry::Free };
        let frame = ObjectFrame {
            scan_from_object: Affine3A::from_translation(low.midpoint(high)),
            size: high - low,
            geometry,
        };
        Self::of(mesh.transformed(frame.scan_from_object.inverse()), frame, true, rng)
    }

    /// Of furniture, which never lies down.
    pub fn standing(whole: WholeObject, radius: f32) -> Self {
        Self { whole, radius, rests: Vec::new() }
    }

    fn of(mesh: Mesh, frame: ObjectFrame, was_complete: bool, rng: &mut Rng) -> Self {
        let scan = Scan::from(mesh.clone());
        let middle = Moments::of(geons_surface::points_on_mesh(&scan, 300).points).mean();
        let corners: Vec<Vec3> = spread(&mesh.corners, 400).map(|&corner| corner - middle).collect();
        let rest = |_| {
            let up = settle(&corners, rng.direction());
            // Snapped, so that a box's sides stay square to the axes.
            let axis = Vec3::AXES[up.abs().max_position()] * up[up.abs().max_position()].signum();
            Quat::from_rotation_arc(if up.dot(axis) > 0.99 { axis } else { up }, Vec3::Y)
        };
        let can_lie = was_complete || frame.geometry != Geometry::Free;
        let rests = (0..if can_lie { RESTS } else { 0 }).map(rest).collect();
        Self { radius: rms_radius(&scan), whole: WholeObject { mesh, frame, was_complete }, rests }
    }

    /// Factors along its axes whose logarithms deviate by about `amount`. What is round stays round.
    pub fn random_stretch(&self, amount: f32, rng: &mut Rng) -> Vec3 {
        let [x, y, z, all] = [(); 4].map(|()| (0.7 * amount * rng.normal()).exp());
        all * match self.whole.frame.geometry {
            Geometry::Box | Geometry::Free => Vec3::new(x, y, z),
            Geometry::Revolution | Geometry::Handled => Vec3::new(x, y, x),
            Geometry::Ball => Vec3::ONE,
        }
    }

    /// A way to put it on a table. Most things are put down upright, but a box on any side.
    pub fn rest(&self, rng: &mut Rng) -> Quat {
        let upright = rng.chance(if self.whole.frame.geometry == Geometry::Box { 0.25 } else { 0.78 });
        // A cup that is upside down looks like a can, and is much the rarer.
        let is_tall =
            self.whole.frame.geometry != Geometry::Box && self.whole.frame.size.y > 0.7 * self.whole.frame.size.z;
        let may_invert = !is_tall || rng.chance(0.2);
        (!self.rests.is_empty())
            .then(|| rng.pick(&self.rests))
            .filter(|rest| !upright && (may_invert || (**rest * Vec3::Y).y > -0.7))
            .copied()
            .unwrap_or(Quat::IDENTITY)
    }
}
