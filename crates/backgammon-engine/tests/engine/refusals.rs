//! Wrong questions and damaged files.

use oihan_backgammon::Position;
use oihan_backgammon_engine::{Engine, EngineOptions, RolloutSettings, Settings, Subject, Weights};

use crate::support::*;

#[test]
fn a_wrong_question_is_refused_with_its_fault() {
    let rolled = "0:0:1:31:0:0:0:0:10";
    let long_match = "0:0:1:31:0:0:0:27:10";
    let finished = "-B------------------------";
    let forced = "-A----------------------a-";

    let mut engine = Engine::default();
    for (position, plies, fault) in [
        (position(START, MONEY), 2, "no dice"),
        (position(START, rolled), 5, "0 to 4"),
        (position(forced, rolled), 5, "0 to 4"),
        (position(START, long_match), 2, "25 points"),
        (position(finished, rolled), 2, "over"),
    ] {
        let settings = Settings::plies(plies);
        let from_analyse = engine.analyse(&position, &settings).unwrap_err();
        let from_best_play = engine.best_play(&position, &settings).unwrap_err();

        assert!(from_analyse.to_string().contains(fault), "{from_analyse}");
        assert!(
            from_best_play.to_string().contains(fault),
            "{from_best_play}"
        );
    }
}

#[test]
fn too_many_threads_are_refused() {
    assert!(Engine::new(EngineOptions::default().threads(100_000)).is_err());
}

#[test]
fn a_wrong_rollout_is_refused_with_its_fault() {
    let fault = |position: Position, subject: Subject, change: fn(&mut RolloutSettings)| {
        let mut settings = RolloutSettings::default();
        change(&mut settings);
        let refusal = Engine::default().rollout(&position, &subject, &settings, |_| {});
        refusal.unwrap_err().to_string()
    };
    let of_start = |change| fault(Position::default(), Subject::Position, change);

    assert!(of_start(|settings| settings.trials = 0).contains("not 0"));
    assert!(of_start(|settings| settings.first_trial = u64::MAX).contains("trials"));
    assert!(of_start(|settings| settings.first_plies = 9).contains("0 to 4"));
    assert!(of_start(|settings| settings.target_error = Some(0.0)).contains("target"));
    assert!(of_start(|settings| settings.drop_hopeless = Some(f64::NAN)).contains("hopeless"));

    let crawford = position(START, "0:0:1:00:3:6:1:7:10");
    assert!(fault(crawford, Subject::Cube, |_| {}).contains("Crawford"));
    assert!(fault(crawford, Subject::Plays(vec![]), |_| {}).contains("1 to 64"));
}

#[test]
fn damaged_weights_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.bin");
    let mut bytes = Weights::default().to_bytes();

    std::fs::write(&path, &bytes).unwrap();
    let loaded = Weights::load(&path).unwrap();
    assert_eq!(loaded.checksum(), Weights::default().checksum());

    bytes[5000] ^= 1;
    std::fs::write(&path, &bytes).unwrap();
    let message = Weights::load(&path).unwrap_err().to_string();
    assert!(
        message.contains("own.bin") && message.contains("damaged"),
        "{message}"
    );
}
