//! The model file: what is saved opens again, in this release and in later ones.

mod tables;

use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;
use geons::{Control, Error, Examples, Hyperparameter, Model, ModelFault, ModelSource, TrainChanges};
use geons_sim::{HOUSEHOLD, Mesh};
use tables::{examples, quick, train};

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/format-1.geons");
/// Each version of the features, with the checksum of what [`SMALL`] learns with them. Lines are only ever added.
const LEARNT: [(u32, u32); 2] = [(2, 2_404_451_769), (3, 2_649_745_130)];

static SMALL: LazyLock<Vec<u8>> =
    LazyLock::new(|| train(&examples(&HOUSEHOLD[2..5], 1, &mut Rng::with_seed(1)), quick(8)).to_bytes());

/// The same for [`EXACT`].
const PREPARED: [(u32, u32); 1] = [(3, 1_282_904_327)];

static EXACT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut examples = Examples::default();
    let mesh = Mesh::cuboid([0.1, 0.02, 0.05].into()).with(Mesh::frustum(0.01, 0.01, 0.05).at(0.03, 0.0, 0.0));
    examples.add_exact("peg", "peg.stl", &mesh.into()).unwrap();
    train(&examples, quick(8)).to_bytes()
});

#[test]
fn a_model_is_the_same_after_saving_and_loading() {
    let model = Model::from_bytes(&SMALL, &Control::default()).unwrap();
    assert!(model.to_bytes() == *SMALL && !model.was_rebuilt());
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_model_with_other_features_is_rebuilt_from_its_source() {
    for saved in [&*SMALL, &*EXACT] {
        let mut bytes = saved.clone();
        bytes[16] ^= 0x40;
        bytes.truncate(bytes.len() - 100);
        let model = Model::from_bytes(&with_checksum(bytes), &Control::default()).unwrap();
        assert!(model.was_rebuilt() && model.to_bytes() == *saved);
    }
}

#[test]
fn only_a_model_with_exact_parts_has_format_2() {
    assert_eq!([SMALL[8], EXACT[8]], [1, 2]);
}

#[test]
fn damaged_exact_parts_are_refused_or_searched_for_without_a_panic() {
    let mut rng = Rng::with_seed(7);
    let scan = geons_sim::Scene::new(vec![Mesh::cuboid([0.1, 0.02, 0.05].into())], &mut rng)
        .view(&geons_sim::Sensor::PHONE, &mut rng)
        .scan;
    for _ in 0..300 {
        let mut bytes = EXACT.clone();
        // The lengths and the mesh come first.
        let reach = if rng.bool() { 3000 } else { bytes.len() };
        bytes[rng.usize(28..reach)] ^= rng.u8(1..);
        match Model::from_bytes(&with_checksum(bytes), &Control::default()) {
            Ok(model) => _ = model.find(&scan, &Default::default(), &Control::default()),
            Err(fault) => assert!(matches!(fault, Error::Model(ModelFault::Damaged))),
        }
    }
}

#[test]
fn a_damaged_model_is_refused() {
    let fault = |bytes: &[u8]| match Model::from_bytes(bytes, &Control::default()) {
        Err(Error::Model(fault)) => Some(fault),
        other => other.map(|_| None).unwrap(),
    };
    let changed = |at: usize, by: u8| {
        let mut bytes = SMALL.clone();
        bytes[at] ^= by;
        bytes
    };
    assert_eq!([fault(b""), fault(b"ply\nformat ascii 1.0\n")], [Some(ModelFault::NotAModel); 2]);
    assert_eq!(fault(&changed(8, 2)), Some(ModelFault::OtherFormat(3)));
    let mut rng = Rng::with_seed(6);
    for _ in 0..300 {
        let (at, by) = (rng.usize(20..SMALL.len()), rng.u8(1..));
        assert_eq!([fault(&changed(at, by)), fault(&SMALL[..at])], [Some(ModelFault::Damaged); 2]);
        // Even with a checksum to match, it is refused or read, without a panic.
        assert!(matches!(fault(&with_checksum(changed(at, by))), None | Some(ModelFault::Damaged)));
    }
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "exp, ln and sin round otherwise here")]
fn the_features_do_not_change_unless_their_version_does() {
    for (bytes, lines) in [(&*SMALL, &LEARNT[..]), (&*EXACT, &PREPARED[..])] {
        let version = u32::from_le_bytes(bytes[16..20].try_into().unwrap());
        let source = u64::from_le_bytes(bytes[20..28].try_into().unwrap()) as usize;
        let learnt = crc32fast::hash(&bytes[28 + source..]);
        assert!(lines.is_sorted_by(|a, b| a.0 < b.0));
        assert_eq!(lines.last(), Some(&(version, learnt)), "raise FEATURES_VERSION, and add its lines");
    }
}

#[test]
fn a_file_of_format_1_opens_whole() {
    let model = Model::load(FORMAT_1.as_ref(), &Control::default()).unwrap();
    let (summary, source) = (model.summary(), model.source().unwrap());
    assert_eq!(source, ModelSource::load(Path::new(FORMAT_1)).unwrap());
    let names: Vec<&str> = source.examples.objects().iter().map(|example| example.name.as_str()).collect();
    assert_eq!(names, ["box/0.ply", "box/1.ply", "box/2.ply", "can/0.ply", "can/1.ply", "can/2.pcd"]);
    let view = &source.examples.objects()[5].scan;
    assert_eq!((view.stations[0].viewpoint.z, source.examples.background()[0].points.len()), (0.001, 600));
    assert_eq!(
        (summary.options.seed, summary.options.scenes, summary.options.settings[&Hyperparameter::C]),
        (3, Some(20), 5.0)
    );
    assert_eq!(summary.tuning.map(|tuning| (tuning.generations, tuning.after.unseen)), Some((1, 0.9375148)));
    for (name, mesh) in [("can", Mesh::frustum(0.035, 0.035, 0.11)), ("box", Mesh::cuboid([0.13, 0.05, 0.07].into()))] {
        assert_eq!(model.classify(&mesh.into(), &Control::default()).unwrap().category, name);
    }
}

#[test]
fn the_source_section_is_written_as_format_1_has_it() {
    let source_of =
        |bytes: &[u8]| bytes[28..][..u64::from_le_bytes(bytes[20..28].try_into().unwrap()) as usize].to_vec();
    let old = std::fs::read(FORMAT_1).unwrap();
    assert!(source_of(&Model::from_bytes(&old, &Control::default()).unwrap().to_bytes()) == source_of(&old));
}

#[test]
fn more_examples_are_added_and_one_that_is_given_again_changes_its_category() {
    let old = ModelSource::load(Path::new(FORMAT_1)).unwrap();
    let mut more = Examples::default();
    more.add("can", "can/0.ply", &Mesh::frustum(0.05, 0.05, 0.06).into()).unwrap();
    more.add("tin", "tin/2.pcd", &old.examples.objects()[5].scan).unwrap();
    let new = old.updated(more, &TrainChanges { seed: Some(4), ..TrainChanges::default() }).unwrap();
    let names: Vec<&str> = new.examples.objects()[3..].iter().map(|example| example.name.as_str()).collect();
    assert_eq!(names, ["can/0.ply", "can/1.ply", "can/0.ply (2)", "tin/2.pcd"]);
    assert_eq!(new.examples.categories(), ["box", "can", "tin"]);
    assert_eq!((new.options.seed, new.options.scenes, new.examples.background().len()), (4, Some(20), 1));
}
