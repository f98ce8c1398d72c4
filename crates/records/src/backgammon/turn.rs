//! One recorded action, and what it does to a position.

use oihan_backgammon::{
    self as rules, Action, Board, Cube, Dice, IllegalPlay, Play, Player, Position,
};

use super::XgAnalysis;

/// The legal play that reaches `result`, or else an illegal one that has the `reason`.
pub(super) fn action_reaching(
    board: &Board,
    dice: Dice,
    result: Board,
    text: Option<&str>,
    reason: String,
) -> Action {
    let mut legal = board.plays_with_results(dice);
    if legal.is_empty() {
        legal.push((Play::pass(dice), board.flipped()));
    }

    match legal.into_iter().find(|(_, reached)| *reached == result) {
        Some((play, _)) => Action::Play(play),
        None => Action::IllegalPlay(Box::new(IllegalPlay {
            text: text.map(Into::into),
            reason,
            result,
        })),
    }
}

/// One action, with the position that it was taken in.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// Who acted.
    pub player: Player,
    /// The position before, with its dice or the double on offer. After a beaver or a raccoon it
    /// has no offer, and the cube already shows the new value.
    pub position: Position,
    /// What was done.
    pub action: Action,
    /// The line of the file, or 0 if it did not come from a line of text.
    pub line: usize,
    /// The file's comment on it.
    pub comment: String,
    /// What eXtreme Gammon stored about it, if the file is one of its own.
    pub xg: XgAnalysis,
}

impl Turn {
    pub(super) fn position_after(&self) -> Result<Position, rules::Error> {
        let before = self.position;
        let stakes = *before.stakes();

        match &self.action {
            Action::Play(play) => before.after(play),
            Action::IllegalPlay(play) => {
                Ok(Position::new(play.result, self.player.other(), stakes))
            }
            Action::Roll => Ok(before),
            Action::Double => before.with_double_offered(),
            Action::Take => taken(before),
            // A file need not say that beavers were agreed, so the referee is not asked.
            Action::Beaver => Ok(redoubled(taken(before)?)),
            Action::Raccoon => Ok(redoubled(before)),
            Action::Pass if before.offer().is_some() => Ok(before),
            Action::Pass => without_last_redouble(before),
        }
    }

    /// Whether both are the same action in the same position, wherever they were written.
    pub(super) fn has_same_play(&self, other: &Turn) -> bool {
        let has_same_action = match (&self.action, &other.action) {
            (Action::IllegalPlay(own), Action::IllegalPlay(other)) => own.result == other.result,
            (own, other) => own == other,
        };
        has_same_action && self.player == other.player && self.position == other.position
    }
}

fn taken(position: Position) -> Result<Position, rules::Error> {
    let mut referee = rules::Game::from(position);
    referee.take()?;
    Ok(*referee.position())
}

/// However often a double is redoubled, the cube goes to the doubler's opponent.
fn redoubled(position: Position) -> Position {
    position.with_stakes(position.stakes().doubled(position.turn().other()))
}

fn without_last_redouble(position: Position) -> Result<Position, rules::Error> {
    let stakes = position.stakes();
    let cube = Cube::new(stakes.cube().value() / 2, stakes.cube().owner())?;
    Ok(position.with_stakes(stakes.with_cube(cube)?))
}
