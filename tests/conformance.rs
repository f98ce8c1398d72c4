//! What the toolkit relies on, checked on every game that comes with it.

use oihan::backgammon::cubeless::{self, Cubeless};
use oihan::baso::variant::Variant;
use oihan::baso::{self, BasoXake, Survey};
use oihan::games::{self, Breakthrough, ConnectFour, Kalah, Othello, Pig, Ur};
use oihan::search::any::{AnyGame, Board, Driver};
use oihan::search::{CheckOptions, Limits, check, check_dice};

const GAMES_EACH: u64 = 4;

fn every_game() -> Vec<AnyGame> {
    let unusual = ["connect4:hints=false,margins=true", "ur:pieces=2"];
    let classics = games::NAMES.into_iter().chain(unusual);
    let mut all = Vec::from_iter(classics.map(|name| games::named(name).unwrap()));

    let small: Variant = "srwrs/ppppp/5/5/PPPPP/SRWRS w".parse().unwrap();
    for variant in [Variant::usual(), &small] {
        let game = baso::any::game(variant, Default::default(), Default::default());
        all.push(game);
    }
    all.push(cubeless::game());
    all
}

/// A finished game of random rolls and moves.
fn random_game(game: &AnyGame, seed: u64) -> Board {
    let mut lots = fastrand::Rng::with_seed(seed);
    let mut board = game.board();
    while board.ending().is_none() {
        board.push(lots.usize(..board.state().actions())).unwrap();
    }
    board
}

fn for_each_random_game(test: impl Fn(&AnyGame, Board)) {
    for game in every_game() {
        for seed in 0..GAMES_EACH {
            println!("{} with the seed {seed}", game.name());
            test(&game, random_game(&game, seed));
        }
    }
}

#[test]
fn the_rules_and_hints_pass_the_check() {
    let options = CheckOptions::default().games(20).nearby(2_000);
    let margins = ConnectFour {
        margins: true,
        ..ConnectFour::default()
    };

    for game in [ConnectFour::default(), margins] {
        check(&game, &game.start(), &options).unwrap();
    }
    check(&Othello::default(), &Othello::default().start(), &options).unwrap();
    check(&Breakthrough, &Breakthrough.start(), &options).unwrap();
    check(&Kalah::default(), &Kalah::default().start(), &options).unwrap();
    check(&BasoXake::default(), &Survey::default(), &options).unwrap();

    check_dice(&Ur::default(), &Ur::default().start(), &options).unwrap();
    check_dice(&Pig::default(), &Pig::default().start(), &options).unwrap();
    let few = options.games(3).nearby(200);
    check_dice(&Cubeless, &cubeless::Position::START, &few).unwrap();
}

#[test]
fn positions_are_read_as_they_are_written() {
    for_each_random_game(|game, board| {
        for state in board.states() {
            let read = game.parse_position(&state.to_string()).unwrap();
            assert_eq!(read.to_string(), state.to_string());
            assert_eq!(read.key(), state.key(), "{state}");
            assert_eq!(read.player(), state.player(), "{state}");
            assert_eq!(read.final_score(), state.final_score(), "{state}");
        }
    });
}

#[test]
fn each_action_has_a_word_of_its_own() {
    for_each_random_game(|_, board| {
        for state in board.states().iter().step_by(5) {
            for action in 0..state.actions() {
                let word = state.write(action);
                assert!(!word.contains(char::is_whitespace), "{word}");
                assert_eq!(state.parse(&word).unwrap(), action, "{word} in {state}");
            }
        }
    });
}

#[test]
fn a_transcript_gives_its_game_back() {
    for_each_random_game(|game, board| {
        let read = game.parse_transcript(&board.transcript()).unwrap();
        assert_eq!(read.actions(), board.actions());
        assert_eq!(read.ending(), board.ending());
    });
}

#[test]
fn a_cut_position_never_panics() {
    for_each_random_game(|game, board| {
        let text = board.states()[board.states().len() / 2].to_string();
        let cuts = (0..text.len()).filter_map(|end| game.parse_position(&text[..end]).ok());
        for state in cuts {
            assert_eq!(state.actions() == 0, state.final_score().is_some());
        }
        assert!(game.parse_position("é ☃").is_err());
    });
}

#[test]
fn the_engine_does_no_worse_than_a_last_move_that_wins() {
    for_each_random_game(|game, mut board| {
        let winner = board.ending().unwrap().winner();
        board.pop();

        let mut engine = game.engine(Driver::default()).unwrap();
        let limits = Limits::new().depth(u32::from(!game.has_dice()));
        let analysis = engine.think(&board, &limits, 1, &mut |_| Ok(())).unwrap();
        assert!(analysis.best_action().unwrap() < board.state().actions());
        if winner == Some(board.state().player()) {
            assert!(analysis.value.unwrap() > 0.0, "{}", board.state());
        }
    });
}
