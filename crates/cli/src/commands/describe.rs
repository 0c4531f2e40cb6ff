//! The commands that describe gridflow itself: `variants`, `schema` and `completions`.

use clap::CommandFactory;

use crate::arguments::Arguments;
use crate::config::{self, BUILT_IN, Config};
use crate::error::{Exit, Result};
use crate::render;

fn print(text: &[u8]) -> Result<Exit> {
    render::to_stdout(|out| Ok(out.write_all(text)?)).map(|()| Exit::Success)
}

pub(crate) fn variants(name: Option<&str>) -> Result<Exit> {
    if let Some(name) = name {
        return print(BUILT_IN[config::built_in_number(name)?].1.as_bytes());
    }
    let line = |(name, _): &(&str, &str)| {
        Config::describe(name).map(|(kind, description)| format!("{name:<15}{kind:<11}{description}\n"))
    };
    print(BUILT_IN.iter().map(line).collect::<Result<String>>()?.as_bytes())
}

pub(crate) fn schema() -> Result<Exit> {
    print(format!("{:#}\n", config::schema().to_value()).as_bytes())
}

pub(crate) fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "gridflow", &mut script);
    print(&script)
}
