//! Furniture and surfaces in simulated rooms.

mod tables;

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use geons::scan::Scan;
use geons::{Control, Error, Examples, FindOptions, Model, Object, Objects, RoomSurface, SurfaceKind, match_labels};

use geons_sim::interior::{Furniture, Interior, Piece, Scanning, procedural_piece};
use geons_sim::{Draw, Mesh, Scene, Sensor};
use geons_surface::{View, points_on_mesh};
use glam::{Affine3A, DVec3, Quat, Vec3, vec3};
use rayon::prelude::*;
use tables::{BUILT_IN, find, quick, train};

const ROOM: Vec3 = vec3(5.0, 2.6, 4.0);

fn block(x: f32, y: f32, z: f32) -> Mesh {
    Mesh::cuboid(vec3(x, y, z))
}

fn on_legs(width: f32, height: f32, depth: f32) -> Mesh {
    let leg = |[x, z]: [f32; 2]| block(0.04, height, 0.04).at(x * (width - 0.06), 0.0, z * (depth - 0.06));
    let legs = [[0.5, 0.5], [0.5, -0.5], [-0.5, 0.5], [-0.5, -0.5]].map(leg);
    legs.into_iter().fold(block(width, 0.04, depth).at(0.0, height - 0.04, 0.0), Mesh::with)
}

fn chair() -> Mesh {
    on_legs(0.46, 0.46, 0.46).with(block(0.46, 0.45, 0.04).at(0.0, 0.46, -0.21))
}

fn sofa() -> Mesh {
    let arms = [-0.95, 0.95].map(|x| block(0.2, 0.62, 0.9).at(x, 0.0, 0.0));
    arms.into_iter().fold(block(1.7, 0.44, 0.9).with(block(1.7, 0.85, 0.25).at(0.0, 0.0, -0.325)), Mesh::with)
}

/// A table, a chair that is turned by 1 radian, and a sofa against the wall.
fn living_room() -> Interior {
    let table = Piece::new(on_legs(1.4, 0.75, 0.8), Furniture::Table).put(-1.0, 0.7, 0.0);
    let chair = Piece::new(chair(), Furniture::Chair).put(1.0, 0.8, 1.0);
    Interior::bare(ROOM, vec![table, chair, Piece::new(sofa(), Furniture::Sofa).put(0.3, -1.5, 0.0)])
}

fn mesh_of(room: &Interior) -> Mesh {
    room.pieces.iter().fold(room.rest.clone(), |all, piece| all.with(piece.mesh.clone()))
}

/// Its points lie about 3 cm apart, and have no normals.
fn cloud_of(room: &Interior) -> Scan {
    Scan::from_points(points_on_mesh(&mesh_of(room).into(), 110_000).points)
}

fn names(found: &Objects) -> Vec<&str> {
    let mut names: Vec<&str> = found.objects.iter().map(Object::name).collect();
    names.sort_unstable();
    names
}

fn the<'a>(found: &'a Objects, name: &str) -> (usize, &'a Object) {
    found.objects.iter().enumerate().find(|(_, object)| object.name() == name).unwrap_or_else(|| panic!("no {name}"))
}

fn area(surface: &RoomSurface) -> f64 {
    let from_first = surface.outline.iter().map(|corner| corner - surface.outline[0]).collect::<Vec<_>>();
    from_first.windows(2).map(|edge| edge[0].cross(edge[1]).dot(surface.normal.as_dvec3()) / 2.0).sum()
}

fn of_kind(found: &Objects, kind: SurfaceKind) -> Vec<&RoomSurface> {
    found.surfaces.iter().filter(|surface| surface.kind == kind).collect()
}

