//! The referee of Baso Xake.

use oihan_baso::variant::Variant;
use oihan_baso::{Board, Move};
use oihan_search::{Clock, Limits};

use super::{Openings, version1};
use crate::fair::Fairness;
use crate::turns::{self, InProgress};
use crate::{Adjudication, Fault, Game, Seats, Settings, TimeControl, Verdict};

/// The referee. White has seat 0, and each opening is played once with each player as White.
///
/// ```
/// use oihan_arena::baso::BasoXake;
/// use oihan_arena::{Game, TimeControl};
///
/// let game = BasoXake::new(TimeControl::Nodes(5000));
/// assert_eq!(game.description(), "Baso Xake, 5000 nodes a move, 8 random plies");
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BasoXake {
    /// How long players may think; 50 ms a move by default.
    pub time_control: TimeControl,
    /// Where games start.
    pub openings: Openings,
    /// When games are ended early; by default, never.
    pub adjudication: Adjudication,
}

impl BasoXake {
    /// The value of `game` in its [settings](Game::settings).
    pub const NAME: &'static str = "Baso Xake";

    /// Games at this time control from random openings.
    pub fn new(time_control: TimeControl) -> Self {
        BasoXake {
            time_control,
            ..BasoXake::default()
        }
    }

    /// The variant's text, unless it is the usual game.
    pub(super) fn variant_text(&self) -> Option<String> {
        let variant = self.openings.variant();
        (variant != Variant::usual()).then(|| variant.to_string())
    }
}

impl Game for BasoXake {
    type View = Turn;
    type Action = Move;
    type Scratch = Option<Fairness>;

    fn description(&self) -> String {
        let name = match self.variant_text() {
            Some(variant) => format!("{} ({variant})", BasoXake::NAME),
            None => BasoXake::NAME.into(),
        };
        let adjudication = self.adjudication.clause();
        format!(
            "{name}, {}, {}{adjudication}",
            self.time_control, self.openings
        )
    }

    fn settings(&self) -> Settings {
        let settings = Settings::new()
            .with("game", BasoXake::NAME)
            .with("variant", self.variant_text())
            .with("adjudication", self.adjudication.if_active());
        self.openings.add_to(self.time_control.add_to(settings))
    }

    fn settings_described_as(&self, description: &str) -> Option<Settings> {
        version1::settings(description)
    }

    fn play(
        &self,
        known: &mut Self::Scratch,
        seed: u64,
        pair: u64,
        seats: &mut Seats<Self>,
    ) -> Verdict {
        let mut turn = Turn::new(self.openings.get_knowing(known, seed, pair, seats.stop));
        let verdict = turns::play_out(&mut turn, seats, self.time_control, self.adjudication);

        Verdict {
            transcript: Some(turn.board.transcript()),
            ..verdict
        }
    }
}

/// What a player sees on its turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The game so far.
    pub board: Board,
    /// The time control, as limits for this move.
    pub limits: Limits,
    /// White's and Black's clocks, if the game has them.
    pub clocks: Option<[Clock; 2]>,
}

impl Turn {
    pub(crate) fn new(board: Board) -> Self {
        Turn {
            board,
            limits: Limits::new(),
            clocks: None,
        }
    }
}

impl InProgress for Turn {
    type Move = Move;

    fn verdict(&self) -> Option<Verdict> {
        let outcome = self.board.outcome()?;
        let winner = outcome.winner.map(|colour| colour as usize);
        Some(Verdict::finished(winner, outcome.reason))
    }

    fn seat_to_move(&self) -> usize {
        self.board.position().turn() as usize
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.board.legal_moves().to_vec()
    }

    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn allow(&mut self, limits: Limits, clocks: Option<[Clock; 2]>) {
        self.limits = limits;
        self.clocks = clocks;
    }

    fn play(&mut self, mv: Move) -> Result<(), Fault> {
        self.board.push(mv).map_err(Fault::new)
    }
}
