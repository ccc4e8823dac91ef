//! The recognition paper's five toys among distractors, learnt from five meshes of each.

mod tables;

use fastrand::Rng;
use geons::TrainOptions;
use geons_sim::{Body, Mesh, Scene, Sensor, TOYS, arrange, distractor};
use glam::{Affine3A, Vec3};
use tables::{examples, find, found_as, median, train};

#[test]
fn they_are_found_and_posed_from_one_view_from_several_and_by_a_phone() {
    let mut rng = Rng::with_seed(7);
    let model = train(&examples(&TOYS, 5, &mut rng), TrainOptions::default());
    let mut verdicts = Vec::new();
    for (name, sensor, views, least_f1, most_offset, least_turned) in [
        ("one view", Sensor::STRUCTURED_LIGHT, 1, 0.95, 5.0, 0.9),
        ("fused", Sensor::STRUCTURED_LIGHT, 4, 0.95, 5.0, 0.9),
        ("phone", Sensor::PHONE, 1, 0.85, 8.0, 0.7),
    ] {
        let (mut right, mut reported, mut owed, mut offsets, mut turns) = (0, 0, 0, Vec::new(), Vec::new());
        for _ in 0..24 {
            let meshes: Vec<Mesh> = TOYS
                .iter()
                .map(|toy| toy.1)
                .chain([distractor as fn(&mut Rng) -> Mesh; 2])
                .map(|make| make(&mut rng))
                .collect();
            let bodies: Vec<Body> =
                meshes.iter().map(|mesh| Body { mesh, resting_from_mesh: Affine3A::IDENTITY }).collect();
            let poses: Vec<Affine3A> = arrange(&bodies, 0.2, &mut rng).into_iter().map(Option::unwrap).collect();
            let scene = Scene::new(
                meshes.iter().zip(&poses).map(|(mesh, &pose)| mesh.clone().transformed(pose)).collect(),
                &mut rng,
            );
            let capture =
                if views == 1 { scene.view(&sensor, &mut rng) } else { scene.fused(views, &sensor, &mut rng) };
            let found = find(&model, &capture.scan);
            reported += found.objects.len();
            for (index, (category, _)) in TOYS.iter().enumerate() {
                let scan_from_mesh = capture.scan_from_scene * poses[index];
                let seen = capture.scan.points.iter().zip(&capture.labels).filter(|(_, label)| **label == index as i32);
                owed += usize::from(seen.clone().count() > 0);
                let Some(object) =
                    found_as(&found, &capture, index).filter(|o| o.category.as_deref() == Some(category))
                else {
                    continue;
                };
                right += 1;
                let (low, high) = meshes[index].bounds();
                offsets.push(object.center.as_vec3().distance(scan_from_mesh.transform_point3(low.midpoint(high))));

                // A handle or a nose is visible if its outer centimetre is.
                let mesh_from_scan = scan_from_mesh.inverse();
                let shown = |&(&point, _): &(&Vec3, &i32)| {
                    let point = mesh_from_scan.transform_point3(point);
                    point.x > high.x - 0.012 && (*category == "mug" || point.y > 0.8 * high.y)
                };
                if ["mug", "snowman"].contains(category)
                    && seen.filter(shown).count() as f32 > sensor.focal.powi(2) * 6e-5
                {
                    turns.push(
                        (object.rotation.as_quat() * Vec3::X)
                            .angle_between(scan_from_mesh.transform_vector3(Vec3::X))
                            .to_degrees(),
                    );
                }
            }
        }
        let (f1, within) =
            (2.0 * right as f32 / (reported + owed) as f32, turns.iter().filter(|&&turn| turn < 10.0).count());
        let (offset, visible) = (1000.0 * median(offsets), turns.len());
        println!(
            "{name}: F1 {f1:.3} ({right} of {owed}, {reported} reported), median centre error {offset:.1} mm, {within} of {visible} handles and noses within 10°"
        );
        verdicts.push(f1 >= least_f1 && offset < most_offset && within as f32 >= least_turned * visible as f32);
    }
    assert_eq!(verdicts, [true; 3]);
}
