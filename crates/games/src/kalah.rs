//! Kalah: sow seeds round twelve pits, and gather the most in your store.
//!
//! A player empties one of their six pits and sows its seeds one by one, past their own store but
//! not the opponent's. Ending in the store gives another turn. Ending in an empty pit of their own
//! takes that seed and those opposite, if there are any. When either side's pits are empty, each
//! player keeps the seeds on their side, and the final score is the lead.
//!
//! A move is its pit, from `1` to `6` towards the store. A position is South's pits and store, then
//! North's, and the side to move: `4,4,4,4,4,4,0 4,4,4,4,4,4,0 S`.

use std::ops::RangeInclusive;

use oihan_search::{Error, FeatureSet, Features, Game, Notation, Outcome, combined_key};

/// The seeds that each pit usually starts with.
pub const USUAL_SEEDS: u32 = 4;
/// With more, a store could overflow its byte.
const MOST_SEEDS: u32 = 21;

const PITS: usize = 6;
const OWN_STORE: usize = PITS;
const OTHER_STORE: usize = 2 * PITS + 1;

/// The rules.
#[derive(Clone, Copy, Debug)]
pub struct Kalah {
    seeds: u8,
}

impl Default for Kalah {
    fn default() -> Kalah {
        Kalah {
            seeds: USUAL_SEEDS as u8,
        }
    }
}

/// The seeds, as the side to move sees them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Position {
    /// The mover's pits come first, then their store, the opponent's pits and the opponent's store.
    seeds: [u8; OTHER_STORE + 1],
    player: u8,
}

impl Position {
    /// The seeds in the pits of the mover, and in those of the opponent.
    #[inline(always)]
    fn in_play(&self) -> [i32; 2] {
        let pits_from = |first: usize| self.seeds[first..first + PITS].iter().sum::<u8>();
        [0, OWN_STORE + 1].map(|first| pits_from(first).into())
    }
}

/// The lead in the stores.
#[inline(always)]
pub fn evaluate(position: &Position) -> i32 {
    i32::from(position.seeds[OWN_STORE]) - i32::from(position.seeds[OTHER_STORE])
}

impl Kalah {
    /// The game with this many `seeds` in each pit, from 1 to 21.
    pub fn new(seeds: u32) -> Result<Kalah, Error> {
        if !(1..=MOST_SEEDS).contains(&seeds) {
            let why = format!("seeds must be from 1 to {MOST_SEEDS}, not {seeds}");
            return Err(Error::InvalidOption(why));
        }
        Ok(Kalah { seeds: seeds as u8 })
    }

    /// Full pits and empty stores, with South to move.
    pub fn start(&self) -> Position {
        let mut seeds = [self.seeds; OTHER_STORE + 1];
        seeds[OWN_STORE] = 0;
        seeds[OTHER_STORE] = 0;
        Position { seeds, player: 0 }
    }
}

impl Game for Kalah {
    type Position = Position;
    /// A pit, counted from 0 at the one farthest from the store.
    type Move = u8;

    #[inline(always)]
    fn moves(&self, position: &Position, moves: &mut Vec<u8>) {
        let has_seeds = |&pit: &u8| position.seeds[usize::from(pit)] > 0;
        moves.extend((0..PITS as u8).rev().filter(has_seeds));
    }

    #[inline(always)]
    fn play(&self, position: &Position, pit: u8) -> Position {
        let Position { mut seeds, player } = *position;
        let mut last = usize::from(pit);
        for _ in 0..std::mem::take(&mut seeds[last]) {
            last = (last + 1) % OTHER_STORE;
            seeds[last] += 1;
        }
        if last == OWN_STORE {
            return Position { seeds, player };
        }

        let opposite = 2 * PITS - last;
        if last < OWN_STORE && seeds[last] == 1 && seeds[opposite] > 0 {
            seeds[OWN_STORE] += seeds[last] + seeds[opposite];
            seeds[last] = 0;
            seeds[opposite] = 0;
        }

        let (own, other) = seeds.split_at_mut(PITS + 1);
        own.swap_with_slice(other);
        Position {
            seeds,
            player: 1 - player,
        }
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        self.final_score(position).map(Outcome::from_score)
    }

