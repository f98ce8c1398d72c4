//! The tools for studying one position.

use oihan_backgammon::Position;
use oihan_backgammon_engine::{Engine, MatchEquityTable, Settings};
use oihan_review::backgammon::{CubeByScore, EffectivePips, MarketLosers, RollMap, TakePoints};

const START: &str = "-b----E-C---eE---c-e----B-";
const THREE_ROLLS: &str = "-F----------------------f-";
const MONEY: &str = "0:0:1:00:0:0:0:0:10";

fn position(board: &str, state: &str) -> Position {
    format!("XGID={board}:{state}").parse().unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

#[test]
fn the_mean_of_a_roll_map_is_the_equity_one_ply_deeper() {
    // Most rolls cannot enter.
    let on_the_bar = position("-----BE-C----D-----bbbbb-A", MONEY);
    let mut engine = Engine::default();
    let map = RollMap::new(&mut engine, &on_the_bar, &Settings::plies(0)).unwrap();

    let deeper = engine.cube(&on_the_bar, &Settings::plies(1)).unwrap();
    assert_near(map.equity, deeper.no_double, 0.005);
    assert_eq!(map.rolls[20].play.to_string(), "cannot move");

    let text = map.to_string();
    let (grid, plays) = text.split_once("\n\n").unwrap();
    assert_eq!(grid.lines().count(), 8);
    assert!(plays.contains("66: cannot move"), "{plays}");
}

#[test]
fn the_market_is_lost_unless_the_opponent_gains_a_roll() {
    let race = position(THREE_ROLLS, MONEY);
    let losers = MarketLosers::new(&mut Engine::default(), &race, &Settings::plies(1)).unwrap();

    // Only a double after a roll that was not one leaves the opponent a take.
    assert_near(losers.share, 1.0 - (5.0 / 6.0) * (1.0 / 6.0), 1e-9);
    assert!(
        losers
            .sequences
            .iter()
            .all(|loser| loser.double_take >= Some(1.0))
    );
    assert!(losers.to_string().contains("86.1%"));
}

#[test]
fn the_tools_of_the_cube_need_a_cube_to_turn() {
    let opponents_cube = position(THREE_ROLLS, "1:-1:1:00:0:0:0:0:10");
    let mut engine = Engine::default();
    let settings = Settings::plies(0);

    let refusals = [
        MarketLosers::new(&mut engine, &opponents_cube, &settings).unwrap_err(),
        CubeByScore::new(&mut engine, &opponents_cube, &settings, 5).unwrap_err(),
    ];
    for refusal in refusals {
        assert!(refusal.to_string().contains("owns the cube"), "{refusal}");
    }
    for longest in [0, 1, 26] {
        assert!(CubeByScore::new(&mut engine, &Position::default(), &settings, longest).is_err());
    }
}

#[test]
fn each_score_has_the_decision_that_the_engine_gives_there() {
    let mut engine = Engine::default();
    let settings = Settings::plies(1);
    let crawford = position(THREE_ROLLS, "0:0:-1:31:6:2:1:7:10");
    let table = CubeByScore::new(&mut engine, &crawford, &settings, 5).unwrap();
    assert_eq!(table.scores.len(), 4 * 5);

    let four_away_two_away = position(THREE_ROLLS, "0:0:-1:00:3:1:0:5:10");
    let expected = engine.cube(&four_away_two_away, &settings).unwrap();
    let found = &table.scores[2 * 5 + 1];
    assert_eq!([found.away, found.opponent_away], [4, 2]);
    assert_eq!(found.double_take, Some(expected.double_take));
    assert_eq!(found.verdict, expected.to_string());
}

fn take_points(state: &str) -> TakePoints {
    TakePoints::new(&MatchEquityTable::default(), &position(START, state)).unwrap()
}

#[test]
fn take_points_for_money_are_the_known_ones() {
    let centred = take_points(MONEY).cubes[0].opponent;
    assert_near(centred.live_take_point.unwrap(), 0.2, 1e-5);
    assert_eq!(centred.backgammon_value, 1.0);

    let jacoby = take_points("0:0:1:00:0:0:1:0:10");
    assert_eq!(jacoby.cubes[0].mover.gammon_value, 0.0);
    assert_eq!(jacoby.cubes[1].mover.gammon_value, 0.5);
}

#[test]
fn take_points_follow_the_score() {
    // The player on roll is 4-away and the opponent 2-away, whose gammons then win the match.
    let levels = take_points("0:0:1:00:1:3:0:5:10").cubes;
    assert_eq!(levels.len(), 3);
    assert_near(levels[0].mover.dead_take_point.unwrap(), 0.186 / 0.5, 0.002);
    assert_near(levels[0].mover.live_take_point.unwrap(), 0.186, 0.002);
    assert_eq!(levels[1].mover.gammon_value, 1.0);
    assert_eq!(levels[1].opponent.gammon_value, 0.0);
    assert_eq!(levels[1].mover.dead_take_point, None);

    let crawford = take_points("0:0:1:00:1:4:1:5:10").cubes;
    assert_eq!(crawford.len(), 1);
    assert_eq!(crawford[0].opponent.dead_take_point, None);
}

#[test]
fn wastage_is_about_seven_pips_in_a_long_race_and_ten_for_a_closed_board() {
    let counts = EffectivePips::new(&position("----CDC-B-C--------bbbbbb-", MONEY));
    assert_near(counts.mover.wastage, 7.5, 0.6);
    assert_near(counts.opponent.wastage, 10.0, 0.1);
}

#[test]
fn a_tool_draws_itself_and_serialises() {
    let map = RollMap::new(
        &mut Engine::default(),
        &Position::default(),
        &Settings::plies(0),
    );
    let map = map.unwrap();

    let html = map.to_html();
    let table = roxmltree::Document::parse(&html).unwrap();
    let cells = table.descendants().filter(|node| node.has_tag_name("td"));
    assert_eq!(cells.count(), 36);

    let json = serde_json::to_value(&map).unwrap();
    assert_eq!(json["rolls"][3]["dice"], "31");
    assert_eq!(json["rolls"][3]["play"], "8/5 6/5");
}
