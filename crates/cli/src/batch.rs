//! `gridflow batch` and `gridflow report`.

use std::io::{self, BufWriter, IsTerminal, Write};

use gridflow::batch::{self, Batch, Event, Format};
use gridflow::{Exit, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{self, BatchFormat, Merge};
use super::output;

pub(super) fn run(arguments: arguments::Batch) -> Result<Exit> {
    let mut batch = Batch::new(arguments.roots);
    batch.format = format(arguments.format);
    batch.jobs = arguments.jobs;
    batch.log = arguments.out;
    batch.resume = arguments.resume;
    batch.shard = arguments.shard;
    batch.method = arguments.solving.options().method;
    batch.time_limit = arguments.solving.time_limit;
    batch.strict = arguments.strict;

    let bar =
        if io::stderr().is_terminal() { progress_bar(batch.count_files()?) } else { ProgressBar::hidden() };
    let mut out: Box<dyn Write + Send> = if !bar.is_hidden() && io::stdout().is_terminal() {
        Box::new(AboveBar(bar.clone()))
    } else {
        Box::new(BufWriter::with_capacity(1 << 16, io::stdout()))
    };
    // A panic becomes its problem's result, which says the same.
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = batch.run(&mut out, &|event| match event {
        Event::Done => bar.inc(1),
        other => bar.suspend(|| tell(other)),
    });
    drop(std::panic::take_hook());
    bar.finish_and_clear();
    outcome
}

pub(super) fn report(arguments: &Merge) -> Result<Exit> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    batch::merge(
        &arguments.logs,
        &mut io::stdin(),
        &arguments.against,
        format(arguments.format),
        &mut out,
        &tell,
    )
}

fn format(format: BatchFormat) -> Format {
    match format {
        BatchFormat::Table => Format::Table,
        BatchFormat::Jsonl => Format::Jsonl,
        BatchFormat::Csv => Format::Csv,
        BatchFormat::Junit => Format::Junit,
        BatchFormat::Html => Format::Html,
    }
}

fn tell(event: Event) {
    match event {
        Event::Note(text) => output::note(&text),
        Event::Warning(text) => output::to_stderr(&format!("warning: {text}")),
        _ => {}
    }
}

fn progress_bar(files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(files as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Standard output on the screen that the bar is on.
struct AboveBar(ProgressBar);

impl Write for AboveBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.suspend(|| io::stdout().flush())
    }
}
