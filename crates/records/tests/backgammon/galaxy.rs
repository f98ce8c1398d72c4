//! Backgammon Galaxy's money games, which it writes as matches.

use oihan_backgammon::{Format, Player};
use oihan_records::backgammon::{Ending, Match};

use crate::xg_file::{FIRST, POINT_MADE, SECOND, START, XgFile};
use crate::{RIGHT, after_opening, assert_survives_both_formats, copies, outcome, read, won};

const MONEY: Format = Format::Money {
    jacoby: false,
    beavers: false,
};

fn from_galaxy(length: u16, rows: &str) -> String {
    let header = "; [Site \"BackgammonGalaxy\"]\n; [Crawford \"On\"]\n";
    format!("{header}{}", after_opening(length, rows))
}

fn passed_double(length: u16) -> String {
    from_galaxy(length, &format!("2) Doubles{RIGHT}Drops"))
}

#[track_caller]
fn assert_is_money(record: &Match, format: Format) {
    assert_survives_both_formats(record);

    for record in copies(record).iter().chain([record]) {
        let game = &record.games[0];
        let positions = game.turns.iter().map(|turn| turn.position);

        assert_eq!(record.length, 0);
        for position in positions.chain([game.position]) {
            assert_eq!(position.stakes().format(), format);
        }
    }
}

#[test]
fn one_game_of_an_even_length_is_for_money() {
    for length in [2, 8, 16] {
        assert_is_money(&read(&passed_double(length)), MONEY);
    }
}

#[test]
fn it_is_so_in_sgf_and_in_an_xg_file() {
    let elsewhere = read(&passed_double(16).replace("BackgammonGalaxy", "Club"));
    let sgf = elsewhere.to_sgf().replace("Club", "BackgammonGalaxy");
    assert_is_money(&read(&sgf), MONEY);

    let file = XgFile::new(16)
        .bytes(283, b"\x10BackgammonGalaxy")
        .game([0, 0])
        .roll(FIRST, START, 0, [3, 1])
        .played(POINT_MADE)
        .cube(SECOND, POINT_MADE, 0, [1, 0, -1, -1])
        .result(SECOND, 1);
    assert_is_money(&Match::from_bytes(&file.pack()).unwrap(), MONEY);
}

#[test]
fn a_real_match_stays_one() {
    let money = passed_double(16);
    for (text, length) in [
        (passed_double(15), 15),
        (money.replace("BackgammonGalaxy", "Club"), 16),
        (money.replace("\"On\"", "\"Off\""), 16),
        (money.replace("Bob : 0", "Bob : 3"), 16),
        (
            format!("{money}Game 2\nAnn : 1   Bob : 0\n1) 65: 24/13"),
            16,
        ),
    ] {
        assert_eq!(read(&text).length, length, "{text}");
    }
}

#[test]
fn a_forfeit_keeps_its_points() {
    let record = read(&from_galaxy(
        16,
        " Losses 16 point\n      Wins 16 point and the match",
    ));

    assert_eq!(
        outcome(&record.games[0]),
        won(Player::Zero, 16, Ending::Forfeited)
    );
    assert_is_money(&record, MONEY);
}

#[test]
fn the_game_may_show_its_optional_rules() {
    let gammon = "; Set Pos=-A-----------------o------/0\n2) 21: 1/0\n      Wins";
    let beaver = format!("2) Doubles{RIGHT}Beavers");

    for (rows, jacoby, beavers) in [
        (format!("{gammon} 1 point"), true, false),
        (format!("{gammon} 2 point"), false, false),
        (beaver, false, true),
    ] {
        let record = read(&from_galaxy(16, &rows));
        assert_is_money(&record, Format::Money { jacoby, beavers });
    }
}
