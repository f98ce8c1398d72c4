//! A random game, written out as a graph, with its values found in the plainest way.

use std::ops::RangeInclusive;

use fastrand::Rng;
use oihan_search::alphabeta::Score;
use oihan_search::{Exact, Game, Numbering, Outcome, passes_turn};
use proptest::prelude::*;

pub const ROOT: usize = 0;

/// What kind of game to make.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub seed: u64,
    pub layers: usize,
    pub width: usize,
    pub max_score: i32,
    pub has_extra_turns: bool,
    /// Some moves lead back to earlier layers. Otherwise all lead to the next.
    pub has_cycles: bool,
    /// The game supplies true bounds, cutoffs, exact values and sensible moves here and there, and
    /// sometimes wild guesses at the plies that are left.
    pub has_knowledge: bool,
    pub draws_by_repetition: bool,
}

pub fn recipes() -> impl Strategy<Value = Recipe> {
    let max_scores = prop_oneof![Just(1), Just(3), Just(40)];
    let parts = (
        any::<u64>(),
        2..9usize,
        1..9usize,
        max_scores,
        any::<[bool; 4]>(),
    );

    parts.prop_map(|(seed, layers, width, max_score, flags)| {
        let [
            has_extra_turns,
            has_cycles,
            has_knowledge,
            draws_by_repetition,
        ] = flags;
        Recipe {
            seed,
            layers,
            width,
            max_score,
            has_extra_turns,
            has_cycles,
            has_knowledge,
            draws_by_repetition,
        }
    })
}

pub fn acyclic_recipes() -> impl Strategy<Value = Recipe> {
    recipes().prop_map(|recipe| Recipe {
        has_cycles: false,
        ..recipe
    })
}

#[derive(Clone, Debug, Default)]
struct Vertex {
    player: usize,
    moves: Vec<usize>,
    /// The final score, if there is no move.
    score: i32,
    /// `outcome` announces the end. Otherwise it shows only in having no move.
    is_announced: bool,
    estimate: i32,
    bounds: Option<RangeInclusive<i32>>,
    is_in_table: bool,
    has_cutoffs: bool,
    plies_left: Option<u32>,
}

/// A position is a vertex's number, and a move the number of the vertex that it leads to.
#[derive(Clone, Debug)]
pub struct Graph {
    recipe: Recipe,
    vertices: Vec<Vertex>,
    /// The value of each position with perfect play.
    pub values: Vec<i32>,
    pub is_numbered: bool,
}

impl Graph {
    pub fn new(recipe: Recipe) -> Graph {
        let mut rng = Rng::with_seed(recipe.seed);
        let count = recipe.layers * recipe.width;
        let vertices = (0..count)
            .map(|index| vertex(&recipe, index, &mut rng))
            .collect();

        let mut graph = Graph {
            recipe,
            vertices,
            values: Vec::new(),
            is_numbered: false,
        };
        graph.values = graph.perfect_values();
        if recipe.has_knowledge {
            graph.add_knowledge(&mut rng);
        }
        graph
    }

    /// The values once the game's history has made draws of these positions.
    pub fn values_with_draws(&self, drawn: &[usize]) -> Vec<i32> {
        let mut graph = self.clone();
        for &position in drawn.iter().filter(|&&position| !self.is_over(position)) {
            graph.vertices[position] = Vertex {
                player: self.vertices[position].player,
                ..Vertex::default()
            };
        }
        graph.perfect_values()
    }

    pub fn positions(&self) -> std::ops::Range<usize> {
        0..self.vertices.len()
    }

    pub fn moves_of(&self, position: usize) -> &[usize] {
        &self.vertices[position].moves
    }

    pub fn is_over(&self, position: usize) -> bool {
        self.moves_of(position).is_empty()
    }

    pub fn estimate(&self, position: usize) -> i32 {
        self.vertices[position].estimate
    }

