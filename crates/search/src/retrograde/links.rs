//! The moves of a run of positions, in the form that a sweep reads fastest.

use std::ops::Range;

use crate::dice::no_move_after_roll;
use crate::game::{beyond_max_score, players_differ};
use crate::rules::{Known, Rules};
use crate::{Error, Exact, List};

/// A chunk has this many positions. It is what a thread takes at a time.
pub const CHUNK: usize = 4096;

/// A move: the place of the position that it leads to, with two flags.
#[derive(Clone, Copy)]
pub struct Link(u32);

impl Link {
    /// Places from here on stand for the chunk's [`Chunk::outside`] values.
    pub const OUTSIDE: usize = super::MAX_POSITIONS;
    const PLACES: usize = 1 << 30;

    #[inline(always)]
    pub fn place(self) -> usize {
        (self.0 >> 2) as usize
    }

    #[inline(always)]
    pub fn turn_passed(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether it is the last move of its roll.
    #[inline(always)]
    pub fn ends_roll(self) -> bool {
        self.0 & 2 != 0
    }
}

/// A value that needs no analysis.
#[derive(Clone, Copy)]
pub enum Leaf {
    Exact(Exact),
    Expected(f64),
}

impl Leaf {
    /// That of a position that is over, or in the game's own table.
    #[inline(always)]
    pub fn of<R: Rules>(rules: &R, position: &R::Position) -> Option<Leaf> {
        if let Some(score) = rules.ending(position) {
            return Some(Leaf::Exact(Exact::new(score).plies(0)));
        }
        match rules.known(position) {
            // A win without a distance would leave the winner no way to make progress.
            Known::Exact(exact) if exact.value == 0 || exact.plies.is_some() => {
                Some(Leaf::Exact(exact))
            }
            Known::Expected(value) => Some(Leaf::Expected(value)),
            _ => None,
        }
    }

    pub fn value(self) -> f64 {
        match self {
            Leaf::Exact(exact) => exact.value.into(),
            Leaf::Expected(value) => value,
        }
    }

    fn checked(self, max_score: i32) -> Result<Leaf, Error> {
        match self.value().abs() <= max_score.into() {
            true => Ok(self),
            false => Err(beyond_max_score(
                "final_score or exact",
                self.value(),
                max_score,
            )),
        }
    }
}

/// Where a position's moves are.
#[derive(Clone, Copy)]
pub struct Row {
    /// They begin where those of the position before end. A leaf has none.
    pub links_end: u32,
    /// The chance of its first roll.
    pub chances_start: u32,
}

#[derive(Clone, Default)]
pub struct Chunk {
    /// The place of its first position.
    pub first: usize,
    pub rows: Vec<Row>,
    pub links: Vec<Link>,
    /// Positions in a row that have the same chances share them.
    pub chances: Vec<f64>,
    /// Its own positions that are leaves, by place.
    pub leaves: Vec<(usize, Leaf)>,
    /// The leaves without a place that its moves lead to.
    pub outside: Vec<Leaf>,
}

/// Room for one position's rolls and moves.
pub struct Scratch<R: Rules> {
    rolls: List<(R::Roll, f64)>,
    moves: R::Buffer,
}

impl<R: Rules> Default for Scratch<R> {
    fn default() -> Self {
        Scratch {
            rolls: List::new(),
            moves: R::Buffer::default(),
        }
    }
}

/// What a move leads to.
pub enum Target {
    Place(usize),
    Outside(Leaf),
}

impl Chunk {
    /// Empties it, for the positions from `first` on.
    pub fn restart(&mut self, first: usize) {
        self.first = first;
        self.rows.clear();
        self.links.clear();
        self.chances.clear();
        self.leaves.clear();
        self.outside.clear();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
            + size_of_val(&self.links[..])
            + size_of_val(&self.chances[..])
            + size_of_val(&self.leaves[..])
            + size_of_val(&self.outside[..])
    }

