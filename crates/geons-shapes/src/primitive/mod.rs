//! The five unbounded surfaces. Each is a profile turned about an axis, so one distance, one Jacobian and one
//! mesher serve them all.

mod cone;
mod cylinder;
mod plane;
mod sphere;
mod torus;

use std::fmt;
use std::str::FromStr;

use geons_surface::lanes::{Real, Triple};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::{cone::Cone, cylinder::Cylinder, plane::Plane, sphere::Sphere, torus::Torus};

/// The kinds of primitive, from the simplest up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Kind {
    #[default]
    Plane,
    Sphere,
    Cylinder,
    Cone,
    Torus,
}

impl Kind {
    /// From the simplest up.
    pub const ALL: [Self; 5] = [Self::Plane, Self::Sphere, Self::Cylinder, Self::Cone, Self::Torus];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["plane", "sphere", "cylinder", "cone", "torus"][self as usize]
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| format!("the kinds are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// A point with a unit normal of either sign.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct OrientedPoint {
    pub position: Vec3,
    pub normal: Vec3,
}

/// An unbounded surface, measured from the scan's origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "see each type")]
pub enum Primitive {
    Plane(Plane),
    Sphere(Sphere),
    Cylinder(Cylinder),
    Cone(Cone),
    Torus(Torus),
}

/// Evaluates `$body` with `$surface` bound to the primitive's own type.
macro_rules! each_kind {
    ($primitive:expr, $surface:ident => $body:expr) => {
        match $primitive {
            $crate::Primitive::Plane($surface) => $body,
            $crate::Primitive::Sphere($surface) => $body,
            $crate::Primitive::Cylinder($surface) => $body,
            $crate::Primitive::Cone($surface) => $body,
            $crate::Primitive::Torus($surface) => $body,
        }
    };
}
pub(crate) use each_kind;

/// How a point lies to a profile, in the half-plane through the axis and the point.
pub(crate) struct Profile<R> {
    /// Positive on the convex side.
    pub distance: R,
    /// The unit normal's part away from the axis, and along it.
    pub normal: [R; 2],
    /// The distance's derivatives by the sizes that [`Revolution::changed`] adds to.
    pub by_size: [R; 2],
}

/// A surface made by turning a profile about an axis.
pub(crate) trait Revolution: Copy {
    /// Whether a shift along the axis is something that no change of size can do.
    const SHIFTS_ALONG_AXIS: bool = true;

    /// A point on the axis, and its unit direction.
    fn frame(&self) -> (Vec3, Vec3);
    /// For a point `radial` away from the axis and `height` along it.
    fn profile<R: Real>(&self, radial: R, height: R) -> Profile<R>;
    /// The surface in a new frame, with its sizes grown by `growth`.
    fn changed(&self, origin: Vec3, axis: Vec3, growth: [f32; 2]) -> Primitive;
    /// The same surface with its frame as near to `point` as it can be.
    fn centred_on(&self, point: Vec3) -> Self;
    /// How far along the profile the nearest place to (radial, height) is: a length or an angle.
    fn station(&self, place: Vec2) -> f32;
    /// The (radial, height) at a [station](Self::station).
    fn place(&self, station: f32) -> Vec2;

    /// The signed distance to the surface, and the unit normal there.
    #[inline(always)]
    fn probe<R: Real>(&self, point: Triple<R>) -> (R, Triple<R>) {
        let (origin, axis) = self.frame();
        let offset = point - origin;
        let height = offset.along(axis);
        let across = offset - Triple::scaled(axis, height);
        let (radial, per_radial) = across.dot(across).root_and_reciprocal();
        let Profile { distance, normal: [outward, upward], .. } = self.profile(radial, height);
        (distance, across * (outward * per_radial) + Triple::scaled(axis, upward))
    }
}

impl Primitive {
    /// With every length multiplied by `factor`.
    pub fn scaled(self, factor: f32) -> Self {
        match self {
            Self::Plane(own) => Self::Plane(Plane { point: own.point * factor, ..own }),
            Self::Sphere(own) => Self::Sphere(Sphere { center: own.center * factor, radius: own.radius * factor }),
            Self::Cylinder(own) => {
                Self::Cylinder(Cylinder { center: own.center * factor, radius: own.radius * factor, ..own })
            }
            Self::Cone(own) => Self::Cone(Cone { center: own.center * factor, radius: own.radius * factor, ..own }),
            Self::Torus(own) => Self::Torus(Torus {
                center: own.center * factor,
                major_radius: own.major_radius * factor,
                minor_radius: own.minor_radius * factor,
                ..own
            }),
        }
    }

