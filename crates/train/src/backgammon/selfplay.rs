//! One game of cubeless self-play, turned into lessons.
//!
//! A board's target is the exact mean over all 21 rolls of the best play's value, plus a share of
//! the errors found later in the game. That is a TD(lambda) return with the luck of the dice taken
//! out.

use std::array::from_fn;

use oihan_backgammon::{Board, Dice};
use oihan_backgammon_engine::networks::{Class, Evaluator, Phase, Shortlist, results};
use rand::Rng as _;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Options;
use super::lessons::{Choice, Outcomes, Pair, Target, class_of, equity};
use crate::run::Rng;

/// The plays of each roll that a look-ahead evaluates. It is a little narrower than the engine's,
/// since these evaluations are most of a game's cost.
const SHORTLIST: Shortlist = Shortlist {
    most: 3,
    margin: 1.8,
};

/// The screen's own favourites, which its lessons include so that it unlearns the wrong ones.
const FAVOURITES: Shortlist = Shortlist {
    most: 4,
    margin: 100.0,
};

/// The share of turns that give the screen a lesson.
const SCREEN_LESSONS: f64 = 0.5;

/// The share of turns on which the game follows the rival play, to see more than the networks' own
/// habits.
const EXPLORATION: f64 = 0.05;

/// A play that is worse by the temperature is `e` times less likely to be the rival. Close plays
/// are the ones that get confused, but some rivals are drawn widely, lest a good play stay
/// overlooked.
const CLOSE_TEMPERATURE: f32 = 0.03;
const WIDE_TEMPERATURE: f32 = 0.3;
const WIDE_RIVALS: f64 = 0.15;

/// The share of games that go on once contact is broken. Races need far fewer lessons.
const RACES_PLAYED_OUT: f64 = 0.4;

/// Untrained networks can hit each other for ever.
const MAX_TURNS: usize = 300;

pub struct Lessons {
    pub pairs: Vec<Pair>,
    /// For each of [`Class::ALL`], the choices that were made on its boards.
    choices: Vec<Vec<Choice>>,
}

impl Lessons {
    pub fn choices(&self, class: Class) -> &[Choice] {
        &self.choices[class as usize]
    }
}

/// A board after a play, valued for the player now on roll: statically, and one roll ahead.
#[derive(Clone, Copy)]
struct Valued {
    board: Board,
    now: Outcomes,
    ahead: Outcomes,
}

struct Turn {
    best: Valued,
    rival: Option<Valued>,
}

/// The same chances seen by the opponent.
fn flipped(mut outcomes: Outcomes) -> Outcomes {
    outcomes.rotate_left(3);
    outcomes
}

/// Whether a network evaluates the board, and not a database or the rules.
fn needs_network(board: &Board) -> bool {
    matches!(Phase::of(board), Phase::Contact | Phase::Race)
}

struct Player {
    evaluator: Evaluator,
    results: Vec<Board>,
    rng: Rng,
}

impl Player {
    /// The mean over all rolls of the best play's chances.
    fn look_ahead(&mut self, board: &Board) -> Outcomes {
        let mut mean = Outcomes::default();
        for dice in Dice::ALL {
            results(board, dice, &mut self.results);
            self.evaluator.screen(board, &mut self.results, SHORTLIST);

            // The best play is the one that leaves the opponent the least.
            let chances = self.results.iter().map(|result| {
                let (chances, _) = self.evaluator.evaluate(result);
                chances
            });
            let best = chances.min_by(|a, b| a.equity().total_cmp(&b.equity()));
            let best = best.expect("every roll has a result").flipped();

            for (sum, chance) in mean.iter_mut().zip(best.outcomes()) {
                *sum += chance * f32::from(dice.ways()) / 36.0;
            }
        }
        mean
    }

    fn value(&mut self, play: Target) -> Valued {
        let ahead = if needs_network(&play.board) {
            self.look_ahead(&play.board)
        } else {
            play.outcomes
        };
        Valued {
            board: play.board,
            now: play.outcomes,
            ahead,
        }
    }

