//! `oihan review`: reports, seasons and exports.

use crate::folder::{BLUNDER, Folder, GAME, MATCH, assert_has};

/// A folder with two matches in `matches`.
fn two_matches() -> Folder {
    let folder = Folder::new();
    folder.write("matches/club.mat", MATCH);
    folder.write("matches/zoe.mat", BLUNDER);
    folder
}

fn reports(folder: &Folder) -> Vec<String> {
    let mut names = folder.names("reports");
    names.retain(|name| name.ends_with(".html"));
    names
}

#[test]
fn inputs_that_share_a_name_keep_their_own_reports_from_run_to_run() {
    let folder = Folder::new();
    folder.write("a/final.mat", MATCH);
    folder.write("b/final.mat", BLUNDER);
    folder.write("b/final.pgn", GAME.repeat(2));
    let quickly = "--plies 0 --nodes 100 --html reports";

    folder.run(&format!("review a/final.mat {quickly}"));
    folder.run(&format!("review b {quickly}"));
    folder.run(&format!("review b a {quickly}"));

    assert_eq!(reports(&folder).len(), 5, "four reports and the index");
    assert_has(&folder.read("reports/final.html"), "José");
    assert_has(&folder.read("reports/final.2.html"), "Zoe");
}

#[test]
fn several_reports_for_one_page_are_numbered() {
    let folder = two_matches();

    folder.run("review matches --plies 0 --html page.html");

    assert_has(&folder.read("page.html"), "José");
    assert_has(&folder.read("page.2.html"), "Zoe");
}

#[test]
fn a_numbered_page_replaces_only_its_like() {
    let folder = two_matches();
    folder.write("page.2.html", "precious");
    folder.run("review matches/club.mat --plies 0 --html page.3.html");

    for _ in 0..2 {
        folder.run("review matches --plies 0 --html page.html");
    }

    assert_eq!(folder.read("page.2.html"), "precious");
    assert_has(&folder.read("page.3.html"), "José");
    assert_has(&folder.read("page.4.html"), "Zoe");
    assert!(!folder.path("page.5.html").exists());
}

#[test]
fn a_folder_gets_an_index_and_only_changed_matches_are_analysed_again() {
    let folder = two_matches();
    let line = "review matches --plies 0 --html reports --season";

    let first = folder.json(line);
    assert_eq!(first["analysed"], 2);
    assert_eq!(first["players"][0]["name"], "Ann");
    assert_eq!(reports(&folder), ["club.html", "index.html", "zoe.html"]);

    assert_eq!(folder.json(line)["analysed"], 0);

    folder.write("matches/zoe.mat", BLUNDER.replace("6/2", "8/5 6/5"));
    assert_eq!(folder.json(line)["analysed"], 1);
}

#[test]
fn a_match_has_the_same_review_alone_and_in_a_season() {
    let folder = two_matches();

    let alone = folder.json("review matches/club.mat --plies 0");
    for flags in ["", "--html reports", "--html reports"] {
        let together = folder.json(&format!("review matches --plies 0 {flags}"));
        assert_eq!(together[0], alone[0]);
    }
}

#[test]
fn an_error_gets_a_second_pass_unless_a_level_is_named() {
    let folder = two_matches();
    let level = |flags| {
        let mut reviews = folder.json(&format!("review matches/zoe.mat {flags}"));
        reviews[0]["decisions"][0]["level"].take()
    };

    assert_eq!(level(""), "deep");
    assert_eq!(level("--level 1-ply"), "1-ply");
}

#[test]
fn decisions_and_mistakes_are_exported_from_one_match_or_many() {
    let folder = two_matches();
    let exports = "--plies 0 --csv rows.csv --cards matches/cards.txt --player zoe";

    for source in ["matches/zoe.mat", "matches", "matches"] {
        folder.run(&format!("review {source} {exports}"));

        assert_has(&folder.read("rows.csv"), "zoe.mat");
        let cards = folder.read("matches/cards.txt");
        assert_has(&cards, "8/5 6/5");
        assert!(!cards.contains("José"));
    }
    assert_has(&folder.read("rows.csv"), "José");

    let error = folder.refused("review matches/zoe.mat --plies 0 --cards c.txt --player Zed");
    assert_has(&error, "no player is called Zed");
}

#[test]
fn no_output_replaces_an_input() {
    let folder = two_matches();
    folder.write("match.html", MATCH);

    for line in [
        "review match.html --html match.html",
        "review matches --csv matches/club.mat",
        "review matches/zoe.mat --cards ./matches/zoe.mat",
    ] {
        assert_has(&folder.refused(line), "would replace the input");
    }
    assert_eq!(folder.read("match.html"), MATCH);
    assert_eq!(folder.read("matches/club.mat"), MATCH);
    assert_eq!(folder.read("matches/zoe.mat"), BLUNDER);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_analysis() {
    let folder = two_matches();
    let review = "review matches --plies 0 --html reports";

    let error = folder.refused(&format!("{review} --csv missing/rows.csv"));
    assert_has(&error, "missing/rows.csv");
    assert_eq!(folder.names("."), ["matches"]);

    folder.run(&format!("{review} --csv reports/rows.csv"));
    assert_has(&folder.read("reports/rows.csv"), "matches/zoe.mat");
}

#[test]
fn no_output_replaces_another_record() {
    let folder = two_matches();

    for flag in ["--csv", "--cards"] {
        let error = folder.refused(&format!("review {flag} matches/club.mat matches/zoe.mat"));
        assert_has(&error, "would replace a recorded game");

        let error = folder.refused(&format!("review matches/zoe.mat {flag} new.xg"));
        assert_has(&error, "read but not written");
    }
    assert_eq!(folder.read("matches/club.mat"), MATCH);

    // A script may make the file first.
    folder.write("rows.csv", "");
    folder.run("review matches/zoe.mat --plies 0 --csv rows.csv");
}

#[cfg(unix)]
#[test]
fn a_match_is_read_from_a_pipe() {
    let folder = two_matches();

    for others in ["", "matches/club.mat"] {
        let line = format!("review /dev/stdin {others} --plies 0");
        assert_has(&folder.run_typing(&line, BLUNDER), "Zoe");
    }
}

#[cfg(unix)]
#[test]
fn a_piped_match_is_not_left_out_of_a_season_in_silence() {
    use std::io::Write;

    let folder = two_matches();
    let line = "review matches /dev/stdin --plies 0";

    let refusal = folder.refused(&format!("{line} --csv all.csv"));
    assert_has(&refusal, "/dev/stdin: a pipe cannot be part of a season");

    let mut child = folder.command(line).spawn().unwrap();
    let pipe = child.stdin.as_mut().unwrap();
    pipe.write_all(BLUNDER.as_bytes()).unwrap();
    let remarks = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert_has(&remarks, "warning: /dev/stdin: a pipe");
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let error = two_matches().refused("review matches --csv out.txt --cards ./out.txt");

    assert_has(&error, "named for two outputs");
}
