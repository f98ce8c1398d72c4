//! The rules against reference data and against faults reported in other programs.

use oihan_backgammon::*;

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split('\t').collect())
}

fn position(id: &str) -> Position {
    id.parse().unwrap()
}

fn rolled(id: &str, dice: &str) -> Position {
    position(id).with_dice(Some(dice.parse().unwrap()))
}

fn plays(id: &str, dice: &str) -> Vec<String> {
    let plays = position(id).board().legal_plays(dice.parse().unwrap());
    let mut written: Vec<String> = plays.iter().map(Play::to_string).collect();
    written.sort();
    written
}

const START: &str = "4HPwATDgc/ABMA";

#[test]
fn play_counts_match() {
    let mut checked = 0;
    for row in rows(include_str!("data/plays.tsv")) {
        let board = *position(row[0]).board();
        for (&dice, &count) in Dice::ALL.iter().zip(&row[1..]) {
            let found = board.legal_plays(dice).len();
            assert_eq!(found.to_string(), count, "{board:?} {dice}");
            checked += 1;
        }
    }
    assert_eq!(checked, 501 * 21);
}

#[test]
fn ids_convert_both_ways() {
    assert_eq!(rows(include_str!("data/ids.tsv")).count(), 200);
    for row in rows(include_str!("data/ids.tsv")) {
        assert_eq!(position(row[0]).gnubg_id(), row[1]);
        assert_eq!(position(row[0]).xgid(), row[0]);
        assert_eq!(position(row[1]).xgid(), row[0]);
    }
}

#[test]
fn a_blocked_roll_has_no_steps_to_show() {
    let pass = Play::pass(Dice::ALL[0]);
    assert_eq!(pass.to_string(), "cannot move");
    assert_eq!(format!("{pass:#}"), "");
}

#[test]
fn forced_plays() {
    assert_eq!(plays("8N4ZAAbg/xMAIA", "62"), ["24/22 8/2"]);
    assert_eq!(plays("/H8AAwD/PwAAIA", "65"), ["24/18"]);
    assert_eq!(plays("vy0AYAwHAAAAAA", "11"), ["1/off(3)"]);
    assert_eq!(plays("BwAAIAIAAAAAAA", "42"), ["5/1 2/off", "5/off"]);
}

#[test]
fn checkers_on_the_bar_survive_a_round_trip() {
    let original = position("mxmAQ4PbAQAAAA");
    assert_eq!(original.board().pips(), (16, 136));
    assert_eq!(
        position(&original.xgid()).board().position_id(),
        "mxmAQ4PbAQAAAA"
    );
}

#[test]
fn notation_variants_agree() {
    let after = |dice, text| rolled(START, dice).after_notation(text).unwrap();
    assert_eq!(after("31", "8/5 6/5"), after("13", " 6/5, 8/5* "));
    assert_eq!(after("65", "24/13"), after("65", "18/13 24/18"));
    assert_eq!(
        after("22", "13/11(2) 6/4 (2)"),
        after("22", "13/11 6/4 13/11 6/4")
    );
    assert_eq!(
        position(START).after_notation("24/13").unwrap(),
        after("65", "24/18/13")
    );
    let ending = rolled("BwAAIAIAAAAAAA", "42");
    assert_eq!(
        ending.after_notation("5/1 2/OFF"),
        ending.after_notation("2/0 5/1")
    );
}

#[test]
fn a_merged_hop_that_must_hit_one_of_two_blots_is_ambiguous() {
    let two_blots = position("XGID=-b----E-C---dE---cada---B-:0:0:1:64:0:0:0:0:10");
    let read = two_blots.after_notation("24/14");
    assert!(matches!(read, Err(Error::AmbiguousPlay(_))));
}

#[test]
fn a_merged_hop_hits_only_where_it_lands() {
    let blot_at_the_end = position("XGID=-b----E-C---cEa--cae----B-:0:0:1:64:0:0:0:0:10");
    for text in ["24/14", "24/14*"] {
        let after = blot_at_the_end.after_notation(text);
        assert_eq!(after, blot_at_the_end.after_notation("24/20/14*"));
        assert_eq!(after.unwrap().board().mover().bar(), 1);
    }
}

