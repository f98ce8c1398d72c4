//! Ending games early.

use oihan_arena::baso::BasoXake;
use oihan_arena::search::Turn;
use oihan_arena::{Adjudication, Entrant, Fault, GameRecord, Plan, Player, TimeControl};
use oihan_search::Stop;

use crate::{assert_refused, run, run_described};

/// Makes the first legal move, and always gives the same score.
#[derive(Clone, Copy)]
struct Opinionated(Option<i32>);

impl Player<BasoXake> for Opinionated {
    fn act(&mut self, turn: &Turn, _: &Stop) -> Result<usize, Fault> {
        Ok(turn.board.actions().len() % turn.board.state().actions())
    }

    fn last_score(&self) -> Option<i32> {
        self.0
    }
}

fn first_game(rules: &str, scores: [Option<i32>; 2]) -> GameRecord {
    let mut game = BasoXake::default();
    game.adjudication = rules.parse().unwrap();

    let entrant = |score| {
        let entrant = Entrant::new("", move || Ok(Opinionated(score)));
        entrant.with_timeout(std::time::Duration::MAX)
    };
    let results = run(game, scores.map(entrant).into(), Plan::pairs(1));
    results.games().next().unwrap().clone()
}

#[test]
fn a_win_needs_both_players_to_agree() {
    let rules = "win=500,win_plies=6,max_plies=20";

    let agreed = first_game(rules, [Some(-500), Some(700)]);
    assert_eq!(agreed.verdict.winner(), Some(1));
    assert_eq!(agreed.moves, [3, 3]);

    for doubter in [None, Some(-499), Some(700)] {
        let verdict = first_game(rules, [doubter, Some(700)]).verdict;
        assert_eq!(verdict.reason, "adjudicated a draw after 20 plies");
    }
}

#[test]
fn a_draw_waits_for_the_opening_to_pass() {
    let game = first_game("draw=5,draw-plies=4,draw_after=10", [Some(5), Some(-3)]);

    assert_eq!(game.verdict.reason, "adjudicated a draw");
    assert_eq!(game.moves, [7, 7]);
}

#[test]
fn the_engine_gives_its_scores() {
    let mut game = BasoXake::new(TimeControl::Depth(1));
    game.adjudication = "win=300,win_plies=2".parse().unwrap();

    let players = ["oihan:depth=4,hash=1", "oihan:hash=1"];
    let results = run_described(game, &players, Plan::pairs(2));
    let matchup = &results.matchups()[0];

    let is_adjudicated = |game: &GameRecord| game.verdict.reason == "adjudicated a win";
    assert!(results.games().any(is_adjudicated));
    assert!(matchup.wins > matchup.losses);
}

#[test]
fn the_rules_are_written_as_they_are_read() {
    let rules: Adjudication = "max_plies=9, draw=1, WIN=2".parse().unwrap();
    assert_eq!(rules.to_string().parse::<Adjudication>().unwrap(), rules);

    assert_refused("resign=3".parse::<Adjudication>(), "is none of win");
    assert_refused("win=-3".parse::<Adjudication>(), "key=number");
}
