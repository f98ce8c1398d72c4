//! Value iteration: going over the positions of a stage again and again, until their values settle.
//!
//! Without dice, a position has one cell, which starts as a draw and moves away from that.
//!
//! With dice it has two: what the side to move can be sure to expect, and what its opponent can.
//! Both start at the worst and only rise, and the true value lies between the one and the negative
//! of the other. That is what bounds the error.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

use super::links::{CHUNK, Chunk, Leaf, Link};
use crate::buckets::allocate;
use crate::budget::Budget;
use crate::threads::with_helpers;
use crate::{Error, Exact};

/// The cell of a number that no position has.
pub const UNUSED: i32 = i32::MIN;

/// With dice, the cell of the greatest score.
pub const GREATEST: i32 = i32::MAX - 1;

/// A thread is worth starting for this many chunks.
const CHUNKS_PER_THREAD: usize = 2;

/// The values of all the positions so far.
pub struct Values {
    has_dice: bool,
    cells: Vec<AtomicI32>,
    /// No final score is farther from zero than this.
    pub reach: f64,
}

/// What a sweep has done.
#[derive(Clone, Copy, Default)]
struct Tally {
    has_changed: bool,
    /// The greatest distance between a position's two bounds.
    gap: i64,
    has_met_unused: bool,
}

impl Tally {
    fn and(self, other: Tally) -> Tally {
        Tally {
            has_changed: self.has_changed || other.has_changed,
            gap: self.gap.max(other.gap),
            has_met_unused: self.has_met_unused || other.has_met_unused,
        }
    }
}

/// The positions that are being solved.
pub struct Stage<'a> {
    pub places: Range<usize>,
    /// The chunks that there is room to keep. The others are listed anew for each sweep.
    pub kept: Vec<Option<Chunk>>,
    pub list: &'a (dyn Fn(usize, &mut Chunk) -> Result<(), Error> + Sync),
    /// Children are best swept before their parents.
    pub is_downwards: bool,
    pub threads: usize,
    pub budget: &'a Budget<'a>,
}

impl Stage<'_> {
    fn sweep(
        &self,
        threads: usize,
        update: &(dyn Fn(&Chunk) -> Tally + Sync),
    ) -> Result<Tally, Error> {
        let total = Mutex::new(Tally::default());
        each_chunk(self.kept.len(), threads, self.budget, &|turn, spare| {
            let index = if self.is_downwards {
                self.kept.len() - 1 - turn
            } else {
                turn
            };
            let tally = match &self.kept[index] {
                Some(chunk) => update(chunk),
                None => {
                    (self.list)(self.places.start + index * CHUNK, spare).map(|()| update(spare))?
                }
            };
            let mut total = total.lock().expect("no thread has panicked");
            *total = total.and(tally);
            Ok(())
        })?;

        let total = total.into_inner().expect("no thread has panicked");
        if total.has_met_unused {
            let why = "number_of gave a number for which position_of gives nothing";
            return Err(Error::BrokenGame(why.into()));
        }
        Ok(total)
    }

    /// The rows of a chunk that have moves, in the order of the sweep.
    #[inline(always)]
    fn rows<'c>(&self, chunk: &'c Chunk) -> impl Iterator<Item = (usize, &'c [Link])> + use<'c> {
        let is_downwards = self.is_downwards;
        let count = chunk.rows.len();
        let rows = (0..count).map(move |turn| if is_downwards { count - 1 - turn } else { turn });
        let rows = rows.map(|row| (row, &chunk.links[chunk.links_of(row)]));
        rows.filter(|(_, links)| !links.is_empty())
    }
}

