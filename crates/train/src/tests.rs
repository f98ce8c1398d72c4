//! Whole runs of the trainer, on tiny networks.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Parser;
use flate2::read::GzDecoder;
use oihan_backgammon::{Board, Dice, Position};
use oihan_backgammon_engine::networks::{Evaluator, Networks, results};
use oihan_baso_engine::{Engine, EngineOptions, Evaluation, Weights};
use oihan_files::Lock;
use rand::Rng as _;
use tempfile::{TempDir, tempdir};

use crate::run::{CHECKPOINT_FILE, Course, Rng, WEIGHTS_FILE, resume, rng_for};
use crate::{Command, backgammon, baso};

const FIRST_RELEASE: &str = "0.1.0";
const RELEASES: [&str; 3] = [FIRST_RELEASE, "0.1.1", "0.2.0"];

fn released(release: &str, name: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    root.join("tests/released").join(release).join(name)
}

/// The command for `words`, with a path after each of the flags in `paths`.
fn command(words: &str, paths: &[(&str, &Path)]) -> Command {
    let mut arguments = vec!["oihan-train"];
    arguments.extend(words.split_whitespace());
    for (flag, path) in paths {
        arguments.extend([flag, path.to_str().unwrap()]);
    }
    Command::parse_from(arguments)
}

/// Runs the trainer in `folder`, and returns the weights file.
fn train(words: &str, folder: &TempDir) -> Vec<u8> {
    command(words, &[("--dir", folder.path())]).run().unwrap();
    std::fs::read(folder.path().join(WEIGHTS_FILE)).unwrap()
}

fn evaluator(weights: &[u8]) -> Evaluator {
    Evaluator::new(Networks::from_bytes(weights).unwrap().into())
}

fn equity(evaluator: &mut Evaluator, board: &Board) -> f32 {
    let (chances, _) = evaluator.evaluate(board);
    chances.equity()
}

/// Every board of one game, in which the first of the `players` starts.
fn play(players: &mut [Evaluator], rng: &mut Rng) -> Vec<Board> {
    let mut game = vec![Board::START];
    let mut plays = Vec::new();
    for turn in 0.. {
        if game[turn].is_over() {
            break;
        }

        let dice = Dice::from_throw(rng.random_range(0..36));
        results(&game[turn], dice, &mut plays);
        let player = &mut players[turn % players.len()];
        let valued = plays.iter().map(|board| (equity(player, board), *board));
        let (_, best) = valued.min_by(|(a, _), (b, _)| a.total_cmp(b)).unwrap();
        game.push(best);
    }
    game
}

/// The most that two weights files differ by over a game.
fn largest_difference(weights: &[u8], other: &[u8]) -> f32 {
    let mut both = [weights, other].map(evaluator);
    let game = play(&mut both, &mut rng_for(&[1]));

    let mut largest = 0.0f32;
    for board in &game {
        let [first, second] = both.each_mut().map(|player| equity(player, board));
        largest = largest.max((first - second).abs());
    }
    largest
}

#[test]
fn a_resumed_run_equals_an_unbroken_one_on_any_threads() {
    for game in [
        "backgammon --games 2 --hidden 32,16",
        "baso --games 2 --nodes 100 --handmade-rounds 1",
    ] {
        let run = |stage: &str, folder| train(&format!("{game} --rounds 3 {stage}"), folder);
        let folders = [tempdir().unwrap(), tempdir().unwrap()];

        let unbroken = run("--threads 1", &folders[0]);
        assert!(unbroken != run("--threads 2 --pause-at 2", &folders[1]));
        assert!(unbroken == run("--threads 3", &folders[1]));
    }
}

#[test]
fn a_short_run_from_random_weights_beats_its_first_round() {
    const GAMES: usize = 100;
    let folder = tempdir().unwrap();
    let words = "backgammon --rounds 20 --games 6 --hidden 32 --reuse 16 --rate 0.02";
    let before = train(&format!("{words} --pause-at 1"), &folder);
    let after = train(words, &folder);

    let mut players = [evaluator(&after), evaluator(&before)];
    let mut rng = rng_for(&[1]);
    let mut wins = 0;
    for _ in 0..GAMES {
        // With an odd number of turns, the starter made the last one.
        let turns = play(&mut players, &mut rng).len() - 1;
        wins += turns % 2;
    }

    // An equal player would be four standard errors short of this.
    assert!(wins >= 70, "{wins} wins in {GAMES} games");
}

#[test]
fn a_run_starts_from_weights_of_either_version() {
    let version_1 = released(FIRST_RELEASE, "backgammon-weights.bin");
    let original = std::fs::read(&version_1).unwrap();
    let folders = [tempdir().unwrap(), tempdir().unwrap()];

    // One game is too few for a step, so the weights are only carried over.
    let mut source = version_1;
    for folder in &folders {
        let paths = [("--dir", folder.path()), ("--from", &source)];
        let run = command("backgammon --rounds 1 --games 1", &paths);
        run.run().unwrap();

        source = folder.path().join(WEIGHTS_FILE);
        let weights = std::fs::read(&source).unwrap();
        assert!(largest_difference(&weights, &original) < 0.002);
    }
}

