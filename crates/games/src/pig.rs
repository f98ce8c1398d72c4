//! Pig: roll a die as often as you dare, and be first to bank the goal.
//!
//! Each roll adds to the turn's total, but a 1 loses that and ends the turn. Holding banks it.
//!
//! A move says what is done with the roll just made: `hold+5` banks it with the turn's total,
//! `roll+5` goes on, and `bust` follows a 1. A position is both scores, the turn's total and the
//! player to roll: `42 37 9 1`.

use oihan_search::{
    DiceGame, Error, FeatureSet, Features, List, Notation, Numbering, Outcome, WithDice,
};

/// The score that usually wins.
pub const USUAL_GOAL: u32 = 100;
const MOST_GOAL: u32 = 10_000;

/// The rules.
#[derive(Clone, Copy, Debug)]
pub struct Pig {
    goal: u16,
}

impl Default for Pig {
    fn default() -> Pig {
        Pig {
            goal: USUAL_GOAL as u16,
        }
    }
}

/// The scores before a roll, as the side to move sees them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Position {
    own: u16,
    other: u16,
    turn_total: u16,
    player: u8,
}

/// What a player does with a roll.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Move {
    /// Bank this roll and the turn's total.
    Hold(u8),
    /// Add this roll to the turn's total, and roll again.
    Roll(u8),
    /// Lose the turn's total to a 1.
    Bust,
}

impl Pig {
    /// The game that is won by banking `goal`, which is from 1 to 10,000.
    pub fn new(goal: u32) -> Result<Pig, Error> {
        if !(1..=MOST_GOAL).contains(&goal) {
            let why = format!("goal must be from 1 to {MOST_GOAL}, not {goal}");
            return Err(Error::InvalidOption(why));
        }
        Ok(Pig { goal: goal as u16 })
    }

    /// No points, with the first player to roll.
    pub fn start(&self) -> Position {
        Position::default()
    }

    /// From -1 for a loss to 1 for a win: a guess from the turns that each side still needs.
    #[inline]
    pub fn evaluate(&self, position: &Position) -> f64 {
        /// A turn that is played well banks about this much, and is no longer worth risking once
        /// it has 20.
        const MEAN_TURN: f64 = 8.0;
        const RISKED: f64 = 20.0;
        /// The variance of the race's lead, for each point that is still to be won.
        const VARIANCE: f64 = 9.0;

        let total = f64::from(position.turn_total);
        let turn = (MEAN_TURN + total * (1.0 - MEAN_TURN / RISKED)).max(total);
        let own_need = f64::from(self.goal - position.own);
        let other_need = f64::from(self.goal - position.other);

        let lead = other_need - own_need + turn - MEAN_TURN / 2.0;
        lead / (lead * lead + VARIANCE * (own_need + other_need)).sqrt()
    }
}

impl DiceGame for Pig {
    type Position = Position;
    type Roll = u8;
    type Move = Move;

    #[inline]
    fn rolls(&self, _: &Position, rolls: &mut List<(u8, f64)>) {
        rolls.extend((1..=6).map(|die| (die, 1.0)));
    }

    /// A player who has enough to win holds.
    #[inline]
    fn moves(&self, position: &Position, die: u8, moves: &mut List<Move>) {
        if die == 1 {
            return moves.push(Move::Bust);
        }

        moves.push(Move::Hold(die));
        if position.own + position.turn_total + u16::from(die) < self.goal {
            moves.push(Move::Roll(die));
        }
    }

    #[inline]
    fn play(&self, position: &Position, mv: Move) -> Position {
        let with = |die: u8| position.turn_total + u16::from(die);
        let banked = match mv {
            Move::Hold(die) => with(die),
            Move::Bust => 0,
            Move::Roll(die) => {
                let turn_total = with(die);
                return Position {
                    turn_total,
                    ..*position
                };
            }
        };

        Position {
            own: position.other,
            other: self.goal.min(position.own + banked),
            turn_total: 0,
            player: 1 - position.player,
        }
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        (position.other == self.goal).then_some(Outcome::Loss)
    }

    /// The scores are seen from the mover's side, so it does not matter who that is.
    #[inline]
    fn key(&self, position: &Position) -> u64 {
        let scores = u64::from(position.own) << 16 | u64::from(position.other);
        scores << 16 | u64::from(position.turn_total)
    }

    #[inline]
    fn player(&self, position: &Position) -> Option<usize> {
        Some(position.player.into())
    }

    #[inline]
    fn numbering(&self) -> Option<&dyn Numbering<Position>> {
        Some(self)
    }
}

/// Banked points are never lost, so a stage has the positions in which the players need the same
/// total. Within it they go by the mover's need, and then by what that would be after holding.
impl Numbering<Position> for Pig {
    fn count(&self) -> u64 {
        self.positions_below(2 * u64::from(self.goal) + 1)
    }

