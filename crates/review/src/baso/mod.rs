//! Baso Xake's picture and its review.

pub(crate) mod picture;

use oihan_baso_engine::{Engine, Error};
use oihan_records::baso::Record;
use oihan_search::Limits;

pub use picture::svg;

use crate::any::Review;

/// [`Review::new`] for Baso Xake's own engine and record.
///
/// ```
/// use oihan_baso_engine::Engine;
/// use oihan_review::{Grade, baso::review};
/// use oihan_search::Limits;
///
/// let record = "[FEN \"7p/8/8/7S/8/8/8/P6s w\"]\n1. h5h4 h1h4".parse()?;
/// let review = review(&mut Engine::default(), &record, &Limits::new().nodes(2_000), |_, _| {})?;
///
/// assert_eq!(review.decisions[0].grade, Grade::Blunder);
/// assert_eq!(review.decisions[0].best, "h5h8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn review(
    engine: &mut Engine,
    record: &Record,
    limits: &Limits,
    progress: impl FnMut(usize, usize),
) -> Result<Review, Error> {
    let board = &record.board;
    let any_record = record.with_board(engine.any_board(board)?);
    let mut engine = engine.as_any(board.rules());

    let review = Review::new(&mut engine, &any_record, limits, progress)?;
    let earlier_moves = board.start().move_number().saturating_sub(1);
    Ok(review.after_moves(earlier_moves))
}
