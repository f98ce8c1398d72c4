//! `docs/json.md` and the outputs agree: each output has exactly the fields and types that the page
//! gives it, and the page has no field that is never printed.

mod page;

use serde_json::Value;

use crate::bench::BENCH;
use crate::folder::{BLUNDER, Folder, GAME, MATCH};
use page::Page;

/// A cube decision in a match, so that the match-winning chances are there too.
const CUBE: &str = "tm0BBByz7wYAAA:UQmgAAAAEAAA";

/// Two rolls each, which is quick to search.
const RACE: &str = "--checkers 1:4 --opponent 1:4";

/// The file that `the_stored_analysis_goes_with_its_turn` builds, in the tests of the records.
const ANALYSED: &[u8] = include_bytes!("../../../../records/tests/data/analysed.xg");

const VARIANT: &str = "--variant 'usual B=2'";

/// Command lines, each with the heading that describes its output. Between them, they give every
/// field a value.
fn examples() -> Vec<(String, &'static str)> {
    let quick_match = "match baso oihan random --nodes 50 --games 8 --sprt 0,900,0.4,0.4";
    vec![
        (format!("analyse {CUBE}"), "[Cube analysis]"),
        (format!("analyse {CUBE} --dice 31"), "[Play analysis]"),
        ("analyse startpos --depth 2".into(), "[Baso Xake analysis]"),
        (
            "analyse '7p/8/8/7S/s7/8/8/P7 w' --depth 3".into(),
            "[Baso Xake analysis]",
        ),
        ("analyse startpos --prove 1".into(), "[Proof]"),
        (
            format!("analyse startpos --depth 1 {VARIANT}"),
            "[Baso Xake analysis]",
        ),
        (format!("analyse startpos --prove 1 {VARIANT}"), "[Proof]"),
        (
            "review variant.pgn --nodes 100".into(),
            "list of [Game review]",
        ),
        ("analyse ur:pieces=2 --depth 1".into(), "[Classic analysis]"),
        (
            "analyse connect-four 454545 --depth 2".into(),
            "[Classic analysis]",
        ),
        ("review ur.pgn --nodes 100".into(), "list of [Game review]"),
        (format!("analyse {CUBE} --all"), "list of [Cube analysis]"),
        (format!("analyse {CUBE} --level deep"), "[Cube analysis]"),
        (
            format!("analyse {CUBE} --dice 52 --level deep"),
            "[Play analysis]",
        ),
        (format!("rolls {RACE}"), "[Roll map]"),
        (format!("market-losers {RACE}"), "[Market losers]"),
        (format!("scores {RACE} --away 2"), "[Cube by score]"),
        ("take-points".into(), "[Take points]"),
        (format!("pips {RACE}"), "[Effective pips]"),
        (format!("position {CUBE}"), "[Position]"),
        (format!("rollout {CUBE} --trials 4"), "[Rollout]"),
        (
            "review club.mat --plies 0".into(),
            "list of [Backgammon review]",
        ),
        (
            "review game.pgn --nodes 100".into(),
            "list of [Game review]",
        ),
        (
            "review analysed.xg --plies 0".into(),
            "list of [Backgammon review]",
        ),
        ("review zoe.mat".into(), "list of [Backgammon review]"),
        ("review season --plies 0 --season".into(), "[Season]"),
        (quick_match.into(), "[Results]"),
        (
            "match backgammon random random --games 6 --cubeless --results run".into(),
            "[Results]",
        ),
        (format!("study --scale 0.001 {VARIANT}"), "[Study]"),
        ("results run".into(), "[Results]"),
        ("suite cube.tsv".into(), "list of [Suite score]"),
    ]
}

#[test]
fn the_page_and_the_outputs_agree() {
    let folder = Folder::new();
    folder.write("club.mat", MATCH);
    folder.write("game.pgn", GAME);
    folder.write("variant.pgn", r#"[Variant "Baso Xake: usual B=2"] 1. e2e3"#);
    folder.write("ur.pgn", r#"[Variant "Ur"] 1. 2: 0-2"#);
    folder.write("zoe.mat", BLUNDER);
    folder.write("analysed.xg", ANALYSED);
    // A rating has an interval only after many decisions.
    for number in 1..=30 {
        let opponent = format!("Ann{number}");
        folder.write(
            &format!("season/{number}.mat"),
            BLUNDER.replace("Ann", &opponent),
        );
    }
    folder.write("season/club.mat", MATCH.replace("13/10 24/23", "6/2"));
    folder.write("cube.tsv", format!("{CUBE} 0.99 0.9 1.0\n").repeat(3));

    let mut page = Page::read();
    for (line, kind) in examples() {
        page.check(&folder.json(&line), kind, &line);
    }
    page.check(&BENCH, "[Bench]", "bench");

    let mut failing = folder.command("review missing.mat lost.mat --json");
    let failures: Value = serde_json::from_slice(&failing.output().unwrap().stdout).unwrap();
    page.check(&failures, "list of [Failed review]", "review");

    assert!(page.unseen.is_empty(), "never printed: {:?}", page.unseen);
}
