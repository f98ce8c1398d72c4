//! Folders of matches.

use std::fs;
use std::path::PathBuf;

use oihan_backgammon::Board;
use oihan_backgammon_engine::{EngineOptions, Evaluator, Probabilities, Settings};
use oihan_records::backgammon::Match;
use oihan_review::ReportFolder;
use oihan_review::backgammon::{CardOptions, Index, ReviewSettings, Season, SeasonError};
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

/// Ten rolls, which no two matches share by chance.
const LONGER_MATCH: &str = "5 point match
 Game 1
 Ann : 0                        Bob : 0
  1) 31: 8/5 6/5                42: 8/4 6/4
  2) 65: 24/13                  61: 13/7 8/7
  3) 53: 13/8 13/10             43: 13/9 13/10
  4) 42: 10/6 8/6               21: 10/8 9/8
  5) 61: 13/7 8/7               53: 8/3 6/3
";

/// The same, with Bob on the left.
const MIRRORED_MATCH: &str = "5 point match
 Game 1
 Bob : 0                        Ann : 0
  1)                            13: 6/5 8/5
  2) 42: 8/4 6/4                65: 24/18 18/13
  3) 61: 13/7 8/7               53: 13/8 13/10
  4) 43: 13/9 13/10             42: 10/6 8/6
  5) 21: 10/8 9/8               61: 13/7 8/7
  6) 53: 8/3 6/3
";

#[test]
fn a_match_that_is_there_twice_counts_once() {
    let folder = Folder::new();
    let original = folder.write("final.mat", LONGER_MATCH);
    let alone = folder.update(&[&original]);

    let export = LONGER_MATCH.parse::<Match>().unwrap().to_sgf();
    let cut_short = &LONGER_MATCH[..LONGER_MATCH.find("  5)").unwrap()];
    let files = [
        folder.write("early save.mat", cut_short),
        original.clone(),
        folder.write("final.sgf", &export),
        folder.write("mirrored.mat", MIRRORED_MATCH),
        folder.write("nicknames.mat", &LONGER_MATCH.replace("Bob", "bob77")),
        original,
    ];
    let mut season = folder.season();
    let index = season.update(&files, |_, _| {}).unwrap();

    assert_eq!(index.players, alone.players);
    assert_eq!(index.repeats, [&files[..1], &files[2..]].concat());
    assert!(
        index.to_string().contains("A season of 1 match,"),
        "{index}"
    );
    assert!(folder.read("reports/index.html").contains("final.sgf"));

    season.save_csv(&index, folder.path("all.csv")).unwrap();
    let rows = rows(&folder.read("all.csv"));
    assert_eq!(rows.len(), review(LONGER_MATCH).decisions.len());
}

#[test]
fn matches_that_only_look_alike_all_count() {
    let folder = Folder::new();
    let files = [
        folder.write("a.mat", LONGER_MATCH),
        folder.write("b.mat", &LONGER_MATCH.replace("8/3 6/3", "8/3 8/5")),
        folder.write("c.mat", &LONGER_MATCH.replace("5 point", "7 point")),
        folder.write("short.mat", MATCH),
        folder.write("other player.mat", &MATCH.replace("Bob", "Cy")),
        folder.write("other day.mat", &MATCH.replace("1.31", "2.1")),
        folder.write("short.sgf", &MATCH.parse::<Match>().unwrap().to_sgf()),
    ];

    let index = folder.season().update(&files, |_, _| {}).unwrap();
    assert_eq!(index.repeats, files[6..]);
    assert_eq!(index.players[0].matches.len(), 6);
}

/// An evaluator by which the player on roll wins more often as `keenness` times the lead in pips
/// grows.
fn pip_counter(keenness: f32) -> impl Evaluator {
    move |boards: &[Board]| {
        let chances = |board: &Board| {
            let (own, other) = board.pips();
            let lead = f32::from(other) - f32::from(own);
            Probabilities {
                win: 1.0 / (1.0 + (-keenness * lead).exp()),
                ..Probabilities::default()
            }
        };
        Ok(boards.iter().map(chances).collect())
    }
}

