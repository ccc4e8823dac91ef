//! Virtual objects drawn into a photo.

use geons_io::{Grid, Photo, Scan, Station};
use geons_render::{Exhibit, Item, Prop, box_mesh, write_picture};
use glam::{Affine3A, Vec3};

const GREEN: [u8; 3] = [0, 200, 0];
const WHITE: [u8; 3] = [255; 3];

/// A white wall 2 m away with an object on it, and a green post in front of columns 40 to 43.
fn photo_and_exhibit() -> (Scan, Exhibit) {
    let look = |pixel: usize| {
        let (column, row) = (pixel % 80, pixel / 80);
        let ray = Vec3::new((column as f32 - 35.0) / 100.0, (row as f32 - 30.0) / 120.0, 1.0);
        match (column, row) {
            (40..44, _) => (ray, (GREEN, -1)),
            (28..42, 22..38) => (ray * 1.5, (WHITE, 0)),
            _ => (ray * 2.0, (WHITE, -1)),
        }
    };
    let (points, (colors, labels)) = (0..80 * 60).map(look).unzip();
    let stations = vec![Station { first_point: 0, viewpoint: Vec3::ZERO }];
    let scan = Scan { colors, grid: Some(Grid { width: 80, height: 60 }), stations, ..Scan::from_points(points) };
    // Its near face spans columns 22.5 to 47.5 and rows 15 to 45, and lies behind the real object's.
    let cube = Affine3A::from_translation(Vec3::Z * 1.8) * Affine3A::from_scale(Vec3::splat(0.4));
    let item = Item { name: "cube".into(), center: Some(Vec3::Z * 1.8), scan_from_box: Some(cube), ..Item::default() };
    let props = vec![Prop::plain(String::new(), box_mesh(cube), [255, 0, 0], Some(0))];
    (scan, Exhibit { items: vec![item], labels, props, ..Exhibit::default() })
}

fn picture(scan: &Scan, exhibits: &[Exhibit]) -> Photo {
    let mut bytes = Vec::new();
    write_picture(&mut bytes, scan, exhibits).unwrap();
    Photo::decode(&bytes).unwrap()
}

#[test]
fn a_virtual_object_covers_its_own_and_is_hidden_by_what_stands_in_front() {
    let (scan, exhibit) = photo_and_exhibit();
    let picture = picture(&scan, &[exhibit]);
    assert_eq!(picture.size(), Grid { width: 1280, height: 960 });
    let at = |column: usize, row: usize| picture.color(16 * column + 8, 16 * row + 8);
    let is_virtual = |column, row| matches!(at(column, row), [120..=255, 0..60, 0..60]);
    assert_eq!([22, 23, 35, 42, 47, 48].map(|column| is_virtual(column, 30)), [false, true, true, false, true, false]);
    assert_eq!([14, 16, 44, 46].map(|row| is_virtual(30, row)), [false, true, true, false]);
    assert_eq!([at(42, 30), at(2, 2)], [GREEN, WHITE]);
}

#[test]
fn exhibits_stand_side_by_side_and_any_scan_can_be_drawn() {
    let (scan, exhibit) = photo_and_exhibit();
    assert_eq!(picture(&scan, &[Exhibit::default(), exhibit]).size().width, 2560);
    for points in [vec![], vec![Vec3::NAN], vec![Vec3::ONE; 3], vec![Vec3::ZERO, Vec3::splat(1e30)]] {
        assert_eq!(picture(&Scan::from_points(points), &[]).size(), Grid { width: 1280, height: 960 });
    }
}

#[test]
fn a_virtual_object_that_is_far_taller_than_its_own_is_all_in_view() {
    let (scan, mut exhibit) = photo_and_exhibit();
    let mast = Affine3A::from_translation(Vec3::new(0.0, -0.4, 1.8)) * Affine3A::from_scale(Vec3::new(0.3, 1.2, 0.3));
    exhibit.props = vec![Prop::plain(String::new(), box_mesh(mast), [255, 0, 0], Some(0))];
    let picture = picture(&Scan { colors: Vec::new(), ..scan }, &[exhibit]);
    let is_on_row =
        |row: usize| (0..1280).any(|column| matches!(picture.color(column, row), [100..=255, 0..60, 0..60]));
    assert_eq!([0, 100, 800, 959].map(is_on_row), [false, true, true, false]);
}
