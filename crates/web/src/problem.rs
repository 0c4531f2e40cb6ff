//! From files in memory to a problem.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridflow::{Instance, Loader, Opener, Reading};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::facts::{self, Fault};
use crate::{Solved, limits};

/// The only files that a problem can open.
#[wasm_bindgen]
#[derive(Clone, Debug, Default)]
pub struct Files(Arc<HashMap<PathBuf, Vec<u8>>>);

impl Loader for Files {
    /// Dropped files have no folders, so `data/week.csv` is also found as `week.csv`.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.0.open(path).or_else(|_| self.0.open(path.file_name().unwrap_or_default().as_ref()))
    }
}

#[wasm_bindgen]
impl Files {
    /// No files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Files {
        Files::default()
    }

    /// Adds a file.
    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        Arc::make_mut(&mut self.0).insert(name.into(), bytes);
    }

    /// Reads the problem in one of them.
    pub fn problem(&self, name: &str, seconds: u32) -> Result<Problem, Fault> {
        Ok(Problem(self.opener(seconds).open(name)?))
    }

    /// The rows of text in a table or a workbook.
    pub fn cells(&self, name: &str, sheet: Option<String>, seconds: u32) -> Result<String, Fault> {
        let mut reading = Reading::default();
        reading.sheet = sheet;
        Ok(json!(self.opener(seconds).reading(reading).cells(name)?).to_string())
    }

    fn opener(&self, seconds: u32) -> Opener {
        Opener::new().loader(self.clone()).limits(&limits(seconds))
    }
}

/// A problem that has been read.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Problem(Instance);

#[wasm_bindgen]
impl Problem {
    /// Its name, its warnings, and the size and tiles of its board.
    pub fn outline(&self) -> String {
        facts::outline(&self.0).to_string()
    }

    /// The position of each cell's tile in the outline, row by row.
    pub fn codes(&self) -> Option<Vec<u8>> {
        self.0.board().map(|board| board.codes().to_vec())
    }

    /// Solves it, and lists so many optima at most.
    pub fn solve(&self, optima: usize, explain: bool, seconds: u32) -> Result<Solved, Fault> {
        let mut options = limits(seconds);
        options.optima = optima;
        options.explain = explain;
        Ok(Solved::new(self.0.solve_with(&options)?))
    }

    /// Checks a sheet or a result, and says what was verified.
    pub fn verify(&self, name: &str, bytes: &[u8], seconds: u32) -> Result<String, Fault> {
        let verdict = self.0.verify_stream(name, bytes, &limits(seconds))?;
        Ok(json!({ "summary": verdict.to_string(), "unchecked": verdict.unchecked() }).to_string())
    }
}
