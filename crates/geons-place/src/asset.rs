//! One virtual object, in a frame of its own whatever its file's unit, pivot and axes.

use geons_detect::cut_out::lone_object;
use geons_detect::object_frame::{Geometry, ObjectFrame, WholeObject, rotation_from_axes};
use geons_error::{AssetFault, Result};
use geons_scan::Scan;
use geons_surface::Control;
use glam::{DAffine3, DVec3, Quat, Vec3};

use crate::axes::{from_y, snapped};
use crate::hull::Hull;
use crate::profile::Profile;
use crate::rules::AssetRules;
use crate::skin::Skin;

/// A thing that is this many times as long as it is wide, as a sword, may be held with either end up.
const SLENDER: f32 = 3.5;
/// What it adds to the misfit to stand an asset in another way than its likeliest.
pub(crate) const OTHER_WAY: f32 = 0.05;
/// The same where its file says which way is up.
const AGAINST_FILE: f32 = 0.2;

/// In metres. The length of a glTF file, whose unit is the metre by its standard, is believed between these.
const BELIEVABLE: std::ops::Range<f32> = 0.01..6.0;

/// A virtual object. Its own frame is in its file's unit, with zero at the middle of its box and any handle along +X.
#[derive(Clone, Debug)]
pub struct Asset {
    pub(crate) name: String,
    pub(crate) rules: AssetRules,
    /// In its own frame.
    pub(crate) corners: Vec<Vec3>,
    center: Vec3,
    turn: Quat,
    /// Rigid.
    pub(crate) own_from_file: DAffine3,
    pub(crate) size: Vec3,
    pub(crate) geometry: Geometry,
    /// The index of the axis that it is turned about, if it is.
    pub(crate) axis: usize,
    pub(crate) is_slender: bool,
    /// The axes that may point up, each with what that adds to the misfit.
    pub(crate) ups: Vec<(Vec3, f32)>,
    pub(crate) front: Vec3,
    /// Whether its rules or its back say where its front is.
    pub(crate) is_front_known: bool,
    pub(crate) skin: Skin,
    pub(crate) hull: Hull,
    /// As it stands on its likeliest foot.
    pub(crate) profile: Profile,
    /// The metres that 1 in its file stands for, if that is stated or believable.
    pub(crate) unit: Option<f32>,
}

impl Asset {
    /// Its `name` is read as a path: `mug/blue` goes on mugs only. `is_y_up` says that its format has +Y up, as glTF
    /// has.
    pub fn new(name: &str, mut mesh: Scan, rules: AssetRules, is_y_up: bool) -> Result<Self, AssetFault> {
        rules.fault().map_or(Ok(()), |cause| Err(AssetFault::Rules(cause)))?;
        let frame = frame_of(&mesh).ok_or(AssetFault::NoSurface)?;

        let formed_up = snapped(frame.scan_from_object.matrix3.y_axis.into(), 0.99);
        let up = rules.up.map(|up| up.0).or(is_y_up.then_some(Vec3::Y)).unwrap_or(formed_up);

        // Most files are square to their axes already, and the front is only known in those.
        let formed = rotation_from_axes(snapped(frame.scan_from_object.matrix3.x_axis.into(), 0.999), up).inverse();
        let geometry = if frame.geometry == Geometry::Handled && formed_up.dot(up).abs() < 0.9 {
            Geometry::Free
        } else {
            frame.geometry
        };
        let volume = |turn: Quat| bounds(&mesh, turn).1.as_dvec3().element_product();
        let is_askew =
            matches!(geometry, Geometry::Box | Geometry::Handled) || volume(formed) < 0.8 * volume(Quat::IDENTITY);
        let turn = if is_askew { formed } else { Quat::IDENTITY };
        let (center, size) = bounds(&mesh, turn);
        let own_from_file = DAffine3::from_quat(turn.as_dquat().normalize())
            * DAffine3::from_translation(-mesh.origin - center.as_dvec3());
        mesh.points.iter_mut().for_each(|point| *point = turn * (*point - center));

        let axis = |in_file: Vec3| snapped(turn * in_file, 0.0);
        let lengthwise = Vec3::AXES[size.max_position()];
        let is_slender = size.max_element() > SLENDER * (size - size * lengthwise).max_element();
        let mut ups = vec![(axis(up), 0.0)];
        if rules.up.is_none() {
            let others = match geometry {
                _ if is_y_up && matches!(frame.geometry, Geometry::Revolution | Geometry::Handled) => {
                    vec![axis(formed_up)]
                }
                Geometry::Box if !is_y_up => Vec3::AXES.to_vec(),
                Geometry::Free if !is_y_up => vec![axis(Vec3::Y), axis(Vec3::Z)],
                _ => Vec::new(),
            };
            let ends = [lengthwise, -lengthwise].into_iter().filter(|end| is_slender && end.dot(ups[0].0) == 0.0);
            let others: Vec<Vec3> = others.into_iter().chain(ends).filter(|other| *other != ups[0].0).collect();
            let cost = if is_y_up && !is_slender { AGAINST_FILE } else { OTHER_WAY };
            ups.extend(others.into_iter().map(|other| (other, cost)));
        }
        // glTF has the front along +Z, and tools with +Z up have it along −Y.
        let front = rules.front.map_or(if up.z.abs() > 0.9 { Vec3::NEG_Y } else { Vec3::Z }, |front| front.0);

        let (name, corners) = (name.to_owned(), mesh.points.clone());
        let skin = Skin::new(mesh, size).ok_or(AssetFault::NoSurface)?;
        let own_from_upright = from_y(ups[0].0);
        let profile =
            Profile::of(skin.points().map(|point| own_from_upright.inverse() * point)).ok_or(AssetFault::NoSurface)?;
        let of_back = profile
            .front
            .filter(|_| profile.is_furniture && rules.front.is_none())
            .map(|front| own_from_upright * front);
        let unit = rules.unit.map(|unit| unit.metres() as f32);

        Ok(Self {
            name,
            rules,
            hull: Hull::new(&corners, size),
            corners,
            center,
            turn,
            own_from_file,
            size,
            geometry,
            axis: axis(formed_up).abs().max_position(),
            is_slender,
            ups,
            front: of_back.unwrap_or(turn * front),
            is_front_known: rules.front.is_some() || of_back.is_some(),
            profile,
            unit: unit.or((is_y_up && BELIEVABLE.contains(&size.max_element())).then_some(1.0)),
            skin,
        })
    }

    /// What it was made with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A point p of its mesh lies at rotation · (p − centre) in its own frame. This gives the centre and the rotation.
    pub fn own_from_mesh(&self) -> (Vec3, Quat) {
        (self.center, self.turn)
    }
}

/// As training sees an example; only its axes and its build hold, since it is studied at another size.
fn frame_of(mesh: &Scan) -> Option<ObjectFrame> {
    let ((center, size), mut mesh) = (bounds(mesh, Quat::IDENTITY), Scan { origin: DVec3::ZERO, ..mesh.clone() });
    mesh.points.iter_mut().for_each(|point| *point = (*point - center) / size.max_element());
    Some(WholeObject::new(&lone_object(&mesh).ok()?.0, 0, &Control::default()).ok()?.frame)
}

/// The middle of the box that is square to the axes after `turn`, before it; and its sides, none of them zero.
fn bounds(mesh: &Scan, turn: Quat) -> (Vec3, Vec3) {
    let turned = mesh.points.iter().map(|&position| turn * position);
    let (low, high) = turned.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), p| (low.min(p), high.max(p)));
    (turn.inverse() * low.midpoint(high), (high - low).max(Vec3::splat(0.002 * (high - low).max_element())))
}
