//! What else lies about on tables: things that are of none of the everyday categories.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Quat, Vec3};

use crate::objects::{lump, vessel};
use crate::room::monitor;
use crate::{Draw, Maker, Mesh};

/// Kinds of them, as they lie on a table.
pub const CLUTTER: [Maker; 8] = [
    ("pen", pen),
    ("banana", banana),
    ("mouse", mouse),
    ("plate", plate),
    ("power tool", power_tool),
    ("hand tool", hand_tool),
    ("laptop", laptop),
    ("cloth", cloth),
];

fn pen(rng: &mut Rng) -> Mesh {
    lying(rod(rng.between(0.004, 0.011), rng.between(0.1, 0.2)))
}

fn banana(rng: &mut Rng) -> Mesh {
    Mesh::arc(rng.between(0.07, 0.13), rng.between(0.013, 0.02), rng.between(0.6, 1.1))
        .turned(Quat::from_rotation_x(FRAC_PI_2))
}

fn cloth(rng: &mut Rng) -> Mesh {
    lump(rng.between(0.06, 0.13), rng).stretched(Vec3::new(1.0, rng.between(0.3, 0.7), 1.0))
}

fn rod(radius: f32, length: f32) -> Mesh {
    Mesh::frustum(radius, radius, length)
}

/// From along +Y to along +X.
fn lying(mesh: Mesh) -> Mesh {
    mesh.turned(Quat::from_rotation_z(-FRAC_PI_2))
}

/// Half an egg.
fn mouse(rng: &mut Rng) -> Mesh {
    let size = Vec3::new(rng.between(0.05, 0.075), rng.between(0.025, 0.04), rng.between(0.026, 0.036));
    let mut mesh = Mesh::ball(1.0).stretched(size);
    mesh.corners.iter_mut().for_each(|corner| corner.y = corner.y.max(0.0));
    mesh
}

fn plate(rng: &mut Rng) -> Mesh {
    let radius = rng.between(0.075, 0.14);
    vessel(&[[radius * rng.between(0.5, 0.8), 0.0], [radius, radius * rng.between(0.1, 0.22)]], 0.004)
}

/// A drill, a hair dryer or a spray bottle: a barrel across a grip, which may stand on a foot.
fn power_tool(rng: &mut Rng) -> Mesh {
    let (height, girth, length) = (rng.between(0.1, 0.17), rng.between(0.02, 0.033), rng.between(0.1, 0.19));
    let barrel = lying(Mesh::frustum(girth, girth * rng.between(0.5, 1.0), length)).at(-0.35 * length, height, 0.0);
    let grip = rod(rng.between(0.015, 0.022), height).turned(Quat::from_rotation_z(rng.between(-0.25, 0.0)));
    let foot = Mesh::cuboid(Vec3::new(rng.between(0.06, 0.11), rng.between(0.025, 0.05), rng.between(0.045, 0.075)));
    let tool = barrel.with(grip).with(foot.at(0.015, 0.0, 0.0));
    if rng.chance(0.3) { tool.turned(Quat::from_rotation_x(FRAC_PI_2)) } else { tool }
}

/// A hammer, scissors or a stapler: two bars that meet at one end.
fn hand_tool(rng: &mut Rng) -> Mesh {
    let (length, girth) = (rng.between(0.1, 0.22), rng.between(0.006, 0.014));
    let second = lying(rod(girth * rng.between(0.8, 1.5), length * rng.between(0.4, 1.0)));
    let opening = if rng.bool() {
        Quat::from_rotation_z(rng.between(0.15, 0.4))
    } else {
        Quat::from_rotation_y(rng.between(0.3, 1.6))
    };
    lying(rod(girth, length)).with(second.turned(opening))
}

/// Or a picture frame: a thin sheet that leans back from a thin base.
fn laptop(rng: &mut Rng) -> Mesh {
    let (width, depth) = (rng.between(0.15, 0.36), rng.between(0.14, 0.24));
    let screen = Mesh::cuboid(Vec3::new(width, depth, 0.007)).turned(Quat::from_rotation_x(-rng.between(0.1, 0.6)));
    Mesh::cuboid(Vec3::new(width, rng.between(0.008, 0.02), depth)).with(screen.at(0.0, 0.0, -depth / 2.0))
}

/// What is mostly black or of glass: a keyboard, a laptop, a monitor, a phone, a tumbler or a marker.
pub fn dark_thing(rng: &mut Rng) -> Mesh {
    match rng.index(8) {
        0 | 1 => Mesh::cuboid(Vec3::new(rng.between(0.3, 0.46), rng.between(0.012, 0.035), rng.between(0.12, 0.17))),
        2 | 3 => laptop(rng),
        4 => monitor(rng),
        5 => Mesh::cuboid(Vec3::new(0.15, 0.009, 0.075)),
        6 => vessel(&[[0.03, 0.0], [rng.between(0.03, 0.045), rng.between(0.07, 0.14)]], 0.003),
        _ => pen(rng),
    }
}
