//! The table of a game without dice.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use foldhash::fast::FixedState;
use oihan_files::arrays::Array;

use super::graph::Graph;
use super::store::Store;
use super::sweep::{UNUSED, Values};
use super::{Options, Progress, Reporter, analysis, build_store, numbered};
use crate::budget::Budget;
use crate::callback::Flow;
use crate::game::value_key;
use crate::repetition::History;
use crate::rules::Plain;
use crate::{Error, Exact, Game, Limits, final_value, legal_moves, passes_turn};

/// The proved values of positions. The [module](super) has an example.
///
/// A position takes one, two or four bytes, by how many different values there are, and eight more
/// for its key if it has no number.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Table {
    /// The legend has each different value, with its plies.
    store: Store,
}

impl Table {
    /// Solves every position that can be reached from `starts`, calling `progress` now and then. With
    /// a [`Game::numbering`], it solves all of their stages and those before.
    ///
    /// A node limit counts positions, and a depth limit has no effect. Half an analysis proves
    /// nothing, so reaching a limit gives [`Error::Interrupted`].
    pub fn build<G: Game, R: Flow>(
        game: &G,
        starts: impl IntoIterator<Item = G::Position>,
        options: &Options,
        limits: &Limits,
        progress: impl FnMut(&Progress) -> R,
    ) -> Result<Table, Error> {
        let rules = Plain(game);
        let solve = |starts, stage_ends: Option<Vec<u64>>, reporter: &mut Reporter| {
            if let Some(ends) = stage_ends {
                return of_values(&numbered::solve(&rules, &ends, options, reporter)?);
            }
            let Reporter {
                budget, progress, ..
            } = reporter;
            let most = options.max_positions;
            let graph = Graph::explore(game, &History::default(), starts, most, budget, *progress)?;
            Ok(Table::of(graph, budget)?.store)
        };

        let starts = Vec::from_iter(starts);
        build_store(&rules, starts, options, limits, progress, solve).map(|store| Table { store })
    }

    /// Maps the [file](Options::file) of a table that was built from `starts`, and reads only the
    /// parts that are used. A position is missing if its part has been damaged.
    pub fn open<G: Game>(
        path: impl AsRef<Path>,
        game: &G,
        starts: &[G::Position],
    ) -> Result<Table, Error> {
        Store::open(path.as_ref(), &Plain(game), starts).map(|store| Table { store })
    }

    /// The table of all that can follow the moves of `root`, unless that is more than
    /// `most_positions` or the budget ends first. A fault is left in the budget.
    pub(crate) fn after<G: Game>(
        game: &G,
        root: &G::Position,
        history: &History,
        most_positions: u64,
        budget: &Budget,
    ) -> Option<Table> {
        /// Nobody has asked for this table, so it keeps to a few hundred megabytes.
        const CEILING: u64 = 1 << 21;

        let most = most_positions.min(CEILING) as usize;
        let starts = legal_moves(game, root).into_iter();
        let starts = starts.map(|mv| game.play(root, mv));
        let graph = Graph::explore(game, history, starts, most, budget, &mut |_| {}).ok()?;
        Table::of(graph, budget).ok()
    }

    fn of(graph: Graph, budget: &Budget) -> Result<Table, Error> {
        let values = analysis::work_back(&graph, budget)?;
        Ok(graph.keys.into_iter().zip(values).collect())
    }

    /// The value of a position for its side to move. A draw has no distance.
    pub fn get<G: Game>(&self, game: &G, position: &G::Position) -> Option<Exact> {
        match self.store.is_numbered() {
            true => match game.numbering()?.number_of(position) {
                Some(number) => self.probe(number),
                None => Some(Exact::new(final_value(game, position)?).plies(0)),
            },
            false => self.probe(value_key(game, position)),
        }
    }

    /// [`Table::get`] by the [`Game::key`], for a game without [`Game::plies_to_limit`], or by the
    /// number if it was built with a [`Game::numbering`].
    pub fn probe(&self, key: u64) -> Option<Exact> {
        self.value_of(self.store.cell(key)?)
    }

    fn value_of(&self, cell: u32) -> Option<Exact> {
        let &[value, plies] = self.store.legend.get(cell as usize - 1)?;
        Some(Exact {
            value: value as i32,
            plies: plies.try_into().ok(),
        })
    }

    /// The move with the best value, and then the fastest win or the slowest loss. There is none if
    /// the game is over, or if neither the table nor the game knows the value of one of the moves.
    pub fn best_move<G: Game>(&self, game: &G, position: &G::Position) -> Option<G::Move> {
        self.best(game, position).map(|(mv, _)| mv)
    }

