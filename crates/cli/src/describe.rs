//! The commands that describe gridflow itself: `variants`, `schema` and `completions`.

use clap::CommandFactory;
use gridflow::{Exit, Result, Variant};

use super::arguments::Arguments;
use super::output;

fn print(text: &[u8]) -> Result<Exit> {
    output::to_stdout(|out| Ok(out.write_all(text)?)).map(|()| Exit::Success)
}

pub(super) fn variants(name: Option<&str>) -> Result<Exit> {
    if let Some(name) = name {
        return print(Variant::built_in_toml(name)?.as_bytes());
    }
    let mut list = String::new();
    for name in Variant::built_in_names() {
        let variant = Variant::from_toml(Variant::built_in_toml(name)?)?;
        list +=
            &format!("{name:<15}{:<11}{}\n", variant.kind_name(), variant.description().unwrap_or_default());
    }
    print(list.as_bytes())
}

pub(super) fn schema() -> Result<Exit> {
    print((gridflow::schema() + "\n").as_bytes())
}

pub(super) fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "gridflow", &mut script);
    print(&script)
}
