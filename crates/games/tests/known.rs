//! The classics against counts and values that others have published.

use oihan_games::{Pig, Ur, named};
use oihan_search::any::{Driver, State};
use oihan_search::retrograde::DiceTable;
use oihan_search::{DiceGame, Limits};

fn perft(state: &State, depth: u32) -> usize {
    match depth {
        1 => state.actions(),
        _ => (0..state.actions())
            .map(|action| perft(&state.after(action), depth - 1))
            .sum(),
    }
}

fn solved(game: &str, position: Option<&str>) -> f64 {
    let game = named(game).unwrap();
    let board = match position {
        Some(text) => game.board_at(game.parse_position(text).unwrap()),
        None => game.board(),
    };

    let mut solver = game.engine(Driver::Solve(Default::default())).unwrap();
    let analysis = solver.think(&board, &Limits::new(), 1, &mut |_| Ok(()));
    analysis.unwrap().value.unwrap()
}

/// The first player's chance, and the number of positions.
fn solved_with_dice<G: DiceGame>(game: &G, start: G::Position) -> (f64, usize) {
    let table = DiceTable::build(
        game,
        [start.clone()],
        &Default::default(),
        &Limits::new(),
        |_| {},
    );
    let table = table.unwrap();
    (0.5 + 0.5 * table.get(game, &start).unwrap(), table.len())
}

#[test]
fn the_first_moves_are_counted_rightly() {
    for (game, depth, lines) in [("othello", 7, 55_092), ("connect-four", 7, 823_536)] {
        assert_eq!(perft(named(game).unwrap().start(), depth), lines, "{game}");
    }
}

#[test]
fn a_wipeout_at_othello_wins_the_empty_squares_too() {
    assert_eq!(solved("othello", Some("e6 f4 e3 f6 g5 d6 e7 f5 c5")), -64.0);
}

#[test]
fn hints_change_no_value() {
    let columns = "44444412333325555122";
    assert_eq!(
        solved("connect4:margins=true", Some(columns)),
        solved("connect4:margins=true,hints=false", Some(columns))
    );
}

#[test]
fn ur_with_two_pieces_has_its_known_value() {
    let ur = Ur::new(2).unwrap();
    let (chance, positions) = solved_with_dice(&ur, ur.start());
    assert!((chance - 0.518_572_907_5).abs() < 5e-7, "{chance}");
    assert_eq!(positions, 12_990);
}

#[test]
fn the_whole_of_ur_has_its_known_size() {
    assert_eq!(Ur::default().numbering().unwrap().count(), 137_892_016);
}

#[test]
fn pig_has_its_known_value() {
    let pig = Pig::default();
    let (chance, positions) = solved_with_dice(&pig, pig.start());
    assert!((chance - 0.5306).abs() < 5e-5, "{chance}");
    assert_eq!(positions, 505_000);
}

#[test]
fn hints_change_no_value_at_othello() {
    let mut rng = fastrand::Rng::with_seed(1);
    for plies in (45..59).cycle().take(70) {
        let mut state = named("othello").unwrap().start().clone();
        for _ in 0..plies {
            if state.final_score().is_none() {
                state = state.after(rng.usize(..state.actions()));
            }
        }

        let text = state.to_string();
        let [hinted, plain] = ["othello", "othello:hints=false"].map(|it| solved(it, Some(&text)));
        assert_eq!(hinted, plain, "{text}");
    }
}

#[test]
fn othello_keeps_to_limits_far_from_its_end() {
    let game = named("othello").unwrap();
    for limits in [Limits::new().nodes(1000), Limits::new().depth(4)] {
        let mut solver = game.engine(Driver::Solve(Default::default())).unwrap();
        let analysis = solver
            .think(&game.board(), &limits, 1, &mut |_| Ok(()))
            .unwrap();
        assert!(!analysis.proved && analysis.nodes <= 1000, "{analysis:?}");
    }
}

#[test]
fn a_wrong_name_or_option_is_named() {
    for (text, cause) in [
        ("go", "none of the games"),
        ("ur:pieces=8", "from 1 to 7"),
        ("pig:goal=x", "goal cannot be"),
        ("othello:seeds=2", "no option"),
    ] {
        assert!(named(text).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn an_impossible_position_is_refused() {
    let floating = format!("X{}", "-".repeat(41));
    for (game, text, cause) in [
        ("connect4", "1111111", "move 7"),
        ("connect4", "12121212", "after the end"),
        ("connect4", &floating, "above an empty cell"),
        ("othello", "f5f5", "move 2"),
        ("breakthrough", "P7/p7/8/8/8/8/8/8 w", "won already"),
        ("kalah", "9,9,9,9,9,9,0 0,0,0,0,0,1,0 S", "only 48"),
        ("ur:pieces=1", "6 6 L", "shared square"),
        ("pig", "90 0 10 1", "goal already"),
    ] {
        let why = named(game).unwrap().parse_position(text).unwrap_err();
        assert!(why.to_string().contains(cause), "{why}");
    }
}
