//! Another program as a player: what the protocols on standard input and output have in common.

use std::time::Duration;

use oihan_search::any::AnyGame;
use oihan_search::{Limits, Stop};

use super::process::{Process, find_program};
use super::{gtp, uci};
use crate::deadline::Deadline;
use crate::search::Turn;
use crate::spec::{Assignment, Spec};
use crate::time_control::limits_for_move;
use crate::{Entrant, Error, Fault, Game, Player, TimeControl};

/// How long a program may take over anything but a move.
const TIME_TO_ANSWER: Duration = Duration::from_secs(10);

/// How much longer than its time it may take over a move before it counts as hung.
const GRACE: Duration = Duration::from_secs(2);

/// How long it may take over a move that has no time limit.
const TIME_WITHOUT_LIMIT: Duration = Duration::from_secs(60);

/// A larger program than this is known by its command alone.
const MAX_PROGRAM_BYTES: u64 = 1 << 30;

/// The match that a program is to play in.
pub struct Match<'a> {
    pub game: &'a AnyGame,
    pub time_control: TimeControl,
    /// Whether a game may begin elsewhere than at the usual start.
    pub has_set_up_starts: bool,
    /// The variant that the program must be told to play.
    pub variant: Option<String>,
}

impl Match<'_> {
    /// The game's name as programs spell it, such as `connectfour`.
    pub fn game_word(&self) -> String {
        let title = self.game.name().split(':').next().unwrap_or_default();
        title.to_lowercase().replace([' ', '-', '_'], "")
    }
}

/// One protocol's side of the conversation with one program.
pub trait Protocol: Clone + Send + Sync + 'static {
    /// Said once, before the first game.
    fn greet(&mut self, program: &Program, stop: &Stop) -> Result<(), Fault>;

    fn new_game(&mut self, program: &Program, stop: &Stop) -> Result<(), Fault>;

    /// The program's action, and its score if it gives one.
    fn choose(
        &mut self,
        program: &Program,
        turn: &Turn,
        limits: &Limits,
        stop: &Stop,
    ) -> Result<(usize, Option<i32>), Fault>;
}

/// A running program.
pub struct Program {
    pub process: Process,
    /// The description's `option.NAME=VALUE`s.
    pub options: Vec<Assignment>,
    /// Replaces each of the three allowances above.
    timeout: Option<Duration>,
}

impl Program {
    pub fn option(&self, name: &str) -> Option<&Assignment> {
        let mut options = self.options.iter();
        options.find(|option| option.key.eq_ignore_ascii_case(name))
    }

    pub fn deadline_of_answer(&self) -> Deadline {
        Deadline::after(self.timeout.unwrap_or(TIME_TO_ANSWER))
    }

    /// `time` is what the program has been allowed for the move.
    pub fn deadline_of_move(&self, time: Option<Duration>) -> Deadline {
        Deadline::after(match time {
            Some(time) => time.saturating_add(self.timeout.unwrap_or(GRACE)),
            None => self.timeout.unwrap_or(TIME_WITHOUT_LIMIT),
        })
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.process.send("quit");
    }
}

/// The entrant of a description that starts with `ugi`, `uci` or `gtp`.
pub fn entrant<G: Game<View = Turn, Action = usize>>(
    spec: Spec,
    setting: Match,
) -> Result<Entrant<G>, Error> {
    if !setting.game.has_notation() {
        return Err(spec.invalid("another program needs a referee with the game's notation"));
    }

    match spec.kind.as_str() {
        "ugi" => speaking(uci::Client::ugi(&setting), spec, &setting),
        _ if setting.game.has_dice() => Err(spec.invalid("this protocol has no dice")),
        "uci" => speaking(uci::Client::uci(&setting), spec, &setting),
        _ if setting.has_set_up_starts => {
            Err(spec.invalid("GTP cannot set up a position, so give the openings as moves"))
        }
        _ => speaking(gtp::Client::new(&setting), spec, &setting),
    }
}

fn speaking<G: Game<View = Turn, Action = usize>>(
    protocol: impl Protocol,
    mut spec: Spec,
    setting: &Match,
) -> Result<Entrant<G>, Error> {
    let Some(mut command) = spec.take_command()? else {
        return Err(spec.invalid("it needs cmd=COMMAND"));
    };
    let mut options = spec.take_prefixed("option.");
    let timeout = spec.take_seconds("timeout")?;
    let limits = spec.take_limits()?;

    // An engine that has been rebuilt since a run began is another player.
    let checksum = checksum_of_program(&command[0]);
    spec.identity = spec.identity.with_optional("program", checksum);

    if spec.kind == "gtp" {
        let of_match = setting.time_control.limits();
        let values = options.iter_mut().map(|option| &mut option.value);
        let mut texts = Vec::from_iter(command.iter_mut().chain(values));
        gtp::fill_in(&mut texts, limits.as_ref(), &of_match).map_err(|why| spec.invalid(why))?;
    }

    // The greeting waits for the first game, so that a program that fails it forfeits like any other.
    spec.finish(move || {
        Ok(ProgramPlayer {
            program: Program {
                process: Process::start(&command)?,
                options: options.clone(),
                timeout,
            },
            protocol: protocol.clone(),
            limits: limits.clone(),
            is_greeted: false,
            last_score: None,
        })
    })
}

fn checksum_of_program(name: &str) -> Option<String> {
    let bytes = oihan_files::read_bounded(&find_program(name)?, MAX_PROGRAM_BYTES).ok()?;
    Some(format!("{:08x}", crc32fast::hash(&bytes)))
}

struct ProgramPlayer<P> {
    program: Program,
    protocol: P,
    limits: Option<Limits>,
    is_greeted: bool,
    last_score: Option<i32>,
}

impl<G: Game<View = Turn, Action = usize>, P: Protocol> Player<G> for ProgramPlayer<P> {
    fn new_game(&mut self, _: u64, stop: &Stop) -> Result<(), Fault> {
        if !self.is_greeted {
            self.protocol.greet(&self.program, stop)?;
            self.is_greeted = true;
        }
        self.protocol.new_game(&self.program, stop)
    }

    fn act(&mut self, turn: &Turn, stop: &Stop) -> Result<usize, Fault> {
        let limits = limits_for_move(self.limits.as_ref(), &turn.limits);
        let (action, score) = self.protocol.choose(&self.program, turn, &limits, stop)?;

        self.last_score = score;
        Ok(action)
    }

    fn last_score(&self) -> Option<i32> {
        self.last_score
    }
}
