//! Stand-ins that a hand believes: their size, their seats, and the room round them.

mod tables;

use fastrand::Rng;
use geons::scan::{Artwork, Material, Scan};
use geons::{AssetRules, Assets, Control, Ground, PlaceOptions, Placements, Reason, Scaling, SurfaceKind};
use geons_sim::{Draw, Mesh};
use geons_surface::points_on_mesh;
use glam::{Affine3A, DMat4, Quat, Vec3, vec3};
use tables::{BUILT_IN, plain_view, three_things};

fn assets(all: &[(&str, Mesh, AssetRules)]) -> Assets {
    let mut assets = Assets::default();
    for (name, mesh, rules) in all {
        assets.add(name, Artwork::default().with(mesh.clone().into(), Material::default()), *rules).unwrap();
    }
    assets
}

fn place(scan: &Scan, all: &[(&str, Mesh, AssetRules)]) -> Placements {
    BUILT_IN.place(scan, &assets(all), &PlaceOptions::default(), &Control::default()).unwrap()
}

fn moved(mesh: &Mesh, matrix: DMat4) -> Mesh {
    mesh.clone().transformed(Affine3A::from_mat4(matrix.as_mat4()))
}

fn block(x: f32, y: f32, z: f32) -> Mesh {
    Mesh::cuboid(vec3(x, y, z))
}

fn on_legs(width: f32, height: f32, depth: f32) -> Mesh {
    let leg = |[x, z]: [f32; 2]| block(0.04, height - 0.04, 0.04).at(x * (width - 0.06), 0.0, z * (depth - 0.06));
    let legs = [[0.5, 0.5], [0.5, -0.5], [-0.5, 0.5], [-0.5, -0.5]].map(leg);
    legs.into_iter().fold(block(width, 0.04, depth).at(0.0, height - 0.04, 0.0), Mesh::with)
}

/// It faces +Z.
fn chair(width: f32, seat: f32, height: f32) -> Mesh {
    on_legs(width, seat, width).with(block(width, height - seat, 0.04).at(0.0, seat, 0.02 - width / 2.0))
}

/// A table at x = −1, and a chair at x = 1 that is turned by 1 radian.
fn room() -> Scan {
    let pieces = on_legs(1.4, 0.75, 0.8)
        .at(-1.0, 0.0, 0.7)
        .with(chair(0.46, 0.46, 0.9).turned(Quat::from_rotation_y(1.0)).at(1.0, 0.0, 0.8));
    Scan::from_points(points_on_mesh(&block(5.0, 2.6, 4.0).with(pieces).into(), 110_000).points)
}

#[test]
fn an_asset_has_its_object_s_size_on_every_side_or_stays_off() {
    let (scan, rng, mut placed_in_all) = (three_things(1).scan, &mut Rng::with_seed(0), 0);
    for scale in [Scaling::Uniform, Scaling::Modest] {
        for _ in 0..12 {
            let [x, y, z] = [(); 3].map(|()| rng.scale_between(0.2, 2.0));
            let rules = AssetRules { scale: Some(scale), ..AssetRules::default() };
            let all = [("box/a.glb", block(x, y, z), rules), ("can/b.glb", Mesh::frustum(x / 2.0, x / 2.0, y), rules)];
            let placed = place(&scan, &all);
            assert!(placed.unplaced.iter().all(|left| left.reason == Reason::Size && left.why.contains("% off")));
            for own in &placed.placements {
                let (object, mesh) = (&placed.found.objects[own.object], &all[usize::from(own.asset == all[1].0)].1);
                let (low, high) = moved(mesh, object.scene_from_object.inverse() * own.scene_from_asset).bounds();
                let factors = own.scene_from_asset.to_scale_rotation_translation().0;
                let stretch = factors.max_element() / factors.min_element();
                assert!(((high - low) / object.size - 1.0).abs().max_element() <= 0.301);
                assert!(stretch < if scale == Scaling::Uniform { 1.001 } else { 1.501 });
            }
            placed_in_all += placed.placements.len();
        }
    }
    assert!((12..40).contains(&placed_in_all), "{placed_in_all}");
}

