//! Connect Four: drop discs into seven columns of six, and be first to have four in a line.
//!
//! A move is written as its column, `1` to `7`. A position is its six rows from the top, as in
//! `-------/-------/-------/-------/---O---/---XX--`, and is also read from the columns played,
//! as in `445`. X moves first.

use std::ops::RangeInclusive;

use oihan_search::{Evaluator, FeatureSet, Features, Game, Notation, Outcome, legal_moves};

const COLUMNS: u8 = 7;
const ROWS: u8 = 6;
const CELLS: i32 = (COLUMNS * ROWS) as i32;

/// A column has one more bit than it has cells, so that no line runs from one into the next.
const STRIDE: u8 = ROWS + 1;
const BOTTOM_ROW: u64 = 0x0408_1020_4081;
const BOARD: u64 = BOTTOM_ROW * column(0);
/// The first, third and fifth rows.
const ODD_ROWS: u64 = BOTTOM_ROW * 0b010101;

/// Central columns take part in the most lines, so they are listed first.
const CENTRE_FIRST: [u8; COLUMNS as usize] = [3, 2, 4, 1, 5, 0, 6];

/// The rules.
#[derive(Clone, Copy, Debug)]
pub struct ConnectFour {
    /// Whether searches are told what a good player knows, which makes solving far faster.
    pub hints: bool,
    /// Whether a win scores 22 less the winner's discs, so that faster wins score more, and not 1.
    pub margins: bool,
}

/// With hints, and without margins.
impl Default for ConnectFour {
    fn default() -> ConnectFour {
        ConnectFour {
            hints: true,
            margins: false,
        }
    }
}

/// The discs, as the side to move sees them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Position {
    own: u64,
    all: u64,
    /// The cells, empty or not, that complete a four for each side. A move changes only the
    /// mover's.
    own_threats: u64,
    other_threats: u64,
}

const fn column(index: u8) -> u64 {
    ((1 << ROWS) - 1) << (STRIDE * index)
}

#[inline(always)]
fn threats(discs: u64) -> u64 {
    let along = |step: u8| {
        let two_before = discs << step & discs << (2 * step);
        let two_after = discs >> step & discs >> (2 * step);
        two_before & (discs << (3 * step) | discs >> step)
            | two_after & (discs >> (3 * step) | discs << step)
    };
    (along(1) | along(STRIDE - 1) | along(STRIDE) | along(STRIDE + 1)) & BOARD
}

#[inline(always)]
fn has_four(discs: u64) -> bool {
    let along = |step: u8| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step)
    };
    along(1) | along(STRIDE - 1) | along(STRIDE) | along(STRIDE + 1) != 0
}

/// Appends the columns that hold any of `cells`.
#[inline(always)]
fn columns_with(cells: u64, moves: &mut Vec<u8>) {
    for index in CENTRE_FIRST {
        if cells & column(index) != 0 {
            moves.push(index);
        }
    }
}

impl Position {
    /// How many discs have been played.
    #[inline(always)]
    pub fn discs(&self) -> u32 {
        self.all.count_ones()
    }

    /// The columns that are not full, the central ones first.
    #[inline(always)]
    pub fn open_columns(&self) -> impl Iterator<Item = u8> + use<> {
        let playable = self.playable();
        (CENTRE_FIRST.into_iter()).filter(move |&index| playable & column(index) != 0)
    }

    #[inline(always)]
    fn other(&self) -> u64 {
        self.own ^ self.all
    }

    /// The cells where a disc can land.
    #[inline(always)]
    fn playable(&self) -> u64 {
        (self.all + BOTTOM_ROW) & BOARD
    }

    /// The cells to play that do not let the opponent win at once.
    #[inline(always)]
    fn safe_cells(&self) -> u64 {
        let under_a_threat = self.other_threats >> 1;
        match self.playable() & self.other_threats {
            0 => self.playable() & !under_a_threat,
            block if block.is_power_of_two() => block & !under_a_threat,
            _ => 0,
        }
    }

