//! What pictures and pages show of simulated scans.

use std::f32::consts::{FRAC_PI_2, TAU};

use geons::output::{Format, Output, save_cloud};
use geons::scan::{Grid, Photo, Scan};
use geons::shapes::{Bounds, Cylinder, Primitive, ShapeOptions, Shapes, Torus, find_shapes};
use geons::{Control, FindOptions, Model};
use geons_sim::Mesh;
use geons_surface::points_on_mesh;
use glam::{Affine3A, Vec2, Vec3, vec3};
use serde_json::Value;

const ROOM: Vec3 = vec3(5.0, 2.6, 4.0);

/// A closed box with a table in it. +Y is up, and the floor is at zero.
fn room() -> Mesh {
    let leg = |[x, z]: [f32; 2]| Mesh::cuboid(vec3(0.04, 0.72, 0.04)).at(x, 0.0, z);
    let table = [[0.67, 0.37], [0.67, -0.37], [-0.67, 0.37], [-0.67, -0.37]].map(leg);
    table.into_iter().fold(Mesh::cuboid(vec3(1.4, 0.04, 0.8)).at(0.0, 0.71, 0.0), Mesh::with).with(Mesh::cuboid(ROOM))
}

/// It has no normals.
fn cloud_of(mesh: Mesh) -> Scan {
    Scan::from_points(points_on_mesh(&mesh.into(), 110_000).points)
}

fn z_up(mesh: Mesh) -> Mesh {
    mesh.transformed(Affine3A::from_rotation_z(0.5) * Affine3A::from_rotation_x(FRAC_PI_2))
}

fn shapes_of(scan: &Scan) -> Shapes {
    find_shapes(scan, &ShapeOptions::default(), &Control::default()).unwrap()
}

fn picture(output: Output) -> Photo {
    let mut bytes = Vec::new();
    output.write(&mut bytes, Format::Png).unwrap();
    Photo::decode(&bytes).unwrap()
}

/// What a page's script is given.
fn scene(output: Output) -> Value {
    let page = output.page();
    serde_json::from_str(page.split_once("id=\"scene\">").unwrap().1.split_once("</script>").unwrap().0).unwrap()
}

fn up_of(scene: &Value) -> Vec3 {
    serde_json::from_value(scene["framing"]["up"].clone()).unwrap()
}

/// Of the pixels, the share whose red, green and blue are accepted.
fn share(picture: &Photo, accepts: impl Fn([i32; 3]) -> bool) -> f32 {
    let Grid { width, height } = picture.size();
    let pixels = (0..width * height).map(|pixel| picture.color(pixel % width, pixel / width).map(i32::from));
    pixels.filter(|&color| accepts(color)).count() as f32 / (width * height) as f32
}

fn has_clear_margin(picture: &Photo) -> bool {
    let Grid { width, height } = picture.size();
    let rows = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    let mut rim = rows.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
    rim.all(|(x, y)| picture.color(x, y).iter().all(|&part| part < 40))
}

#[test]
fn a_closed_room_is_shown_whole_with_its_floor_its_walls_and_its_table() {
    let model = Model::built_in().unwrap();
    for scan in [cloud_of(room()), cloud_of(z_up(room()))] {
        let found = model.find(&scan, &FindOptions::default(), &Control::default()).unwrap();
        let picture = picture(Output::objects(&found, &scan, "room.ply"));
        let table = share(&picture, |[red, green, blue]| green > red + 40 && green > blue + 40);
        let floor = share(&picture, |[red, green, blue]| red > green && green > blue + 8);
        let walls = share(&picture, |[red, green, blue]| blue > green + 12 && green > red + 8);
        assert!(table > 0.005 && floor > 0.15 && walls > 0.1, "{table} {floor} {walls}");
        assert!(has_clear_margin(&picture));

        let scene = scene(Output::objects(&found, &scan, "room.ply"));
        let named = scene["items"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|item| item["role"] == "surface" && item["isNamed"] == true);
        let named: Vec<&str> = named.map(|item| item["name"].as_str().unwrap()).collect();
        assert_eq!(named, ["floor", "wall", "wall", "wall", "wall"]);
    }
}