#[test]
fn only_an_evaluator_with_a_name_gets_its_analyses_back() {
    let folder = Folder::new();
    let files = [folder.write("a.mat", MATCH)];
    let season = |options| Season::new(folder.path("reports"), options, Settings::plies(0).into());
    let update = |options| season(options).unwrap().update(&files, |_, _| {}).unwrap();
    let unnamed = |keenness| EngineOptions::default().evaluator(pip_counter(keenness));
    let named = |name| EngineOptions::default().named_evaluator(name, pip_counter(0.1));

    let first = update(unnamed(0.1));
    let second = update(unnamed(0.3));
    assert_eq!((first.analysed, second.analysed), (1, 1));
    assert_ne!(first.players, second.players);

    let analysed = ["a", "b", "a"].map(|name| update(named(name)).analysed);
    assert_eq!(analysed, [1, 1, 0]);

    // The evaluator may learn between two calls, but an export agrees with its index.
    let mut later = season(unnamed(0.3)).unwrap();
    for _ in 0..2 {
        assert_eq!(later.update(&files, |_, _| {}).unwrap().analysed, 1);
    }
    later.save_csv(&first, folder.path("first.csv")).unwrap();
    later.save_csv(&second, folder.path("second.csv")).unwrap();
    assert_ne!(folder.read("first.csv"), folder.read("second.csv"));
}

#[test]
fn the_analysis_of_a_match_is_not_taken_for_that_of_a_money_game() {
    let folder = Folder::new();
    let text = LONGER_MATCH.replace("5 point", "16 point");
    let file = folder.write("a.mat", &text);
    folder.update(&[&file]);

    folder.write("a.mat", &format!("; [Site \"BackgammonGalaxy\"]\n{text}"));
    assert_eq!(folder.update(&[&file]).analysed, 1);
}

#[test]
fn many_files_of_one_name_keep_their_numbers_in_an_older_releases_folder() {
    let folder = Folder::new();
    let reports = ReportFolder::new(folder.path("reports"));
    let write = |number: usize| {
        let source = folder.path(&format!("{number}/final.mat"));
        reports.write(&source, 0, "").unwrap()
    };

    for number in 1..=20 {
        write(number);
    }
    fs::remove_dir_all(folder.path("reports/.oihan/numbers-1")).unwrap();

    for number in (2..=21).rev() {
        assert_eq!(
            write(number),
            folder.path(&format!("reports/final.{number}.html"))
        );
    }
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

#[test]
fn reports_follow_a_renamed_folder_and_go_with_their_matches() {
    let folder = Folder::new();
    let reports = || {
        let entries = fs::read_dir(folder.path("reports")).unwrap();
        let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name()));
        names.sort();
        names
    };
    let first = folder.write("old/a.mat", MATCH);
    let second = folder.write("old/b.mat", &earlier_match());
    folder.update(&[&first, &second]);
    folder.write("reports/mine.html", "my own page");

    // Matches that cannot be found take nothing with them.
    fs::rename(folder.path("old"), folder.path("new")).unwrap();
    assert!(folder.season().update(&[&first], |_, _| {}).is_err());
    assert_eq!(
        reports(),
        [".oihan", "a.html", "b.html", "index.html", "mine.html"]
    );

    let [first, second] = ["new/a.mat", "new/b.mat"].map(|name| folder.path(name));
    assert_eq!(folder.update(&[&first, &second]).analysed, 0);
    assert_eq!(
        reports(),
        [".oihan", "a.html", "b.html", "index.html", "mine.html"]
    );

    folder.update(&[&first]);
    assert!(folder.path("reports/b.html").exists());
    fs::remove_file(second).unwrap();
    folder.update(&[&first]);
    assert_eq!(reports(), [".oihan", "a.html", "index.html", "mine.html"]);
}
