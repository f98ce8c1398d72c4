//! Checker play, evaluation and the cube, including faults that users have reported in other programs.

use oihan_backgammon::{Board, Dice, DiceStream, Position};
use oihan_backgammon_engine::internals::{Evaluator, Networks, Shortlist, results};
use oihan_backgammon_engine::*;

fn position(id: &str) -> Position {
    id.parse().unwrap()
}

fn best(engine: &mut Engine, position: &Position, settings: &Settings) -> String {
    engine.analyse(position, settings).unwrap()[0]
        .play
        .to_string()
}

/// Positions with dice from seeded games.
fn played_positions(count: usize) -> Vec<Position> {
    let (mut engine, mut dice, mut position) = (
        Engine::default(),
        DiceStream::new(1, 0),
        Position::default(),
    );
    let next = || {
        let rolled = position.with_dice(Some(dice.roll()));
        let after = rolled
            .after(&engine.best_play(&rolled, &Settings::plies(0)).unwrap())
            .unwrap();
        position = if after.board().is_over() {
            Position::default()
        } else {
            after
        };
        rolled
    };
    std::iter::repeat_with(next).take(count).collect()
}

#[test]
fn the_forced_openings_are_known() {
    for (dice, play) in [
        ("31", "8/5 6/5"),
        ("42", "8/4 6/4"),
        ("61", "13/7 8/7"),
        ("53", "8/3 6/3"),
        ("65", "24/13"),
    ] {
        assert_eq!(
            best(
                &mut Engine::default(),
                &Position::default().with_dice(dice.parse().ok()),
                &Settings::default()
            ),
            play
        );
    }
}

#[test]
fn a_certain_win_takes_more_checkers_off() {
    let rolled = position("3zvBAAB/JwAAAA").with_dice("42".parse().ok());
    for (plies, cubeful) in [(0, false), (1, true), (2, false), (2, true), (3, false)] {
        assert_eq!(
            best(
                &mut Engine::default(),
                &rolled,
                &Settings::plies(plies).cubeful(cubeful)
            ),
            "4/off 2/off"
        );
    }
}

#[test]
fn impossible_outcomes_are_exactly_zero() {
    for plies in 0..=2 {
        let chances = |id| {
            Engine::default()
                .evaluate(&position(id), &Settings::plies(plies).cubeful(false))
                .unwrap()
                .probabilities
                .to_array()
        };
        assert_eq!(chances("mxmAQ4PbAQAAAA")[1..], [0.0; 4]);
        assert_eq!(
            chances("XGID=-B-----------o------------:0:0:1:00:0:0:0:0:10"),
            [1.0, 1.0, 0.0, 0.0, 0.0]
        );
    }
}

#[test]
fn the_cube_changes_the_play_in_either_order() {
    let cases = [(":0:0:", "20/14(2) 9/3*(2)"), (":1:-1:", "13/1* 9/3*(2)")];
    for order in [[0, 1], [1, 0]] {
        let mut engine = Engine::default();
        for (cube, play) in order.map(|index| cases[index]) {
            assert_eq!(
                best(
                    &mut engine,
                    &position(&format!(
                        "XGID=-aBa--D-CB--cB---d-cB-ba--{cube}1:66:0:0:1:0:10"
                    )),
                    &Settings::default()
                ),
                play
            );
        }
    }
}

#[test]
fn the_reported_redouble_is_judged_right() {
    assert_eq!(
        Engine::default()
            .cube(
                &position("tm0BBByz7wYAAA:UQmgAAAAEAAA"),
                &Settings::default()
            )
            .unwrap()
            .to_string(),
        "No redouble, take"
    );
}

#[test]
fn the_trailer_is_level_after_the_crawford_game() {
    for (crawford, expected) in [(0, 0.49), (1, 0.32)] {
        let chance = |turn: i32| {
            let start = position(&format!(
                "XGID=-b----E-C---eE---c-e----B-:0:0:{turn}:00:5:6:{crawford}:7:10"
            ));
            Engine::default()
                .evaluate(&start, &Settings::default())
                .unwrap()
                .match_winning_chance
                .unwrap()
        };
        assert!(((chance(1) + 1.0 - chance(-1)) / 2.0 - expected).abs() < 0.015);
    }
}

