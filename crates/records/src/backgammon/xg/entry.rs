//! The entries of a match. The numbers here are the places of their fields, in bytes.

use oihan_backgammon::{Board, Dice, Player};
use time::{Date, Duration, Month, PrimitiveDateTime};

use super::Fields;
use super::analysis::{self, Reached, XgCube};

pub const ENTRY_BYTES: usize = 2560;

/// The first version of the format with names in Unicode, and the first with a transcriber.
const UNICODE_VERSION: i32 = 24;
const TRANSCRIBER_VERSION: i32 = 30;
/// The first version that counts automatic doubles.
const AUTOMATIC_DOUBLES_VERSION: i32 = 26;
/// The makers promise that versions up to this one keep the layout.
const LAST_VERSION: i32 = 40;

/// Where a comment is in the list of them, or `None` for no comment.
pub type Comment = Option<usize>;

pub struct MatchHeader {
    pub players: [String; 2],
    pub length: i32,
    pub variation: i32,
    pub has_crawford_rule: bool,
    pub jacoby: bool,
    pub beavers: bool,
    /// How often the cube may be turned.
    pub most_doublings: i32,
    pub date: Option<PrimitiveDateTime>,
    pub event: String,
    pub site: String,
    pub round: String,
    pub transcriber: String,
    pub comments: [Comment; 2],
    version: i32,
}

pub struct GameHeader {
    pub score: [i32; 2],
    pub is_crawford_game: bool,
    /// The board at the start, seen by the first player.
    pub board: Option<Board>,
    /// They are not counted in the cubes of the game's turns.
    pub automatic_doubles: i32,
    pub comments: [Comment; 2],
}

/// The position before a turn.
pub struct Situation {
    pub player: Option<Player>,
    /// Seen by the first player, whoever is on roll.
    pub counts: [i8; 26],
    /// How often the cube has been turned: positive if the first player owns it.
    pub cube: i32,
}

/// The chance to double, which comes before almost every roll.
pub struct CubeTurn {
    pub before: Situation,
    pub is_doubled: bool,
    /// The answers to the double, a beaver and a raccoon: 0 passes, 1 takes and 2 redoubles.
    pub answers: [i32; 3],
    pub analysis: Option<XgCube>,
    pub comment: Comment,
}

pub struct CheckerTurn {
    pub before: Situation,
    pub dice: Option<Dice>,
    /// The board after the play, seen by the player who made it. `None` if it was not played.
    pub result: Option<Board>,
    pub candidates: Vec<Reached>,
    pub comment: Comment,
}

pub struct GameFooter {
    pub score: [i32; 2],
    pub winner: Option<Player>,
    pub points: i32,
}

/// An entry after the match's header.
pub enum Entry {
    GameHeader(GameHeader),
    Cube(CubeTurn),
    Checkers(CheckerTurn),
    GameFooter(GameFooter),
    /// The match's footer, which repeats the score, or a kind that XG does not use.
    Unneeded,
}

const KIND_AT: usize = 8;

impl MatchHeader {
    pub fn parse(entry: &[u8; ENTRY_BYTES]) -> Result<MatchHeader, String> {
        let fields = Fields(entry);
        if fields.byte(KIND_AT) != 0 {
            return Err("it does not start with a match's header".into());
        }
        let version = fields.integer(552);
        if version > LAST_VERSION {
            return Err(format!(
                "its version, {version}, is newer than {LAST_VERSION}"
            ));
        }

        // Every text is there in the system's encoding, and in newer files in Unicode too.
        let text = |narrow_at, capacity, wide_at| match wide_string(fields, wide_at) {
            wide if version >= UNICODE_VERSION && !wide.is_empty() => wide,
            _ => oihan_files::decode(fields.short_string(narrow_at, capacity)).into_owned(),
        };

        Ok(MatchHeader {
            players: [text(9, 40, 880), text(50, 40, 1138)],
            length: fields.integer(92),
            variation: fields.integer(96),
            has_crawford_rule: fields.flag(100),
            jacoby: fields.flag(101),
            beavers: fields.flag(102),
            most_doublings: fields.integer(612),
            date: date(fields.double(128)),
            event: text(136, 128, 622),
            site: text(283, 128, 1396),
            round: text(417, 128, 1654),
            transcriber: match version {
                TRANSCRIBER_VERSION.. => wide_string(fields, 1960),
                _ => String::new(),
            },
            comments: [comment(fields, 576), comment(fields, 580)],
            version,
        })
    }
}

