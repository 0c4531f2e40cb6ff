//! Is an answer legal and optimal, and is all else that its result claims true?
//!
//! An answer with a certificate stands or falls with it. One without is compared with a checked optimum.

mod legal;
mod program;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;
use std::path::Path;

use gridflow_reduce::{
    Answer, Certificate, Goal, Number, Options, Problem, Refusal, Score, breaches, check_impossible, score,
};
use serde_json::value::RawValue;

use crate::breaches::{Breaches, illegal};
use crate::context::Context;
use crate::error::{Error, Exit, Result, excerpt, printable, refused};
use crate::formats::Content;
use crate::formats::file::File;
use crate::formats::form::Form;
use crate::formats::graph::Graph;
use crate::formats::reading::Reading;
use crate::formats::text::Text;
use crate::instance::{Instance, Subject, locked};
use crate::program::claimed::Claimed;
use crate::render::sheet::{Origin, read};
use crate::report::claims::{is_same_answer, nothing_found, part_names, same_segments, same_status};
use crate::report::record::Record;
use crate::report::{Outcome, Report, Status, board};

/// The fields that tell how a result was made, and claim nothing about the problem.
const ABOUT_THE_RUN: &[&str] = &[
    "format",
    "name",
    "description",
    "file",
    "stats",
    "warnings",
    "fingerprint",
    "time_limit",
    "algorithm",
    "solution",
    "reduction",
];

/// A claim that has passed. It displays as what was verified.
#[derive(Clone, Debug)]
pub struct Verdict {
    summary: String,
    value: Option<Number>,
    unchecked: Vec<String>,
}

impl Verdict {
    /// The optimum, if there is one.
    pub fn value(&self) -> Option<Number> {
        self.value
    }

    /// The fields of the result that were neither confirmed nor refuted, safe for a terminal.
    pub fn unchecked(&self) -> &[String] {
        &self.unchecked
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.summary)
    }
}

impl Instance {
    /// Checks anybody's result, as JSON, a drawn board, or a sheet like that of [`Report::write_sheet`].
    ///
    /// # Errors
    ///
    /// With the code [`Exit::Refused`](crate::Exit::Refused), the first claim that is false.
    pub fn verify(&self, result: &str) -> Result<Verdict> {
        self.verify_stream("answer", result.as_bytes(), &Options::default())
    }

    /// Checks a result that is read as if it were the file at `path`. The options serve if the problem must be
    /// solved.
    ///
    /// # Errors
    ///
    /// As for [`Instance::verify`], or if the time runs out.
    pub fn verify_stream(
        &self,
        path: impl AsRef<Path>,
        mut source: impl Read,
        options: &Options,
    ) -> Result<Verdict> {
        let file = File::read(path.as_ref(), &mut source as &mut dyn Read, 0, &mut Context::default())?;
        let name = file.name.clone();
        self.verify_file(file, options).map_err(|error| error.in_file(name))
    }

    /// Checks that an answer on the board is legal and optimal.
    ///
    /// # Errors
    ///
    /// As for [`Instance::verify`], or if the time runs out.
    pub fn verify_answer(&self, answer: &Answer, options: &Options) -> Result<Verdict> {
        let mut audit = Audit { instance: self, options, best: None, open: BTreeSet::new() };
        if let Some(program) = self.program() {
            let mut claimed = Claimed::new(program);
            claimed.place(answer.clone())?;
            let (summary, value) = audit.on_values(program, &claimed)?;
            return Ok(audit.verdict(summary, value));
        }
        let problem = self.problem().ok_or_else(|| refused("a graph file has no board"))?;
        let reached = self.score(problem, answer, None)?;
        audit.as_good_as_ours(&reached)?;
        Ok(audit.verdict(optimal(reached.value()), reached.value()))
    }

