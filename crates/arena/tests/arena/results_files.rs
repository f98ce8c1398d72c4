//! Continuing a run from its file.

use std::fs;
use std::path::{Path, PathBuf};

use oihan_arena::backgammon::Backgammon;
use oihan_arena::baso::{self, BasoXake};
use oihan_arena::search::Turn;
use oihan_arena::{Entrant, Error, Game, Plan, Results, Roster, TimeControl, Tournament, Verdict};
use oihan_backgammon::Rules;
use oihan_search::Stop;
use tempfile::TempDir;

use crate::assert_refused;

struct Scratch {
    _folder: TempDir,
    path: PathBuf,
}

fn scratch() -> Scratch {
    let folder = tempfile::tempdir().unwrap();
    Scratch {
        path: folder.path().join("results.jsonl"),
        _folder: folder,
    }
}

fn short_games() -> BasoXake {
    let mut game = BasoXake::new(TimeControl::Depth(1));
    game.adjudication.max_plies = Some(4);
    game
}

fn tournament<G: Roster>(game: G, players: &[&str], plan: Plan) -> Tournament<G> {
    let players = game.entrants(players).unwrap();
    Tournament::new(game, players, plan).unwrap()
}

/// Plays the rest of the tournament into the file, and returns all that the file then holds.
fn finish<G: Game>(tournament: &Tournament<G>, path: &Path) -> Result<Vec<Verdict>, Error> {
    let mut results = tournament.results_in(path)?;
    tournament.run(&mut results, &Stop::new(), |_| {})?;

    let stored = Results::load(path)?;
    Ok(stored.games().map(|game| game.verdict.clone()).collect())
}

#[test]
fn a_run_cut_off_at_any_byte_resumes_whole() {
    let Scratch { path, .. } = &scratch();
    let players = ["random:name=é", "random", "random"];
    let tournament = tournament(short_games(), &players, Plan::pairs(2).concurrency(2));

    let whole = finish(&tournament, path).unwrap();
    let bytes = fs::read(path).unwrap();
    assert_eq!(whole.len(), 12);

    let is_delicate = |at: &usize| bytes[*at] == b'\n' || !bytes[*at].is_ascii();
    let delicate = (0..bytes.len()).filter(is_delicate).take(5);
    let cuts = (0..bytes.len()).step_by(bytes.len() / 8);

    for cut in cuts.chain(delicate.flat_map(|at| [at, at + 1])) {
        fs::write(path, &bytes[..cut]).unwrap();
        assert_eq!(finish(&tournament, path).unwrap(), whole, "cut at {cut}");
    }
}

#[test]
fn two_runs_cannot_share_a_file() {
    let Scratch { path, .. } = &scratch();
    let tournament = tournament(short_games(), &["random"; 2], Plan::pairs(1));

    let mut results = tournament.results_in(path).unwrap();
    assert_refused(tournament.results_in(path), "another run");

    results.close();
    assert!(tournament.results_in(path).is_ok());
}

#[test]
fn a_file_resumes_whatever_the_wording() {
    let Scratch { path, .. } = &scratch();
    let first = ["oihan:nodes=50,hash=1,time=60", "random"];
    finish(&tournament(short_games(), &first, Plan::pairs(1)), path).unwrap();

    let text = fs::read_to_string(path).unwrap();
    let reworded = text.replace("Baso Xake, depth 1", "Forest chess at one ply");
    assert_ne!(reworded, text);
    fs::write(path, reworded.replace('\n', "\r\n")).unwrap();

    let same = [
        "OIHAN: time=60.0, hash=1, threads=1, nodes=50",
        "random:name=dice",
    ];
    let games = finish(&tournament(short_games(), &same, Plan::pairs(2)), path);
    assert_eq!(games.unwrap().len(), 4);
}

#[test]
fn other_settings_are_refused_by_name() {
    let Scratch { path, .. } = &scratch();
    let players = ["oihan:hash=1", "random"];
    let plan = || Plan::pairs(1);
    finish(&tournament(short_games(), &players, plan()), path).unwrap();
    let bytes = fs::read(path).unwrap();

    let mut deeper = short_games();
    deeper.time_control = TimeControl::Depth(2);
    let unadjudicated = BasoXake::new(TimeControl::Depth(1));
    let stored = Results::load(path).unwrap();

    for (other, setting) in [
        (tournament(deeper, &players, plan()), "depth"),
        (tournament(unadjudicated, &players, plan()), "adjudication"),
        (tournament(short_games(), &players, plan().seed(2)), "seed"),
        (tournament(short_games(), &["random"; 3], plan()), "players"),
        (
            tournament(short_games(), &["random"; 2], plan()),
            "player 1's kind",
        ),
        (
            tournament(short_games(), &["oihan", "random"], plan()),
            "player 1's hash",
        ),
    ] {
        assert_eq!(other.mismatch(&stored).unwrap().setting, setting);
        assert_refused(other.results_in(path), setting);
    }
    assert_eq!(fs::read(path).unwrap(), bytes);
}

