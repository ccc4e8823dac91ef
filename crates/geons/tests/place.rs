//! Virtual objects on simulated tables.

mod tables;

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use geons::scan::{Artwork, Material};
use geons::{AssetRules, Assets, Axis, Control, PlaceOptions, Placement, Placements, Reason, Scaling};
use geons_sim::{Capture, Mesh, TOYS};
use glam::{Affine3A, Quat, Vec3};
use tables::{BUILT_IN, make, plain_view, three_things};

const FREE: AssetRules = AssetRules {
    count: None,
    priority: None,
    up: None,
    front: None,
    scale: None,
    tolerance: None,
    on: None,
    min_scale: None,
    max_scale: None,
    unit: None,
};

const ELASTIC: AssetRules = AssetRules { scale: Some(Scaling::Stretch), ..FREE };

fn place(capture: &Capture, assets: &[(&str, Mesh, AssetRules)]) -> Placements {
    let mut all = Assets::default();
    for (name, mesh, rules) in assets {
        all.add(name, Artwork::default().with(mesh.clone().into(), Material::default()), *rules).unwrap();
    }
    BUILT_IN.place(&capture.scan, &all, &PlaceOptions::default(), &Control::default()).unwrap()
}

/// Each placed asset with its object's category, sorted.
fn pairs(placed: &Placements) -> Vec<(&str, &str)> {
    let objects = &placed.found.objects;
    let mut pairs: Vec<_> = placed.placements.iter().map(|p| (p.asset.as_str(), objects[p.object].name())).collect();
    pairs.sort_unstable();
    pairs
}

/// Into the simulation's frame, whose table is y = 0.
fn table_from(asset: &str, placed: &Placements, capture: &Capture) -> Affine3A {
    let Placement { scene_from_asset, .. } = placed.placements.iter().find(|p| p.asset == asset).unwrap();
    capture.scan_from_scene.inverse() * Affine3A::from_mat4(scene_from_asset.as_mat4())
}

/// As another tool would save it: in millimetres, with +Z up and far from its pivot.
fn exported(mesh: Mesh) -> Mesh {
    let (turn, pivot) = (Quat::from_rotation_x(FRAC_PI_2), Vec3::new(9000.0, -400.0, 70.0));
    mesh.transformed(Affine3A::from_scale_rotation_translation(Vec3::splat(1000.0), turn, pivot))
}

fn can(radius: f32, height: f32) -> Mesh {
    Mesh::frustum(radius, radius, height)
}

fn sword() -> Mesh {
    let guard = Mesh::cuboid([0.2, 0.03, 0.04].into()).at(0.0, 0.2, 0.0);
    can(0.018, 0.2).with(guard).with(Mesh::cuboid([0.06, 0.77, 0.01].into()).at(0.0, 0.23, 0.0))
}

#[test]
fn each_asset_covers_the_object_of_its_shape_and_stands_on_the_table() {
    let (capture, bowl) = (three_things(1), make("bowl", &mut Rng::with_seed(1)));
    let crate_ = Mesh::cuboid([0.5, 0.8, 0.3].into()).turned(Quat::from_rotation_y(0.5));
    let assets = [("barrel", can(0.3, 0.9)), ("crate", crate_), ("dish", bowl), ("wand", can(0.01, 0.4))];
    let assets = assets.map(|(name, mesh)| (name, exported(mesh), FREE));
    let placed = place(&capture, &assets);
    assert_eq!(pairs(&placed), [("barrel", "can"), ("crate", "box"), ("dish", "bowl")]);

    let real = [([0.13, 0.0, -0.14], [0.21, 0.12, -0.06]), ([-0.23, 0.0, -0.15], [-0.07, 0.06, -0.05])];
    for ((name, mesh, _), (real_low, real_high)) in assets.iter().zip(real) {
        let (low, high) = mesh.clone().transformed(table_from(name, &placed, &capture)).bounds();
        let overhang = [Vec3::from(real_low) - low, high - Vec3::from(real_high)];
        let covers = overhang.iter().all(|side| side.min_element() > -0.004 && side.max_element() < 0.025);
        assert!(covers && low.y.abs() < 0.002, "{name}: {low} {high}");
    }
    assert!(table_from("dish", &placed, &capture).transform_vector3(Vec3::Z).normalize().y > 0.999);
    for Placement { asset, fit_error, misfit, size, .. } in &placed.placements {
        assert!(*fit_error < 0.06 * size.length() && *misfit < 0.45, "{asset}: {fit_error} {misfit} {size}");
    }
    let upright = placed.glb_from_scene.as_mat4().transform_vector3(capture.scan_from_scene.transform_vector3(Vec3::Y));
    assert!(upright.y > 0.9999);
}

#[test]
fn a_sword_that_may_be_thin_goes_on_the_bottle_however_it_lies_in_its_file_and_on_no_ball() {
    let thin = AssetRules { tolerance: Some(1.0), ..FREE };
    let ball = || Mesh::ball(0.05).at(0.18, 0.05, 0.0);
    let things =
        vec![make("bottle", &mut Rng::with_seed(2)), ball(), Mesh::cuboid([0.16, 0.06, 0.1].into()).at(-0.2, 0.0, 0.0)];
    let capture = plain_view(things, 2);
    for (name, mesh) in [("sword.obj", sword()), ("sword.glb", exported(sword()))] {
        assert_eq!(pairs(&place(&capture, &[(name, mesh.clone(), thin)])), [(name, "bottle")]);
        assert_eq!(place(&capture, &[(name, mesh, FREE)]).unplaced[0].reason, Reason::Size);
    }
    let left = &place(&plain_view(vec![ball()], 2), &[("sword", sword(), thin)]).unplaced[0];
    assert!(left.reason == Reason::Shape && left.closest.unwrap().object == 0 && left.why.contains("ball 0"));
}

