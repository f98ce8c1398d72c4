//! The many ways in which sites end a game, and redoubles.

use oihan_backgammon::Player::{One, Zero};
use oihan_backgammon::{Action, Cube, Win};
use oihan_records::backgammon::Ending::{BorneOff, Forfeited, Passed, Resigned};

use crate::{
    RIGHT, after_opening, assert_survives_both_formats, game_text, outcome, read, refusal, won,
};

/// In these rows, `>` stands for a jump to the right-hand column.
fn spaced(rows: &str) -> String {
    rows.replace(" > ", RIGHT)
}

#[test]
fn every_way_of_giving_up_is_read() {
    for (rows, expected) in [
        ("2) Resigns > Wins 2 points", won(One, 2, Resigned)),
        ("2) Resigned Game\n   Wins 1 point", won(Zero, 1, Resigned)),
        (
            "2) 65: 24/13 > Resigned Match\n > Wins 3 points and the match",
            won(One, 3, Resigned),
        ),
        (
            "2) Resign backgammon > Wins 3 points",
            won(One, 3, Resigned),
        ),
        ("2) Resign gammon", won(One, 2, Resigned)),
        (
            "2) RESIGNS > Accepts\n > WINS 1 POINT",
            won(One, 1, Resigned),
        ),
        (
            "2) Resigns > Rejects\n3) Doubles > Drops",
            won(Zero, 1, Passed),
        ),
        (
            "2) 21: 13/11 6/5 > 2)  Losses 3 point > Wins 3 point and the match",
            won(One, 3, Resigned),
        ),
        (" Losses 1 point\n\tWins 1 point", won(Zero, 1, Resigned)),
        (
            "2) Doubles => 2 > Takes\n Losses 5 point\n  Wins 5 point and the match",
            won(Zero, 5, Forfeited),
        ),
        ("2) 21: ???? > Wins 4016 point", won(One, 5, Forfeited)),
        ("2) Timeout > Wins the match", won(One, 5, Forfeited)),
        ("2) 00: ???? > Wins 1 point", won(One, 1, Resigned)),
        ("2) 00:\n3) Wins 1 point\n4)", won(Zero, 1, Resigned)),
        ("2) 60: > Wins 1 point", won(One, 1, Resigned)),
        ("2) 31: Illegal play > Wins 1 point", won(One, 1, Resigned)),
        ("2) 31: ??? > 42:\n > Wins 1 point", won(One, 1, Resigned)),
        ("2) 31: 20/17 > Wins 1 point", won(One, 1, Resigned)),
        ("2) 31: 8/5 > Wins 1 point", won(One, 1, Resigned)),
        (
            "2) Doubles ==> 2 > Drops\n3) 52:\n  Wins 1 point",
            won(Zero, 1, Passed),
        ),
    ] {
        let record = read(&after_opening(5, &spaced(rows)));
        assert_eq!(outcome(&record.games[0]), expected, "{rows}");
        assert_survives_both_formats(&record);
    }
}

/// A game at 3-0 to 5 whose runs of blanks have been lost, and which ends with `rows`.
fn from_a_web_page(rows: &str) -> String {
    format!("5 point match\nGame 1\nAnn : 3 Bob : 0\n1) 31: 8/5 6/5 42: 8/4 6/4\n{rows}")
}

#[test]
fn a_winner_whose_column_is_lost_is_known_from_the_game() {
    for (rows, winner) in [
        ("2) 21: ????\nWins 1 point", One),
        ("2) 21:\nWins 1 point", One),
        ("2) 65: 24/13 21: ????\n3) Wins 1 point", Zero),
        ("2) 65: 24/13 Doubles\n3) Drops\nWins 1 point", One),
        ("2) 65: 24/13 Resigns\nWins 1 point", Zero),
        ("2) Resigns Wins 1 point", One),
        ("Losses 1 point\nWins 1 point", Zero),
        ("Wins 2 points and the match", Zero),
        ("Wins 1 point\nGame 2\nAnn : 3 Bob : 1", One),
        (
            "; Set Pos=-AA-------------------bb--/0\n2) 21: ???\nWins 1 point",
            Zero,
        ),
        ("2) 65: 24/13     21: 13/10\n3) Wins 1 point", Zero),
    ] {
        let record = read(&from_a_web_page(rows));
        assert_eq!(record.games[0].winner, Some(winner), "{rows}");
    }
}

