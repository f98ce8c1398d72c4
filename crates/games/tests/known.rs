//! The classics against counts and values that others have published.

use std::collections::HashMap;

use oihan_games::named;
use oihan_search::Limits;
use oihan_search::any::{Driver, State};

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

/// The first player's chance in a game with dice, by value iteration.
fn solved_with_dice(game: &str) -> f64 {
    let mut states = vec![named(game).unwrap().start().clone()];
    let mut numbers = HashMap::from([(states[0].key(), 0)]);
    let mut turns = Vec::new();

    while let Some(state) = states.get(turns.len()).cloned() {
        let mut follow = |rolled: &State, action| {
            let child = rolled.after(action);
            let sign = if child.player() == state.player() {
                1.0
            } else {
                -1.0
            };
            let number = *numbers.entry(child.key()).or_insert(states.len());
            states.extend((number == states.len()).then_some(child));
            (number, sign)
        };

        let mut rolls: Vec<(f64, Vec<(usize, f64)>)> = Vec::new();
        for (roll, weight) in state.roll_weights().into_iter().enumerate() {
            let rolled = state.after(roll);
            let children = (0..rolled.actions()).map(|action| follow(&rolled, action));
            rolls.push((weight, children.collect()));
        }
        turns.push(rolls);
    }

    let mut values = vec![-1.0; states.len()];
    for _ in 0..200 {
        for (number, rolls) in turns
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, it)| !it.is_empty())
        {
            let mut sum = 0.0;
            for (weight, children) in rolls {
                let each = children.iter().map(|&(child, sign)| sign * values[child]);
                sum += weight * each.fold(-1.0, f64::max);
            }
            values[number] = sum / rolls.iter().map(|(weight, _)| weight).sum::<f64>();
        }
    }
    (1.0 + values[0]) / 2.0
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
    let chance = solved_with_dice("ur:pieces=2");
    assert!((chance - 0.518_572_907_5).abs() < 1e-9, "{chance}");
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
