//! The referee of any game of the search crate.

use std::any::type_name;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use oihan_search::any::{AnyGame, Blind, Board, Drivers, Evaluation, State};
use oihan_search::{DiceGame, Evaluator, NoDice, Notation, Playable, WithDice};

use super::openings::{Chance, MAX_RANDOM_PLIES, OpeningDrawer, RandomPlies, read_book};
use super::turn::Conditions;
use super::{Turn, players};
use crate::protocols::client::{self, Match};
use crate::spec::Spec;
use crate::{Adjudication, Entrant, Error, Game, Roster, Seats, Settings, TimeControl, Verdict};

/// Enough for hundreds of different openings in most games.
const DEFAULT_RANDOM_PLIES: u32 = 4;

const MAX_BOOK_BYTES: u64 = 4 << 20;

/// The referee of a game with or without dice. The [module](super) has an example.
///
/// Both games of a pair have the same opening, and each seat gets the same dice. By default a player
/// has 50 ms a move, a game without dice opens with up to four random plies that do not decide it,
/// and any game is drawn after 10,000 plies.
#[derive(Clone)]
pub struct Referee<G = AnyGame, Dice = NoDice> {
    /// The game under its own type, for the methods that compile more for it.
    rules: G,
    dice: PhantomData<fn() -> Dice>,

    start: Board,
    book: Vec<Board>,
    /// `None` for as many as are fair.
    random_plies: Option<u32>,
    conditions: Conditions,

    name: String,
    /// Whether the user chose the name. Otherwise it is only a label.
    is_named: bool,
    /// Stands for the start and the book, in the place of their keys.
    starts_known_as: Option<String>,
}

/// A [`Referee`] of a [`DiceGame`].
pub type DiceReferee<G> = Referee<G, WithDice>;

impl Referee {
    /// Games of an [`AnyGame`] from its usual start, under its name.
    ///
    /// ```
    /// use oihan_arena::search::Referee;
    /// use oihan_arena::{Game, Roster};
    ///
    /// let referee = Referee::of(&oihan_games::named("ur")?);
    /// assert_eq!(referee.description(), "Ur, 0.05 s a move");
    /// assert!(referee.entrants(&["oihan:level=3", "mcts"]).is_ok());
    /// # Ok::<(), oihan_search::Error>(())
    /// ```
    pub fn of(game: &AnyGame) -> Referee {
        Referee::at(game.board())
    }

    /// The same from this board.
    pub fn at(start: Board) -> Referee {
        let game = start.game().clone();
        Referee::unnamed(game.clone(), start).named(game.name())
    }

    /// Starts the pairs of games from each of these boards in turn, with no random plies unless
    /// [`Referee::random_plies`] asks for them.
    #[must_use]
    pub fn book(mut self, boards: Vec<Board>) -> Referee {
        if !boards.is_empty() {
            self.random_plies.get_or_insert(0);
        }
        self.book = boards;
        self
    }

    /// [`Referee::book`] from a file of up to 4 MB with an opening on each line: moves from the
    /// start, a position, or a position followed by `moves …`. Anything after `#` is skipped.
    pub fn load_book(self, path: impl AsRef<Path>) -> Result<Referee, Error> {
        let parse = |line: &str| parse_opening(self.game(), line);
        let boards = read_book(path.as_ref(), MAX_BOOK_BYTES, parse)?;
        Ok(self.book(boards))
    }
}

fn parse_opening(game: &AnyGame, line: &str) -> Result<Board, oihan_search::Error> {
    let read = |prefix: &str| game.parse_transcript(&format!("{prefix} {line}"));
    let first_word = line.split_whitespace().next().unwrap_or_default();

    let board = match first_word {
        "startpos" | "fen" => read("")?,
        _ if game.start().parse(first_word).is_ok() => {
            read("startpos moves").or_else(|error| read("fen").or(Err(error)))?
        }
        _ => read("fen")?,
    };
    match board.ending() {
        Some(_) => Err(oihan_search::Error::GameOver),
        None => Ok(board),
    }
}

