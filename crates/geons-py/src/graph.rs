//! Graphs of shapes, and of users' own features.

use geons::output::text::count;
use geons::{Description, Method, TrainOptions, learn};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use serde::{Deserialize, Serialize};

use crate::arrays::{Array, to_numpy};
use crate::error::bad_value;
use crate::keywords::{Given, Keywords};
use crate::record::{Recipe, pickled, unpickled};
use crate::source::Source;
use crate::work::work;

/// The kernel's time and memory grow with the fourth power of the nodes.
const MOST_NODES: usize = 64;

/// A complete graph whose nodes and edges have a weight and features.
///
/// `node_features` is (n, f) and `edge_features` is (n, n, g). The options are `node_weights` (n,) and `edge_weights`
/// (n, n), which are 1 by default; an edge of weight 0 is no edge. Edges are undirected, and the diagonal is not used.
#[pyclass(module = "geons", frozen)]
#[derive(Serialize, Deserialize)]
pub struct Graph {
    pub graph: learn::Graph,
    pub layout: Layout,
    labels: Vec<i32>,
}

/// What two graphs must share to be compared.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// `None` for a user's own features.
    pub method: Option<Method>,
    pub node_features: usize,
    pub edge_features: usize,
}

/// The graph of one object, given as its scan or as the result of `geons.shapes`. Its nodes are the largest parts,
/// which it finds at the scale of the features, whatever options `shapes` had.
///
/// The options are those of `read`, and `method`, `seed` and `radius`: the length that features are measured in, about
/// a usual object's RMS radius. By default it is this object's own, which leaves the graph blind to size.
#[pyfunction]
#[pyo3(signature = (shapes, **options))]
pub fn graph(py: Python<'_>, shapes: &Bound<'_, PyAny>, options: Option<&Given>) -> PyResult<Graph> {
    let TrainOptions { method, seed, settings, .. } = TrainOptions::default();
    let (reading, radius, method, seed) = Keywords::parse(py, options, |given| {
        let (method, seed) = (given.named("method")?.unwrap_or(method), given.get("seed")?.unwrap_or(seed));
        Ok((given.reading()?, given.get("radius")?, method, seed))
    })?;
    let source = Source::new(shapes, &reading)?;
    work(py, |control| {
        let scan = source.read(&reading, control)?;
        let described = method.describe(&scan.scan, radius, seed, control);
        let Description { graph, labels } = described.map_err(|cause| scan.blame(cause))?;
        let edge_features = method.hyperparameters(&settings)?.kernel().edge_rates.len();
        let layout = Layout { method: Some(method), node_features: method.node_features(), edge_features };
        Ok(Graph { graph, layout, labels })
    })
}

#[pymethods]
impl Graph {
    #[new]
    #[pyo3(signature = (node_features, edge_features, **options))]
    fn new(
        node_features: &Bound<'_, PyAny>,
        edge_features: &Bound<'_, PyAny>,
        options: Option<&Given>,
    ) -> PyResult<Self> {
        let (nodes, edges) = (Array::new(node_features, "node_features")?, Array::new(edge_features, "edge_features")?);
        let [count @ 1..=MOST_NODES, node_width @ 1..=usize::MAX] = nodes.shape[..] else {
            return Err(nodes.wrong_shape(&format!("(n, f), with n from 1 to {MOST_NODES}")));
        };
        let [_, _, edge_width @ 1..=usize::MAX] = edges.shape[..] else { return Err(edges.wrong_shape("(n, n, g)")) };
        let (nodes, edges) = (nodes.values::<f32>()?, edges.exactly::<f32>(&[count, count, edge_width])?);
        let [node_weights, edge_weights] = Keywords::parse(node_features.py(), options, |given| {
            let weights = |name, shape: &[usize]| {
                let weights = given.with(name, |weights| Array::new(weights, "it")?.exactly::<f32>(shape))?;
                Ok::<_, PyErr>(weights.unwrap_or_else(|| vec![1.0; shape.iter().product()]))
            };
            Ok([weights("node_weights", &[count])?, weights("edge_weights", &[count, count])?])
        })?;

        let node = |node: usize| [&node_weights[node..=node], &nodes[node * node_width..][..node_width]].concat();
        let edge = |at: usize| [&edge_weights[at..=at], &edges[at * edge_width..][..edge_width]].concat();
        let pairs = learn::Graph::pairs(count);
        let nodes: Vec<f32> = (0..count).flat_map(node).collect();
        let edges: Vec<f32> = pairs.clone().flat_map(|(a, b)| edge(a * count + b)).collect();
        let mut weights = node_weights.iter().chain(edges.iter().step_by(edge_width + 1));
        if nodes.iter().chain(&edges).any(|value| !value.is_finite()) || weights.any(|&weight| weight < 0.0) {
            return Err(bad_value("features and weights must be finite, and weights not negative"));
        }
        let is_near = |(a, b): (f32, &f32)| (a - b).abs() <= 1e-5 * b.abs().max(1.0);
        if !pairs.flat_map(|(a, b)| edge(b * count + a)).zip(&edges).all(is_near) {
            return Err(bad_value("edges are undirected, so their features and weights must be symmetric"));
        }
        let layout = Layout { method: None, node_features: node_width, edge_features: edge_width };
        Ok(Self { graph: learn::Graph { nodes, edges, summary: Vec::new() }, layout, labels: Vec::new() })
    }

