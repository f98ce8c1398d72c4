//! Jellyfish-style match files: `.mat` and `.txt`, with a numbered row for each two turns. A `.gam`
//! file is the same for one game, with only the names above it.
//!
//! Reading goes in steps: [`line`] tells what each line is, [`gather`] sorts the lines into games,
//! [`replay`] plays each game's entries, and [`result`] decides who won it.

mod entry;
mod gather;
mod line;
mod read;
mod replay;
mod result;
mod row;
mod rows;
mod set_position;
mod snowie;
mod write;

use oihan_backgammon::Player;

use super::agreement::{BEAVER_TAG, JACOBY_TAG};
pub(super) use line::is_match_file;
pub(super) use read::read;
pub(super) use write::{continued, descriptive_tags, write};

/// The tags that name the players, indexed by [`Player::index`].
const NAME_TAGS: [&str; 2] = ["Player 1", "Player 2"];

const CUBE_LIMIT_TAG: &str = "CubeLimit";

/// The start of a tag such as `Comment 2.7`, for a game and a turn. Turn 0 is the game itself.
const COMMENT_TAG: &str = "Comment ";

/// gnubg keeps no more of a name.
const MAX_NAME_CHARACTERS: usize = 30;

/// A name as it can stand in a score line. gnubg cannot read an empty one.
fn column_name(name: &str, player: Player) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || ":;,#)".contains(c);
    let words: Vec<&str> = name.split(is_gap).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return NAME_TAGS[player.index()].into();
    }

    let short: String = words.join(" ").chars().take(MAX_NAME_CHARACTERS).collect();
    short.trim_end().into()
}