    /// Every result of a random roll with its static value, the best play first.
    fn ranked_plays(&mut self, board: &Board) -> Vec<Target> {
        let dice = Dice::from_throw(self.rng.random_range(0..36));
        results(board, dice, &mut self.results);

        let mut ranked = Vec::new();
        for &board in &self.results {
            let (chances, _) = self.evaluator.evaluate(&board);
            let outcomes = chances.outcomes();
            ranked.push(Target { board, outcomes });
        }
        ranked.sort_by(|a, b| equity(&a.outcomes).total_cmp(&equity(&b.outcomes)));
        ranked
    }

    /// One of the plays after the best, if there are any.
    fn rival(&mut self, ranked: &[Target]) -> Option<Target> {
        let second = equity(&ranked.get(1)?.outcomes);
        let temperature = if self.rng.random_bool(WIDE_RIVALS) {
            WIDE_TEMPERATURE
        } else {
            CLOSE_TEMPERATURE
        };

        let weight = |play: &Target| ((second - equity(&play.outcomes)) / temperature).exp();
        let rival = ranked[1..].choose_weighted(&mut self.rng, weight);
        rival.ok().copied()
    }

    /// The two best plays, the screen's own favourites and some others at random.
    fn choice(&mut self, board: &Board, ranked: &[Target]) -> Choice {
        self.results.clear();
        self.results.extend(ranked.iter().map(|play| play.board));
        self.evaluator.screen(board, &mut self.results, FAVOURITES);

        let mut plays = ranked.to_vec();
        let others = &mut plays[2..];
        others.shuffle(&mut self.rng);
        others.sort_by_key(|play| !self.results.contains(&play.board));
        Choice::new(&plays)
    }
}

pub fn play(mut board: Board, evaluator: Evaluator, options: &Options, rng: Rng) -> Lessons {
    let mut player = Player {
        evaluator,
        results: Vec::new(),
        rng,
    };
    let mut choices = vec![Vec::new(); Class::ALL.len()];
    let mut turns = Vec::new();

    let plays_out_race = !board.has_contact() || player.rng.random_bool(RACES_PLAYED_OUT);
    let is_wanted = |board: &Board| board.has_contact() || plays_out_race && needs_network(board);

    while is_wanted(&board) && turns.len() < MAX_TURNS {
        let ranked = player.ranked_plays(&board);
        if ranked.len() > 1 && player.rng.random_bool(SCREEN_LESSONS) {
            choices[class_of(&board) as usize].push(player.choice(&board, &ranked));
        }

        let best = player.value(ranked[0]);
        let rival = player.rival(&ranked).map(|play| player.value(play));
        board = match rival {
            Some(rival) if player.rng.random_bool(EXPLORATION) => rival.board,
            _ => best.board,
        };
        turns.push(Turn { best, rival });
    }

    Lessons {
        pairs: pairs(&turns, options),
        choices,
    }
}

/// Goes back through a game, and passes a share of each turn's error to the turn before.
fn pairs(turns: &[Turn], options: &Options) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mut correction = Outcomes::default();

    for turn in turns.iter().rev() {
        // Rivals differ by one play, so an error found after either is largely the other's too.
        // Their gap is then free of the noise that later rolls add.
        let plays = std::iter::once(turn.best).chain(turn.rival);
        let targets: Vec<Target> = plays.map(|play| corrected(&play, correction)).collect();
        for group in targets.chunk_by(|a, b| Phase::of(&a.board) == Phase::of(&b.board)) {
            if needs_network(&group[0].board) {
                pairs.push(Pair::new(group, options.gap_weight));
            }
        }

        let lambda = match class_of(&turn.best.board) {
            Class::FarAhead | Class::FarBehind => options.far_lambda,
            _ => options.lambda,
        };
        let error = |outcome: usize| targets[0].outcomes[outcome] - turn.best.now[outcome];
        correction = flipped(from_fn(|outcome| lambda * error(outcome)));
    }
    pairs
}

fn corrected(play: &Valued, correction: Outcomes) -> Target {
    Target {
        board: play.board,
        outcomes: from_fn(|outcome| play.ahead[outcome] + correction[outcome]),
    }
}