    /// The most that the side to move can score if the opponent always answers in the same column.
    /// That is possible when every column has an even number of empty cells, and it gives the
    /// opponent all that is left of the even rows.
    #[inline(always)]
    fn most_against_a_follower(&self) -> Option<i32> {
        let empty = BOARD & !self.all;
        if self.playable() & !ODD_ROWS != 0 || has_four(self.own | empty & ODD_ROWS) {
            return None;
        }

        let follower_wins = has_four(self.other() | empty & !ODD_ROWS);
        Some(if follower_wins { -1 } else { 0 })
    }
}

impl ConnectFour {
    /// The empty grid.
    pub fn start(&self) -> Position {
        Position::default()
    }

    /// The solver's order of moves: first the one that leaves the mover the most threats.
    #[inline(always)]
    pub fn ordering(&self, position: &Position) -> i32 {
        let open_threats = (position.other_threats & !position.all).count_ones();
        if self.hints {
            -(open_threats as i32)
        } else {
            0
        }
    }

    /// The score for winning with the disc that comes `plies` from now.
    #[inline(always)]
    fn win_in(&self, position: &Position, plies: i32) -> i32 {
        let margin = ((CELLS + 2 - position.discs() as i32 - plies) / 2).max(0);
        if self.margins { margin } else { margin.min(1) }
    }
}

impl Game for ConnectFour {
    type Position = Position;
    /// A column, from 0.
    type Move = u8;

    #[inline(always)]
    fn moves(&self, position: &Position, moves: &mut Vec<u8>) {
        columns_with(position.playable(), moves);
    }

    #[inline(always)]
    fn play(&self, position: &Position, index: u8) -> Position {
        let disc = position.playable() & column(index);
        Position {
            own: position.other(),
            all: position.all | disc,
            own_threats: position.other_threats,
            other_threats: threats(position.own | disc),
        }
    }

    /// A full grid has no moves, which is a draw by default.
    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        (position.other_threats & position.other() != 0).then_some(Outcome::Loss)
    }

    /// The sum differs for every grid, and the number of discs says who is to move.
    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        position.own + position.all
    }

    #[inline(always)]
    fn final_score(&self, position: &Position) -> Option<i32> {
        self.outcome(position).map(|_| -self.win_in(position, 0))
    }

    /// No game is won before the seventh disc.
    #[inline(always)]
    fn max_score(&self) -> i32 {
        self.win_in(&self.start(), 7)
    }

    #[inline(always)]
    fn bounds(&self, position: &Position) -> Option<RangeInclusive<i32>> {
        let win_in = |plies| self.win_in(position, plies);
        if !self.hints {
            return None;
        }
        if position.playable() & position.own_threats != 0 {
            return Some(win_in(1)..=win_in(1));
        }
        if position.safe_cells() == 0 {
            return Some(-win_in(2)..=-win_in(2));
        }

        let most = position.most_against_a_follower().unwrap_or(win_in(3));
        Some(-win_in(4)..=most)
    }

    #[inline(always)]
    fn sensible_moves(&self, position: &Position, moves: &mut Vec<u8>) {
        match position.playable() & position.own_threats {
            _ if !self.hints => self.moves(position, moves),
            0 => columns_with(position.safe_cells(), moves),
            wins => columns_with(wins, moves),
        }
    }

    #[inline(always)]
    fn may_be_stuck(&self, position: &Position) -> bool {
        position.all == BOARD
    }

    /// Discs are never taken back, so no position recurs.
    #[inline(always)]
    fn reversible_plies(&self, _: &Position) -> usize {
        0
    }

    #[inline(always)]
    fn move_id(&self, index: u8) -> u16 {
        index.into()
    }
}

impl Features for ConnectFour {
    #[inline(always)]
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        features.insert_bits(0, position.own);
        features.insert_bits(64, position.other());
    }

    #[inline]
    fn symmetries(&self, position: &Position, images: &mut Vec<Position>) {
        let mirrored = |cells: u64| {
            let moved = |from: u8| (cells >> (STRIDE * from) & column(0)) << (STRIDE * (6 - from));
            (0..COLUMNS).map(moved).sum()
        };
        images.push(Position {
            own: mirrored(position.own),
            all: mirrored(position.all),
            own_threats: mirrored(position.own_threats),
            other_threats: mirrored(position.other_threats),
        });
    }

    fn name(&self) -> String {
        let options = if self.margins { ": margins=true" } else { "" };
        format!("Connect Four{options}")
    }
}