impl Entry {
    pub fn parse(entry: &[u8; ENTRY_BYTES], header: &MatchHeader) -> Result<Entry, String> {
        let fields = Fields(entry);
        Ok(match fields.byte(KIND_AT) {
            1 => Entry::GameHeader(game_header(fields, header.version)),
            2 => Entry::Cube(cube_turn(fields)),
            3 => Entry::Checkers(checker_turn(fields)),
            4 => Entry::GameFooter(GameFooter {
                score: [fields.integer(12), fields.integer(16)],
                winner: player(fields, 24),
                points: fields.integer(28),
            }),
            5..=7 => Entry::Unneeded,
            kind => return Err(format!("an entry of kind {kind} cannot stand here")),
        })
    }
}

fn game_header(fields: Fields, version: i32) -> GameHeader {
    GameHeader {
        score: [fields.integer(12), fields.integer(16)],
        is_crawford_game: fields.flag(20),
        board: Board::from_counts(fields.counts(21)).ok(),
        automatic_doubles: match version {
            AUTOMATIC_DOUBLES_VERSION.. => fields.integer(64),
            _ => 0,
        },
        comments: [comment(fields, 56), comment(fields, 60)],
    }
}

fn cube_turn(fields: Fields) -> CubeTurn {
    CubeTurn {
        before: Situation {
            player: player(fields, 12),
            counts: fields.counts(36),
            cube: fields.integer(32),
        },
        is_doubled: fields.integer(16) == 1,
        answers: [20, 24, 28].map(|at| fields.integer(at)),
        analysis: analysis::cube(fields),
        comment: comment(fields, 292),
    }
}

fn checker_turn(fields: Fields) -> CheckerTurn {
    let die = |at| u8::try_from(fields.integer(at)).unwrap_or(0);
    let is_played = fields.flag(2308);

    CheckerTurn {
        before: Situation {
            player: player(fields, 64),
            counts: fields.counts(9),
            cube: fields.integer(108),
        },
        dice: Dice::new(die(100), die(104)).ok(),
        result: Board::from_counts(fields.counts(35))
            .ok()
            .filter(|_| is_played),
        candidates: analysis::candidates(fields),
        comment: comment(fields, 2524),
    }
}

fn player(fields: Fields, at: usize) -> Option<Player> {
    match fields.integer(at) {
        1 => Some(Player::Zero),
        -1 => Some(Player::One),
        _ => None,
    }
}

fn comment(fields: Fields, at: usize) -> Comment {
    fields.integer(at).try_into().ok()
}

/// Up to 128 units of UTF-16, ended by a zero.
fn wide_string(fields: Fields, at: usize) -> String {
    let units = (0..128).map(|index| u16::from_le_bytes(fields.array(at + 2 * index)));
    let units: Vec<u16> = units.take_while(|&unit| unit != 0).collect();
    String::from_utf16_lossy(&units)
}

/// Delphi counts days, with a fraction, from 30 December 1899. Day 0 stands for no date.
fn date(days: f64) -> Option<PrimitiveDateTime> {
    let epoch = Date::from_calendar_date(1899, Month::December, 30).ok()?;
    let seconds = (days * Duration::DAY.as_seconds_f64()).round();
    let elapsed = Duration::checked_seconds_f64(seconds).filter(|_| days >= 1.0)?;
    epoch.midnight().checked_add(elapsed)
}