    /// The value of a move for the player who makes it.
    pub fn value_of_move(&self, from: usize, to: usize) -> i32 {
        self.for_mover(from, to, self.values[to])
    }

    pub fn for_mover<T: std::ops::Neg<Output = T>>(&self, from: usize, to: usize, value: T) -> T {
        if passes_turn(self, &from, &to) {
            -value
        } else {
            value
        }
    }

    /// Plain minimax, with no knowledge and no notice of repetitions. `horizon` scores the
    /// positions at the depth limit.
    pub fn minimax(
        &self,
        position: usize,
        ply: u16,
        depth: u16,
        horizon: &impl Fn(usize) -> Score,
    ) -> Score {
        if self.is_over(position) {
            return Exact::new(self.vertices[position].score)
                .plies(ply.into())
                .into();
        }
        if ply == depth {
            return horizon(position);
        }

        let score_of =
            |&to| self.for_mover(position, to, self.minimax(to, ply + 1, depth, horizon));
        self.moves_of(position).iter().map(score_of).max().unwrap()
    }

    /// What the side to move can force within `plies`, if unfinished games go against it.
    /// The same for the opponent bounds it from above.
    pub fn forced_within(&self, position: usize, plies: usize) -> RangeInclusive<i32> {
        let max_score = self.recipe.max_score;
        let mut least = self.after_no_plies(-max_score);
        let mut most = self.after_no_plies(max_score);

        for _ in 0..plies {
            let next_least = self.one_ply_more(&least, &most);
            most = self.one_ply_more(&most, &least);
            least = next_least;
        }
        least[position]..=most[position]
    }

    /// A game that is cut off counts as a draw. With more plies than positions, nobody who could
    /// win is cut off.
    fn perfect_values(&self) -> Vec<i32> {
        let mut values = self.after_no_plies(0);
        for _ in self.positions() {
            values = self.one_ply_more(&values, &values);
        }
        values
    }

    fn after_no_plies(&self, unfinished: i32) -> Vec<i32> {
        let value = |vertex: &Vertex| {
            if vertex.moves.is_empty() {
                vertex.score
            } else {
                unfinished
            }
        };
        self.vertices.iter().map(value).collect()
    }

    /// `own` values the positions after an extra turn, and `others` those where the turn passes.
    fn one_ply_more(&self, own: &[i32], others: &[i32]) -> Vec<i32> {
        let best = |from: usize| {
            let value = |&to: &usize| {
                if passes_turn(self, &from, &to) {
                    -others[to]
                } else {
                    own[to]
                }
            };
            self.moves_of(from).iter().map(value).max()
        };
        self.positions()
            .map(|from| best(from).unwrap_or(own[from]))
            .collect()
    }

    fn add_knowledge(&mut self, rng: &mut Rng) {
        for (vertex, &value) in self.vertices.iter_mut().zip(&self.values) {
            if rng.bool() {
                vertex.bounds = Some(value - rng.i32(0..4)..=value + rng.i32(0..4));
            }
            vertex.is_in_table = rng.u8(..8) == 0;
        }

        let guesses_plies = rng.bool();
        for vertex in &mut self.vertices {
            vertex.has_cutoffs = rng.u8(..6) == 0;
            vertex.plies_left = guesses_plies.then(|| rng.u32(..20));
        }
    }
}

fn vertex(recipe: &Recipe, index: usize, rng: &mut Rng) -> Vertex {
    let layer = index / recipe.width;
    let is_last = layer + 1 == recipe.layers;
    let is_over = index != ROOT && rng.u8(..if is_last { 2 } else { 7 }) == 0;

    let mut moves = Vec::new();
    for _ in 0..rng.usize(1..=4) {
        // A cycle may be odd, so that either side can come to move in one position.
        let goes_back = recipe.has_cycles && layer > 0 && (is_last || rng.u8(..3) == 0);
        let target_layer = if goes_back {
            rng.usize(..=layer)
        } else {
            layer + 1
        };

        let target = target_layer * recipe.width + rng.usize(..recipe.width);
        if !is_over && target_layer < recipe.layers && !moves.contains(&target) {
            moves.push(target);
        }
    }

    let is_draw = rng.u8(..6) == 0;
    Vertex {
        player: rng.usize(..2),
        moves,
        score: if is_draw {
            0
        } else {
            rng.i32(-recipe.max_score..=recipe.max_score)
        },
        is_announced: rng.bool(),
        estimate: rng.i32(-200..=200),
        ..Vertex::default()
    }
}

