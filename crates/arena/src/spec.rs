//! Players described in text: `kind` or `kind:key=value,key=value`. The value of `cmd` runs to the end.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use oihan_files::quoted;

use crate::{Entrant, Error, Game};

/// A game whose players can be described in text, as `kind` or `kind:key=value,key=value`.
pub trait Roster: Game {
    /// The player that `description` names.
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error>;

    /// The players that `descriptions` name, in order.
    fn entrants(&self, descriptions: &[impl AsRef<str>]) -> Result<Vec<Entrant<Self>>, Error> {
        descriptions
            .iter()
            .map(|description| self.entrant(description.as_ref()))
            .collect()
    }
}

pub struct Spec {
    text: String,
    pub kind: String,
    options: Vec<(String, String)>,
    known: Vec<&'static str>,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Spec, Error> {
        let text = text.trim();
        let (kind, mut rest) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Spec {
            text: text.into(),
            kind: kind.to_ascii_lowercase(),
            options: Vec::new(),
            known: Vec::new(),
        };
        if text.len() > 4096 || text.contains(['\n', '\r']) {
            return Err(spec.invalid("a player is one line of up to 4096 bytes"));
        }
        let starts_with_option = [
            "cmd=", "name=", "option.", "time=", "depth=", "nodes=", "timeout=",
        ]
        .iter()
        .any(|key| rest.starts_with(key));
        if spec.kind == "ugi" && !starts_with_option {
            spec.options
                .push(("cmd".into(), std::mem::take(&mut rest).into()));
        }
        while !rest.trim().is_empty() {
            let (option, later) = if rest.trim_start().starts_with("cmd=") {
                (rest, "")
            } else {
                rest.split_once(',').unwrap_or((rest, ""))
            };
            let (key, value) = option.split_once('=').ok_or_else(|| {
                spec.invalid(format!("{} needs the form key=value", quoted(option)))
            })?;
            spec.options.push((key.trim().into(), value.trim().into()));
            rest = later;
        }
        Ok(spec)
    }

    pub fn invalid(&self, why: impl Display) -> Error {
        Error::InvalidOption(format!("player {}: {why}", quoted(&self.text)))
    }

    pub fn take<T: FromStr>(&mut self, key: &'static str) -> Result<Option<T>, Error> {
        self.known.push(key);
        let Some(index) = self.options.iter().position(|option| option.0 == key) else {
            return Ok(None);
        };
        let (_, value) = self.options.remove(index);
        value
            .parse()
            .map(Some)
            .map_err(|_| self.invalid(format!("{} is not a valid {key}", quoted(&value))))
    }

    pub fn take_seconds(&mut self, key: &'static str) -> Result<Option<Duration>, Error> {
        let seconds = self.take::<f64>(key)?.map(|seconds| {
            Duration::try_from_secs_f64(seconds)
                .ok()
                .filter(|time| !time.is_zero())
        });
        seconds
            .map(|time| {
                time.ok_or_else(|| {
                    self.invalid(format!("{key} must be a positive number of seconds"))
                })
            })
            .transpose()
    }

    pub fn take_command(&mut self) -> Result<Option<Vec<String>>, Error> {
        let words = self
            .take::<String>("cmd")?
            .map(|command| shlex::split(&command).filter(|words| !words.is_empty()));
        words
            .map(|words| {
                words.ok_or_else(|| self.invalid("the command is empty or has an unclosed quote"))
            })
            .transpose()
    }

    /// The options whose keys start with `prefix`, without it.
    pub fn take_prefixed(&mut self, prefix: &str) -> Vec<(String, String)> {
        let taken = self
            .options
            .extract_if(.., |option| option.0.starts_with(prefix));
        taken
            .map(|(key, value)| (key[prefix.len()..].to_owned(), value))
            .collect()
    }

    /// Names the entrant, and refuses options that nothing has taken. `weights` joins its identity in results files.
    pub fn finish<G: Game>(
        mut self,
        entrant: Entrant<G>,
        weights: Option<u32>,
    ) -> Result<Entrant<G>, Error> {
        let name = self.take("name")?.unwrap_or_else(|| self.text.clone());
        if let Some((key, _)) = self.options.first() {
            return Err(self.invalid(format!(
                "{} is unknown or repeated; the options are {}",
                quoted(key),
                self.known.join(", ")
            )));
        }
        let identity = weights.map_or_else(
            || self.text.clone(),
            |checksum| format!("{} (weights {checksum:08x})", self.text),
        );
        Ok(Entrant {
            name,
            identity,
            ..entrant
        })
    }
}
