use oihan::backgammon::{self as rules, BAR, Dice, Format, Player, Side};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};

use crate::convert::{OrRaise, invalid_dice};

/// Two numbers in either order, or text such as `31`.
pub fn dice_from(value: &Bound<'_, PyAny>) -> PyResult<Dice> {
    if let Ok(text) = value.cast::<PyString>() {
        return text.to_cow()?.parse().or_raise();
    }
    let dice = value.try_iter().and_then(|dice| {
        dice.take(3)
            .map(|die| die?.extract())
            .collect::<PyResult<Vec<u8>>>()
    });
    match dice.as_deref() {
        Ok(&[first, second]) => Dice::new(first, second).or_raise(),
        _ => Err(invalid_dice(
            "expected two numbers from 1 to 6, such as (3, 1)",
        )),
    }
}

/// Everything that a player does with one roll. `str(play)` is its notation, such as `8/5 6/5`.
#[pyclass(frozen, eq, hash, module = "oihan.backgammon")]
pub struct Play {
    pub play: rules::Play,
    /// The board that it was made on, from which a pickle rebuilds it.
    board: Box<rules::Board>,
}

impl PartialEq for Play {
    fn eq(&self, other: &Play) -> bool {
        self.play == other.play
    }
}

impl std::hash::Hash for Play {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.play.hash(state);
    }
}

#[pymethods]
impl Play {
    #[new]
    #[pyo3(signature = (position, notation, dice = None))]
    fn parse(
        position: &Position,
        notation: &str,
        dice: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Play> {
        let position = position.rolled(dice)?;
        Ok(Play::new(
            &position,
            position
                .board()
                .parse_play(notation, position.dice())
                .or_raise()?,
        ))
    }

    /// The roll, higher die first.
    #[getter]
    fn dice(&self) -> (u8, u8) {
        (self.play.dice().high(), self.play.dice().low())
    }

    /// `(from, to, hit)` for each die used. The bar is 25 and off is 0.
    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(
            py,
            self.play
                .steps()
                .iter()
                .map(|step| (step.from, step.to, step.hit)),
        )
    }

    fn __str__(&self) -> String {
        self.play.to_string()
    }

    fn __repr__(&self) -> String {
        format!(
            "Play(Position('{}'), '{}', {:?})",
            self.board.position_id(),
            self.play,
            self.dice()
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Position, String, String)) {
        (
            py.get_type::<Play>(),
            (
                rules::Position::from(*self.board).into(),
                self.play.to_string(),
                self.play.dice().to_string(),
            ),
        )
    }
}

impl Play {
    pub fn new(position: &rules::Position, play: rules::Play) -> Play {
        Play {
            play,
            board: Box::new(*position.board()),
        }
    }

    /// A `Play`, or its notation.
    pub fn from_object(
        position: &rules::Position,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<rules::Play> {
        match value.cast::<Play>() {
            Ok(play) => Ok(play.get().play),
            Err(_) => position
                .board()
                .parse_play(&value.cast::<PyString>()?.to_cow()?, position.dice())
                .or_raise(),
        }
    }
}

/// A backgammon position with its dice, cube and score. It cannot be changed, and it draws itself in notebooks.
///
/// `id` is a GNU Backgammon position ID, `positionID:matchID` or an XGID. With none, it is the start of a money game.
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

impl Position {
    /// With these dice, or else its own.
    pub fn rolled(&self, dice: Option<&Bound<'_, PyAny>>) -> PyResult<rules::Position> {
        Ok(dice
            .map(dice_from)
            .transpose()?
            .map_or(*self.0, |dice| self.0.with_dice(Some(dice))))
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (id = None))]
    fn new(id: Option<&str>) -> PyResult<Position> {
        Ok(Position::from(
            id.map(str::parse::<rules::Position>)
                .transpose()
                .or_raise()?
                .unwrap_or_default(),
        ))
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

    /// The checkers of the player on roll and of the opponent, each counted from that player's side: off, points 1 to
    /// 24, then the bar.
    #[getter]
    fn checkers<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyTuple>)> {
        let counts = |side: &Side| PyTuple::new(py, side.counts()[..=BAR.into()].iter().copied());
        Ok((
            counts(self.0.board().mover())?,
            counts(self.0.board().opponent())?,
        ))
    }

    /// The roll to be played, higher die first, or `None` before the roll.
    #[getter]
    fn dice(&self) -> Option<(u8, u8)> {
        self.0.dice().map(|dice| (dice.high(), dice.low()))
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

    /// `None` while play goes on; then the winner (0 or 1) and 1, 2 or 3 for a single game, gammon or backgammon.
    #[getter]
    fn outcome(&self) -> Option<(usize, u32)> {
        self.0
            .winner()
            .map(|(winner, win)| (winner.index(), win.points()))
    }

    /// One play for each distinct result of `dice`, which default to the position's. It is empty when they are blocked.
    #[pyo3(signature = (dice = None))]
    fn legal_plays(&self, dice: Option<&Bound<'_, PyAny>>) -> PyResult<Vec<Play>> {
        let dice = self
            .rolled(dice)?
            .dice()
            .ok_or_else(|| invalid_dice("the position has no dice, and none were given"))?;
        Ok(self
            .0
            .board()
            .legal_plays(dice)
            .into_iter()
            .map(|play| Play::new(&self.0, play))
            .collect())
    }

    /// The next position, with the other player on roll.
    ///
    /// Notation must fit the position's dice; with none set, any roll will do. A `Play` brings its own dice. A blocked
    /// roll is played as `""`.
    fn after(&self, play: &Bound<'_, PyAny>) -> PyResult<Position> {
        self.0
            .with_dice(None)
            .after(&Play::from_object(&self.0, play)?)
            .map(Position::from)
            .or_raise()
    }

    /// The same position with these dice, or before the roll with `None`.
    fn with_dice(&self, dice: Option<&Bound<'_, PyAny>>) -> PyResult<Position> {
        Ok(Position::from(
            self.0.with_dice(dice.map(dice_from).transpose()?),
        ))
    }

    /// A picture of the position as SVG, with arrows for `play`.
    #[pyo3(signature = (play = None))]
    fn svg(&self, play: Option<&Bound<'_, PyAny>>) -> PyResult<String> {
        Ok(rules::svg(
            &self.0,
            play.map(|play| Play::from_object(&self.0, play))
                .transpose()?
                .as_ref(),
        ))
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
