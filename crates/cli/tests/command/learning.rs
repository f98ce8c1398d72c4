//! `oihan learn` for the classics, and the commands that take its models.

use crate::folder::{Folder, assert_has};

#[test]
fn a_model_is_learnt_extended_and_played_with() {
    let folder = Folder::new();
    let said = folder.run("learn connect-four --games 300 --curve curve.svg");
    assert_has(
        &said,
        "Learnt from 300 games, and saved in connect-four.model",
    );
    assert_has(&folder.read("curve.svg"), "<svg");
    assert_has(&folder.run("learn connect-four --games 100"), "400 games");

    let analysis = folder.run("analyse connect-four 4455 --model connect-four.model --depth 4");
    assert_has(&analysis, "3");
    let contest = "match connect-four oihan:model=connect-four.model random --depth 4 --games 2";
    assert_has(&folder.run(contest), "100");
}

#[test]
fn a_model_serves_only_its_own_game() {
    let folder = Folder::new();
    folder.run("learn kalah mine.model --games 20");

    for line in [
        "learn ur mine.model --games 20",
        "learn kalah:seeds=3 mine.model --games 20",
        "match pig oihan:model=mine.model random --games 2",
        "analyse othello startpos --model mine.model",
    ] {
        assert_has(&folder.refused(line), "learnt for Kalah");
    }
}

#[test]
fn learning_a_classic_replaces_nothing_else() {
    let folder = Folder::new();
    folder.run("learn pig first.model --games 20");
    folder.run("learn pig second.model --games 20 --from first.model");

    let refusal = folder.refused("learn pig first.model --games 20 --from second.model");
    assert_has(&refusal, "the file exists");
    let refusal = folder.refused("learn pig --games 20 --curve pig.model");
    assert_has(&refusal, "would replace");
    assert_has(
        &folder.refused("learn chess first.model"),
        "none of the games",
    );
}