#[test]
fn assets_that_are_wider_than_their_objects_do_not_enter_the_neighbours() {
    let cans = [-0.041, 0.041].map(|x| Mesh::frustum(0.035, 0.035, 0.14).at(x, 0.0, 0.0));
    let (capture, fat) = (plain_view(cans.into(), 1), Mesh::frustum(0.06, 0.06, 0.14));
    let as_it_is = AssetRules { scale: Some(Scaling::None), tolerance: Some(1.0), ..AssetRules::default() };
    let placed = place(&capture.scan, &[("can/fat.glb", fat.clone(), as_it_is)]);
    assert!(
        placed.found.objects.len() == 2 && placed.placements.is_empty() && placed.unplaced[0].reason == Reason::NoRoom
    );
    let placed = place(&capture.scan, &[("can/fat.glb", fat, AssetRules::default())]);
    assert!(placed.placements.len() == 2 && placed.placements.iter().all(|own| own.size.x < 0.083));
}

#[test]
fn seat_lies_on_seat_and_top_on_top_and_both_face_the_same_way() {
    // A giant's, with a high back, and saved facing −X.
    let throne = chair(1.0, 0.7, 1.6).turned(Quat::from_rotation_y(-std::f32::consts::FRAC_PI_2));
    let all = [("a.glb", throne, AssetRules::default()), ("b.glb", on_legs(2.0, 0.8, 1.2), AssetRules::default())];
    let placed = place(&room(), &all);
    let of = |name: &str| {
        placed.placements.iter().find(|own| own.asset == name).unwrap_or_else(|| panic!("{:?}", placed.unplaced))
    };
    for (name, category, own, real) in [("a.glb", "chair", 0.7, 0.46), ("b.glb", "table", 0.8, 0.75)] {
        let height = |own: f64| of(name).scene_from_asset.transform_point3(glam::DVec3::Y * own).y;
        assert!(
            of(name).category.as_deref() == Some(category)
                && (height(own) - real).abs() < 0.05
                && height(0.0).abs() < 0.02
        );
    }
    let front = of("a.glb").scene_from_asset.as_mat4().transform_vector3(Vec3::NEG_X).normalize();
    assert!(front.dot(Quat::from_rotation_y(1.0) * Vec3::Z) > 0.98, "{front}");
}

#[test]
fn furniture_of_a_known_size_does_not_become_a_doll_s() {
    let (scan, bed) = (three_things(1).scan, on_legs(1.6, 0.6, 1.0));
    let placed = place(&scan, &[("box/bed.glb", bed.clone(), AssetRules::default())]);
    assert!(
        placed.placements.is_empty() && placed.unplaced[0].why.contains("it is furniture"),
        "{:?}",
        placed.unplaced
    );
    let small = AssetRules { min_scale: Some(0.01), ..AssetRules::default() };
    assert_eq!(place(&scan, &[("box/bed.glb", bed, small)]).placements.len(), 1);
}

