//! A result, in each of the forms that the page shows or saves.

use std::path::Path;

use gridflow::{Error, PictureOptions, PicturePart, Report, SheetFormat, SheetOptions};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::facts::{self, Fault};

/// A checked result.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Solved(Report);

/// How much of a picture to draw.
#[wasm_bindgen]
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// The board, the outcome in words, and the legend.
    Whole,
    /// The board with its labels.
    Board,
    /// The legend.
    Legend,
}

impl Solved {
    pub(crate) fn new(report: Report) -> Solved {
        Solved(report)
    }
}

#[wasm_bindgen]
impl Solved {
    /// The status, the value, and how they were reached.
    pub fn summary(&self) -> String {
        facts::summary(&self.0).to_string()
    }

    /// The reduction, the engines, and the start of the certificate.
    pub fn proof(&self) -> Result<String, Fault> {
        Ok(facts::proof(&self.0).map_err(Error::new)?.to_string())
    }

    /// How many optima it lists, and whether those are all.
    pub fn optima(&self) -> String {
        facts::optima(&self.0).to_string()
    }

    /// One of those, from 0.
    pub fn optimum(&self, index: usize) -> Option<Solved> {
        self.0.optima().nth(index).map(Solved)
    }

    /// A picture, as SVG.
    pub fn picture(&self, part: Part, proof: bool) -> Result<Vec<u8>, Fault> {
        let mut options = PictureOptions::default();
        options.proof = proof;
        options.part = match part {
            Part::Whole => PicturePart::Whole,
            Part::Board => PicturePart::Board,
            Part::Legend => PicturePart::Legend,
        };
        written(|out| self.0.draw(&options, out))
    }

    /// A sheet in the format of this file name.
    pub fn sheet(&self, name: &str) -> Result<Vec<u8>, Fault> {
        let mut options = SheetOptions::default();
        options.format = SheetFormat::of(Path::new(name))?;
        written(|out| self.0.write_sheet(&options, out))
    }

    /// CSV with a line for each part of the answer.
    pub fn list(&self) -> Result<Vec<u8>, Fault> {
        written(|out| self.0.write_csv(out))
    }

    /// The result in format 1.
    pub fn json(&self) -> Result<Vec<u8>, Fault> {
        written(|out| serde_json::to_writer(out, &self.0).map_err(Error::new))
    }

    /// What the command prints.
    pub fn text(&self) -> String {
        self.0.text(false)
    }
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> gridflow::Result<()>) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(bytes)
}
