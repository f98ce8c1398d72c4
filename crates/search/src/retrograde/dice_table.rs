//! The table of a game with dice.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::path::Path;

use foldhash::fast::FixedState;
use oihan_files::arrays::Array;

use super::links::{CHUNK, Chunk, Scratch, Target};
use super::numbered::{self, TOLERANCE};
use super::store::Store;
use super::sweep::{GREATEST, Stage, Values};
use super::{MAX_POSITIONS, Options, Progress, Reporter, build_store};
use crate::callback::{Flow, unless_failed};
use crate::game::{for_mover, players_differ};
use crate::rules::{Rolled, Rules};
use crate::{DiceGame, Error, Limits, List, dice};

/// Flipping this bit moves the signed values up to unsigned cells, and leaves zero free.
const OFFSET: i32 = i32::MIN;

/// What each position's side to move can expect to score, when both sides play perfectly.
///
/// A position takes four bytes, and eight more for its key if it has no number.
///
/// ```
/// use oihan_games::Pig;
/// use oihan_search::Limits;
/// use oihan_search::retrograde::{DiceTable, Options};
///
/// let pig = Pig::new(20)?;
/// let table = DiceTable::build(&pig, [pig.start()], &Options::default(), &Limits::new(), |_| {})?;
///
/// assert!(table.get(&pig, &pig.start()).unwrap() > 0.2);
/// assert!(table.error() <= 1e-6);
/// # Ok::<(), oihan_search::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct DiceTable {
    /// The legend has the score that the greatest cell stands for, and the error.
    store: Store,
}

impl DiceTable {
    /// As [`Table::build`](super::Table::build).
    pub fn build<G: DiceGame, R: Flow>(
        game: &G,
        starts: impl IntoIterator<Item = G::Position>,
        options: &Options,
        limits: &Limits,
        progress: impl FnMut(&Progress) -> R,
    ) -> Result<DiceTable, Error> {
        let rules = Rolled(game);
        let solve = |starts, stage_ends: Option<Vec<u64>>, reporter: &mut Reporter| {
            if let Some(ends) = stage_ends {
                let values = numbered::solve(&rules, &ends, options, reporter)?;
                let places = ends.last().map_or(0, |&end| end as usize);
                return Ok(store_of(&values, Array::default(), 0..places));
            }
            let (places, chunks) = explore(&rules, starts, options, reporter)?;
            solve_explored(places, chunks, options, reporter)
        };

        let starts = Vec::from_iter(starts);
        let store = build_store(&rules, starts, options, limits, progress, solve)?;
        Ok(DiceTable { store })
    }

    /// As [`Table::open`](super::Table::open).
    pub fn open<G: DiceGame>(
        path: impl AsRef<Path>,
        game: &G,
        starts: &[G::Position],
    ) -> Result<DiceTable, Error> {
        Store::open(path.as_ref(), &Rolled(game), starts).map(|store| DiceTable { store })
    }

    /// The final score that the side to move can expect before its roll.
    pub fn get<G: DiceGame>(&self, game: &G, position: &G::Position) -> Option<f64> {
        match dice::final_value(game, position) {
            Some(score) => Some(score.into()),
            None => self.probe(Rolled(game).table_key(position)?),
        }
    }

    /// [`DiceTable::get`] by the [`DiceGame::key`], or by the number if the game has a
    /// [`DiceGame::numbering`].
    pub fn probe(&self, key: u64) -> Option<f64> {
        let share = f64::from(self.store.cell(key)? as i32 ^ OFFSET) / f64::from(GREATEST);
        Some(share * f64::from_bits(self.store.legend.first()?[0]))
    }

    /// No value is wrong by more than this. It is a millionth of the greatest score or less, unless
    /// games last for thousands of plies.
    pub fn error(&self) -> f64 {
        self.store
            .legend
            .first()
            .map_or(f64::INFINITY, |it| f64::from_bits(it[1]))
    }

    /// The best move after `roll`. There is none if the game is over, or if neither the table nor
    /// the game knows the value of one of the moves.
    pub fn best_move<G: DiceGame>(
        &self,
        game: &G,
        position: &G::Position,
        roll: G::Roll,
    ) -> Option<G::Move> {
        let mut moves = List::new();
        if game.outcome(position).is_none() {
            game.moves(position, roll, &mut moves);
        }

        let mut best = None;
        for mv in moves {
            let value = self.value_of_move(game, position, mv)?;
            if best.is_none_or(|(_, best_value)| value > best_value) {
                best = Some((mv, value));
            }
        }
        best.map(|(mv, _)| mv)
    }

