//! What every driver owes a game with cycles: won games end, and history and move limits count.

use oihan_search::alphabeta::{self, Pruning};
use oihan_search::{
    CheckOptions, Exact, FlawKind, Game, Limits, Outcome, check, mcts, passes_turn, retrograde,
    solve,
};
use proptest::prelude::*;

use crate::graph::{Graph, ROOT, Recipe, recipes};

#[derive(Clone, Copy, Debug)]
enum Driver {
    Solve,
    AlphaBeta(Pruning),
    Mcts,
}

/// A proved value, with its move.
type Claim<G> = Option<(i32, <G as Game>::Move)>;

impl Driver {
    /// A search that knows nothing of earlier ones.
    fn claim<G: Game<Position: Clone> + Clone>(
        self,
        game: &G,
        position: &G::Position,
        earlier: &[u64],
        limits: &Limits,
    ) -> Claim<G> {
        let evaluate = |position: &G::Position| (game.key(position) * 37 % 101) as i32;
        match self {
            Driver::Solve => {
                let options = solve::Options::default().table_mb(1);
                let mut solver = solve::Solver::new(game.clone(), evaluate, options).unwrap();
                let report = solver.solve(position, earlier, limits, |_| {}).unwrap();
                Some((report.value()?, report.best_move().unwrap()))
            }
            Driver::AlphaBeta(pruning) => {
                let options = alphabeta::Options::default().table_mb(1).pruning(pruning);
                let mut searcher =
                    alphabeta::Searcher::new(game.clone(), evaluate, options).unwrap();
                let report = searcher.search(position, earlier, limits, |_| {}).unwrap();
                Some((report.proved_value()?, report.best_move()))
            }
            Driver::Mcts => {
                let options = mcts::Options::default().playout_plies(10);
                let mut searcher =
                    mcts::Searcher::new(game.clone(), mcts::Playouts, options).unwrap();
                let limits = limits.clone().nodes(limits.nodes.unwrap_or(2000));
                let report = searcher.search(position, earlier, &limits, |_| {}).unwrap();
                report
                    .proved
                    .then(|| (report.value as i32, report.best_move()))
            }
        }
    }
}

fn drivers() -> impl Strategy<Value = Driver> {
    let none = Pruning::default();
    let prunings = [none, none.reductions(true), Pruning::all(40)];
    prop_oneof![
        Just(Driver::Solve),
        prop::sample::select(prunings.to_vec()).prop_map(Driver::AlphaBeta),
        Just(Driver::Mcts),
    ]
}

fn limits() -> impl Strategy<Value = Limits> {
    prop_oneof![
        Just(Limits::new().nodes(20_000)),
        (1..300u64).prop_map(|nodes| Limits::new().nodes(nodes)),
        (1..9u32).prop_map(|depth| Limits::new().depth(depth)),
    ]
}

fn cyclic_recipes() -> impl Strategy<Value = Recipe> {
    recipes().prop_map(|recipe| Recipe {
        has_cycles: true,
        ..recipe
    })
}

/// Whether the loser can keep the game going for ever against these moves of the winner.
fn can_go_round(graph: &Graph, winning_moves: &[Option<usize>]) -> bool {
    let is_lost = |position: usize| graph.values[position] < 0;
    let mut is_endless: Vec<_> = graph.positions().map(|from| !graph.is_over(from)).collect();

    for _ in graph.positions() {
        for from in graph.positions() {
            is_endless[from] &= match winning_moves[from] {
                Some(to) => is_endless[to],
                None => is_lost(from) && graph.moves_of(from).iter().any(|&to| is_endless[to]),
            };
        }
    }
    is_endless.contains(&true)
}

/// A graph in which the game is drawn after so many plies, which the key leaves out.
#[derive(Clone)]
struct Timed {
    graph: Graph,
}

impl Timed {
    fn value(&self, from: usize, plies_left: u32) -> i32 {
        let forced = self.graph.forced_within(from, plies_left as usize);
        0.clamp(*forced.start(), *forced.end())
    }
}

impl Game for Timed {
    type Position = (usize, u32);
    type Move = usize;

    fn moves(&self, (from, _): &(usize, u32), moves: &mut Vec<usize>) {
        self.graph.moves(from, moves);
    }

    fn play(&self, (_, plies_left): &(usize, u32), to: usize) -> (usize, u32) {
        (to, plies_left - 1)
    }

