//! What the backgammon networks are graded on. Checkpoints hold these lessons' bytes as they are.

use std::array::from_fn;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use oihan_backgammon::{Board, Side};
use oihan_backgammon_engine::networks::{
    Class, INPUTS, Inputs, Phase, encode, encode_board, input_scales, possible_outcomes, softmax,
};
use oihan_nn::{Level, dispatch};

use crate::learn::{Lesson, Outputs};

/// Winning 1, 2 and 3 points, and losing them.
pub const OUTCOMES: usize = 6;

/// The separate chance of each.
pub type Outcomes = [f32; OUTCOMES];

const POINTS: Outcomes = [1.0, 2.0, 3.0, -1.0, -2.0, -3.0];

/// An error in a gap pulls no harder beyond this size, so that a few wild ones cannot rule a batch.
const LARGEST_GAP_ERROR: f32 = 0.1;

/// The screen should find a play that is this much worse `e` times less likely to be the best.
const TEMPERATURE: f32 = 0.02;

/// Lower log-odds count as these, which keeps shares clear of the slow subnormal floats.
const LOWEST_LOG_ODDS: f32 = -20.0;

/// The most plays in a [`Choice`].
const CHOICE_SIZE: usize = 8;

pub fn equity(outcomes: &Outcomes) -> f32 {
    let terms = outcomes.iter().zip(POINTS);
    terms.map(|(chance, points)| chance * points).sum()
}

pub fn class_of(board: &Board) -> Class {
    Class::of(board, Phase::of(board))
}

/// Each side's checkers on points 1 to 24 and the bar, the player on roll first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Stored(pub [[u8; 25]; 2]);

impl Stored {
    fn new(board: &Board) -> Stored {
        let sides = [board.mover(), board.opponent()];
        Stored(sides.map(|side| from_fn(|index| side.counts()[index + 1])))
    }

    pub fn checked(&self) -> Result<Board, oihan_backgammon::Error> {
        let [mover, opponent] = self.0;
        Board::new(Side::new(mover)?, Side::new(opponent)?)
    }

    fn board(&self) -> Board {
        self.checked().expect("stored boards came from play")
    }
}

/// Writes the scaled inputs of a value network.
pub fn write_inputs(board: &Board, phase: Phase, inputs: &mut [f32]) {
    let raw = dispatch!(Level::best(), |_| encode(board, phase));
    write_scaled(&raw, phase, inputs);
}

fn write_scaled(raw: &Inputs, phase: Phase, inputs: &mut [f32]) {
    static CONTACT: LazyLock<[f32; INPUTS]> = LazyLock::new(|| input_scales(Phase::Contact));
    static RACE: LazyLock<[f32; INPUTS]> = LazyLock::new(|| input_scales(Phase::Race));
    let scales: &[f32; INPUTS] = match phase {
        Phase::Contact => &CONTACT,
        _ => &RACE,
    };

    for (input, (&raw, scale)) in inputs.iter_mut().zip(raw.iter().zip(scales)) {
        *input = f32::from(raw) * scale;
    }
}

/// A board with its target, and usually a rival play of the same roll. Only the gaps between rivals
/// decide a play, so the error in that gap is weighted on its own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pair {
    boards: [Stored; 2],
    targets: [Outcomes; 2],
    /// The first board's equity less the second's.
    gap: f32,
    gap_weight: f32,
    count: u32,
}

/// A board with the chances that its player on roll should be given.
#[derive(Clone, Copy)]
pub struct Target {
    pub board: Board,
    pub outcomes: Outcomes,
}

impl Pair {
    /// One target, or two in the same phase.
    pub fn new(targets: &[Target], gap_weight: f32) -> Pair {
        let both = [&targets[0], &targets[targets.len() - 1]];
        let [first, second] = both.map(|target| target.outcomes);
        Pair {
            boards: both.map(|target| Stored::new(&target.board)),
            targets: [first, second],
            gap: equity(&first) - equity(&second),
            gap_weight,
            count: targets.len() as u32,
        }
    }

