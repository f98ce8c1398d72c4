//! The referee of a game, and its verdict.

use std::fmt::Display;

use crate::{Fault, Seats, Settings};

/// The referee of one kind of game.
///
/// ```
/// use oihan_arena::{Entrant, Game, Plan, Seats, Tournament, Verdict};
/// use oihan_search::Stop;
///
/// /// Each player names a number, and the higher wins.
/// struct Auction;
///
/// impl Game for Auction {
///     type View = ();
///     type Action = u32;
///     type Scratch = ();
///
///     fn description(&self) -> String {
///         "an auction".into()
///     }
///
///     fn play(&self, _: &mut (), _seed: u64, _pair: u64, seats: &mut Seats<Self>) -> Verdict {
///         let mut bids = [0; 2];
///         for seat in 0..2 {
///             match seats.ask(seat, &()) {
///                 Ok((bid, _time)) => bids[seat] = bid,
///                 Err(fault) => return Verdict::forfeited(seat, &fault),
///             }
///         }
///         Verdict::finished(Some(usize::from(bids[1] > bids[0])), "outbid")
///     }
/// }
///
/// let bidder = |name, bid: u32| Entrant::new(name, move || Ok(move |_: &()| Ok(bid)));
/// let players = vec![bidder("bold", 9), bidder("meek", 1)];
/// let tournament = Tournament::new(Auction, players, Plan::pairs(3))?;
///
/// let mut results = tournament.results();
/// tournament.run(&mut results, &Stop::new(), |_| {})?;
/// assert_eq!(results.matchups()[0].wins, 6);
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub trait Game: Sync + Sized + 'static {
    /// What a player is shown when it must act.
    type View;
    /// What it answers.
    type Action;
    /// Anything that one thread should keep between games.
    type Scratch: Default;

    /// The rules and settings in words, for the head of a report.
    fn description(&self) -> String;

    /// Plays one game. It is called twice for each `pair`, with the players in opposite seats, so
    /// all chance must come from `seed` and `pair` and treat each seat the same both times.
    fn play(
        &self,
        scratch: &mut Self::Scratch,
        seed: u64,
        pair: u64,
        seats: &mut Seats<Self>,
    ) -> Verdict;

    /// Everything that changes how games go. A results file is continued only if these are the
    /// same. By default there is one setting, the description.
    fn settings(&self) -> Settings {
        Settings::new().with("game", self.description())
    }

    /// Whether its settings say which rules it has, as they must for a results file. They do not if
    /// the rules are the user's own code, and the user has not named them.
    fn is_identified(&self) -> bool {
        true
    }

    /// The settings that a results file of version 1, which kept only a description, was played
    /// under. By default only today's description is recognised.
    fn settings_described_as(&self, description: &str) -> Option<Settings> {
        (description == self.description()).then(|| self.settings())
    }

    /// Whether each pair of games has its own dice. Two games that went alike then did so by
    /// chance, and both count. Without dice, a game that repeats another's transcript does not.
    fn has_dice(&self) -> bool {
        false
    }
}

/// How a game ended, seen from seat 0.
#[derive(Clone, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// 1 for a win, 0.5 for a draw and 0 for a loss.
    pub score: f64,
    /// The points won, in games that are played for points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// How much of the points, or else of the score, came from the dice. Its expectation must be
    /// zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub luck: Option<f64>,
    /// How the game ended, in words.
    pub reason: String,
    /// Whether the loser forfeited.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeit: bool,
    /// The opening and the moves, in a form of the game's choosing. Repeated games are told by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
}

impl Verdict {
    /// A game that was played to its end; `winner` is a seat, or `None` for a draw.
    pub fn finished(winner: Option<usize>, reason: impl Display) -> Verdict {
        Verdict {
            score: winner.map_or(0.5, |seat| f64::from(seat == 0)),
            points: None,
            luck: None,
            reason: reason.to_string(),
            forfeit: false,
            transcript: None,
        }
    }

    /// A game lost by the player in `seat` through a fault.
    pub fn forfeited(seat: usize, fault: &Fault) -> Verdict {
        Verdict {
            forfeit: true,
            ..Verdict::finished(Some(1 - seat), fault)
        }
    }

    /// The seat that won, or `None` for a draw.
    pub fn winner(&self) -> Option<usize> {
        (self.score != 0.5).then_some(usize::from(self.score < 0.5))
    }

    /// The seat that forfeited, if one did.
    pub(crate) fn seat_at_fault(&self) -> Option<usize> {
        self.forfeit.then_some(usize::from(self.score > 0.5))
    }
}
