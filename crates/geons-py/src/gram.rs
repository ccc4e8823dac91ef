//! The walk kernel between graphs.

use geons::learn::{self, Kernel};
use geons::{Hyperparameter, Method, Settings};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::to_numpy;
use crate::error::{Result, bad_value};
use crate::graph::{Graph, Layout};
use crate::keywords::{Given, Keywords};
use crate::work::work;

/// Training leaves the walks out of the standard method, but whoever asks for this kernel wants them.
const STANDARD_FLOOR: f32 = 0.5;

/// The kernel between each graph of `a` and each of `b`, which is `a` by default.
///
/// For scikit-learn's `SVC(kernel="precomputed")`, fit on `gram(train)` and predict on `gram(test, train)`. The one
/// option is `settings`, as for `train`.
#[pyfunction]
#[pyo3(signature = (a, b = None, **options))]
pub fn gram<'py>(
    py: Python<'py>,
    a: Vec<Py<Graph>>,
    b: Option<Vec<Py<Graph>>>,
    options: Option<&Given>,
) -> PyResult<Bound<'py, PyAny>> {
    let settings = Keywords::parse(py, options, Keywords::settings)?;
    let sides = [&a, b.as_ref().unwrap_or(&a)];
    let mut layouts = sides.into_iter().flatten().map(|graph| graph.get().layout);
    let layout = layouts.next().ok_or_else(|| bad_value("there is no graph to compare"))?;
    if layouts.any(|other| other != layout) {
        return Err(bad_value("the graphs must all be of one method, or all have your own features in one width"));
    }
    let [rows, columns] = sides.map(|side| side.iter().map(|graph| &graph.get().graph).collect::<Vec<_>>());
    let values = work(py, |control| {
        let kernel = kernel_for(layout, &settings)?;
        if !rows.iter().chain(&columns).all(|graph| kernel.accepts(graph)) {
            return Err(bad_value("a graph has the features of another release").into());
        }
        let kernel = kernel.fitted_to(&columns);
        let set = kernel.prepare(&columns);
        let row = |graph: &&learn::Graph| control.report("comparing", 0, 1).map(|()| kernel.row(graph, &set));
        let values: Vec<Vec<f32>> = rows.par_iter().map(row).collect::<Result<_, _>>()?;
        if !values.iter().flatten().all(|value| value.is_finite()) {
            return Err(bad_value("the kernel overflows\nScale the weights down, or raise xi or lower N.").into());
        }
        Ok(values)
    })?;
    // The two orders of a pair differ in their rounding, so a square matrix takes one of them.
    let (values, is_square, width) = (&values, b.is_none(), columns.len());
    let entry = move |row: usize, column: usize| {
        if is_square && column > row { values[column][row] } else { values[row][column] }
    };
    let entries = (0..rows.len()).flat_map(|row| (0..width).map(move |column| f64::from(entry(row, column))));
    to_numpy(py, &[rows.len(), width], entries)
}

/// For users' own features it is the default method's, with one rate for all of a node's and one for all of an edge's.
fn kernel_for(layout: Layout, settings: &Settings) -> Result<Kernel> {
    let chosen = layout.method.unwrap_or_default().hyperparameters(settings)?;
    let given_floor = settings.get(&Hyperparameter::Floor).copied();
    match layout.method {
        Some(Method::Standard) => {
            return Ok(Kernel { walk_floor: given_floor.unwrap_or(STANDARD_FLOOR), ..chosen.kernel() });
        }
        Some(_) => return Ok(chosen.kernel()),
        None => {}
    }
    // The floor keeps the walks from overruling a summary, which these graphs lack.
    Ok(Kernel {
        node_rates: vec![chosen[Hyperparameter::Theta]; layout.node_features],
        edge_rates: vec![chosen[Hyperparameter::Gamma]; layout.edge_features],
        walk_floor: given_floor.unwrap_or(0.0),
        ..chosen.kernel()
    })
}
