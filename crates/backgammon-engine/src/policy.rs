//! Playing policy: which play to make, and when to double, take, beaver or resign.

use oihan_backgammon::{Action, DiceStream, Player, Position, Redouble, Win};

use crate::{CubeAction, CubeResponse, Engine, Error, Evaluation, Settings};

/// A chance this close to 1 is a certainty but for rounding.
const CERTAIN: f32 = 1.0 - 1e-6;

/// The equity that the engine gives up to accept a resignation. Networks never quite rule a gammon
/// out, and without some slack it would play on for one that cannot happen.
const RESIGNATION_SLACK: f64 = 1e-3;

/// The equity of passing a redouble, which costs half of what the cube then shows.
const PASSED_REDOUBLE: f64 = -0.5;

impl Engine {
    /// What the engine does in a position. With dice it plays them, with a double on offer it
    /// answers for the opponent, and otherwise it rolls or doubles.
    ///
    /// ```
    /// use oihan_backgammon::{Action, Position};
    /// use oihan_backgammon_engine::{Engine, Settings};
    ///
    /// let mut engine = Engine::default();
    /// let start = Position::default();
    /// assert_eq!(engine.decide(&start, &Settings::plies(0))?, Action::Roll);
    ///
    /// let doubled = start.with_double_offered()?;
    /// assert_eq!(engine.decide(&doubled, &Settings::plies(0))?, Action::Take);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decide(&mut self, position: &Position, settings: &Settings) -> Result<Action, Error> {
        if position.dice().is_some() {
            return Ok(Action::Play(self.best_play(position, settings)?));
        }
        if position.offer().is_some() {
            return self.answer_double(position, settings);
        }
        if !position.stakes().has_live_cube(position.turn()) {
            return Ok(Action::Roll);
        }

        Ok(match self.cube(position, settings)?.action {
            CubeAction::Double => Action::Double,
            _ => Action::Roll,
        })
    }

    fn answer_double(&mut self, position: &Position, settings: &Settings) -> Result<Action, Error> {
        Ok(match self.cube(position, settings)?.response {
            CubeResponse::Take => Action::Take,
            CubeResponse::Pass => Action::Pass,
            CubeResponse::Beaver => Action::Beaver,
        })
    }

    /// How to answer a beaver or a raccoon: with a take, a pass or a raccoon. The cube in
    /// `position` already shows the redoubled value, and stays with its owner.
    ///
    /// ```
    /// use oihan_backgammon::{Action, Position, Redouble};
    /// use oihan_backgammon_engine::{Engine, Settings};
    ///
    /// let lost: Position = "XGID=-F----------------------a-:2:-1:1:00:0:0:2:0:10".parse()?;
    /// let beaver = Redouble { answerer: lost.turn(), may_raccoon: true };
    /// let answer = Engine::default().answer_redouble(&lost, beaver, &Settings::default())?;
    /// assert_eq!(answer, Action::Pass);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn answer_redouble(
        &mut self,
        position: &Position,
        redouble: Redouble,
        settings: &Settings,
    ) -> Result<Action, Error> {
        let cubeful = settings.clone().cubeful(true);
        let on_roll = self.evaluate(position, &cubeful)?.equity;
        let equity = if redouble.answerer == position.turn() {
            on_roll
        } else {
            -on_roll
        };

        Ok(if equity < PASSED_REDOUBLE {
            Action::Pass
        } else if equity > 0.0 && redouble.may_raccoon {
            Action::Raccoon
        } else {
            Action::Take
        })
    }

    /// The loss that the player on roll may as well concede, if any. The engine resigns only a race
    /// in which both the loss and its size are certain.
    ///
    /// ```
    /// use oihan_backgammon::{Position, Win};
    /// use oihan_backgammon_engine::{Engine, Settings};
    ///
    /// let lost: Position = "XGID=-F----------------------a-:0:0:1:00:0:0:0:0:10".parse()?;
    /// let resignation = Engine::default().resignation(&lost, &Settings::default())?;
    /// assert_eq!(resignation, Some(Win::Single));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resignation(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Option<Win>, Error> {
        if position.board().has_contact() {
            return Ok(None);
        }

        let chances = self.prospects(position, settings)?.probabilities;
        let [_, _, _, single, gammon, backgammon] = chances.outcomes();
        let losses = [
            (Win::Single, single),
            (Win::Gammon, gammon),
            (Win::Backgammon, backgammon),
        ];
        let certain = losses.into_iter().find(|&(_, chance)| chance >= CERTAIN);
        Ok(certain.map(|(size, _)| size))
    }

    /// Whether to accept when `resigner` offers to lose a game of this `size`: it must be worth as
    /// much as playing on.
    pub fn accepts_resignation(
        &mut self,
        position: &Position,
        resigner: Player,
        size: Win,
        settings: &Settings,
    ) -> Result<bool, Error> {
        let playing_on = if position.offer().is_some() {
            let decision = self.cube(position, settings)?;
            decision.equity_if(decision.response)
        } else {
            self.prospects(position, settings)?.equity
        };

        // Both equities belong to the player on roll, who may be either party.
        let context = self.searcher.context(position, true)?;
        let points = i64::from(position.stakes().points(size));
        let gain = if resigner == position.turn() {
            playing_on - context.equity_of_points(-points)
        } else {
            context.equity_of_points(points) - playing_on
        };
        Ok(gain >= -RESIGNATION_SLACK)
    }

    /// What the position is worth to the player on roll, counting any dice already thrown.
    fn prospects(&mut self, position: &Position, settings: &Settings) -> Result<Evaluation, Error> {
        if position.dice().is_none() {
            return self.evaluate(position, settings);
        }

        let play = self.best_play(position, settings)?;
        Ok(self.compare(position, &[play], settings)?[0].evaluation)
    }
}

