//! The `gridflow` command.

fn main() -> std::process::ExitCode {
    gridflow::run()
}