    /// What an answer reaches, or else all the rules that it breaks.
    fn score(&self, problem: &Problem, answer: &Answer, proof: Option<&Certificate>) -> Result<Score> {
        let scored = score(problem, answer, proof);
        let mut list = Breaches::default();
        if matches!(scored, Err(Refusal::Illegal(_))) {
            let mut named = None;
            breaches(problem, answer, &mut |rule, words| {
                named.take_if(|(known, _)| *known != rule);
                list.add(&named.get_or_insert_with(|| (rule, self.config.name_of(rule))).1, words);
            })
            .map_err(refusal)?;
        }
        if list.is_empty() { scored.map_err(refusal) } else { Err(illegal(list)) }
    }

    fn verify_file(&self, file: File, options: &Options) -> Result<Verdict> {
        let extension = file.extension();
        let content = Content::new(file, &Reading::default(), &[])?;
        let is_json =
            |text: &Text| extension.starts_with("json") || text.content.trim_start().starts_with('{');
        let placed = self.program().and_then(|program| Some(&*program.placement.as_ref()?.problem));
        if let Some(program) = self.program().filter(|_| placed.is_none())
            && !matches!(&content, Content::Text(_, text) if is_json(text))
        {
            let mut audit = Audit { instance: self, options, best: None, open: BTreeSet::new() };
            let (summary, value) = audit.on_values(program, &read::values(content, program, options)?)?;
            return Ok(audit.verdict(summary, value));
        }
        let (claim, open) = match (&content, self.problem().or(placed)) {
            (Content::Text(_, text), problem) if problem.is_none() || is_json(text) => claim(text)?,
            (_, Some(problem)) => {
                let board = (problem, &self.about.form);
                let (answer, _) = read::answer(content, &extension, board, Origin::ThisBoard, options)?;
                return self.verify_answer(&answer, options);
            }
            (_, None) => return Err(Error::new("the answer to a graph file must be JSON")),
        };
        Audit { instance: self, options, best: None, open }.run(claim)
    }
}

/// A result, and the names of all the fields in it that claim something.
fn claim(text: &Text) -> Result<(Record, BTreeSet<String>)> {
    let no_result = |error: serde_json::Error| {
        let line: usize =
            text.content.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let place = line + error.column().saturating_sub(1);
        text.fault(place..place + 1, format!("this is not a result: {error}"))
            .cure("give JSON like that of `gridflow solve --format json`")
    };
    let record = Record::parse(&text.content).map_err(no_result)?;
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(&text.content).map_err(no_result)?;
    fields.retain(|name, json| json.get() != "null" && !ABOUT_THE_RUN.contains(&name.as_str()));
    Ok((record, fields.into_keys().collect()))
}

fn refusal(refusal: Refusal) -> Error {
    match refusal {
        Refusal::Illegal(why) => refused(format!("the answer is illegal: {why}")),
        Refusal::Unproved(why) => refused(format!("the answer is not proved: {why}"))
            .cure("leave out `certificate` to have it compared with an optimum"),
        Refusal::OutOfMemory => gridflow_reduce::Error::OutOfMemory.into(),
        other => refused(other),
    }
}

/// The end of a sentence on the gap between two values. It is empty if the gap is beyond 128 bits.
fn loss(own: Number, best: Number) -> String {
    let decimals = own.decimals().max(best.decimals());
    let gap = || own.in_units(decimals)?.checked_sub(best.in_units(decimals)?)?.checked_abs();
    gap().map_or(String::new(), |gap| format!(", so it loses {}", Number::new(gap, decimals)))
}

fn optimal(value: Option<Number>) -> String {
    format!("legal and optimal, with the value {}", shown(value))
}

/// A bottleneck has no value if nothing is chosen.
fn shown(value: Option<Number>) -> String {
    value.map_or("null".into(), |value| value.to_string())
}

struct Audit<'a> {
    instance: &'a Instance,
    options: &'a Options<'a>,
    /// Our own result, once it has been needed.
    best: Option<Report>,
    /// The fields that are not checked yet. Whatever stays here is named in the verdict.
    open: BTreeSet<String>,
}

