use std::fmt;
use std::path::Path;

use oihan_baso::{Board, DrawRules, Position};
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::Error;

/// Enough that two pairs hardly ever start alike, and too few to decide a game.
pub(super) const DEFAULT_RANDOM_PLIES: u32 = 8;

/// Where games start: each listed game in turn, followed by some seeded random moves. The default is the starting
/// position and eight random plies.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Openings {
    starts: Vec<Board>,
    random_plies: u32,
}

impl Default for Openings {
    fn default() -> Openings {
        Openings {
            starts: vec![Board::default()],
            random_plies: DEFAULT_RANDOM_PLIES,
        }
    }
}

/// A game as the Universal Game Interface writes it: `startpos` or `fen …`, then `moves …`.
pub(super) fn write_game(board: &Board) -> String {
    let start = &board.positions()[0];
    let start = if *start == Position::default() {
        "startpos".into()
    } else {
        format!("fen {}", start.fen())
    };
    let moves: String = board.moves().iter().map(|mv| format!(" {mv}")).collect();
    if moves.is_empty() {
        start
    } else {
        format!("{start} moves{moves}")
    }
}

/// Reads that form, a bare FEN, or bare moves.
pub(super) fn read_game(text: &str, rules: DrawRules) -> Result<Board, oihan_baso::Error> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let (start, moves) = match words.iter().position(|&word| word == "moves") {
        Some(index) => (&words[..index], &words[index + 1..]),
        None if text.contains('/') || text.contains("startpos") || text.contains("fen") => {
            (&words[..], &[][..])
        }
        None => (&[][..], &words[..]),
    };
    let start = match start {
        [] | ["startpos"] => Position::default(),
        ["fen", fen @ ..] | fen => fen.join(" ").parse()?,
    };
    let mut board = Board::new(start, rules);
    moves.iter().try_for_each(|mv| board.push(mv.parse()?))?;
    Ok(board)
}

impl Openings {
    /// These unfinished games, each followed by `random_plies` (up to 100) random moves.
    pub fn new(starts: Vec<Board>, random_plies: u32) -> Result<Openings, Error> {
        let fault = match starts.iter().position(|board| board.outcome().is_some()) {
            Some(index) => format!("opening {} is a finished game", index + 1),
            None if starts.is_empty() => "there is no opening".into(),
            None if random_plies > 100 => {
                format!("there may be up to 100 random plies, not {random_plies}")
            }
            None => {
                return Ok(Openings {
                    starts,
                    random_plies,
                });
            }
        };
        Err(Error::InvalidOption(fault))
    }

    /// Reads a file of up to 64 MB with an opening on each line: a FEN, moves from the start, or a FEN followed by
    /// `moves …`. Blank lines and anything after `#` are skipped.
    pub fn load(path: impl AsRef<Path>, random_plies: u32) -> Result<Openings, Error> {
        let read = |(number, line): (usize, &str)| {
            let board = read_game(line, DrawRules::default());
            let board = board.and_then(|board| {
                if board.outcome().is_some() {
                    Err(oihan_baso::Error::GameOver)
                } else {
                    Ok(board)
                }
            });
            board.map_err(|error| format!("line {number}: {error}"))
        };
        let starts = oihan_files::load(path.as_ref(), 64 << 20, |bytes| {
            let text = oihan_files::decode(bytes);
            let lines = oihan_files::numbered_lines(&text)
                .map(|(number, line)| (number, line.split('#').next().unwrap_or("").trim()));
            lines
                .filter(|(_, line)| !line.is_empty())
                .map(read)
                .collect()
        })?;
        Openings::new(starts, random_plies)
    }

    /// The opening of a pair of games. It is the same in every release, so that stored runs can be continued.
    pub fn get(&self, seed: u64, pair: u64) -> Board {
        let mut rng = SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64() ^ pair);
        let mut board = self.starts[(pair % self.starts.len() as u64) as usize].clone();
        for _ in 0..self.random_plies {
            let mut moves = board.legal_moves();
            moves.sort_unstable();
            if board
                .push(moves[(rng.next_u64() % moves.len() as u64) as usize])
                .is_ok()
                && board.outcome().is_some()
            {
                board.pop();
            }
        }
        board
    }
}

impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.starts != [Board::default()] {
            let digest = self.starts.iter().fold(0u64, |digest, board| {
                digest.rotate_left(7) ^ board.position().key()
            });
            write!(
                f,
                "{} openings ({:08x}) and ",
                self.starts.len(),
                digest as u32
            )?;
        }
        write!(f, "{} random plies", self.random_plies)
    }
}
