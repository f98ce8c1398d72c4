//! Other people's engines: the real Fairy-Stockfish and gtp-rhino, and scripts that take notes.

use std::fs;
use std::path::Path;
use std::time::Duration;

use oihan_arena::search::Referee;
use oihan_arena::{Plan, Results, Roster, TimeControl};
use oihan_games::named;
use oihan_search::Clock;

use crate::{assert_refused, run_described};

const RHINO: &str = "gtp:gtp-rhino -b 0 -m 2 -e 4 -w 4";

/// Black must pass after these moves.
const BEFORE_A_PASS: &str = "startpos moves d3 c3 b3 b2 f5 a3 a1 c1";

fn is_installed(program: &str) -> bool {
    let is_there = which::which(program).is_ok() || Path::new("/usr/games").join(program).exists();
    if !is_there {
        eprintln!("skipped: {program} is not installed");
    }
    is_there
}

fn referee(game: &str, time_control: TimeControl) -> Referee {
    Referee::of(&named(game).unwrap()).time_control(time_control)
}

fn from_opening(referee: Referee, transcript: &str) -> Referee {
    let board = referee.game().parse_transcript(transcript).unwrap();
    referee.book(vec![board])
}

fn clock(seconds: u64, increment: u64) -> TimeControl {
    let [base, increment] = [seconds, increment].map(Duration::from_secs);
    TimeControl::Clock(Clock::new(base, increment))
}

/// A pair of games without a forfeit.
#[track_caller]
fn play(referee: Referee, players: [&str; 2]) -> Results {
    let results = run_described(referee, &players, Plan::pairs(1));
    assert_eq!(results.matchups()[0].forfeits, [0, 0], "{results}");
    results
}

fn reason_of_forfeit(referee: Referee, player: &str) -> String {
    let results = run_described(referee, &[player, "random"], Plan::pairs(1));
    assert_eq!(results.matchups()[0].forfeits, [2, 0], "{results}");
    results.games().next().unwrap().verdict.reason.clone()
}

#[test]
fn fairy_stockfish_plays_breakthrough_under_each_limit() {
    if !is_installed("fairy-stockfish") {
        return;
    }

    let per_move = TimeControl::PerMove(Duration::from_millis(10));
    for control in [TimeControl::Depth(4), TimeControl::Nodes(1000), per_move] {
        let players = ["uci:fairy-stockfish", "random"];
        let results = play(referee("breakthrough", control), players);
        assert_eq!(results.matchups()[0].wins, 2);
    }

    let set_up = "fen pp6/8/8/8/8/8/8/6PP b moves a8a7";
    let referee = from_opening(referee("breakthrough", clock(60, 1)), set_up);
    play(referee, ["uci:depth=4,cmd=fairy-stockfish", "random"]);
}

#[test]
fn fairy_stockfish_gives_scores_and_has_its_options_checked() {
    if !is_installed("fairy-stockfish") {
        return;
    }
    let referee = referee("breakthrough", TimeControl::Depth(4));

    let adjudicated = referee
        .clone()
        .adjudication("win=200,win_plies=2".parse().unwrap());
    let results = play(adjudicated, ["uci:option.hash=1,cmd=fairy-stockfish"; 2]);
    assert_eq!(
        results.games().next().unwrap().verdict.reason,
        "adjudicated a win"
    );

    let reason = reason_of_forfeit(referee, "uci:option.Hsh=1,cmd=fairy-stockfish");
    assert_eq!(reason, "has no option \"Hsh\"");
}

#[test]
fn rhino_plays_othello_under_each_limit() {
    if !is_installed("gtp-rhino") {
        return;
    }

    for (control, player) in [
        (
            TimeControl::Depth(3),
            "gtp:gtp-rhino -b 0 -m {depth} -e 6 -w 6",
        ),
        (TimeControl::default(), RHINO),
        (clock(600, 1), RHINO),
    ] {
        let results = play(referee("othello", control), [player, "random"]);
        assert_eq!(results.matchups()[0].wins, 2);
    }
}

