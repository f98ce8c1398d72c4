//! Fair pairing.

use oihan_arena::backgammon::{Backgammon, Transcript};
use oihan_arena::baso::BasoXake;
use oihan_arena::stats::{Hypothesis, Sample, Sprt};
use oihan_arena::{Plan, TimeControl, Verdict};
use oihan_backgammon::Rules;

use crate::run_described;

#[test]
fn equal_players_of_baso_xake_tie_every_pair() {
    let game = BasoXake::new(TimeControl::Nodes(200));
    let results = run_described(game, &["oihan:hash=1"; 2], Plan::pairs(4));

    assert_eq!(results.players()[1], "oihan:hash=1 (2)");
    assert_eq!(results.matchups()[0].pentanomial.0, [0, 0, 4, 0, 0]);
}

#[test]
fn equal_players_of_backgammon_tie_every_pair() {
    let money = Rules::default().jacoby(true).beavers(true);

    for rules in [money, Rules::default().length(3)] {
        let game = Backgammon::new(rules.stakes().unwrap()).unwrap();
        let results = run_described(game, &["oihan:plies=0"; 2], Plan::pairs(10));
        let matchup = &results.matchups()[0];

        assert_eq!(matchup.pentanomial.0, [0, 0, 10, 0, 0]);
        assert_eq!(matchup.forfeits, [0, 0]);
        assert_eq!(matchup.los, 0.5);

        // Ten tied pairs do not prove that the players are the same.
        let adjusted = matchup.luck_adjusted.unwrap();
        assert!(adjusted.high - adjusted.low > 0.1);
    }
}

#[test]
fn luck_explains_most_of_a_result_and_averages_zero() {
    let players = ["oihan:plies=0", "oihan:plies=0,cubeful=false"];
    let results = run_described(Backgammon::default(), &players, Plan::pairs(150));

    // The two games of a pair share their dice, so only the first of each is independent.
    let mean_of = |figure: fn(&Verdict) -> Option<f64>| {
        let mut sample = Sample::default();
        for game in results.games().step_by(2) {
            sample.add(figure(&game.verdict).unwrap());
        }
        sample.interval().unwrap()
    };
    let points = mean_of(|verdict| verdict.points);
    let luck = mean_of(|verdict| verdict.luck);
    let adjusted = mean_of(|verdict| Some(verdict.points? - verdict.luck?));

    assert!(adjusted.std_error < points.std_error / 3.0);
    assert!(luck.mean.abs() < 3.0 * luck.std_error);
}

#[test]
fn backgammon_transcripts_replay() {
    let game = Backgammon::new(Rules::default().length(5).stakes().unwrap()).unwrap();
    let results = run_described(game, &["oihan:plies=0", "random"], Plan::pairs(3));

    for game in results.games() {
        let text = game.verdict.transcript.as_ref().unwrap();
        let transcript: Transcript = text.parse().unwrap();
        let reason = format!("match won in game {}", transcript.games().len());

        assert_eq!(&transcript.to_string(), text);
        assert_eq!(game.verdict.reason, reason);
    }
}

#[test]
fn the_sprt_ends_a_run_at_the_same_pair_on_any_threads() {
    let test = Sprt::new(0.0, 100.0, 0.05, 0.05).unwrap();
    let state_on = |threads| {
        let plan = Plan::pairs(10_000).concurrency(threads).sprt(test);
        let players = ["oihan:nodes=100,hash=1", "random"];
        run_described(BasoXake::default(), &players, plan).sprt()
    };

    let state = state_on(1).unwrap();
    assert_eq!(state.accepted, Some(Hypothesis::H1));
    assert_eq!(state_on(3), Some(state));
}

#[test]
fn an_older_releases_transcript_of_a_cubeless_game_stays_cubeless() {
    let stored = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:0";
    let transcript: Transcript = stored.parse().unwrap();
    assert_eq!(transcript.to_string(), format!("{stored}0"));
}
