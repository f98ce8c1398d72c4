//! Where games of Baso Xake start.

use std::fmt;
use std::path::Path;

use oihan_baso::variant::Variant;
use oihan_baso::{Board, DrawRules};
use oihan_baso_engine::{EngineOptions, any};
use oihan_search::Stop;
use oihan_search::any::AnyGame;

use crate::search::openings::{Chance, MAX_RANDOM_PLIES, OpeningDrawer, RandomPlies, read_book};
use crate::{Error, Settings};

/// Enough that two pairs hardly ever start alike, and too few to decide the usual game.
const DEFAULT_RANDOM_PLIES: u32 = 8;

const MAX_FILE_BYTES: u64 = 64 << 20;

/// Where games start: each listed game in turn, followed by some seeded random moves. The default
/// is the starting position and eight random plies. The games are all of one variant, and have
/// the same draw rules.
///
/// ```
/// use oihan_arena::baso::Openings;
/// use oihan_baso::Board;
///
/// let openings = Openings::new(vec![Board::default()], 4)?;
/// assert_eq!(openings.get(1, 0).moves().len(), 4);
/// assert_ne!(openings.get(1, 0), openings.get(1, 1));
/// # Ok::<(), oihan_arena::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Openings {
    game: AnyGame,
    starts: Vec<Board>,
    plies: RandomPlies,
}

impl Default for Openings {
    fn default() -> Self {
        Openings::of(Variant::usual(), None).expect("the usual start is an opening")
    }
}

fn parse_opening(variant: &Variant, line: &str) -> Result<Board, oihan_baso::Error> {
    let board = Board::from_transcript_in(variant, line, DrawRules::default())?;
    match board.outcome() {
        Some(_) => Err(oihan_baso::Error::GameOver),
        None => Ok(board),
    }
}

impl Openings {
    /// These unfinished games, each followed by `random_plies` (up to 100) random moves.
    pub fn new(starts: Vec<Board>, random_plies: u32) -> Result<Self, Error> {
        if let Some(index) = starts.iter().position(|board| board.outcome().is_some()) {
            let why = format!("opening {} is a finished game", index + 1);
            return Err(Error::InvalidOption(why));
        }
        let Some(first) = starts.first() else {
            return Err(Error::invalid_option("there is no opening"));
        };

        let differs = |it: &Board| it.variant() != first.variant() || it.rules() != first.rules();
        if let Some(index) = starts.iter().position(differs) {
            return Err(Error::InvalidOption(format!(
                "opening {} is not of the first one's variant and draw rules",
                index + 1
            )));
        }
        if random_plies > MAX_RANDOM_PLIES {
            return Err(Error::InvalidOption(format!(
                "there may be up to {MAX_RANDOM_PLIES} random plies, not {random_plies}"
            )));
        }

        Ok(Openings {
            game: any::game(first.variant(), first.rules(), EngineOptions::default()),
            starts,
            plies: RandomPlies {
                count: random_plies,
                is_fair: false,
            },
        })
    }

    /// A variant's start. By default eight random plies follow it in the usual game, and in any
    /// other, which may be very short, up to eight that do not decide it.
    pub fn of(variant: &Variant, random_plies: Option<u32>) -> Result<Self, Error> {
        let count = random_plies.unwrap_or(DEFAULT_RANDOM_PLIES);
        let mut openings = Openings::new(vec![Board::of(variant)], count)?;

        openings.plies.is_fair = random_plies.is_none() && variant != Variant::usual();
        Ok(openings)
    }

    /// Reads a file of up to 64 MB with an opening on each line: a FEN, moves from the start, or a
    /// FEN followed by `moves …`. Blank lines and anything after `#` are skipped.
    pub fn load(
        variant: &Variant,
        path: impl AsRef<Path>,
        random_plies: u32,
    ) -> Result<Self, Error> {
        let parse = |line: &str| parse_opening(variant, line);
        Openings::new(
            read_book(path.as_ref(), MAX_FILE_BYTES, parse)?,
            random_plies,
        )?
        .in_variant(variant)
    }

    /// Itself, unless its games are of another variant.
    pub fn in_variant(self, variant: &Variant) -> Result<Self, Error> {
        if self.variant() == variant {
            return Ok(self);
        }
        Err(Error::InvalidOption(format!(
            "the openings are of the variant {}, and the match is of {variant}",
            self.variant()
        )))
    }

    /// The variant that the games are of.
    pub fn variant(&self) -> &Variant {
        self.starts[0].variant()
    }

    pub(super) fn draw_rules(&self) -> DrawRules {
        self.starts[0].rules()
    }

    pub(super) fn game(&self) -> &AnyGame {
        &self.game
    }

    /// The opening of a pair of games. Its random moves are the same in every release, so that
    /// stored runs can be continued.
    pub fn get(&self, seed: u64, pair: u64) -> Board {
        let chance = &mut Chance::new(seed, pair);
        self.draw(&mut OpeningDrawer::default(), pair, chance, &Stop::new())
            .and_then(|opening| any::from_any(&opening, self.draw_rules()))
            .expect("an opening is an unfinished game of the variant")
    }

    pub(super) fn draw(
        &self,
        drawer: &mut OpeningDrawer,
        pair: u64,
        chance: &mut Chance,
        stop: &Stop,
    ) -> Result<oihan_search::any::Board, oihan_search::Error> {
        let start = &self.starts[(pair % self.starts.len() as u64) as usize];
        let start = any::to_any(&self.game, start)?;
        drawer.draw(&start, self.plies, false, chance, stop)
    }

    fn has_own_starts(&self) -> bool {
        let [only] = &self.starts[..] else {
            return true;
        };
        *only != Board::of(self.variant())
    }

    /// Stands for the positions that the listed games reach, in their order.
    fn digest_of_positions(&self) -> String {
        let mix = |digest: u64, board: &Board| digest.rotate_left(7) ^ board.position().key();
        format!("{:08x}", self.starts.iter().fold(0, mix) as u32)
    }

    /// Stands for the rest of them: how they got there, and under which draw rules.
    fn digest_of_games(&self) -> String {
        let mut hasher = crc32fast::Hasher::new();
        for board in &self.starts {
            let repetitions = board.rules().repetitions().unwrap_or(0);
            let quiet_plies = board.rules().quiet_plies().unwrap_or(0);
            let game = format!("{} {repetitions} {quiet_plies}\n", board.transcript());
            hasher.update(game.as_bytes());
        }
        format!("{:08x}", hasher.finalize())
    }

    pub(super) fn add_to(&self, settings: Settings) -> Settings {
        let settings = self.plies.add_to(settings);
        if !self.has_own_starts() {
            return settings;
        }

        settings
            .with("openings", self.starts.len())
            .with("opening_positions", self.digest_of_positions())
            .with_optional("opening_games", self.digest_of_games())
    }
}

impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_own_starts() {
            let digest = self.digest_of_positions();
            write!(f, "{} openings ({digest}) and ", self.starts.len())?;
        }
        self.plies.fmt(f)
    }
}
