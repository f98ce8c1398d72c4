//! Players described in text: `kind` or `kind:key=value,key=value`. The value of `cmd` runs to the
//! end, commas and all.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use oihan_files::{quoted, trimmed};
use oihan_search::Limits;
use serde::Serialize;
use serde_json::Value;

use crate::{Entrant, Error, Fault, Game, Player, Settings};

const MAX_BYTES: usize = 4096;

/// The protocols of programs that are started by a command.
const PROTOCOLS: [&str; 3] = ["ugi", "uci", "gtp"];

/// After such a kind, anything that starts otherwise is a command.
const PROGRAM_OPTIONS: [&str; 7] = [
    "cmd=", "name=", "option.", "time=", "depth=", "nodes=", "timeout=",
];

/// One `key=value`.
#[derive(Clone)]
pub struct Assignment {
    pub key: String,
    pub value: String,
}

/// A description that is being read. Each kind of player takes the options that it knows, and
/// [`Spec::finish`] refuses any that are left.
pub struct Spec {
    text: String,
    pub kind: String,
    untaken: Vec<Assignment>,
    known: Vec<&'static str>,
    /// What a results file will know the player by.
    pub identity: Settings,
}

fn invalid(text: &str, why: impl Display) -> Error {
    Error::InvalidOption(format!("player {}: {why}", quoted(text)))
}

fn split_options(mut rest: &str) -> Result<Vec<Assignment>, String> {
    let mut options = Vec::new();
    while !rest.trim().is_empty() {
        let (option, later) = match rest.split_once(',') {
            Some(parts) if !rest.trim_start().starts_with("cmd=") => parts,
            _ => (rest, ""),
        };
        let Some((key, value)) = option.split_once('=') else {
            return Err(format!("{} needs the form key=value", quoted(option)));
        };

        options.push(Assignment {
            key: key.trim().into(),
            value: value.trim().into(),
        });
        rest = later;
    }
    Ok(options)
}

/// The options that change how a player plays, whatever their order and the spelling of numbers.
fn identify(kind: &str, options: &[Assignment]) -> Settings {
    // Behind a command or an address there could be anything, and only the name says what.
    let is_opaque = |option: &Assignment| matches!(option.key.as_str(), "cmd" | "address");
    let name_matters = options.iter().any(is_opaque);

    let mut identity = Settings::new().with("kind", kind);
    for Assignment { key, value } in options {
        if key == "timeout" || (key == "name" && !name_matters) {
            continue;
        }
        identity = match value.parse() {
            Ok(typed @ (Value::Number(_) | Value::Bool(_))) => identity.with(key, typed),
            _ => identity.with(key, value),
        };
    }
    identity
}

impl Spec {
    pub fn parse(text: &str) -> Result<Spec, Error> {
        let text = trimmed(text);
        if text.len() > MAX_BYTES || text.contains(['\n', '\r']) {
            let why = format!("a player is one line of up to {MAX_BYTES} bytes");
            return Err(invalid(text, why));
        }

        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        let kind = kind.trim().to_ascii_lowercase();

        let is_bare_command = PROTOCOLS.contains(&kind.as_str())
            && !PROGRAM_OPTIONS
                .iter()
                .any(|key| rest.trim_start().starts_with(key));
        let options = if is_bare_command {
            split_options(&format!("cmd={rest}"))
        } else {
            split_options(rest)
        };
        let options = options.map_err(|why| invalid(text, why))?;

        Ok(Spec {
            text: text.into(),
            identity: identify(&kind, &options),
            kind,
            untaken: options,
            known: Vec::new(),
        })
    }

    pub fn is_program(&self) -> bool {
        PROTOCOLS.contains(&self.kind.as_str())
    }

    pub fn invalid(&self, why: impl Display) -> Error {
        invalid(&self.text, why)
    }

    pub fn take<T: FromStr>(&mut self, key: &'static str) -> Result<Option<T>, Error> {
        self.known.push(key);
        let Some(index) = self.untaken.iter().position(|option| option.key == key) else {
            return Ok(None);
        };

        let value = self.untaken.remove(index).value;
        match value.parse() {
            Ok(parsed) => Ok(Some(parsed)),
            Err(_) => Err(self.invalid(format!("{} is not a valid {key}", quoted(&value)))),
        }
    }

    /// An option with a default. Saying the default and leaving it out make the same player.
    pub fn take_or<T>(&mut self, key: &'static str, default: T) -> Result<T, Error>
    where
        T: FromStr + Serialize + PartialEq,
    {
        match self.take(key)? {
            Some(value) if value != default => Ok(value),
            _ => {
                self.identity = self.identity.clone().with_optional(key, &default);
                Ok(default)
            }
        }
    }

    pub fn take_seconds(&mut self, key: &'static str) -> Result<Option<Duration>, Error> {
        let Some(seconds) = self.take(key)? else {
            return Ok(None);
        };

        match Duration::try_from_secs_f64(seconds) {
            Ok(time) if !time.is_zero() => Ok(Some(time)),
            _ => Err(self.invalid(format!("{key} must be a positive number of seconds"))),
        }
    }

    /// The player's own `time`, `depth` and `nodes`, if it has any.
    pub fn take_limits(&mut self) -> Result<Option<Limits>, Error> {
        let mut limits = Limits::new();
        limits.time = self.take_seconds("time")?;
        limits.depth = self.take("depth")?;
        limits.nodes = self.take("nodes")?;

        let has_any = limits.time.is_some() || limits.depth.is_some() || limits.nodes.is_some();
        Ok(has_any.then_some(limits))
    }

    /// The words of `cmd`, split as a shell would.
    pub fn take_command(&mut self) -> Result<Option<Vec<String>>, Error> {
        let Some(command) = self.take::<String>("cmd")? else {
            return Ok(None);
        };

        match shlex::split(&command) {
            Some(words) if !words.is_empty() => Ok(Some(words)),
            _ => Err(self.invalid("the command is empty or has an unclosed quote")),
        }
    }

    /// The options whose keys start with `prefix`, without it.
    pub fn take_prefixed(&mut self, prefix: &str) -> Vec<Assignment> {
        let without_prefix = |option: Assignment| Assignment {
            key: option.key[prefix.len()..].to_owned(),
            ..option
        };
        self.untaken
            .extract_if(.., |option| option.key.starts_with(prefix))
            .map(without_prefix)
            .collect()
    }

    /// Knows the player by its networks' contents, and not by where their file is.
    pub fn identify_file(&mut self, key: &str, checksum: u32) {
        let checksum = format!("{checksum:08x}");
        self.identity = self.identity.clone().with(key, checksum);
    }

    /// The entrant whose players come from `factory`. It refuses options that nothing has taken.
    pub fn finish<G: Game, P: Player<G> + 'static>(
        mut self,
        factory: impl Fn() -> Result<P, Fault> + Send + Sync + 'static,
    ) -> Result<Entrant<G>, Error> {
        let name = self.take("name")?.unwrap_or_else(|| self.text.clone());
        if let Some(option) = self.untaken.first() {
            return Err(self.invalid(format!(
                "{} is unknown or repeated; the options are {}",
                quoted(&option.key),
                self.known.join(", ")
            )));
        }

        Ok(Entrant {
            // Even a program's checksum misses its scripts and its data.
            needs_name: self.is_program() || self.kind == "external",
            identity: self.identity,
            ..Entrant::new(&name, factory)
        })
    }
}