#[test]
fn furniture_is_found_in_new_rooms_however_they_are_scanned() {
    for (scanning, least) in [(Scanning::HandHeld, 0.84), (Scanning::Headset, 0.74), (Scanning::Laser, 0.78)] {
        let tally = |seed: u64| {
            let mut rng = Rng::with_seed(900 + seed);
            let room = Interior::new(&[], &mut rng);
            let scanned = room.scanned(scanning, &mut rng);
            let turn =
                Quat::from_rotation_x(FRAC_PI_2 * (seed % 2) as f32) * Quat::from_rotation_y(rng.between(-PI, PI));
            let options =
                FindOptions { categories: Furniture::NAMES.map(String::from).into(), ..FindOptions::default() };
            let scan = Scan::from_points(scanned.points.iter().map(|&point| turn * point).collect());
            let found = BUILT_IN.find(&scan, &options, &Control::default()).unwrap();
            assert!(found.up.unwrap().dot(turn * Vec3::Y) > 0.995, "{scanning:?} {seed}");
            let name_of = |piece: usize| Furniture::NAMES.get(room.pieces[piece].kind as usize).copied();
            let matches = found.objects.iter().zip(match_labels(&found.labels(), &scanned.labels));
            let right = matches.filter(|(object, piece)| piece.and_then(name_of) == Some(object.name())).count();
            let is_seen = |&piece: &usize| scanned.labels.contains(&(piece as i32));
            [2 * right, found.objects.len() + (0..room.pieces.len()).filter(is_seen).filter_map(name_of).count()]
        };
        let [right, all] = (0..16).into_par_iter().map(tally).reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        println!("{scanning:?}: F1 {:.2}", right as f32 / all as f32);
        assert!(right as f32 > least * all as f32);
    }
}

#[test]
fn boxes_reach_the_floor_and_face_the_front_whichever_way_the_file_is_turned() {
    let room = living_room();
    for turn in [Quat::IDENTITY, Quat::from_rotation_x(FRAC_PI_2), Quat::from_scaled_axis(vec3(2.0, -0.7, 0.9))] {
        let mut scan = cloud_of(&room);
        scan.points.iter_mut().for_each(|point| *point = turn * *point);
        let found = find(&BUILT_IN, &scan);
        assert!(found.up.unwrap().dot(turn * Vec3::Y) > 0.9995);
        assert_eq!(names(&found), ["chair", "sofa", "table"]);
        for (name, piece) in ["table", "chair", "sofa"].into_iter().zip(&room.pieces) {
            let (_, object) = the(&found, name);
            let truth = Affine3A::from_quat(turn) * piece.room_from_piece;
            let facing = (object.rotation.as_quat() * Vec3::X).dot(truth.transform_vector3(Vec3::Z));
            assert!(if name == "table" { facing.abs() } else { facing } > 0.99, "{name} faces {facing}");
            assert!(object.center.as_vec3().distance(truth.translation.into()) < 0.06, "{object:?}");
            assert!(object.size.abs_diff_eq(vec3(piece.size.z, piece.size.y, piece.size.x), 0.12), "{object:?}");
            assert_eq!(found.surfaces[object.rests_on.unwrap()].kind, SurfaceKind::Floor);
        }
    }
}

#[test]
fn a_bare_room_has_six_surfaces_that_face_inwards_and_no_furniture() {
    let bare = Interior::bare(ROOM, Vec::new());
    for scan in [cloud_of(&bare), mesh_of(&bare).into()] {
        let found = find(&BUILT_IN, &scan);
        assert_eq!((names(&found), found.supports), (vec![], 6));
        assert_eq!(
            [SurfaceKind::Floor, SurfaceKind::Ceiling, SurfaceKind::Wall].map(|kind| of_kind(&found, kind).len()),
            [1, 1, 4]
        );
        for surface in &found.surfaces {
            let depth = surface.normal.abs().dot(ROOM);
            assert!((surface.height_of(DVec3::Y * 1.3) - depth / 2.0).abs() < 0.02, "{surface:?}");
            assert!((0.9..1.01).contains(&(area(surface) as f32 * depth / ROOM.element_product())), "{surface:?}");
        }
    }
}

#[test]
fn up_is_right_in_a_cubicle_that_is_taller_than_it_is_wide() {
    let desk = Piece::new(on_legs(1.5, 0.74, 0.7), Furniture::Table).put(0.0, -0.7, 0.0);
    let cubicle =
        Interior::bare(vec3(2.2, 3.0, 2.1), vec![desk, Piece::new(chair(), Furniture::Chair).put(0.1, 0.2, PI)]);
    let scanned = cubicle.scanned(Scanning::Headset, &mut Rng::with_seed(1));
    for turn in [Quat::IDENTITY, Quat::from_rotation_x(FRAC_PI_2), Quat::from_rotation_x(PI)] {
        let found = find(&BUILT_IN, &Scan::from_points(scanned.points.iter().map(|&point| turn * point).collect()));
        assert!(found.up.unwrap().dot(turn * Vec3::Y) > 0.999, "{turn}");
    }
}

