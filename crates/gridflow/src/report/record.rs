//! Results as JSON, format 1: what `solve` and `batch` write, and what `verify` and `report` read.

use std::time::Duration;

use gridflow_reduce::Number;
use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::earlier::Change;
use crate::error::{Result, Warning, refused};
use crate::what_if::WhatIf;

pub(crate) const FORMAT: u32 = 1;

/// `[row, column]`, from 0.
pub(crate) type Place = [u32; 2];

/// Two cells, the second null off the board.
pub(crate) type Side = (Place, Option<Place>);

/// Some of the things that an answer is made of. A pair has the form of a side.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Parts {
    Cells(Vec<Place>),
    Sides(Vec<Side>),
    Segments(Vec<Segment>),
    /// In the form of a model's `variables`.
    Variables(Box<RawValue>),
}

impl<'de> Deserialize<'de> for Parts {
    /// An untagged enum would pass its numbers through floats.
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(input)?;
        if json.get().starts_with('{') {
            return Ok(Parts::Variables(json.to_owned()));
        }
        serde_json::from_str(json.get())
            .map(Parts::Cells)
            .or_else(|_| serde_json::from_str(json.get()).map(Parts::Sides))
            .or_else(|_| serde_json::from_str(json.get()).map(Parts::Segments))
            .map_err(|_| D::Error::custom("expected a list of cells, pairs, sides or segments"))
    }
}

/// A number that is written and read digit for digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exact(pub(crate) Number);

impl From<i128> for Exact {
    fn from(whole: i128) -> Self {
        Exact(whole.into())
    }
}

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0.in_units(0) {
            Some(whole) => out.serialize_i128(whole),
            None => RawValue::from_string(self.0.to_string()).map_err(S::Error::custom)?.serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Exact {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(input)?.get();
        text.parse()
            .map(Exact)
            .map_err(|why| D::Error::custom(format!("cannot read `{}`: {why}", crate::error::excerpt(text))))
    }
}

/// How a problem ended. It displays as the word that JSON has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// The answer is proved best.
    #[default]
    Optimal,
    /// No answer is legal.
    Infeasible,
    /// There is no limit to the value.
    Unbounded,
    /// The deadline or an interrupt came first.
    Limit,
    /// In a batch, the problem could not be read or solved.
    Error,
}

impl Status {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Status::Optimal => "optimal",
            Status::Infeasible => "infeasible",
            Status::Unbounded => "unbounded",
            Status::Limit => "limit",
            Status::Error => "error",
        }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(self.word())
    }
}

/// One end of a pair: a cell of a board, or an id in a graph file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a cell `[row, column]` or a node id")]
pub(crate) enum End {
    Cell(Place),
    Id(u32),
}