/// Open threats count the most, and then discs near the centre.
///
/// A plain function would do, but only a method can insist on being inlined into the search.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation;

impl Evaluator<ConnectFour> for Evaluation {
    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        const THREAT: u32 = 30;
        const CENTRALITY: u32 = 5;
        const MIDDLE_THREE: u64 = column(2) | column(3) | column(4);

        let merit = |discs: u64, threats: u64| {
            let open = (threats & !position.all).count_ones();
            let central = (discs & column(3)).count_ones() + (discs & MIDDLE_THREE).count_ones();
            (THREAT * open + CENTRALITY * central) as i32
        };
        merit(position.own, position.own_threats) - merit(position.other(), position.other_threats)
    }
}

impl Notation for ConnectFour {
    fn write_move(&self, _: &Position, index: u8) -> String {
        (index + 1).to_string()
    }

    fn write_position(&self, position: &Position) -> String {
        let firsts = match self.player_to_move(position) {
            Some(0) => position.own,
            _ => position.other(),
        };
        let symbol = |index: u8, row: u8| match 1 << (STRIDE * index + row) {
            cell if firsts & cell != 0 => 'X',
            cell if position.all & cell != 0 => 'O',
            _ => '-',
        };

        let write_row = |row| String::from_iter((0..COLUMNS).map(|index| symbol(index, row)));
        Vec::from_iter((0..ROWS).rev().map(write_row)).join("/")
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        let text = text.replace(char::is_whitespace, "");
        if text.chars().all(|symbol| symbol.is_ascii_digit()) {
            self.replay(&text)
        } else {
            parse_rows(&text.replace('/', "").to_uppercase())
        }
    }

    fn diagram(&self, position: &Position) -> String {
        let rows = self.write_position(position).replace('-', ".") + "/1234567";
        let spaced = |row: &str| Vec::from_iter(row.chars().map(String::from)).join(" ");
        Vec::from_iter(rows.split('/').map(spaced)).join("\n")
    }

    fn player_to_move(&self, position: &Position) -> Option<usize> {
        Some(position.discs() as usize % 2)
    }

    fn player_names(&self) -> [&str; 2] {
        ["X", "O"]
    }
}

impl ConnectFour {
    fn replay(&self, columns: &str) -> Result<Position, String> {
        let mut position = self.start();
        for (number, digit) in (1..).zip(columns.chars()) {
            let legal = legal_moves(self, &position);
            if legal.is_empty() {
                return Err(format!("move {number} comes after the end of the game"));
            }

            let index = self.parse_move(&position, &legal, &digit.to_string());
            position = self.play(
                &position,
                index.map_err(|why| format!("move {number}: {why}"))?,
            );
        }
        Ok(position)
    }
}

fn parse_rows(cells: &str) -> Result<Position, String> {
    if cells.len() != CELLS as usize || cells.contains(|symbol| !"XO-.".contains(symbol)) {
        return Err("expected the columns played, or six rows of seven of X, O and -".into());
    }

    let discs_of = |wanted: char| -> u64 {
        let cell = |place: u8| 1 << (STRIDE * (place % COLUMNS) + ROWS - 1 - place / COLUMNS);
        let places = cells.match_indices(wanted);
        places.map(|(place, _)| cell(place as u8)).sum()
    };
    let firsts = discs_of('X');
    let all = firsts | discs_of('O');
    let own = match firsts.count_ones().checked_sub(discs_of('O').count_ones()) {
        Some(0) => firsts,
        Some(1) => all ^ firsts,
        _ => return Err("X must have as many discs as O, or one more".into()),
    };

    if all & (all + BOTTOM_ROW) != 0 {
        return Err("a disc is above an empty cell".into());
    }
    if has_four(own) {
        return Err("the side to move has four in a line already".into());
    }
    Ok(Position {
        own,
        all,
        own_threats: threats(own),
        other_threats: threats(all ^ own),
    })
}
