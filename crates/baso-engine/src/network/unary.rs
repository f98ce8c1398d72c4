/// Counts in unary, so that a change of one flips one input.
#[derive(Default)]
pub struct Unary(pub u128);

impl Unary {
    /// Appends `width` bits. A greater count is cut down to that.
    #[inline(always)]
    pub fn push(&mut self, count: u32, width: u32) {
        let ones = (1u32 << count.min(width)) - 1;
        self.0 = (self.0 << width) | u128::from(ones);
    }
}

/// The first few of something matter most, so this counts by doublings: 0, 1, 2, 2, 3, 3, 3, 3, 4.
#[inline(always)]
pub fn doublings(count: u32) -> u32 {
    (2 * count + 1).ilog2()
}
