//! The search's stages, and what it says of itself.

mod tables;

use geons::output::Output;
use geons::{Control, Error, FindOptions, Rejection};
use tables::{BUILT_IN, find, three_things};

#[test]
fn the_stages_called_alone_give_what_find_gives() {
    let (scan, detector, options) = (three_things(0).scan, BUILT_IN.detector(), FindOptions::default());
    let scene = detector.scene(&scan, &options, &Control::default()).unwrap();
    let candidates = detector.score(&scene, detector.propose(&scene));
    let found = detector.select(scene, &candidates, &options);
    assert!(found.objects.len() == 3 && found.objects == find(&BUILT_IN, &scan).objects);
}

#[test]
fn an_explanation_has_what_was_rejected_and_changes_nothing_that_is_found() {
    let (scan, options) = (three_things(0).scan, FindOptions { explain: true, ..FindOptions::default() });
    let (plain, explained) = (find(&BUILT_IN, &scan), BUILT_IN.find(&scan, &options, &Control::default()).unwrap());
    assert!(plain.rejected.is_none() && plain.objects.len() == explained.objects.len());
    for (plain, explained) in plain.objects.iter().zip(&explained.objects) {
        let other = explained.runner_up.as_ref().unwrap();
        assert!(Some(&other.category) != plain.category.as_ref() && other.probability < plain.probability);
        assert_eq!(*plain, geons::Object { runner_up: None, ..explained.clone() });
    }

    let strict = BUILT_IN.find(&scan, &FindOptions { min_probability: 1.0, ..options }, &Control::default()).unwrap();
    for object in &plain.objects {
        let rejected =
            strict.rejected.iter().flatten().find(|rejected| rejected.probability == object.probability).unwrap();
        assert_eq!((rejected.reason, rejected.category.as_str()), (Rejection::Unlikely, object.name()));
        assert!(rejected.center.distance(object.center) < 0.02);
    }
    assert!(Output::objects(&strict, &scan, "table").page().contains("under the least probability"));
}

#[test]
fn the_boxes_of_an_unscaled_scan_are_in_its_own_unit() {
    let mut scan = three_things(0).scan;
    scan.rescale(4.3);
    scan.unscaled = true;
    let found = find(&BUILT_IN, &scan);
    assert!(found.objects.len() == 3 && found.metres_per_unit.is_some());
    for (point, label) in scan.points.iter().zip(found.labels()).step_by(50).filter(|(_, label)| *label >= 0) {
        let object = &found.objects[label as usize];
        let local = object.scene_from_object.inverse().transform_point3(point.as_dvec3()).as_vec3();
        assert!(local.abs().cmplt(0.5 * object.size + 0.1 * object.size.length()).all(), "{local} in {object:?}");
    }
}

#[test]
fn errors_name_options_and_no_flags() {
    let mut scan = three_things(0).scan;
    let refusal = |scan: &_, options: FindOptions| BUILT_IN.find(scan, &options, &Control::default()).unwrap_err();
    let bad = refusal(&scan, FindOptions { min_probability: 2.0, ..FindOptions::default() });
    assert!(matches!(bad, Error::BadOption(bad) if bad.option == "min_probability"));
    scan.rescale(1000.0);
    let error = refusal(&scan, FindOptions::default());
    assert!(!error.to_string().contains("--") && error.remedies()[0].value == Some("mm"), "{error}");
}