/// How well the computer plays against a person, from 1 to [`Skill::MAX`].
///
/// ```
/// use oihan_backgammon::{Action, Position};
/// use oihan_backgammon_engine::{Engine, Skill};
///
/// let rolled = Position::default().with_dice(Some("31".parse()?));
/// let action = Skill::new(2)?.decide(&mut Engine::default(), &rolled, 7)?;
/// assert!(matches!(action, Action::Play(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Skill {
    plies: u32,
    /// The most by which a play's equity is misjudged.
    lapse: f64,
}

/// The first three misjudge plays by up to a gross blunder, a blunder and an error. The fourth is
/// the network alone, and the fifth the default search.
const SKILLS: [Skill; Skill::MAX as usize] = [
    Skill::misjudging(0.5),
    Skill::misjudging(0.2),
    Skill::misjudging(0.08),
    Skill::searching(0),
    Skill::searching(2),
];

/// A lapse is drawn in this many equal steps.
const LAPSE_STEPS: u64 = 1000;

impl Skill {
    /// The number of the strongest.
    pub const MAX: u32 = 5;

    const fn misjudging(lapse: f64) -> Skill {
        Skill { plies: 0, lapse }
    }

    const fn searching(plies: u32) -> Skill {
        Skill { plies, lapse: 0.0 }
    }

    /// The skill with this number.
    pub fn new(number: u32) -> Result<Skill, Error> {
        if !(1..=Skill::MAX).contains(&number) {
            return Err(Error::InvalidOption(format!(
                "the level must be from 1 to {}, not {number}",
                Skill::MAX
            )));
        }
        Ok(SKILLS[number as usize - 1])
    }

    /// [`Engine::decide`] with this skill. The same `seed` and position give the same action.
    pub fn decide(
        self,
        engine: &mut Engine,
        position: &Position,
        seed: u64,
    ) -> Result<Action, Error> {
        let settings = Settings::plies(self.plies);
        if position.dice().is_none() || self.lapse == 0.0 {
            return engine.decide(position, &settings);
        }

        let mut lots = DiceStream::new(seed, position.board().key());
        let mut favourite = None;
        let mut highest = f64::NEG_INFINITY;
        for ranked in engine.analyse(position, &settings)? {
            let lapse = self.lapse * lots.below(LAPSE_STEPS) as f64 / LAPSE_STEPS as f64;
            let misjudged = ranked.evaluation.equity + lapse;
            if misjudged >= highest {
                highest = misjudged;
                favourite = Some(ranked.play);
            }
        }

        match favourite {
            Some(play) => Ok(Action::Play(play)),
            // The roll is blocked.
            None => engine.decide(position, &settings),
        }
    }
}