#[test]
fn the_pairing_is_the_best_for_all_unless_a_priority_says_otherwise() {
    let capture = plain_view(vec![can(0.04, 0.12).at(-0.1, 0.0, 0.0), can(0.04, 0.19).at(0.1, 0.0, 0.0)], 3);
    let is_on_short = |name: &str, placed: &Placements| table_from(name, placed, &capture).translation.x < 0.0;
    // Both would rather have the short can, but only the first can do well on the tall one.
    let (middling, short) = (("middling", can(0.4, 1.4), FREE), ("short", can(0.4, 1.0), FREE));
    assert!(is_on_short("middling", &place(&capture, std::slice::from_ref(&middling))));
    let placed = place(&capture, &[middling.clone(), short.clone()]);
    assert!(is_on_short("short", &placed) && !is_on_short("middling", &placed));

    let urgent = (
        "urgent",
        can(0.4, 0.8),
        AssetRules { priority: Some(1), count: Some(2), scale: Some(Scaling::Stretch), ..FREE },
    );
    let placed = place(&capture, &[middling, short, urgent]);
    assert_eq!(pairs(&placed), [("urgent", "can"); 2]);
    assert!(placed.unplaced.iter().all(|left| left.reason == Reason::Taken) && placed.unplaced.len() == 2);
    assert!(placed.placements.iter().all(|placed| placed.fit_error < 0.005));
}

#[test]
fn a_category_overrides_the_shape_and_limits_on_scale_hold() {
    let capture = three_things(1);
    let fixed = AssetRules { scale: Some(Scaling::None), unit: Some(geons::scan::Unit::Millimetre), ..FREE };
    let placed = place(
        &capture,
        &[
            ("Box/globe", Mesh::ball(1.0), ELASTIC),
            ("mug/any", can(1.0, 2.0), FREE),
            ("can/true", exported(can(0.042, 0.125)), fixed),
            ("bowl/huge", make("bowl", &mut Rng::with_seed(1)), AssetRules { min_scale: Some(3.0), ..FREE }),
        ],
    );
    assert_eq!(pairs(&placed), [("Box/globe", "box"), ("can/true", "can")]);
    assert_eq!(placed.unplaced.iter().map(|left| left.reason).collect::<Vec<_>>(), [Reason::NoObject, Reason::Size]);
    assert!((table_from("can/true", &placed, &capture).matrix3.x_axis.length() - 0.001).abs() < 1e-7);
}

#[test]
fn a_handle_or_a_given_front_goes_to_the_real_handle() {
    let mug = |seed| TOYS[3].1(&mut Rng::with_seed(seed));
    let seen_from = plain_view(vec![mug(4)], 4).scan_from_scene.inverse().translation;
    for aside in [-1.2, 1.2] {
        let heading = Quat::from_rotation_y(seen_from.x.atan2(seen_from.z) - FRAC_PI_2 + aside);
        let capture = plain_view(vec![mug(4).turned(heading)], 4);
        let in_file = Quat::from_rotation_y(2.0);
        let kiosk = AssetRules { up: Some(Axis::Y), front: Some(Axis::Z), ..FREE };
        for (asset, handle) in [
            (("mug/tankard.glb", mug(5).turned(in_file), FREE), in_file * Vec3::X),
            (("mug/kiosk", Mesh::cuboid(Vec3::ONE), kiosk), Vec3::Z),
        ] {
            let table_from_asset = table_from(asset.0, &place(&capture, std::slice::from_ref(&asset)), &capture);
            let [handle, up] = [handle, Vec3::Y].map(|way| table_from_asset.transform_vector3(way).normalize());
            assert!(handle.dot(heading * Vec3::X) > 0.96 && up.y > 0.999, "{}: {handle} {up}", asset.0);
        }
    }
}

#[test]
fn odd_assets_and_an_empty_table_are_no_trouble() {
    let sheet = Mesh { corners: vec![Vec3::ZERO, Vec3::X, Vec3::Z], triangles: vec![[0, 1, 2]] };
    let sized = |factor: f32| can(0.4, 1.2).transformed(Affine3A::from_scale(Vec3::splat(factor)));
    let assets = [
        ("box/sheet", sheet, AssetRules { tolerance: Some(2.0), ..FREE }),
        ("can/speck", sized(1e-7), FREE),
        ("bowl/moon", sized(1e9), ELASTIC),
    ];
    let placed = place(&three_things(1), &assets);
    assert_eq!(placed.placements.len(), 3);
    assert!(
        placed.placements.iter().all(|p| p.scene_from_asset.is_finite() && p.fit_error < 0.1 && p.size.length() < 0.7)
    );
    assert_eq!(place(&plain_view(Vec::new(), 1), &assets).unplaced.len(), 3);
    let error = Assets::default().add("void", Artwork::default(), FREE).unwrap_err();
    assert!(error.to_string().starts_with("void: it has no surface"));
}
