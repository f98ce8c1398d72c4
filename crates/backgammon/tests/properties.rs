//! The generator against a naive one, and round trips, on random boards.

use std::collections::{BTreeMap, BTreeSet};

use oihan_backgammon::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Both players' counts, each from its own side.
type Counts = [[u8; 26]; 2];

fn counts(board: &Board) -> Counts {
    [board.mover(), board.opponent()].map(|side| std::array::from_fn(|point| side.on(point as u8)))
}

fn naive_step([mut own, mut other]: Counts, from: usize, die: usize) -> Option<Counts> {
    let must_enter = own[25] > 0 && from != 25;
    if own[from] == 0 || must_enter {
        return None;
    }

    let to = from.saturating_sub(die);
    if to == 0 {
        let has_checker_beyond = |point: usize| own[point + 1..].iter().any(|&count| count > 0);
        if has_checker_beyond(6) || (from < die && has_checker_beyond(from)) {
            return None;
        }
    } else if other[25 - to] > 1 {
        return None;
    } else {
        other[25] += std::mem::take(&mut other[25 - to]);
    }

    own[from] -= 1;
    own[to] += 1;
    Some([own, other])
}

fn naive_results(board: &Board, dice: Dice) -> BTreeSet<Counts> {
    let high = usize::from(dice.high());
    let low = usize::from(dice.low());
    let orders = if dice.is_double() {
        vec![vec![high; 4]]
    } else {
        vec![vec![high, low], vec![low, high]]
    };

    let mut by_pips_used = BTreeMap::<usize, BTreeSet<Counts>>::new();
    for order in orders {
        let mut layer = BTreeSet::from([counts(board)]);
        let mut pips = 0;
        for die in order {
            let steps = |&now| (1..=25).filter_map(move |from| naive_step(now, from, die));
            layer = layer.iter().flat_map(steps).collect();
            pips += die;
            for &[own, other] in &layer {
                by_pips_used.entry(pips).or_default().insert([other, own]);
            }
        }
    }

    // Using the most pips covers both "play all you can" and "else the larger die".
    by_pips_used.into_values().next_back().unwrap_or_default()
}

/// Stacks of checkers: an index below `places`, from 0 for point 1, and a count.
fn stacks(places: usize) -> impl Strategy<Value = Vec<(usize, u8)>> {
    prop::collection::vec((0..places, 1..4u8), 1..10)
}

/// Places as many of each player's stacks as the rules allow.
fn board_of(stacks: [Vec<(usize, u8)>; 2]) -> Option<Board> {
    let mut sides = [[0u8; 25]; 2];
    for (player, stacks) in stacks.into_iter().enumerate() {
        for (index, count) in stacks {
            let is_free = index == 24 || sides[1 - player][23 - index] == 0;
            let placed: u8 = sides[player].iter().sum();
            if is_free && placed + count <= CHECKERS {
                sides[player][index] += count;
            }
        }
    }

    let [mover, opponent] = sides.map(|points| Side::new(points).unwrap());
    let board = Board::new(mover, opponent).ok()?;
    (!board.is_over()).then_some(board)
}

/// The mover's checkers lie within a random range, so that bear-offs and the bar are both common.
fn boards() -> impl Strategy<Value = Board> {
    let movers = prop_oneof![Just(6), Just(8), Just(25)].prop_flat_map(stacks);
    (movers, stacks(25)).prop_filter_map("empty", |(own, other)| board_of([own, other]))
}

fn dice() -> impl Strategy<Value = Dice> {
    (0..36u64).prop_map(Dice::from_throw)
}

fn players() -> impl Strategy<Value = Player> {
    prop::sample::select(&Player::BOTH[..])
}

prop_compose! {
    fn stakes()(
        length in 0..26u16,
        score in [0..25u16, 0..25],
        has_rule in any::<bool>(),
        doublings in 0..8u32,
        owner in prop::option::of(players()),
    ) -> Stakes {
        let score = score.map(|points| points % length.max(1));
        let format = match length {
            0 => Format::Money { jacoby: has_rule, beavers: false },
            _ => Format::Match { length, crawford: has_rule && score.contains(&(length - 1)) },
        };

        let stakes = Stakes::new(format, score).unwrap();
        let cube = Cube::new(1 << doublings, owner).unwrap();
        stakes.with_cube(cube).unwrap_or(stakes)
    }
}

prop_compose! {
    fn positions()(
        board in boards(),
        turn in players(),
        dice in prop::option::of(dice()),
        stakes in stakes(),
        wants_double in any::<bool>(),
    ) -> Position {
        let position = Position::new(board, turn, stakes).with_dice(dice);
        match position.with_double_offered() {
            Ok(doubled) if wants_double => doubled,
            _ => position,
        }
    }
}

/// Anything at all, or something like a play.
const PLAY_TEXTS: &str =
    r"\PC{0,20}|(([0-9]|1[0-9]|2[0-6]|bar)(/([0-9]|1[0-9]|off)\*?){0,2}(\([0-5]\))? ){0,3}";

fn swap_case(c: char) -> char {
    if c.is_uppercase() {
        c.to_ascii_lowercase()
    } else {
        c.to_ascii_uppercase()
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn generator_equals_the_naive_one(board in boards()) {
        let mut results = Vec::new();
        for dice in Dice::ALL {
            board.results_into(dice, &mut results);
            let found: BTreeSet<Counts> = results.iter().map(counts).collect();

            prop_assert_eq!(found.len(), results.len(), "{} repeats a play", dice);
            prop_assert_eq!(found, naive_results(&board, dice));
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
    fn ids_round_trip_alone_and_in_prose(position in positions()) {
        for id in [position.xgid(), position.gnubg_id()] {
            prop_assert_eq!(id.parse(), Ok(position));
            prop_assert_eq!(format!("What about this ({id})? I passed.").parse(), Ok(position));
        }
    }

    #[test]
    fn no_changes_change_nothing(position in positions()) {
        prop_assert_eq!(position.changed(&Changes::default()), Ok(position));
    }

    #[test]
    fn swapping_colours_in_an_xgid_keeps_the_board(board in boards()) {
        let mirrored: String = board.xgid_field().chars().rev().map(swap_case).collect();
        let other: Position = format!("{mirrored}:0:0:-1:00:0:0:0:0:10").parse().unwrap();

        prop_assert_eq!(*other.board(), board);
        prop_assert_eq!(other.turn(), Player::Zero);
    }

    #[test]
    fn damaged_ids_are_refused_or_valid(
        position in positions(),
        place in any::<prop::sample::Index>(),
        junk in r"\PC{0,3}|[-:0-9A-Pa-p]{1,2}",
    ) {
        for mut id in [position.gnubg_id(), position.xgid()] {
            let at = place.index(id.len());
            id.replace_range(at..=at, &junk);

            if let Ok(read) = id.parse::<Position>() {
                prop_assert_eq!(read.xgid().parse(), Ok(read));
            }
        }
    }

    #[test]
    fn any_text_is_refused_or_a_legal_play(
        board in boards(),
        dice in prop::option::of(dice()),
        text in PLAY_TEXTS,
    ) {
        if let Ok(play) = board.parse_play(&text, dice) {
            let legal = board.legal_plays(play.dice());
            prop_assert!(legal.contains(&play) || legal.is_empty());
        }
    }
}