    pub fn board(&self, position: usize) -> Board {
        self.boards[position].board()
    }

    pub fn target_equity(&self, position: usize) -> f32 {
        equity(&self.targets[position])
    }

    /// A hit can put rivals in two classes. Both networks then learn the pair, and so agree on it.
    pub fn concerns(&self, class: Class) -> bool {
        let is_in_class = |position| class_of(&self.board(position)) == class;
        (0..self.positions()).any(is_in_class)
    }

    fn chances(&self, position: usize, logits: &Outputs) -> Outcomes {
        let board = self.board(position);
        softmax(logits, possible_outcomes(&board, Phase::of(&board)))
    }
}

impl Lesson for Pair {
    const MAX_POSITIONS: usize = 2;

    fn positions(&self) -> usize {
        self.count as usize
    }

    fn encode(&self, position: usize, inputs: &mut [f32]) {
        let board = self.board(position);
        write_inputs(&board, Phase::of(&board), inputs);
    }

    /// The loss is the cross-entropy, plus the squared errors of each equity and of the gap. The
    /// figures are the sizes of those two errors.
    fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2] {
        let mut chances = [Outcomes::default(); 2];
        for (position, logits) in outputs.iter().enumerate() {
            chances[position] = self.chances(position, logits);
        }

        let equities = chances.map(|chances| equity(&chances));
        let errors: [f32; 2] = from_fn(|side| equities[side] - self.target_equity(side));
        let gap_error = match self.count {
            2 => equities[0] - equities[1] - self.gap,
            _ => 0.0,
        };
        let gap_pull = self.gap_weight * gap_error.clamp(-LARGEST_GAP_ERROR, LARGEST_GAP_ERROR);
        let gap_pulls = [gap_pull, -gap_pull];

        for (position, gradient) in outputs.iter_mut().enumerate() {
            let slope = 2.0 * (errors[position] + gap_pulls[position]);
            *gradient = pair_gradient(&chances[position], &self.targets[position], slope);
        }
        [errors[0].abs(), gap_error.abs()]
    }
}

/// The gradient of the cross-entropy, plus that of a loss with this `slope` in the equity.
fn pair_gradient(chances: &Outcomes, targets: &Outcomes, slope: f32) -> Outputs {
    let equity = equity(chances);

    // A correction can give an impossible outcome some chance. Unless the rest are compared with
    // their own total, all the outputs then drift together, far past what integers can hold.
    let possible = (0..chances.len()).filter(|&outcome| chances[outcome] > 0.0);
    let total: f32 = possible.clone().map(|outcome| targets[outcome]).sum();

    let mut gradient = Outputs::default();
    for outcome in possible {
        let chance = chances[outcome];
        let equity_by_logit = chance * (POINTS[outcome] - equity);
        gradient[outcome] = total * chance - targets[outcome] + slope * equity_by_logit;
    }
    gradient
}

/// Some plays of one roll with their equities, for the screen to rank.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Choice {
    boards: [Stored; CHOICE_SIZE],
    equities: [f32; CHOICE_SIZE],
    count: u32,
}

impl Choice {
    /// Takes as many of the `plays` as there is room for, and needs at least two.
    pub fn new(plays: &[Target]) -> Choice {
        let mut choice = Choice::zeroed();
        for (index, play) in plays.iter().take(CHOICE_SIZE).enumerate() {
            choice.boards[index] = Stored::new(&play.board);
            // After the play, the other player is on roll.
            choice.equities[index] = -equity(&play.outcomes);
            choice.count += 1;
        }
        choice
    }
}

fn highest(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max)
}