    fn outcome(&self, &(vertex, plies_left): &(usize, u32)) -> Option<Outcome> {
        if self.graph.is_over(vertex) {
            return Some(self.graph.outcome_without_moves(&vertex));
        }
        (plies_left == 0).then_some(Outcome::Draw)
    }

    fn key(&self, &(vertex, _): &(usize, u32)) -> u64 {
        vertex as u64
    }

    fn player(&self, (vertex, _): &(usize, u32)) -> Option<usize> {
        self.graph.player(vertex)
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.graph.repetitions_to_draw()
    }

    fn plies_to_limit(&self, &(_, plies_left): &(usize, u32)) -> Option<u32> {
        Some(plies_left)
    }
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn claimed_wins_come_to_an_end(
        recipe in cyclic_recipes(),
        driver in drivers(),
        limits in limits(),
    ) {
        let graph = Graph::new(recipe);
        let mut winning_moves = vec![None; graph.positions().len()];

        for from in graph.positions().filter(|&from| graph.values[from] > 0 && !graph.is_over(from)) {
            if let Some((value, to)) = driver.claim(&graph, &from, &[], &limits) {
                prop_assert_eq!([value, graph.value_of_move(from, to)], [graph.values[from]; 2]);
                winning_moves[from] = Some(to);
            }
        }
        prop_assert!(!can_go_round(&graph, &winning_moves));
    }

    #[test]
    fn a_tables_wins_come_to_an_end(recipe in cyclic_recipes()) {
        let graph = Graph::new(recipe);
        let options = retrograde::Options::default();
        let table = retrograde::Table::build(&graph, graph.positions(), &options, &Limits::new(), |_| {});
        let table = table.unwrap();

        let winning_move = |from| table.best_move(&graph, &from).filter(|_| graph.values[from] > 0);
        let winning_moves: Vec<_> = graph.positions().map(winning_move).collect();
        prop_assert!(!can_go_round(&graph, &winning_moves));
    }

    #[test]
    fn a_small_game_is_proved_without_limits(recipe in cyclic_recipes(), solves in any::<bool>()) {
        let graph = Graph::new(recipe);
        let driver = if solves { Driver::Solve } else { Driver::AlphaBeta(Pruning::default()) };

        let claim = driver.claim(&graph, &ROOT, &[], &Limits::new());
        prop_assert_eq!(claim.map(|(value, _)| value), Some(graph.values[ROOT]));
    }

    #[test]
    fn proofs_allow_for_the_history(
        recipe in cyclic_recipes(),
        driver in drivers(),
        limits in limits(),
        earlier in prop::collection::vec(1..12u64, 0..12),
    ) {
        let graph = Graph::new(Recipe { draws_by_repetition: true, ..recipe });
        let mut earlier = earlier;
        earlier.retain(|&key| graph.positions().any(|it| it as u64 == key && !graph.is_over(it)));
        let count = |position: usize| earlier.iter().filter(|&&key| key == position as u64).count();
        let drawn: Vec<_> = graph.positions().filter(|&position| count(position) >= 2).collect();
        let values = graph.values_with_draws(&drawn);

        if let Some((value, to)) = driver.claim(&graph, &ROOT, &earlier, &limits) {
            prop_assert_eq!([value, graph.for_mover(ROOT, to, values[to])], [values[ROOT]; 2]);
        }
    }

    #[test]
    fn proofs_allow_for_a_limit_on_moves(
        recipe in cyclic_recipes(),
        driver in drivers(),
        limits in limits(),
        plies_left in 1..10u32,
    ) {
        let graph = Graph::new(Recipe { max_score: 1, has_knowledge: false, ..recipe });
        let game = Timed { graph };
        let root = (ROOT, plies_left);

        if let Some((value, to)) = driver.claim(&game, &root, &[], &limits) {
            let after = game.value(to, plies_left - 1);
            let after = if passes_turn(&game.graph, &ROOT, &to) { -after } else { after };
            prop_assert_eq!([value, after], [game.value(ROOT, plies_left); 2]);
        }

        let options = CheckOptions::default().games(5).nearby(100);
        prop_assert_eq!(check(&game, &root, &options).err(), None);
    }
}

/// Two kings chase each other on a square board, and whoever is caught has lost. The key leaves out
/// whose turn it is, and any count of moves.
#[derive(Clone, Copy)]
struct Chase {
    size: i8,
    repetitions: Option<u32>,
    most_plies: u32,
}