#[test]
fn new_races_leave_the_contact_networks_alone() {
    let start = released(FIRST_RELEASE, "backgammon-weights.bin");
    let folder = tempdir().unwrap();
    let paths = [("--dir", folder.path()), ("--from", &start)];
    let words = "backgammon --rounds 1 --games 8 --new-races";
    command(words, &paths).run().unwrap();

    let mut both = [start, folder.path().join(WEIGHTS_FILE)].map(|path| {
        let weights = std::fs::read(path).unwrap();
        evaluator(&weights)
    });
    let mut change = |id: &str| {
        let board = *id.parse::<Position>().unwrap().board();
        let [before, after] = both.each_mut().map(|player| equity(player, &board));
        (before - after).abs()
    };

    assert!(change("4HPwATDgc/ABMA") < 0.002);
    assert!(change("XGID=-BBBBBB-AB------b-abbbbbb-:0:0:1:00:0:0:0:0:10") > 0.002);
}

#[test]
fn a_file_that_holds_no_weights_is_named() {
    let folder = tempdir().unwrap();
    let other = released(FIRST_RELEASE, "baso-weights.bin");
    let paths = [("--dir", folder.path()), ("--from", &other)];

    let error = command("backgammon --rounds 1", &paths).run().unwrap_err();
    assert!(error.to_string().contains("baso-weights.bin: this is not"));
}

#[test]
fn a_new_run_replaces_no_weights() {
    let folder = tempdir().unwrap();
    let weights = folder.path().join(WEIGHTS_FILE);
    std::fs::copy(released(FIRST_RELEASE, "baso-weights.bin"), &weights).unwrap();
    let trained = std::fs::read(&weights).unwrap();

    let run = command("baso --rounds 1 --games 1", &[("--dir", folder.path())]);

    assert!(run.run().unwrap_err().to_string().contains("no checkpoint"));
    assert!(std::fs::read(&weights).unwrap() == trained);
}

#[test]
fn two_runs_never_share_a_folder() {
    let folder = tempdir().unwrap();
    let _other_run = Lock::acquire(&folder.path().join(CHECKPOINT_FILE)).unwrap();

    let run = command("baso --rounds 1 --games 1", &[("--dir", folder.path())]);

    assert!(run.run().unwrap_err().to_string().contains("in use"));
}

/// A folder with the released checkpoint of `game`, which is paused after round 1 of 3.
fn released_run(release: &str, game: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let packed = File::open(released(release, &format!("{game}-checkpoint.bin.gz"))).unwrap();
    let mut unpacked = File::create(folder.path().join(CHECKPOINT_FILE)).unwrap();
    std::io::copy(&mut GzDecoder::new(packed), &mut unpacked).unwrap();
    folder
}

/// The weights that the checkpoint in `folder` holds.
fn restored_weights(words: &str, folder: &TempDir) -> Vec<u8> {
    fn restored(mut course: impl Course, folder: &TempDir) -> Vec<u8> {
        let checkpoint = Lock::acquire(&folder.path().join(CHECKPOINT_FILE)).unwrap();
        let rounds = resume(&checkpoint, &mut course).unwrap();
        assert_eq!(rounds, 1);
        course.weights()
    }

    match command(words, &[("--dir", folder.path())]) {
        Command::Backgammon { game, .. } => {
            restored(backgammon::Training::new(game, 2).unwrap(), folder)
        }
        Command::Baso { game, .. } => restored(baso::Training::new(game, 2).unwrap(), folder),
        Command::Endings { .. } => panic!("the endings have no checkpoint"),
    }
}

#[test]
fn released_backgammon_checkpoints_carry_on() {
    let words = "backgammon --rounds 3 --games 2 --hidden 16 --reuse 60";
    for release in RELEASES {
        let folder = released_run(release, "backgammon");
        let expected = std::fs::read(released(release, "backgammon-weights.bin")).unwrap();

        let restored = restored_weights(words, &folder);
        assert!(largest_difference(&restored, &expected) < 0.002);

        // The second part resumes from a checkpoint of today's version, with the old layers.
        let paused = train(&format!("{words} --pause-at 2"), &folder);
        assert!(paused != restored);
        assert!(train(words, &folder) != paused);
    }
}

#[test]
fn a_baso_run_starts_with_the_answers_of_its_weights_file() {
    let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).join("../baso-engine/data/weights.bin");
    for start in [released(FIRST_RELEASE, "baso-weights.bin"), built_in] {
        let folder = tempdir().unwrap();
        let paths = [("--dir", folder.path()), ("--from", &start)];
        let words = "baso --rounds 1 --games 1 --nodes 100";
        command(words, &paths).run().unwrap();

        let scores = [start, folder.path().join(WEIGHTS_FILE)].map(|path| {
            let evaluation = Evaluation::Network(Weights::load(path).unwrap());
            let mut engine = Engine::new(EngineOptions::new(evaluation)).unwrap();
            let board = "srw1bwrs/pp1ppp2/8/8/8/8/PPPPPPPP/SRWBBWRS w"
                .parse()
                .unwrap();
            engine.evaluate(&board).unwrap()
        });
        assert_eq!(scores[0], scores[1]);
    }
}

#[test]
fn released_baso_checkpoints_carry_on() {
    let words = "baso --rounds 3 --games 1 --nodes 100";
    for release in RELEASES {
        let folder = released_run(release, "baso");
        let expected = Weights::load(released(release, "baso-weights.bin")).unwrap();

        assert!(restored_weights(words, &folder) == expected.to_bytes());
        assert!(train(words, &folder) != expected.to_bytes());
    }
}
