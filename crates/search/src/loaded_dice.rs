//! A game with dice as one without, in which a player chooses the rolls. That lets the solver find
//! the way to a win.

use crate::budget::Budget;
use crate::dice::final_value;
use crate::game::{for_mover, players_differ};
use crate::hashing::tagged;
use crate::repetition::History;
use crate::solve::conversion::{Conversion, Win, convert};
use crate::{DiceGame, Error, Game, List, Outcome};

/// Expected scores that differ by less than this share of the greatest score are equal but for
/// rounding.
pub const TIE: f64 = 1e-12;

/// Who chooses the rolls.
#[derive(Clone, Copy)]
pub enum Luck<'a, M> {
    /// The loser, since the win by this score is sure.
    Worst { score: i32 },
    /// The winner, who starts with one of these moves and then keeps the value that the game's table
    /// gives. A win that is ever nearer with the best of luck comes sooner or later.
    Best { first_moves: &'a [M] },
}

struct LoadedDice<'a, G: DiceGame> {
    game: &'a G,
    luck: Luck<'a, G::Move>,
}

struct Stage<G: DiceGame> {
    position: G::Position,
    /// Once it is made, the roll and its place among the rolls. The first has none.
    roll: Option<(G::Roll, Option<usize>)>,
    is_winners_turn: bool,
}

/// [`convert`] for the move `mv` after `roll`. The line that it gives has one move.
pub fn convert_with_dice<G: DiceGame>(
    game: &G,
    position: &G::Position,
    roll: G::Roll,
    mv: G::Move,
    luck: Luck<G::Move>,
    budget: &Budget,
    most_nodes: Option<u64>,
) -> Result<Conversion<G::Move>, Error> {
    let loaded = LoadedDice { game, luck };
    let root = Stage {
        position: position.clone(),
        roll: Some((roll, None)),
        is_winners_turn: true,
    };
    let moves = loaded.moves_after(&root, roll);

    let win = Win {
        root: &root,
        mv: moves.iter().position(|&each| each == mv).unwrap_or(0),
        score: match luck {
            Luck::Worst { score } => score,
            Luck::Best { .. } => 1,
        },
        nodes: budget.nodes(),
        has_met_cycle: false,
    };
    let (conversion, _) = convert(&loaded, &History::default(), &win, budget, most_nodes)?;

    Ok(match conversion {
        Conversion::Unchanged => Conversion::Unchanged,
        Conversion::Unfinished => Conversion::Unfinished,
        Conversion::Quickest { line, value } => Conversion::Quickest {
            line: vec![moves[line[0]]],
            value,
        },
    })
}

impl<G: DiceGame> LoadedDice<'_, G> {
    fn rolls(&self, position: &G::Position) -> List<(G::Roll, f64)> {
        let mut rolls = List::new();
        self.game.rolls(position, &mut rolls);
        rolls
    }

    fn moves_after(&self, stage: &Stage<G>, roll: G::Roll) -> List<G::Move> {
        let mut moves = List::new();
        self.game.moves(&stage.position, roll, &mut moves);

        match self.luck {
            Luck::Best { first_moves } if matches!(stage.roll, Some((_, None))) => {
                List::from_slice(first_moves)
            }
            Luck::Best { .. } if stage.is_winners_turn => {
                self.best_of(&stage.position, &moves).unwrap_or(moves)
            }
            _ => moves,
        }
    }

    /// The moves with the best value, if the game knows them all.
    fn best_of(&self, position: &G::Position, moves: &[G::Move]) -> Option<List<G::Move>> {
        let game = self.game;
        let value_of = |&mv: &G::Move| {
            let child = game.play(position, mv);
            let value = match final_value(game, &child) {
                Some(score) => score.into(),
                None => game.exact(&child)?,
            };
            let turn_passed = players_differ(game.player(position), game.player(&child));
            Some(for_mover(value, turn_passed))
        };

        let values = moves.iter().map(value_of).collect::<Option<List<f64>>>()?;
        let least = values.iter().copied().reduce(f64::max)? - TIE * f64::from(game.max_score());
        let best = moves
            .iter()
            .zip(values)
            .filter(|&(_, value)| value >= least);
        Some(best.map(|(&mv, _)| mv).collect())
    }

    /// Whether it is the winner who chooses at this stage.
    fn winner_chooses(&self, stage: &Stage<G>) -> bool {
        match stage.roll {
            Some(_) => stage.is_winners_turn,
            None => matches!(self.luck, Luck::Best { .. }),
        }
    }

    /// Turns a score for the game's side to move into one for the side that chooses.
    fn for_chooser(&self, stage: &Stage<G>, score: i32) -> i32 {
        if stage.is_winners_turn == self.winner_chooses(stage) {
            score
        } else {
            -score
        }
    }
}

/// A move is a place in the list of rolls or of moves.
impl<G: DiceGame> Game for LoadedDice<'_, G> {
    type Position = Stage<G>;
    type Move = usize;

    fn moves(&self, stage: &Stage<G>, moves: &mut Vec<usize>) {
        let count = match stage.roll {
            Some((roll, _)) => self.moves_after(stage, roll).len(),
            None => self.rolls(&stage.position).len(),
        };
        moves.extend(0..count);
    }

    fn play(&self, stage: &Stage<G>, index: usize) -> Stage<G> {
        let game = self.game;

        // The lists of a game that has failed may have shrunk, and then nothing happens.
        let Some((roll, _)) = stage.roll else {
            let rolls = self.rolls(&stage.position);
            return Stage {
                position: stage.position.clone(),
                roll: rolls.get(index).map(|&(roll, _)| (roll, Some(index))),
                ..*stage
            };
        };
        let position = match self.moves_after(stage, roll).get(index) {
            Some(&mv) => game.play(&stage.position, mv),
            None => stage.position.clone(),
        };

        let turn_passed = players_differ(game.player(&stage.position), game.player(&position));
        Stage {
            position,
            roll: None,
            is_winners_turn: stage.is_winners_turn != turn_passed,
        }
    }

    fn outcome(&self, stage: &Stage<G>) -> Option<Outcome> {
        self.final_score(stage).map(Outcome::from_score)
    }

    /// A game whose score is not whole ends by having no roll, and gives that score as exact.
    fn outcome_without_moves(&self, stage: &Stage<G>) -> Outcome {
        let value = self.game.exact(&stage.position).unwrap_or(0.0);
        let sign = i32::from(value > 0.0) - i32::from(value < 0.0);
        Outcome::from_score(self.for_chooser(stage, sign))
    }

    fn key(&self, stage: &Stage<G>) -> u64 {
        let roll = match stage.roll {
            None => 0,
            Some((_, None)) => 1,
            Some((_, Some(index))) => index as u64 + 2,
        };
        let tag = roll << 1 | u64::from(stage.is_winners_turn);
        tagged(self.game.key(&stage.position), tag)
    }

    fn player(&self, stage: &Stage<G>) -> Option<usize> {
        Some(self.winner_chooses(stage).into())
    }

    fn final_score(&self, stage: &Stage<G>) -> Option<i32> {
        Some(self.for_chooser(stage, final_value(self.game, &stage.position)?))
    }

    fn max_score(&self) -> i32 {
        self.game.max_score()
    }

    fn failure(&self) -> Option<Error> {
        self.game.failure()
    }

    fn move_id(&self, index: usize) -> u16 {
        index as u16
    }
}
