//! Solving a game that numbers its positions, stage by stage.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};

use super::links::{CHUNK, Chunk, Leaf, Scratch, Target};
use super::sweep::{Stage, Values, each_chunk};
use super::{MAX_POSITIONS, Options, Reporter};
use crate::callback::unless_failed;
use crate::rules::Rules;
use crate::{Error, Numbering, machine};

/// With dice, the error that is aimed at, as a share of the greatest score.
pub const TOLERANCE: f64 = 1e-6;

/// The moves that are kept between sweeps take up to so many times the memory of the values, or
/// this many bytes if that is more.
const KEPT_PER_VALUE: u64 = 2;
const LEAST_KEPT: u64 = 128 << 20;

/// The ends of the stages up to the last that one of the `starts` is in, if the game has a
/// numbering.
pub fn covered_stages<R: Rules>(
    rules: &R,
    starts: &[R::Position],
) -> Result<Option<Vec<u64>>, Error> {
    let Some(numbering) = rules.numbering() else {
        return Ok(None);
    };
    let count = numbering.count();
    let mut ends = numbering.stage_ends();
    ends.push(count);
    if !ends.is_sorted() {
        let why = "stage_ends must rise, and be no more than the count";
        return Err(Error::BrokenGame(why.into()));
    }
    ends.dedup();

    let mut needed = 0;
    for start in starts {
        needed = needed.max(match numbering.number_of(start) {
            Some(number) if number < count => ends.partition_point(|&end| end <= number) + 1,
            None if Leaf::of(rules, start).is_some() => 0,
            _ => return unless_failed(Err(unnumbered()), rules.failure()),
        });
    }
    ends.truncate(needed);
    Ok(Some(ends))
}

fn unnumbered() -> Error {
    Error::BrokenGame("number_of gave no number below the count for an unfinished position".into())
}

/// The values of the stages with these `ends`.
pub fn solve<R: Rules>(
    rules: &R,
    ends: &[u64],
    options: &Options,
    reporter: &mut Reporter,
) -> Result<Values, Error> {
    let numbering = rules.numbering().expect("the game has stages");
    let list = |places: Range<usize>, end: usize, chunk: &mut Chunk| {
        let listed = machine::run_fastest(
            #[inline(always)]
            || list(rules, numbering, places, end, chunk),
        );
        unless_failed(listed, rules.failure())
    };
    let game = (R::HAS_DICE, rules.max_score());
    solve_stages(game, ends, &list, options, reporter)
}

type Lister<'a> = &'a (dyn Fn(Range<usize>, usize, &mut Chunk) -> Result<(), Error> + Sync);

fn solve_stages(
    (has_dice, max_score): (bool, i32),
    ends: &[u64],
    list: Lister,
    options: &Options,
    reporter: &mut Reporter,
) -> Result<Values, Error> {
    let budget = reporter.budget;
    let total = ends.last().copied().unwrap_or(0);
    let room = room_for_moves(has_dice, total, options)?;
    if total > budget.nodes_left() {
        return Err(Error::Interrupted);
    }

    let values = Values::new(has_dice, total as usize, max_score.into())?;
    let threads = options.thread_count();
    let mut start = 0;

    for (solved, &end) in (1..).zip(ends) {
        let end = end as usize;
        let list =
            |first: usize, chunk: &mut Chunk| list(first..end.min(first + CHUNK), end, chunk);
        let kept = vec![OnceLock::new(); (end - start).div_ceil(CHUNK)];
        let bytes = AtomicUsize::new(0);
        let descent = AtomicI64::new(0);

        each_chunk(kept.len(), threads, budget, &|index, chunk| {
            list(start + index * CHUNK, chunk)?;
            values.prepare(chunk)?;
            descent.fetch_add(chunk.descent(start..end), Relaxed);
            if bytes.fetch_add(chunk.bytes(), Relaxed) as u64 <= room {
                kept[index].get_or_init(|| chunk.clone());
            }
            Ok(())
        })?;

        let stage = Stage {
            places: start..end,
            kept: kept.into_iter().map(OnceLock::into_inner).collect(),
            list: &list,
            is_downwards: descent.into_inner() < 0,
            threads,
            budget,
        };
        // A stage inherits the error of those that it leads to.
        let tolerance = TOLERANCE * f64::from(solved) / ends.len() as f64;
        values.settle(&stage, tolerance, &mut || {
            reporter.report(start, Some(total))
        })?;
        start = end;
    }
    Ok(values)
}

/// The bytes for keeping moves, unless the table would not fit even without them.
fn room_for_moves(has_dice: bool, total: u64, options: &Options) -> Result<u64, Error> {
    let working = total.saturating_mul(Values::bytes_per_place(has_dice) as u64);
    let needed = working.saturating_add(total.saturating_mul(size_of::<u32>() as u64));
    let available = options
        .memory_mb
        .map_or_else(free_memory, |it| it.saturating_mul(1 << 20));

    if needed > available {
        return Err(Error::NotEnoughMemory {
            needed_mb: needed.div_ceil(1 << 20),
            available_mb: available >> 20,
        });
    }
    if total > MAX_POSITIONS as u64 {
        return Err(Error::TooManyPositions {
            limit: MAX_POSITIONS,
        });
    }
    Ok((KEPT_PER_VALUE * working)
        .max(LEAST_KEPT)
        .min((available - working) / 2))
}

fn free_memory() -> u64 {
    if !sysinfo::IS_SUPPORTED_SYSTEM {
        return u64::MAX;
    }
    let mut system = sysinfo::System::new();
    system.refresh_memory();

    // A container's free memory would leave out the files that it has cached.
    let allowed = system
        .cgroup_limits()
        .map(|it| it.total_memory.saturating_sub(it.rss));
    system.available_memory().min(allowed.unwrap_or(u64::MAX))
}

/// Lists the moves of the positions at these `places`, in a stage that ends at `end`.
#[inline(always)]
fn list<R: Rules>(
    rules: &R,
    numbering: &dyn Numbering<R::Position>,
    places: Range<usize>,
    end: usize,
    chunk: &mut Chunk,
) -> Result<(), Error> {
    let mut scratch = Scratch::default();
    chunk.restart(places.start);

    for number in places.map(|place| place as u64) {
        let Some(position) = numbering.position_of(number) else {
            chunk.skip();
            continue;
        };
        if numbering.number_of(&position) != Some(number) {
            let why = format!("number_of does not give {number} for the position_of that number");
            return Err(Error::BrokenGame(why));
        }

        chunk.add(rules, &position, &mut scratch, |child| {
            if let Some(leaf) = Leaf::of(rules, &child) {
                return Ok(Target::Outside(leaf));
            }
            match numbering.number_of(&child) {
                Some(reached) if reached < end as u64 => Ok(Target::Place(reached as usize)),
                Some(reached) if reached < numbering.count() => Err(Error::BrokenGame(format!(
                    "a move leads from number {number} to {reached}, which is in a later stage"
                ))),
                _ => Err(unnumbered()),
            }
        })?;
    }
    Ok(())
}