#[test]
fn a_winner_that_nothing_shows_is_not_guessed() {
    for rows in [
        "Wins 1 point",
        " Wins 1 point",
        "\tWins 1 point",
        "2) Wins 1 point",
        "2) 65: 24/13     21: 13/10\nWins 1 point",
        "2) 65: 24/13 Resigned Game\nWins 1 point",
        "2) Resign gammon\n\tWins 2 points",
        "2) 00:\nWins 1 point",
        "Wins 5 points and the match",
        "Resigns",
    ] {
        let why = refusal(&from_a_web_page(rows));
        assert!(why.contains("which player wins"), "{rows}: {why}");
    }
}

#[test]
fn the_final_score_may_stand_as_a_game_of_its_own() {
    let record = read(&after_opening(3, "2) 21: ???\nGame 2\nAnn : 0   Bob : 3"));
    assert_eq!(record.games.len(), 1);
    assert_eq!(record.winner(), Some(One));
}

#[test]
fn a_hidden_last_play_wins_only_if_the_file_says_so() {
    let last_roll = |rest: &str| {
        let rows = format!("; Set Pos=-AA-------------------bb--/0\n1) 21: {rest}");
        read(&game_text(5, &spaced(&rows)))
    };

    for (rest, expected) in [
        ("???\n  Wins 1 point", won(Zero, 1, BorneOff)),
        ("\n  Wins 1 point", won(Zero, 1, BorneOff)),
        ("2/0 1/0 0/0 > Wins 1 point", won(Zero, 1, BorneOff)),
        ("??? > Wins 1 point", won(One, 1, Resigned)),
        (" > Wins 1 point", won(One, 1, Resigned)),
    ] {
        assert_eq!(outcome(&last_roll(rest).games[0]), expected, "{rest}");
        assert_survives_both_formats(&last_roll(rest));
    }
}

#[test]
fn redoubles_are_known_by_their_place() {
    for word in ["Beavers", "Raccoons", "Doubles"] {
        let rows =
            format!("2) Doubles => 2 > Beavers => 4\n3) {word} => 8 > {word} => 16\n4) 65: 24/13");
        let record = read(&after_opening(0, &spaced(&rows)));
        let game = &record.games[0];

        let actions: Vec<&Action> = game.turns[3..6].iter().map(|turn| &turn.action).collect();
        assert_eq!(
            actions,
            [&Action::Beaver, &Action::Raccoon, &Action::Raccoon]
        );
        assert_eq!(
            game.position.stakes().cube(),
            Cube::new(16, Some(One)).unwrap()
        );
        assert!(record.warnings.is_empty(), "{:?}", record.warnings);
        assert_survives_both_formats(&record);
    }
}

#[test]
fn a_passed_redouble_costs_the_cube_before_it() {
    for (rows, expected) in [
        ("2) Doubles > Beavers\n3) Drops", won(One, 2, Passed)),
        (
            "2) Doubles > Beavers\n3) Beavers > Drops",
            won(Zero, 4, Passed),
        ),
    ] {
        let mut record = read(&after_opening(0, &spaced(rows)));
        assert_eq!(outcome(&record.games[0]), expected, "{rows}");
        assert_survives_both_formats(&record);

        let game = &mut record.games[0];
        game.pop();
        assert_eq!(game.position.stakes().cube().value(), 2 * expected.points);
    }
}

#[test]
fn a_resignation_counts_the_cube_and_ends_the_game() {
    let mut record = read(&after_opening(7, &spaced("2) Doubles > Takes")));
    let game = &mut record.games[0];

    game.resign(Zero, Win::Gammon).unwrap();
    assert_eq!(outcome(game), won(One, 4, Resigned));
    assert!(game.resign(One, Win::Single).is_err());
    assert_survives_both_formats(&record);
}
