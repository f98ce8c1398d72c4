use std::fmt;

use smallvec::SmallVec;

use crate::movegen::Walk;
use crate::{BAR, Board, Dice, Error, OFF};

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

/// Everything that a player does with one roll. It displays in standard notation, such as `24/18*/13`.
///
/// With `{:#}` it shows each step in numbers, as match files have it: `25/22 22/21*`, and nothing for a blocked roll.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Play {
    steps: [Step; 4],
    len: u8,
    dice: Dice,
    /// The checker's other route would hit, so the notation must name the point where it touches down.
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

    pub(crate) fn from_walk(start: &Walk, dice: Dice, steps: &[(u8, u8)]) -> Play {
        let mut play = Play::pass(dice);
        for &(from, die) in steps {
            let to = from.saturating_sub(die);
            let hit = start.is_blot(to) && play.steps().iter().all(|earlier| earlier.to != to);
            play.steps[usize::from(play.len)] = Step { from, to, hit };
            play.len += 1;
        }
        if let &[(from, _), (_, other_die)] = steps {
            play.names_route = !dice.is_double() && start.is_blot(from.saturating_sub(other_die));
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
            match journeys
                .iter_mut()
                .rfind(|journey| journey[journey.len() - 1].0 == step.from)
            {
                Some(journey) => {
                    if !journey[journey.len() - 1].1 && !self.names_route {
                        journey.pop();
                    }
                    journey.push((step.to, step.hit));
                }
                None => journeys.push(SmallVec::from_slice(&[
                    (step.from, false),
                    (step.to, step.hit),
                ])),
            }
        }
        journeys
            .sort_by_key(|journey| std::cmp::Reverse((journey[0].0, journey[journey.len() - 1].0)));
        journeys
    }
}

/// Points visited, each with whether a blot was hit there.
type Journey = SmallVec<[(u8, bool); 5]>;

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            let written = |step: &Step| {
                format!(
                    "{}/{}{}",
                    step.from,
                    step.to,
                    if step.hit { "*" } else { "" }
                )
            };
            return f.pad(
                &self
                    .steps()
                    .iter()
                    .map(written)
                    .collect::<Vec<_>>()
                    .join(" "),
            );
        }
        if self.len == 0 {
            return f.pad("cannot move");
        }
        let same_points =
            |a: &Journey, b: &Journey| a.iter().map(|stop| stop.0).eq(b.iter().map(|stop| stop.0));
        let mut words = Vec::new();
        for group in self.journeys().chunk_by(same_points) {
            let stops = group[0].iter().enumerate().map(|(index, &(point, _))| {
                let star = if group.iter().any(|journey| journey[index].1) {
                    "*"
                } else {
                    ""
                };
                match point {
                    BAR => "bar".to_owned(),
                    OFF => "off".to_owned(),
                    _ => format!("{point}{star}"),
                }
            });
            let path = stops.collect::<Vec<_>>().join("/");
            words.push(if group.len() > 1 {
                format!("{path}({})", group.len())
            } else {
                path
            });
        }
        f.pad(&words.join(" "))
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Play({}: {self})", self.dice)
    }
}

impl Board {
    /// The board after `play`, with the other player on roll. The play may come from another position, as long as
    /// its steps are a legal play here.
    pub fn after(&self, play: &Play) -> Result<Board, Error> {
        let hops: SmallVec<[(u8, u8); 4]> = play
            .steps()
            .iter()
            .map(|step| (step.from, step.to))
            .collect();
        self.resolve(&hops, Some(play.dice), &play.to_string())
            .map(|(_, result)| result)
    }
}
