//! The referee of Baso Xake, and its players that can be described in text.

use std::path::PathBuf;
use std::sync::Arc;

use oihan_baso::Board;
use oihan_baso::variant::Variant;
use oihan_baso_engine::{EngineOptions, Evaluation, any};
use oihan_search::any::Driver;

use super::{Openings, version1};
use crate::protocols::client::{self, Match};
use crate::search::openings::{Chance, OpeningDrawer};
use crate::search::turn::Conditions;
use crate::search::{Turn, players};
use crate::spec::Spec;
use crate::{Adjudication, Entrant, Error, Fault, Game, Roster};
use crate::{Seats, Settings, TimeControl, Verdict};

/// A match of Baso Xake. White has seat 0, and each opening is played once with each player as White.
///
/// ```
/// use oihan_arena::baso::BasoXake;
/// use oihan_arena::{Game, TimeControl};
///
/// let game = BasoXake::new(TimeControl::Nodes(5000));
/// assert_eq!(game.description(), "Baso Xake, 5000 nodes a move, 8 random plies");
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BasoXake {
    /// How long players may think; 50 ms a move by default.
    pub time_control: TimeControl,
    /// Where games start.
    pub openings: Openings,
    /// When games are ended early; by default, never.
    pub adjudication: Adjudication,
}

impl BasoXake {
    /// The value of `game` in its [settings](Game::settings).
    pub const NAME: &'static str = "Baso Xake";

    /// Games at this time control from random openings.
    pub fn new(time_control: TimeControl) -> Self {
        BasoXake {
            time_control,
            ..BasoXake::default()
        }
    }

    /// The game so far in one of this match's turns, as a board of Baso Xake.
    pub fn board(&self, turn: &Turn) -> Result<Board, Fault> {
        Ok(any::from_any(&turn.board, self.openings.draw_rules())?)
    }

    /// The variant's text, unless it is the usual game.
    fn variant_text(&self) -> Option<String> {
        let variant = self.openings.variant();
        (variant != Variant::usual()).then(|| variant.to_string())
    }

    fn built_in(&self, mut spec: Spec) -> Result<Entrant<Self>, Error> {
        let options = EngineOptions::new(take_evaluation(&mut spec)?);
        let driver = Driver::Best {
            threads: spec.take_or("threads", options.threads)?,
            memory_mb: Some(spec.take_or("hash", options.table_mb)?),
        };

        let game = any::game(self.openings.variant(), self.openings.draw_rules(), options);
        players::searcher(spec, Arc::clone(game.drivers()), driver)
    }
}

impl Game for BasoXake {
    type View = Turn;
    type Action = usize;
    type Scratch = OpeningDrawer;

    fn description(&self) -> String {
        let name = match self.variant_text() {
            Some(variant) => format!("{} ({variant})", BasoXake::NAME),
            None => BasoXake::NAME.into(),
        };
        let adjudication = self.adjudication.clause();
        format!(
            "{name}, {}, {}{adjudication}",
            self.time_control, self.openings
        )
    }

    fn settings(&self) -> Settings {
        let settings = Settings::new()
            .with("game", BasoXake::NAME)
            .with("variant", self.variant_text())
            .with("adjudication", self.adjudication.if_active());
        self.openings.add_to(self.time_control.add_to(settings))
    }

    fn settings_described_as(&self, description: &str) -> Option<Settings> {
        version1::settings(description)
    }

    fn play(
        &self,
        drawer: &mut OpeningDrawer,
        seed: u64,
        pair: u64,
        seats: &mut Seats<Self>,
    ) -> Verdict {
        let conditions = Conditions {
            time_control: self.time_control,
            adjudication: self.adjudication,
            is_for_points: false,
        };
        let chance = &mut Chance::new(seed, pair);

        let mut verdict = (self.openings.draw(drawer, pair, chance, seats.stop))
            .and_then(|opening| conditions.play(opening, chance, seats))
            .unwrap_or_else(|error| seats.abandon(error));

        // A transcript can be read without its results file.
        if let (Some(variant), Some(transcript)) = (self.variant_text(), &mut verdict.transcript) {
            transcript.insert_str(0, &format!("variant {variant} "));
        }
        verdict
    }
}

/// A player from its description. Each kind also takes `name=`.
///
/// - `oihan`, with `time=` (seconds), `depth=`, `nodes=`, `level=`, `threads=`, `hash=` (MB),
///   `eval=handmade` or `weights=PATH`
/// - `ugi:COMMAND`, or with `time=`, `depth=`, `nodes=`, `timeout=` and `option.NAME=VALUE` before
///   a final `cmd=COMMAND`; `uci` is alike
/// - `random`
///
/// ```
/// use oihan_arena::baso::entrant;
///
/// assert_eq!(entrant("oihan:nodes=5000,eval=handmade,name=old")?.name(), "old");
/// assert!(entrant("oihan:dept=3").is_err());
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub fn entrant(description: &str) -> Result<Entrant<BasoXake>, Error> {
    BasoXake::default().entrant(description)
}

impl Roster for BasoXake {
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error> {
        let spec = Spec::parse(description)?;
        let setting = Match {
            game: self.openings.game(),
            time_control: self.time_control,
            has_set_up_starts: false,
            variant: self.variant_text(),
        };

        match spec.kind.as_str() {
            "oihan" => self.built_in(spec),
            "ugi" | "uci" => client::entrant(spec, setting),
            "random" => players::random(spec),
            _ => Err(spec.invalid("the kinds of Baso Xake player are oihan, ugi, uci and random")),
        }
    }
}

fn take_evaluation(spec: &mut Spec) -> Result<Evaluation, Error> {
    let kind = spec.take_or("eval", String::from("network"))?;
    let path: Option<PathBuf> = spec.take("weights")?;

    let evaluation = match (kind.as_str(), path) {
        ("handmade", None) => Evaluation::HandMade,
        ("network", None) => Evaluation::default(),
        ("network", Some(path)) => Evaluation::load(path).map_err(|error| spec.invalid(error))?,
        _ => {
            let why = "eval is network or handmade, and only the network takes weights";
            return Err(spec.invalid(why));
        }
    };

    match &evaluation {
        Evaluation::Network(weights) => spec.identify_file("weights", weights.checksum()),
        Evaluation::Variant(weights) => spec.identify_file("weights", weights.checksum()),
        _ => {}
    }
    Ok(evaluation)
}
