//! Sets of squares.

use oihan_cpu::scalar;

use super::PASS;

/// A set for each kind of line: ranks, falling diagonals, files and rising diagonals.
pub type Lines = [u64; 4];

/// The step along each.
pub const STEPS: Lines = [1, 7, 8, 9];

const FILE_A: u64 = 0x0101_0101_0101_0101;
const NOT_FILE_A: u64 = !FILE_A;
const NOT_FILE_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;
const INNER_FILES: u64 = NOT_FILE_A & NOT_FILE_H;
const INNER_RANKS: u64 = 0x00ff_ffff_ffff_ff00;

/// The squares that have a neighbour on either side.
pub const INNER: Lines = [
    INNER_FILES,
    INNER_FILES & INNER_RANKS,
    INNER_RANKS,
    INNER_FILES & INNER_RANKS,
];

/// The squares that a step upwards can reach, and one downwards.
const ENTERED: [Lines; 2] = [
    [NOT_FILE_A, NOT_FILE_H, !0, NOT_FILE_A],
    [NOT_FILE_H, NOT_FILE_A, !0, NOT_FILE_H],
];

/// By square, the rays upwards and downwards. A pass has none.
static RAYS: [[Lines; 2]; PASS as usize + 1] = {
    let mut rays = [[[0; 4]; 2]; PASS as usize + 1];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, line) = (index / 4, index % 4);
        let [mut up, mut down] = [1 << square; 2];
        while up | down != 0 {
            up = up << STEPS[line] & ENTERED[0][line];
            down = down >> STEPS[line] & ENTERED[1][line];
            rays[square][0][line] |= up;
            rays[square][1][line] |= down;
        }
        index += 1;
    }
    rays
};

/// Where `own` can play.
#[inline(always)]
pub fn playable(own: u64, other: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(ends) = super::avx2::run_ends(own, other) {
        return ends & !(own | other);
    }
    run_ends(own, other) & !(own | other)
}

/// The squares just beyond the runs of `other` discs that begin at one of `own`.
#[cfg_attr(target_arch = "x86_64", inline(never), cold)]
#[cfg_attr(not(target_arch = "x86_64"), inline(always))]
pub fn run_ends(own: u64, other: u64) -> u64 {
    let mut ends = 0;
    for line in 0..4 {
        let step = STEPS[line];
        let through = other & INNER[line];
        let mut up = own << step & through;
        let mut down = own >> step & through;
        up |= up << step & through;
        down |= down >> step & through;

        // A run has at most six discs, and the other four are found two at a time.
        let pairs = through & through << step;
        for _ in 0..2 {
            up |= up << (2 * step) & pairs;
            down |= down >> (2 * step) & pairs >> step;
        }
        ends |= up << step | down >> step;
    }
    ends
}

/// The discs that one of `own` on `square` turns over.
#[inline(always)]
pub fn flips(own: u64, other: u64, square: u8) -> u64 {
    let [ups, downs] = &RAYS[usize::from(square.min(PASS))];

    // The first square of a ray that is not the opponent's ends a run, and must be one's own.
    let mut flips = 0;
    for line in 0..4 {
        let ends = scalar(ups[line] & !other);
        let below = (ends & ends.wrapping_neg() & own).wrapping_sub(1);
        let up = ups[line] & below & !((below as i64 >> 63) as u64);

        let ends = scalar(downs[line] & !other);
        let end = (1_u64 << 63).wrapping_shr(ends.leading_zeros()) & downs[line] & own;
        let down = downs[line] & (end << 1).wrapping_neg();
        flips |= scalar(up) | scalar(down);
    }
    flips
}

