//! What one more of each binding limit is worth, in the user's names.

use std::fmt::Write as _;

use model::{Number, Part};
use serde::{Deserialize, Serialize};

use crate::error::{Result, printable};
use crate::render::counted;
use crate::report::record::Exact;

/// So many limits get a line of text.
const MOST_SHOWN: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WhatIf {
    /// The best first.
    limits: Vec<Worth>,
    worthless: usize,
    untried: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Worth {
    name: String,
    /// 1 for an upper limit, and -1 for a lower one.
    change: i8,
    /// The first goal that improves, from 1, by how much, and what it then comes to.
    goal: usize,
    gain: Exact,
    value: Exact,
}

impl WhatIf {
    /// `goals` are those of the optimum. `None` if no limit binds.
    pub(crate) fn named(
        found: &model::WhatIf,
        goals: &[Number],
        name: impl Fn(Part) -> String,
    ) -> Result<Option<WhatIf>> {
        let mut limits = Vec::new();
        for worth in &found.worths {
            let Some(goal) = (0..goals.len()).find(|&goal| goals[goal] != worth.goals[goal]) else {
                continue;
            };
            let (old, new) = (goals[goal], worth.goals[goal]);
            let gain = old.max(new).checked_sub(old.min(new)).ok_or(model::Error::Overflow)?;
            let change = if worth.moved > worth.limit { 1 } else { -1 };
            limits.push(Worth {
                name: name(worth.part),
                change,
                goal: goal + 1,
                gain: Exact(gain),
                value: Exact(new),
            });
        }
        let has_any = limits.len() + found.worthless + found.untried > 0;
        Ok(has_any.then_some(WhatIf { limits, worthless: found.worthless, untried: found.untried }))
    }

    /// A paragraph, safe for a terminal.
    pub(crate) fn write(&self, text: &mut String, has_several_goals: bool) {
        text.push_str("\nWhat if one limit moved by 1:\n");
        for Worth { name, change, goal, gain, value } in self.limits.iter().take(MOST_SHOWN) {
            let way = if *change > 0 { "more" } else { "less" };
            let goal = if has_several_goals { format!(" in goal {goal}") } else { String::new() };
            _ = writeln!(
                text,
                "  one {way} for {} gains {}{goal}, and gives {}",
                printable(name),
                gain.0,
                value.0
            );
        }
        let lesser = self.limits.len().saturating_sub(MOST_SHOWN);
        let rest = [
            (lesser, "Gaining no more than those"),
            (self.worthless, "Gaining nothing alone"),
            (self.untried, "Not tried, for lack of time"),
        ];
        for (count, heading) in rest.into_iter().filter(|&(count, _)| count > 0) {
            _ = writeln!(text, "  {heading}: {}.", counted(count as u64, "binding limit"));
        }
    }
}
