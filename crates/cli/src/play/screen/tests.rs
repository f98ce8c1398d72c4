//! Both games, played on ratatui's test backend with the keys and clicks that a person would use.

use std::fs;

use clap::Parser;
use oihan::backgammon::{Match, Position};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position as Cell;
use tempfile::TempDir;

use super::Screen;
use crate::Command;
use crate::play::game::BOARD;
use crate::play::session::Session;

/// A game on a screen, saving to a folder of its own.
struct Sitting {
    session: Session,
    typed: String,
    terminal: Terminal<TestBackend>,
    folder: TempDir,
}

impl Sitting {
    /// Starts `oihan play` with these arguments, in a window of 80 by 24.
    fn new(arguments: &[&str]) -> Sitting {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("saved");
        let start = ["oihan", "play", "--save", path.to_str().unwrap()];
        let Command::Play(options) = Command::parse_from([&start, arguments].concat()) else {
            unreachable!("the subcommand is `play`");
        };

        let mut sitting = Sitting {
            session: options.start().unwrap(),
            typed: String::new(),
            terminal: Terminal::new(TestBackend::new(80, 24)).unwrap(),
            folder,
        };
        sitting.send(Event::FocusGained);
        sitting
    }

    /// Handles an event, lets the computer move, and draws the screen.
    fn send(&mut self, event: Event) {
        let mut screen = Screen::new(&mut self.session);
        screen.typed = std::mem::take(&mut self.typed);

        screen.handle(event);
        while screen.session.advance().unwrap() {}
        self.terminal.draw(|frame| screen.draw(frame)).unwrap();

        self.typed = screen.typed;
    }

    fn press(&mut self, key: KeyCode) {
        self.send(Event::Key(key.into()));
    }

    fn press_control(&mut self, letter: char) {
        let key = KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL);
        self.send(Event::Key(key));
    }

    fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' => self.press(KeyCode::Enter),
                _ => self.press(KeyCode::Char(character)),
            }
        }
    }

    fn click(&mut self, button: MouseButton, cell: Cell) {
        self.send(Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(button),
            column: cell.x,
            row: cell.y,
            modifiers: KeyModifiers::NONE,
        }));
    }

    fn buffer(&self) -> &Buffer {
        self.terminal.backend().buffer()
    }

    /// The text of a row, between two columns.
    fn text(&self, y: u16, columns: std::ops::Range<u16>) -> String {
        let text: String = columns.map(|x| self.buffer()[(x, y)].symbol()).collect();
        text.trim_end().to_owned()
    }

    fn board_row(&self, y: u16) -> String {
        self.text(y, 0..BOARD.width)
    }

    /// Everything but the board, as one run of words, whichever way its lines were wrapped.
    fn words(&self) -> String {
        let area = self.buffer().area;
        let mut text = String::new();
        for y in 0..area.height {
            let left = if y < BOARD.height { BOARD.width } else { 0 };
            text += &self.text(y, left..area.width);
            text.push(' ');
        }
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn assert_says(&self, wanted: &str) {
        let words = self.words();
        assert!(words.contains(wanted), "no {wanted:?} in {words:?}");
    }

    fn saved(&self) -> String {
        fs::read_to_string(self.folder.path().join("saved")).unwrap()
    }

    /// The turns of the saved backgammon game. A roll that is yet to be played is one.
    fn turns_saved(&self) -> usize {
        let record: Match = self.saved().parse().unwrap();
        record.games[0].turns.len()
    }
}

// Cells inside two squares, when White is at the bottom.
const E2: Cell = Cell::new(26, 13);
const E3: Cell = Cell::new(26, 11);

#[test]
fn baso_starts_with_the_persons_side_nearest() {
    let white = Sitting::new(&["baso", "--level", "1"]);
    assert_eq!(
        white.board_row(15),
        "  1   S    R    W    B    B    W    R    S"
    );
    assert_eq!(
        white.board_row(17),
        "      a    b    c    d    e    f    g    h"
    );
    white.assert_says("Black: oihan level 1, 8 pawns");
    white.assert_says("White to move.");

    let black = Sitting::new(&["baso", "--level", "1", "--black"]);
    assert_eq!(
        black.board_row(15),
        "  8   s    r    w    b    b    w    r    s"
    );
    assert_eq!(
        black.board_row(17),
        "      h    g    f    e    d    c    b    a"
    );
    black.assert_says("Black to move.");
}

