//! Results as JSON, format 1: what `solve` and `batch` write, and what `verify` and `report` read.

pub(crate) mod board;
mod certificate;
pub(crate) mod graph;

use std::time::Duration;

use gridflow_reduce::Number;
use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::config::Expect;
use crate::error::{Exit, Result, refused};

pub(crate) const FORMAT: u32 = 1;

/// `[row, column]`, from 0.
pub(crate) type Place = [u32; 2];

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    #[default]
    Optimal,
    Infeasible,
    Unbounded,
    Limit,
    Error,
}

impl Status {
    pub(crate) fn word(self) -> &'static str {
        ["optimal", "infeasible", "unbounded", "limit", "error"][self as usize]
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
    struct Report {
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
        cells: Vec<Place>,
        segments: Vec<Segment>,
        pairs: Vec<[End; 2]>,
        paths: Vec<Vec<Place>>,
        rectangles: Vec<[u32; 4]>,
        /// Tail, head and amount, for every arc of a graph file in its order.
        flow: Vec<(u32, u32, Exact)>,
        labels: Labels,
        always: Vec<Place>,
        never: Vec<Place>,
        unique: bool,
        certificate: Certificate,
        /// Why there is no optimum.
        reason: String,
        /// Why the rules are no flow problem.
        search: String,
        stats: Stats,
        error: String,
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
        /// `start`, `cell` or `end`.
        on: String,
        cell: Place,
        toll: Option<Exact>,
        ; optional:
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
    }
}

impl Certificate {
    fn of_type(name: &str) -> Certificate {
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
    fn new(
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

impl Report {
    pub(crate) fn named(name: &str) -> Report {
        Report { format: Some(FORMAT), name: name.to_owned(), ..Report::default() }
    }

    /// Reads one result. A later format is refused by name, even if its fields no longer fit.
    pub(crate) fn parse(json: &str) -> Result<Report, serde_json::Error> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        let parsed = serde_json::from_str::<Report>(json);
        let format = parsed.as_ref().map_or_else(
            |_| serde_json::from_str::<Version>(json).ok().and_then(|version| version.format),
            |report| report.format,
        );
        match format {
            Some(later) if later > FORMAT => Err(serde::de::Error::custom(format!(
                "it has format {later}, but this gridflow reads format {FORMAT}"
            ))),
            _ => parsed,
        }
    }

    /// The value, or else the status.
    pub(crate) fn outcome(&self) -> String {
        self.value.map_or_else(|| self.status.word().to_owned(), |value| value.0.to_string())
    }

    /// How the problem ends, and the complaint if it misses `expect`.
    pub(crate) fn verdict(&self, expect: Option<Expect>) -> (Exit, Option<String>) {
        let found = match (self.status, self.value) {
            (Status::Optimal, Some(value)) => Expect::Value(value.0),
            (Status::Infeasible, _) => Expect::Infeasible,
            (Status::Unbounded, _) => Expect::Unbounded,
            _ => return (Exit::TimeLimit, None),
        };
        match expect {
            Some(expect) if expect != found => {
                (Exit::Refused, Some(format!("expected {expect}, but the result is {found}")))
            }
            None if self.status != Status::Optimal => (Exit::NoOptimum, None),
            _ => (Exit::Success, None),
        }
    }
}

/// A field that the answer or its certificate must have.
fn required<'a, T>(field: &'a Option<T>, name: &str) -> Result<&'a T> {
    field.as_ref().ok_or_else(|| refused(format!("the field `{name}` is missing")))
}
