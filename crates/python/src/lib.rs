//! `gridflow._native`: carries arrays, errors and Ctrl-C between the Python package and the libraries.

mod assign;
#[path = "../../cli/src/cli.rs"]
mod cli;
mod data;
mod errors;
mod flows;
mod graph;
mod linear;
mod matchings;
mod numbers;
mod problem;
mod report;
mod running;
mod table;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs the `gridflow` command, whose own name is the first argument, and returns its exit code.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let code = cli::run(arguments);
        // Only a Rust program flushes this when it ends.
        _ = std::io::stdout().flush();
        code
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        assign::{assign_floats, assign_integers, assign_large},
        command,
        flows::{global_min_cut, max_flow, min_cost_flow, min_cost_max_flow},
        linear::solve_linear,
        matchings::{is_bipartite, maximum_matching, weighted_matching},
        problem::{Problem, Settings},
        report::Report,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
