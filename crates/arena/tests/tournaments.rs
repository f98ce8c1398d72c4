//! Pairing, results files and misbehaving players.

use std::time::Duration;

use oihan_arena::backgammon::Backgammon;
use oihan_arena::baso::{BasoXake, TimeControl, Turn};
use oihan_arena::stats::{Hypothesis, Sprt};
use oihan_arena::{Entrant, Fault, Game, Plan, Results, Tournament, backgammon, baso};
use oihan_backgammon::{Format, Stakes};
use oihan_search::Stop;

fn run<G: Game>(game: G, players: Vec<Entrant<G>>, plan: Plan) -> Results {
    let tournament = Tournament::new(game, players, plan).unwrap();
    let mut results = tournament.results();
    tournament.run(&mut results, &Stop::new(), |_| {}).unwrap();
    results
}

fn baso_players(descriptions: &[&str]) -> Vec<Entrant<BasoXake>> {
    descriptions
        .iter()
        .map(|description| baso::entrant(description).unwrap())
        .collect()
}

#[test]
fn equal_players_tie_every_pair() {
    let results = run(
        BasoXake::new(TimeControl::Nodes(200)),
        baso_players(&["oihan:hash=1"; 2]),
        Plan::pairs(4),
    );
    assert_eq!(results.matchups()[0].pentanomial.0, [0, 0, 4, 0, 0]);
    for format in [
        Format::Money {
            jacoby: true,
            beavers: true,
        },
        Format::Match {
            length: 3,
            crawford: false,
        },
    ] {
        let players = (0..2)
            .map(|_| backgammon::entrant("oihan:plies=0").unwrap())
            .collect();
        let matchup = run(
            Backgammon::new(Stakes::new(format, [0, 0]).unwrap()).unwrap(),
            players,
            Plan::pairs(10),
        )
        .matchups()
        .remove(0);
        assert_eq!(
            (matchup.pentanomial.0, matchup.forfeits, matchup.los),
            ([0, 0, 10, 0, 0], [0, 0], 0.5)
        );
    }
}

#[test]
fn luck_explains_most_of_a_result_and_averages_zero() {
    let players = ["oihan:plies=0", "oihan:plies=0,cubeful=false"]
        .map(|player| backgammon::entrant(player).unwrap());
    let results = run(Backgammon::default(), players.into(), Plan::pairs(150));
    let games: Vec<(f64, f64)> = results
        .games()
        .step_by(2)
        .map(|game| (game.verdict.points.unwrap(), game.verdict.luck.unwrap()))
        .collect();
    let mean = |part: fn(&(f64, f64)) -> f64| games.iter().map(part).sum::<f64>() / 150.0;
    assert!(mean(|game| (game.0 - game.1).powi(2)) < mean(|game| game.0.powi(2)) / 10.0);
    assert!(mean(|game| game.1).abs() < 3.0 * (mean(|game| game.1.powi(2)) / 150.0).sqrt());
}

#[test]
fn a_run_cut_off_at_any_byte_resumes_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut plan) = (folder.path().join("results.jsonl"), Plan::pairs(2));
    plan.concurrency = 2;
    let tournament = |plan| {
        Tournament::new(
            BasoXake::default(),
            baso_players(&["random:name=é", "random", "random"]),
            plan,
        )
        .unwrap()
    };
    let finish = |plan| {
        let mut results = tournament(Plan::clone(plan)).results_in(&path).unwrap();
        assert!(
            tournament(plan.clone())
                .results_in(&path)
                .err()
                .unwrap()
                .to_string()
                .contains("another run")
        );
        tournament(plan.clone())
            .run(&mut results, &Stop::new(), |_| {})
            .unwrap();
        Results::load(&path)
            .unwrap()
            .games()
            .map(|game| (game.number, game.verdict.clone()))
            .collect::<Vec<_>>()
    };
    let (whole, bytes) = (finish(&plan), std::fs::read(&path).unwrap());
    assert_eq!(whole.len(), 12);
    let line_ends = (0..bytes.len())
        .filter(|&at| bytes[at] == b'\n' || bytes[at] > 127)
        .take(5)
        .flat_map(|at| [at, at + 1]);
    for cut in (0..bytes.len()).step_by(bytes.len() / 8).chain(line_ends) {
        std::fs::write(&path, &bytes[..cut]).unwrap();
        assert_eq!(finish(&plan), whole, "cut at {cut}");
    }
    plan.seed = 2;
    assert!(
        tournament(plan)
            .results_in(&path)
            .err()
            .unwrap()
            .to_string()
            .contains("seed 1, not seed 2")
    );
}

