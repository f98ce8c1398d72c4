//! Solves that stop and go on, in a file or on an executor.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use oihan_games::ConnectFour;
use oihan_games::connect_four::Position;
use oihan_search::solve::{Options, Report, Solver};
use oihan_search::{Error, Evaluator, Executor, Game, Limits, Stop};

use crate::{EXPERT, PLAIN, after};

const MIDDLE_GAME: &str = "444444123333255551";

fn solver(game: ConnectFour, options: Options) -> Solver<ConnectFour, impl Evaluator<ConnectFour>> {
    Solver::new(game, move |grid: &Position| game.ordering(grid), options).unwrap()
}

fn solved(
    game: ConnectFour,
    columns: &str,
    options: Options,
    limits: Limits,
) -> Result<Report<u8>, Error> {
    solver(game, options).solve(&after(&game, columns), &[], &limits, |_| {})
}

/// The value, and the nodes of all the slices up to it.
fn in_slices(mut slice: impl FnMut() -> Report<u8>) -> (Option<i32>, u64) {
    let mut nodes = 0;
    loop {
        let report = slice();
        nodes += report.nodes;
        if report.proved {
            return (report.value(), nodes);
        }
    }
}

#[test]
fn slices_take_hardly_more_nodes_than_one_solve() {
    let folder = tempfile::tempdir().unwrap();
    for (game, columns) in [(PLAIN, MIDDLE_GAME), (EXPERT, &MIDDLE_GAME[..12])] {
        let options = Options::default().line_plies(0);
        let whole = solved(game, columns, options.clone(), Limits::new()).unwrap();
        assert!(whole.nodes > 5_000, "{}", whole.nodes);
        let limits = Limits::new().nodes(whole.nodes / 20);

        let mut kept = solver(game, options.clone());
        let in_memory = in_slices(|| {
            kept.solve(&after(&game, columns), &[], &limits, |_| {})
                .unwrap()
        });
        let options = options.file(folder.path().join(columns));
        let in_file = in_slices(|| solved(game, columns, options.clone(), limits.clone()).unwrap());

        for (value, nodes) in [in_memory, in_file] {
            assert_eq!(value, whole.value());
            assert!(nodes < whole.nodes * 5 / 4, "{nodes} {}", whole.nodes);
        }
    }
}

#[test]
fn a_file_of_anything_else_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("solve");
    let refusal = |game, columns, path: &Path| {
        let before = std::fs::read(path).unwrap();
        let error = solved(game, columns, Options::default().file(path), Limits::new());
        assert_eq!(std::fs::read(path).unwrap(), before);
        error.unwrap_err().to_string()
    };

    solved(
        PLAIN,
        MIDDLE_GAME,
        Options::default().file(&path),
        Limits::new().nodes(500),
    )
    .unwrap();
    assert!(refusal(EXPERT, MIDDLE_GAME, &path).contains("another game"));
    assert!(refusal(PLAIN, &MIDDLE_GAME[..17], &path).contains("another position"));

    let mut bytes = std::fs::read(&path).unwrap();
    let middle = bytes.len() * 3 / 4;
    bytes[middle] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert!(refusal(PLAIN, MIDDLE_GAME, &path).contains("damaged"));

    std::fs::write(&path, "notes").unwrap();
    assert!(refusal(PLAIN, MIDDLE_GAME, &path).contains("not the file of a solve"));
}

/// Gives the tasks in turn to solvers that share nothing.
struct Workers<E> {
    root: Position,
    solvers: Vec<Mutex<Solver<ConnectFour, E>>>,
    done: &'static AtomicUsize,
}

impl<E: Evaluator<ConnectFour>> Executor for Workers<E> {
    fn tasks(&self) -> usize {
        self.solvers.len()
    }

    fn run(&self, tasks: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Error> {
        let perform = |task: &Vec<u8>| {
            let solver = &self.solvers[self.done.fetch_add(1, Relaxed) % self.solvers.len()];
            solver
                .lock()
                .unwrap()
                .perform(&self.root, &[], task, &Stop::new())
        };
        tasks.iter().map(perform).collect()
    }
}

fn shared(game: ConnectFour, columns: &str, done: &'static AtomicUsize) -> Options {
    Options::default().executor(Workers {
        root: after(&game, columns),
        solvers: (0..3)
            .map(|_| Mutex::new(solver(game, Options::default())))
            .collect(),
        done,
    })
}

#[test]
fn workers_prove_the_value_and_a_line_that_keeps_it() {
    static DONE: AtomicUsize = AtomicUsize::new(0);

    for (game, columns) in [(PLAIN, &MIDDLE_GAME[..15]), (EXPERT, &MIDDLE_GAME[..8])] {
        let expected = solved(game, columns, Options::default(), Limits::new()).unwrap();
        let report = solved(game, columns, shared(game, columns, &DONE), Limits::new()).unwrap();
        assert_eq!(report.value(), expected.value());

        let end = report
            .pv
            .iter()
            .fold(after(&game, columns), |grid, &mv| game.play(&grid, mv));
        let sign = [1, -1][report.pv.len() % 2];
        assert_eq!(
            oihan_search::final_value(&game, &end).map(|it| sign * it),
            report.value()
        );
    }
    assert!(DONE.load(Relaxed) > 3);
}

#[test]
fn a_worker_with_another_position_is_refused() {
    static DONE: AtomicUsize = AtomicUsize::new(0);

    let error = solved(EXPERT, "4444", shared(EXPERT, "4443", &DONE), Limits::new()).unwrap_err();
    assert!(
        error.to_string().contains("another game or position"),
        "{error}"
    );
}
