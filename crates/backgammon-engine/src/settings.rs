use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use oihan_files::{quoted, trimmed};
use oihan_search::{Limits, Stop};
use serde::Deserialize;

use crate::Error;

/// The deepest search. Each ply costs about ten times the one before.
pub const MAX_PLIES: u32 = 4;

/// How hard the engine thinks, in the form that users type.
///
/// ```
/// use oihan_backgammon_engine::{Level, Settings};
///
/// assert_eq!("3-ply".parse::<Level>()?, Level::Plies(3));
///
/// let settings = Settings::from("deep".parse::<Level>()?);
/// assert_eq!(settings.level().to_string(), "deep");
/// # Ok::<(), oihan_backgammon_engine::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Level {
    /// A search that looks this many rolls ahead.
    Plies(u32),
    /// Short rollouts: see [`Settings::deep`].
    Deep,
}

impl Level {
    /// The level that a user gave by name or as plies, if any. Both at once are refused.
    pub fn from_options(name: Option<&str>, plies: Option<u32>) -> Result<Option<Level>, Error> {
        match (name, plies) {
            (Some(_), Some(_)) => Err(Error::InvalidOption("give level or plies, not both".into())),
            (Some(name), None) => name.parse().map(Some),
            (None, plies) => Ok(plies.map(Level::Plies)),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Level::Plies(plies) => f.pad(&format!("{plies}-ply")),
            Level::Deep => f.pad("deep"),
        }
    }
}

/// Reads `deep`, `2`, `2ply` or `2-ply`, in any letter case.
impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Level, Error> {
        let name = trimmed(text).to_ascii_lowercase();
        if name == "deep" {
            return Ok(Level::Deep);
        }

        let number = name.trim_end_matches("ply").trim_end_matches(['-', ' ']);
        match number.parse() {
            Ok(plies @ ..=MAX_PLIES) => Ok(Level::Plies(plies)),
            _ => Err(Error::InvalidOption(format!(
                "the level must be deep, or from 0-ply to {MAX_PLIES}-ply, not {}",
                quoted(text)
            ))),
        }
    }
}

/// How one question is searched. The default is 2-ply and cubeful.
///
/// Serde reads the options that stand alone. The level and the time go through [`Settings::new`].
///
/// ```
/// use std::time::Duration;
/// use oihan_backgammon_engine::Settings;
///
/// let cubeless = Settings::plies(3).cubeful(false);
/// let for_a_second = Settings::deep().time(Duration::from_secs(1));
///
/// assert!(cubeless.check().is_ok() && for_a_second.check().is_ok());
/// assert!(Settings::plies(9).check().is_err());
/// ```
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Rolls to look ahead, up to [`MAX_PLIES`]. As in GNU Backgammon, 0 is the network alone.
    #[serde(skip)]
    pub plies: u32,
    /// Whether the search is followed by the rollouts of the [deep level](Settings::deep()).
    #[serde(skip)]
    pub deep: bool,
    /// Whether plays are ranked with the cube taken into account. The match score always is.
    pub cubeful: bool,
    /// How many plays get the full depth even if they look clearly worse; 2 by default.
    pub candidates: usize,
    /// When this is up, the deepest finished search is returned. The deep level spends all of it.
    #[serde(skip)]
    pub time: Option<Duration>,
    /// When this is stopped, the deepest finished search is returned.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            plies: 2,
            deep: false,
            cubeful: true,
            candidates: 2,
            time: None,
            stop: None,
        }
    }
}

impl From<Level> for Settings {
    fn from(level: Level) -> Settings {
        match level {
            Level::Plies(plies) => Settings::plies(plies),
            Level::Deep => Settings::deep(),
        }
    }
}

impl Settings {
    /// Cubeful settings at this depth.
    pub fn plies(plies: u32) -> Settings {
        Settings {
            plies,
            ..Settings::default()
        }
    }

