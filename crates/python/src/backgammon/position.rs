//! `oihan.backgammon.Position`.

use oihan::backgammon::{self as rules, BAR, Changes, Format, Player, Side};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use super::play::{AnyPlay, Play, Roll, dice_numbers};
use super::setup::{BothSides, Checkers, Given, Score, Seat};
use crate::arguments::{Flag, Whole, whole};
use crate::errors::{OrRaise, invalid_dice};
use crate::values::{Object, ToPython};

/// A backgammon position with its dice, cube and score.
///
/// `id` is an XGID, GNU Backgammon's IDs, an OGID, Snowie's text, or any pasted text that holds one
/// position, such as a program's analysis or a forum post. With none, it is the start of a money game.
///
/// A position never changes. `print(position)` draws it, and so does a notebook.
///
/// >>> start = bg.Position()
/// >>> len(start.legal_plays((3, 1)))
/// 16
/// >>> position = start.after("8/5 6/5")
/// >>> position.position_id, position.pips
/// ('sGfwATDgc/ABMA', (167, 163))
#[pyclass(frozen, eq, hash, module = "oihan.backgammon")]
#[derive(PartialEq, Hash)]
pub struct Position(
    /// Boxed, because Python does not align its objects to the cache line that a board needs.
    pub Box<rules::Position>,
);

impl From<rules::Position> for Position {
    fn from(position: rules::Position) -> Position {
        Position(Box::new(position))
    }
}

impl ToPython for rules::Position {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        Position::from(*self).into_bound_py_any(py)
    }
}

impl Position {
    /// With these dice, or else its own.
    pub fn rolled(&self, dice: Option<Roll>) -> rules::Position {
        match dice {
            Some(Roll(dice)) => self.0.with_dice(Some(dice)),
            None => *self.0,
        }
    }
}

