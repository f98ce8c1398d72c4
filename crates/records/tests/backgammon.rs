//! Match files in their dialects, SGF, and round trips between them.

use oihan_backgammon::{DiceStream, Format, Play, Player, Position, Stakes};
use oihan_records::backgammon::{Action, Ending, Game, Match};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLUB: &str = include_str!("data/club.mat");

type Outline = (
    [u32; 2],
    Option<Player>,
    u32,
    Ending,
    Vec<(Player, String, String)>,
);

/// Everything about the games that no format or dialect should change.
fn outline(record: &Match) -> Vec<Outline> {
    let action = |action: &Action| {
        if let Action::IllegalPlay(play) = action {
            format!("{:?}", play.result)
        } else {
            format!("{action:?}")
        }
    };
    let turns = |game: &Game| {
        game.turns
            .iter()
            .map(|turn| (turn.player, turn.position.gnubg_id(), action(&turn.action)))
            .collect()
    };
    record
        .games
        .iter()
        .map(|game| {
            (
                game.score_before,
                game.winner,
                game.points,
                game.ending,
                turns(game),
            )
        })
        .collect()
}

fn read(text: &str) -> Match {
    text.parse()
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn one_game(length: u16, rows: &str) -> Match {
    read(&format!(
        "{length} point match\nGame 1\nAnn : 0   Bob : 0\n  1) 31: 8/5 6/5                 42: 8/4 6/4\n{rows}"
    ))
}

#[test]
fn a_match_file_is_read_whole() {
    let record = read(CLUB);
    assert_eq!(
        (record.players.clone(), record.length, record.score()),
        (["Ann".into(), "José".into()], 5, [3, 0])
    );
    let endings: Vec<_> = record
        .games
        .iter()
        .map(|game| (game.ending, game.turns.len()))
        .collect();
    assert_eq!(
        endings,
        [
            (Ending::Resigned, 9),
            (Ending::Passed, 4),
            (Ending::Unfinished, 2)
        ]
    );
    assert_eq!(record.games[0].turns[6].comment, "a quiet move");
    let illegal = &record.games[1].turns[1];
    assert!(matches!(illegal.action, Action::IllegalPlay(_)) && illegal.line == 19);
    assert_eq!(record.games[1].position.board().pips(), (161, 162));
    assert!(record.warnings.len() == 1 && record.warnings[0].starts_with("line 19"));
}

#[test]
fn dialects_change_nothing() {
    let squeezed: String = CLUB
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n")
        .collect();
    let tabbed: String = CLUB
        .lines()
        .map(|line| {
            line.split("  ")
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("\t")
                + "\n"
        })
        .collect();
    for text in [
        CLUB.replace('*', "")
            .replace("25/", "Bar/")
            .replace("66:            ", "66: Cannot Move"),
        CLUB.replace(" 31:", " 13:")
            .replace("Ann :", "Ann,1666 :")
            .replace("????", "???"),
        CLUB.replace("41: ????", "41:")
            .replace("Drops\n      Wins", "Drops\n  3)  Wins"),
        CLUB.replace('\n', "\r\n\r\n"),
        CLUB.replace('\n', "\r"),
        CLUB.replace("Player 1", "Player 3")
            .replace("Player 2", "Player 1"),
        squeezed,
        tabbed,
    ] {
        assert_eq!(
            (outline(&read(&text)), read(&text).players),
            (outline(&read(CLUB)), read(CLUB).players),
            "{text}"
        );
    }
}

#[test]
fn encodings_change_nothing() {
    let path = tempfile::tempdir().unwrap();
    let (path, units) = (path.path().join("match.xg"), || CLUB.encode_utf16());
    let latin1: Vec<u8> = CLUB.chars().map(|c| c as u8).collect();
    let little = [0xfeff]
        .into_iter()
        .chain(units())
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        format!("\u{feff}{CLUB}").into_bytes(),
        latin1,
        little,
        [0xfeff]
            .into_iter()
            .chain(units())
            .flat_map(u16::to_be_bytes)
            .collect(),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Match::load(&path).unwrap(), read(CLUB));
    }
    std::fs::File::create(&path)
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    assert!(
        Match::load(&path)
            .unwrap_err()
            .to_string()
            .contains("64 MB")
    );
}

#[test]
fn endings_are_kept_as_they_were() {
    let right = " ".repeat(34);
    for (length, rows, expected) in [
        (
            3,
            "  2) Resigns                     Wins 2 points".to_owned(),
            (Player::One, 2, Ending::Resigned),
        ),
        (
            3,
            format!("  2) 21: 13/11 6/5{right}2)  Losses 3 point{right}Wins 3 point and the match"),
            (Player::One, 3, Ending::Resigned),
        ),
        (
            5,
            format!(
                "  2)  Doubles => 2{right}Takes\n Losses 5 point\n      Wins 5 point and the match"
            ),
            (Player::Zero, 5, Ending::Forfeited),
        ),
        (
            1,
            " Losses 1 point\n\tWins 1 point and the match".into(),
            (Player::Zero, 1, Ending::Resigned),
        ),
        (
            7,
            "  2) 21: ????                    Wins 4016 point".into(),
            (Player::One, 7, Ending::Forfeited),
        ),
        (
            0,
            format!(
                "  2)  Doubles => 2{right}Beavers => 4\n  3)  Raccoons => 8\n{right}Wins 8 points"
            ),
            (Player::One, 8, Ending::Resigned),
        ),
    ] {
        let record = one_game(length, &rows);
        assert_eq!(
            (
                record.games[0].winner.unwrap(),
                record.games[0].points,
                record.games[0].ending
            ),
            expected,
            "{rows}"
        );
        assert_eq!(outline(&read(&record.to_sgf())), outline(&record));
        assert_eq!(outline(&read(&record.to_mat().unwrap())), outline(&record));
    }
}