impl<G: Blind<Dice>, Dice: 'static> Referee<G, Dice> {
    /// Games of `game` from `start`.
    pub fn new(game: G, start: G::Position) -> Self {
        let path = type_name::<G>().split('<').next().unwrap_or_default();
        let label = path.rsplit("::").next().unwrap_or_default();

        let start = State::without_notation(game.clone(), start);
        let any = AnyGame::from_parts(label, start, game.clone().blind_drivers());
        Referee::unnamed(game, any.board())
    }

    /// Starts the pairs of games from each of these positions in turn, before any random plies.
    #[must_use]
    pub fn openings(mut self, openings: impl IntoIterator<Item = G::Position>) -> Self {
        let game = self.game().clone();
        let states = openings.into_iter().filter_map(|it| game.state_of(&it));
        self.book = states.map(|state| game.board_at(state)).collect();
        self
    }

    /// Writes transcripts in the game's [`Notation`], and lets other programs play. Without it, a
    /// transcript gives each move's place among the legal moves, from `#0`.
    #[must_use]
    pub fn with_notation(self) -> Self
    where
        G: Notation<Dice>,
    {
        let start = State::new(self.rules.clone(), Self::position_of(&self.start));
        let drivers = Arc::clone(self.game().drivers());
        self.rebuilt(start, drivers)
    }

    fn evaluated(self, evaluation: impl Evaluation<G, Dice>) -> Self {
        let start = self.game().start().clone();
        let drivers = evaluation.drivers(self.rules.clone());
        self.rebuilt(start, drivers)
    }

    fn rebuilt(mut self, start: State, drivers: Arc<dyn Drivers>) -> Self {
        let openings = Vec::from_iter(self.book.iter().map(Self::position_of));
        self.start = AnyGame::from_parts(self.game().name(), start, drivers).board();
        self.openings(openings)
    }

    fn position_of(board: &Board) -> <G as Playable<Dice>>::Position {
        let position = board.state().position().cloned();
        position.expect("the boards are of the referee's game")
    }
}

impl<G: oihan_search::Game<Position: Clone + Send> + Clone + Send + 'static> Referee<G, NoDice> {
    /// Sets the evaluation of the described players. Without one, alpha-beta sees only endings.
    #[must_use]
    pub fn evaluator(self, evaluator: impl Evaluator<G> + Sync + 'static) -> Self {
        self.evaluated(evaluator)
    }
}

impl<G: DiceGame + Clone + Send + 'static> Referee<G, WithDice> {
    /// Sets the evaluation of the described players: the final score that the side to move can
    /// expect. Without one, expectiminimax sees only endings.
    #[must_use]
    pub fn evaluator(self, evaluate: impl Fn(&G::Position) -> f64 + Send + Sync + 'static) -> Self {
        self.evaluated(evaluate)
    }
}

impl<G, Dice> Referee<G, Dice> {
    fn unnamed(rules: G, start: Board) -> Self {
        Referee {
            rules,
            dice: PhantomData,
            name: start.game().name().to_owned(),
            start,
            book: Vec::new(),
            random_plies: None,
            conditions: Conditions::default(),
            is_named: false,
            starts_known_as: None,
        }
    }

    /// The game that is played.
    pub fn game(&self) -> &AnyGame {
        self.start.game()
    }

    /// Sets how long players may think.
    #[must_use]
    pub fn time_control(mut self, time_control: TimeControl) -> Self {
        self.conditions.time_control = time_control;
        self
    }

    /// Sets the number of random moves that open a game, up to 100. They keep players that never
    /// vary from repeating one game. Unlike the default ones, they are played whatever they do to
    /// the result.
    #[must_use]
    pub fn random_plies(mut self, plies: u32) -> Self {
        self.random_plies = Some(plies.min(MAX_RANDOM_PLIES));
        self
    }

    /// Sets when games are ended early.
    #[must_use]
    pub fn adjudication(mut self, adjudication: Adjudication) -> Self {
        self.conditions.adjudication = adjudication;
        self
    }

    /// Draws a game after this many moves.
    #[must_use]
    pub fn max_plies(mut self, plies: u32) -> Self {
        self.conditions.adjudication.max_plies = Some(plies);
        self
    }

    /// Measures the players by their final scores, and not by who won.
    #[must_use]
    pub fn for_points(mut self) -> Self {
        self.conditions.is_for_points = true;
        self
    }

