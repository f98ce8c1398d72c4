//! The ways of naming a position, and the flags that change it.

use serde_json::Value;

use crate::folder::{Folder, assert_has};

const XGID: &str = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10";

/// An XGID followed by more than any ID's worth of words, as a copied analysis is.
fn pasted() -> String {
    let analysis = "    1. 4 demi-coups  8/5 6/5   éq:+0,168\r\n".repeat(40);
    format!("{XGID}\r\n\r\nX:Joueur 1   O:Joueur 2\r\n{analysis}")
}

fn xgid(folder: &Folder, arguments: &str) -> Value {
    folder.json(&format!("position {arguments}"))["xgid"].take()
}

#[test]
fn pasted_text_is_read_from_an_argument_a_file_or_standard_input() {
    let folder = Folder::new();
    let marked = format!("\u{feff}{}", pasted());
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("copied.txt", utf16);

    assert_eq!(xgid(&folder, &format!("'{}'", pasted())), XGID);
    assert_eq!(xgid(&folder, "copied.txt"), XGID);
    assert_has(&folder.run_typing("position -", &pasted()), XGID);
    assert_has(&folder.run_typing("analyse", &pasted()), " 1. 8/5 6/5");
}

#[test]
fn a_fen_is_read_from_a_file_too() {
    let folder = Folder::new();
    folder.write("problem.fen", "7p/8/8/7S/8/8/8/P7 w\r\n");

    let analysis = folder.json("analyse problem.fen --depth 1");
    assert_eq!(analysis["lines"][0]["move"], "h5h8");
}

#[test]
fn several_positions_are_refused_unless_all_are_asked_for() {
    let folder = Folder::new();
    let post = format!("12/03/2024: I had {XGID}, and later tm0BBByz7wYAAA:UQmgAAAAEAAA.");
    folder.write("post.txt", post);

    assert_has(&folder.refused("analyse post.txt"), "2 different positions");
    assert_has(&folder.refused("rollout post.txt"), "2 different positions");

    let all = folder.json("analyse post.txt --all --plies 0");
    assert_eq!(all[0]["plays"][0]["play"], "8/5 6/5");
    assert!(all[1]["cube"].is_object());
}

#[test]
fn a_missing_position_is_named() {
    let folder = Folder::new();
    folder.write("notes.txt", "nothing to see in here");

    assert_has(
        &folder.refused("analyse lost.txt"),
        "lost.txt: No such file",
    );
    assert_has(
        &folder.refused("analyse notes.txt"),
        "notes.txt: invalid ID",
    );

    let output = folder.command("analyse").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn a_match_id_with_nothing_to_decide_says_why() {
    let folder = Folder::new();

    for (match_id, reason) in [
        ("QRkAAAAAAAAA", "beaver"),
        ("cCMgABAAAAAE", "match is over"),
        ("cEHgAAAAAAAE", "resign"),
        ("cATgAAAACAAE", "game is over"),
    ] {
        let error = folder.refused(&format!("analyse 4HPwATDgc/ABMA:{match_id}"));
        assert_has(&error, "nothing to analyse");
        assert_has(&error, reason);
    }
}

#[test]
fn flags_change_what_they_name_and_nothing_else() {
    let folder = Folder::new();
    let board = "XGID=-b----E-C---eE---c-e----B-";

    for (flags, state) in [
        ("--dice none", "0:0:1:00:0:0:0:0:10"),
        ("--length 7 --score 2-4", "0:0:1:31:2:4:0:7:10"),
        ("--length 7 --score 6-4 --crawford", "0:0:1:31:6:4:1:7:10"),
        ("--cube 4 --owner O", "2:-1:1:31:0:0:0:0:10"),
        ("--jacoby --beavers=no", "0:0:1:31:0:0:1:0:10"),
        (
            "--switch-turn --length 5 --score 1-3 --cube 2 --owner x",
            "1:-1:-1:31:3:1:0:5:10",
        ),
    ] {
        let changed = xgid(&folder, &format!("{XGID} {flags}"));
        assert_eq!(changed, format!("{board}:{state}"), "{flags}");
    }
}

#[test]
fn a_position_is_built_from_checker_counts() {
    let folder = Folder::new();
    let start = "'24:2 13:5, 8:3 6:5'";

    let built = format!("--checkers {start} --opponent {start} --dice 31");
    assert_eq!(xgid(&folder, &built), XGID);

    let small = xgid(&folder, "--checkers 'BAR:1 2:3' --opponent 1:2");
    assert_eq!(small, "XGID=--C---------------------bA:0:0:1:00:0:0:0:0:10");
}

#[test]
fn impossible_changes_are_refused() {
    let folder = Folder::new();

    for (arguments, cause) in [
        ("opening --cube 2", "needs an owner"),
        ("opening --crawford", "no Crawford game"),
        ("opening --checkers 1:2", "both"),
        ("startpos --length 3", "for backgammon"),
    ] {
        assert_has(&folder.refused(&format!("analyse {arguments}")), cause);
    }
}
