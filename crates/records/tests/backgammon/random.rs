//! Random matches and random damage.

use oihan_backgammon::{Action, DiceStream, Play, Player, Rules};
use oihan_records::backgammon::{Game, Match};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{CLUB, copies, outline, read};

const MOST_GAMES: usize = 4;

/// A player with the cube doubles once in this many turns.
const TURNS_PER_DOUBLE: u64 = 40;

/// Doubles, and then takes, passes or, in money play, redoubles up to three times.
fn random_cube_action(game: &mut Game, doubler: Player, lots: &mut DiceStream) {
    game.push(doubler, Action::Double).unwrap();

    let is_money = game.position.stakes().match_length() == 0;
    let has_room = game.position.stakes().cube().value() <= 16;
    let redoubles = if is_money && has_room {
        lots.below(4)
    } else {
        0
    };

    let mut player = doubler.other();
    for number in 0..redoubles {
        let action = if number == 0 {
            Action::Beaver
        } else {
            Action::Raccoon
        };
        game.push(player, action).unwrap();
        player = player.other();
    }

    if lots.below(2) == 0 {
        game.push(player, Action::Pass).unwrap();
    } else if redoubles == 0 {
        game.push(player, Action::Take).unwrap();
    }
}

fn play_randomly(game: &mut Game, lots: &mut DiceStream) {
    let (mut player, mut dice) = lots.opening_roll();

    while game.winner.is_none() {
        let plays = game.position.board_seen_by(player).legal_plays(dice);
        let chosen = plays.get(lots.below(plays.len() as u64) as usize);
        let play = chosen.copied().unwrap_or(Play::pass(dice));
        game.push(player, Action::Play(play)).unwrap();

        player = player.other();
        dice = lots.roll();
        let may_double = game.winner.is_none() && game.position.stakes().has_live_cube(player);
        if may_double && lots.below(TURNS_PER_DOUBLE) == 0 {
            random_cube_action(game, player, lots);
        }
    }
}

pub fn random_match(seed: u64, rules: Rules) -> Match {
    let stakes = rules.beavers(true).stakes().unwrap();
    let mut lots = DiceStream::new(seed, 0);
    let mut record = Match::new(["Ann".into(), "Bob".into()], stakes.match_length());

    let mut next = Some(Game::new(stakes));
    while let Some(mut game) = next.filter(|_| record.games.len() < MOST_GAMES) {
        play_randomly(&mut game, &mut lots);
        record.games.push(game);
        next = record.next_game();
    }
    record
}

fn damaged(text: &str, at: Index, junk: &str) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let at = at.index(characters.len());
    characters.splice(at..=at, junk.chars());
    String::from_iter(characters)
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn random_matches_survive_both_formats(seed in any::<u64>(), length in 0..6u16) {
        let record = random_match(seed, Rules::default().length(length).jacoby(true));
        for copy in copies(&record) {
            prop_assert_eq!(outline(&copy), outline(&record));
        }
    }

    #[test]
    fn damaged_files_are_refused_or_can_be_written(
        edits in prop::collection::vec((any::<Index>(), r"\PC|[0-9\n:;()\[\]/ ]"), 40),
    ) {
        for original in [CLUB.to_owned(), read(CLUB).to_sgf()] {
            for (at, junk) in &edits {
                if let Ok(record) = damaged(&original, *at, junk).parse::<Match>() {
                    prop_assert_eq!(read(&record.to_sgf()).score(), record.score());
                }
            }
        }
    }
}
