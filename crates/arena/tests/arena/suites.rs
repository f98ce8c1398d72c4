//! Reading suites, and scoring players on them.

use std::time::Duration;

use oihan_arena::backgammon::{Action, Backgammon, Suite, SuiteScore, entrant};
use oihan_arena::protocols::gnubg::find_gnubg;
use oihan_arena::{Entrant, Error};
use oihan_backgammon::Position;
use oihan_search::Stop;

use crate::assert_refused;

const START: &str = "4HPwATDgc/ABMA";

fn load(text: &str) -> Result<Suite, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Suite::load(&file)
}

fn score_of(text: &str, player: &Entrant<Backgammon>) -> Result<SuiteScore, Error> {
    load(text)?.score(player, &Stop::new(), |_| {})
}

fn loss(text: &str, player: &str) -> f64 {
    score_of(text, &entrant(player).unwrap()).unwrap().loss.mean
}

fn result_of(play: &str) -> String {
    let rolled = Position::default().with_dice("31".parse().ok());
    rolled.after_notation(play).unwrap().board().position_id()
}

/// Leaves out the best play, 8/5 6/5. Of these two, the second is far better.
fn partial_row() -> String {
    let [ugly, fair] = ["6/3 6/5", "24/23 13/10"].map(result_of);
    format!("{START}\t31\t{ugly}=0.5 {fair}=0.25\n")
}

/// The engine, and GNU Backgammon where it is installed.
fn engines() -> Vec<&'static str> {
    let mut engines = vec!["oihan:plies=0,cubeful=false"];
    engines.extend(find_gnubg().map(|_| "gnubg:plies=0,cubeful=false"));
    engines
}

#[test]
fn engines_choose_only_among_the_listed_plays() {
    for engine in engines() {
        let guarded = entrant(engine).unwrap().with_timeout(Duration::MAX);
        let score = score_of(&partial_row(), &guarded).unwrap();

        assert_eq!(score.loss.mean, 0.25, "{engine}");
        assert_eq!(score.unlisted, 0);
    }
}

#[test]
fn the_deep_level_and_a_time_budget_choose_too() {
    for engine in [
        "oihan:level=deep",
        "oihan:time=0.05",
        "oihan:level=1,time=9",
    ] {
        assert_eq!(loss(&partial_row(), engine), 0.25, "{engine}");
    }
}

#[test]
fn an_unlisted_play_costs_the_most_and_is_reported() {
    let best =
        |position: &Position| Action::parse("8/5 6/5", position).map_err(oihan_arena::Fault::new);
    let score = score_of(&partial_row(), &Entrant::new("free", move || Ok(best))).unwrap();

    assert_eq!(score.loss.mean, 0.5);
    assert!(score.to_string().contains("1 unlisted"));
}

#[test]
fn an_estimate_costs_its_distance_from_the_cubeless_equity() {
    // The player on roll bears off both checkers with 26 rolls of 36, and otherwise loses.
    let last_roll = "XGID=--B---------------------a-:0:0:1:00:0:0:0:0:10";
    let truth = (26.0 - 10.0) / 36.0;
    let rows = format!("{last_roll} {}\n{last_roll} {}", truth + 0.1, truth - 0.3);

    for engine in engines().into_iter().chain(["oihan"]) {
        assert!((loss(&rows, engine) - 0.2).abs() < 1e-3, "{engine}");
    }
    assert_refused(score_of(&rows, &entrant("random").unwrap()), "no equities");
}

#[test]
fn two_players_are_compared_position_by_position() {
    let rows = format!("{START} 0.1 0.3 1\n{START} 0.1 0.7 1\n");
    let doubler = |position: &Position| match position.offer() {
        Some(_) => Ok(Action::Take),
        None => Ok(Action::Double),
    };

    let timid = score_of(&rows, &entrant("random").unwrap()).unwrap();
    let bold = score_of(&rows, &Entrant::new("bold", move || Ok(doubler))).unwrap();
    assert!((timid.difference(&bold).mean - 0.4).abs() < 1e-9);
}

#[test]
fn a_cube_row_reads_the_same_however_it_is_saved() {
    // `random` never doubles, which costs 0.75 - (-0.25) here.
    for row in [
        "ID\t-0.25\t0.75\t1.0\tDouble, take",
        "ID\t-0,25\t0,75\t1,0\tDouble, take",
        "ID;-0,25;0,75;1;;",
        "ID,-0.25,0.75,1,\"Double, take\"",
        "ID, -0.25, .75, 1",
        "\"ID\",\"-0,25\",\"0,75\",\"1,0\"",
        "\u{feff}Position;No double;Take;Pass\r;;;\r\n# a remark\nID −0,25  +0,75 1",
    ] {
        assert_eq!(loss(&row.replace("ID", START), "random"), 1.0, "{row}");
    }
}

#[test]
fn a_row_of_plays_reads_the_same_however_it_is_saved() {
    let row = partial_row();
    for saved in [row.replace('.', ","), row.replace(['\t', ' '], ",")] {
        assert_eq!(loss(&saved, "oihan:plies=0"), 0.25, "{saved}");
    }
}

#[test]
fn a_doubtful_row_is_refused_with_its_line() {
    let fair = result_of("24/23 13/10");

    for (row, cause) in [
        ("ID,0,05,0,03,1,0", "commas"),
        ("ID,0,6969,0,7033,1,0000", "commas"),
        ("ID 6969 7033 10000", "\"6969\" is not an equity"),
        ("ID 0.1 0.2", "a row has"),
        ("ID", "a row has"),
        ("ID 52", "not an equity"),
        ("ID nan", "not an equity"),
        ("ID 31 ID=0.1", "no legal play reaches"),
        (&format!("ID 31 {fair}=0.1 {fair}=0.2"), "listed twice"),
        (&format!("ID 31 {fair}=0.1 {fair}"), "not resultID=loss"),
    ] {
        let text = format!("\n{}", row.replace("ID", START));
        assert_refused(load(&text), "line 2: ");
        assert_refused(load(&text), cause);
    }

    let mixed = format!("{START} 0.1 0.3 1\n{START} 0.1");
    assert_refused(load(&mixed), "line 2: lone equities and decisions");
    assert_refused(load("# nothing\n"), "no positions");
}