/// How many discs one of `own` on the last empty `square` turns over.
#[inline(always)]
pub fn last_flips(own: u64, square: u8) -> u8 {
    /// Multiplying by this gathers the first file in the last rank, as `FILE_A` does a diagonal.
    const FILE_TO_RANK: u64 = 0x0102_0408_1020_4080;

    let square = usize::from(square % 64);
    let (file, rank) = (square % 8, square / 8);
    let [ups, downs] = &RAYS[square];
    let count = |place: usize, line: u64| FLIPS_IN_FULL_LINE[place][usize::from(line as u8)];
    let diagonal = |line: usize| (own & (ups[line] | downs[line])).wrapping_mul(FILE_A) >> 56;

    count(file, own >> (8 * rank))
        + count(
            rank,
            (own >> file & FILE_A).wrapping_mul(FILE_TO_RANK) >> 56,
        )
        + count(file, diagonal(1))
        + count(file, diagonal(3))
}

/// By the empty square's place in its line, and by the mover's discs there.
static FLIPS_IN_FULL_LINE: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (place, own) = (index / 256, index % 256);
        let above: usize = own >> (place + 1);
        let below = (own << (8 - place)) as u8;
        let upwards = if above == 0 {
            0
        } else {
            above.trailing_zeros()
        };
        counts[place][own] = (upwards + below.leading_zeros() % 8) as u8;
        index += 1;
    }
    counts
};

/// Those of one side's `discs` that can never be turned over: along each line, they are at the edge
/// or beside such a disc, or the line is full.
#[inline(always)]
pub fn stable(discs: u64, empty: u64) -> u64 {
    let open = [
        open_ranks(empty),
        open_diagonals(empty, 1),
        open_files(empty),
        open_diagonals(empty, 3),
    ];
    let safe: Lines = std::array::from_fn(|line| scalar(!(open[line] & INNER[line])));

    let mut stable = 0;
    loop {
        let mut more = discs;
        for line in 0..4 {
            more &= scalar(safe[line] | stable << STEPS[line] | stable >> STEPS[line]);
        }
        if more == stable {
            return stable;
        }
        stable = more;
    }
}

/// The ranks that have an `empty` square.
#[inline(always)]
fn open_ranks(mut empty: u64) -> u64 {
    for step in [1, 2, 4] {
        empty |= empty >> step;
    }
    (empty & FILE_A) * 0xff
}

#[inline(always)]
fn open_files(mut empty: u64) -> u64 {
    for step in [8, 16, 32] {
        empty |= empty.rotate_left(step);
    }
    empty
}

#[inline(always)]
fn open_diagonals(empty: u64, line: usize) -> u64 {
    let [mut up, mut down] = [empty; 2];
    let [mut into_up, mut into_down] = [ENTERED[0][line], ENTERED[1][line]];
    for doublings in 0..3 {
        let step = STEPS[line] << doublings;
        up |= up << step & into_up;
        down |= down >> step & into_down;
        into_up &= into_up << step;
        into_down &= into_down >> step;
    }
    scalar(up) | down
}

/// The `empty` squares that touch no other.
#[inline(always)]
pub fn isolated(empty: u64) -> u64 {
    let beside = empty << 1 & NOT_FILE_A | empty >> 1 & NOT_FILE_H;
    let wide = beside | empty;
    empty & !(beside | wide << 8 | wide >> 8)
}

/// The `squares` and all that touch them.
#[inline(always)]
pub fn neighbours(squares: u64) -> u64 {
    let wide = squares | squares << 1 & NOT_FILE_A | squares >> 1 & NOT_FILE_H;
    wide | wide << 8 | wide >> 8
}

/// Exchanges ranks and files, in blocks of one, two and four squares.
#[inline(always)]
pub fn transposed(mut squares: u64) -> u64 {
    let blocks = [
        (7, 0x00aa_00aa_00aa_00aa),
        (14, 0x0000_cccc_0000_cccc),
        (28, 0x0000_0000_f0f0_f0f0),
    ];
    for (distance, lower) in blocks {
        let differing = (squares ^ squares >> distance) & lower;
        squares ^= differing | differing << distance;
    }
    squares
}