    #[inline]
    fn number_of(&self, position: &Position) -> Option<u64> {
        let [own, other] = [position.own, position.other].map(|it| u64::from(self.goal - it));
        let within = (own - 1).checked_sub(position.turn_total.into())?;
        (other > 0).then(|| self.first_number(own, own + other) + within)
    }

    fn position_of(&self, number: u64) -> Option<Position> {
        let goal = u64::from(self.goal);
        let total = last_where(2, 2 * goal, |total| self.positions_below(total) <= number);
        let needs = [self.least_need(total), goal.min(total - 1)];
        let own = last_where(needs[0], needs[1], |own| {
            self.first_number(own, total) <= number
        });

        Some(Position {
            own: (goal - own) as u16,
            other: (goal + own - total) as u16,
            turn_total: (own - 1).checked_sub(number - self.first_number(own, total))? as u16,
            player: 0,
        })
    }

    fn stage_ends(&self) -> Vec<u64> {
        let totals = 2..=2 * u64::from(self.goal);
        totals
            .map(|total| self.positions_below(total + 1))
            .collect()
    }
}

impl Pig {
    /// The positions in which both players together need less than `total`. A mover who needs `n`
    /// has `n` totals of the turn.
    #[inline]
    fn positions_below(&self, total: u64) -> u64 {
        let tetrahedral = |n: u64| n.saturating_sub(1) * n * (n + 1) / 6;
        let goal = u64::from(self.goal);

        // Nobody needs more than the goal.
        let excess = (total - 1).saturating_sub(goal);
        tetrahedral(total - 1) - 2 * tetrahedral(excess) - goal * pairs(excess)
    }

    #[inline]
    fn least_need(&self, total: u64) -> u64 {
        total.saturating_sub(self.goal.into()).max(1)
    }

    #[inline]
    fn first_number(&self, own_need: u64, total: u64) -> u64 {
        self.positions_below(total) + pairs(own_need) - pairs(self.least_need(total))
    }
}

#[inline]
fn pairs(count: u64) -> u64 {
    count * count.saturating_sub(1) / 2
}

/// The last number from `first` to `last` that passes, where all before it do too.
fn last_where(mut first: u64, mut last: u64, passes: impl Fn(u64) -> bool) -> u64 {
    while first < last {
        let middle = (first + last).div_ceil(2);
        if passes(middle) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    first
}

impl Position {
    /// The first player's score and the second's.
    fn scores(&self) -> [u16; 2] {
        match self.player {
            0 => [self.own, self.other],
            _ => [self.other, self.own],
        }
    }
}

impl Features<WithDice> for Pig {
    /// Each score in hundredths of the goal, as the length of a row of features. Scores that are
    /// near each other then share most of what is learnt.
    #[inline]
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        const STEPS: usize = 100;

        let scores = [position.own, position.other, position.turn_total];
        for (first, score) in (0..).step_by(STEPS).zip(scores) {
            features.extend(first..first + usize::from(score) * STEPS / usize::from(self.goal));
        }
    }

    fn name(&self) -> String {
        match self.goal.into() {
            USUAL_GOAL => "Pig".into(),
            goal => format!("Pig: goal={goal}"),
        }
    }
}

impl Notation<WithDice> for Pig {
    fn write_move(&self, _: &Position, mv: Move) -> String {
        match mv {
            Move::Hold(die) => format!("hold+{die}"),
            Move::Roll(die) => format!("roll+{die}"),
            Move::Bust => "bust".into(),
        }
    }

    /// Any start of a move's word will do, such as `hold` or `h`.
    fn parse_move(&self, position: &Position, legal: &[Move], text: &str) -> Result<Move, String> {
        let text = text.to_lowercase();
        let words = legal.iter().map(|&mv| self.write_move(position, mv));
        match words.clone().position(|word| word.starts_with(&text)) {
            Some(index) if !text.is_empty() => Ok(legal[index]),
            _ => Err(format!(
                "the move is {}",
                Vec::from_iter(words).join(" or ")
            )),
        }
    }

    fn write_position(&self, position: &Position) -> String {
        let [first, second] = position.scores();
        let player = position.player + 1;
        format!("{first} {second} {} {player}", position.turn_total)
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        let numbers: Result<Vec<u16>, _> = text.split_whitespace().map(str::parse).collect();
        let (own, other, turn_total, player) = match numbers.unwrap_or_default()[..] {
            [first, second, total, 1] => (first, second, total, 0),
            [first, second, total, 2] => (second, first, total, 1),
            _ => return Err("expected both scores, the turn's total, and 1 or 2 to roll".into()),
        };

        if own.saturating_add(turn_total) >= self.goal {
            return Err("the side to move has reached the goal already".into());
        }
        Ok(Position {
            own,
            other: other.min(self.goal),
            turn_total,
            player,
        })
    }

    fn diagram(&self, position: &Position) -> String {
        let [first, second] = position.scores();
        let total = position.turn_total;
        format!(
            "First {first}, Second {second}, to {}\nThis turn: {total}",
            self.goal
        )
    }
}
