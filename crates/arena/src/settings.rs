//! What a results file remembers of a game or a player, so that it never mixes two runs.

use std::collections::{BTreeMap, BTreeSet};

use oihan_files::printable;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Named values, stored in a results file as a JSON object.
///
/// To add a setting to a game that already has results files, leave it out while it has the value
/// that those were played under.
///
/// ```
/// use oihan_arena::Settings;
///
/// let settings = Settings::new().with("game", "Hex").with("size", 11);
/// assert_eq!(settings.get("size"), Some(11));
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Settings {
    values: BTreeMap<String, Value>,
    /// The names that a stored run may lack and still be the same run.
    #[serde(skip)]
    optional: BTreeSet<String>,
}

/// A setting in which stored results differ from the tournament that would continue them.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("it holds a run with {setting} {stored}, not {setting} {wanted}")]
#[non_exhaustive]
pub struct Mismatch {
    /// Its name, such as `seed` or `player 2's plies`.
    pub setting: String,
    /// Its value in the results, as JSON, or `none`.
    pub stored: String,
    /// Its value in the tournament.
    pub wanted: String,
}

impl Settings {
    /// No settings.
    pub fn new() -> Settings {
        Settings::default()
    }

    /// Adds or replaces a setting. `None`, or a value that JSON cannot hold, removes it.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Serialize) -> Settings {
        match serde_json::to_value(value).unwrap_or_default() {
            Value::Null => self.values.remove(name),
            value => self.values.insert(name.to_owned(), value),
        };
        self
    }

    /// The value of a setting, if it is there and has this type.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.values.get(name)?).ok()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    #[must_use]
    pub(crate) fn without(mut self, name: &str) -> Settings {
        self.values.remove(name);
        self
    }

    /// Adds a setting that is compared only with runs that have it: a default that they left
    /// unsaid, or a checksum that they did not take.
    #[must_use]
    pub(crate) fn with_optional(mut self, name: &str, value: impl Serialize) -> Settings {
        self.optional.insert(name.to_owned());
        self.with(name, value)
    }

    /// The first setting in which a stored run differs from these.
    pub(crate) fn mismatch(&self, stored: &Settings) -> Option<Mismatch> {
        // Other kinds of game or player differ in much else, but that is the thing to say.
        let headings = ["game", "kind"].into_iter();
        let names = self.values.keys().chain(stored.values.keys());
        let name = headings
            .chain(names.map(String::as_str))
            .find(|name| !self.agrees(stored, name))?;

        Some(Mismatch {
            setting: printable(name),
            stored: stored.shown(name),
            wanted: self.shown(name),
        })
    }

    fn agrees(&self, stored: &Settings, name: &str) -> bool {
        match (self.values.get(name), stored.values.get(name)) {
            (Some(_), None) => self.optional.contains(name),
            // 1 and 1.0 are the same time.
            (Some(Value::Number(own)), Some(Value::Number(other)))
                if own.is_f64() || other.is_f64() =>
            {
                own.as_f64() == other.as_f64()
            }
            (own, other) => own == other,
        }
    }

    fn shown(&self, name: &str) -> String {
        match self.values.get(name) {
            Some(value) => printable(&value.to_string()),
            None => "none".into(),
        }
    }
}

impl PartialEq for Settings {
    fn eq(&self, other: &Settings) -> bool {
        self.values == other.values
    }
}
