//! A temporary folder to run the command in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// An unfinished match with a comment, an accent, a taken double and a passed one.
pub const MATCH: &str = r#"; [Event "Club night"]
; [EventDate "2026.01.31"]

 5 point match

 Game 1
 Ann : 0                        José : 0
  1)                             31: 8/5 6/5
; the best start
  2) 62: 24/18 13/11              Doubles => 2
  3)  Takes                      64: 13/7* 24/20
  4)  Doubles => 4                Drops
      Wins 2 points

 Game 2
 Ann : 2                        José : 0
  1) 42: 8/4 6/4                 31: 13/10 24/23
"#;

/// A match in which Zoe makes one blunder.
pub const BLUNDER: &str = "1 point match\n Game 1\n Zoe : 0    Ann : 0\n  1) 31: 6/2\n";

/// The start of a game of Baso Xake, with a comment, a mark and a variation.
pub const GAME: &str = r#"[White "Ann"]
[Black "José"]

1. e2e3 {solid} e7e6!? (1... d7d6) *
"#;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn make_read_only(&self, name: &str) {
        let mut permissions = fs::metadata(self.path(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }

    /// The names in a folder inside this one, or in `"."`, in order.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `oihan` with the arguments of a command line, ready to start here.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oihan"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        self.run_typing(line, "")
    }

    /// The same, with `typed` on its standard input.
    #[track_caller]
    pub fn run_typing(&self, line: &str, typed: &str) -> String {
        let mut child = self.command(line).spawn().unwrap();
        let mut keyboard = child.stdin.take().unwrap();
        keyboard.write_all(typed.as_bytes()).unwrap();
        drop(keyboard);

        success(child.wait_with_output().unwrap())
    }

    /// The result of a command that must succeed, run with `--json`.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// The standard error of a command that must fail.
    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

/// The standard output of a finished command, which must have succeeded.
#[track_caller]
pub fn success(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}
