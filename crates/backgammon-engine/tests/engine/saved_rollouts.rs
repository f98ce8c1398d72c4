//! Saving, resuming and extending rollouts.

use std::io::ErrorKind::WouldBlock;

use oihan_backgammon::Position;
use oihan_backgammon_engine::{Engine, Error, Rollout, RolloutSettings, Subject};
use oihan_search::Stop;

use crate::support::*;

const BLOCK: u64 = RolloutSettings::BLOCK;

fn opening() -> Position {
    rolled(Position::default(), "21")
}

fn three_plays() -> Subject {
    Subject::Plays(plays(
        &opening(),
        &["13/11 24/23", "6/4 6/5", "13/11 24/23"],
    ))
}

#[test]
fn a_rollout_resumed_from_its_file_is_the_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("opening.rollout");
    let mut settings = short_trials(2 * BLOCK);
    settings.drop_hopeless = Some(3.0);
    let unbroken = roll_out(&opening(), &three_plays(), &settings);

    // An empty file is as good as none.
    std::fs::write(&path, "").unwrap();
    let stop = Stop::new();
    settings.file = Some(path.clone());
    settings.stop = Some(stop.clone());
    Engine::default()
        .rollout(&opening(), &three_plays(), &settings, |_| stop.stop())
        .unwrap();
    assert_eq!(Rollout::load(&path).unwrap().trials(), BLOCK);

    let mut blocks_played = 0;
    let settings = RolloutSettings::load(&path).unwrap();
    let resumed = Engine::default().rollout(&opening(), &three_plays(), &settings, |_| {
        blocks_played += 1;
    });

    assert_eq!(blocks_played, 1);
    assert_eq!(resumed.unwrap(), unbroken);
    assert_eq!(Rollout::load(&path).unwrap(), unbroken);
}

#[test]
fn a_rollout_is_extended_by_its_own_settings() {
    let mut settings = short_trials(10).seed(7).cubeful(true);
    settings.first_turns = 1;
    settings.first_plies = 1;
    let short = roll_out(&opening(), &Subject::Cube, &settings);
    settings.trials = 25;
    let long = roll_out(&opening(), &Subject::Cube, &settings);

    let stored = Rollout::from_bytes(&short.to_bytes()).unwrap();
    let mut further = stored.settings();
    further.trials = 25;
    let extended = Engine::default().resume_rollout(stored, &further, |_| {});
    assert_eq!(extended.unwrap(), long);
}

#[test]
fn a_file_that_holds_something_else_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taken");
    let mut settings = short_trials(2);
    settings.file = Some(path.clone());
    let attempt = |settings: &RolloutSettings| {
        Engine::default().rollout(&opening(), &three_plays(), settings, |_| {})
    };

    let saved = attempt(&settings).unwrap();
    let refusal = attempt(&settings.clone().seed(2)).unwrap_err();
    assert!(matches!(
        refusal,
        Error::OtherRollout {
            differs_in: "seed",
            ..
        }
    ));
    assert_eq!(Rollout::load(&path).unwrap(), saved);

    std::fs::write(&path, "notes").unwrap();
    assert!(matches!(attempt(&settings), Err(Error::InvalidData(_))));
    assert_eq!(std::fs::read(&path).unwrap(), b"notes");
}

#[test]
fn a_file_that_cannot_be_written_is_found_out_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = short_trials(BLOCK);
    settings.file = Some(folder.path().join("missing").join("opening.rollout"));

    let mut engine = Engine::default();
    let refusal = engine.rollout(&opening(), &three_plays(), &settings, |_| {});
    assert!(refusal.unwrap_err().to_string().contains("opening.rollout"));
    assert_eq!(engine.nodes(), 0);
}

#[test]
fn the_missing_trials_come_in_runs_within_blocks() {
    let mut middle = short_trials(5);
    middle.first_trial = 10;
    let rollout = roll_out(&opening(), &Subject::Position, &middle);

    let whole = short_trials(BLOCK + 6);
    let missing = |from| rollout.missing_block(&whole, from);
    assert_eq!(missing(0), Some(0..10));
    assert_eq!(missing(10), Some(15..BLOCK));
    assert_eq!(missing(BLOCK), Some(BLOCK..BLOCK + 6));
    assert_eq!(missing(BLOCK + 6), None);
    assert_eq!(missing(u64::MAX), None);
}

#[test]
fn a_second_rollout_on_a_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("opening.rollout");
    let mut settings = short_trials(3);
    settings.file = Some(path.clone());

    let mut refusals = Vec::new();
    let first = Engine::default().rollout(&opening(), &three_plays(), &settings, |so_far| {
        let second = Engine::default().rollout(&opening(), &three_plays(), &settings, |_| {});
        refusals = vec![second.unwrap_err(), so_far.save(&path).unwrap_err()];
    });

    let is_busy = |error: &Error| matches!(error, Error::Io(cause) if cause.kind() == WouldBlock);
    assert_eq!(refusals.iter().filter(|error| is_busy(error)).count(), 2);
    assert_eq!(Rollout::load(&path).unwrap(), first.unwrap());
}

#[test]
fn resuming_one_part_into_the_file_of_another_loses_neither() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("opening.rollout");
    let part = |first_trial, trials| {
        let mut settings = short_trials(trials);
        settings.first_trial = first_trial;
        roll_out(&opening(), &Subject::Position, &settings)
    };
    let resume = |rollout: Rollout| {
        let mut settings = rollout.settings();
        settings.file = Some(path.clone());
        Engine::default().resume_rollout(rollout, &settings, |_| {})
    };

    resume(part(0, 2)).unwrap();
    resume(part(2, 3)).unwrap();
    assert!(resume(part(4, 9)).is_err());
    assert_eq!(Rollout::load(&path).unwrap(), part(0, 5));
}
