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
    let mut plays: Vec<_> = position(id)
        .board()
        .legal_plays(dice.parse().unwrap())
        .iter()
        .map(Play::to_string)
        .collect();
    plays.sort();
    plays
}

const START: &str = "4HPwATDgc/ABMA";

#[test]
fn play_counts_match() {
    let mut checked = 0;
    for row in rows(include_str!("data/plays.tsv")) {
        for (dice, count) in Dice::ALL.iter().zip(&row[1..]) {
            assert_eq!(
                position(row[0])
                    .board()
                    .legal_plays(*dice)
                    .len()
                    .to_string(),
                *count,
                "{} {dice}",
                row[0]
            );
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
fn the_alternate_form_shows_each_step() {
    let plays = position(START).board().legal_plays("65".parse().unwrap());
    let run = plays
        .iter()
        .find(|play| play.to_string() == "24/13")
        .unwrap();
    assert_eq!(format!("{run:#}"), "24/18 18/13");
    assert_eq!(format!("{:#}", Play::pass(run.dice())), "");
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
fn ids_are_read_as_pasted() {
    let expected = position("XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10");
    let (board, state) = (START, expected.match_id());
    for text in [
        " xgid=-b----E-C---eE---c-e----B-:0:0:1:13:0:0:0:0:10\r\n".to_owned(),
        "\u{feff}-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0".to_owned(),
        format!("GNU Backgammon  Position ID: {board}\n   Match ID   : {state}"),
        format!("GNUbg ID: {board}:{state}"),
        format!("{board} {state}"),
    ] {
        assert_eq!(position(&text), expected, "{text}");
    }
}

#[test]
fn bad_ids_name_their_fault() {
    for (id, cause) in [
        ("", "empty"),
        ("4HPwATDgc/ABM", "13 characters"),
        ("4HPwATDgc?ABMA", "character 10"),
        ("//////////////", "80 checkers"),
        ("AAAAAAAAAAAAAA", "no checkers"),
        (
            "XGID=-b----F-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10",
            "16 checkers",
        ),
        (
            "XGID=-b----E-C---eE---c-e----B-:0:0:1:71:0:0:0:0:10",
            "not 7",
        ),
        (
            "XGID=-b----E-C---eE---c-e----B-:0:0:0:31:0:0:0:0:10",
            "turn",
        ),
        (
            "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:7:0:0:7:10",
            "already won",
        ),
        (
            "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:1:0:1:7:10",
            "Crawford",
        ),
        (
            "XGID=-b----E-C---eE---c-e----B-:1:-1:1:D:0:0:0:0:10",
            "owns the cube",
        ),
        ("XGID=-b----E-C---eE---c-e----B-:0:0", "not 3"),
        (&"A".repeat(5000), "limit"),
    ] {
        let message = id.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause), "{id}: {message}");
    }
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
fn a_merged_hop_past_a_blot_is_ambiguous() {
    let id = "XGID=-b----E-C---dE---cae----B-:0:0:1:64:0:0:0:0:10";
    assert!(matches!(
        position(id).after_notation("24/14"),
        Err(Error::AmbiguousPlay(_))
    ));
    assert_eq!(
        position(id)
            .after_notation("24/18/14")
            .unwrap()
            .board()
            .mover()
            .bar(),
        1
    );
    assert!(
        ["24/18*/14", "24/20/14"]
            .iter()
            .all(|play| plays(id, "64").contains(&play.to_string()))
    );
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
    let start = Stakes::new(
        Format::Match {
            length: 5,
            crawford: false,
        },
        [0, 0],
    )
    .unwrap();
    let crawford = start.next_game(Player::One, 4).unwrap();
    assert!(crawford.is_crawford() && !crawford.may_double(Player::Zero));
    let after = crawford.next_game(Player::Zero, 1).unwrap();
    assert!(
        !after.is_crawford()
            && after.has_live_cube(Player::Zero)
            && !after.has_live_cube(Player::One)
    );
    assert!(!after.next_game(Player::Zero, 3).unwrap().is_crawford());
    assert_eq!(after.next_game(Player::One, 1), None);
}

#[test]
fn a_game_referees_the_cube() {
    let stakes = Stakes::new(
        Format::Money {
            jacoby: true,
            beavers: true,
        },
        [0, 0],
    )
    .unwrap();
    assert_eq!(stakes.points(Win::Gammon), 1);
    let mut game = Game::new(stakes, Player::Zero, "31".parse().unwrap()).unwrap();
    assert!(game.double().is_err() && game.take().is_err());
    game.play(&Board::START.parse_play("8/5 6/5", None).unwrap())
        .unwrap();
    game.double().unwrap();
    assert!(game.roll(Dice::ALL[0]).is_err());
    let mut passed = game;
    passed.pass().unwrap();
    assert_eq!(
        passed.result().map(|result| (result.winner, result.points)),
        Some((Player::One, 1))
    );
    game.beaver().unwrap();
    assert_eq!(
        game.position().stakes().cube(),
        Cube::new(4, Some(Player::Zero)).unwrap()
    );
    assert_eq!(game.position().stakes().points(Win::Gammon), 8);
    assert!(game.double().is_err());
}

#[test]
fn seeded_dice_are_fair_and_repeat() {
    let throws = |seed, stream| {
        let mut dice = DiceStream::new(seed, stream);
        (0..36_000).map(|_| dice.roll()).collect::<Vec<_>>()
    };
    let sample = throws(1, 0);
    assert!(sample == throws(1, 0) && sample != throws(1, 1) && sample != throws(0, 1));
    for dice in Dice::ALL {
        let seen = sample.iter().filter(|&&roll| roll == dice).count();
        assert!(
            seen.abs_diff(1000 * usize::from(dice.ways())) < 180,
            "{dice}: {seen}"
        );
    }
    let openings: Vec<_> = (0..1000)
        .map(|stream| DiceStream::new(1, stream).opening_roll())
        .collect();
    assert!(openings.iter().all(|(_, dice)| !dice.is_double()));
    assert!(
        openings
            .iter()
            .filter(|(player, _)| *player == Player::One)
            .count()
            .abs_diff(500)
            < 60
    );
}