/// The softmax of `scores / temperature`.
fn shares(scores: &[f32], temperature: f32) -> [f32; CHOICE_SIZE] {
    let top = highest(scores);
    let mut weights = [0.0; CHOICE_SIZE];
    for (weight, score) in weights.iter_mut().zip(scores) {
        *weight = ((score - top) / temperature).max(LOWEST_LOG_ODDS).exp();
    }

    let total: f32 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

impl Lesson for Choice {
    const MAX_POSITIONS: usize = CHOICE_SIZE;

    fn positions(&self) -> usize {
        self.count as usize
    }

    fn encode(&self, position: usize, inputs: &mut [f32]) {
        let raw = encode_board(&self.boards[position].board());
        write_scaled(&raw, Phase::Contact, inputs);
    }

    /// The loss is the cross-entropy against a soft choice of the best play. The figures are the
    /// equity that the screen's first choice loses, and that the better of its first two loses.
    fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2] {
        let scores: Vec<f32> = outputs.iter().map(|row| row[0]).collect();
        let equities = &self.equities[..outputs.len()];

        let given = shares(&scores, 1.0);
        let wanted = shares(equities, TEMPERATURE);
        for (play, gradient) in outputs.iter_mut().enumerate() {
            *gradient = Outputs::default();
            gradient[0] = given[play] - wanted[play];
        }

        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let first = equities[order[0]];
        let second = equities[order[1]];
        let best = highest(equities);
        [best - first, best - first.max(second)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAP_WEIGHT: f32 = 3.0;

    fn targets() -> [Target; 2] {
        let outcomes = [
            [0.30, 0.15, 0.05, 0.25, 0.15, 0.10],
            [0.28, 0.15, 0.05, 0.27, 0.15, 0.10],
        ];
        outcomes.map(|outcomes| Target {
            board: Board::START,
            outcomes,
        })
    }

    fn assert_gradient_of(loss: impl Fn(&[Outputs; 2]) -> f32, lesson: &impl Lesson) {
        const NUDGE: f32 = 0.01;
        let mut outputs: [Outputs; 2] = [from_fn(|output| (output as f32).sin()); 2];
        outputs[1][0] += 0.2;

        let mut gradients = outputs;
        lesson.grade(&mut gradients);

        for (position, gradients) in gradients.iter().enumerate() {
            for (output, gradient) in gradients.iter().enumerate() {
                let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
                    let mut nudged = outputs;
                    nudged[position][output] += nudge;
                    loss(&nudged)
                });
                let slope = (above - below) / (2.0 * NUDGE);
                assert!((slope - gradient).abs() < 1e-3, "{gradient}, not {slope}");
            }
        }
    }

    fn cross_entropy(chances: &[f32], targets: &[f32]) -> f32 {
        let terms = chances.iter().zip(targets);
        terms.map(|(chance, target)| -target * chance.ln()).sum()
    }

    #[test]
    fn a_pairs_gradient_matches_finite_differences() {
        let pair = Pair::new(&targets(), GAP_WEIGHT);
        let loss = |outputs: &[Outputs; 2]| {
            let mut total = 0.0;
            let mut errors = [0.0; 2];
            for (position, target) in targets().iter().enumerate() {
                let chances = pair.chances(position, &outputs[position]);
                errors[position] = equity(&chances) - equity(&target.outcomes);
                total += cross_entropy(&chances, &target.outcomes) + errors[position].powi(2);
            }
            total + GAP_WEIGHT * (errors[0] - errors[1]).powi(2)
        };
        assert_gradient_of(loss, &pair);
    }

    #[test]
    fn a_target_for_an_impossible_outcome_does_not_move_all_outputs_together() {
        let chances = [0.6, 0.0, 0.0, 0.3, 0.1, 0.0];
        let targets = [0.5, 0.1, 0.0, 0.3, 0.1, 0.0];
        let gradient = pair_gradient(&chances, &targets, 0.4);
        assert!(gradient[0] > 0.01);
        assert!(gradient.iter().sum::<f32>().abs() < 1e-6);
    }

    #[test]
    fn a_choices_gradient_matches_finite_differences() {
        // The second play is 0.04 better, which is two temperatures.
        let wanted = [0.119_203, 0.880_797];
        let loss = |outputs: &[Outputs; 2]| {
            let scores = outputs.map(|row| row[0]);
            cross_entropy(&shares(&scores, 1.0), &wanted)
        };
        assert_gradient_of(loss, &Choice::new(&targets()));
    }
}