    /// Names the game, as a results file needs. The name stands for the rules and the evaluation, so
    /// change it whenever they change.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.name = name.to_owned();
        self.is_named = true;
        self
    }

    /// Sets what reports call a game that has no name. By default that is its type.
    #[doc(hidden)]
    #[must_use]
    pub fn labelled(mut self, label: &str) -> Self {
        self.name = label.to_owned();
        self.is_named = false;
        self
    }

    /// Sets what a results file knows the start and the openings by, for a game whose keys change
    /// from one run of the program to the next.
    #[must_use]
    pub fn starts_known_as(mut self, text: &str) -> Self {
        self.starts_known_as = Some(text.to_owned());
        self
    }

    /// Dice vary the games enough by themselves.
    fn plies(&self) -> RandomPlies {
        let has_dice = self.game().has_dice();
        let default = if has_dice { 0 } else { DEFAULT_RANDOM_PLIES };
        RandomPlies {
            count: self.random_plies.unwrap_or(default),
            is_fair: self.random_plies.is_none() && !has_dice,
        }
    }

    fn has_openings(&self) -> bool {
        !self.game().has_dice() || !self.book.is_empty() || self.plies().count > 0
    }

    fn digest_of_starts(&self) -> String {
        let boards = [&self.start].into_iter().chain(&self.book);
        let keys = boards.flat_map(|board| board.state().key().to_le_bytes());
        format!("{:08x}", crc32fast::hash(&Vec::from_iter(keys)))
    }
}

impl<G: Sync + 'static, Dice: 'static> Referee<G, Dice> {
    /// The player that `description` names, searching with `drivers` in the place of the game's own:
    /// with another evaluation, for example. Tell a results file of that by giving it a
    /// [fingerprint](Entrant::with_fingerprint).
    pub fn entrant_with(
        &self,
        description: &str,
        drivers: Arc<dyn Drivers>,
    ) -> Result<Entrant<Self>, Error> {
        let mut spec = Spec::parse(description)?;
        let driver = players::take_driver(&mut spec, self.conditions.is_for_points)?;
        players::searcher(spec, drivers, driver)
    }
}

impl<G: Sync + 'static, Dice: 'static> Game for Referee<G, Dice> {
    type View = Turn;
    type Action = usize;
    type Scratch = OpeningDrawer;

    fn description(&self) -> String {
        let conditions = &self.conditions;
        let mut text = self.name.clone();
        if conditions.is_for_points {
            text += " for points";
        }
        text += &format!(", {}", conditions.time_control);
        text += &conditions.adjudication.clause();

        match self.book.len() {
            _ if !self.has_openings() => text,
            0 => format!("{text}, {}", self.plies()),
            count => format!("{text}, {count} openings and {}", self.plies()),
        }
    }

    fn settings(&self) -> Settings {
        let conditions = &self.conditions;
        let starts = self.starts_known_as.clone();

        let mut settings = Settings::new()
            .with("game", &self.name)
            .with("starts", starts.unwrap_or_else(|| self.digest_of_starts()))
            .with("for_points", conditions.is_for_points)
            .with("adjudication", conditions.adjudication.if_active());
        if self.has_openings() {
            settings = (self.plies().add_to(settings))
                .with("openings", self.book.len())
                .with("notation", self.game().has_notation());
        }
        conditions.time_control.add_to(settings)
    }

    fn is_identified(&self) -> bool {
        self.is_named
    }

    fn has_dice(&self) -> bool {
        self.game().has_dice()
    }

    fn play(
        &self,
        drawer: &mut OpeningDrawer,
        seed: u64,
        pair: u64,
        seats: &mut Seats<Self>,
    ) -> Verdict {
        let index = pair.checked_rem(self.book.len() as u64);
        let start = index.map_or(&self.start, |index| &self.book[index as usize]);
        let for_points = self.conditions.is_for_points;
        let chance = &mut Chance::new(seed, pair);

        drawer
            .draw(start, self.plies(), for_points, chance, seats.stop)
            .and_then(|opening| self.conditions.play(opening, chance, seats))
            .unwrap_or_else(|error| seats.abandon(error))
    }
}

/// Each kind also takes `name=`, and each but `random` takes `time=`, `depth=` and `nodes=`.
///
/// - `oihan`, the driver that plays the game best, with `model=` (a file), `level=`, `threads=`
///   and `hash=` (MB)
/// - `alphabeta`, with the same, or for a game with dice `expectiminimax`, without `hash=`
/// - `mcts`, with `simulations=` and `exploration=` too
/// - `ugi:COMMAND`, `uci:COMMAND` and `gtp:COMMAND`, if the game has a notation
/// - `random`
impl<G: Sync + 'static, Dice: 'static> Roster for Referee<G, Dice> {
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error> {
        let spec = Spec::parse(description)?;
        if spec.kind == "random" {
            return players::random(spec);
        }
        if !spec.is_program() {
            return self.entrant_with(description, Arc::clone(self.game().drivers()));
        }

        let setting = Match {
            game: self.game(),
            time_control: self.conditions.time_control,
            has_set_up_starts: self.book.iter().chain([&self.start]).any(Board::is_set_up),
            variant: None,
        };
        client::entrant(spec, setting)
    }
}
