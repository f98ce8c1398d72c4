//! A game's positions as numbers.

/// Numbers positions from zero, so that a table is an array. Positions that are worth the same, such
/// as mirror images, may share a number, and some numbers may go unused.
///
/// An analysis is fastest if moves mostly lead to lower numbers, and similar positions have near
/// ones.
///
/// ```
/// use oihan_search::Numbering;
///
/// /// For a heap of up to 200 stones.
/// struct Heaps;
///
/// impl Numbering<u8> for Heaps {
///     fn count(&self) -> u64 {
///         201
///     }
///
///     fn number_of(&self, &left: &u8) -> Option<u64> {
///         (left <= 200).then_some(left.into())
///     }
///
///     fn position_of(&self, number: u64) -> Option<u8> {
///         Some(number as u8)
///     }
/// }
/// ```
pub trait Numbering<Position>: Sync {
    /// Every number is below this.
    fn count(&self) -> u64;

    /// The position's number. One that is over, or that the game's `exact` knows, needs none.
    fn number_of(&self, position: &Position) -> Option<u64>;

    /// A position with this number, unless none has it.
    fn position_of(&self, number: u64) -> Option<Position>;

    /// The number after each *stage*, in rising order. No move may lead to a later stage, so each is
    /// solved on its own, which is much faster.
    fn stage_ends(&self) -> Vec<u64> {
        Vec::new()
    }
}