    /// Of shape (n,).
    #[getter]
    fn node_weights<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_numpy(py, &[self.__len__()], self.nodes().map(|node| node[0]))
    }

    /// Of shape (n, f).
    #[getter]
    fn node_features<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_numpy(py, &[self.__len__(), self.layout.node_features], self.nodes().flat_map(|node| &node[1..]).copied())
    }

    /// Of shape (n, n).
    #[getter]
    fn edge_weights<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_numpy(py, &[self.__len__(); 2], self.edge_table().iter().map(|edge| edge[0]))
    }

    /// Of shape (n, n, g).
    #[getter]
    fn edge_features<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let shape = [self.__len__(), self.__len__(), self.layout.edge_features];
        to_numpy(py, &shape, self.edge_table().iter().flat_map(|edge| &edge[1..]).copied())
    }

    /// Histograms of the whole object, which only the standard method has.
    #[getter]
    fn summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_numpy(py, &[self.graph.summary.len()], self.graph.summary.iter().copied())
    }

    /// For each node, the indices of its points in the scan.
    #[getter]
    fn indices<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let mut members = vec![Vec::<i64>::new(); self.__len__()];
        for (&node, point) in self.labels.iter().zip(0..) {
            members.get_mut(node as usize).into_iter().for_each(|members| members.push(point));
        }
        members.into_iter().map(|members| to_numpy(py, &[members.len()], members)).collect()
    }

    /// Whose features it has; `None` for your own.
    #[getter]
    fn method(&self) -> Option<&'static str> {
        self.layout.method.map(Method::name)
    }

    fn __len__(&self) -> usize {
        self.nodes().len()
    }

    fn __repr__(&self) -> String {
        let Layout { node_features, edge_features, .. } = self.layout;
        let (nodes, features) = (count(self.__len__(), "node"), count(node_features, "feature"));
        format!("<Graph: {nodes} with {features}, edges with {edge_features}>")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py, Bound<'py, PyBytes>>> {
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (pickled(py, self)?,)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, state: &[u8]) -> PyResult<Self> {
        unpickled(state)
    }
}

impl Graph {
    fn nodes(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.graph.nodes.chunks_exact(self.layout.node_features + 1)
    }

    /// Each edge's weight and features, both ways round and with zeros on the diagonal.
    fn edge_table(&self) -> Vec<Vec<f32>> {
        let (count, width) = (self.__len__(), self.layout.edge_features + 1);
        let mut table = vec![vec![0.0; width]; count * count];
        for ((a, b), edge) in learn::Graph::pairs(count).zip(self.graph.edges.chunks_exact(width)) {
            (table[a * count + b], table[b * count + a]) = (edge.to_vec(), edge.to_vec());
        }
        table
    }
}
