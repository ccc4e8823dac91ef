//! The SVM against LIBSVM, and the classifier that is built on it.

use fastrand::Rng;
use geons_learn::{Classifier, Difference, Gram, Graph, Kernel, LabelledGraph, Normalisation, Svm};
use libsvm_rs::{KernelType, SvmNode, SvmParameter, SvmProblem, predict::predict_values, train::svm_train};

#[test]
fn decisions_agree_with_libsvm() {
    libsvm_rs::set_quiet(true);
    for (seed, cost, positive_weight) in [(1, 1.0, 1.0), (2, 30.0, 1.0), (3, 5.0, 4.0), (4, 0.05, 2.0)] {
        let mut rng = Rng::with_seed(seed);
        let points: Vec<[f32; 2]> = (0..240).map(|_| [rng.f32(), rng.f32()]).collect();
        let gram = Gram::from_fn(points.len(), |a, b| {
            (-4.0 * ((points[a][0] - points[b][0]).powi(2) + (points[a][1] - points[b][1]).powi(2))).exp()
        });
        // The classes overlap, and the last 60 points are only asked about.
        let positive: Vec<bool> = points[..180].iter().map(|[x, y]| x * y + 0.3 * rng.f32() > 0.5).collect();
        let costs = positive.iter().map(|&positive| if positive { cost * positive_weight } else { -cost });
        let svm = Svm::train(&gram, &costs.chain([0.0; 60]).collect::<Vec<_>>());

        let nodes = |point: &[f32; 2]| {
            vec![SvmNode { index: 1, value: point[0].into() }, SvmNode { index: 2, value: point[1].into() }]
        };
        let labels = positive.iter().map(|&positive| if positive { 1.0 } else { -1.0 }).collect();
        let problem = SvmProblem { labels, instances: points[..180].iter().map(nodes).collect() };
        let weight = vec![(1, positive_weight.into())];
        let settings = SvmParameter {
            kernel_type: KernelType::Rbf,
            gamma: 4.0,
            c: cost.into(),
            eps: 1e-6,
            weight,
            ..Default::default()
        };
        let peer = svm_train(&problem, &settings);
        for (index, point) in points.iter().enumerate() {
            let mut expected = [0.0];
            predict_values(&peer, &nodes(point), &mut expected);
            let (decision, expected) = (svm.decide(gram.row(index)), expected[0] as f32 * peer.label[0] as f32);
            assert!((decision - expected).abs() < 0.02, "{decision} against {expected}, seed {seed}");
        }
    }
}

#[test]
fn a_rare_category_holds_its_own_and_a_stranger_is_of_none() {
    let kernel = Kernel {
        node_rates: vec![1.0],
        node_difference: Difference::Absolute,
        edge_rates: vec![],
        length_rate: 0.0,
        walk_weights: vec![1.0],
        normalisation: Normalisation::Cosine,
        walk_floor: 0.0,
        summary_rate: 0.0,
    };
    let graph = |value: f32| Graph { nodes: vec![1.0, value], ..Graph::default() };
    let mut rng = Rng::with_seed(1);
    let kinds = [(Some(0), 0.0, 200), (Some(1), 3.0, 3), (None, 6.0, 40)];
    let samples = kinds.into_iter().flat_map(|(category, value, count)| vec![(category, value); count]).enumerate();
    let samples = samples.map(|(origin, (category, value))| LabelledGraph {
        graph: graph(value + rng.f32()),
        category,
        origin,
        weight: 1.0,
    });
    let classifier = Classifier::train(kernel, &samples.collect::<Vec<_>>(), 203, 2, 10.0);
    let verdicts = [0.5, 3.5, 6.5]
        .map(|value| classifier.probabilities(&graph(value)).iter().map(|&p| p > 0.5).collect::<Vec<_>>());
    assert_eq!(verdicts, [[true, false], [false, true], [false, false]]);
    assert_eq!([0.5, 3.5].map(|value| classifier.name(&graph(value)).0), [0, 1]);
    assert!(classifier.name(&graph(6.5)).1 < 0.2);
}