#[test]
fn rhino_follows_passes_by_either_player() {
    if !is_installed("gtp-rhino") {
        return;
    }

    let referee = from_opening(referee("othello", TimeControl::Depth(2)), BEFORE_A_PASS);
    for game in play(referee, [RHINO, "oihan"]).games() {
        let transcript = game.verdict.transcript.as_ref().unwrap();
        assert!(transcript.starts_with(&format!("{BEFORE_A_PASS} pass ")));
    }
}

/// A program that writes each line that it gets into `folder/heard`, and answers by a shell `case`.
fn script(folder: &Path, cases: &str) -> String {
    let path = folder.join("engine.sh");
    let note = format!("echo \"$line\" >>{:?}", folder.join("heard"));
    let source = format!("while read -r line; do {note}; case $line in {cases} esac; done");

    fs::write(&path, source).unwrap();
    format!("cmd=sh {path:?}")
}

#[test]
fn uci_has_its_own_words_for_the_clocks() {
    let folder = tempfile::tempdir().unwrap();
    let cases = "uci) echo uciok;; isready) echo readyok;; go*) echo bestmove '(none)';;";
    let player = format!("uci:{}", script(folder.path(), cases));

    let referee = referee("breakthrough", clock(60, 1)).random_plies(0);
    assert!(reason_of_forfeit(referee, &player).contains("illegal move"));

    let heard = fs::read_to_string(folder.path().join("heard")).unwrap();
    let game = "uci\nucinewgame\nisready\nposition startpos\n\
                go wtime 60000 winc 1000 btime 60000 binc 1000\n";
    assert!(heard.contains(game), "{heard}");
}

#[test]
fn gtp_is_told_its_limits_and_each_move_once() {
    let folder = tempfile::tempdir().unwrap();
    let cases = r"genmove*) printf 'thinking\n= E3\r\n\r\n';; *) printf '=\n\n';;";
    let player = format!(
        "gtp:option.seconds={{time}},{}",
        script(folder.path(), cases)
    );

    let per_move = TimeControl::PerMove(Duration::from_millis(1500));
    let referee = from_opening(referee("othello", per_move), BEFORE_A_PASS).max_plies(2);
    play(referee, [&player, "random"]);

    let heard = fs::read_to_string(folder.path().join("heard")).unwrap();
    assert!(heard.contains("boardsize 8\nseconds 1.5\nclear_board\n"));
    assert!(heard.contains("clear_board\ntime_settings 0 2 1\nplay black d3\nplay white c3\n"));
    assert!(heard.contains("play white c1\nplay black pass\ngenmove white\n"));
    assert_eq!(heard.matches("play ").count(), 9);
}

#[test]
fn a_gtp_program_forfeits_if_it_refuses_resigns_or_hangs() {
    let folder = tempfile::tempdir().unwrap();

    for (case, timeout, reason) in [
        (r"play*) printf '? no\n\n';;", 30.0, "refused \"play black"),
        (r"genmove*) printf '= resign\n\n';;", 30.0, "resigned"),
        (r"genmove*) printf '= z9\n\n';;", 30.0, "illegal move"),
        (r"genmove*) printf '= d3\n';;", 0.5, "timed out"),
    ] {
        let command = script(folder.path(), &format!(r"{case} *) printf '=\n\n';;"));
        let player = format!("gtp:timeout={timeout},{command}");

        let found = reason_of_forfeit(referee("othello", TimeControl::Depth(1)), &player);
        assert!(found.contains(reason), "{found}");
    }
}

#[test]
fn what_gtp_cannot_say_is_refused() {
    let referee = referee("othello", TimeControl::Nodes(9));
    assert_refused(referee.entrant("gtp:engine -m {depth}"), "no depth is set");
    assert_refused(referee.entrant("gtp:depth=3,cmd=engine"), "put {depth}");

    let set_up = from_opening(referee, "fen d3c3");
    assert_refused(set_up.entrant("gtp:engine"), "cannot set up");
}