#[test]
fn cube_decisions_cost_little() {
    let (mut engine, mut cost) = (Engine::default(), 0.0);
    for line in include_str!("data/cube.tsv").lines() {
        let row: Vec<&str> = line.split('\t').collect();
        let [no_double, take]: [f64; 2] = [1, 2].map(|column| row[column].parse().unwrap());
        let (decision, doubled) = (
            engine
                .cube(&position(row[0]), &Settings::default())
                .unwrap(),
            take.min(1.0),
        );
        cost += no_double.max(doubled)
            - if decision.action == CubeAction::Double {
                doubled
            } else {
                no_double
            };
        cost += if decision.response == CubeResponse::Pass {
            1.0
        } else {
            take
        } - doubled;
    }
    assert!(cost / 500.0 <= 0.002, "{}", cost / 500.0);
}

#[test]
fn the_optional_rules_and_dead_cubes_count() {
    let verdict = |id: &str| {
        Engine::default()
            .cube(&position(id), &Settings::default())
            .unwrap()
            .to_string()
    };
    let (closed_out, start) = ("cBBBBBBC-----------cccc---", "-b----E-C---eE---c-e----B-");
    assert_eq!(
        verdict(&format!("{closed_out}:0:0:1:00:0:0:0:0:10")),
        "Too good to double, pass"
    );
    assert_eq!(
        verdict(&format!("{closed_out}:0:0:1:00:0:0:1:0:10")),
        "Double, pass"
    );
    assert_eq!(
        verdict(&format!("{start}:0:0:1:00:0:0:0:0:10")),
        "No double, take"
    );
    assert_eq!(
        verdict(&format!("{start}:0:0:1:00:0:0:2:0:10")),
        "No double, beaver"
    );
    assert_eq!(
        verdict(&format!("{start}:0:0:1:00:2:6:0:7:10")),
        "Double, take"
    );
    for state in [
        "1:-1:1:00:0:0:0:0:10",
        "0:0:1:00:3:6:1:7:10",
        "0:0:1:00:6:3:0:7:10",
        "1:1:1:00:5:0:0:7:10",
        "1:1:1:00:0:0:0:0:1",
    ] {
        assert_eq!(
            verdict(&format!("{start}:{state}")),
            "No double, cube unavailable"
        );
    }
}

#[test]
fn answers_depend_on_neither_threads_nor_earlier_questions() {
    let (mut used, mut parallel) = (
        Engine::default(),
        Engine::new(EngineOptions::default().threads(3)).unwrap(),
    );
    let states = [
        "0:0:1:63:0:0:0:0:10",
        "1:1:1:63:0:0:0:0:10",
        "0:0:1:63:0:0:1:0:10",
        "0:0:1:63:3:6:0:7:10",
        "0:0:1:63:3:6:1:7:10",
    ];
    let contexts = states.map(|state| position(&format!("-aBa--D-CB--cB---d-cB-ba--:{state}")));
    let positions = [&contexts[..], &played_positions(40)].concat();
    let batch = parallel
        .analyse_many(&positions, &Settings::default())
        .unwrap();
    for (position, from_batch) in positions.iter().zip(batch) {
        used.analyse(position, &Settings::default().cubeful(false))
            .unwrap();
        let fresh = Engine::default()
            .analyse(position, &Settings::default())
            .unwrap();
        assert_eq!(used.analyse(position, &Settings::default()).unwrap(), fresh);
        assert_eq!(
            parallel.analyse(position, &Settings::default()).unwrap(),
            fresh
        );
        assert_eq!(from_batch, fresh);
        assert_eq!(
            fresh.len(),
            position.board().legal_plays(position.dice().unwrap()).len()
        );
        assert!(
            fresh.is_sorted_by(|a, b| (a.evaluation.plies, a.evaluation.equity)
                >= (b.evaluation.plies, b.evaluation.equity))
        );
        assert!(
            fresh
                .iter()
                .take(2)
                .all(|ranked| ranked.evaluation.plies == 2)
        );
    }
}