    /// [`Table::best_move`] with its value.
    pub(crate) fn best<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
    ) -> Option<(G::Move, Exact)> {
        let mut best = None;
        for mv in legal_moves(game, position) {
            let value = self.value_of_move(game, position, mv)?;
            if best.is_none_or(|(_, best_value)| merit(value) > merit(best_value)) {
                best = Some((mv, value));
            }
        }
        best
    }

    /// What a move is worth to the player who makes it, with the move counted in its distance.
    pub fn value_of_move<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
        mv: G::Move,
    ) -> Option<Exact> {
        let child = game.play(position, mv);
        let mut exact = match self.get(game, &child) {
            Some(exact) => exact,
            None => match final_value(game, &child) {
                Some(score) => Exact::new(score).plies(0),
                None => game.exact(&child)?,
            },
        };

        if passes_turn(game, position, &child) {
            exact.value = -exact.value;
        }
        exact.plies = exact.plies.map(|plies| plies.saturating_add(1));
        Some(exact)
    }

    /// `first`, and then up to `most_plies` in all of best play while the table shows a winner.
    pub(crate) fn line<G: Game>(
        &self,
        game: &G,
        root: &G::Position,
        first: G::Move,
        most_plies: usize,
    ) -> Vec<G::Move> {
        let is_decided = |position: &_| self.get(game, position).is_some_and(|it| it.value != 0);
        let mut line = vec![first];
        let mut position = game.play(root, first);

        while line.len() < most_plies
            && is_decided(&position)
            && let Some(mv) = self.best_move(game, &position)
        {
            line.push(mv);
            position = game.play(&position, mv);
        }
        line
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    /// Whether it has no position.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each key or number with its value, in rising order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (u64, Exact)> {
        let entries = self.store.entries();
        Vec::from_iter(entries.filter_map(|(key, cell)| Some((key, self.value_of(cell)?))))
            .into_iter()
    }

    /// All of it, to be built into a program or sent elsewhere.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.store.to_bytes()
    }

    /// Reads what [`Table::to_bytes`] gave, or a file's contents, with no check of the game.
    pub fn from_bytes(bytes: &[u8]) -> Result<Table, Error> {
        Store::parse(bytes, false).map(|store| Table { store })
    }
}

/// The different `values` in the order of their first use, and the cell of each.
fn palette<T: Copy + Eq + Hash>(
    values: impl Iterator<Item = T>,
) -> (Vec<T>, HashMap<T, u32, FixedState>) {
    let mut different = Vec::new();
    let mut cells = HashMap::default();
    for value in values {
        cells.entry(value).or_insert_with(|| {
            different.push(value);
            different.len() as u32
        });
    }
    (different, cells)
}

fn legend_of(exact: Exact) -> [u64; 2] {
    [exact.value as u64, exact.plies.map_or(u64::MAX, u64::from)]
}

fn of_values(values: &Values) -> Result<Store, Error> {
    let (ranks, cells) = palette(values.ranks().filter(|&rank| rank != UNUSED));
    let legend: Result<_, _> = ranks
        .iter()
        .map(|&rank| values.exact(rank).map(legend_of))
        .collect();
    let cells = values
        .ranks()
        .map(|rank| cells.get(&rank).copied().unwrap_or(0));
    Ok(Store::new(
        false,
        Array::default(),
        cells,
        ranks.len() as u32,
        legend?,
    ))
}

/// Greater for a better value, and then for a faster win or a slower loss.
pub(crate) fn merit(exact: Exact) -> (i32, i64) {
    let plies = i64::from(exact.plies.unwrap_or(u32::MAX));
    (exact.value, -i64::from(exact.value.signum()) * plies)
}

/// Of several values for one key, the first is kept.
impl FromIterator<(u64, Exact)> for Table {
    fn from_iter<I: IntoIterator<Item = (u64, Exact)>>(entries: I) -> Table {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(key, _)| key);
        entries.dedup_by_key(|&mut (key, _)| key);

        let (values, cells) = palette(entries.iter().map(|&(_, exact)| exact));
        let keys = entries.iter().map(|&(key, _)| key).collect();
        let cells = entries.iter().map(|(_, exact)| cells[exact]);
        let legend = values.iter().copied().map(legend_of).collect();
        let store = Store::new(false, keys, cells, values.len() as u32, legend);
        Table { store }
    }
}
