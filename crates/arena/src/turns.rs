//! The course of a game in which players take turns to move under a time control.

use oihan_search::alphabeta::Score;
use oihan_search::{Clock, Limits, Stop};
use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::adjudication::Adjudicator;
use crate::time_control::Timekeeper;
use crate::{Adjudication, Fault, Game, Player, Seats, TimeControl, Verdict};

/// The most random moves that may open a game.
pub const MAX_RANDOM_PLIES: u32 = 100;

/// The lots that open both games of a pair. Stored runs rely on them never changing.
#[derive(Clone, Debug)]
pub struct OpeningLots(SplitMix64);

impl OpeningLots {
    pub fn new(seed: u64, pair: u64) -> OpeningLots {
        let mixed_seed = SplitMix64::seed_from_u64(seed).next_u64();
        OpeningLots(SplitMix64::seed_from_u64(mixed_seed ^ pair))
    }

    /// One of `moves`, which must not be empty.
    pub fn pick<M: Copy>(&mut self, moves: &[M]) -> M {
        moves[(self.0.next_u64() % moves.len() as u64) as usize]
    }

    /// A stream of dice of its own.
    pub fn dice(&mut self) -> SplitMix64 {
        SplitMix64::seed_from_u64(self.0.next_u64())
    }
}

/// The player that makes any legal move.
pub struct Random(SplitMix64);

impl Default for Random {
    fn default() -> Random {
        Random(SplitMix64::seed_from_u64(0))
    }
}

impl<G: Game<View: InProgress<Move = G::Action>>> Player<G> for Random {
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        self.0 = SplitMix64::seed_from_u64(seed);
        Ok(())
    }

    fn act(&mut self, turn: &G::View, _: &Stop) -> Result<G::Action, Fault> {
        let mut moves = turn.legal_moves();
        if moves.is_empty() {
            return Err(Fault::new("had no move"));
        }

        // Drawn as a 32-bit number, so that a seed gives the same game on every machine.
        let index = self.0.random_range(0..moves.len() as u32);
        Ok(moves.swap_remove(index as usize))
    }
}

/// A game in progress, which is also what its players are shown.
pub trait InProgress {
    type Move;

    /// How the rules have ended the game, if they have.
    fn verdict(&self) -> Option<Verdict>;

    fn seat_to_move(&self) -> usize;

    fn legal_moves(&self) -> Vec<Self::Move>;

    /// The limits of the next move.
    fn limits(&self) -> &Limits;

    /// Says how long the next move may take.
    fn allow(&mut self, limits: Limits, clocks: Option<[Clock; 2]>);

    /// Makes a move, unless it is illegal.
    fn play(&mut self, mv: Self::Move) -> Result<(), Fault>;
}

/// Asks for moves until the rules, a fault or the adjudication end the game.
pub fn play_out<G: Game<View: InProgress<Move = G::Action>>>(
    game: &mut G::View,
    seats: &mut Seats<G>,
    control: TimeControl,
    adjudication: Adjudication,
) -> Verdict {
    let mut timekeeper = Timekeeper::new(control);
    let mut adjudicator = Adjudicator::new(adjudication);

    loop {
        if let Some(verdict) = game.verdict().or_else(|| adjudicator.verdict()) {
            return verdict;
        }

        let seat = game.seat_to_move();
        if let Err(fault) = take_turn(game, seats, seat, &mut timekeeper) {
            return Verdict::forfeited(seat, &fault);
        }
        adjudicator.note(seat, seats.last_score(seat));
    }
}

fn take_turn<G: Game<View: InProgress<Move = G::Action>>>(
    game: &mut G::View,
    seats: &mut Seats<G>,
    seat: usize,
    timekeeper: &mut Timekeeper,
) -> Result<(), Fault> {
    game.allow(timekeeper.limits(seat), timekeeper.clocks);
    let (mv, elapsed) = seats.ask(seat, game)?;

    timekeeper.charge(seat, elapsed)?;
    game.play(mv)
}

/// A search's score as a plain number, in which a forced win or loss is beyond any margin.
pub fn as_number(score: Score) -> i32 {
    match score.estimate() {
        Some(estimate) => estimate,
        None if score > -score => i32::MAX,
        None => -i32::MAX,
    }
}
