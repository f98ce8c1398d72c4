//! One game of cubeless self-play, turned into lessons.
//!
//! A board's target is the exact mean over all 21 rolls of the best play's value, plus a share of the errors found
//! later in the game. That is a TD(lambda) return with the luck of the dice taken out.

use bytemuck::Zeroable;
use oihan_backgammon::{Board, Dice};
use oihan_backgammon_engine::internals::{Evaluator, Phase, Shortlist, results};
use rand::Rng as _;
use rand::seq::SliceRandom;

use super::lessons::{Choice, Outcomes, Pair, Stored, equity};
use super::starts;
use crate::learn::Lesson;
use crate::run::Rng;

const SHORTLIST: Shortlist = Shortlist {
    most: 3,
    margin: 1.8,
};
/// The share of turns on which the game follows the rival play, to see more than the networks' own habits.
const EXPLORATION: f64 = 0.05;
const MAX_TURNS: usize = 300;

pub struct Style {
    pub lambda: f32,
    pub gap_weight: f32,
}

#[derive(Default)]
pub struct Lessons {
    pub pairs: Vec<Pair>,
    pub choices: Vec<Choice>,
}

/// A board after a play, valued for the player now on roll: statically, and one roll ahead.
#[derive(Clone, Copy)]
struct Valued {
    board: Board,
    now: Outcomes,
    ahead: Outcomes,
}

fn flipped(outcomes: &Outcomes) -> Outcomes {
    std::array::from_fn(|outcome| outcomes[(outcome + 3) % 6])
}

struct Player {
    evaluator: Evaluator,
    results: Vec<Board>,
    rng: Rng,
}

impl Player {
    fn value(&mut self, (board, now): (Board, Outcomes)) -> Valued {
        if !matches!(Phase::of(&board), Phase::Contact | Phase::Race) {
            return Valued {
                board,
                now,
                ahead: now,
            };
        }
        let mut ahead = [0.0; 6];
        for dice in Dice::ALL {
            results(&board, dice, &mut self.results);
            self.evaluator.screen(&board, &mut self.results, SHORTLIST);
            let replies = self
                .results
                .iter()
                .map(|result| self.evaluator.evaluate(result).0);
            let best = replies
                .min_by(|a, b| a.equity().total_cmp(&b.equity()))
                .unwrap_or_default();
            for (sum, chance) in ahead.iter_mut().zip(flipped(&best.outcomes())) {
                *sum += chance * f32::from(dice.ways()) / 36.0;
            }
        }
        Valued { board, now, ahead }
    }

    /// Every result of a random roll, best first.
    fn ranked_results(&mut self, board: &Board) -> Vec<(Board, Outcomes)> {
        results(
            board,
            Dice::from_throw(self.rng.random_range(0..36)),
            &mut self.results,
        );
        let mut ranked: Vec<_> = self
            .results
            .iter()
            .map(|&at| (at, self.evaluator.evaluate(&at).0.outcomes()))
            .collect();
        ranked.sort_by(|a, b| equity(&a.1).total_cmp(&equity(&b.1)));
        ranked
    }

    /// Usually a close play, since those are the ones that get confused; sometimes any.
    fn rival(&mut self, ranked: &[(Board, Outcomes)]) -> Option<(Board, Outcomes)> {
        let second = equity(&ranked.get(1)?.1);
        let temperature = if self.rng.random_bool(0.15) {
            0.3
        } else {
            0.03
        };
        let mut draw = |play: &(Board, Outcomes)| {
            (second - equity(&play.1)) / temperature
                - (-self.rng.random_range(1e-9f32..1.0).ln()).ln()
        };
        ranked[1..]
            .iter()
            .map(|play| (draw(play), *play))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, play)| play)
    }

    /// The best plays, the screen's own favourites and some others at random.
    fn choice(&mut self, board: &Board, ranked: &[(Board, Outcomes)]) -> Choice {
        self.results.clear();
        self.results.extend(ranked.iter().map(|play| play.0));
        self.evaluator.screen(
            board,
            &mut self.results,
            Shortlist {
                most: 4,
                margin: 100.0,
            },
        );
        let mut plays = ranked.to_vec();
        plays[2..].shuffle(&mut self.rng);
        plays[2..].sort_by_key(|play| !self.results.contains(&play.0));
        let mut choice = Choice::zeroed();
        for (index, (board, outcomes)) in plays.iter().take(Choice::MAX_POSITIONS).enumerate() {
            (choice.boards[index], choice.equities[index]) =
                (Stored::new(board), -equity(outcomes));
            choice.count += 1;
        }
        choice
    }
}

pub fn play(evaluator: Evaluator, style: &Style, mut rng: Rng) -> Lessons {
    let mut board = starts::choose(&mut rng);
    let mut player = Player {
        evaluator,
        results: Vec::new(),
        rng,
    };
    let (mut lessons, mut turns) = (Lessons::default(), Vec::new());
    while matches!(Phase::of(&board), Phase::Contact | Phase::Race) && turns.len() < MAX_TURNS {
        let ranked = player.ranked_results(&board);
        if ranked.len() > 1 && player.rng.random_bool(0.5) {
            lessons.choices.push(player.choice(&board, &ranked));
        }
        let plays = [Some(ranked[0]), player.rival(&ranked)]
            .map(|play| play.map(|play| player.value(play)));
        let followed = usize::from(plays[1].is_some() && player.rng.random_bool(EXPLORATION));
        board = plays[followed].map_or(board, |play| play.board);
        turns.push(plays);
    }

    let mut correction = [0.0; 6];
    for plays in turns.iter().rev() {
        // Rivals differ by one play, so an error found after either is largely the other's too.
        let target = |play: &Valued| -> Outcomes {
            std::array::from_fn(|outcome| play.ahead[outcome] + correction[outcome])
        };
        let graded: Vec<_> = plays
            .iter()
            .flatten()
            .map(|play| (play, target(play)))
            .collect();
        for group in graded.chunk_by(|a, b| Phase::of(&a.0.board) == Phase::of(&b.0.board)) {
            let (first, last) = (group[0], group[group.len() - 1]);
            lessons.pairs.push(Pair {
                boards: [Stored::new(&first.0.board), Stored::new(&last.0.board)],
                targets: [first.1, last.1],
                gap: equity(&first.0.ahead) - equity(&last.0.ahead),
                gap_weight: style.gap_weight,
                count: group.len() as u32,
            });
        }
        let (best, target) = graded[0];
        correction = flipped(&std::array::from_fn(|outcome| {
            style.lambda * (target[outcome] - best.now[outcome])
        }));
    }
    lessons
}
