use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use oihan::arena::backgammon::{Action, Backgammon, Suite};
use oihan::arena::baso::{BasoXake, Openings, TimeControl, Turn};
use oihan::arena::stats::Sprt;
use oihan::arena::{self, Entrant, Fault, Game, Plan};
use oihan::backgammon::{Format, Stakes};
use pyo3::prelude::*;

use crate::backgammon::position::Position;
use crate::baso::board::BasoBoard;
use crate::convert::{Options, OrRaise, invalid_option, to_json};
use crate::worker::{self, lock};

/// A game whose players can be Python functions, which answer in text.
trait Scripted: Game<View: Clone + Send, Action: Send> {
    fn entrant(description: &str) -> Result<Entrant<Self>, arena::Error>;
    fn ask(function: &Bound<'_, PyAny>, view: &Self::View) -> PyResult<String>;
    fn parse(text: &str, view: &Self::View) -> Result<Self::Action, Fault>;
}

impl Scripted for BasoXake {
    fn entrant(description: &str) -> Result<Entrant<Self>, arena::Error> {
        arena::baso::entrant(description)
    }

    fn ask(function: &Bound<'_, PyAny>, turn: &Turn) -> PyResult<String> {
        function.call1((BasoBoard(turn.board.clone()),))?.extract()
    }

    fn parse(text: &str, _: &Turn) -> Result<oihan::baso::Move, Fault> {
        text.parse().map_err(Fault::new)
    }
}

impl Scripted for Backgammon {
    fn entrant(description: &str) -> Result<Entrant<Self>, arena::Error> {
        arena::backgammon::entrant(description)
    }

    fn ask(function: &Bound<'_, PyAny>, position: &Self::View) -> PyResult<String> {
        function.call1((Position::from(*position),))?.extract()
    }