/// Gives `work` the numbers up to `count` in order, each with a spare chunk of its thread's.
pub fn each_chunk(
    count: usize,
    threads: usize,
    budget: &Budget,
    work: &(dyn Fn(usize, &mut Chunk) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    let take_turns = |spare: &mut Chunk| {
        let _ends_the_others = budget.end_on_panic();
        while !budget.is_interrupted() {
            match next.fetch_add(1, Relaxed) {
                turn if turn < count => budget.poll(work(turn, spare).err()),
                _ => return,
            }
        }
    };

    let mut spares = vec![Chunk::default(); threads.min(count / CHUNKS_PER_THREAD).max(1)];
    with_helpers(&mut spares, |spare, _| take_turns(spare), take_turns);
    budget.check_fault()?;
    match next.into_inner() < count {
        true => Err(Error::Interrupted),
        false => Ok(()),
    }
}

impl Values {
    pub fn bytes_per_place(has_dice: bool) -> usize {
        size_of::<i32>() << u8::from(has_dice)
    }

    pub fn new(has_dice: bool, places: usize, reach: f64) -> Result<Values, Error> {
        Ok(Values {
            has_dice,
            cells: allocate(places << u8::from(has_dice))?,
            reach,
        })
    }

    /// Gives a chunk's positions the values that they start with.
    pub fn prepare(&self, chunk: &Chunk) -> Result<(), Error> {
        let start = if self.has_dice { -GREATEST } else { 0 };
        for row in 0..chunk.rows.len() {
            let is_unused = chunk.links_of(row).is_empty();
            self.set(
                chunk.first + row,
                [if is_unused { UNUSED } else { start }; 2],
            );
        }

        let is_too_far = |leaf: &Leaf| match leaf {
            Leaf::Exact(exact) => !self.has_dice && exact.plies >= Some(self.most_plies()),
            Leaf::Expected(_) => false,
        };
        if chunk
            .leaves
            .iter()
            .map(|(_, leaf)| leaf)
            .chain(&chunk.outside)
            .any(is_too_far)
        {
            return Err(self.too_long());
        }
        for &(place, leaf) in &chunk.leaves {
            self.set(place, self.of_leaf(leaf));
        }
        Ok(())
    }

    /// Sweeps until nothing changes, or with dice until each value is known to within `tolerance`
    /// of the reach.
    pub fn settle(
        &self,
        stage: &Stage,
        tolerance: f64,
        swept: &mut dyn FnMut(),
    ) -> Result<(), Error> {
        let enough = (tolerance * f64::from(GREATEST)) as i64;

        for sweeps in 1_usize.. {
            // Threads side by side never see each other's latest values, so a long chain of
            // positions needs a sweep of its own now and then.
            let is_alone = sweeps >= 4 * stage.threads && sweeps.is_power_of_two();
            let threads = if is_alone { 1 } else { stage.threads };

            let tally = stage.sweep(threads, &|chunk| match self.has_dice {
                true => self.expect(stage, chunk),
                false => self.decide(stage, chunk),
            })?;
            swept();

            let goes_on = match self.has_dice {
                true if tally.gap <= enough => false,
                true => tally.has_changed || self.allow_for_endless_play(stage)?,
                false => tally.has_changed,
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn set(&self, place: usize, [own, opponents]: [i32; 2]) {
        if self.has_dice {
            self.cells[2 * place].store(own, Relaxed);
            self.cells[2 * place + 1].store(opponents, Relaxed);
        } else {
            self.cells[place].store(own, Relaxed);
        }
    }

    fn of_leaf(&self, leaf: Leaf) -> [i32; 2] {
        match leaf {
            Leaf::Exact(exact) if !self.has_dice => {
                let plies = exact.plies.unwrap_or(0) as i32;
                [exact.value * self.point() - exact.value.signum() * plies; 2]
            }
            _ => {
                let scaled = leaf.value() / self.reach * f64::from(GREATEST);
                [scaled.floor() as i32, (-scaled).floor() as i32]
            }
        }
    }

    // Without dice.

    /// A cell is the score times this, and nearer zero by the plies to the end.
    fn point(&self) -> i32 {
        i32::MAX / self.reach as i32
    }

    fn most_plies(&self) -> u32 {
        self.point() as u32 - 1
    }

    fn too_long(&self) -> Error {
        let why = format!(
            "a win takes {} plies or more, which is too many for a numbered table",
            self.most_plies()
        );
        Error::InvalidOption(why)
    }

    fn decide(&self, stage: &Stage, chunk: &Chunk) -> Tally {
        let mut tally = Tally::default();
        for (row, links) in stage.rows(chunk) {
            let mut best = i32::MIN;
            for link in links {
                let cell = match self.cells.get(link.place()) {
                    Some(cell) => cell.load(Relaxed),
                    None => self.of_leaf(chunk.outside[link.place() - Link::OUTSIDE])[0],
                };
                tally.has_met_unused |= cell == UNUSED;
                best = best.max(if link.turn_passed() {
                    cell.wrapping_neg()
                } else {
                    cell
                });
            }

            let cell = &self.cells[chunk.first + row];
            let value = best - best.signum();
            if cell.load(Relaxed) != value {
                cell.store(value, Relaxed);
                tally.has_changed = true;
            }
        }
        tally
    }

    pub fn ranks(&self) -> impl Iterator<Item = i32> {
        self.cells.iter().map(|cell| cell.load(Relaxed))
    }

    /// What one of the [`Values::ranks`] stands for.
    pub fn exact(&self, rank: i32) -> Result<Exact, Error> {
        let margin = rank.unsigned_abs().div_ceil(self.point() as u32);
        let plies = margin * self.point() as u32 - rank.unsigned_abs();
        match rank {
            0 => Ok(Exact::new(0)),
            _ if plies >= self.most_plies() => Err(self.too_long()),
            _ => Ok(Exact::new(rank.signum() * margin as i32).plies(plies)),
        }
    }

    // With dice.

    /// What the player who makes a move can then be sure of, and what the other can.
    #[inline(always)]
    fn after(&self, chunk: &Chunk, link: Link) -> [i32; 2] {
        let seat = usize::from(link.turn_passed());
        match self.cells.as_chunks::<2>().0.get(link.place()) {
            Some(pair) => [pair[seat].load(Relaxed), pair[1 - seat].load(Relaxed)],
            None => {
                let pair = self.of_leaf(chunk.outside[link.place() - Link::OUTSIDE]);
                [pair[seat], pair[1 - seat]]
            }
        }
    }

    #[inline(always)]
    fn pair(&self, place: usize) -> [i32; 2] {
        [0, 1].map(|seat| self.cells[2 * place + seat].load(Relaxed))
    }

    fn expect(&self, stage: &Stage, chunk: &Chunk) -> Tally {
        use std::hint::select_unpredictable;

        let mut tally = Tally::default();
        for (row, links) in stage.rows(chunk) {
            let mut roll = chunk.rows[row].chances_start as usize;
            let mut sums = [0.0; 2];
            let mut own = i32::MIN;
            let mut opponents = i32::MAX;

            // A branch at the end of each roll would be mispredicted as often as not.
            for &link in links {
                let after = self.after(chunk, link);
                own = own.max(after[0]);
                opponents = opponents.min(after[1]);
                tally.has_met_unused |= after[0] == UNUSED;

                let kept = -i32::from(link.ends_roll());
                sums[0] += chunk.chances[roll] * f64::from(own & kept);
                sums[1] += chunk.chances[roll] * f64::from(opponents & kept);
                roll += usize::from(link.ends_roll());
                own = select_unpredictable(link.ends_roll(), i32::MIN, own);
                opponents = select_unpredictable(link.ends_roll(), i32::MAX, opponents);
            }

            // Rounding is downwards, by a whole step for a side that is ahead. So a move that only
            // wastes time is worth a little less than one that gets on with the win.
            let old = self.pair(chunk.first + row);
            let new = [0, 1].map(|seat| old[seat].max((sums[seat] as i32).saturating_sub(1)));
            if new != old {
                self.set(chunk.first + row, new);
                tally.has_changed = true;
            }
            tally.gap = tally.gap.max(gap(new));
        }
        tally
    }

    /// A player who can keep the game going for ever is sure of a draw, which no mean will ever show.
    /// This finds what each is sure of whatever the dice, with that as a draw, and says whether it
    /// is news.
    fn allow_for_endless_play(&self, stage: &Stage) -> Result<bool, Error> {
        let before = Vec::from_iter(stage.places.clone().map(|place| self.pair(place)));
        let hope = |chunk: &Chunk| {
            for (row, _) in stage.rows(chunk) {
                self.set(
                    chunk.first + row,
                    self.pair(chunk.first + row).map(|it| it.max(0)),
                );
            }
            Tally::default()
        };
        stage.sweep(stage.threads, &hope)?;

        let doubt = |chunk: &Chunk| {
            let mut tally = Tally::default();
            for (row, links) in stage.rows(chunk) {
                let mut worst = [0; 2];
                for moves in links.split_inclusive(|link| link.ends_roll()) {
                    let afters = moves.iter().map(|&link| self.after(chunk, link));
                    worst[0] = afters
                        .clone()
                        .map(|it| it[0])
                        .max()
                        .map_or(0, |it| it.min(worst[0]));
                    worst[1] = afters.map(|it| it[1]).fold(worst[1], i32::min);
                }

                let place = chunk.first + row;
                let new =
                    [0, 1].map(|seat| worst[seat].max(before[place - stage.places.start][seat]));
                tally.has_changed |= new != self.pair(place);
                self.set(place, new);
            }
            tally
        };
        while stage.sweep(stage.threads, &doubt)?.has_changed {}

        Ok(stage
            .places
            .clone()
            .zip(&before)
            .any(|(place, &old)| self.pair(place) != old))
    }

    /// The value of a place, unless it is unused: what the side that is ahead is sure of.
    pub fn expectation(&self, place: usize) -> Option<i32> {
        let [own, opponents] = self.pair(place);
        (own != UNUSED).then(|| own.max(0) - opponents.max(0))
    }

    /// No expectation is wrong by more than this.
    pub fn error(&self) -> f64 {
        let pairs = (0..self.cells.len() / 2).map(|place| self.pair(place));
        let widest = pairs.filter(|pair| pair[0] != UNUSED).map(gap).max();
        widest.unwrap_or(0) as f64 / f64::from(GREATEST) * self.reach
    }
}

#[inline(always)]
fn gap([own, opponents]: [i32; 2]) -> i64 {
    -i64::from(own) - i64::from(opponents)
}
