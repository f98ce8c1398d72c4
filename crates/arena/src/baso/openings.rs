//! Where games of Baso Xake start.

use std::fmt;
use std::path::Path;

use oihan_baso::variant::Variant;
use oihan_baso::{Board, DrawRules};
use oihan_files::{decode, numbered_lines, trimmed};
use oihan_search::Stop;

use super::Turn;
use super::judge::Analysing;
use crate::fair::Fairness;
use crate::turns::{MAX_RANDOM_PLIES, OpeningLots};
use crate::{Error, Settings};

/// Enough that two pairs hardly ever start alike, and too few to decide the usual game.
const DEFAULT_RANDOM_PLIES: u32 = 8;

const MAX_FILE_BYTES: u64 = 64 << 20;

/// Where games start: each listed game in turn, followed by some seeded random moves. The default
/// is the starting position and eight random plies. The games are all of one variant.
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
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Openings {
    starts: Vec<Board>,
    random_plies: u32,
    /// Whether there are fewer random plies, or others, where those would decide the game.
    is_fair: bool,
}

impl Default for Openings {
    fn default() -> Self {
        Openings {
            starts: vec![Board::default()],
            random_plies: DEFAULT_RANDOM_PLIES,
            is_fair: false,
        }
    }
}

fn parse_opening(variant: &Variant, line: &str) -> Result<Board, oihan_baso::Error> {
    let board = Board::from_transcript_in(variant, line, DrawRules::default())?;
    match board.outcome() {
        Some(_) => Err(oihan_baso::Error::GameOver),
        None => Ok(board),
    }
}

fn parse_openings(variant: &Variant, bytes: &[u8]) -> Result<Vec<Board>, String> {
    let mut starts = Vec::new();
    for (number, line) in numbered_lines(&decode(bytes)) {
        let without_comment = line.split_once('#').map_or(line, |(before, _)| before);
        // A spreadsheet saves the column in quotes, with separators for its empty neighbours.
        let opening = without_comment.replace(['"', ',', ';'], " ");
        let opening = trimmed(&opening);

        if !opening.is_empty() {
            let board = parse_opening(variant, opening);
            starts.push(board.map_err(|why| format!("line {number}: {why}"))?);
        }
    }
    Ok(starts)
}

impl Openings {
    /// These unfinished games, each followed by `random_plies` (up to 100) random moves.
    pub fn new(starts: Vec<Board>, random_plies: u32) -> Result<Self, Error> {
        if let Some(index) = starts.iter().position(|board| board.outcome().is_some()) {
            let why = format!("opening {} is a finished game", index + 1);
            return Err(Error::InvalidOption(why));
        }
        if starts.is_empty() {
            return Err(Error::invalid_option("there is no opening"));
        }
        let variant = starts[0].variant();
        if let Some(index) = starts.iter().position(|board| board.variant() != variant) {
            let why = format!("opening {} is not of the first one's variant", index + 1);
            return Err(Error::InvalidOption(why));
        }
        if random_plies > MAX_RANDOM_PLIES {
            return Err(Error::InvalidOption(format!(
                "there may be up to {MAX_RANDOM_PLIES} random plies, not {random_plies}"
            )));
        }

        Ok(Openings {
            starts,
            random_plies,
            is_fair: false,
        })
    }

    /// The default from a variant's start. Unlike the usual game, that may be a very short one.
    pub(super) fn for_variant(start: Board) -> Result<Self, Error> {
        let is_fair = start.variant() != Variant::usual();
        Ok(Openings {
            is_fair,
            ..Openings::new(vec![start], DEFAULT_RANDOM_PLIES)?
        })
    }

    /// Reads a file of up to 64 MB with an opening on each line: a FEN, moves from the start, or a
    /// FEN followed by `moves …`. Blank lines and anything after `#` are skipped.
    pub fn load(path: impl AsRef<Path>, random_plies: u32) -> Result<Self, Error> {
        Openings::load_in(Variant::usual(), path.as_ref(), random_plies)
    }

    pub(super) fn load_in(
        variant: &Variant,
        path: &Path,
        random_plies: u32,
    ) -> Result<Self, Error> {
        let parse = |bytes: &[u8]| parse_openings(variant, bytes);
        Openings::new(
            oihan_files::load(path, MAX_FILE_BYTES, parse)?,
            random_plies,
        )
    }

    /// The variant that the games are of.
    pub fn variant(&self) -> &Variant {
        self.starts[0].variant()
    }

    /// The opening of a pair of games. Its lots are the same in every release, so that stored runs
    /// can be continued.
    pub fn get(&self, seed: u64, pair: u64) -> Board {
        self.get_knowing(&mut None, seed, pair, &Stop::new())
    }

    /// The same, keeping in `known` what it finds out about the start.
    pub(super) fn get_knowing(
        &self,
        known: &mut Option<Fairness>,
        seed: u64,
        pair: u64,
        stop: &Stop,
    ) -> Board {
        let mut lots = OpeningLots::new(seed, pair);
        let start = &self.starts[(pair % self.starts.len() as u64) as usize];
        let mut draw = |plies| Turn::new(Self::after_random_moves(start, plies, &mut lots));
        if !self.is_fair {
            return draw(self.random_plies).board;
        }

        let mut judge = Analysing::new(stop);
        let fairness =
            known.get_or_insert_with(|| Fairness::of(&draw(0), self.random_plies, &mut judge));
        fairness.opening(&mut judge, draw).board
    }

    fn after_random_moves(start: &Board, plies: u32, lots: &mut OpeningLots) -> Board {
        let mut board = start.clone();
        for _ in 0..plies {
            // Sorted, so that the order in which moves are generated is free to change.
            let mut moves = board.legal_moves();
            moves.sort_unstable();

            if board.push(lots.pick(&moves)).is_ok() && board.outcome().is_some() {
                board.pop();
            }
        }
        board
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
        let settings = settings
            .with("random_plies", self.random_plies)
            .with_optional("fair_openings", self.is_fair);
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
        if self.is_fair {
            f.write_str("up to ")?;
        }
        write!(f, "{} random plies", self.random_plies)
    }
}
