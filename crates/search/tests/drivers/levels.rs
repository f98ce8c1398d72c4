//! Levels rise in strength, whatever the game and its driver.

use oihan_games::named;
use oihan_search::any::{AnyGame, Driver, Level};
use oihan_search::{Limits, mcts};

/// The score of the second level against the first.
fn score(game: &AnyGame, driver: &Driver, levels: [u32; 2], games: u64) -> f64 {
    let mut engines = [0, 1].map(|_| game.engine(driver.clone()).unwrap());
    let mut points = 0.0;

    for seed in 0..games {
        let first = seed as usize % 2;
        let mut board = game.board();
        while board.ending().is_none() {
            board.roll(seed).unwrap();
            let side = board.state().player() ^ first;
            let level = Level::new(levels[side]).unwrap();
            let action = level.choose(&mut engines[side], &board, seed, &Limits::new());
            board.push(action.unwrap()).unwrap();
        }
        let winner = board.ending().unwrap().winner();
        points += winner.map_or(0.5, |winner| (winner ^ first) as f64);
    }
    points / games as f64
}

#[test]
fn a_higher_level_wins_with_dice_or_without_and_with_no_evaluation() {
    let playouts = Driver::Mcts(mcts::Options::default());
    for (name, driver, levels, games) in [
        ("connect-four", Driver::default(), [1, 3], 20),
        ("connect-four", Driver::default(), [3, 6], 20),
        ("connect-four", playouts, [1, 4], 20),
        ("ur", Driver::default(), [1, 7], 40),
    ] {
        let score = score(&named(name).unwrap(), &driver, levels, games);
        assert!(score > 0.7, "{name} at {levels:?}: {score}");
    }
}

#[test]
fn the_weakest_level_varies_with_its_seed_but_takes_a_win() {
    let game = named("connect-four").unwrap();
    let choices = |position: &str| -> Vec<String> {
        let board = game.board_at(game.parse_position(position).unwrap());
        let mut engine = game.engine(Driver::default()).unwrap();
        let mut choose = |seed| Level::new(1)?.choose(&mut engine, &board, seed, &Limits::new());
        Vec::from_iter((0..20).map(|seed| board.state().write(choose(seed).unwrap())))
    };

    let varied = choices("44");
    assert!(varied.iter().any(|column| *column != varied[0]));
    assert_eq!(choices("44"), varied);
    assert_eq!(choices("454545"), ["4"; 20]);
}

#[test]
fn a_level_needs_a_move_to_choose() {
    for (name, transcript) in [("pig", "startpos"), ("connect-four", "fen 4545454")] {
        let game = named(name).unwrap();
        let board = game.parse_transcript(transcript).unwrap();
        let mut engine = game.engine(Driver::default()).unwrap();
        assert!(
            Level::MAX
                .choose(&mut engine, &board, 0, &Limits::new())
                .is_err()
        );
    }
}
