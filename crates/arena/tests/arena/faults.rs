//! Players that misbehave.

use std::sync::mpsc::channel;
use std::time::Duration;

use oihan_arena::baso::{self, BasoXake};
use oihan_arena::search::Turn;
use oihan_arena::{Entrant, Fault, Plan, Player, Roster, TimeControl, Tournament, backgammon};
use oihan_baso::Move;
use oihan_search::{Clock, Stop};

use crate::{assert_refused, run};

const PATIENT: Duration = Duration::from_secs(60);
const IMPATIENT: Duration = Duration::from_millis(50);

#[track_caller]
fn assert_forfeits(player: Entrant<BasoXake>, cause: &str) {
    let players = vec![player, baso::entrant("random").unwrap()];
    let results = run(BasoXake::default(), players, Plan::pairs(1));

    assert_eq!(results.matchups()[0].losses, 2);
    assert_eq!(results.matchups()[0].forfeits, [2, 0]);
    for game in results.games() {
        let reason = &game.verdict.reason;
        assert!(
            reason.contains(cause) && !reason.contains('\x1b'),
            "{reason}"
        );
    }
}

#[test]
fn players_in_this_process_forfeit_for_faults() {
    let guarded = |act: fn(&Turn) -> Result<usize, Fault>, timeout| {
        Entrant::new("bad", move || Ok(act)).with_timeout(timeout)
    };
    let leap = |turn: &Turn| turn.action_of("a1h8".parse::<Move>().unwrap());
    let hang = |_: &Turn| loop {
        std::thread::park();
    };

    assert_forfeits(guarded(|_| panic!("oops"), PATIENT), "panicked: oops");
    assert_forfeits(guarded(leap, PATIENT), "illegal");
    assert_forfeits(guarded(|_| Ok(999), PATIENT), "illegal");
    assert_forfeits(guarded(hang, IMPATIENT), "timed out");
}

/// Thinks until it is stopped, and then says so.
struct Endless(std::sync::mpsc::Sender<()>);

impl Player<BasoXake> for Endless {
    fn act(&mut self, _: &Turn, stop: &Stop) -> Result<usize, Fault> {
        while !stop.is_stopped() {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.0.send(()).map_err(Fault::new)?;
        Err(Fault::new("stopped"))
    }
}

#[test]
fn a_player_that_runs_out_of_time_is_told_to_stop() {
    let (sender, stops) = channel();
    let endless = Entrant::new("endless", move || Ok(Endless(sender.clone())));

    assert_forfeits(endless.with_timeout(10 * IMPATIENT), "timed out");
    assert!(stops.recv_timeout(PATIENT).is_ok());
}

#[cfg(target_os = "linux")]
fn wait_until_gone(pid: &str) -> bool {
    let is_gone = || match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(state) => state.contains(") Z"),
        Err(_) => true,
    };

    (0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        is_gone()
    })
}

#[test]
#[cfg(target_os = "linux")]
fn programs_forfeit_for_faults_and_leave_no_process() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("engine.sh");
    let pids = folder.path().join("pids");

    for (on_go, timeout, cause) in [
        ("exit 1", 30.0, "crashed"),
        ("echo bestmove a1h8", 30.0, "illegal move"),
        ("echo bestmove '\\033[2J'", 30.0, "invalid move"),
        ("yes info", 30.0, "flooded"),
        ("cat /dev/zero", 30.0, "flooded"),
        ("sleep 600 & echo $! >>\"$1\"; wait", 0.5, "timed out"),
    ] {
        let replies = format!("ugi) echo ugiok;; isready) echo readyok;; go*) {on_go};;");
        let answer = format!("while read -r line; do case $line in {replies} esac; done");
        std::fs::write(&script, format!("echo $$ >>\"$1\"; {answer}")).unwrap();

        let description = format!("ugi:timeout={timeout},cmd=sh {script:?} {pids:?}");
        assert_forfeits(baso::entrant(&description).unwrap(), cause);
    }

    for pid in std::fs::read_to_string(&pids).unwrap().lines() {
        assert!(wait_until_gone(pid), "process {pid} is still running");
    }
}

#[test]
fn bad_players_are_refused_before_any_game() {
    assert_refused(baso::entrant("stockfish"), "kinds");
    assert_refused(baso::entrant("oihan:dept=3"), "\"dept\" is unknown");
    assert_refused(baso::entrant("oihan:depth=999"), "depth");
    assert_refused(baso::entrant("ugi:"), "empty");
    assert_refused(backgammon::entrant("oihan:level=deep,plies=1"), "not both");
    assert_refused(backgammon::entrant("oihan:level=shallow"), "must be deep");

    let game = BasoXake::default();
    let players = game.entrants(&["ugi:./no-such-engine", "random"]).unwrap();
    let tournament = Tournament::new(game, players, Plan::pairs(1)).unwrap();
    let run = tournament.run(&mut tournament.results(), &Stop::new(), |_| {});
    assert_refused(run, "did not start");
}

#[test]
fn a_player_that_oversteps_its_clock_loses() {
    let slow = |_: &Turn| {
        std::thread::sleep(Duration::from_millis(2));
        Ok(0)
    };
    let entrant = || Entrant::new("slow", move || Ok(slow));
    let clock = Clock::new(Duration::from_millis(1), PATIENT);

    let game = BasoXake::new(TimeControl::Clock(clock));
    let results = run(game, vec![entrant(), entrant()], Plan::pairs(1));
    assert!(
        results
            .games()
            .all(|game| game.verdict.reason == "lost on time")
    );
}