    /// Cubeful settings at the deep level. A 2-ply search finds the alternatives that are in doubt,
    /// and each is played a few turns ahead, many times, until the choice is clear. Results carry
    /// their standard errors, and without a [time](Settings::time()) they repeat exactly.
    ///
    /// ```
    /// use oihan_backgammon::Position;
    /// use oihan_backgammon_engine::{Engine, Settings};
    ///
    /// let rolled = Position::default().with_dice(Some("31".parse()?));
    /// let best = Engine::default().analyse(&rolled, &Settings::deep())?[0];
    ///
    /// assert_eq!(best.play.to_string(), "8/5 6/5");
    /// assert!(best.evaluation.std_error.is_some_and(|error| error < 0.02));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn deep() -> Settings {
        Settings {
            deep: true,
            ..Settings::default()
        }
    }

    /// Cubeful settings for a level and a time, either of which a user may leave out. A time alone
    /// means the deep level, since only that can put any amount of it to use.
    pub fn new(level: Option<Level>, time: Option<Duration>) -> Settings {
        Settings::default().effort(level, time)
    }

    /// Sets the level and the time, as [`Settings::new`] reads them.
    #[must_use]
    pub fn effort(self, level: Option<Level>, time: Option<Duration>) -> Settings {
        let Settings { plies, deep, .. } = match (level, time) {
            (Some(level), _) => Settings::from(level),
            (None, Some(_)) => Settings::deep(),
            (None, None) => Settings::default(),
        };
        Settings {
            plies,
            deep,
            time,
            ..self
        }
    }

    /// The level that these settings ask for.
    pub fn level(&self) -> Level {
        if self.deep {
            Level::Deep
        } else {
            Level::Plies(self.plies)
        }
    }

    /// Sets whether the cube counts.
    #[must_use]
    pub fn cubeful(self, cubeful: bool) -> Settings {
        Settings { cubeful, ..self }
    }

    /// Sets the least number of plays searched in full.
    #[must_use]
    pub fn candidates(self, candidates: usize) -> Settings {
        Settings { candidates, ..self }
    }

    /// Sets the time for each question: a limit on a search, and a budget for the deep level.
    #[must_use]
    pub fn time(self, time: Duration) -> Settings {
        Settings {
            time: Some(time),
            ..self
        }
    }

    /// Sets a stop handle.
    #[must_use]
    pub fn stop(self, stop: &Stop) -> Settings {
        Settings {
            stop: Some(stop.clone()),
            ..self
        }
    }

    /// Checks the ranges without searching.
    pub fn check(&self) -> Result<(), Error> {
        if self.plies > MAX_PLIES {
            return Err(Error::InvalidOption(format!(
                "plies must be from 0 to {MAX_PLIES}, not {}",
                self.plies
            )));
        }
        Ok(())
    }

    /// Asks any `question` at each depth up to these settings', and tells `progress` of each
    /// answer. A depth that is stopped or runs out of time is discarded. It costs little, since each
    /// ply takes many times as long as all before it.
    ///
    /// ```
    /// use oihan_backgammon::Position;
    /// use oihan_backgammon_engine::{Engine, Settings};
    ///
    /// let mut engine = Engine::default();
    /// let mut depths = Vec::new();
    /// let question = |settings: &Settings| engine.cube(&Position::default(), settings);
    /// Settings::plies(2).deepen(question, |so_far| depths.push(so_far.plies))?;
    /// assert_eq!(depths, [0, 1, 2]);
    /// # Ok::<(), oihan_backgammon_engine::Error>(())
    /// ```
    pub fn deepen<A>(
        &self,
        mut question: impl FnMut(&Settings) -> Result<A, Error>,
        mut progress: impl FnMut(&A),
    ) -> Result<A, Error> {
        let start = Instant::now();
        let mut settings = self.clone();
        if !self.deep {
            settings.plies = 0;
        }
        let mut finished = question(&settings)?;
        progress(&finished);

        while settings.plies < self.plies {
            settings.plies += 1;
            settings.time = self.time.map(|time| time.saturating_sub(start.elapsed()));
            let answer = question(&settings)?;

            let is_late = self.time.is_some_and(|time| start.elapsed() >= time);
            if is_late || self.stop.as_ref().is_some_and(Stop::is_stopped) {
                break;
            }
            finished = answer;
            progress(&finished);
        }
        Ok(finished)
    }

    pub(crate) fn limits(&self) -> Result<Limits, Error> {
        self.check()?;

        let mut limits = Limits::new().depth(self.plies);
        limits.time = self.time;
        limits.stop = self.stop.clone();
        Ok(limits)
    }
}