#[test]
fn a_typed_square_shows_its_targets_and_a_second_makes_the_move() {
    let mut sitting = Sitting::new(&["baso", "--two-players"]);

    sitting.type_text("e2");
    assert_eq!(sitting.board_row(11), "  3                       +");
    sitting.assert_says("> e2");

    sitting.type_text("e3");
    assert_eq!(sitting.board_row(11), "  3                       P");
    sitting.assert_says("1. White e2e3");
    assert!(sitting.saved().contains("1. e2e3"));
}

#[test]
fn baso_moves_are_made_by_clicks_and_by_arrows() {
    let mut sitting = Sitting::new(&["baso", "--two-players"]);

    sitting.click(MouseButton::Left, E2);
    sitting.click(MouseButton::Left, E3);
    sitting.assert_says("1. White e2e3");

    // From e2, three steps down come round the edge to e7.
    for key in [KeyCode::Down, KeyCode::Down, KeyCode::Down, KeyCode::Tab] {
        sitting.press(key);
    }
    sitting.press(KeyCode::Down);
    sitting.press(KeyCode::Tab);
    sitting.assert_says("1. Black e7e6");
}

#[test]
fn an_illegal_move_says_why_and_undo_takes_back_the_reply_too() {
    let mut sitting = Sitting::new(&["baso", "--level", "1", "--seed", "1"]);

    sitting.type_text("e2e4");
    sitting.assert_says("one step");

    sitting.type_text("e2e3");
    sitting.assert_says("1. Black");

    sitting.press_control('u');
    sitting.assert_says("Taken back.");
    assert!(!sitting.saved().contains("1. "));
}

#[test]
fn a_promotion_waits_for_its_letter() {
    let fen = "7p/P7/8/8/8/8/8/P7 w";
    let mut sitting = Sitting::new(&["baso", "--two-players", "--fen", fen]);

    sitting.type_text("a7a8");
    sitting.assert_says("> a7a8");

    sitting.type_text("w");
    sitting.assert_says("1. White a7a8w");
}

#[test]
fn a_capture_rings_the_bell_unless_it_is_off() {
    let arguments = ["baso", "--two-players", "--fen", "7p/8/8/7S/8/8/8/P7 w"];

    let mut loud = Sitting::new(&arguments);
    loud.type_text("h5h8");
    loud.assert_says("White wins (no pawns). Type undo or quit.");
    assert!(loud.session.take_bell());

    let mut quiet = Sitting::new(&arguments);
    quiet.press_control('b');
    quiet.type_text("h5h8");
    assert!(!quiet.session.take_bell());
}

#[test]
fn escape_and_backspace_edit_the_entry_and_control_q_quits() {
    let mut sitting = Sitting::new(&["baso"]);

    sitting.type_text("e2x");
    sitting.press(KeyCode::Backspace);
    assert_eq!(sitting.typed, "e2");
    sitting.press(KeyCode::Esc);
    assert_eq!(sitting.typed, "");

    assert!(!sitting.session.has_quit);
    sitting.press_control('q');
    assert!(sitting.session.has_quit);
}

#[test]
fn a_small_window_asks_for_more_room() {
    let mut sitting = Sitting::new(&["backgammon"]);

    sitting.terminal.backend_mut().resize(40, 10);
    sitting.send(Event::Resize(40, 10));
    assert_eq!(
        sitting.text(0, 0..40),
        "The window needs 70 columns and 23 rows."
    );
}

/// A game in which the first player starts with 3-1.
fn opening_three_one(more_arguments: &[&str]) -> Sitting {
    let arguments = ["backgammon", "--two-players", "--seed", "22"];
    Sitting::new(&[&arguments, more_arguments].concat())
}

