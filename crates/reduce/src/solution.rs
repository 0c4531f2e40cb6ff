//! What a solve returns.

use crate::{Answer, Certificate, Explanation, Number, Score, Stats, Status};

/// A checked result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// How the solve ended.
    pub status: Status,
    /// The best legal answer that was found.
    pub answer: Option<Answer>,
    /// Its value, which is that of the last goal. A bottleneck has none if nothing is chosen.
    pub value: Option<Number>,
    /// What it reaches in every goal.
    pub score: Option<Score>,
    /// No answer is better than this. It is unknown if time runs out in a flow, or before the last goal, or when the
    /// goal is `fill`.
    pub bound: Option<Number>,
    /// The proof of the status, unless that is [`Status::Limit`].
    pub certificate: Option<Certificate>,
    /// Why there is no optimum, in the user's words.
    pub reason: Option<String>,
    /// Why the answer was searched for, if it was.
    pub why_searched: Option<String>,
    /// What all optima have in common, if that was asked for and found.
    pub explanation: Option<Explanation>,
    /// Other optima, each checked: as many as [`Options::optima`](crate::Options::optima) leaves room for, and with an explanation at least
    /// one, if there is one.
    pub others: Vec<Answer>,
    /// Whether the answer and `others` are known to be all the optima.
    pub listed_all: bool,
    /// Why an optimum comes without the explanation or the whole list that was asked for.
    pub why_unexplained: Option<String>,
    /// What ran.
    pub stats: Stats,
}

impl Solution {
    /// A result that has only its status so far.
    pub fn new(status: Status) -> Solution {
        Solution {
            status,
            answer: None,
            value: None,
            score: None,
            bound: None,
            certificate: None,
            reason: None,
            why_searched: None,
            explanation: None,
            others: Vec::new(),
            listed_all: false,
            why_unexplained: None,
            stats: Stats::default(),
        }
    }
}
