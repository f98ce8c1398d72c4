//! Games behind the types of `any`, with dice and without.

use oihan_search::any::{AnyGame, Board, Driver};
use oihan_search::{DiceGame, Error, Game, Limits, List, Notation, Outcome, WithDice};

/// A token goes round a ring of four cells, or leaves it from the last and wins.
#[derive(Clone)]
struct Ring;

const OUT: u8 = 4;

impl Game for Ring {
    type Position = u8;
    type Move = u8;

    fn moves(&self, &cell: &u8, moves: &mut Vec<u8>) {
        moves.push((cell + 1) % OUT);
        moves.extend((cell == 3).then_some(OUT));
    }

    fn play(&self, _: &u8, cell: u8) -> u8 {
        cell
    }

    fn outcome(&self, &cell: &u8) -> Option<Outcome> {
        (cell == OUT).then_some(Outcome::Loss)
    }

    fn key(&self, &cell: &u8) -> u64 {
        cell.into()
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        Some(2)
    }
}

impl Notation for Ring {
    fn write_move(&self, _: &u8, cell: u8) -> String {
        format!("c{cell}")
    }

    fn write_position(&self, cell: &u8) -> String {
        cell.to_string()
    }

    fn parse_position(&self, text: &str) -> Result<u8, String> {
        text.parse().map_err(|_| "expected a cell".into())
    }

    fn player_to_move(&self, cell: &u8) -> Option<usize> {
        Some(usize::from(cell % 2))
    }
}

/// Roll a die of three faces, and take up to that many stones; whoever takes the last wins.
#[derive(Clone)]
struct DiceStones;

impl DiceGame for DiceStones {
    type Position = u8;
    type Roll = u8;
    type Move = u8;

    fn rolls(&self, _: &u8, rolls: &mut List<(u8, f64)>) {
        rolls.extend((1..=3).map(|die| (die, 1.0)));
    }

    fn moves(&self, &left: &u8, die: u8, moves: &mut List<u8>) {
        moves.extend(1..=left.min(die));
    }

    fn play(&self, left: &u8, taken: u8) -> u8 {
        left - taken
    }

    fn outcome(&self, &left: &u8) -> Option<Outcome> {
        (left == 0).then_some(Outcome::Loss)
    }

    fn key(&self, &left: &u8) -> u64 {
        left.into()
    }
}

impl Notation<WithDice> for DiceStones {
    fn write_move(&self, _: &u8, taken: u8) -> String {
        format!("-{taken}")
    }

    fn write_position(&self, left: &u8) -> String {
        left.to_string()
    }

    fn parse_position(&self, text: &str) -> Result<u8, String> {
        text.parse().map_err(|_| "expected a number".into())
    }
}

fn ring() -> AnyGame {
    AnyGame::new("Ring", Ring, 0, |_: &u8| 0)
}

fn best_word(board: &Board, driver: Driver) -> Result<String, Error> {
    let limits = Limits::new().nodes(1000);
    let mut engine = board.game().engine(driver)?;
    let analysis = engine.think(board, &limits, 1, &mut |_| Ok(()))?;
    Ok(board.state().write(analysis.best_action().unwrap()))
}

#[test]
fn a_transcript_is_read_back() {
    let board = ring().parse_transcript("fen 1 moves c2 C3 c4").unwrap();
    assert_eq!(board.transcript(), "fen 1 moves c2 c3 c4");
    assert_eq!(board.ending().unwrap().winner(), Some(1));
}

#[test]
fn a_repetition_draws_until_it_is_taken_back() {
    let mut board = ring()
        .parse_transcript("startpos moves c1 c2 c3 c0")
        .unwrap();
    assert_eq!(board.ending().unwrap().reason, "repetition");

    board.pop();
    assert_eq!((board.ending(), board.earlier()), (None, &[0, 1, 2][..]));
}

#[test]
fn wrong_words_are_named() {
    let why = |text| ring().parse_transcript(text).unwrap_err().to_string();
    assert!(why("fen 3 moves c9").ends_with("\"c9\"; the moves are c0 c4"));
    assert_eq!(why("fen x"), "expected a cell");
    assert_eq!(why("fen 4 moves c1"), "the game is over");
}

#[test]
fn every_driver_finds_the_win() {
    let board = ring().parse_transcript("startpos moves c1 c2 c3").unwrap();
    for driver in [
        Driver::default(),
        Driver::AlphaBeta(Default::default()),
        Driver::Solve(Default::default()),
        Driver::Mcts(Default::default()),
    ] {
        assert_eq!(best_word(&board, driver).unwrap(), "c4");
    }
    assert!(best_word(&board, Driver::Expectiminimax(Default::default())).is_err());
}

#[test]
fn rolls_are_actions_too() {
    let game = AnyGame::from_rules("Dice stones", DiceStones, 4);
    let mut board = game.parse_transcript("startpos moves 2 -1").unwrap();
    assert_eq!(board.state().roll_weights(), [1.0; 3]);

    board.push_word("3").unwrap();
    assert_eq!((board.state().player(), board.earlier()), (1, &[4][..]));
    for driver in [
        Driver::default(),
        Driver::Expectiminimax(Default::default()),
    ] {
        assert_eq!(best_word(&board, driver).unwrap(), "-3");
    }
}

#[test]
fn an_error_of_progress_comes_out_of_every_driver() {
    let dice_game = AnyGame::from_rules("Dice stones", DiceStones, 9);
    let rolled = dice_game.parse_transcript("startpos moves 2").unwrap();

    for (board, driver) in [
        (ring().board(), Driver::AlphaBeta(Default::default())),
        (ring().board(), Driver::Solve(Default::default())),
        (ring().board(), Driver::Mcts(Default::default())),
        (rolled, Driver::Expectiminimax(Default::default())),
    ] {
        let full = Error::callback("the disk is full");
        let mut engine = board.game().engine(driver).unwrap();
        let found = engine.think(&board, &Limits::new(), 1, &mut |_| Err(full.clone()));
        assert_eq!(found, Err(full));
    }
}
