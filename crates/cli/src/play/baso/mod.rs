//! How Baso Xake looks, and what clicks and arrows do in it.

mod grid;
mod picture;

use oihan::any::{self, Session};
use oihan::baso::variant::{Powers, Variant};
use oihan::baso::{
    Board, Colour, DrawRules, EngineOptions, Evaluation, Move, Piece, Position, Square,
};
use oihan::{Record, baso};
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Position as Cell;

use super::any::View;
use super::log::{Log, Tone};
use crate::{Result, rules};
use grid::{Grid, Place};
use picture::Picture;

/// `board` as any game's, with an engine that has this evaluation.
pub fn with_engine(board: &Board, evaluation: Evaluation) -> Result<any::Board> {
    let game = baso::any::game(
        board.variant(),
        board.rules(),
        EngineOptions::new(evaluation),
    );
    Ok(baso::any::to_any(&game, board)?)
}

pub struct BasoView {
    draw_rules: DrawRules,
    /// Where the arrows have got to, once one has been pressed.
    cursor: Option<Place>,
}

impl BasoView {
    pub fn new(draw_rules: DrawRules) -> BasoView {
        BasoView {
            draw_rules,
            cursor: None,
        }
    }
}

fn position(session: &Session) -> &Position {
    let position = session.board().state().position();
    position.expect("the game is Baso Xake")
}

/// The last move, with the position in which it was made.
fn last_move(session: &Session) -> Option<(&Position, Move)> {
    let board = session.board();
    let (state, &action) = board.states().iter().zip(board.actions()).next_back()?;
    Some((state.position()?, state.moves::<Move>()?[action]))
}

/// A lone person's side is drawn nearest.
fn grid(session: &Session) -> Grid {
    let bottom = Colour::ALL[usize::from(session.is_computer(0))];
    Grid::new(position(session).variant().rules(), bottom)
}

/// The legal moves that start with the entry so far.
fn moves_starting_with(session: &Session, typed: &str) -> Vec<Move> {
    let typed = typed.to_lowercase();
    let legal = position(session).legal_moves().into_iter();
    let open = legal.filter(|_| !session.is_over());
    open.filter(|mv| mv.to_string().starts_with(&typed))
        .collect()
}

/// The entry after a square is picked. Picking one's own piece always starts a new move.
fn pick(position: &Position, square: Square, typed: &str) -> String {
    let is_own = position.side(position.turn()) & square.bit() != 0;

    match chosen_square(typed) {
        Some(from) if !is_own => format!("{from}{square}"),
        _ => square.to_string(),
    }
}

/// The square that an entry starts with.
fn chosen_square(typed: &str) -> Option<Square> {
    let named_by = |length| typed.get(..length)?.parse().ok();
    named_by(3).or_else(|| named_by(2))
}

impl View for BasoView {
    fn draw(&self, session: &Session, buffer: &mut Buffer, typed: &str) {
        let grid = grid(session);
        let mut picture = Picture {
            position: position(session),
            grid,
            last_move: last_move(session).map(|(_, mv)| mv),
            chosen: chosen_square(typed),
            targets: Vec::new(),
            sources: Vec::new(),
            cursor: self.cursor.and_then(|place| grid.square(place)),
        };

        let moves = moves_starting_with(session, typed);
        if let Some(chosen) = picture.chosen {
            let own_moves = moves.iter().filter(|mv| mv.from() == chosen);
            picture.targets = own_moves.map(|mv| mv.to()).collect();
        } else if !session.is_computer(picture.position.turn() as usize) {
            picture.sources = moves.iter().map(|mv| mv.from()).collect();
        }
        picture.draw(buffer);
    }

    fn id(&self, session: &Session) -> String {
        let position = position(session);
        if position.variant() == Variant::usual() {
            return position.fen();
        }
        Board::new(position.clone(), self.draw_rules).transcript()
    }

    fn status(&self, session: &Session, players: [String; 2]) -> Vec<String> {
        let position = position(session);
        let mut lines = Vec::from(players);
        for (line, colour) in lines.iter_mut().zip(Colour::ALL) {
            let pawns = position.pieces(colour, Piece::Pawn).count_ones();
            *line += &format!(", {pawns} pawns");
        }

        let powers = position.variant().rules().powers();
        if powers != Powers::default() {
            lines.push(format!("Rules: {powers}"));
        }
        lines
    }

    fn prompt(&self, session: &Session) -> String {
        let mover = position(session).turn();
        format!("{mover} to move. To promote, add s, r, w or b to the move.")
    }

    fn help(&self) -> &'static str {
        "Take all the enemy's pawns; type rules to see how. Type a move such as e2e3, click two \
         squares, or use the arrows and Tab."
    }

    fn rules(&self, session: &Session) -> Vec<String> {
        rules::sentences(position(session).variant(), self.draw_rules)
    }

    fn announce(&self, session: &Session, log: &mut Log) {
        let Some((before, mv)) = last_move(session) else {
            return;
        };

        let mut message = format!("{}. {} {mv}", before.move_number(), before.turn());
        if let Some((_, captured)) = before.piece_on(mv.to()) {
            message += &format!(", taking a {captured}");
            log.bell = true;
        }
        log.add(Tone::Plain, message);
    }

    /// An entry that could still grow into a legal move, by a promotion's letter or a rank's second
    /// digit, waits for that or for Enter. Anything else with two squares is tried at once.
    fn is_complete(&self, session: &Session, typed: &str) -> bool {
        let Ok(entered) = typed.parse::<Move>() else {
            return false;
        };
        let possible = moves_starting_with(session, typed);
        possible.iter().all(|&mv| mv == entered)
    }

    fn click(&self, session: &Session, cell: Cell, typed: &str) -> Option<String> {
        let square = grid(session).square_at(cell)?;
        Some(pick(position(session), square, typed))
    }

    fn steer(&mut self, session: &Session, key: KeyCode, typed: &str) -> Option<String> {
        let grid = grid(session);
        if key == KeyCode::Tab {
            return Some(pick(position(session), grid.square(self.cursor?)?, typed));
        }

        self.cursor = Some(grid.after(self.cursor.unwrap_or(grid.first_place()), key)?);
        None
    }

    fn record(&self, session: &Session) -> Record {
        let board = baso::any::from_any(session.board(), self.draw_rules);
        let board = board.expect("the game was played under these rules");
        session.record().with_board(board).into()
    }
}
