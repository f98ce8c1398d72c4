//! Finding IDs in prose. They are known by their shape, so the language around them does not
//! matter. A label only makes a damaged ID an error, where it would otherwise pass for a word.

use oihan_text::{is_blank, numbered_lines, quoted, trimmed};

use super::cut;
use crate::gnubg_id::{is_base64, is_match_id, parse_match_id, recognise_position_id};
use crate::xgid::{self, BOARD_CHARACTERS};
use crate::{Board, Error, Position, ogid, snowie};

/// After a label or in a list, a shorter word than this is prose, as in `Position ID: none`.
const SHORTEST_DAMAGED_ID: usize = 11;

/// How far from the right length an XGID's board may be, and still be known as a damaged one.
const MOST_CHARACTERS_LOST: usize = 6;

/// The labels of a position ID, in lower case.
const POSITION_LABELS: [&str; 4] = ["position id", "gnuid", "gnubgid", "gnubg id"];

/// How much of a position an ID holds, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Board,
    GnubgId,
    Xgid,
}

pub struct Found {
    pub position: Position,
    pub detail: Detail,
}

/// A whole position, or one half of a GNU Backgammon ID.
enum Id<'a> {
    Whole(Position, Detail),
    Board(Board),
    Match(&'a str),
}

/// A stretch of the text, with all that comes before it and all from its start on.
#[derive(Clone, Copy)]
struct Word<'a> {
    before: &'a str,
    text: &'a str,
    onwards: &'a str,
}

impl<'a> Word<'a> {
    /// The longest stretches within this one whose characters all belong.
    fn split(self, whole: &'a str, belongs: fn(char) -> bool) -> impl Iterator<Item = Word<'a>> {
        let end = self.before.len() + self.text.len();
        let mut searched = self.before.len();

        std::iter::from_fn(move || {
            let start = searched + whole[searched..end].find(belongs)?;
            let length = whole[start..end].find(|c| !belongs(c));
            searched = length.map_or(end, |length| start + length);
            Some(Word {
                before: &whole[..start],
                text: &whole[start..searched],
                onwards: &whole[start..],
            })
        })
    }

    /// Whether it has only blanks, or the ends of the text, on both sides.
    fn stands_alone(&self) -> bool {
        let before = self.before.chars().next_back();
        let after = self.onwards[self.text.len()..].chars().next();
        before.is_none_or(is_blank) && after.is_none_or(is_blank)
    }

    /// Whether it comes just after `label` and a colon or an equals sign.
    fn has_label(&self, label: &str) -> bool {
        let before = self.before.trim_end_matches(is_blank);
        let Some(before) = before.strip_suffix([':', '=']) else {
            return false;
        };

        let before = before.trim_end_matches(is_blank).as_bytes();
        let start = before.len().saturating_sub(label.len());
        before[start..].eq_ignore_ascii_case(label.as_bytes())
    }
}

pub fn positions(text: &str) -> Result<Vec<Found>, Error> {
    let mut found = Vec::new();
    let mut ids = ids(text)?.into_iter().peekable();

    while let Some(id) = ids.next() {
        // The two halves of a GNU Backgammon ID may come in either order.
        let other_half = ids.next_if(|next| {
            matches!(
                (&id, next),
                (Id::Board(_), Id::Match(_)) | (Id::Match(_), Id::Board(_))
            )
        });
        found.push(join(id, other_half)?);
    }
    Ok(found)
}

fn join(id: Id, other_half: Option<Id>) -> Result<Found, Error> {
    let found = |position, detail| Ok(Found { position, detail });

    match (id, other_half) {
        (Id::Board(board), Some(Id::Match(state))) | (Id::Match(state), Some(Id::Board(board))) => {
            found(parse_match_id(board, state)?, Detail::GnubgId)
        }
        (Id::Whole(position, detail), _) => found(position, detail),
        (Id::Board(board), _) => found(board.into(), Detail::Board),
        (Id::Match(state), _) => Err(Error::InvalidId(format!(
            "the match ID {} has no whole position ID beside it",
            quoted(state)
        ))),
    }
}

fn ids(text: &str) -> Result<Vec<Id<'_>>, Error> {
    let all = Word {
        before: "",
        text,
        onwards: text,
    };
    let mut ids = Vec::new();
    let mut follows_board = false;
    let is_list = numbered_lines(text).all(|(_, line)| !trimmed(line).contains(is_blank));

