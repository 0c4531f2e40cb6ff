//! A temporary folder to run the binary in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_gridflow");
pub(crate) const FIRE_NET: &str = ".X..\n....\nXX..\n....\n";

pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Sandbox {
    pub(crate) fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// With a copy of the galleries in `configs`.
    pub(crate) fn with_examples() -> Sandbox {
        let sandbox = Sandbox::new();
        for folder in ["configs/examples", "configs/models"] {
            for entry in project(folder).read_dir().unwrap().flatten() {
                let name = format!("{folder}/{}", entry.file_name().display());
                sandbox.write(&name, std::fs::read(entry.path()).unwrap());
            }
        }
        sandbox
    }

    /// The gallery's problems, without its variant file.
    pub(crate) fn examples(&self) -> Vec<String> {
        let names = self
            .path("configs/examples")
            .read_dir()
            .unwrap()
            .flatten()
            .map(|entry| format!("configs/examples/{}", entry.file_name().display()));
        let problems: Vec<String> =
            names.filter(|name| name.ends_with(".toml") && !name.ends_with("/guards.toml")).collect();
        assert!(problems.len() > 20);
        problems
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Sandbox {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are parted by spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path(""))
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    pub(crate) fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(arguments), input.as_ref())
    }

    /// Runs a script in which `gridflow` is the binary.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Run {
        let path =
            format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        Run::of(
            Command::new("sh")
                .args(["-c", script])
                .current_dir(self.path(""))
                .env("PATH", path)
                .env_remove("CLICOLOR_FORCE"),
            b"",
        )
    }
}

/// Solves one file in a folder of its own, for its value.
pub(crate) fn solve(name: &str, content: impl AsRef<[u8]>, flags: &str) -> Run {
    Sandbox::new().write(name, content).run(&format!("solve {name} --format value {flags}"))
}

pub(crate) fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

impl Run {
    pub(crate) fn of(command: &mut Command, input: &[u8]) -> Run {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The program may end without reading its input.
        _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn gives(self, out: &str) {
        assert_eq!(self.exits(0).out.trim_end(), out);
    }

    /// Ends with this code, and says all of these on standard error.
    #[track_caller]
    pub(crate) fn fails(self, code: i32, words: &[&str]) {
        let run = self.exits(code);
        assert!(words.iter().all(|word| run.err.contains(word)), "{words:?} in {}", run.err);
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