#[test]
fn a_merged_hop_past_a_blot_is_the_route_that_hits_nothing() {
    let id = "XGID=-b----E-C---dE---cae----B-:0:0:1:64:0:0:0:0:10";
    let quiet = position(id).after_notation("24/20/14").unwrap();
    assert_eq!(quiet.board().mover().bar(), 0);
    for start in [position(id), position(id).with_dice(None)] {
        assert_eq!(start.after_notation("24/14"), Ok(quiet));
    }

    let marked = position(id).after_notation("24/14*");
    assert!(matches!(marked, Err(Error::AmbiguousPlay(_))));

    let after_hit = position(id).after_notation("24/18/14").unwrap();
    assert_eq!(after_hit.board().mover().bar(), 1);

    let listed = plays(id, "64");
    assert!(listed.contains(&"24/18*/14".into()));
    assert!(listed.contains(&"24/20/14".into()));
}

#[test]
fn illegal_plays_say_why() {
    for (id, dice, play, cause) in [
        (START, "51", "24/19 6/5", "19 is blocked"),
        (START, "31", "9/6 6/5", "no checker is on point 9"),
        (START, "31", "8/5", "played further"),
        (START, "31", "13/7", "does not fit"),
        (START, "61", "6/off 8/7", "must be home"),
        (START, "31", "5/8", "towards"),
        (START, "31", "8/x", "not a point"),
        ("/H8AAwD/PwAAIA", "65", "24/19", "larger die"),
    ] {
        let message = rolled(id, dice)
            .after_notation(play)
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{play}: {message}");
    }
}

#[test]
fn wins_are_sized_by_the_losers_checkers() {
    for (board, win) in [
        ("-A-----------------n------", Win::Single),
        ("-A-----a-----------n------", Win::Gammon),
        ("-A----a------------n------", Win::Backgammon),
        ("aA-----------------n------", Win::Backgammon),
    ] {
        let over = position(&format!("{board}:0:0:1:21:0:0:0:0:10"))
            .after_notation("1/off")
            .unwrap();
        assert_eq!(over.winner(), Some((Player::One, win)));
        assert_eq!(over.after_notation("6/5"), Err(Error::GameOver));
    }
}

#[test]
fn the_crawford_game_comes_once() {
    let start = Rules::default().length(5).stakes().unwrap();

    let crawford = start.next_game(Player::One, 4).unwrap();
    assert!(crawford.is_crawford());
    assert!(!crawford.may_double(Player::Zero));

    let after = crawford.next_game(Player::Zero, 1).unwrap();
    assert!(!after.is_crawford());
    assert!(after.has_live_cube(Player::Zero));
    assert!(!after.has_live_cube(Player::One));

    assert!(!after.next_game(Player::Zero, 3).unwrap().is_crawford());
    assert_eq!(after.next_game(Player::One, 1), None);
}

#[test]
fn a_game_referees_the_cube() {
    let stakes = Rules::default()
        .jacoby(true)
        .beavers(true)
        .stakes()
        .unwrap();
    assert_eq!(stakes.points(Win::Gammon), 1);

    let mut game = Game::new(stakes, Player::Zero, "31".parse().unwrap()).unwrap();
    assert!(game.double().is_err());
    assert!(game.take().is_err());

    let opening = Board::START.parse_play("8/5 6/5", None).unwrap();
    game.play(&opening).unwrap();
    game.double().unwrap();
    assert!(game.roll(Dice::ALL[0]).is_err());

    let mut passed = game;
    passed.pass().unwrap();
    let result = passed.result().unwrap();
    assert_eq!(result.winner, Player::One);
    assert_eq!(result.points, 1);

    game.beaver().unwrap();
    let beavered = *game.position().stakes();
    assert_eq!(beavered.cube(), Cube::new(4, Some(Player::Zero)).unwrap());
    assert_eq!(beavered.points(Win::Gammon), 8);
    assert!(game.double().is_err());
}

fn throws(seed: u64, stream: u64) -> Vec<Dice> {
    let mut dice = DiceStream::new(seed, stream);
    (0..36_000).map(|_| dice.roll()).collect()
}

#[test]
fn seeded_dice_are_fair_and_repeat() {
    let sample = throws(1, 0);
    assert!(sample == throws(1, 0));
    assert!(sample != throws(1, 1));
    assert!(sample != throws(0, 1));

    // The margin is four standard deviations.
    for dice in Dice::ALL {
        let seen = sample.iter().filter(|&&roll| roll == dice).count();
        let expected = 1000 * usize::from(dice.ways());
        assert!(seen.abs_diff(expected) < 180, "{dice}: {seen}");
    }
}

#[test]
fn either_player_may_open_but_not_with_a_double() {
    let mut starts = [0usize; 2];
    for stream in 0..1000 {
        let (starter, dice) = DiceStream::new(1, stream).opening_roll();
        assert!(!dice.is_double());
        starts[starter.index()] += 1;
    }
    assert!(starts[0].abs_diff(500) < 60, "{starts:?}");
}