    let mut read_up_to = 0;
    for stretch in all.split(text, |c| is_base64(c) || c == ':' || c == '-') {
        if stretch.before.len() < read_up_to {
            continue;
        }

        // Neither of the first two says all that an XGID does. In a match file, Snowie's text is in
        // brackets, and stands for an illegal play.
        let snowie =
            snowie::at_start(stretch.onwards).filter(|_| !stretch.before.ends_with(['(', ';']));
        let whole = if let Some(fields) = snowie {
            read_up_to = stretch.before.len() + fields.len();
            Some(Id::Whole(snowie::parse(fields)?, Detail::GnubgId))
        } else if let Some(id) = ogid::within(stretch.text) {
            Some(Id::Whole(ogid::parse(id)?, Detail::GnubgId))
        } else {
            xgid_in(stretch, text)?.map(|position| Id::Whole(position, Detail::Xgid))
        };
        if let Some(id) = whole {
            ids.push(id);
            follows_board = false;
            continue;
        }

        for word in stretch.split(text, is_base64) {
            let half = gnubg_half(word, follows_board, is_list)?;
            follows_board = matches!(half, Some(Id::Board(_)));
            ids.extend(half);
        }
    }
    Ok(ids)
}

fn xgid_in(stretch: Word, whole: &str) -> Result<Option<Position>, Error> {
    // A label or a web address may be joined to the front.
    for field in stretch.split(whole, |c| c != ':' && c != '/') {
        if is_xgid_board(field) {
            return xgid::parse(&cut::xgid_at_start(field.onwards)?).map(Some);
        }

        // The damage may be a character that ended the stretch, such as a word processor's dash.
        if field.text.contains('-') && field.has_label("xgid") {
            let fields = field.onwards.split(is_blank).next().unwrap_or("");
            return xgid::parse(fields).map(Some);
        }
    }
    Ok(None)
}

/// A board that has lost or gained a few characters counts too, so that it is not passed over.
fn is_xgid_board(field: Word) -> bool {
    let has_length = field.text.len().abs_diff(BOARD_CHARACTERS) <= MOST_CHARACTERS_LOST;
    let has_letters = field.text.chars().all(|c| xgid::count_of(c).is_some());

    let after = &field.onwards.as_bytes()[field.text.len()..];
    has_length && has_letters && matches!(after, [b':', b'0'..=b'9', ..])
}

/// `is_list` says that the text has one word to a line, and so no prose.
fn gnubg_half(word: Word<'_>, follows_board: bool, is_list: bool) -> Result<Option<Id<'_>>, Error> {
    if let Some(board) = recognise_position_id(word.text) {
        return Ok(Some(Id::Board(board)));
    }
    if is_match_id(word.text) {
        return Ok(Some(Id::Match(word.text)));
    }

    // Passing over a damaged match ID would leave its board with the wrong score and cube.
    let has_zeros = word.text.contains("AA");
    let is_labelled_board = POSITION_LABELS.iter().any(|label| word.has_label(label));
    let is_joined_to_board = follows_board && (has_zeros || word.before.ends_with(':'));
    if (is_joined_to_board && !is_labelled_board) || (has_zeros && word.has_label("match id")) {
        return Ok(Some(Id::Match(word.text)));
    }

    let is_whole_line = is_list && word.stands_alone();
    if word.text.len() >= SHORTEST_DAMAGED_ID && (is_labelled_board || is_whole_line) {
        return Ok(Some(Id::Board(Board::from_position_id(word.text)?)));
    }
    Ok(None)
}
