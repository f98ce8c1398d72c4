//! eXtreme Gammon's `; Set Pos=BOARD/N`. The board is an XGID's, with capitals for the left-hand
//! player. `N` is 0 for a cube in the centre; otherwise the cube is on 2 to the power of `N`, which
//! is negative if the left-hand player owns it.

use oihan_backgammon::{Board, Cube, Player, Position};
use oihan_files::{is_blank, quoted};

/// A board and a cube as they would be with [`Player::Zero`] on the left.
#[derive(Clone, Copy)]
pub struct SetPosition {
    pub board: Board,
    pub cube: Cube,
}

impl SetPosition {
    /// Reads a line without its `;`. It is `None` for a line that is something else.
    pub fn parse(text: &str) -> Result<Option<SetPosition>, String> {
        let Some((command, value)) = text.split_once(['=', ':']) else {
            return Ok(None);
        };
        let command = command.replace(is_blank, "").to_ascii_lowercase();
        if command != "setpos" && command != "setposition" {
            return Ok(None);
        }

        let (board, cube) = value.split_once('/').unwrap_or((value, "0"));
        let board = Board::from_xgid_field(board.trim())
            .map_err(|error| format!("the set position cannot be read: {error}"))?;
        let Some(cube) = cube.trim().parse().ok().and_then(signed_cube) else {
            return Err(format!(
                "{} is not the cube of a set position",
                quoted(cube)
            ));
        };
        Ok(Some(SetPosition { board, cube }))
    }

    /// The same line in a game that has the players in each other's columns.
    pub fn mirrored(self) -> SetPosition {
        let owner = self.cube.owner().map(Player::other);
        SetPosition {
            board: self.board.flipped(),
            cube: Cube::new(self.cube.value(), owner).unwrap_or(self.cube),
        }
    }
}

fn signed_cube(doublings: i32) -> Option<Cube> {
    let owner = match doublings {
        0 => None,
        ..0 => Some(Player::Zero),
        1.. => Some(Player::One),
    };
    Cube::new(1u32.checked_shl(doublings.unsigned_abs())?, owner).ok()
}

/// The line for a position, unless its cube is one that the line cannot hold.
pub fn write(position: &Position) -> Option<String> {
    let cube = position.stakes().cube();
    let mut doublings = cube.value().ilog2() as i32;
    if cube.owner() == Some(Player::Zero) {
        doublings = -doublings;
    }

    let board = position.board_seen_by(Player::Zero).xgid_field();
    (signed_cube(doublings) == Some(cube)).then(|| format!("; Set Pos={board}/{doublings}"))
}