#[test]
fn a_play_is_worth_what_it_leaves() {
    let (mut engine, rolled) = (
        Engine::default(),
        position("XGID=-aBa--D-CB--cB---d-cB-ba--:0:0:1:52:2:4:0:7:10"),
    );
    for settings in [
        Settings::plies(0),
        Settings::plies(1).cubeful(false),
        Settings::plies(3),
    ] {
        let best = engine.analyse(&rolled, &settings).unwrap()[0];
        let left = engine
            .evaluate(&rolled.after(&best.play).unwrap(), &settings)
            .unwrap();
        assert!(
            (best.evaluation.equity + left.equity).abs() < 1e-5
                && best.evaluation.plies == settings.plies
        );
    }
}

#[test]
fn every_instruction_set_agrees_with_the_portable_one() {
    let networks =
        std::sync::Arc::new(Networks::from_bytes(&Weights::default().to_bytes()).unwrap());
    let answers = |level| {
        let (mut evaluator, mut boards) = (
            Evaluator::with_level(networks.clone(), level),
            Vec::<Board>::new(),
        );
        let answer = |position: &Position| {
            results(position.board(), Dice::ALL[11], &mut boards);
            evaluator.screen(
                position.board(),
                &mut boards,
                Shortlist {
                    most: 3,
                    margin: 2.0,
                },
            );
            (
                evaluator.evaluate(position.board()).0.equity(),
                boards.clone(),
            )
        };
        played_positions(300).iter().map(answer).collect::<Vec<_>>()
    };
    let levels: Vec<_> = oihan_nn::Level::available()
        .into_iter()
        .map(answers)
        .collect();
    for (portable, other) in levels.iter().flat_map(|level| levels[0].iter().zip(level)) {
        // Without fused multiply-adds the later layers round differently.
        assert!(
            (portable.0 - other.0).abs() < 1e-3 && portable.1 == other.1,
            "{portable:?} {other:?}"
        );
    }
}

#[test]
fn bad_requests_and_files_are_refused() {
    let (mut engine, folder) = (Engine::default(), tempfile::tempdir().unwrap());
    let mut message = |id: &str, plies| {
        engine
            .analyse(&position(id), &Settings::plies(plies))
            .unwrap_err()
            .to_string()
    };
    assert!(message("4HPwATDgc/ABMA", 2).contains("no dice"));
    assert!(message("-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10", 5).contains("0 to 4"));
    assert!(message("-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:27:10", 2).contains("25 points"));
    assert!(message("-B------------------------:0:0:1:31:0:0:0:0:10", 2).contains("over"));
    assert!(Engine::new(EngineOptions::default().threads(100_000)).is_err());

    let (mut bytes, path) = (Weights::default().to_bytes(), folder.path().join("own.bin"));
    std::fs::write(&path, &bytes).unwrap();
    assert_eq!(
        Weights::load(&path).unwrap().checksum(),
        Weights::default().checksum()
    );
    bytes[5000] ^= 1;
    std::fs::write(&path, &bytes).unwrap();
    let message = Weights::load(&path).unwrap_err().to_string();
    assert!(
        message.contains("own.bin") && message.contains("damaged"),
        "{message}"
    );
}

#[test]
fn another_match_equity_table_is_used() {
    let xml = |entry: &str| {
        let rows =
            format!("<row><me>.5</me><me>0.9</me></row>\n<row><me>{entry}</me><me>.5</me></row>");
        format!(
            "<met><pre-crawford-table>{rows}</pre-crawford-table><post-crawford-table><row><me>.5</me></row></post-crawford-table></met>"
        )
    };
    let mut engine = Engine::new(
        EngineOptions::default()
            .match_equity_table(MatchEquityTable::from_xml(&xml("0.1")).unwrap()),
    )
    .unwrap();
    let sure_win = position("XGID=-A----------------------b-:0:0:1:00:0:0:0:2:10");
    assert!(
        (engine
            .evaluate(&sure_win, &Settings::default())
            .unwrap()
            .match_winning_chance
            .unwrap()
            - 0.9)
            .abs()
            < 1e-6
    );
    for (text, cause) in [
        (xml("x"), "line 2"),
        (xml("0.4"), "sum to 1"),
        (xml("10"), "row 2, entry 1"),
        ("<a>".repeat(99), "nested"),
    ] {
        assert!(
            MatchEquityTable::from_xml(&text)
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{cause}"
        );
    }
}