#[test]
fn namesakes_are_told_apart_by_their_fingerprints() {
    let Scratch { path, .. } = &scratch();
    let with_fingerprint = |fingerprint| {
        let act = |_: &Turn| Ok(0);
        let entrant = Entrant::new("closure", move || Ok(act))
            .with_fingerprint(fingerprint)
            .with_timeout(std::time::Duration::MAX);
        let players = vec![entrant, baso::entrant("random").unwrap()];
        Tournament::new(short_games(), players, Plan::pairs(1)).unwrap()
    };

    finish(&with_fingerprint("first"), path).unwrap();
    assert!(finish(&with_fingerprint("first"), path).is_ok());
    assert_refused(finish(&with_fingerprint("second"), path), "fingerprint");
}

#[test]
#[cfg(unix)]
fn a_rebuilt_program_is_another_player() {
    use std::os::unix::fs::PermissionsExt;

    let Scratch { path, .. } = &scratch();
    let program = path.with_file_name("engine");
    let open_after_writing = |source: &str| {
        fs::write(&program, source).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();

        let players = [&format!("ugi:name=mine,cmd={program:?}"), "random"];
        tournament(short_games(), &players, Plan::pairs(1)).results_in(path)
    };

    assert!(open_after_writing("old").is_ok());
    assert!(open_after_writing("old").is_ok());
    assert_refused(open_after_writing("new"), "player 1's program");
}

#[test]
fn another_program_needs_a_name_which_an_older_file_lacks() {
    let Scratch { path, .. } = &scratch();
    let with = |player| tournament(short_games(), &[player, "random"], Plan::pairs(1));

    assert_refused(with("ugi:python engine.py").results_in(path), "name=NAME");
    assert!(!path.exists());

    let named = with("ugi:name=mine,cmd=python engine.py");
    let unnamed = with("ugi:python engine.py").results().to_json_lines();
    let older = unnamed.replace("\"version\":3", "\"version\":2");
    let mismatch = |text| named.mismatch(&Results::from_json_lines(text).unwrap());

    assert_eq!(mismatch(&unnamed).unwrap().setting, "player 1's name");
    assert_eq!(mismatch(&older), None);
}

fn version_1_header(game: &str, identity: &str) -> String {
    let players = r#""players":["a","b"]"#;
    let plan = r#""schedule":"round-robin","seed":1,"sprt":null"#;
    let identities = format!(r#""identities":["{identity}","random:name=b"]"#);
    format!(
        r#"{{"format":"oihan-results","version":1,"game":"{game}",{players},{identities},{plan}}}"#
    )
}

#[test]
fn version_1_is_continued_on_the_settings_that_it_describes() {
    let stored = |game| Results::from_json_lines(&version_1_header(game, "random")).unwrap();
    let backgammon = |rules: Rules| {
        let game = Backgammon::new(rules.stakes().unwrap()).unwrap();
        tournament(game, &["random"; 2], Plan::pairs(1))
    };

    let cubeless = stored("Backgammon, money games, no cube, luck-adjusted");
    assert_eq!(
        backgammon(Rules::default().cube(false)).mismatch(&cubeless),
        None
    );

    let to_seven = stored("Backgammon, matches to 7 from [0, 0], cube up to 1024, luck-adjusted");
    let mismatch = backgammon(Rules::default().length(5)).mismatch(&to_seven);
    assert_eq!(
        backgammon(Rules::default().length(7)).mismatch(&to_seven),
        None
    );
    assert_eq!(mismatch.unwrap().stored, "7");

    let timed = stored("Baso Xake, 0.05 s a move, 8 random plies");
    let baso = tournament(BasoXake::default(), &["random"; 2], Plan::pairs(1));
    assert_eq!(baso.mismatch(&timed), None);
    assert_eq!(baso.mismatch(&cubeless).unwrap().setting, "game");
}

#[test]
fn version_1_knows_a_network_by_its_checksum() {
    let game = "Baso Xake, 0.05 s a move, 8 random plies";
    let stored = |checksum: u32| {
        let identity = format!("oihan:weights=moved.bin,depth=2 (weights {checksum:08x})");
        Results::from_json_lines(&version_1_header(game, &identity)).unwrap()
    };
    let tournament = tournament(
        BasoXake::default(),
        &["oihan:depth=2", "random"],
        Plan::pairs(1),
    );

    let checksum = oihan_baso_engine::Weights::default().checksum();
    let mismatch = tournament.mismatch(&stored(checksum ^ 1)).unwrap();
    assert_eq!(tournament.mismatch(&stored(checksum)), None);
    assert_eq!(mismatch.setting, "player 1's weights");
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    let header = version_1_header("any", "random");
    let game =
        r#"{"number":0,"players":[0,1],"score":1.0,"reason":"","moves":[1,1],"seconds":[0,0]}"#;
    let read = |lines: &[&str]| Results::from_json_lines(&(lines.join("\n") + "\n"));

    assert_eq!(read(&[&header, "", game]).unwrap().games().len(), 1);
    assert_refused(read(&[game]), "line 1: this is not");
    assert_refused(
        read(&[&header.replace(":1,\"game", ":4,\"game")]),
        "version",
    );
    assert_refused(
        read(&[&header, game, game]),
        "line 3: game 0 is there twice",
    );
    assert_refused(read(&[&header, &game[..30], game]), "line 2");
    assert_refused(read(&[&header, &game.replace("1.0", "0.7")]), "impossible");
}