fn counts<'py>(py: Python<'py>, side: &Side) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, &side.counts()[..=usize::from(BAR)])
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (id = None))]
    fn new(id: Option<&str>) -> PyResult<Position> {
        let position: rules::Position = match id {
            Some(id) => id.parse().or_raise()?,
            None => rules::Position::default(),
        };
        Ok(position.into())
    }

    /// Every different position in a pasted text, in order. It is an error if there is none.
    ///
    /// >>> len(bg.Position.find_all("From 4HPwATDgc/ABMA we got to sGfwATDgc/ABMA."))
    /// 2
    #[staticmethod]
    fn find_all(py: Python<'_>, text: &str) -> PyResult<Vec<Position>> {
        let found = py.detach(|| rules::Position::find_all(text)).or_raise()?;
        Ok(found.into_iter().map(Position::from).collect())
    }

    /// A money game with these checkers, before the roll. `replace` sets the rest.
    ///
    /// Each player's are a dictionary from points to counts, numbered from that player's own side,
    /// with 25 or `"bar"` for the bar. Checkers left out are off. The 26 counts that `checkers`
    /// gives will do too.
    ///
    /// >>> bg.Position.from_checkers({6: 2, 1: 3}, {"bar": 1, 2: 4}).pips
    /// (15, 33)
    #[staticmethod]
    fn from_checkers(mover: Checkers, opponent: Checkers) -> PyResult<Position> {
        let board = rules::Board::new(mover.0, opponent.0).or_raise()?;
        Ok(rules::Position::from(board).into())
    }

    /// This position with some attributes changed, all at once. It must be one that could occur.
    ///
    /// `checkers` is a pair, of the player then on roll and the opponent, as `from_checkers` takes
    /// them. When `turn` changes, each player keeps their checkers, score and cube.
    ///
    /// `away` is the points that the player on roll and the opponent still need, and makes the match
    /// long enough for them. `score` is the points won, by seat: player 0's and then player 1's.
    ///
    /// >>> match = bg.Position().replace(match_length=7, away=(3, 5), dice=(3, 1))
    /// >>> match.replace(cube_value=2, cube_owner=0).xgid
    /// 'XGID=-b----E-C---eE---c-e----B-:1:-1:1:31:4:2:0:7:10'
    #[pyo3(signature = (
        *, checkers = None, turn = None, dice = Given::No, is_doubled = None, match_length = None,
        away = None, score = None, is_crawford = None, jacoby = None, beavers = None, cube_value = None,
        cube_owner = Given::No,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn replace(
        &self,
        checkers: Option<BothSides>,
        turn: Option<Seat>,
        dice: Given<Roll>,
        is_doubled: Option<Flag>,
        match_length: Option<Whole>,
        away: Option<Score>,
        score: Option<Score>,
        is_crawford: Option<Flag>,
        jacoby: Option<Flag>,
        beavers: Option<Flag>,
        cube_value: Option<Whole>,
        cube_owner: Given<Seat>,
    ) -> PyResult<Position> {
        let mut changes = Changes::default();
        changes.board = checkers.map(|checkers| checkers.0);
        changes.turn = turn.map(|seat| seat.0);
        changes.dice = dice.change(|roll| roll.0);
        changes.doubled = is_doubled.map(|flag| flag.0);

        changes.length = whole(match_length, "match_length")?;
        changes.away = away.map(|away| away.0);
        changes.score = score.map(|score| score.0);
        changes.crawford = is_crawford.map(|flag| flag.0);
        changes.jacoby = jacoby.map(|flag| flag.0);
        changes.beavers = beavers.map(|flag| flag.0);

        changes.cube = whole(cube_value, "cube_value")?;
        changes.cube_owner = cube_owner.change(|seat| seat.0);

        self.0.changed(&changes).map(Position::from).or_raise()
    }

    /// GNU Backgammon's 14-character ID of the checkers.
    #[getter]
    fn position_id(&self) -> String {
        self.0.board().position_id()
    }

    /// GNU Backgammon's `positionID:matchID`.
    #[getter]
    fn gnubg_id(&self) -> String {
        self.0.gnubg_id()
    }

    /// The eXtreme Gammon ID.
    #[getter]
    fn xgid(&self) -> String {
        self.0.xgid()
    }

    /// The pip counts of the player on roll and of the opponent.
    #[getter]
    fn pips(&self) -> (u16, u16) {
        self.0.board().pips()
    }

    /// The checkers of the player on roll and of the opponent.
    ///
    /// Each has 26 counts, from that player's own side: borne off, points 1 to 24, then the bar.
    #[getter]
    fn checkers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let board = self.0.board();
        let mover = counts(py, board.mover())?;
        let opponent = counts(py, board.opponent())?;
        PyTuple::new(py, [mover, opponent])
    }

    /// The roll to be played, higher die first, or `None` before the roll.
    #[getter]
    fn dice(&self) -> Option<(u8, u8)> {
        self.0.dice().map(dice_numbers)
    }

    /// The player on roll: 0 or 1.
    #[getter]
    fn turn(&self) -> usize {
        self.0.turn().index()
    }

    /// The value of the cube.
    #[getter]
    fn cube_value(&self) -> u32 {
        self.0.stakes().cube().value()
    }

    /// Who owns the cube: 0, 1, or `None` in the centre.
    #[getter]
    fn cube_owner(&self) -> Option<usize> {
        self.0.stakes().cube().owner().map(Player::index)
    }

    /// Whether the player on roll has doubled and waits for the answer.
    #[getter]
    fn is_doubled(&self) -> bool {
        self.0.offer().is_some()
    }

    /// The points that the player on roll and the opponent still need, or `None` for money play.
    #[getter]
    fn away(&self) -> Option<(u16, u16)> {
        let away = |player| self.0.stakes().away(player);
        away(self.0.turn()).zip(away(self.0.turn().other()))
    }

    /// What players would call it, such as `blitz`, `holding game` or `race`.
    ///
    /// docs/review.md has all the kinds.
    #[getter]
    fn kind(&self) -> String {
        rules::PositionKind::of(self.0.board()).to_string()
    }

    /// The scores of players 0 and 1.
    #[getter]
    fn score(&self) -> (u16, u16) {
        self.0.stakes().score().into()
    }

    /// The length of the match, or 0 for money play.
    #[getter]
    fn match_length(&self) -> u16 {
        self.0.stakes().match_length()
    }

    /// Whether this is the Crawford game.
    #[getter]
    fn is_crawford(&self) -> bool {
        self.0.stakes().is_crawford()
    }

    /// Whether the Jacoby rule is in force.
    #[getter]
    fn jacoby(&self) -> bool {
        matches!(self.0.stakes().format(), Format::Money { jacoby: true, .. })
    }

    /// Whether beavers are allowed.
    #[getter]
    fn beavers(&self) -> bool {
        matches!(
            self.0.stakes().format(),
            Format::Money { beavers: true, .. }
        )
    }

    /// Whether a checker can still be hit.
    #[getter]
    fn has_contact(&self) -> bool {
        self.0.board().has_contact()
    }

    /// `None` while play goes on.
    ///
    /// Then the winner, 0 or 1, and 1, 2 or 3 for a single game, a gammon or a backgammon.
    #[getter]
    fn outcome(&self) -> Option<(usize, u32)> {
        let (winner, win) = self.0.winner()?;
        Some((winner.index(), win.points()))
    }

    /// One play for each distinct result of `dice`, which default to the position's.
    ///
    /// The list is empty when the roll is blocked.
    #[pyo3(signature = (dice = None))]
    fn legal_plays(&self, dice: Option<Roll>) -> PyResult<Vec<Play>> {
        let Some(dice) = self.rolled(dice).dice() else {
            return Err(invalid_dice(
                "the position has no dice, and none were given",
            ));
        };

        let plays = self.0.board().legal_plays(dice).into_iter();
        Ok(plays.map(|play| Play::new(&self.0, play)).collect())
    }

    /// The next position, with the other player on roll.
    ///
    /// Notation must fit the position's dice; with none set, any roll will do. A `Play` brings its
    /// own dice. A blocked roll is played as `""`.
    fn after(&self, play: AnyPlay) -> PyResult<Position> {
        let play = play.at(&self.0)?;
        let next = self.0.with_dice(None).after(&play).or_raise()?;
        Ok(next.into())
    }

    /// The same position with these dice, or before the roll with `None`.
    fn with_dice(&self, dice: Option<Roll>) -> Position {
        self.0.with_dice(dice.map(|roll| roll.0)).into()
    }

    /// A picture of the position as SVG, with arrows for `play`.
    #[pyo3(signature = (play = None))]
    fn svg(&self, play: Option<AnyPlay>) -> PyResult<String> {
        let play = play.map(|play| play.at(&self.0)).transpose()?;
        Ok(rules::svg(&self.0, play.as_ref()))
    }

    fn _repr_svg_(&self) -> String {
        rules::svg(&self.0, None)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0.xgid())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Position>(), (self.0.xgid(),))
    }
}
