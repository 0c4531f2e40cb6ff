//! Runs the examples in the README and the manual.
//!
//! A block whose first line is `# NAME.toml`, or that follows a line ending in `` `NAME.csv`: `` (or `.lp`), is saved as that
//! file. In a `console` block each `$` line is run, and must print what follows it.

#![cfg(unix)]

use crate::sandbox::{Sandbox, project};

#[test]
fn the_documented_commands_print_what_the_docs_show() {
    let pages =
        project("docs").read_dir().unwrap().flatten().map(|entry| entry.path()).chain([project("README.md")]);
    let mut commands = 0;
    for page in pages.filter(|path| path.extension().unwrap() == "md") {
        let (sandbox, text) = (Sandbox::with_examples(), std::fs::read_to_string(&page).unwrap());
        let parts: Vec<&str> = text.split("```").collect();
        for pair in parts.chunks_exact(2) {
            let (language, block) = pair[1].split_once('\n').unwrap();
            match language {
                "toml" => _ = sandbox.write(block.lines().next().unwrap().strip_prefix("# ").unwrap(), block),
                "csv" | "lp" => _ = sandbox.write(pair[0].rsplit('`').nth(1).unwrap(), block),
                "console" => {
                    for step in format!("\n{block}").split("\n$ ").skip(1) {
                        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                        let run = sandbox.shell(&format!(
                            "exec 2>&1; {}",
                            command.replace("cargo run --profile quick --", "gridflow")
                        ));
                        assert_eq!(run.out.trim_end(), shown.trim_end(), "{page:?}: {command}");
                        commands += 1;
                    }
                }
                _ => {}
            }
        }
    }
    assert!(commands > 10);
}