#[test]
fn a_warped_floor_is_one_floor_and_all_stands_on_it() {
    let mut scan = cloud_of(&living_room());
    scan.points.iter_mut().for_each(|point| point.y += 0.03 * point.x * point.x + 0.04 * (1.5 * point.z).sin());
    let found = find(&BUILT_IN, &scan);
    assert_eq!((names(&found), of_kind(&found, SurfaceKind::Floor).len()), (vec!["chair", "sofa", "table"], 1));
    assert!(found.objects.iter().all(|object| found.surfaces[object.rests_on.unwrap()].kind == SurfaceKind::Floor));
    assert!(area(of_kind(&found, SurfaceKind::Floor)[0]) > 18.0);
}

#[test]
fn stray_and_invalid_points_change_nothing() {
    let mut scan = cloud_of(&living_room());
    scan.points.extend([vec3(-30_000.0, 1.0, -30_000.0), vec3(40.0, -7.0, 3.0), Vec3::NAN, vec3(0.0, 900.0, 0.0)]);
    let found = find(&BUILT_IN, &scan);
    assert_eq!(names(&found), ["chair", "sofa", "table"]);
    assert_eq!(found.labels()[scan.points.len() - 4..], [-1; 4]);
}

/// The living room, with a ball on its table. The table is scanned finely.
fn with_a_ball() -> Scan {
    let ball = Mesh::ball(0.05).at(-1.0, 0.8, 0.7).with(block(0.6, 0.001, 0.6).at(-1.0, 0.749, 0.7));
    let mut scan = cloud_of(&living_room());
    scan.points.extend(points_on_mesh(&ball.into(), 60_000).points);
    scan
}

#[test]
fn one_search_gives_the_table_and_the_ball_on_it() {
    let scan = with_a_ball();
    let found = find(&BUILT_IN, &scan);
    assert_eq!(names(&found), ["ball", "chair", "sofa", "table"]);
    let ((table, _), (index, ball)) = (the(&found, "table"), the(&found, "ball"));
    let top = &found.surfaces[ball.rests_on.unwrap()];
    assert_eq!((top.kind, top.object), (SurfaceKind::Top, Some(table)));
    assert!((top.point.y - 0.75).abs() < 0.025 && (0.85..1.15).contains(&area(top)), "{top:?}");
    let on_the_ball = |(point, _): &(&Vec3, i32)| point.y > 0.78 && point.distance(vec3(-1.0, 0.8, 0.7)) < 0.06;
    assert!(scan.points.iter().zip(found.labels()).filter(on_the_ball).all(|(_, label)| label == index as i32));
}

#[test]
fn a_scale_that_is_not_asked_for_or_not_resolved_is_not_searched() {
    let only = |names: &[&str]| {
        let options = FindOptions { categories: names.iter().map(|&name| name.into()).collect(), ..Default::default() };
        BUILT_IN.find(&with_a_ball(), &options, &Control::default())
    };
    let (seats, small) = (only(&["chair", "sofa"]).unwrap(), only(&["ball"]).unwrap());
    assert!(names(&seats) == ["chair", "sofa"] && seats.scene.graph.parts.is_empty());
    assert!(names(&small) == ["ball"] && small.scene.room.is_none());
    let Err(Error::BadOption(bad)) = only(&["couch"]) else { panic!("a category that it lacks was taken") };
    assert!(bad.advice.contains("\"couch\"") && bad.advice.contains("sofa"));
    assert!(find(&BUILT_IN, &cloud_of(&living_room())).scene.graph.parts.is_empty());
}

