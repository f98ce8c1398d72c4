//! Plays, and writing them in standard notation.

use std::cmp::Reverse;
use std::fmt;

use smallvec::{SmallVec, smallvec};

use crate::movegen::{Use, Walk};
use crate::{BAR, Dice, OFF};

/// One checker moved by one die.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
#[non_exhaustive]
pub struct Step {
    /// The point left, or [`BAR`].
    pub from: u8,
    /// The point reached, or [`OFF`].
    pub to: u8,
    /// Whether a blot was sent to the bar.
    pub hit: bool,
}

/// Everything that a player does with one roll. It displays in standard notation, such as
/// `24/18*/13`.
///
/// With `{:#}` it shows each step in numbers, as match files have it, and nothing for a blocked
/// roll.
///
/// ```
/// use oihan_backgammon::{Board, Dice};
///
/// let play = Board::START.parse_play("24/13", Some(Dice::new(6, 5)?))?;
/// assert_eq!(play.to_string(), "24/13");
/// assert_eq!(format!("{play:#}"), "24/18 18/13");
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Play {
    steps: [Step; 4],
    len: u8,
    dice: Dice,
    /// The checker's other route would hit, so the notation must name the point where it touches
    /// down.
    names_route: bool,
}

impl Play {
    /// The empty play of a blocked roll. It displays as `cannot move`.
    pub fn pass(dice: Dice) -> Play {
        Play {
            steps: [Step::default(); 4],
            len: 0,
            dice,
            names_route: false,
        }
    }

    pub(crate) fn from_walk(start: &Walk, dice: Dice, steps: &[Use]) -> Play {
        let mut play = Play::pass(dice);
        for &Use { from, die } in steps {
            let to = from.saturating_sub(die);
            let hit = start.is_blot(to) && play.steps().iter().all(|earlier| earlier.to != to);
            play.steps[usize::from(play.len)] = Step { from, to, hit };
            play.len += 1;
        }

        if let [first, second] = steps {
            let other_route = first.from.saturating_sub(second.die);
            play.names_route = !dice.is_double() && start.is_blot(other_route);
        }
        play
    }

    /// The steps, one for each die used, in an order in which they can be played.
    pub fn steps(&self) -> &[Step] {
        &self.steps[..usize::from(self.len)]
    }

    /// The roll that was played.
    pub fn dice(&self) -> Dice {
        self.dice
    }

    /// Each checker's journey, with the stops that the notation leaves out removed.
    fn journeys(&self) -> SmallVec<[Journey; 4]> {
        let mut journeys = SmallVec::<[Journey; 4]>::new();
        for step in self.steps() {
            let arrived = |journey: &&mut Journey| journey.end().point == step.from;
            match journeys.iter_mut().rfind(arrived) {
                Some(journey) => journey.extend(step, self.names_route),
                None => journeys.push(Journey::of(step)),
            }
        }

        journeys.sort_by_key(|journey| Reverse((journey.start().point, journey.end().point)));
        journeys
    }

    fn notation(&self) -> String {
        if self.steps().is_empty() {
            return "cannot move".into();
        }

        let journeys = self.journeys();
        let groups = journeys.chunk_by(Journey::has_same_points);
        groups.map(write_journeys).collect::<Vec<_>>().join(" ")
    }

    fn step_by_step(&self) -> String {
        let write = |step: &Step| format!("{}/{}{}", step.from, step.to, star(step.hit));
        self.steps().iter().map(write).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Copy)]
struct Stop {
    point: u8,
    hit: bool,
}

/// The points that one checker visits. There are always at least two.
struct Journey {
    stops: SmallVec<[Stop; 5]>,
}

impl Journey {
    fn of(step: &Step) -> Journey {
        let start = Stop {
            point: step.from,
            hit: false,
        };
        let mut journey = Journey {
            stops: smallvec![start],
        };
        journey.extend(step, true);
        journey
    }

    fn start(&self) -> Stop {
        self.stops[0]
    }

    fn end(&self) -> Stop {
        self.stops[self.stops.len() - 1]
    }

    /// Goes on by one step. The stop before it is dropped unless it hit or is to be kept.
    fn extend(&mut self, step: &Step, keeps_stop: bool) {
        if !keeps_stop && !self.end().hit {
            self.stops.pop();
        }
        self.stops.push(Stop {
            point: step.to,
            hit: step.hit,
        });
    }

    fn points(&self) -> impl Iterator<Item = u8> {
        self.stops.iter().map(|stop| stop.point)
    }

    fn has_same_points(&self, other: &Journey) -> bool {
        self.points().eq(other.points())
    }
}

/// Checkers that visit the same points, such as `8/4*(2)`.
fn write_journeys(journeys: &[Journey]) -> String {
    let mut names = Vec::new();
    for (index, point) in journeys[0].points().enumerate() {
        let hit = journeys.iter().any(|journey| journey.stops[index].hit);
        names.push(match point {
            BAR => "bar".to_owned(),
            OFF => "off".to_owned(),
            _ => format!("{point}{}", star(hit)),
        });
    }

    let path = names.join("/");
    match journeys.len() {
        1 => path,
        count => format!("{path}({count})"),
    }
}

fn star(hit: bool) -> &'static str {
    if hit { "*" } else { "" }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            f.pad(&self.step_by_step())
        } else {
            f.pad(&self.notation())
        }
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Play({}: {self})", self.dice)
    }
}
