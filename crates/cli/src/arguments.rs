//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, Parser, Subcommand, ValueEnum};
use gridflow::{Method, Options, flow};

use super::reading_flags::ReadingFlags;

const EXAMPLES: &str = "\
Examples:
  gridflow solve fire-net.toml                 Solve a problem file
  gridflow solve board.txt --variant knights   Solve a bare board
  gridflow solve network.max --format json     Solve a DIMACS or Matrix Market file
  gridflow solve transport.lp                  Solve an LP or MPS file
  gridflow batch problems --out results.jsonl  Solve a folder, and keep a log

Exit codes:
  0  proved optimal, or as `expect` says   3  infeasible or unbounded
  1  `expect` missed, or answer refused    4  time limit
  2  bad input or usage                    5  our own check failed, which is a bug";

/// Solves grid problems by max-flow, and proves each answer
#[derive(Parser)]
#[command(name = "gridflow", version, after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Solve one problem: a TOML file, a bare board, or a graph file
    #[command(
        after_help = "Examples:\n  gridflow solve rota.toml --explain\n  gridflow solve level.png --variant rectangles --picture boxes.svg\n  printf '.#.\\n...\\n' | gridflow solve - --format value"
    )]
    Solve(Solve),
    /// Solve an online-judge stream of boards, one value to a line
    #[command(after_help = "Example:\n  printf '2\\nXX\\n.X\\n0\\n' | gridflow judge")]
    Judge(Judge),
    /// Solve every *.toml, *.lp and *.mps problem below some folders
    #[command(
        after_help = "Examples:\n  gridflow batch problems --format junit > results.xml\n  gridflow batch problems --out results.jsonl --resume\n  gridflow batch problems --shard 2/8 --out shard-2.jsonl"
    )]
    Batch(Batch),
    /// Merge the logs of batches
    #[command(
        after_help = "Example:\n  gridflow report shard-*.jsonl --against problems --format html > report.html"
    )]
    Report(Merge),
    /// Check that an answer is legal and optimal
    #[command(
        after_help = "Examples:\n  gridflow verify fire-net.toml answer.json\n  gridflow verify board.txt drawn.txt --variant bishops"
    )]
    Verify(Verify),
    /// List the built-in variants, or show one
    #[command(after_help = "Example:\n  gridflow variants queens > my-variant.toml")]
    Variants {
        /// The variant whose TOML to show
        name: Option<String>,
    },
    /// Write the reduced problem for other programs
    #[command(
        after_help = "Examples:\n  gridflow export fire-net.toml --format dot | dot -Tsvg > network.svg\n  gridflow export fire-net.toml --out model.lp && glpsol --lp model.lp"
    )]
    Export(Export),
    /// Make seeded random boards
    #[command(
        after_help = "Example:\n  gridflow generate --size 20x30 --count 10 --seed 7 --format judge > tests.in\n  gridflow judge tests.in > tests.out"
    )]
    Generate(Generate),
    /// Print the JSON Schema of problem files, for editors
    #[command(after_help = "Example:\n  gridflow schema > gridflow.schema.json")]
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(gridflow completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// One problem, in any format.
#[derive(Args)]
pub(crate) struct Source {
    /// A problem file, a bare board or a graph file; `-` is standard input
    pub(crate) file: PathBuf,
    /// The rules for a bare board: a built-in variant, or a path that ends in .toml [default: rooks]
    #[arg(long)]
    pub(crate) variant: Option<String>,
    /// Make any warning about the files an error
    #[arg(long)]
    pub(crate) strict: bool,
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Solving {
    /// The engine; one that does not suit the problem is an error
    #[arg(long, value_enum, ignore_case = true, default_value_t = Algorithm::Auto)]
    pub(crate) algorithm: Algorithm,
    /// Stop each problem after this long [default: 60 for a search, none for a flow]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) time_limit: Option<Duration>,
}

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    pub(crate) source: Source,
    /// How to print the result
    #[arg(long, value_enum, ignore_case = true, default_value_t = SolveFormat::Text)]
    pub(crate) format: SolveFormat,
    #[command(flatten)]
    pub(crate) solving: Solving,
    /// Add the engines, sizes and times
    #[arg(long)]
    pub(crate) stats: bool,
    /// Add what is in every optimum and what in none
    #[arg(long)]
    pub(crate) explain: bool,
    /// Print up to so many different optima, and say whether those are all
    #[arg(long, value_name = "N")]
    pub(crate) solutions: Option<NonZeroUsize>,
    /// Use up to so many threads on large boards and tables; the result is the same [default: the cores]
    #[arg(long, value_name = "N")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Draw the answer to an .svg or .png file
    #[arg(long, value_name = "OUT")]
    pub(crate) picture: Option<PathBuf>,
    /// Draw the proof in the picture too
    #[arg(long, requires = "picture")]
    pub(crate) proof: bool,
    /// Write the board with the answer marked to a .csv or .xlsx file, which `verify` reads back
    #[arg(long, value_name = "OUT")]
    pub(crate) sheet: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: ReadingFlags,
}

#[derive(Args)]
pub(crate) struct Judge {
    /// The stream: a size (`n` or `rows columns`) and then the rows, again and again
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,
    /// The rules: a built-in variant, or a path that ends in .toml [default: rooks]
    #[arg(long)]
    pub(crate) variant: Option<String>,
    /// The number of boards comes first
    #[arg(long)]
    pub(crate) counted: bool,
    #[command(flatten)]
    pub(crate) solving: Solving,
}

#[derive(Args)]
pub(crate) struct Batch {
    /// Folders to search, or single problem files
    #[arg(required = true, value_name = "DIR")]
    pub(crate) roots: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, ignore_case = true, default_value_t = BatchFormat::Table)]
    pub(crate) format: BatchFormat,
    /// The number of problems solved at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Also write each result to this log as it comes
    #[arg(long, value_name = "FILE.jsonl")]
    pub(crate) out: Option<PathBuf>,
    /// Go on with the log: solve only what is missing or has changed
    #[arg(long, requires = "out")]
    pub(crate) resume: bool,
    /// Solve only the Kth of every N files, with K from 1
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub(crate) shard: Option<(u64, u64)>,
    /// Make any warning about a problem's files its error
    #[arg(long)]
    pub(crate) strict: bool,
    #[command(flatten)]
    pub(crate) solving: Solving,
}

