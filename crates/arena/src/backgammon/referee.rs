//! The referee of backgammon.

use oihan_backgammon::{Format, Player, Position, Stakes};
use oihan_backgammon_engine::{Engine, MatchEquityTable};

use super::session::Session;
use super::{Action, version1};
use crate::{Error, Game, Seats, Settings, Verdict};

/// The referee. Each seat gets the same dice in both games of a pair. In match play, a whole match
/// is one arena game.
///
/// ```
/// use oihan_arena::Game;
/// use oihan_arena::backgammon::Backgammon;
/// use oihan_backgammon::Rules;
///
/// let game = Backgammon::new(Rules::default().length(7).stakes()?)?;
/// assert_eq!(game.settings().get("length"), Some(7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Backgammon {
    stakes: Stakes,
    /// Whether to measure the luck of each roll, which takes a few milliseconds a game and shrinks
    /// the error severalfold.
    pub luck_adjusted: bool,
    /// Whether to keep each game's [`Transcript`](super::Transcript), as it does by default. That
    /// takes about a kilobyte a game.
    pub transcripts: bool,
}

/// Money games with the cube, and neither the Jacoby rule nor beavers.
impl Default for Backgammon {
    fn default() -> Backgammon {
        Backgammon {
            stakes: Stakes::default(),
            luck_adjusted: true,
            transcripts: true,
        }
    }
}

impl Backgammon {
    /// The value of `game` in its [settings](Game::settings).
    pub const NAME: &str = "Backgammon";

    /// Games that start at these stakes: money, or a match of up to 25 points. A cube limit of 1
    /// plays without the cube.
    pub fn new(stakes: Stakes) -> Result<Backgammon, Error> {
        if stakes.match_length() > 0 {
            // Luck is measured with this table, so it must cover the score.
            MatchEquityTable::default()
                .chance_after(&stakes, Player::Zero, 0)
                .map_err(Error::invalid_option)?;
        }

        Ok(Backgammon {
            stakes,
            ..Backgammon::default()
        })
    }
}

impl Game for Backgammon {
    type View = Position;
    type Action = Action;
    type Scratch = Option<Engine>;

    fn description(&self) -> String {
        let mut phrases = vec![Backgammon::NAME.to_owned()];
        let phrase_if = |is_so: bool, phrase: &str| is_so.then(|| phrase.to_owned());

        match self.stakes.format() {
            Format::Money { jacoby, beavers } => {
                phrases.push("money games".into());
                phrases.extend(phrase_if(jacoby, "Jacoby"));
                phrases.extend(phrase_if(beavers, "beavers"));
            }
            Format::Match { length, crawford } => {
                let score = self.stakes.score();
                phrases.push(format!("matches to {length} from {score:?}"));
                phrases.extend(phrase_if(crawford, "Crawford"));
            }
        }

        phrases.push(match self.stakes.cube_limit() {
            1 => "no cube".into(),
            limit => format!("cube up to {limit}"),
        });
        phrases.extend(phrase_if(self.luck_adjusted, "luck-adjusted"));
        phrases.join(", ")
    }

    fn settings(&self) -> Settings {
        let cube = self.stakes.cube();
        let turned_cube = cube.owner().map(|owner| (cube.value(), owner.index()));
        let settings = Settings::new()
            .with("game", Backgammon::NAME)
            .with("cube", turned_cube)
            .with("cube_limit", self.stakes.cube_limit())
            .with("luck_adjusted", self.luck_adjusted);

        match self.stakes.format() {
            Format::Money { jacoby, beavers } => {
                settings.with("jacoby", jacoby).with("beavers", beavers)
            }
            Format::Match { length, crawford } => settings
                .with("length", length)
                .with("score", self.stakes.score())
                .with("crawford", crawford),
        }
    }

    fn settings_described_as(&self, description: &str) -> Option<Settings> {
        version1::settings(description)
    }

    fn has_dice(&self) -> bool {
        true
    }

    fn play(
        &self,
        judge: &mut Option<Engine>,
        seed: u64,
        pair: u64,
        seats: &mut Seats<Self>,
    ) -> Verdict {
        let judge = self.luck_adjusted.then(|| judge.get_or_insert_default());
        let mut session = Session::new(seats, judge);
        let verdict = session.play(self.stakes, seed, pair);

        Verdict {
            luck: self.luck_adjusted.then_some(session.luck),
            transcript: self.transcripts.then(|| session.transcript.to_string()),
            ..verdict
        }
    }
}