// Cells inside two points of the nearer side.
const EIGHT_POINT: Cell = Cell::new(14, 16);
const SIX_POINT: Cell = Cell::new(23, 16);

#[test]
fn backgammon_shows_the_board_the_dice_and_the_score() {
    let sitting = opening_three_one(&["--length", "5"]);

    assert_eq!(
        sitting.board_row(2),
        " (X)         (O)      (O)            (X)  0 off"
    );
    assert_eq!(
        sitting.board_row(9),
        "                         3   1             1"
    );
    assert_eq!(
        sitting.board_row(17),
        " 12 11 10  9  8  7     6  5  4  3  2  1"
    );
    sitting.assert_says("Match to 5 X Player 1: 167 pips, score 0");
    sitting.assert_says("Player 1 to play 3-1");
}

#[test]
fn a_letter_lights_its_targets_and_a_die_makes_the_step() {
    let mut sitting = opening_three_one(&[]);
    let ground_of_five_point = |sitting: &Sitting| sitting.buffer()[(26, 10)].bg;
    let unlit = ground_of_five_point(&sitting);

    sitting.type_text("h");
    assert_ne!(ground_of_five_point(&sitting), unlit);

    sitting.type_text("3");
    sitting.assert_says("Player 1 to play 1:");

    sitting.type_text("f1");
    sitting.assert_says("Player 1 31: 8/5 6/5");
    assert!(sitting.saved().contains("31: 8/5 6/5"));
}

#[test]
fn the_left_button_plays_the_higher_die_and_the_right_the_lower() {
    let mut sitting = opening_three_one(&[]);

    sitting.click(MouseButton::Right, SIX_POINT);
    sitting.assert_says("Player 1 to play 3:");

    sitting.press_control('u');
    sitting.click(MouseButton::Left, EIGHT_POINT);
    sitting.click(MouseButton::Left, SIX_POINT);
    sitting.assert_says("Player 1 31: 8/5 6/5");
}

#[test]
fn a_blunder_gets_a_warning_and_undo_keeps_the_dice() {
    let mut sitting = opening_three_one(&[]);

    sitting.type_text("6/2\n");
    sitting.assert_says("Better was 8/5 6/5");

    sitting.press_control('u');
    sitting.assert_says("Player 1 to play 3-1");

    sitting.type_text("?");
    sitting.assert_says("Hint: 8/5 6/5");
}

#[test]
fn the_opponents_dice_stay_hidden_until_a_blunder_is_confirmed() {
    let mut sitting = Sitting::new(&["backgammon", "--seed", "22"]);

    sitting.type_text("6/2\n");
    sitting.assert_says("press Enter to play on");
    assert_eq!(sitting.turns_saved(), 1);

    sitting.type_text("\n");
    sitting.assert_says("Player to play");
    assert_eq!(sitting.turns_saved(), 3);
}

#[test]
fn the_screen_shows_the_positions_id() {
    let mut sitting = opening_three_one(&["--cube"]);
    let id_row = |sitting: &Sitting| sitting.text(BOARD.height, 0..80);

    let shown: Position = id_row(&sitting).parse().unwrap();
    assert_eq!(shown.dice(), "31".parse().ok());

    sitting.type_text("8/5 6/5\n");
    let after: Position = id_row(&sitting).parse().unwrap();
    assert_eq!(after, shown.after_notation("8/5 6/5").unwrap());
}

#[test]
fn a_passed_double_ends_the_game_and_next_starts_another() {
    let mut sitting = opening_three_one(&["--cube"]);

    sitting.type_text("8/5 6/5\ndouble\nbeaver\n");
    sitting.assert_says("the double needs an answer");

    sitting.type_text("pass\n");
    sitting.assert_says("Player 2 wins the game: 1 point. Type next");
    sitting.assert_says("Player 1: PR");
    sitting.assert_says("in this game, with 0 errors and 1 blunder in 2 decisions.");

    sitting.type_text("next\n");
    sitting.assert_says("Game 2");
    sitting.assert_says("O Player 2: 167 pips, score 1");
}
