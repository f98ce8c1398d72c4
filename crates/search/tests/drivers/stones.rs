//! A small game that can be broken in many ways.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oihan_search::{Game, Outcome};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mistake {
    KeyWithoutSide,
    KeyThatChanges,
    MoveTwice,
    ScoreTooLarge,
    ScoreForTheWrongSide,
    ThirdPlayer,
    FalseBounds,
    IllegalNoisyMove,
    IllegalSensibleMove,
}

#[derive(Clone, Copy)]
pub struct Heap {
    pub left: u64,
    pub player: u64,
}

pub fn heap(left: u64) -> Heap {
    Heap { left, player: 0 }
}

/// The first player takes one or two stones, and the second up to three. The last stone wins.
#[derive(Default)]
pub struct Stones {
    mistake: Option<Mistake>,
    keys_made: AtomicU64,
}

impl Stones {
    pub fn with(mistake: Mistake) -> Stones {
        Stones {
            mistake: Some(mistake),
            ..Stones::default()
        }
    }

    fn makes(&self, mistake: Mistake) -> bool {
        self.mistake == Some(mistake)
    }
}

impl Game for Stones {
    type Position = Heap;
    type Move = u64;

    fn moves(&self, heap: &Heap, moves: &mut Vec<u64>) {
        moves.extend(1..=heap.left.min(2 + heap.player));
        moves.extend(self.makes(Mistake::MoveTwice).then_some(1));
    }

    fn play(&self, heap: &Heap, taken: u64) -> Heap {
        Heap {
            left: heap.left - taken,
            player: 1 - heap.player,
        }
    }

    fn outcome(&self, heap: &Heap) -> Option<Outcome> {
        (heap.left == 0).then_some(Outcome::Loss)
    }

    fn key(&self, heap: &Heap) -> u64 {
        match self.mistake {
            Some(Mistake::KeyWithoutSide) => heap.left,
            Some(Mistake::KeyThatChanges) => self.keys_made.fetch_add(1, Relaxed),
            _ => 2 * heap.left + heap.player,
        }
    }

    fn player(&self, heap: &Heap) -> Option<usize> {
        self.makes(Mistake::ThirdPlayer)
            .then_some(heap.player as usize + 1)
    }

    fn final_score(&self, _: &Heap) -> Option<i32> {
        match self.mistake? {
            Mistake::ScoreTooLarge => Some(-5),
            Mistake::ScoreForTheWrongSide => Some(1),
            _ => None,
        }
    }

    fn bounds(&self, _: &Heap) -> Option<RangeInclusive<i32>> {
        self.makes(Mistake::FalseBounds).then_some(-1..=0)
    }

    fn sensible_moves(&self, heap: &Heap, moves: &mut Vec<u64>) {
        self.moves(heap, moves);
        moves.extend(self.makes(Mistake::IllegalSensibleMove).then_some(9));
    }

    fn noisy_moves(&self, _: &Heap, moves: &mut Vec<u64>) {
        moves.extend(self.makes(Mistake::IllegalNoisyMove).then_some(9));
    }
}