#[test]
fn the_sprt_ends_a_run_at_the_same_pair_on_any_threads() {
    let states = [1, 3].map(|concurrency| {
        let mut plan = Plan::pairs(10_000);
        (plan.concurrency, plan.sprt) = (concurrency, Sprt::new(0.0, 100.0, 0.05, 0.05).ok());
        run(
            BasoXake::default(),
            baso_players(&["oihan:nodes=100,hash=1", "random"]),
            plan,
        )
        .sprt()
        .unwrap()
    });
    assert!(states[0] == states[1] && states[0].accepted == Some(Hypothesis::H1));
}

fn forfeit_reasons(player: Entrant<BasoXake>) -> Vec<String> {
    let results = run(
        BasoXake::default(),
        vec![player, baso::entrant("random").unwrap()],
        Plan::pairs(1),
    );
    assert_eq!(
        (results.matchups()[0].losses, results.matchups()[0].forfeits),
        (2, [2, 0])
    );
    results
        .games()
        .map(|game| game.verdict.reason.clone())
        .collect()
}

#[test]
fn players_in_this_process_forfeit_for_faults() {
    type Act = fn(&Turn) -> Result<oihan_baso::Move, Fault>;
    let hangs: Act = |_| loop {
        std::thread::park();
    };
    let cases: [(Act, &str); 3] = [
        (|_| panic!("oops"), "panicked: oops"),
        (|_| Ok("a1h8".parse().unwrap()), "illegal move"),
        (hangs, "timed out"),
    ];
    for (act, cause) in cases {
        let timeout = Duration::from_millis(if cause == "timed out" { 50 } else { 60_000 });
        let reasons = forfeit_reasons(Entrant::new("bad", move || Ok(act)).with_timeout(timeout));
        assert!(
            reasons.iter().all(|reason| reason.contains(cause)),
            "{reasons:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn programs_forfeit_for_faults_and_leave_no_process() {
    let folder = tempfile::tempdir().unwrap();
    let (script, pids) = (folder.path().join("engine.sh"), folder.path().join("pids"));
    for (on_go, timeout, cause) in [
        ("exit 1", 30.0, "crashed"),
        ("echo bestmove a1h8", 30.0, "illegal move"),
        ("echo bestmove '\\033[2J'", 30.0, "invalid move"),
        ("yes info", 30.0, "flooded"),
        ("cat /dev/zero", 30.0, "flooded"),
        ("sleep 600 & echo $! >>\"$1\"; wait", 0.5, "timed out"),
    ] {
        let replies = format!("ugi) echo ugiok;; isready) echo readyok;; go*) {on_go};;");
        std::fs::write(
            &script,
            format!("echo $$ >>\"$1\"; while read -r line; do case $line in {replies} esac; done"),
        )
        .unwrap();
        let reasons = forfeit_reasons(
            baso::entrant(&format!("ugi:timeout={timeout},cmd=sh {script:?} {pids:?}")).unwrap(),
        );
        assert!(
            reasons
                .iter()
                .all(|reason| reason.contains(cause) && !reason.contains('\x1b')),
            "{reasons:?}"
        );
    }
    for pid in std::fs::read_to_string(&pids).unwrap().lines() {
        let is_gone = || {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .map_or(true, |state| state.contains(") Z"))
        };
        assert!((0..500).any(|_| is_gone() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }));
    }
}

#[test]
fn bad_players_are_refused_before_any_game() {
    for (description, cause) in [
        ("stockfish", "kinds"),
        ("oihan:dept=3", "\"dept\" is unknown"),
        ("oihan:depth=999", "depth"),
        ("ugi:", "empty"),
    ] {
        assert!(
            baso::entrant(description)
                .err()
                .unwrap()
                .to_string()
                .contains(cause),
            "{description}"
        );
    }
    let tournament = Tournament::new(
        BasoXake::default(),
        baso_players(&["ugi:./no-such-engine", "random"]),
        Plan::pairs(1),
    )
    .unwrap();
    assert!(
        tournament
            .run(&mut tournament.results(), &Stop::new(), |_| {})
            .unwrap_err()
            .to_string()
            .contains("did not start")
    );
}
