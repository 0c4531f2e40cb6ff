//! A model for other programs, with the user's names: as an LP file, and its network for Graphviz.

use std::collections::HashSet;
use std::io::Write;

use model::{Arc, Names, Network, Number, Options, Part, Row, Variable};

use super::Program;
use crate::error::{Error, Result, printable};
use crate::export::ExportFormat;
use crate::formats::linear::is_keyword;

/// The format allows 255 characters.
const LONGEST_NAME: usize = 200;

/// Names that the LP format allows, and that all differ.
struct LegalNames {
    variables: Vec<String>,
    rows: Vec<String>,
}

/// `x[Zoë, 2]` becomes `x(Zo_,2)`.
fn legal(name: &str) -> String {
    let character = |character: char| match character {
        '[' => '(',
        ']' => ')',
        '-' => '~',
        _ if character.is_ascii_alphanumeric() || "(),._#$%&;?@{}~!".contains(character) => character,
        _ => '_',
    };
    let name: String = name.replace(", ", ",").chars().map(character).take(LONGEST_NAME).collect();
    // Some readers take `inflow` and `nan_count` for numbers.
    let starts_as_number = !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        || name
            .get(..3)
            .is_some_and(|start| start.eq_ignore_ascii_case("inf") || start.eq_ignore_ascii_case("nan"));
    if starts_as_number || is_keyword(&name) { format!("_{name}") } else { name }
}

/// The writer names a constant `one`. If it has `helpers`, it names them by this letter and a number.
fn distinct(names: impl Iterator<Item = String>, helpers: Option<char>) -> Vec<String> {
    let mut taken = HashSet::from(["one".to_owned(), "value".to_owned()]);
    let is_reserved = |name: &str| {
        helpers.and_then(|letter| name.strip_prefix(letter)).is_some_and(|rest| rest.parse::<u32>().is_ok())
    };
    let unique = |(position, name): (usize, String)| {
        let mut name = legal(&name);
        while is_reserved(&name) || !taken.insert(name.clone()) {
            name = format!("{name}#{position}");
        }
        name
    };
    names.enumerate().map(unique).collect()
}

impl Names for LegalNames {
    fn variable(&self, variable: Variable) -> Option<String> {
        self.variables.get(variable.index()).cloned()
    }

    fn row(&self, row: Row) -> Option<String> {
        Some(self.rows[row.index()].clone())
    }
}

impl Program {
    pub(crate) fn export(&self, format: ExportFormat, out: &mut dyn Write) -> Result<()> {
        let options = Options::default();
        match format {
            ExportFormat::Lp => {
                let variables =
                    (0..self.named_count()).map(|index| self.variable_name(Variable::from_index(index)));
                let rows = (0..self.model.row_count()).map(|index| self.row_name(Row::from_index(index)));
                let helpers = |letter| (!self.is_literal()).then_some(letter);
                let names = LegalNames {
                    variables: distinct(variables, helpers('y')),
                    rows: distinct(rows, helpers('c')),
                };
                let mut text = String::new();
                self.model.lp_text(&mut text, &names, &options).map_err(|error| self.error(error))?;
                Ok(out.write_all(text.as_bytes())?)
            }
            ExportFormat::Dot => {
                self.dot(&self.model.network(&options).map_err(|error| self.error(error))?, out)
            }
            ExportFormat::Dimacs => Err(Error::new("a model cannot be written as DIMACS")
                .cure("use `--format lp`, or `--format dot` to see its network")),
        }
    }

    /// In quotes, as DOT has its strings.
    fn label(&self, part: Option<Part>, below: &str) -> String {
        let name = match part {
            Some(Part::Variable(variable)) if variable.index() < self.model.variable_count() => {
                self.variable_name(variable)
            }
            Some(Part::Row(row)) if row.index() < self.model.row_count() => self.row_name(row),
            Some(_) => "square".into(),
            None => String::new(),
        };
        let name = printable(&name).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        format!("\"{name}{}{below}\"", if name.is_empty() || below.is_empty() { "" } else { "\\n" })
    }

    /// A circulation is as good with every arc turned round. People expect `ship[a, b]` to leave the node of `a`, and
    /// failing that, the flow to reach the first rule from the source.
    fn runs_backward(&self, network: &Network) -> bool {
        const SAMPLE: usize = 200;
        let subject = |node: usize| {
            let Some(Part::Row(row)) = network.nodes[node] else { return None };
            let name = (row.index() < self.model.row_count()).then(|| self.row_name(row))?;
            Some(name.strip_suffix([')', ']'])?.split_once(['(', '['])?.1.to_owned())
        };
        let vote = |arc: &Arc| {
            let Part::Variable(variable) = arc.part else { return None };
            let name = self.variable_name(variable);
            let key = name.split_once(['(', '['])?.1;
            Some(key.find(&subject(arc.ends[0])?)?.cmp(&key.find(&subject(arc.ends[1])?)?) as i32)
        };
        let votes: i32 = network.arcs.iter().step_by(network.arcs.len() / SAMPLE + 1).filter_map(vote).sum();
        let first_rule =
            network.arcs.iter().find(|arc| matches!(arc.part, Part::Row(_)) && arc.ends.contains(&0));
        votes > 0
            || votes == 0 && first_rule.is_some_and(|arc| arc.ends[1] == 0 && arc.lower >= Some(Number::ZERO))
    }

    fn dot(&self, network: &Network, out: &mut dyn Write) -> Result<()> {
        let (meaning, root) = match network.is_flow {
            true => (
                "each arc carries a variable or the sum of a rule, and what enters a node leaves it",
                "source and sink",
            ),
            false => (
                "each arc bounds the value of its head less that of its tail; the dual is a flow on these arcs",
                "0",
            ),
        };
        writeln!(out, "digraph network {{\n  label = \"{meaning}\";\n  rankdir = LR;")?;
        for (node, &part) in network.nodes.iter().enumerate() {
            match part {
                None => writeln!(out, "  {node} [label = \"{root}\", shape = box];"),
                Some(_) => writeln!(out, "  {node} [label = {}];", self.label(part, "")),
            }?;
        }
        let is_reversed = network.is_flow && self.runs_backward(network);
        for arc in &network.arcs {
            let [tail, head] = [is_reversed, !is_reversed].map(|end| arc.ends[usize::from(end)]);
            // The arc that gives a node its name needs none.
            let part =
                Some(arc.part).filter(|&part| !arc.ends.iter().any(|&end| network.nodes[end] == Some(part)));
            writeln!(out, "  {tail} -> {head} [label = {}];", self.label(part, &figures(arc)))?;
        }
        Ok(writeln!(out, "}}")?)
    }
}

/// "0..5 at 2.5".
fn figures(arc: &Arc) -> String {
    let range = match (arc.lower, arc.upper) {
        (Some(lower), Some(upper)) if lower == upper => format!("= {lower}"),
        (Some(lower), Some(upper)) => format!("{lower}..{upper}"),
        (Some(lower), None) => format!("≥ {lower}"),
        (None, Some(upper)) => format!("≤ {upper}"),
        (None, None) => "any".into(),
    };
    if arc.worth == Number::ZERO { range } else { format!("{range} at {}", arc.worth) }
}