/// Declares a JSON object whose fields after `optional:` are left out when they are absent.
macro_rules! object {
    ($(#[$meta:meta])* struct $name:ident {
        $($(#[$fixed_meta:meta])* $fixed:ident: $fixed_type:ty,)*
        ; optional: $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct $name {
            $($(#[$fixed_meta])* pub(crate) $fixed: $fixed_type,)*
            $($(#[$field_meta])* #[serde(skip_serializing_if = "Option::is_none")] pub(crate) $field: Option<$type>,)*
        }
    };
}

object! {
    struct Record {
        format: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        #[serde(default)]
        name: String,
        kind: Option<String>,
        #[serde(default)]
        status: Status,
        value: Option<Exact>,
        bound: Option<Exact>,
        count: Option<u64>,
        ; optional:
        /// With several goals, the value of each.
        values: Vec<Option<Exact>>,
        cells: Vec<Place>,
        /// One for each of `cells`.
        amounts: Vec<u64>,
        segments: Vec<Segment>,
        pairs: Vec<[End; 2]>,
        paths: Vec<Vec<Place>>,
        rectangles: Vec<[u32; 4]>,
        sides: Vec<Side>,
        /// Tail, head and amount, for every arc of a graph file in its order.
        flow: Vec<(u32, u32, Exact)>,
        /// For a model.
        variables: Box<RawValue>,
        labels: Labels,
        always: Parts,
        never: Parts,
        unique: bool,
        /// A second optimum, with only its answer and figures.
        another: Box<Record>,
        what_if: WhatIf,
        /// How the answer differs from an earlier one.
        changes: Vec<Change>,
        /// Where optima are listed, this one's position from 1, and whether the list holds them all.
        solution: usize,
        all_listed: bool,
        certificate: Certificate,
        reduction: Reduction,
        /// Why there is no optimum.
        reason: String,
        /// Why the rules are no flow problem.
        search: String,
        warnings: Vec<String>,
        stats: Stats,
        error: String,
        /// In a batch, the `description` in the problem's file.
        description: String,
        /// A number, or a status in quotes.
        expect: Box<RawValue>,
        exit: u8,
        /// The roles of a small board, in the default symbols, so that a log can be drawn without its problems.
        board: Vec<String>,
        time_limit: f64,
        /// The engine that a batch was told to use.
        algorithm: String,
        fingerprint: String,
    }
}

object! {
    #[derive(PartialEq)]
    struct Labels {
        ; optional:
        rows: Vec<String>,
        columns: Vec<String>,
    }
}

object! {
    struct Segment {
        family: u32,
        start: Place,
        ; optional:
        step: [i32; 2],
        length: u32,
        region: String,
        price: Exact,
    }
}

object! {
    struct Toll {
        /// `start`, `cell`, `end` or `side`.
        on: String,
        cell: Place,
        toll: Option<Exact>,
        ; optional:
        /// The cell beyond a side.
        to: Place,
    }
}

object! {
    /// Which fields are present depends on the type.
    struct Certificate {
        r#type: String,
        ; optional:
        bonus: Exact,
        segments: Vec<Segment>,
        need: Vec<Segment>,
        allow: Vec<Segment>,
        cells: Vec<Place>,
        amounts: Vec<Exact>,
        links: Vec<(Place, Option<Place>, Exact)>,
        shared: Vec<(Place, Option<Place>, Exact)>,
        /// For each of `cells`, the potentials where walks arrive, are in, and leave.
        levels: Vec<[Exact; 3]>,
        goals: Vec<Certificate>,
        tolls: Vec<Toll>,
        bends: Vec<[Place; 3]>,
        nodes: Vec<u32>,
        /// Positions in a graph file's list of arcs, from 1.
        arcs: Vec<usize>,
        potentials: Vec<(u32, Exact)>,
        left: Vec<u32>,
        right: Vec<u32>,
        left_prices: Vec<(u32, Exact)>,
        right_prices: Vec<(u32, Exact)>,
        /// Positions in a model, from 0.
        rows: Vec<(u32, Exact)>,
        tightenings: Vec<u32>,
        variables: Vec<(u32, Exact)>,
        denominator: Exact,
        chords: Vec<Vec<Exact>>,
        bottlenecks: Vec<usize>,
    }
}

/// What a model turned out to be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reduction {
    pub(crate) form: String,
    pub(crate) nodes: usize,
    pub(crate) arcs: usize,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) bisection: bool,
}

impl Certificate {
    pub(super) fn of_type(name: &str) -> Certificate {
        Certificate { r#type: name.into(), ..Certificate::default() }
    }

    pub(crate) fn is_search(&self) -> bool {
        self.r#type == "search"
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stats {
    /// The engines that ran, joined by `+`.
    pub(crate) algorithm: String,
    pub(crate) cells: usize,
    pub(crate) nodes: usize,
    pub(crate) edges: usize,
    pub(crate) seconds: Seconds,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seconds {
    pub(crate) read: f64,
    pub(crate) reduce: f64,
    pub(crate) solve: f64,
    pub(crate) check: f64,
}

impl Stats {
    pub(super) fn new(
        engines: &[String],
        [cells, nodes, edges]: [usize; 3],
        [reduce, solve, check]: [Duration; 3],
    ) -> Stats {
        let seconds = Seconds {
            read: 0.0,
            reduce: reduce.as_secs_f64(),
            solve: solve.as_secs_f64(),
            check: check.as_secs_f64(),
        };
        Stats {
            algorithm: if engines.is_empty() { "none".into() } else { engines.join("+") },
            cells,
            nodes,
            edges,
            seconds,
        }
    }
}

impl Record {
    pub(crate) fn named(name: &str) -> Record {
        Record { format: Some(FORMAT), name: name.to_owned(), ..Record::default() }
    }

    /// Reads one result. A later format is refused by name, even if its fields no longer fit.
    pub(crate) fn parse(json: &str) -> Result<Record, serde_json::Error> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        let parsed = serde_json::from_str::<Record>(json);
        let format = parsed.as_ref().map_or_else(
            |_| serde_json::from_str::<Version>(json).ok().and_then(|version| version.format),
            |record| record.format,
        );
        match format {
            Some(later) if later > FORMAT => Err(serde::de::Error::custom(format!(
                "it has format {later}, but this gridflow reads format {FORMAT}"
            ))),
            _ => parsed,
        }
    }

    #[cfg(feature = "batch")]
    pub(crate) fn line(&self) -> Result<String> {
        Ok(serde_json::to_string(self).map_err(crate::Error::new)? + "\n")
    }

    pub(crate) fn set_warnings(&mut self, warnings: &[Warning]) {
        self.warnings = (!warnings.is_empty()).then(|| warnings.iter().map(Warning::to_string).collect());
    }
}

/// A field that the answer or its certificate must have.
pub(super) fn required<'a, T>(field: &'a Option<T>, name: &str) -> Result<&'a T> {
    field.as_ref().ok_or_else(|| refused(format!("the field `{name}` is missing")))
}
