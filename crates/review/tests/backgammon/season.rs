//! Folders of matches.

use std::fs;
use std::path::PathBuf;

use oihan_backgammon_engine::{EngineOptions, Settings};
use oihan_records::backgammon::Match;
use oihan_review::backgammon::{CardOptions, Index, ReviewSettings, Season, SeasonError, Tally};
use oihan_search::Stop;
use tempfile::TempDir;

use crate::exports::{cards, rows};
use crate::{MATCH, review};

/// A folder of match files, with their season in `reports`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn season_with(&self, settings: Settings, threads: usize) -> Season {
        let options = EngineOptions::default().threads(threads);
        Season::new(
            self.path("reports"),
            options,
            ReviewSettings::from(settings),
        )
        .unwrap()
    }

    fn season(&self) -> Season {
        self.season_with(Settings::plies(1), 1)
    }

    fn update(&self, files: &[&PathBuf]) -> Index {
        self.season().update(files, |_, _| {}).unwrap()
    }
}

/// An earlier match of Ann's against Cy, in which she plays her first roll well.
fn earlier_match() -> String {
    let renamed = MATCH
        .replace("Bob", "Cy")
        .replace("2026.1.31", "2025.12.01");
    renamed.replace("31: 6/2    ", "31: 8/5 6/5")
}

#[test]
fn the_index_adds_up_each_players_matches() {
    let folder = Folder::new();
    let later = folder.write("a #1.mat", MATCH);
    let earlier = folder.write("b.mat", &earlier_match());
    let index = folder.update(&[&later, &earlier]);

    let names: Vec<&str> = index.players.iter().map(|own| own.name.as_str()).collect();
    assert_eq!(names, ["Ann", "Bob", "Cy"]);

    let ann = &index.players[0];
    let [first, second] =
        [review(&earlier_match()), review(MATCH)].map(|own| own.players[0].clone());
    assert_eq!(ann.overall.decisions, first.decisions + second.decisions);
    assert_eq!(ann.checker.loss, first.checker_loss + second.checker_loss);
    assert_eq!(ann.cube.loss, first.cube_loss + second.cube_loss);
    assert_eq!(ann.luck, first.luck + second.luck);

    assert_eq!(ann.matches[0].opponent, "Cy");
    assert_eq!(
        ann.by_month["2025-12"].rating(),
        Some(first.performance_rating)
    );
    assert_eq!(ann.by_kind["wrong double"].blunders, 2);
    assert!(
        ann.worst
            .is_sorted_by(|worse, better| worse.loss >= better.loss)
    );

    let bob = &index.players[1];
    assert_eq!(bob.matches[0].score, [0, 1]);
    assert_eq!(bob.worst[0].link, "a%20%231.html#game-1-turn-4");
    assert!(
        folder
            .read("reports/index.html")
            .contains(&bob.worst[0].link)
    );
    assert!(
        folder
            .read("reports/a #1.html")
            .contains("id=\"game-1-turn-4\"")
    );
}

#[test]
fn a_ratings_interval_narrows_with_more_decisions() {
    let review = review(MATCH);
    let of_copies = |copies| -> Tally { (0..copies).flat_map(|_| &review.decisions).collect() };
    let width = |[low, high]: [f64; 2]| (high / low).ln();

    assert_eq!(of_copies(1).interval(), None);

    let few = of_copies(10).interval().unwrap();
    let many = of_copies(40).interval().unwrap();
    assert!((few[0]..few[1]).contains(&of_copies(10).rating().unwrap()));
    assert!((width(few) / width(many) - 2.0).abs() < 0.02);
}

#[test]
fn only_what_has_changed_is_analysed_again() {
    let folder = Folder::new();
    let file = folder.write("a.mat", MATCH);
    assert_eq!(folder.update(&[&file]).analysed, 1);
    assert_eq!(folder.update(&[&file]).analysed, 0);
    assert_eq!(folder.season().review(&file).unwrap(), review(MATCH));

    // A corrected name needs a new report, but no new analysis.
    folder.write("a.mat", &MATCH.replace("Bob", "Rob"));
    assert_eq!(folder.update(&[&file]).analysed, 0);
    assert!(folder.read("reports/a.html").contains("Rob"));

    folder.write("a.mat", &earlier_match());
    assert_eq!(folder.update(&[&file]).analysed, 1);

    let mut shallower = folder.season_with(Settings::plies(0), 1);
    assert_eq!(shallower.update(&[&file], |_, _| {}).unwrap().analysed, 1);
}

#[test]
fn a_damaged_analysis_is_made_again() {
    let folder = Folder::new();
    let file = folder.write("a.mat", MATCH);
    let before = folder.update(&[&file]);

    let mut stored = fs::read_dir(folder.path("reports/.oihan/analyses-1")).unwrap();
    let stored = stored.next().unwrap().unwrap().path();
    let text = fs::read_to_string(&stored).unwrap();

    for damaged in [&text[..100], &text.replace("\"turn\":3", "\"turn\":99")] {
        fs::write(&stored, damaged).unwrap();
        let after = folder.update(&[&file]);
        assert_eq!(after.analysed, 1);
        assert_eq!(after.players, before.players);
    }
}