#[derive(Clone, Copy)]
struct Kings {
    own: [i8; 2],
    other: [i8; 2],
    plies: u32,
}

impl Chase {
    fn start(self) -> Kings {
        Kings {
            own: [0, 0],
            other: [self.size - 1; 2],
            plies: 0,
        }
    }
}

impl Game for Chase {
    type Position = Kings;
    type Move = [i8; 2];

    fn moves(&self, kings: &Kings, moves: &mut Vec<[i8; 2]>) {
        let [x, y] = kings.own;
        let steps = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1], [x, y]];
        let is_on_board = |to: &[i8; 2]| to.iter().all(|part| (0..self.size).contains(part));
        moves.extend(steps.into_iter().filter(is_on_board));
    }

    fn play(&self, kings: &Kings, to: [i8; 2]) -> Kings {
        Kings {
            own: kings.other,
            other: to,
            plies: kings.plies + 1,
        }
    }

    fn outcome(&self, kings: &Kings) -> Option<Outcome> {
        let is_late = (kings.plies >= self.most_plies).then_some(Outcome::Draw);
        (kings.own == kings.other)
            .then_some(Outcome::Loss)
            .or(is_late)
    }

    fn key(&self, kings: &Kings) -> u64 {
        let parts = kings.own.into_iter().chain(kings.other);
        parts.fold(0, |key, part| key << 8 | part as u64)
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.repetitions
    }
}

#[test]
fn a_small_drawn_game_takes_alpha_beta_few_nodes() {
    for (repetitions, multipv) in [(None, 1), (None, 3), (Some(3), 1), (Some(2), 3)] {
        for size in [4, 7] {
            let game = Chase {
                size,
                repetitions,
                most_plies: u32::MAX,
            };
            let options = alphabeta::Options::default().multipv(multipv);
            let mut searcher = alphabeta::Searcher::new(game, |_: &Kings| 0, options).unwrap();

            let limits = Limits::new().depth(60).nodes(1_000_000);
            let report = searcher
                .search(&game.start(), &[], &limits, |_| {})
                .unwrap();
            assert_eq!(report.best().depth, 60, "{size} {repetitions:?}");
            assert_eq!(report.best().score.estimate(), Some(0));
        }
    }
}

#[test]
fn the_check_finds_a_count_that_the_key_leaves_out() {
    for repetitions in [None, Some(3)] {
        let game = Chase {
            size: 100,
            repetitions,
            most_plies: 700,
        };
        let options = CheckOptions::default().games(3);
        let flaw = check(&game, &game.start(), &options).unwrap_err();
        assert_eq!(flaw.kind, FlawKind::MoveCount);
    }
}

/// The first player walks down a corridor, while the second waits. It knows who wins, but not how soon.
#[derive(Clone)]
struct Corridor {
    length: u32,
}

impl Game for Corridor {
    type Position = (u32, bool);
    type Move = i32;

    fn moves(&self, &(place, waits): &(u32, bool), moves: &mut Vec<i32>) {
        moves.extend((!waits && place < self.length).then_some(1));
        moves.push(-1);
    }

    fn play(&self, &(place, waits): &(u32, bool), step: i32) -> (u32, bool) {
        (
            place.wrapping_add_signed(if waits { 0 } else { step }),
            !waits,
        )
    }

    fn outcome(&self, &position: &(u32, bool)) -> Option<Outcome> {
        (position == (0, true)).then_some(Outcome::Loss)
    }

    fn key(&self, &(place, waits): &(u32, bool)) -> u64 {
        u64::from(place) << 1 | u64::from(waits)
    }

    fn exact(&self, &(_, waits): &(u32, bool)) -> Option<Exact> {
        Some(Exact::new(if waits { -1 } else { 1 }))
    }
}

#[test]
fn a_very_long_win_keeps_its_way() {
    let game = Corridor { length: 60_000 };
    let from = (59_000, false);

    let options = retrograde::Options::default();
    let table = retrograde::Table::build(&game, [from], &options, &Limits::new(), |_| {}).unwrap();
    assert_eq!(table.get(&game, &from), Some(Exact::new(1).plies(117_999)));
    assert_eq!(table.best_move(&game, &from), Some(-1));

    for driver in [Driver::Solve, Driver::AlphaBeta(Pruning::default())] {
        assert_eq!(
            driver.claim(&game, &from, &[], &Limits::new()),
            Some((1, -1))
        );
    }
}