/// A depth frame whose edge cuts the sofa, the sooner the farther the camera looks to the `left`; and the share of the
/// sofa's width that it shows.
fn cut_sofa(left: f32, seed: u64) -> (Scan, f32) {
    let (room, mut rng) = (living_room(), Rng::with_seed(seed));
    let mut scene = Scene::new(room.pieces.iter().map(|piece| piece.mesh.clone().subdivided(0.4)).collect(), &mut rng);
    scene.room = room.rest.subdivided(0.4);
    let camera = View::aim(vec3(-0.2, 1.4, 0.3), vec3(-left, -0.6, -1.0), Vec3::Y);
    let capture = scene.seen_by(camera, &Sensor::STRUCTURED_LIGHT, &mut rng);
    let own = capture.scan.points.iter().zip(&capture.labels).filter(|own| *own.1 == 2);
    let end = own.map(|own| camera.inverse().transform_point3(*own.0).x).fold(f32::MIN, f32::max);
    (capture.scan, (end + 0.75) / 2.1)
}

#[test]
fn a_frame_that_shows_no_more_of_a_sofa_than_an_armchair_has_is_in_doubt() {
    let ((scan, share), options) =
        (cut_sofa(0.45, 1), FindOptions { explain: true, min_probability: 0.1, ..Default::default() });
    let found = BUILT_IN.find(&scan, &options, &Control::default()).unwrap();
    let seat = &found.objects[0];
    let mut likeliest = [seat.name(), &seat.runner_up.as_ref().unwrap().category];
    likeliest.sort_unstable();
    assert!(share < 0.46 && likeliest == ["chair", "sofa"] && seat.probability < 0.6, "{share} {seat:?}");
}

#[test]
fn one_frame_of_half_a_sofa_gives_the_sofa_and_it_can_be_tracked() {
    let (scan, share) = cut_sofa(0.35, 1);
    let found = find(&BUILT_IN, &scan);
    assert!((0.48..0.55).contains(&share), "{share}");
    assert_eq!(names(&found), ["sofa"]);
    assert_eq!(found.surfaces[found.objects[0].rests_on.unwrap()].kind, SurfaceKind::Floor);
    assert!(!of_kind(&found, SurfaceKind::Wall).is_empty());

    let mut tracker = BUILT_IN.tracker();
    for seed in 1..4 {
        let tracked = tracker.update(&cut_sofa(0.35, seed).0).unwrap();
        assert_eq!(tracked.iter().map(|own| (own.id, own.object.name())).collect::<Vec<_>>(), [(0, "sofa")]);
    }
}

#[test]
fn a_room_in_millimetres_is_refused_unless_its_unit_is_searched_for() {
    let mut scan = cloud_of(&living_room());
    scan.rescale(1000.0);
    assert!(matches!(BUILT_IN.find(&scan, &FindOptions::default(), &Control::default()), Err(Error::WrongUnit(_))));
    let found =
        BUILT_IN.find(&scan, &FindOptions { any_scale: true, ..Default::default() }, &Control::default()).unwrap();
    assert_eq!((found.metres_per_unit, names(&found)), (Some(0.001), vec!["chair", "sofa", "table"]));
    assert!((of_kind(&found, SurfaceKind::Ceiling)[0].point.y - 2600.0).abs() < 20.0);
}

#[test]
fn a_users_furniture_is_learnt_beside_small_things_whichever_way_its_files_are_turned() {
    let (mut examples, mut rng) = (Examples::default(), Rng::with_seed(4));
    let z_up = Quat::from_rotation_x(FRAC_PI_2) * Quat::from_rotation_y(FRAC_PI_2);
    examples.add("throne", "throne/1", &chair().turned(z_up).into()).unwrap();
    examples.add("marble", "marble/1", &Mesh::ball(0.05).into()).unwrap();
    for number in 0..3 {
        examples.add("couch", &format!("couch/{number}"), &procedural_piece(Furniture::Sofa, &mut rng).into()).unwrap();
    }
    let model = Model::from_bytes(&train(&examples, quick(30)).to_bytes(), &Control::default()).unwrap();
    assert_eq!(model.detector().categories(), ["throne", "marble", "couch"]);
    assert_eq!(model.classify(&sofa().into(), &Control::default()).unwrap().category, "couch");

    let found = find(&model, &with_a_ball());
    assert_eq!(names(&found), ["couch", "marble", "throne"]);
    let posed = the(&found, "throne").1.fit.as_ref().unwrap().scene_from_example;
    for (in_file, truth) in chair().turned(z_up).corners.into_iter().zip(&living_room().pieces[1].mesh.corners) {
        assert!(posed.transform_point3(in_file.as_dvec3()).as_vec3().distance(*truth) < 0.09);
    }
}