impl Audit<'_> {
    fn run(self, mut claim: Record) -> Result<Verdict> {
        if claim.status == Status::Error || claim.error.is_some() {
            return Err(refused("the result reports an error, so it has no answer to verify"));
        }
        if let Form::List(_) = self.instance.about.form
            && let Some(labels) = self.instance.problem().and_then(board::labels)
        {
            crate::report::reorder::follow_labels(&mut claim, &labels);
        }
        let mut options = *self.options;
        options.explain = claim.always.is_some() || claim.never.is_some() || claim.unique.is_some();
        let mut audit = Audit { options: &options, ..self };
        let (summary, value) = match &audit.instance.subject {
            Subject::Board(problem, _) => audit.on_board(problem, &claim)?,
            Subject::Program(program) => audit.on_program(program, &claim)?,
            Subject::Graph(graph) => {
                let has_proof = claim.certificate.as_ref().is_some_and(|proof| !proof.is_search());
                // An unbounded cost also needs some flow to exist, which its cycle does not show.
                if !has_proof || claim.status == Status::Unbounded {
                    let best = audit.proved()?;
                    same_status(&claim, best.status())?;
                    // The dual of one optimum proves every other.
                    if let (Outcome::Graph(ours), false) = (&best.outcome, has_proof) {
                        claim.certificate = ours.certificate.clone();
                    }
                }
                audit.on_graph(&locked(graph), &claim)?
            }
        };
        audit.words(&claim);
        Ok(audit.verdict(summary, value))
    }

    fn verdict(self, summary: String, value: Option<Number>) -> Verdict {
        let unchecked = self.open.iter().map(|field| printable(&excerpt(field))).collect();
        Verdict { summary: printable(&summary), value, unchecked }
    }

    fn settle(&mut self, fields: &[&str]) {
        for field in fields {
            self.open.remove(*field);
        }
    }

    fn proved(&mut self) -> Result<&Report> {
        let best = match self.best.take() {
            Some(best) => best,
            None => self.instance.solve_with(self.options)?,
        };
        if best.status() == Status::Limit {
            return Err(Error::stopped().reworded("the time ran out before an optimum was proved"));
        }
        Ok(self.best.insert(best))
    }

    fn on_board(&mut self, problem: &Problem, claim: &Record) -> Result<(String, Option<Number>)> {
        self.kind(claim, &problem.rules().kind.to_string())?;
        if claim.labels.is_some() && claim.labels != board::labels(problem) {
            return Err(refused("the result's `labels` are not those of the board"));
        }
        self.settle(&["labels", "status", "certificate"]);
        let proof = board::proof(claim, problem)?;

        if matches!(claim.status, Status::Infeasible | Status::Unbounded) {
            let (status, reason) = match &proof {
                Some(proof) => {
                    let (status, reason) = check_impossible(problem, proof).map_err(refusal)?;
                    (board::status(status), reason)
                }
                None => {
                    self.proved().map(|best| (best.status(), best.reason().unwrap_or_default().to_owned()))?
                }
            };
            same_status(claim, status)?;
            nothing_found(claim, !board::answers(claim).is_empty())?;
            same_segments(claim, problem)?;
            if claim.reason.as_ref() == Some(&reason) {
                self.settle(&["reason"]);
            }
            return Ok((
                if proof.is_some() { format!("{status}: {reason}") } else { status.to_string() },
                None,
            ));
        }

        let (answer, reached) = self.legal_answer(problem, claim, proof.as_ref())?;
        if proof.is_none() {
            self.as_good_as_ours(&reached)?;
        }
        if let Some(another) = &claim.another {
            let mut inner = Audit { open: BTreeSet::new(), best: None, ..*self };
            let (other, its_score) = inner.legal_answer(problem, another, None)?;
            if its_score != reached || is_same_answer(&answer, &other) {
                return Err(refused("the result's `another` is not a second optimum"));
            }
            self.settle(&["another"]);
        }
        if self.options.explain {
            self.explanation(problem, claim)?;
        }
        Ok((optimal(reached.value()), reached.value()))
    }

    /// The answer of a result and its score, if it is legal and has the figures that the result claims.
    fn legal_answer(
        &mut self,
        problem: &Problem,
        claim: &Record,
        proof: Option<&Certificate>,
    ) -> Result<(Answer, Score)> {
        let mut answers = board::answers(claim);
        // Another program may add fields of its own, under names that other kinds have for their answers.
        if answers.len() > 1 {
            let is_legal = |answer: &Answer| score(problem, answer, None).is_ok();
            answers.sort_by_cached_key(|(_, answer)| !answer.as_ref().is_ok_and(is_legal));
        }
        let (field, answer) = answers.into_iter().next().ok_or_else(|| {
            refused("the field that holds the answer is missing").cure(
                "give `cells`, `segments`, `pairs`, `paths`, `rectangles` or `sides`, as the kind has it",
            )
        })?;
        let answer = answer?;
        let reached = self.instance.score(problem, &answer, proof)?;
        same_segments(claim, problem)?;
        self.figures(claim, reached.value(), answer.count())?;
        if claim.values.as_ref().is_some_and(|claimed| *claimed != board::values(&reached)) {
            let truth: Vec<String> = reached.goals().iter().map(|&(_, value)| shown(value)).collect();
            return Err(refused(format!(
                "the answer's `values` are wrong: it reaches [{}]",
                truth.join(", ")
            )));
        }
        self.changes(problem, &answer, claim)?;
        self.settle(&[field, "values"]);
        if matches!(answer, Answer::Amounts(_)) {
            self.settle(&["amounts"]);
        }
        Ok((answer, reached))
    }

    /// Without the earlier answer, the field stays unchecked.
    fn changes(&mut self, problem: &Problem, answer: &Answer, claim: &Record) -> Result<()> {
        let Some((earlier, claimed)) = self.instance.about.earlier.as_ref().zip(claim.changes.as_ref())
        else {
            return Ok(());
        };
        if *claimed != earlier.changes(problem, answer) {
            return Err(refused(format!("the result's `changes` are not those from {}", earlier.file)));
        }
        self.settle(&["changes"]);
        Ok(())
    }

    fn on_graph(&mut self, graph: &Graph, claim: &Record) -> Result<(String, Option<Number>)> {
        self.kind(claim, graph.kind())?;
        let value = graph.check(claim)?;
        let (field, proof_type) = graph.fields(claim.status);
        if let Some(proof) = claim.certificate.as_ref().filter(|proof| proof.r#type != proof_type) {
            return Err(refused(format!(
                "the certificate has the type `{}`, and not `{proof_type}`",
                excerpt(&proof.r#type)
            )));
        }
        self.settle(&["status", "certificate", field]);
        let Some(value) = value else {
            nothing_found(claim, claim.flow.is_some() || claim.pairs.is_some())?;
            return Ok((claim.status.to_string(), None));
        };
        let count = match (field, &claim.pairs) {
            ("pairs", Some(pairs)) => pairs.len(),
            _ => claim.flow.iter().flatten().filter(|arc| arc.2 != 0.into()).count(),
        };
        self.figures(claim, Some(value), count)?;
        Ok((optimal(Some(value)), Some(value)))
    }

    fn kind(&mut self, claim: &Record, kind: &str) -> Result<()> {
        self.settle(&["kind"]);
        match &claim.kind {
            Some(claimed) if claimed != kind => Err(refused(format!(
                "the result has the `kind` `{}`, but the problem is `{kind}`",
                excerpt(claimed)
            ))),
            _ => Ok(()),
        }
    }

    fn figures(&mut self, claim: &Record, value: Option<Number>, count: usize) -> Result<()> {
        // Short of a proof, a bound may lie beyond the optimum.
        let bound = claim.bound.filter(|bound| claim.status == Status::Optimal || Some(bound.0) == value);
        for (field, claimed) in [("value", claim.value), ("bound", bound)] {
            match claimed {
                Some(claimed) if Some(claimed.0) != value => {
                    return Err(refused(format!(
                        "the answer claims {} as its `{field}`, but it is worth {}",
                        claimed.0,
                        shown(value)
                    )));
                }
                Some(_) => self.settle(&[field]),
                None => {}
            }
        }
        self.settle(&["count"]);
        match claim.count {
            Some(claimed) if claimed != count as u64 => {
                Err(refused(format!("the answer claims a count of {claimed}, but has {count}")))
            }
            _ => Ok(()),
        }
    }

    fn as_good_as_ours(&mut self, reached: &Score) -> Result<()> {
        let best = self.proved().map_err(|error| match error.exit() {
            Exit::TimeLimit => {
                let (value, why) = (shown(reached.value()), error.message().to_owned());
                error.reworded(format!("the answer is legal, with the value {value}, but {why}")).legal()
            }
            _ => error,
        })?;
        let Some(ours) = best.solution().and_then(|solution| solution.score.as_ref()) else {
            return Err(refused(format!(
                "the answer is legal, but not optimal: the problem is {}",
                best.status()
            ))
            .legal());
        };
        let goals = reached.goals().iter().zip(ours.goals()).enumerate();
        let Some((position, (&(goal, own), &(_, best)))) =
            goals.into_iter().find(|(_, (own, best))| own != best)
        else {
            return Ok(());
        };
        let gap = own.zip(best).map(|(own, best)| loss(own, best)).unwrap_or_default();
        let (own, best) = (shown(own), shown(best));
        let shortfall = if position + 1 == ours.goals().len() {
            format!("its value is {own}, and the best is {best}{gap}")
        } else if goal == Goal::Most {
            format!("it has {own}, and {best} are possible")
        } else {
            format!("it reaches {own} in the goal `{goal}`, and the best is {best}")
        };
        Err(refused(format!("the answer is legal, but not optimal: {shortfall}")).legal())
    }

    /// If ours cannot be found in time, or at all, these fields stay unchecked.
    fn explanation(&mut self, problem: &Problem, claim: &Record) -> Result<()> {
        let Some(ours) = self.proved().ok().and_then(Report::explanation) else { return Ok(()) };
        let [always, never] = board::shared_parts(problem, ours)?;
        for (field, claimed, truth) in [("always", &claim.always, always), ("never", &claim.never, never)] {
            let Some(claimed) = claimed.as_ref().map(part_names) else { continue };
            if let Some(part) = claimed.symmetric_difference(&part_names(&truth)).next() {
                let fault = if claimed.contains(part) { "wrongly holds" } else { "lacks" };
                return Err(refused(format!("the result's `{field}` {fault} {part}")));
            }
        }
        if claim.unique.is_some_and(|unique| unique != ours.unique) {
            let truth = if ours.unique { "there is only one optimum" } else { "there are several optima" };
            return Err(refused(format!("the result's `unique` is wrong: {truth}")));
        }
        self.settle(&["always", "never", "unique"]);
        Ok(())
    }

    /// Sentences can be confirmed only where they are our own.
    fn words(&mut self, claim: &Record) {
        let Some(best) = self.best.take() else { return };
        if best.what_if.is_some() && claim.what_if == best.what_if {
            self.settle(&["what_if"]);
        }
        if claim.reason.as_deref() == best.reason() {
            self.settle(&["reason"]);
        }
        let of_board = best.solution().and_then(|solution| solution.why_searched.as_ref());
        if claim.search.as_ref() == of_board.or_else(|| best.solved()?.why_searched.as_ref()) {
            self.settle(&["search"]);
        }
    }
}
