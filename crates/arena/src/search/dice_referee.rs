//! The referee of any game with dice.

use std::iter;
use std::sync::Arc;

use oihan_search::DiceGame;

use super::conditions::Conditions;
use super::dice_turn::{Table, WriteTurn};
use super::{DiceRules, DiceTurn};
use crate::turns::{self, OpeningLots};
use crate::{Game, Seats, Settings, TimeControl, Verdict};

type Evaluate<G> = dyn Fn(&<G as DiceGame>::Position) -> f64 + Send + Sync;

/// The referee of a [`DiceGame`].
///
/// Each seat gets the same dice in both games of a pair. By default a player has 50 ms a move, and
/// a game is drawn after 10,000 moves.
///
/// ```
#[doc = include_str!("dice_stones.md")]
/// use oihan_arena::search::DiceReferee;
/// use oihan_arena::{Plan, Roster, Tournament};
/// use oihan_search::Stop;
///
/// // `DiceStones` is the search crate's example: roll a die, and take up to that many stones.
/// let referee = DiceReferee::new(DiceStones, 12);
/// let players = referee.entrants(&["expectiminimax:depth=12", "random"])?;
///
/// let tournament = Tournament::new(referee, players, Plan::games(100))?;
/// let mut results = tournament.results();
/// tournament.run(&mut results, &Stop::new(), |_| {})?;
/// assert!(results.matchups()[0].score.low > 0.5);
/// # Ok::<(), oihan_arena::Error>(())
/// ```
#[derive(Clone)]
pub struct DiceReferee<G: DiceRules> {
    pub(super) game: Arc<G>,
    pub(super) conditions: Conditions,
    pub(super) evaluate: Arc<Evaluate<G>>,
    start: G::Position,
    write_turn: Option<WriteTurn<G::Position, G::Roll, G::Move>>,
}

impl<G: DiceRules> DiceReferee<G> {
    /// Games of `game` from `start`.
    pub fn new(game: G, start: G::Position) -> Self {
        DiceReferee {
            game: Arc::new(game),
            conditions: Conditions::of::<G>(),
            evaluate: Arc::new(|_| 0.0),
            start,
            write_turn: None,
        }
    }

    /// Sets the evaluation of `expectiminimax` players: the final score that the side to move can
    /// expect. Without one, they see only endings.
    #[must_use]
    pub fn evaluator(
        mut self,
        evaluate: impl Fn(&G::Position) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.evaluate = Arc::new(evaluate);
        self
    }

    /// Sets how a transcript writes a roll and its move. By default it gives their places among
    /// the possible rolls and the legal moves, as in `#5 #0`.
    #[must_use]
    pub fn notation(
        mut self,
        write: impl Fn(&G::Position, G::Roll, G::Move) -> String + Send + Sync + 'static,
    ) -> Self {
        self.write_turn = Some(Arc::new(write));
        self
    }

    /// Draws a game after this many moves.
    #[must_use]
    pub fn max_plies(mut self, plies: u32) -> Self {
        self.conditions.adjudication.max_plies = Some(plies);
        self
    }

    /// As [`Referee::time_control`](super::Referee::time_control).
    #[must_use]
    pub fn time_control(mut self, time_control: TimeControl) -> Self {
        self.conditions.time_control = time_control;
        self
    }

    /// As [`Referee::for_points`](super::Referee::for_points).
    #[must_use]
    pub fn for_points(mut self) -> Self {
        self.conditions.is_for_points = true;
        self
    }

    /// As [`Referee::named`](super::Referee::named).
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.conditions.set_name(name);
        self
    }

    /// As [`Referee::labelled`](super::Referee::labelled).
    #[must_use]
    pub fn labelled(mut self, label: &str) -> Self {
        self.conditions.set_label(label);
        self
    }

    /// As [`Referee::starts_known_as`](super::Referee::starts_known_as).
    #[must_use]
    pub fn starts_known_as(mut self, text: &str) -> Self {
        self.conditions.starts = Some(text.to_owned());
        self
    }

    fn table(&self, seed: u64, pair: u64) -> Table<G> {
        let mut lots = OpeningLots::new(seed, pair);
        Table {
            game: Arc::clone(&self.game),
            write_turn: self.write_turn.clone(),
            dice: [lots.dice(), lots.dice()],
            seat: self.game.player(&self.start).unwrap_or(0).min(1),
        }
    }
}

impl<G: DiceRules> Game for DiceReferee<G> {
    type View = DiceTurn<G>;
    type Action = G::Move;
    type Scratch = ();

    fn description(&self) -> String {
        self.conditions.description()
    }

    fn settings(&self) -> Settings {
        let key = self.game.key(&self.start);
        self.conditions.settings(iter::once(key))
    }

    fn is_identified(&self) -> bool {
        self.conditions.is_named
    }

    fn has_dice(&self) -> bool {
        true
    }

    fn play(&self, (): &mut (), seed: u64, pair: u64, seats: &mut Seats<Self>) -> Verdict {
        let conditions = &self.conditions;
        let max_score = self.game.max_score();

        let mut turn = match DiceTurn::first(self.table(seed, pair), self.start.clone()) {
            Ok(turn) => turn,
            Err(verdict) => return conditions.settle(verdict, max_score, String::new()),
        };

        let adjudication = conditions.bounded_adjudication();
        let verdict = turns::play_out(&mut turn, seats, conditions.time_control, adjudication);
        conditions.settle(verdict, max_score, turn.transcript())
    }
}
