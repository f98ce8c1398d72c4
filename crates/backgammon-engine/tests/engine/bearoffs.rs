//! Bear-offs, against a plain recursion on the rules.

use std::collections::HashMap;

use oihan_backgammon::{Board, Dice, Position};
use oihan_backgammon_engine::{Engine, EngineOptions, MatchEquityTable, Settings};

use crate::support::*;

/// Finds the worth of a race to the player on roll by trying everything: points for money, and in a
/// match the chance of winning it less a half.
#[derive(Default)]
pub struct Recursion {
    table: MatchEquityTable,
    known: HashMap<Position, f64>,
}

impl Recursion {
    fn of_points(&self, position: &Position, points: i64) -> f64 {
        let chance = self
            .table
            .chance_after(position.stakes(), position.turn(), points);
        chance.map_or(points as f64, |chance| chance - 0.5)
    }

    fn of_a_pass(&self, position: &Position) -> f64 {
        self.of_points(position, position.stakes().cube().value().into())
    }

    /// A worth as the engine gives it, with a pass as 1.
    fn normalised(&self, position: &Position, worth: f64) -> f64 {
        let won = self.of_a_pass(position);
        let lost = self.of_points(position, -i64::from(position.stakes().cube().value()));
        (2.0 * worth - won - lost) / (won - lost)
    }

    fn no_double(&mut self, position: &Position) -> f64 {
        let mut total = 0.0;
        for dice in Dice::ALL {
            let mut best = f64::MIN;
            for (_, board) in position.board().plays_with_results(dice) {
                let next = Position::new(board, position.turn().other(), *position.stakes());
                best = best.max(-self.worth(&next));
            }
            total += f64::from(dice.ways()) * best;
        }
        total / 36.0
    }

    fn double_take(&mut self, position: &Position) -> f64 {
        let stakes = position.stakes().doubled(position.turn().other());
        self.no_double(&position.with_stakes(stakes))
    }

    pub fn worth(&mut self, position: &Position) -> f64 {
        if let Some(size) = position.board().opponent_win() {
            return self.of_points(position, -i64::from(position.stakes().points(size)));
        }
        if let Some(&worth) = self.known.get(position) {
            return worth;
        }

        let mut worth = self.no_double(position);
        if position.stakes().may_double(position.turn()) {
            let doubled = self.double_take(position).min(self.of_a_pass(position));
            worth = worth.max(doubled);
        }
        self.known.insert(*position, worth);
        worth
    }
}

pub fn without_cube(board: Board) -> Position {
    let position = Position::from(board);
    position.with_stakes(position.stakes().with_cube_limit(1).unwrap())
}

#[track_caller]
fn assert_exact_cube(table: &MatchEquityTable, position: &Position, tolerance: f64) {
    let mut recursion = Recursion {
        table: table.clone(),
        ..Recursion::default()
    };
    let no_double = recursion.no_double(position);
    let double_take = recursion.double_take(position);

    let options = EngineOptions::default().match_equity_table(table.clone());
    let mut engine = Engine::new(options).unwrap();
    for plies in [1, 3] {
        let found = engine.cube(position, &Settings::plies(plies)).unwrap();
        assert_near(
            found.no_double,
            recursion.normalised(position, no_double),
            tolerance,
        );
        assert_near(
            found.double_take,
            recursion.normalised(position, double_take),
            tolerance,
        );
    }
}

fn cubeless_equity(board: Board, plies: u32) -> f64 {
    let evaluation = Engine::default().evaluate(&without_cube(board), &Settings::plies(plies));
    evaluation.unwrap().equity
}

#[test]
fn the_two_sided_database_is_exact_at_any_depth() {
    for board in [
        race(&[0, 1, 0, 0, 1], &[2]),
        race(&[1, 1, 1, 1, 1], &[0, 2, 1, 0, 1]),
        race(&[0, 0, 0, 0, 0, 2], &[1, 0, 3, 1]),
    ] {
        let exact = Recursion::default().worth(&without_cube(board));
        assert_near(cubeless_equity(board, 0), exact, 1e-5);
        assert_near(cubeless_equity(board, 3), exact, 1e-5);
        assert_exact_cube(&MatchEquityTable::default(), &board.into(), 1e-5);
    }
}

