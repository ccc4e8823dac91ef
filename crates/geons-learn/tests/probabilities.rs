//! The sigmoid and the forest give calibrated probabilities.

use fastrand::Rng;
use geons_learn::{BoostedTrees, Row, Sigmoid};

#[test]
fn the_sigmoid_recovers_the_one_that_drew_the_labels() {
    let (mut rng, truth) = (Rng::with_seed(1), Sigmoid { slope: 2.0, offset: -0.7 });
    let mut draw = |_| {
        let decision = 6.0 * rng.f32() - 3.0;
        (decision, rng.f32() < truth.probability(decision))
    };
    let fitted = Sigmoid::fit(&(0..20_000).map(&mut draw).collect::<Vec<_>>());
    assert!((fitted.slope - truth.slope).abs() < 0.1 && (fitted.offset - truth.offset).abs() < 0.1, "{fitted:?}");
}

#[test]
fn the_sigmoid_stays_usable_with_one_class_or_no_decisions() {
    for decisions in [&[][..], &[(1.0, true)], &[(-1.0, false), (-0.9, false)]] {
        let fitted = Sigmoid::fit(decisions);
        assert!(fitted.probability(1.0) > 0.5 && fitted.probability(-1.0) < 0.5, "{fitted:?}");
    }
}

#[test]
fn boosted_trees_learn_a_rule_that_no_single_feature_gives() {
    let mut rng = Rng::with_seed(2);
    let chance = |features: &[f32]| if (features[0] > 0.3) == (features[1] > 0.6) { 0.9 } else { 0.2 };
    let mut row = |_| {
        let features = vec![rng.f32(), rng.f32(), rng.f32()];
        Row { target: f32::from(rng.f32() < chance(&features)), features, weight: 1.0 }
    };
    let rows: Vec<Row> = (0..9000).map(&mut row).collect();
    let trees = BoostedTrees::new(3).boosted(&rows[1000..], 160, 0).unwrap();
    let error: f32 =
        rows[..1000].iter().map(|row| (trees.probability(&row.features).unwrap() - chance(&row.features)).abs()).sum();
    assert!(error / 1000.0 < 0.07, "{error}");
}

#[test]
fn a_feature_vector_of_the_wrong_length_is_refused() {
    let rows = vec![Row { features: vec![0.0; 3], target: 1.0, weight: 1.0 }; 10];
    assert_eq!(BoostedTrees::new(4).boosted(&rows, 5, 0), Err(geons_learn::WrongLength { given: 3, expected: 4 }));
    let trees = BoostedTrees::new(3).boosted(&rows, 5, 0).unwrap();
    assert_eq!([2, 3, 4].map(|length| trees.probability(&vec![0.0; length]).is_ok()), [false, true, false]);
}

#[test]
fn a_network_learns_a_ring_from_labels_that_partly_leave_the_class_open() {
    use geons_learn::{Network, Schedule, Target, TrainingCase};
    let mut rng = Rng::with_seed(3);
    let class_of =
        |features: &[f32]| if features[0].hypot(features[1]) > 0.7 { 0 } else { 1 + usize::from(features[0] > 0.0) };
    let case = |index: usize| {
        let features = vec![2.0 * rng.f32() - 1.0, 2.0 * rng.f32() - 1.0];
        let classes =
            if index.is_multiple_of(2) && class_of(&features) > 0 { vec![1, 2] } else { vec![class_of(&features)] };
        TrainingCase { features, targets: vec![Target { classes, share: 1.0 }], weight: 1.0 }
    };
    let cases: Vec<TrainingCase> = (0..4000).map(case).collect();
    let mut network = Network::new(&cases.iter().map(|case| &case.features[..]).collect::<Vec<_>>(), &[48, 32], 3, 0);
    network.train(&cases[500..], Schedule { epochs: 40, rate: 0.02, seed: 0 }, |_| true).unwrap();
    let is_right =
        |case: &&TrainingCase| network.probabilities(&case.features).unwrap()[class_of(&case.features)] > 0.5;
    let right = cases[..500].iter().filter(is_right).count();
    assert!(right > 450 && network.probabilities(&[0.0]).is_err(), "{right}");
}
