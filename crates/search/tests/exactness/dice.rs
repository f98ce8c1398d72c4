//! The drivers for games with dice, against a plain recursion.

use fastrand::Rng;
use oihan_search::expectiminimax::{self, Selection};
use oihan_search::{CheckOptions, DiceGame, Limits, List, Outcome, check_dice, mcts};
use proptest::prelude::*;

const START: Spot = Spot { layer: 0, cell: 0 };
const FIRST_ROLL: u8 = 0;
const CELLS: u64 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Spot {
    layer: u32,
    cell: u64,
}

/// A random game in which every move leads to the next layer.
#[derive(Clone, Copy, Debug)]
struct Layers {
    seed: u64,
    last_layer: u32,
    max_score: i32,
    has_extra_turns: bool,
}

/// What a random number is drawn for.
#[derive(Clone, Copy)]
enum Purpose {
    Rolls,
    Ending,
    Score,
    Player,
    Estimate,
    Moves,
}

impl Layers {
    fn lots(&self, spot: &Spot, purpose: Purpose, roll: u8) -> Rng {
        let place = self.key(spot) << 8 | (purpose as u64) << 4 | u64::from(roll);
        Rng::with_seed(Rng::with_seed(place).u64(..) ^ self.seed)
    }

    fn score(&self, spot: &Spot) -> i32 {
        self.lots(spot, Purpose::Score, 0)
            .i32(-self.max_score..=self.max_score)
    }

    fn estimate(&self, spot: &Spot) -> f64 {
        (2.0 * self.lots(spot, Purpose::Estimate, 0).f64() - 1.0) * f64::from(self.max_score)
    }

    fn value(&self, spot: &Spot, depth: u32) -> f64 {
        if self.outcome(spot).is_some() {
            return self.score(spot).into();
        }
        if depth == 0 {
            return self.estimate(spot);
        }

        let mut rolls = List::new();
        self.rolls(spot, &mut rolls);
        let weighted = |&(roll, weight): &(u8, f64)| weight * self.best(spot, roll, depth - 1);
        let total: f64 = rolls.iter().map(|(_, weight)| weight).sum();
        rolls.iter().map(weighted).sum::<f64>() / total
    }

    fn best(&self, spot: &Spot, roll: u8, depth: u32) -> f64 {
        let mut moves = List::new();
        self.moves(spot, roll, &mut moves);
        let values = moves.iter().map(|&mv| self.value_of_move(spot, mv, depth));
        values.fold(f64::MIN, f64::max)
    }

    fn value_of_move(&self, spot: &Spot, mv: u64, depth: u32) -> f64 {
        let child = self.play(spot, mv);
        let keeps_turn = self.has_extra_turns && self.player(spot) == self.player(&child);
        let value = self.value(&child, depth);
        if keeps_turn { value } else { -value }
    }
}

impl DiceGame for Layers {
    type Position = Spot;
    type Roll = u8;
    type Move = u64;

    fn rolls(&self, spot: &Spot, rolls: &mut List<(u8, f64)>) {
        let mut lots = self.lots(spot, Purpose::Rolls, 0);
        rolls.extend((0..lots.u8(1..=3)).map(|roll| (roll, lots.u8(1..=5).into())));
    }

    fn moves(&self, spot: &Spot, roll: u8, moves: &mut List<u64>) {
        let mut lots = self.lots(spot, Purpose::Moves, roll);
        let first = lots.u64(..CELLS);
        moves.extend((0..lots.u64(1..=3)).map(|offset| (first + offset) % CELLS));
    }

    fn play(&self, spot: &Spot, cell: u64) -> Spot {
        let layer = spot.layer + 1;
        Spot { layer, cell }
    }

    fn outcome(&self, spot: &Spot) -> Option<Outcome> {
        let ends_early = spot.layer > 0 && self.lots(spot, Purpose::Ending, 0).u8(..8) == 0;
        let is_over = ends_early || spot.layer == self.last_layer;
        is_over.then(|| Outcome::from_score(self.score(spot)))
    }