    /// Which of the five it is.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Plane(_) => Kind::Plane,
            Self::Sphere(_) => Kind::Sphere,
            Self::Cylinder(_) => Kind::Cylinder,
            Self::Cone(_) => Kind::Cone,
            Self::Torus(_) => Kind::Torus,
        }
    }

    /// The distance from `point`, positive on the convex side, and the unit normal that points to that side.
    #[inline]
    pub fn probe(&self, point: Vec3) -> (f32, Vec3) {
        let (distance, normal) = each_kind!(self, surface => surface.probe(Triple::from(point)));
        (distance, normal.into())
    }

    /// The first half of [`Self::probe`].
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        each_kind!(self, surface => surface.probe(Triple::from(point)).0)
    }

    /// A point on the axis of symmetry, and the axis. A plane's is its normal; a sphere's is z.
    pub fn frame(&self) -> (Vec3, Vec3) {
        each_kind!(self, surface => surface.frame())
    }

    /// The radius of the tighter bend: a torus's minor radius, a cone's at its centre. A plane has none.
    pub fn radius(&self) -> Option<f32> {
        match self {
            Self::Plane(_) => None,
            Self::Sphere(Sphere { radius, .. })
            | Self::Cylinder(Cylinder { radius, .. })
            | Self::Cone(Cone { radius, .. })
            | Self::Torus(Torus { minor_radius: radius, .. }) => Some(*radius),
        }
    }

    /// The same with another [radius](Self::radius).
    pub(crate) fn with_radius(&self, radius: f32) -> Self {
        let (growth, (origin, axis)) = (radius - self.radius().unwrap_or(radius), self.frame());
        each_kind!(self, surface => surface.changed(origin, axis, [growth, 0.0]))
    }

    /// Whether its numbers are finite, and its radii positive and small enough for f32 to measure a patch of `size`.
    pub(crate) fn is_sound(&self, size: f32) -> bool {
        let is_radius = |radius: f32| radius > 0.0 && radius < 60.0 * size;
        let (origin, axis) = self.frame();
        let ring = match self {
            Self::Torus(torus) => is_radius(torus.major_radius),
            Self::Cone(cone) => cone.slope.x > 0.02,
            _ => true,
        };
        origin.is_finite() && axis.is_normalized() && self.radius().is_none_or(is_radius) && ring
    }
}

/// Where the normals through two points come closest. `None` if they are nearly parallel.
fn meeting_point(a: &OrientedPoint, b: &OrientedPoint) -> Option<Vec3> {
    let (cosine, offset) = (a.normal.dot(b.normal), b.position - a.position);
    let sine_squared = Some(1.0 - cosine * cosine).filter(|&squared| squared > 1e-4)?;
    let along_a = (offset.dot(a.normal) - cosine * offset.dot(b.normal)) / sine_squared;
    let along_b = (cosine * offset.dot(a.normal) - offset.dot(b.normal)) / sine_squared;
    Some((a.position + a.normal * along_a).midpoint(b.position + b.normal * along_b))
}

/// The profile of a circle of `radius` whose centre is `offset` away from the point.
#[inline(always)]
fn circle<R: Real>([radial, height]: [R; 2], radius: f32) -> Profile<R> {
    let (length, per_length) = (radial * radial + height * height).root_and_reciprocal();
    let normal = [radial * per_length, height * per_length];
    Profile { distance: length - radius, normal, by_size: [radial.constant(-1.0), radial.constant(0.0)] }
}