#[test]
fn the_one_sided_database_is_nearly_exact_and_knows_gammons() {
    for board in [
        race(&[2, 2, 2, 1], &[3, 1, 2, 0, 1]),
        race(&[3], &[0, 0, 0, 5, 5, 5]),
        race(&[0, 1, 0, 0, 7, 7], &[1, 0, 0, 1]),
    ] {
        let exact = Recursion::default().worth(&without_cube(board));
        assert_near(cubeless_equity(board, 0), exact, 1e-3);
        assert_eq!(cubeless_equity(board, 0), cubeless_equity(board, 2));
    }
}

#[test]
fn a_search_for_the_cube_leaves_the_chances_of_a_bearoff_alone() {
    let full = race(&[0, 0, 0, 0, 0, 15], &[0, 0, 0, 0, 0, 15]).into();
    let chances = |plies| {
        let evaluation = Engine::default().evaluate(&full, &Settings::plies(plies));
        evaluation.unwrap().probabilities
    };
    assert_eq!(chances(0), chances(2));
}

#[test]
fn small_bearoffs_are_exact_at_match_scores() {
    let mut engine = Engine::default();
    for reference in references(include_str!("../data/match-bearoffs.tsv")) {
        let found = engine
            .cube(&reference.position, &Settings::default())
            .unwrap();
        assert_near(found.no_double, reference.no_double, 2e-4);
        assert_near(found.double_take, reference.double_take, 2e-4);
    }
}

#[test]
fn small_bearoffs_are_exact_with_any_table_and_any_rules() {
    let leader_is_favoured = |own: usize, other: usize| other as f64 / (own + other) as f64;
    let row = |own| {
        (1..=25)
            .map(|other| leader_is_favoured(own, other))
            .collect()
    };
    let post_crawford = (1..=25).map(|own| leader_is_favoured(own, 1)).collect();
    let table = MatchEquityTable::new((1..=25).map(row).collect(), post_crawford).unwrap();

    let few_checkers = "--BBA----------------aaab-";
    let many_checkers = "-EC--------------------af-";
    let gammon_to_save = "-AB----------------hg-----";
    for board in [few_checkers, many_checkers, gammon_to_save] {
        for state in [
            "0:0:1:00:0:0:0:25:10",
            "1:1:1:00:1:3:0:7:10",
            "0:0:1:00:3:6:0:7:10",
            "0:0:1:00:0:0:1:0:10",
            "0:0:1:00:0:0:0:0:2",
        ] {
            assert_exact_cube(&table, &position(board, state), 2e-4);
        }
    }
}

#[test]
fn the_reported_bearoffs_are_judged_right() {
    let five_checkers = position("--BBA----------------aaab-", "0:0:1:00:0:0:0:7:10");
    assert_eq!(cube(&five_checkers).to_string(), "Double, pass");
    assert_near(cube(&five_checkers).double_take, 1.029, 0.001);

    let five_rolls = position("-J----------------------j-", "1:1:1:00:0:0:0:0:10");
    assert_eq!(cube(&five_rolls).to_string(), "No redouble, take");

    let four_rolls = position("-H----------------------h-", "0:0:1:00:0:0:0:25:10");
    assert_near(cube(&four_rolls).double_take, 0.924, 0.001);
}

#[test]
fn a_search_that_reaches_six_checkers_is_nearly_exact_in_a_match() {
    let seven_checkers = position("-ABABA-------------aa-abb-", "0:0:1:00:0:0:0:7:10");
    let searched = cube(&seven_checkers);

    // So deep a search solves it.
    let exact = Engine::default()
        .cube(&seven_checkers, &Settings::plies(3))
        .unwrap();
    assert_near(searched.no_double, exact.no_double, 0.01);
    assert_near(searched.double_take, exact.double_take, 0.01);
}