    #[inline(always)]
    pub fn links_of(&self, row: usize) -> Range<usize> {
        let start = row.checked_sub(1).map_or(0, |it| self.rows[it].links_end);
        start as usize..self.rows[row].links_end as usize
    }

    /// Adds a place with no moves.
    pub fn skip(&mut self) {
        self.rows.push(Row {
            links_end: self.links.len() as u32,
            chances_start: self.rows.last().map_or(0, |row| row.chances_start),
        });
    }

    /// Adds the next position. `find` says what each child is.
    #[inline(always)]
    pub fn add<R: Rules>(
        &mut self,
        rules: &R,
        position: &R::Position,
        scratch: &mut Scratch<R>,
        mut find: impl FnMut(R::Position) -> Result<Target, Error>,
    ) -> Result<(), Error> {
        if let Some(leaf) = Leaf::of(rules, position) {
            return self.add_leaf(leaf, rules.max_score());
        }

        rules.rolls(position, &mut scratch.rolls)?;
        for index in 0..scratch.rolls.len().max(1) {
            let roll = scratch.rolls.get(index).map(|&(roll, _)| roll);
            let moves = rules.moves(position, roll, &mut scratch.moves);
            if moves.is_empty() {
                let score =
                    roll.map_or_else(|| rules.stuck(position), |_| Err(no_move_after_roll()))?;
                return self.add_leaf(Leaf::Exact(Exact::new(score).plies(0)), rules.max_score());
            }

            for (number, &mv) in (1..).zip(moves) {
                let child = rules.play(position, mv);
                let turn_passed = players_differ(rules.player(position), rules.player(&child));
                let place = match find(child)? {
                    Target::Place(place) => place,
                    Target::Outside(leaf) => self.add_outside(leaf.checked(rules.max_score())?)?,
                };
                let flags = u32::from(number == moves.len()) << 1 | u32::from(turn_passed);
                self.links.push(Link((place as u32) << 2 | flags));
            }
        }
        self.add_row(&scratch.rolls)
    }

    fn add_leaf(&mut self, leaf: Leaf, max_score: i32) -> Result<(), Error> {
        self.leaves
            .push((self.first + self.rows.len(), leaf.checked(max_score)?));
        self.skip();
        Ok(())
    }

    fn add_outside(&mut self, leaf: Leaf) -> Result<usize, Error> {
        let place = Link::OUTSIDE + self.outside.len();
        self.outside.push(leaf);
        (place < Link::PLACES)
            .then_some(place)
            .ok_or_else(too_many_moves)
    }

    #[inline(always)]
    fn add_row<Roll>(&mut self, rolls: &[(Roll, f64)]) -> Result<(), Error> {
        let total: f64 = rolls.iter().map(|(_, weight)| weight).sum();
        let chances = rolls.iter().map(|(_, weight)| weight / total);

        let mut start = self.rows.last().map_or(0, |row| row.chances_start as usize);
        if !chances.clone().eq(self.chances[start..].iter().copied()) {
            start = self.chances.len();
            self.chances.extend(chances);
        }
        self.rows.push(Row {
            links_end: self.links.len().try_into().map_err(|_| too_many_moves())?,
            chances_start: start as u32,
        });
        Ok(())
    }

    /// How many more of its moves within the `stage` lead down than up.
    pub fn descent(&self, stage: Range<usize>) -> i64 {
        let of_row = |row: usize| {
            let places = self.links[self.links_of(row)]
                .iter()
                .map(|link| link.place());
            let inside = places.filter(|place| stage.contains(place));
            inside
                .map(|place| (self.first + row).cmp(&place) as i64)
                .sum::<i64>()
        };
        (0..self.rows.len()).map(of_row).sum()
    }
}

#[cold]
fn too_many_moves() -> Error {
    Error::InvalidOption("the game's positions have too many moves for a table".into())
}
