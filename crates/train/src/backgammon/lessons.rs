//! What the backgammon networks are graded on.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use oihan_backgammon::{Board, Side};
use oihan_backgammon_engine::internals::{
    INPUTS, Inputs, Phase, encode, encode_board, input_scales, possible_outcomes, softmax,
};
use oihan_nn::{Level, dispatch};

use crate::learn::{Lesson, Outputs};

/// The separate chances of winning 1, 2 and 3 points and of losing them.
pub type Outcomes = [f32; 6];
const POINTS: Outcomes = [1.0, 2.0, 3.0, -1.0, -2.0, -3.0];

pub fn equity(outcomes: &Outcomes) -> f32 {
    outcomes
        .iter()
        .zip(POINTS)
        .map(|(chance, points)| chance * points)
        .sum()
}

/// A board as plain bytes, for checkpoints.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Stored([[u8; 25]; 2]);

impl Stored {
    pub fn new(board: &Board) -> Stored {
        Stored(
            [board.mover(), board.opponent()]
                .map(|side| std::array::from_fn(|index| side.counts()[index + 1])),
        )
    }

    fn board(&self) -> Board {
        let side = |index: usize| Side::new(self.0[index]);
        side(0)
            .and_then(|mover| Board::new(mover, side(1)?))
            .expect("stored boards came from play")
    }
}

fn write_scaled(raw: &Inputs, phase: Phase, inputs: &mut [f32]) {
    static SCALES: LazyLock<[[f32; INPUTS]; 2]> =
        LazyLock::new(|| [Phase::Contact, Phase::Race].map(input_scales));
    for ((input, &raw), scale) in inputs
        .iter_mut()
        .zip(raw)
        .zip(&SCALES[usize::from(phase == Phase::Race)])
    {
        *input = f32::from(raw) * scale;
    }
}

/// A board with its target, and usually a rival play of the same roll. Only the gaps between rivals decide a play, so
/// the error in that gap is weighted on its own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pair {
    pub boards: [Stored; 2],
    pub targets: [Outcomes; 2],
    /// The first board's equity less the second's, without the noise that later rolls add to the targets.
    pub gap: f32,
    pub gap_weight: f32,
    pub count: u32,
}

impl Pair {
    pub fn phase(&self) -> Phase {
        Phase::of(&self.boards[0].board())
    }
}

impl Lesson for Pair {
    const MAX_POSITIONS: usize = 2;

    fn positions(&self) -> usize {
        self.count as usize
    }

    fn encode(&self, position: usize, inputs: &mut [f32]) {
        let board = self.boards[position].board();
        let phase = Phase::of(&board);
        write_scaled(
            &dispatch!(Level::best(), |_| encode(&board, phase)),
            phase,
            inputs,
        );
    }

    /// Cross-entropy, plus the squared errors of each equity and of the gap. The figures are those two errors' sizes.
    fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2] {
        let mut chances = [[0.0; 6]; 2];
        for ((chances, logits), board) in chances.iter_mut().zip(outputs.iter()).zip(&self.boards) {
            let board = board.board();
            *chances = softmax(logits, possible_outcomes(&board, Phase::of(&board)));
        }
        let equities = chances.map(|chances| equity(&chances));
        let gap_error = if self.count == 2 {
            equities[0] - equities[1] - self.gap
        } else {
            0.0
        };
        for (index, gradient) in outputs.iter_mut().enumerate() {
            let gap_pull = self.gap_weight * gap_error.clamp(-0.1, 0.1) * [1.0, -1.0][index];
            let pull = 2.0 * (equities[index] - equity(&self.targets[index]) + gap_pull);
            *gradient = [0.0; 16];
            for (outcome, &chance) in chances[index]
                .iter()
                .enumerate()
                .filter(|(_, chance)| **chance > 0.0)
            {
                let miss = chance - self.targets[index][outcome];
                gradient[outcome] = miss + pull * chance * (POINTS[outcome] - equities[index]);
            }
        }
        [
            (equities[0] - equity(&self.targets[0])).abs(),
            gap_error.abs(),
        ]
    }
}

const CHOICE_SIZE: usize = 8;

/// Some plays of one roll with their equities, for the screen to rank.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Choice {
    pub boards: [Stored; CHOICE_SIZE],
    pub equities: [f32; CHOICE_SIZE],
    pub count: u32,
}

impl Lesson for Choice {
    const MAX_POSITIONS: usize = CHOICE_SIZE;

    fn positions(&self) -> usize {
        self.count as usize
    }

    fn encode(&self, position: usize, inputs: &mut [f32]) {
        write_scaled(
            &encode_board(&self.boards[position].board()),
            Phase::Contact,
            inputs,
        );
    }

    /// Cross-entropy against a soft choice of the best play. The figures are the equity that the screen's first
    /// choice loses, and that the better of its first two loses.
    fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2] {
        const TEMPERATURE: f32 = 0.02;
        fn shares(scores: &[f32]) -> Vec<f32> {
            let top = scores.iter().copied().fold(f32::MIN, f32::max);
            let weight = |score: &f32| (score - top).max(-20.0).exp();
            let total: f32 = scores.iter().map(weight).sum();
            scores.iter().map(|score| weight(score) / total).collect()
        }
        let (scores, equities): (Vec<f32>, _) = (
            outputs.iter().map(|row| row[0]).collect(),
            &self.equities[..outputs.len()],
        );
        let wanted = shares(
            &equities
                .iter()
                .map(|equity| equity / TEMPERATURE)
                .collect::<Vec<_>>(),
        );
        for ((gradient, share), wanted) in outputs.iter_mut().zip(shares(&scores)).zip(wanted) {
            *gradient = [0.0; 16];
            gradient[0] = share - wanted;
        }
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let best = equities.iter().copied().fold(f32::MIN, f32::max);
        [
            best - equities[order[0]],
            best - equities[order[0]].max(equities[order[1]]),
        ]
    }
}