    fn parse(text: &str, position: &Self::View) -> Result<Action, Fault> {
        Action::parse(text, position)
    }
}

/// A description, or a dictionary with a `name`, a `function` and perhaps a `timeout`.
fn entrant<G: Scripted>(player: &Bound<'_, PyAny>) -> PyResult<Entrant<G>> {
    if let Ok(description) = player.extract::<String>() {
        return G::entrant(&description).or_raise();
    }
    let function = Arc::new(player.get_item("function")?.unbind());
    let entrant = Entrant::new(&player.get_item("name")?.extract::<String>()?, move || {
        let function = function.clone();
        Ok(move |view: &G::View| {
            let answer = Python::try_attach(|py| {
                G::ask(function.bind(py), view)
                    .map_err(|error| Fault::new(format!("raised {error}")))
            });
            G::parse(
                &answer.ok_or_else(|| Fault::new("Python is shutting down"))??,
                view,
            )
        })
    });
    Ok(entrant.with_timeout(Options(player).seconds("timeout")?.unwrap_or(Duration::MAX)))
}

fn baso_game(options: &Options<'_, '_>) -> PyResult<BasoXake> {
    let controls = [
        options.seconds("time")?.map(TimeControl::PerMove),
        options.whole("nodes")?.map(TimeControl::Nodes),
        options.whole("depth")?.map(TimeControl::Depth),
        crate::baso::engine::clock(options)?.map(TimeControl::Clock),
    ];
    let mut game = match controls.into_iter().flatten().collect::<Vec<_>>()[..] {
        [] => BasoXake::default(),
        [TimeControl::Depth(depth)] if !(1..=oihan::search::MAX_DEPTH).contains(&depth) => {
            return Err(invalid_option("the depth is out of range"));
        }
        [control] => BasoXake::new(control),
        _ => {
            return Err(invalid_option(
                "give only one of time, nodes, depth and clock",
            ));
        }
    };
    let (plies, openings) = (options.whole("random_plies")?, options.find("openings"));
    game.openings = match openings.map(|openings| (openings.extract::<PathBuf>(), openings)) {
        None => Openings::new(vec![Default::default()], plies.unwrap_or(8)),
        Some((Ok(path), _)) => Openings::load(path, plies.unwrap_or(0)),
        Some((_, boards)) => Openings::new(
            boards
                .extract::<Vec<BasoBoard>>()?
                .into_iter()
                .map(|board| board.0)
                .collect(),
            plies.unwrap_or(0),
        ),
    }
    .or_raise()?;
    Ok(game)
}

fn backgammon_game(options: &Options<'_, '_>) -> PyResult<Backgammon> {
    let (cube, jacoby, beavers) = (
        options.flag("cube")?,
        options.flag("jacoby")?,
        options.flag("beavers")?,
    );
    let format = match options.whole("length")?.unwrap_or(0) {
        0 => Format::Money {
            jacoby: jacoby && cube,
            beavers,
        },
        length => Format::Match {
            length,
            crawford: false,
        },
    };
    let stakes = Stakes::new(format, [0, 0]).and_then(|stakes| {
        if cube {
            Ok(stakes)
        } else {
            stakes.with_cube_limit(1)
        }
    });
    let mut game = Backgammon::new(stakes.or_raise()?).or_raise()?;
    game.luck_adjusted = options.flag("luck_adjusted")?;
    Ok(game)
}

fn tournament<G: Scripted>(
    game: G,
    players: &[Bound<'_, PyAny>],
    options: &Options<'_, '_>,
) -> PyResult<arena::Tournament<G>> {
    let mut plan = Plan::pairs(options.whole::<u64>("games")?.unwrap_or(0).div_ceil(2));
    (plan.seed, plan.concurrency) = (
        options.whole("seed")?.unwrap_or(1),
        options.whole("concurrency")?.unwrap_or(1),
    );
    let schedule = serde_json::Value::String(options.0.get_item("schedule")?.extract()?);
    plan.schedule = serde_json::from_value(schedule)
        .map_err(|_| invalid_option("the schedule is round-robin, gauntlet or ladder"))?;
    let sprt = options
        .find("sprt")
        .map(|sprt| sprt.extract::<[f64; 4]>())
        .transpose()?;
    plan.sprt = sprt
        .map(|[elo0, elo1, alpha, beta]| Sprt::new(elo0, elo1, alpha, beta))
        .transpose()
        .or_raise()?;
    arena::Tournament::new(
        game,
        players.iter().map(entrant).collect::<PyResult<_>>()?,
        plan,
    )
    .or_raise()
}

enum Either {
    Baso(arena::Tournament<BasoXake>),
    Backgammon(arena::Tournament<Backgammon>),
}

macro_rules! either {
    ($own:expr, $tournament:ident => $body:expr) => {
        match &$own.0 {
            Either::Baso($tournament) => $body,
            Either::Backgammon($tournament) => $body,
        }
    };
}

#[pyclass(frozen, module = "oihan._native")]
pub struct Tournament(Either);

#[pymethods]
impl Tournament {
    #[new]
    fn new(players: Vec<Bound<'_, PyAny>>, options: &Bound<'_, PyAny>) -> PyResult<Tournament> {
        let options = &Options(options);
        Ok(Tournament(match options.flag("baso")? {
            true => Either::Baso(tournament(baso_game(options)?, &players, options)?),
            false => Either::Backgammon(tournament(backgammon_game(options)?, &players, options)?),
        }))
    }

    fn total_games(&self) -> u64 {
        either!(self, own => own.total_games())
    }

    fn results(&self, path: Option<PathBuf>) -> PyResult<Results> {
        either!(self, own => path.map_or_else(|| Ok(own.results()), |path| own.results_in(path)))
            .map(|results| Results(results.into()))
            .or_raise()
    }

    /// Progress is the statistics as JSON.
    fn run(&self, results: &Results, options: &Bound<'_, PyAny>) -> PyResult<()> {
        let outcome = worker::run(&Options(options), |stop, report| {
            let progress = |so_far: &arena::Results| {
                serde_json::to_string(so_far).into_iter().for_each(report)
            };
            either!(self, own => own.run(&mut lock(&results.0), stop, progress))
        });
        outcome?.or_raise()
    }

    /// One line of JSON for each game.
    fn play_games(&self, numbers: Vec<u64>, options: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
        let games = worker::run::<(), _>(&Options(options), |stop, _| {
            let mut games = Vec::new();
            either!(self, own => own.check_players().map(|()| own.play_games(numbers, stop, |game| games.push(game))))
                .map(|()| games)
        });
        games?.or_raise()?.iter().map(to_json).collect()
    }
}

#[pyclass(frozen, module = "oihan._native")]
pub struct Results(Mutex<arena::Results>);

#[pymethods]
impl Results {
    #[new]
    fn new(text: &str) -> PyResult<Results> {
        arena::Results::from_json_lines(text)
            .map(|results| Results(results.into()))
            .or_raise()
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Results> {
        arena::Results::load(path)
            .map(|results| Results(results.into()))
            .or_raise()
    }

    fn add(&self, line: &str) -> PyResult<()> {
        lock(&self.0)
            .add(serde_json::from_str(line).map_err(invalid_option)?)
            .or_raise()
    }

    fn has_game(&self, number: u64) -> bool {
        lock(&self.0).has_game(number)
    }

    fn is_decided(&self) -> bool {
        lock(&self.0).is_decided()
    }

    fn close(&self) {
        lock(&self.0).close();
    }

    fn statistics(&self) -> PyResult<String> {
        to_json(&*lock(&self.0))
    }

    fn summary(&self) -> String {
        lock(&self.0).to_string()
    }

    fn to_json_lines(&self) -> String {
        lock(&self.0).to_json_lines()
    }
}

/// The score as JSON.
#[pyfunction]
pub fn score_suite(
    path: PathBuf,
    player: &Bound<'_, PyAny>,
    options: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let (suite, entrant) = (
        Suite::load(path).or_raise()?,
        entrant::<Backgammon>(player)?,
    );
    let total = suite.positions().len();
    to_json(
        &worker::run(&Options(options), |stop, report| {
            suite.score(&entrant, stop, |done| report((done, total)))
        })?
        .or_raise()?,
    )
}
