//! Turns a board and its result into a scene, layer by layer.

use gridflow_reduce::Answer;

use super::canvas::{Canvas, Subject, Swatch};
use super::proof::Proof;
use super::scene::{PicturePart, Scene};
use crate::error::{Result, printable};
use crate::report::Report;
use crate::watch::Watch;

/// The most pixels for the longer side of a board, and for a cell.
const SIDE: u32 = 1600;
const CELL: u32 = 44;

pub(super) fn blank(subject: &Subject) -> Scene {
    let board = subject.board;
    Scene {
        title: printable(subject.report.map_or("The answer", Report::name)),
        scale: (SIDE / board.rows().max(board.columns())).clamp(1, CELL),
        origin: [-0.1; 2],
        size: [board.columns() as f32 + 0.2, board.rows() as f32 + 0.2],
        ground: Vec::new(),
        columns: board.columns() as usize,
        shapes: Vec::new(),
    }
}

pub(super) fn scene(subject: &Subject, part: PicturePart, watch: &Watch) -> Result<Scene> {
    let board = subject.board;
    let mut canvas = Canvas::new(subject, blank(subject), watch);
    let proof = subject.proof.map(|certificate| Proof::new(&canvas, certificate));
    let explanation = subject.report.and_then(Report::explanation);

    canvas.ground()?;
    let ground_keys = std::mem::take(&mut canvas.legend);
    if let Some(explanation) = explanation {
        canvas.explanation(explanation)?;
    }
    let before = canvas.legend.len();
    if let Some(proof) = &proof {
        canvas.proof_below(proof)?;
    }
    let mut proof_keys = canvas.legend.split_off(before);
    if let Some(answer) = subject.answer {
        canvas.answer(answer)?;
    }
    if let Some(explanation) = explanation {
        canvas.explanation_above(explanation);
    }
    watch.tick(board.len())?;
    if let Some(problem) = subject.problem() {
        canvas.quota_tracks(problem);
    }
    let before = canvas.legend.len();
    if let Some(proof) = &proof {
        canvas.proof_above(proof)?;
    }
    proof_keys.extend(canvas.legend.split_off(before));
    canvas.signs(matches!(subject.answer, Some(Answer::Cells(_) | Answer::Amounts(_))));

    if let (Some(report), Some(problem)) = (subject.report, subject.problem()) {
        // The legend has the answer first, then the board, then the proof.
        canvas.legend.extend(ground_keys);
        let rules = problem.rules();
        if rules.uses_weights() {
            canvas.numbers(rules.decimals)?;
        }
        if let Some(proof) = proof.filter(|_| proof_keys.is_empty()) {
            canvas.key(Swatch::None, proof.excuse(canvas.is_lettered()));
        }
        canvas.legend.extend(proof_keys);
        canvas.frame([&rules.row_labels, &rules.column_labels], report, part);
    }
    Ok(canvas.scene)
}