#[test]
fn assets_with_no_counterpart_go_on_free_patches_at_their_own_size() {
    let on = |ground, count| AssetRules {
        on: Some(ground),
        count: Some(count),
        scale: Some(Scaling::None),
        ..AssetRules::default()
    };
    let all = [
        ("pillar.glb", block(0.3, 2.0, 0.3), on(Ground::Floor, 8)),
        ("picture.glb", block(0.8, 0.6, 0.03), on(Ground::Wall, 2)),
        ("book.glb", block(0.2, 0.04, 0.15), on(Ground::Top, 1)),
        ("whale.glb", block(6.0, 1.0, 1.0), on(Ground::Floor, 1)),
    ];
    let (scan, mut boxes) = (room(), Vec::<(Vec3, Vec3)>::new());
    let placed = place(&scan, &all);
    assert!(
        placed.on_surfaces.len() == 11 && placed.unplaced.len() == 1 && placed.unplaced[0].why.contains("free patch")
    );
    for own in &placed.on_surfaces {
        let index = all.iter().position(|asset| asset.0 == own.asset).unwrap();
        let (low, high) = moved(&all[index].1, own.scene_from_asset).bounds();
        assert_eq!(
            placed.found.surfaces[own.surface].kind,
            [SurfaceKind::Floor, SurfaceKind::Wall, SurfaceKind::Top][index]
        );
        assert!((high.y - low.y - all[index].1.bounds().1.y).abs() < 0.01);
        let (middle, front) = (low.midpoint(high), own.scene_from_asset.z_axis.truncate().as_vec3());
        match index {
            0 => assert!(low.y.abs() < 0.01),
            1 => assert!(
                front.dot(middle) < -1.9
                    && (front.abs().dot(vec3(2.5, 0.0, 2.0)) + front.dot(middle) - 0.015).abs() < 0.01
            ),
            _ => assert!((low.y - 0.75).abs() < 0.03),
        }
        let is_inside = |point: &&Vec3| point.cmpgt(low + 0.015).all() && point.cmplt(high - 0.015).all();
        assert_eq!(scan.points.iter().filter(is_inside).count(), 0, "{}", own.asset);
        assert!(boxes.iter().all(|other| other.0.cmpgt(high).any() || other.1.cmplt(low).any()));
        boxes.push((low, high));
    }
}

#[test]
fn thin_assets_on_a_surface_that_bulges_do_not_pile_up() {
    // The table's top has two faces, and its plane lies between them.
    let rules = AssetRules {
        on: Some(Ground::Top),
        count: Some(usize::MAX),
        scale: Some(Scaling::None),
        ..AssetRules::default()
    };
    let placed = place(&room(), &[("card.glb", block(0.2, 0.001, 0.2), rules)]);
    let places: Vec<_> = placed.on_surfaces.iter().map(|own| own.scene_from_asset.w_axis).collect();
    assert!((3..30).contains(&places.len()), "{}", places.len());
    assert!(
        places.iter().enumerate().all(|(index, own)| places[..index].iter().all(|other| own.distance(*other) > 0.2))
    );
}

#[test]
fn a_stand_in_follows_its_object_and_is_given_to_no_other_meanwhile() {
    let (drum, mut tracker) = (Mesh::frustum(0.4, 0.4, 1.2), BUILT_IN.tracker());
    let mut follower = assets(&[("drum.glb", drum.clone(), AssetRules::default())]).follower(&PlaceOptions::default());
    let cans = |x: f32| {
        vec![Mesh::frustum(0.04, 0.04, 0.12).at(x, 0.0, 0.0), Mesh::frustum(0.04, 0.04, 0.13).at(0.15, 0.0, 0.1)]
    };
    let (rng, camera) = (&mut Rng::with_seed(0), plain_view(cans(0.0), 1).scan_from_scene);
    let mut scene = geons_sim::Scene::new(Vec::new(), rng);
    scene.room = block(0.9, 0.02, 0.9).at(0.0, -0.02, 0.0);
    for frame in 0..34 {
        let x = -0.003 * frame as f32;
        scene.objects = cans(x).into_iter().take(if frame < 2 { 1 } else { 2 }).collect();
        let scan = scene.seen_by(camera, &geons_sim::Sensor::STRUCTURED_LIGHT, rng).scan;
        let objects = tracker.update_in_world(&scan, glam::Mat4::from(camera.inverse()).as_dmat4()).unwrap();
        let dressed = follower.dress(&tracker, objects);
        let (low, high) = moved(&drum, dressed[0].scene_from_asset.unwrap()).bounds();
        assert!(low.midpoint(high).distance(vec3(x, 0.063, 0.0)) < 0.006, "{frame}: {low} {high}");
        assert!(dressed[1..].iter().all(|own| own.asset.is_none()) && (frame < 33 || dressed.len() == 2));
    }
}