impl Game for Graph {
    type Position = usize;
    type Move = usize;

    fn moves(&self, &position: &usize, moves: &mut Vec<usize>) {
        assert!(
            self.outcome(&position).is_none(),
            "moves of a finished game"
        );
        moves.extend(self.moves_of(position));
    }

    fn play(&self, &from: &usize, to: usize) -> usize {
        assert!(self.moves_of(from).contains(&to), "an illegal move");
        to
    }

    fn outcome(&self, &position: &usize) -> Option<Outcome> {
        let vertex = &self.vertices[position];
        (self.is_over(position) && vertex.is_announced).then(|| Outcome::from_score(vertex.score))
    }

    fn key(&self, &position: &usize) -> u64 {
        position as u64
    }

    fn outcome_without_moves(&self, &position: &usize) -> Outcome {
        Outcome::from_score(self.vertices[position].score)
    }

    fn player(&self, &position: &usize) -> Option<usize> {
        let player = self.vertices[position].player;
        self.recipe.has_extra_turns.then_some(player)
    }

    fn final_score(&self, &position: &usize) -> Option<i32> {
        (self.recipe.max_score > 1).then_some(self.vertices[position].score)
    }

    fn max_score(&self) -> i32 {
        self.recipe.max_score
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.recipe.draws_by_repetition.then_some(3)
    }

    fn bounds(&self, &position: &usize) -> Option<RangeInclusive<i32>> {
        self.vertices[position].bounds.clone()
    }

    fn exact(&self, &position: &usize) -> Option<Exact> {
        let is_in_table = self.vertices[position].is_in_table;
        is_in_table.then(|| Exact::new(self.values[position]))
    }

    fn cutoff(&self, &position: &usize, target: i32) -> Option<i32> {
        let bound = if self.values[position] >= target {
            target
        } else {
            target - 1
        };
        self.vertices[position].has_cutoffs.then_some(bound)
    }

    fn plies_left(&self, &position: &usize) -> Option<u32> {
        self.vertices[position].plies_left
    }

    fn numbering(&self) -> Option<&dyn Numbering<usize>> {
        self.is_numbered.then_some(self)
    }

    /// A pass leads to an unrelated position, so any position may be a zugzwang.
    fn pass(&self, &position: &usize) -> Option<usize> {
        Some((position * 7 + 3) % self.vertices.len())
    }

    /// It leaves out the even-numbered moves that are worse than the best.
    fn sensible_moves(&self, &from: &usize, moves: &mut Vec<usize>) {
        self.moves(&from, moves);
        if self.recipe.has_knowledge {
            moves.retain(|&to| to % 2 == 1 || self.value_of_move(from, to) == self.values[from]);
        }
    }
}

/// From the last layer to the first, with every other number unused.
impl Numbering<usize> for Graph {
    fn count(&self) -> u64 {
        2 * self.vertices.len() as u64
    }

    fn number_of(&self, &position: &usize) -> Option<u64> {
        Some(self.count() - 1 - 2 * position as u64)
    }

    fn position_of(&self, number: u64) -> Option<usize> {
        (number % 2 == 1).then_some((self.count() - number) as usize / 2)
    }

    fn stage_ends(&self) -> Vec<u64> {
        let layers = (1..self.recipe.layers).filter(|_| !self.recipe.has_cycles);
        layers
            .map(|it| (2 * it * self.recipe.width) as u64)
            .collect()
    }
}
