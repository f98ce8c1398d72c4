//! Tables of games with dice, cycles and endless play, against every pair of fixed strategies.

use fastrand::Rng;
use oihan_search::retrograde::{DiceTable, Options};
use oihan_search::{DiceGame, Limits, List, Numbering, Outcome};
use proptest::prelude::*;

const MAX_SCORE: i32 = 3;
/// A fixed strategy's value has settled by then in games this small.
const SWEEPS: usize = 1500;

#[derive(Clone, Debug)]
struct Spot {
    player: usize,
    /// By roll, its weight and where its moves lead. An ending has none.
    rolls: Vec<(f64, Vec<usize>)>,
    score: i32,
}

#[derive(Clone, Debug)]
struct Labyrinth {
    spots: Vec<Spot>,
    is_numbered: bool,
}

/// By spot and roll, where to go.
type Policy = Vec<Vec<usize>>;

impl Labyrinth {
    fn new(seed: u64, is_numbered: bool) -> Labyrinth {
        const INNER: usize = 4;
        const ALL: usize = INNER + 2;

        let mut rng = Rng::with_seed(seed);
        let mut spot = |index: usize| Spot {
            player: rng.usize(..2),
            score: rng.i32(-MAX_SCORE..=MAX_SCORE),
            rolls: (0..if index < INNER { rng.usize(1..=2) } else { 0 })
                .map(|_| {
                    let moves = (0..rng.usize(1..=2)).map(|_| rng.usize(..ALL)).collect();
                    (rng.u8(1..=3).into(), moves)
                })
                .collect(),
        };
        let spots = (0..ALL).map(&mut spot).collect();
        Labyrinth { spots, is_numbered }
    }

    /// All the ways in which `player` can choose, with the other's choices left at the first.
    fn strategies(&self, player: usize) -> Vec<Policy> {
        let first = |spot: &Spot| spot.rolls.iter().map(|(_, moves)| moves[0]).collect();
        let mut all: Vec<Policy> = vec![self.spots.iter().map(first).collect()];

        for (index, spot) in self
            .spots
            .iter()
            .enumerate()
            .filter(|(_, it)| it.player == player)
        {
            for (roll, (_, moves)) in spot
                .rolls
                .iter()
                .enumerate()
                .filter(|(_, it)| it.1.len() > 1)
            {
                let mut others = all.clone();
                others.iter_mut().for_each(|it| it[index][roll] = moves[1]);
                all.extend(others);
            }
        }
        all
    }

    /// What player 0 can expect from spot 0, where play that never ends brings nothing.
    fn expectation(&self, strategies: [&Policy; 2]) -> f64 {
        let of_first = |spot: &Spot| f64::from(spot.score) * [1.0, -1.0][spot.player];
        let start = |spot: &Spot| {
            if spot.rolls.is_empty() {
                of_first(spot)
            } else {
                0.0
            }
        };
        let mut values = Vec::from_iter(self.spots.iter().map(start));

        for _ in 0..SWEEPS {
            for (index, spot) in self
                .spots
                .iter()
                .enumerate()
                .filter(|(_, it)| !it.rolls.is_empty())
            {
                let weights = spot.rolls.iter().map(|(weight, _)| weight);
                let reached = strategies[spot.player][index].iter().map(|&to| values[to]);
                let sum: f64 = weights
                    .clone()
                    .zip(reached)
                    .map(|(weight, it)| weight * it)
                    .sum();
                values[index] = sum / weights.sum::<f64>();
            }
        }
        values[0]
    }

    /// What a player is sure of from spot 0 with this strategy.
    fn guarantee(&self, player: usize, own: &Policy) -> f64 {
        let against = |other: &Policy| match player {
            0 => self.expectation([own, other]),
            _ => -self.expectation([other, own]),
        };
        self.strategies(1 - player)
            .iter()
            .map(against)
            .fold(f64::MAX, f64::min)
    }
}

impl DiceGame for Labyrinth {
    type Position = usize;
    type Roll = usize;
    type Move = usize;

    fn rolls(&self, &spot: &usize, rolls: &mut List<(usize, f64)>) {
        rolls.extend(
            self.spots[spot]
                .rolls
                .iter()
                .map(|(weight, _)| *weight)
                .enumerate(),
        );
    }

    fn moves(&self, &spot: &usize, roll: usize, moves: &mut List<usize>) {
        moves.extend_from_slice(&self.spots[spot].rolls[roll].1);
    }

    fn play(&self, _: &usize, to: usize) -> usize {
        to
    }

    fn outcome(&self, spot: &usize) -> Option<Outcome> {
        self.final_score(spot).map(Outcome::from_score)
    }

    fn key(&self, &spot: &usize) -> u64 {
        spot as u64
    }

    fn player(&self, &spot: &usize) -> Option<usize> {
        Some(self.spots[spot].player)
    }

    fn final_score(&self, &spot: &usize) -> Option<i32> {
        self.spots[spot]
            .rolls
            .is_empty()
            .then_some(self.spots[spot].score)
    }

    fn max_score(&self) -> i32 {
        MAX_SCORE
    }

    fn numbering(&self) -> Option<&dyn Numbering<usize>> {
        self.is_numbered.then_some(self)
    }
}

impl Numbering<usize> for Labyrinth {
    fn count(&self) -> u64 {
        self.spots.len() as u64
    }

    fn number_of(&self, &spot: &usize) -> Option<u64> {
        Some(spot as u64)
    }

    fn position_of(&self, number: u64) -> Option<usize> {
        Some(number as usize)
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn values_are_within_the_error_and_the_leaders_moves_achieve_them(
        seed in any::<u64>(),
        is_numbered in any::<bool>(),
    ) {
        let game = Labyrinth::new(seed, is_numbered);
        let options = Options::default();
        let table = DiceTable::build(&game, 0..game.spots.len(), &options, &Limits::new(), |_| {});
        let table = table.unwrap();

        let mover = game.spots[0].player;
        let guarantees = game.strategies(mover).into_iter().map(|it| game.guarantee(mover, &it));
        let value = guarantees.fold(f64::MIN, f64::max);
        prop_assert!(table.error() <= 1e-6 * f64::from(MAX_SCORE));
        prop_assert!((table.get(&game, &0).unwrap() - value).abs() <= table.error() + 1e-9);

        let best = |spot: usize| {
            let rolls = 0..game.spots[spot].rolls.len();
            rolls.map(|roll| table.best_move(&game, &spot, roll).unwrap()).collect()
        };
        let played = (0..game.spots.len()).map(best).collect();
        let leader = if value >= 0.0 { mover } else { 1 - mover };
        prop_assert!(game.guarantee(leader, &played) >= value.abs() - 1e-5);
    }
}