#[test]
fn both_writers_keep_illegal_plays_names_and_comments() {
    let mut record = read(CLUB);
    record.players = ["a]\\ \"b\": 1\n<i>".into(), String::new()];
    for copy in [read(&record.to_sgf()), read(&record.to_mat().unwrap())] {
        assert_eq!(
            (outline(&copy), &copy.players),
            (outline(&record), &record.players)
        );
        assert_eq!(copy.games[0].turns[6].comment, "a quiet move");
        assert!(copy.tags.contains(&("Event".into(), "Club night".into())));
    }
}

#[test]
fn sgf_set_ups_and_variations() {
    let record = read(
        "(;FF[4]GM[6]MI[length:0][ws:1][bs:2]RE[B+4];PL[B]AE[a:y]AW[f][f]AB[x][w];CV[4];CP[b](;B[21wzxz]C[main])(;B[21wxxz]))",
    );
    assert_eq!(
        (
            record.score(),
            record.games[0].ending,
            record.games[0].turns[0].comment.as_str()
        ),
        ([1, 6], Ending::BorneOff, "main")
    );
    assert_eq!(outline(&read(&record.to_sgf())), outline(&record));
    assert!(record.to_mat().unwrap_err().to_string().contains("set-up"));
}

#[test]
fn unreadable_files_name_the_line_and_cause() {
    for (text, cause) in [
        (String::new(), "line 1: this is neither"),
        (
            CLUB.replace("24/18 13/11", "23/17 13/11"),
            "line 10: illegal play: \"23/17 13/11\": no checker is on 23",
        ),
        (CLUB.replace("62:", "72:"), "line 10: invalid dice"),
        (
            CLUB.replace("Doubles => 2\n  4)", "\n  4)"),
            "line 12: illegal play: there is no double",
        ),
        (
            CLUB.replace("Ann : 3", "Ann : 9"),
            "line 24: impossible position",
        ),
        ("(;GM[1])".into(), "not backgammon"),
        ("(;GM[6]\n;B[31zz".into(), "line 2: this [ is never closed"),
        (format!("(;GM[6]{}", "(;".repeat(100_000)), "nested"),
    ] {
        let message = text.parse::<Match>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// A match of random plays and cube actions.
fn random_match(seed: u64, length: u16) -> Match {
    let (mut lots, mut record) = (
        DiceStream::new(seed, 0),
        Match::new(["Ann".into(), "Bob".into()], length),
    );
    let format = if length == 0 {
        Format::Money {
            jacoby: true,
            beavers: true,
        }
    } else {
        Format::Match {
            length,
            crawford: false,
        }
    };
    let mut next = Stakes::new(format, [0, 0]).ok();
    while let Some(stakes) = next.filter(|_| record.games.len() < 4) {
        let (mut game, mut player) = (Game::new(stakes), lots.opening_roll().0);
        while game.winner.is_none() {
            if !game.turns.is_empty()
                && game.position.stakes().has_live_cube(player)
                && lots.below(40) == 0
            {
                game.push(player, Action::Double).unwrap();
                game.push(
                    player.other(),
                    [Action::Take, Action::Pass, Action::Beaver]
                        [lots.below(if length == 0 { 3 } else { 2 }) as usize]
                        .clone(),
                )
                .unwrap();
                continue;
            }
            let dice = lots.roll();
            let plays = if game.turns.is_empty() {
                Position::default()
            } else {
                game.position
            }
            .board()
            .legal_plays(dice);
            game.push(
                player,
                Action::Play(
                    plays
                        .get(lots.below(plays.len() as u64) as usize)
                        .copied()
                        .unwrap_or(Play::pass(dice)),
                ),
            )
            .unwrap();
            player = player.other();
        }
        next = stakes.next_game(game.winner.unwrap(), game.points);
        record.games.push(game);
    }
    record
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn random_matches_survive_both_formats(seed in any::<u64>(), length in 0..6u16) {
        let record = random_match(seed, length);
        prop_assert_eq!(outline(&read(&record.to_sgf())), outline(&record));
        prop_assert_eq!(outline(&read(&record.to_mat().unwrap())), outline(&record));
    }

    #[test]
    fn damaged_files_are_refused_or_can_be_written(edits in prop::collection::vec((any::<prop::sample::Index>(), "\\PC|[0-9\n:;()\\[\\]/ ]"), 40)) {
        for original in [CLUB.to_owned(), read(CLUB).to_sgf()] {
            for (at, junk) in &edits {
                let mut characters: Vec<char> = original.chars().collect();
                let at = at.index(characters.len());
                characters.splice(at..=at, junk.chars());
                if let Ok(record) = String::from_iter(characters).parse::<Match>() {
                    prop_assert_eq!(read(&record.to_sgf()).score(), record.score());
                }
            }
        }
    }
}