    /// The board is seen from the mover's side, so it does not matter who that is.
    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        let eight_from = |first: usize| std::array::from_fn(|index| position.seeds[first + index]);
        let [own, other] = [0, OWN_STORE].map(|first| u64::from_le_bytes(eight_from(first)));
        combined_key(own, other)
    }

    #[inline(always)]
    fn player(&self, position: &Position) -> Option<usize> {
        Some(position.player.into())
    }

    #[inline(always)]
    fn final_score(&self, position: &Position) -> Option<i32> {
        let [own, other] = position.in_play();
        (own == 0 || other == 0).then(|| evaluate(position) + own - other)
    }

    #[inline(always)]
    fn max_score(&self) -> i32 {
        2 * PITS as i32 * i32::from(self.seeds)
    }

    /// Seeds never leave a store, so only those in the pits are still to be won.
    #[inline(always)]
    fn bounds(&self, position: &Position) -> Option<RangeInclusive<i32>> {
        let [own, other] = position.in_play();
        let lead = evaluate(position);
        Some(lead - own - other..=lead + own + other)
    }

    #[inline(always)]
    fn may_be_stuck(&self, _: &Position) -> bool {
        false
    }

    /// Every move brings seeds nearer to a store, so no position recurs.
    #[inline(always)]
    fn reversible_plies(&self, _: &Position) -> usize {
        0
    }

    /// Another turn is worth trying before a small capture.
    #[inline(always)]
    fn promise(&self, position: &Position, pit: u8) -> i32 {
        const EXTRA_TURN: i32 = 3;
        let ends_in_store = position.seeds[usize::from(pit)] == OWN_STORE as u8 - pit;
        EXTRA_TURN * i32::from(ends_in_store)
    }
}

impl Features for Kalah {
    /// The seeds in each pit, and the lead in the stores.
    #[inline]
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        const COUNTS: usize = 32;

        let pits = (0..PITS).chain(OWN_STORE + 1..OTHER_STORE);
        for (index, pit) in pits.enumerate() {
            features.insert(index * COUNTS + usize::from(position.seeds[pit]).min(COUNTS - 1));
        }
        features.insert(2 * PITS * COUNTS + (evaluate(position) + self.max_score()) as usize);
    }

    fn name(&self) -> String {
        match self.seeds.into() {
            USUAL_SEEDS => "Kalah".into(),
            seeds => format!("Kalah: seeds={seeds}"),
        }
    }
}

const SIDES: [&str; 2] = ["S", "N"];

impl Position {
    /// South's pits and store, and North's.
    fn sides(&self) -> [&[u8]; 2] {
        let (own, other) = self.seeds.split_at(PITS + 1);
        if self.player == 0 {
            [own, other]
        } else {
            [other, own]
        }
    }
}

impl Notation for Kalah {
    fn write_move(&self, _: &Position, pit: u8) -> String {
        (pit + 1).to_string()
    }

    fn write_position(&self, position: &Position) -> String {
        let write_side = |side: &[u8]| Vec::from_iter(side.iter().map(u8::to_string)).join(",");
        let [south, north] = position.sides().map(write_side);
        format!("{south} {north} {}", SIDES[usize::from(position.player)])
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        const FORM: &str = "expected each side's six pits and store, and then S or N to move";

        let text = text.replace(',', " ");
        let mut words = text.split_whitespace();
        let side = words.next_back().unwrap_or_default();
        let player = SIDES.iter().position(|it| it.eq_ignore_ascii_case(side));
        let player = player.ok_or(FORM)?;

        let counts: Vec<u8> = words
            .map(str::parse)
            .collect::<Result<_, _>>()
            .or(Err(FORM))?;
        let mut seeds: [u8; OTHER_STORE + 1] = counts.try_into().or(Err(FORM))?;
        seeds.rotate_left(player * (PITS + 1));

        if seeds.iter().map(|&count| i32::from(count)).sum::<i32>() > self.max_score() {
            return Err(format!("the game has only {} seeds", self.max_score()));
        }
        let player = player as u8;
        Ok(Position { seeds, player })
    }

    fn diagram(&self, position: &Position) -> String {
        let [south, north] = position.sides();
        let cell = |count: &u8| format!("{count:4}");
        let norths: String = north[..PITS].iter().rev().map(cell).collect();
        let souths: String = south[..PITS].iter().map(cell).collect();

        [
            "North   6   5   4   3   2   1".into(),
            format!("     {norths}"),
            format!("{:5}{:28}", north[PITS], south[PITS]),
            format!("     {souths}"),
            "South   1   2   3   4   5   6".into(),
        ]
        .join("\n")
    }

    fn player_names(&self) -> [&str; 2] {
        ["South", "North"]
    }
}
