//! What an illegal answer does wrong, grouped by rule.

use std::fmt::Write as _;

use crate::error::{Error, printable, refused};

/// The most breaches of one rule that are put into words. The rest are counted.
const MOST_LISTED: usize = 1000;

/// A rule that an answer breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrokenRule {
    /// Its name, or for an entry of `lines` its text.
    pub rule: String,
    /// Each breach in the user's names, up to 1,000 of them.
    pub breaches: Vec<String>,
    /// The number of all its breaches.
    pub count: usize,
}

/// Collects breaches. Those of one rule must come together.
#[derive(Debug, Default)]
pub(crate) struct Breaches(Vec<BrokenRule>);

impl Breaches {
    pub(crate) fn add(&mut self, rule: &str, words: impl FnOnce() -> String) {
        if self.0.last().is_none_or(|last| last.rule != rule) {
            self.0.push(BrokenRule { rule: rule.to_owned(), breaches: Vec::new(), count: 0 });
        }
        let last = self.0.len() - 1;
        let broken = &mut self.0[last];
        broken.count += 1;
        if broken.count <= MOST_LISTED {
            broken.breaches.push(words());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The refusal of an answer. Its message has the first breach, and the number of the others.
pub(crate) fn illegal(Breaches(rules): Breaches) -> Error {
    let first = rules.first().and_then(|rule| rule.breaches.first()).map_or("", String::as_str);
    let more = match rules.iter().map(|rule| rule.count).sum::<usize>() {
        0 | 1 => String::new(),
        2 => "; and 1 more breach".into(),
        count => format!("; and {} more breaches", count - 1),
    };
    refused(format!("the answer is illegal: {first}{more}")).with_broken_rules(rules)
}

/// A paragraph for each rule, safe for a terminal.
pub(crate) fn listing(rules: &[BrokenRule]) -> String {
    let mut text = String::new();
    for BrokenRule { rule, breaches, count } in rules {
        _ = write!(text, "\n\n{}", printable(rule));
        for breach in breaches {
            _ = write!(text, "\n  {}", printable(breach));
        }
        if *count > breaches.len() {
            _ = write!(text, "\n  and {} more", count - breaches.len());
        }
    }
    text
}