    /// What a move is worth to the player who makes it.
    pub fn value_of_move<G: DiceGame>(
        &self,
        game: &G,
        position: &G::Position,
        mv: G::Move,
    ) -> Option<f64> {
        let child = game.play(position, mv);
        let value = self.get(game, &child).or_else(|| game.exact(&child))?;
        Some(for_mover(
            value,
            players_differ(game.player(position), game.player(&child)),
        ))
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    /// Whether it has no position.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// As [`Table::to_bytes`](super::Table::to_bytes).
    pub fn to_bytes(&self) -> Vec<u8> {
        self.store.to_bytes()
    }

    /// As [`Table::from_bytes`](super::Table::from_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<DiceTable, Error> {
        Store::parse(bytes, true).map(|store| DiceTable { store })
    }
}

fn store_of(values: &Values, keys: Array, places: impl Iterator<Item = usize>) -> Store {
    let cells = places.map(|place| {
        values
            .expectation(place)
            .map_or(0, |it| (it ^ OFFSET) as u32)
    });
    let legend = vec![[values.reach.to_bits(), values.error().to_bits()]];
    Store::new(true, keys, cells, u32::MAX, legend)
}

/// Each key's place.
type Places = HashMap<u64, u32, FixedState>;

/// Lists all that can follow the `starts`, breadth first.
fn explore<R: Rules>(
    rules: &R,
    starts: Vec<R::Position>,
    options: &Options,
    reporter: &mut Reporter,
) -> Result<(Places, Vec<Chunk>), Error> {
    let budget = reporter.budget;
    let limit = options.max_positions.min(MAX_POSITIONS);
    let place_of = |position, places: &mut Places, waiting: &mut VecDeque<_>| {
        let fresh = places.len();
        match places.entry(rules.key(&position)) {
            Entry::Occupied(known) => Ok(*known.get() as usize),
            Entry::Vacant(_) if fresh == limit => Err(Error::TooManyPositions { limit }),
            Entry::Vacant(vacancy) => {
                vacancy.insert(fresh as u32);
                waiting.push_back(position);
                Ok(fresh)
            }
        }
    };

    let mut places = Places::default();
    let mut waiting = VecDeque::new();
    for start in starts {
        place_of(start, &mut places, &mut waiting)?;
    }

    let mut chunks = Vec::new();
    let mut chunk = Chunk::default();
    let mut scratch = Scratch::default();
    let mut next_check = 0;

    while let Some(position) = waiting.pop_front() {
        if budget.nodes() >= next_check {
            budget.poll(rules.failure());
            if !budget.is_within_limits() {
                return Err(Error::Interrupted);
            }
            next_check = budget.nodes() + budget.nodes_until_check();
            reporter.report(places.len(), None);
        }

        let find = |child| place_of(child, &mut places, &mut waiting).map(Target::Place);
        chunk.add(rules, &position, &mut scratch, find)?;
        budget.count(1);

        if chunk.rows.len() == CHUNK || waiting.is_empty() {
            chunks.push(chunk.clone());
            chunk.restart(chunks.len() * CHUNK);
        }
    }
    unless_failed(Ok((places, chunks)), rules.failure())
}

fn solve_explored(
    places: Places,
    chunks: Vec<Chunk>,
    options: &Options,
    reporter: &mut Reporter,
) -> Result<Store, Error> {
    let leaves = chunks.iter().flat_map(|chunk| &chunk.leaves);
    let reach = leaves
        .map(|(_, leaf)| leaf.value().abs())
        .fold(f64::MIN_POSITIVE, f64::max);
    let values = Values::new(true, places.len(), reach)?;
    chunks.iter().try_for_each(|chunk| values.prepare(chunk))?;

    let stage = Stage {
        places: 0..places.len(),
        kept: chunks.into_iter().map(Some).collect(),
        list: &|_, _| unreachable!("every chunk is kept"),
        is_downwards: true,
        threads: options.thread_count(),
        budget: reporter.budget,
    };
    values.settle(&stage, TOLERANCE, &mut || {
        reporter.report(places.len(), None)
    })?;

    let mut entries = Vec::from_iter(places);
    entries.sort_unstable();
    let keys = entries.iter().map(|&(key, _)| key).collect();
    Ok(store_of(
        &values,
        keys,
        entries.iter().map(|&(_, place)| place as usize),
    ))
}