#[derive(Args)]
pub(crate) struct Merge {
    /// The logs. Of several results for one file, that in the log modified last wins
    #[arg(required = true, value_name = "FILE.jsonl")]
    pub(crate) logs: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, ignore_case = true, default_value_t = BatchFormat::Table)]
    pub(crate) format: BatchFormat,
    /// Report each problem below this folder that has no result, as after a lost shard
    #[arg(long, value_name = "DIR")]
    pub(crate) against: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Verify {
    #[command(flatten)]
    pub(crate) source: Source,
    /// A JSON result or a drawn board; `-` is standard input
    pub(crate) answer: PathBuf,
    #[command(flatten)]
    pub(crate) solving: Solving,
    #[command(flatten)]
    pub(crate) reading: ReadingFlags,
}

#[derive(Args)]
pub(crate) struct Export {
    #[command(flatten)]
    pub(crate) source: Source,
    /// What to write [default: by the extension of --out, else lp for a model, else dimacs]
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) format: Option<ExportFormat>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: ReadingFlags,
}

#[derive(Args)]
pub(crate) struct Generate {
    /// How the walls are laid
    #[arg(long, value_enum, ignore_case = true, default_value_t = Style::Scattered)]
    pub(crate) style: Style,
    /// `N`, or `ROWSxCOLUMNS`
    #[arg(long, value_parser = size, default_value = "8")]
    pub(crate) size: (u64, u64),
    /// The share of cells that are scattered walls [default: 0.2, or 0 for rooms and mazes]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub(crate) walls: Option<f64>,
    /// The share of cells that are gaps
    #[arg(long, value_name = "SHARE", value_parser = share, default_value_t = 0.0)]
    pub(crate) gaps: f64,
    /// The same seed gives the same boards
    #[arg(long, default_value_t = 1)]
    pub(crate) seed: u64,
    /// The number of boards, for the judge format
    #[arg(long, default_value_t = 1)]
    pub(crate) count: u64,
    /// How to write the boards [default: toml if --out ends in .toml, else text]
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) format: Option<BoardFormat>,
    /// The variant that a TOML file names [default: rooks]
    #[arg(long)]
    pub(crate) variant: Option<String>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Algorithm {
    Auto,
    Dinic,
    PushRelabel,
    SearchTrees,
    PlanarDual,
    Hungarian,
    Auction,
    NetworkSimplex,
    CostScaling,
    Backtrack,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum SolveFormat {
    Text,
    Json,
    Value,
    Csv,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum BatchFormat {
    Table,
    Jsonl,
    Csv,
    Junit,
    Html,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ExportFormat {
    Dimacs,
    Dot,
    Lp,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Style {
    Scattered,
    Rooms,
    Maze,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum BoardFormat {
    Text,
    Toml,
    Judge,
}

impl Solving {
    /// The options for a problem whose clock starts now.
    pub(crate) fn options(self) -> Options<'static> {
        let mut options = Options::default();
        options.deadline = self.time_limit.map(|limit| Instant::now() + limit);
        options.method = match self.algorithm {
            Algorithm::Auto => Method::Flow(flow::Algorithm::Auto),
            Algorithm::Dinic => Method::Flow(flow::Algorithm::Dinic),
            Algorithm::PushRelabel => Method::Flow(flow::Algorithm::PushRelabel),
            Algorithm::SearchTrees => Method::Flow(flow::Algorithm::SearchTrees),
            Algorithm::PlanarDual => Method::Flow(flow::Algorithm::PlanarDual),
            Algorithm::Hungarian => Method::Flow(flow::Algorithm::Hungarian),
            Algorithm::Auction => Method::Flow(flow::Algorithm::Auction),
            Algorithm::NetworkSimplex => Method::Flow(flow::Algorithm::NetworkSimplex),
            Algorithm::CostScaling => Method::Flow(flow::Algorithm::CostScaling),
            Algorithm::Backtrack => Method::Backtrack,
        };
        options
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    // A century serves for any longer limit, and can be added to any moment.
    const CENTURY: f64 = 3.2e9;
    let seconds = text
        .parse()
        .ok()
        .filter(|&seconds: &f64| seconds >= 0.0)
        .ok_or("give a number of seconds, such as 30 or 0.5")?;
    Ok(Duration::from_secs_f64(seconds.abs().min(CENTURY)))
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parts = text.split_once('/').and_then(|(own, all)| own.parse().ok().zip(all.parse().ok()));
    parts.filter(|(own, all)| (1..=*all).contains(own)).ok_or("write K/N with K from 1 to N, such as 2/8")
}

fn size(text: &str) -> Result<(u64, u64), &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    let size = rows.trim().parse().ok().zip(columns.trim().parse().ok());
    size.filter(|&(rows, columns)| rows > 0 && columns > 0)
        .ok_or("write a positive N or ROWSxCOLUMNS, such as 20x30")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a share from 0 to 1, such as 0.25")
}
