//! Results for a list whose labels stood in another order. The order of a list's rows says nothing about its pairs.

use std::collections::HashMap;

use super::record::{Labels, Place, Record};

/// The place of each of the `claimed` labels among `ours`, if both hold the same ones.
fn places(claimed: Option<&Vec<String>>, ours: Option<&Vec<String>>) -> Option<Vec<u32>> {
    let mut known: HashMap<&String, u32> = ours?.iter().zip(0..).collect();
    let found: Vec<u32> = claimed?.iter().map(|label| known.remove(label)).collect::<Option<_>>()?;
    known.is_empty().then_some(found)
}

/// Moves a result's answer to where its labels are now. Its proof and its explanation speak of the old places, so they
/// are left out, and the answer is compared with an optimum instead.
pub(crate) fn follow_labels(claim: &mut Record, ours: &Labels) {
    let Some(labels) = claim.labels.as_ref().filter(|&labels| labels != ours) else { return };
    let (Some(rows), Some(columns)) = (
        places(labels.rows.as_ref(), ours.rows.as_ref()),
        places(labels.columns.as_ref(), ours.columns.as_ref()),
    ) else {
        return;
    };
    let line = |places: &[u32], own: u32| places.get(own as usize).copied().unwrap_or(own);
    let moved = |[row, column]: Place| [line(&rows, row), line(&columns, column)];
    for cell in claim.cells.iter_mut().flatten() {
        *cell = moved(*cell);
    }
    for segment in claim.segments.iter_mut().flatten() {
        segment.start = match (segment.step, moved(segment.start)) {
            (Some([0, 1]), [row, _]) => [row, segment.start[1]],
            (Some([1, 0]), [_, column]) => [segment.start[0], column],
            (_, start) => start,
        };
    }
    claim.labels = Some(ours.clone());
    (claim.certificate, claim.always, claim.never, claim.another) = (None, None, None, None);
}
