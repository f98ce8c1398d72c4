//! The generator against a naive one, and round trips, on random boards.

use std::collections::BTreeSet;

use oihan_backgammon::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Both players' counts, each from its own side.
type Counts = [[u8; 26]; 2];

fn counts(board: &Board) -> Counts {
    [board.mover(), board.opponent()].map(|side| std::array::from_fn(|point| side.on(point as u8)))
}

fn naive_step([mut own, mut other]: Counts, from: usize, die: usize) -> Option<Counts> {
    if own[from] == 0 || (own[25] > 0 && from != 25) {
        return None;
    }
    if from > die {
        match other[25 - (from - die)] {
            0 => {}
            1 => (other[25 - (from - die)], other[25]) = (0, other[25] + 1),
            _ => return None,
        }
    } else if own[7..].iter().any(|&n| n > 0)
        || (from < die && own[from + 1..].iter().any(|&n| n > 0))
    {
        return None;
    }
    own[from] -= 1;
    own[from.saturating_sub(die)] += 1;
    Some([own, other])
}

fn naive_results(board: &Board, dice: Dice) -> BTreeSet<Counts> {
    let (high, low) = (usize::from(dice.high()), usize::from(dice.low()));
    let orders = if high == low {
        vec![vec![high; 4]]
    } else {
        vec![vec![high, low], vec![low, high]]
    };
    // Ranking by pips used covers both "play all you can" and "else the larger die".
    let mut reached = BTreeSet::new();
    for order in orders {
        let (mut layer, mut pips) = (BTreeSet::from([counts(board)]), 0);
        for die in order {
            layer = layer
                .iter()
                .flat_map(|&now| (1..=25).filter_map(move |from| naive_step(now, from, die)))
                .collect();
            pips += die;
            reached.extend(layer.iter().map(|&[own, other]| (pips, [other, own])));
        }
    }
    let most = reached.last().map(|last| last.0);
    reached
        .into_iter()
        .filter(|entry| Some(entry.0) == most)
        .map(|entry| entry.1)
        .collect()
}

/// Boards with the mover's checkers within a random range, so that bear-offs and the bar are both common.
fn boards() -> impl Strategy<Value = Board> {
    let side = |top: usize| prop::collection::vec((0..top, 1..4u8), 1..10);
    (
        prop_oneof![Just(6), Just(8), Just(25)].prop_flat_map(side),
        side(25),
    )
        .prop_filter_map("empty", |(own, other)| {
            let mut sides = [[0u8; 25]; 2];
            for (player, stacks) in [own, other].into_iter().enumerate() {
                for (point, count) in stacks {
                    if (point == 24 || sides[1 - player][23 - point] == 0)
                        && sides[player].iter().sum::<u8>() + count <= 15
                    {
                        sides[player][point] += count;
                    }
                }
            }
            Board::new(Side::new(sides[0]).unwrap(), Side::new(sides[1]).unwrap())
                .ok()
                .filter(|board| !board.is_over())
        })
}

fn dice() -> impl Strategy<Value = Dice> {
    (0..36u64).prop_map(Dice::from_throw)
}

fn positions() -> impl Strategy<Value = Position> {
    let player = || prop_oneof![Just(Player::Zero), Just(Player::One)];
    let cube = (0..8u32, prop::option::of(player()));
    (
        boards(),
        player(),
        prop::option::of(dice()),
        cube,
        0..26u16,
        [0..25u16, 0..25],
        any::<[bool; 2]>(),
    )
        .prop_map(
            |(board, turn, dice, (doublings, owner), length, score, [flag, doubled])| {
                let score = score.map(|points| points % length.max(1));
                let format = match length {
                    0 => Format::Money {
                        jacoby: flag,
                        beavers: false,
                    },
                    _ => Format::Match {
                        length,
                        crawford: flag && score.contains(&(length - 1)),
                    },
                };
                let stakes = Stakes::new(format, score).unwrap();
                let stakes = stakes
                    .with_cube(Cube::new(1 << doublings, owner).unwrap())
                    .unwrap_or(stakes);
                let position = Position::new(board, turn, stakes).with_dice(dice);
                position
                    .with_double_offered()
                    .ok()
                    .filter(|_| doubled)
                    .unwrap_or(position)
            },
        )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn generator_equals_the_naive_one(board in boards()) {
        let mut results = Vec::new();
        for dice in Dice::ALL {
            board.results_into(dice, &mut results);
            let expected = naive_results(&board, dice);
            prop_assert_eq!(results.len(), expected.len(), "{}", dice);
            prop_assert_eq!(results.iter().map(counts).collect::<BTreeSet<_>>(), expected);
            prop_assert!(results.iter().flat_map(counts).all(|side| side.iter().sum::<u8>() == CHECKERS));
        }
    }

    #[test]
    fn notation_round_trips(board in boards(), dice in dice()) {
        for (play, result) in board.plays_with_results(dice).into_iter().take(40) {
            prop_assert_eq!(board.parse_play(&play.to_string(), Some(dice)), Ok(play));
            prop_assert_eq!(board.after(&play), Ok(result));
        }
    }

    #[test]
    fn ids_round_trip(position in positions()) {
        prop_assert_eq!(position.xgid().parse(), Ok(position));
        prop_assert_eq!(position.gnubg_id().parse(), Ok(position));
    }

    #[test]
    fn swapping_colours_in_an_xgid_keeps_the_board(board in boards()) {
        let swap = |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
        let mirrored: String = Position::from(board).xgid()[5..31].chars().rev().map(swap).collect();
        let other: Position = format!("{mirrored}:0:0:-1:00:0:0:0:0:10").parse().unwrap();
        prop_assert_eq!((*other.board(), other.turn()), (board, Player::Zero));
    }

    #[test]
    fn damaged_ids_are_refused_or_valid(position in positions(), at in 0..27usize, junk in "\\PC{0,3}|[-:0-9A-Pa-p]{1,2}") {
        for (id, at) in [(position.gnubg_id(), at), (position.xgid(), at), (position.xgid(), at + 22)] {
            if let Ok(read) = format!("{}{junk}{}", &id[..at], &id[at + 1..]).parse::<Position>() {
                prop_assert_eq!(read.xgid().parse(), Ok(read));
            }
        }
    }

    #[test]
    fn any_text_is_refused_or_a_legal_play(
        board in boards(),
        dice in prop::option::of(dice()),
        text in "\\PC{0,20}|(([0-9]|1[0-9]|2[0-6]|bar)(/([0-9]|1[0-9]|off)\\*?){0,2}(\\([0-5]\\))? ){0,3}",
    ) {
        if let Ok(play) = board.parse_play(&text, dice) {
            let legal = board.legal_plays(play.dice());
            prop_assert!(legal.contains(&play) || legal.is_empty());
        }
    }
}