#[test]
fn a_stopped_season_keeps_what_it_finished() {
    let folder = Folder::new();
    let files = [
        folder.write("a.mat", MATCH),
        folder.write("b.mat", &earlier_match()),
    ];

    let stop = Stop::new();
    let mut season = folder.season_with(Settings::plies(1).stop(&stop), 1);
    let stopped = season.update(&files, |_, _| stop.stop());
    assert!(matches!(stopped, Err(SeasonError::Stopped)));
    assert!(!folder.path("reports/index.html").exists());

    // The second match may have been finished too, but never only in part.
    let resumed = folder.update(&[&files[0], &files[1]]);
    assert!(resumed.analysed < 2);
    assert_eq!(
        folder.season().review(&files[1]).unwrap(),
        review(&earlier_match())
    );
}

#[test]
fn threads_change_nothing() {
    let folder = Folder::new();
    let files = [
        folder.write("a.mat", MATCH),
        folder.write("b.mat", &earlier_match()),
    ];

    let [one, several] = [1, 5].map(|threads| {
        let mut reports = Vec::new();
        let mut season = folder.season_with(Settings::plies(1), threads);
        let index = season.update(&files, |done, total| reports.push((done, total)));
        assert_eq!(reports, [(1, 2), (2, 2)]);

        fs::remove_dir_all(folder.path("reports")).unwrap();
        index.unwrap().players
    });
    assert_eq!(one, several);
}

#[test]
fn files_that_share_a_name_keep_their_reports_from_run_to_run() {
    let folder = Folder::new();
    let first = folder.write("spring/index.mat", MATCH);
    let second = folder.write("autumn/index.mat", &earlier_match());

    folder.update(&[&first]);
    folder.update(&[&second]);
    folder.update(&[&second, &folder.path("autumn/../spring/index.mat")]);

    assert!(
        folder
            .read("reports/index.html")
            .contains("A season of 2 matches")
    );
    assert!(folder.read("reports/index.2.html").contains("Ann 1–0 Bob"));
    assert!(folder.read("reports/index.3.html").contains("Ann 1–0 Cy"));
    assert!(!folder.path("reports/index.4.html").exists());
}

#[test]
fn pages_of_the_users_own_are_never_replaced() {
    let folder = Folder::new();
    let file = folder.write("final.mat", MATCH);

    folder.write("reports/final.html", "My notes");
    folder.update(&[&file]);
    assert_eq!(folder.read("reports/final.html"), "My notes");
    assert!(folder.read("reports/final.2.html").contains("Ann 1–0 Bob"));

    folder.write("reports/index.html", "My home page");
    let refusal = folder.season().update(&[file], |_, _| {}).unwrap_err();
    assert!(
        refusal
            .to_string()
            .contains("index.html: this is not a season's index")
    );
    assert_eq!(folder.read("reports/index.html"), "My home page");
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let folder = Folder::new();
    let unreadable = folder.write("<b>.txt", "no match here");
    let too_long = folder.write("long.mat", &MATCH.replace("5 point", "99 point"));
    let good = folder.write("good.mat", MATCH);
    let index = folder.update(&[&unreadable, &folder.path("missing.mat"), &too_long, &good]);

    assert_eq!(index.files, [good]);
    assert_eq!(index.failures.len(), 3);
    for (failure, name) in index
        .failures
        .iter()
        .zip(["<b>.txt", "missing.mat", "long.mat"])
    {
        assert!(failure.message().contains(name), "{}", failure.message());
    }
    assert!(folder.read("reports/index.html").contains("&lt;b&gt;.txt"));
    assert!(index.to_string().ends_with("<b>.txt and 2 more"), "{index}");
}

#[test]
fn a_season_with_no_match_is_an_error_and_keeps_its_index() {
    let folder = Folder::new();
    folder.update(&[&folder.write("good.mat", MATCH)]);
    let page = folder.read("reports/index.html");

    let updated = folder
        .season()
        .update(&[folder.path("misspelt")], |_, _| {});

    assert!(updated.unwrap_err().to_string().contains("misspelt"));
    assert_eq!(folder.read("reports/index.html"), page);
}

#[test]
fn a_match_that_is_there_twice_is_pointed_out() {
    let folder = Folder::new();
    let original = folder.write("final.mat", MATCH);
    let other = folder.write("earlier.mat", &earlier_match());
    let export = folder.write("final.sgf", &MATCH.parse::<Match>().unwrap().to_sgf());

    let index = folder.update(&[&original, &other, &export]);

    assert_eq!(index.repeats, [export]);
    assert!(index.to_string().contains("Counted again"), "{index}");
    assert!(folder.read("reports/index.html").contains("Counted again"));
}

#[test]
fn exports_cover_every_match_and_spare_the_inputs() {
    let folder = Folder::new();
    let files = [
        folder.write("a.mat", MATCH),
        folder.write("b.mat", &earlier_match()),
    ];
    let mut season = folder.season();
    let index = season.update(&files, |_, _| {}).unwrap();

    season.save_csv(&index, folder.path("all.csv")).unwrap();
    let rows = rows(&folder.read("all.csv"));
    assert_eq!(rows.len(), 16);
    assert!(rows[15]["file"].ends_with("b.mat"));
    assert_eq!(rows[15]["opponent"], "Cy");

    let anns = CardOptions::default().player("Ann");
    season
        .save_cards(&index, &anns, folder.path("cards.txt"))
        .unwrap();
    assert_eq!(cards(&folder.read("cards.txt")).len(), 3);

    assert!(season.save_csv(&index, &files[0]).is_err());
    assert_eq!(folder.read("a.mat"), MATCH);

    // An export that fails halfway leaves the old one whole.
    fs::remove_file(&files[1]).unwrap();
    let failed = season.save_csv(&index, folder.path("all.csv"));
    assert!(matches!(failed, Err(SeasonError::Record(_))));
    assert_eq!(folder.read("all.csv").lines().count(), 17);
}