#[test]
fn a_bare_room_loses_its_ceiling_and_none_of_its_floor() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("bare-room.png");
    // The mesh's ceiling is two triangles, and shares its corners with the walls.
    for mut scan in [cloud_of(room()), room().into()] {
        let paint = |point: &Vec3| match point.y {
            ..0.01 => [0, 255, 0],
            2.59.. => [255, 0, 0],
            _ => [0, 0, 255],
        };
        scan.colors = scan.points.iter().map(paint).collect();
        save_cloud(&scan, &path).unwrap();
        let picture = Photo::read(&path).unwrap();
        assert_eq!(share(&picture, |[red, green, blue]| red > 250 && green + blue < 120), 0.0);
        assert!(share(&picture, |[red, green, blue]| green > 180 && red + blue < 150) > 0.15);
        assert!(has_clear_margin(&picture));
    }
}

#[test]
fn the_shapes_of_a_room_are_upright_and_cut_open_and_those_of_a_thing_are_not() {
    let scan = cloud_of(z_up(room()));
    let of_room = scene(Output::shapes(&shapes_of(&scan), &scan, "room.ply"));
    assert!(up_of(&of_room).z > 0.99);
    let mut names: Vec<&str> =
        of_room["items"].as_array().unwrap()[..6].iter().flat_map(|item| item["name"].as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["ceiling", "floor", "wall", "wall", "wall", "wall"]);
    // The lid, the ceiling and four walls.
    assert_eq!(of_room["cuts"].as_array().unwrap().len(), 6);

    let scan = cloud_of(Mesh::cuboid(vec3(1.2, 2.0, 0.6)));
    assert_eq!(scene(Output::shapes(&shapes_of(&scan), &scan, "wardrobe.ply"))["cuts"], Value::Array(Vec::new()));
}

#[test]
fn a_gltf_scan_stands_on_its_y_axis_however_flat_it_is_another_way() {
    let scan: Scan = Mesh::cuboid(vec3(0.3, 0.4, 0.05)).into();
    let shapes = shapes_of(&scan);
    let ups =
        ["book.ply", "book.glb", "folder/BOOK.GLTF"].map(|name| up_of(&scene(Output::shapes(&shapes, &scan, name))));
    assert_eq!(ups, [Vec3::Z, Vec3::Y, Vec3::Y]);
}

#[test]
fn a_primitive_is_drawn_where_it_has_points_and_nowhere_else() {
    let centre = vec3(1.0, 2.0, 3.0);
    let torus = Primitive::Torus(Torus { center: centre, axis: Vec3::Z, major_radius: 0.2, minor_radius: 0.08 });
    let cylinder = Primitive::Cylinder(Cylinder { center: centre, axis: Vec3::Z, radius: 0.2 });
    let on_torus = |turn: f32| (0.2 + 0.08 * turn.cos(), 0.08 * turn.sin());
    let on_cylinder = |turn: f32| (0.2, 0.1 * turn);
    for (primitive, profile) in [(torus, &on_torus as &dyn Fn(f32) -> (f32, f32)), (cylinder, &on_cylinder)] {
        // A sliver that winds once round the axis while it runs the whole profile, so that its sweep is whole.
        let wound = |turn: f32| centre + (Vec2::from_angle(turn) * profile(turn).0).extend(profile(turn).1);
        let sites: Vec<(Vec3, f32)> = (0..600).map(|step| (wound(step as f32 * TAU / 600.0), 0.015)).collect();
        let bounds = Bounds::round(&primitive, &sites);
        let drawn = |(points, triangles)| points_on_mesh(&Scan { triangles, ..Scan::from_points(points) }, 4000).points;
        let gap = |from: Vec3, to: &[Vec3]| to.iter().map(|to| to.distance(from)).fold(f32::MAX, f32::min);
        let widest = |from: &[Vec3], to: &[Vec3]| from.iter().map(|&from| gap(from, to)).fold(0.0, f32::max);
        let points: Vec<Vec3> = sites.iter().map(|site| site.0).collect();
        assert!(widest(&drawn(bounds.mesh(&primitive)), &points) > 0.1);
        let trimmed = drawn(bounds.mesh_at(&primitive, &sites));
        assert!(widest(&trimmed, &points) < 0.03 && widest(&points, &trimmed) < 0.01);
    }
}