    fn key(&self, spot: &Spot) -> u64 {
        u64::from(spot.layer) * CELLS + spot.cell
    }

    fn player(&self, spot: &Spot) -> Option<usize> {
        let player = self.lots(spot, Purpose::Player, 0).usize(..2);
        self.has_extra_turns.then_some(player)
    }

    fn final_score(&self, spot: &Spot) -> Option<i32> {
        Some(self.score(spot))
    }

    fn max_score(&self) -> i32 {
        self.max_score
    }
}

fn games(last_layers: std::ops::Range<u32>) -> impl Strategy<Value = Layers> {
    let parts = (
        any::<u64>(),
        last_layers,
        prop_oneof![Just(1), Just(5)],
        any::<bool>(),
    );
    parts.prop_map(|(seed, last_layer, max_score, has_extra_turns)| Layers {
        seed,
        last_layer,
        max_score,
        has_extra_turns,
    })
}

fn exact_options() -> impl Strategy<Value = expectiminimax::Options> {
    let selections = [Selection::FullWidth, Selection::Star1, Selection::Star2];
    let cache_sizes = prop_oneof![Just(0), Just(8), Just(1024)];
    let parts = (
        prop::sample::select(selections.to_vec()),
        cache_sizes,
        1..3usize,
    );

    parts.prop_map(|(selection, entries, threads)| {
        let options = expectiminimax::Options::default().selection(selection);
        options.cache_entries(entries).threads(threads)
    })
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-9
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn expectiminimax_has_the_plain_values(
        game in games(1..7),
        options in exact_options(),
        depth in 0..6u32,
    ) {
        let evaluate = |spot: &Spot| game.estimate(spot);
        let mut searcher = expectiminimax::DiceSearcher::new(game, evaluate, options).unwrap();
        let limits = Limits::new().depth(depth);

        let before_roll = searcher.value(&START, &limits, |_| {}).unwrap();
        prop_assert!(is_close(before_roll.result, game.value(&START, depth)));
        prop_assert!(before_roll.proved || depth < game.last_layer);
        let perfect = game.value(&START, game.last_layer);
        prop_assert!(!before_roll.proved || is_close(before_roll.result, perfect));

        for choice in searcher.search(&START, FIRST_ROLL, &limits, |_| {}).unwrap().result {
            prop_assert!(is_close(choice.value, game.value_of_move(&START, choice.mv, depth)));
            let perfect = game.value_of_move(&START, choice.mv, game.last_layer);
            prop_assert!(!choice.proved || is_close(choice.value, perfect));
        }
    }

    #[test]
    fn a_sound_game_passes_the_check(game in games(1..7)) {
        let options = CheckOptions::default().games(5).nearby(100);
        prop_assert_eq!(check_dice(&game, &START, &options).err(), None);
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn mcts_comes_close_to_the_plain_value(game in games(1..5), threads in 1..3usize) {
        let options = mcts::Options::default().threads(threads);
        let mut searcher = mcts::DiceSearcher::new(game, mcts::Playouts, options).unwrap();
        let limits = Limits::new().nodes(10_000);
        let report = searcher.search(&START, FIRST_ROLL, &limits, |_| {}).unwrap();

        let perfect = game.best(&START, FIRST_ROLL, game.last_layer);
        let chosen = game.value_of_move(&START, report.best_move(), game.last_layer);
        // Threads make the sampling differ from run to run, so only their proofs are held to a
        // bound.
        let tolerance = match (report.proved, threads) {
            (true, _) => 1e-9,
            (false, 1) => 0.1 * f64::from(game.max_score),
            (false, _) => return Ok(()),
        };
        prop_assert!((report.value - perfect).abs() < tolerance);
        prop_assert!(perfect - chosen < tolerance);
    }
}
