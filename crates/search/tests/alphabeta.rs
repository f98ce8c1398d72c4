//! Alpha-beta on random trees with noisy moves and an evaluator that follows the search.

use std::time::Duration;

use oihan_search::alphabeta::{
    Evaluator, Game, Options, Outcome, Pruning, Report, Score, Searcher,
};
use oihan_search::{Clock, Error, Limits, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Scrambles the bits of a number.
fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 31)
        .wrapping_add(0x1234_5678)
        .wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (value ^ value >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 8
}

// What a random number is drawn for.
const ESTIMATE: u64 = 1;
const LAST_MOVE: u64 = 2;
const OUTCOME: u64 = 3;
const NOISE: u64 = 4;
const FIRST_CHILD: u64 = 10;

/// Each ply has a limited number of positions, so that lines transpose and the table matters.
#[derive(Clone, Copy, Debug)]
struct Tree {
    seed: u64,
    width: u64,
    noisy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Node {
    ply: u16,
    index: u64,
}

impl Tree {
    fn draw(&self, node: &Node, purpose: u64) -> u64 {
        mix(mix(self.seed ^ self.key(node)) ^ purpose)
    }

    fn evaluate(&self, node: &Node) -> i32 {
        (self.draw(node, ESTIMATE) % 401) as i32 - 200
    }

    fn last_move(&self, node: &Node) -> u64 {
        self.draw(node, LAST_MOVE) % 5
    }

    fn minimax(&self, node: &Node, depth: u32) -> Score {
        match self.outcome(node) {
            Some(Outcome::Win) => return Score::win_in(node.ply.into()),
            Some(Outcome::Loss) => return -Score::win_in(node.ply.into()),
            Some(Outcome::Draw) => return Score::from_estimate(0),
            None => {}
        }

        // Beyond the depth limit, the side to move may stand or make a noisy move.
        let mut moves = Vec::new();
        let mut standing = None;
        if depth == 0 {
            self.noisy_moves(node, &mut moves);
            standing = Some(Score::from_estimate(self.evaluate(node)));
        } else {
            self.moves(node, &mut moves);
        }

        let scores = moves.into_iter().map(|mv| self.score_of(node, mv, depth));
        scores.chain(standing).max().unwrap()
    }

    /// The minimax score of a move, in a search of `node` to `depth`.
    fn score_of(&self, node: &Node, mv: u64, depth: u32) -> Score {
        -self.minimax(&self.play(node, mv), depth.saturating_sub(1))
    }

    fn searcher(self, options: Options) -> Searcher<Tree, impl Evaluator<Tree>> {
        let evaluator = Checked {
            tree: self,
            path: Vec::new(),
        };
        Searcher::new(self, evaluator, options.table_mb(1)).unwrap()
    }

    fn search(self, options: Options, limits: &Limits) -> Report<u64> {
        let mut searcher = self.searcher(options);
        searcher.search(&ROOT, &[], limits, |_| {}).unwrap()
    }
}

impl Game for Tree {
    type Position = Node;
    type Move = u64;

    fn moves(&self, node: &Node, moves: &mut Vec<u64>) {
        moves.extend(0..=self.last_move(node));
    }

    fn play(&self, node: &Node, mv: u64) -> Node {
        Node {
            ply: node.ply + 1,
            index: self.draw(node, FIRST_CHILD + mv) % self.width,
        }
    }

    fn outcome(&self, node: &Node) -> Option<Outcome> {
        match self.draw(node, OUTCOME) % 25 {
            _ if *node == ROOT => None,
            0 => Some(Outcome::Win),
            1 => Some(Outcome::Draw),
            2 => Some(Outcome::Loss),
            _ => None,
        }
    }

    fn key(&self, node: &Node) -> u64 {
        u64::from(node.ply) << 40 | node.index
    }

    fn noisy_moves(&self, node: &Node, moves: &mut Vec<u64>) {
        if self.noisy && self.draw(node, NOISE).is_multiple_of(3) {
            moves.push(self.last_move(node));
        }
    }

    fn pass(&self, node: &Node) -> Option<Node> {
        const NO_REAL_MOVE: u64 = 99;
        Some(self.play(node, NO_REAL_MOVE))
    }
}

/// Evaluates what the hooks say the position is, so that a missed push or pop gives wrong values.
#[derive(Clone)]
struct Checked {
    tree: Tree,
    path: Vec<Node>,
}

impl Evaluator<Tree> for Checked {
    fn evaluate(&mut self, node: &Node) -> i32 {
        assert_eq!(self.path.last(), Some(node));
        self.tree.evaluate(node)
    }

    fn reset(&mut self, root: &Node) {
        self.path = vec![*root];
    }

    fn push(&mut self, before: &Node, _: Option<u64>, after: &Node) {
        assert_eq!(self.path.last(), Some(before));
        self.path.push(*after);
    }

    fn pop(&mut self) {
        self.path.pop();
    }
}

const ROOT: Node = Node { ply: 0, index: 0 };

fn trees() -> impl Strategy<Value = Tree> {
    let widths = prop_oneof![Just(12), Just(1 << 30)];
    let parts = (any::<u64>(), widths, any::<bool>());
    parts.prop_map(|(seed, width, noisy)| Tree { seed, width, noisy })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_line_has_its_minimax_value(
        tree in trees(),
        depth in 1..8u32,
        multipv in 1..4usize,
        threads in 1..3usize,
    ) {
        let options = Options::default().multipv(multipv).threads(threads);
        let report = tree.search(options, &Limits::new().depth(depth));

        let score_of = |mv| tree.score_of(&ROOT, mv, report.best().depth);
        let mut expected: Vec<Score> = (0..=tree.last_move(&ROOT)).map(score_of).collect();
        for line in &report.lines {
            prop_assert_eq!(line.score, expected[line.first_move() as usize]);
        }

        expected.sort_by(|a, b| b.cmp(a));
        expected.truncate(multipv);
        let scores: Vec<Score> = report.lines.iter().map(|line| line.score).collect();
        prop_assert_eq!(scores, expected);
    }

    #[test]
    fn a_search_ends_early_only_on_a_final_result(tree in trees()) {
        let report = tree.search(Options::default(), &Limits::new().depth(7));
        prop_assert_eq!(report.best().score, tree.minimax(&ROOT, 7));
    }

    #[test]
    fn an_interrupted_search_gives_a_move_with_its_own_score(tree in trees(), nodes in 0..300u64) {
        const DEEPEST_CHECKED: u32 = 12;
        let tree = Tree { noisy: false, ..tree };
        let report = tree.search(Options::default(), &Limits::new().nodes(nodes));
        prop_assert!(report.nodes <= nodes + 30);

        let line = report.best();
        let value = tree.score_of(&ROOT, line.first_move(), line.depth.min(DEEPEST_CHECKED));

        // From depth 4, a new best move may have only beaten the aspiration window.
        let is_lower_bound = line.depth >= 4 && line.score < value;
        prop_assert!(line.depth > DEEPEST_CHECKED || line.score == value || is_lower_bound);
    }

    #[test]
    fn pruned_searches_repeat_and_give_legal_lines(tree in trees(), nodes in 1..20_000u64) {
        let mut searcher = tree.searcher(Options::default().pruning(Pruning::all(40)));
        let limits = Limits::new().nodes(nodes);

        let first = searcher.search(&ROOT, &[], &limits, |_| {}).unwrap();
        searcher.clear();
        let second = searcher.search(&ROOT, &[], &limits, |_| {}).unwrap();
        prop_assert_eq!(&first.lines, &second.lines);
        prop_assert_eq!(first.nodes, second.nodes);

        let mut node = ROOT;
        for &mv in &first.best().pv {
            prop_assert!(tree.outcome(&node).is_none() && mv <= tree.last_move(&node));
            node = tree.play(&node, mv);
        }
    }
}

const TREE: Tree = Tree {
    seed: 3,
    width: 1 << 30,
    noisy: false,
};

#[test]
fn reductions_alone_save_a_quarter_of_the_nodes() {
    let nodes = |pruning| -> u64 {
        let options = Options::default().pruning(pruning);
        let trees = (0..10).map(|seed| Tree { seed, ..TREE });
        let reports = trees.map(|tree| tree.search(options.clone(), &Limits::new().depth(14)));
        reports.map(|report| report.nodes).sum()
    };

    let exact = nodes(Pruning::default());
    let reduced = nodes(Pruning::default().reductions(true));
    assert!(4 * reduced < 3 * exact, "{reduced} against {exact}");
}

#[test]
fn progress_reports_each_depth_until_stopped() {
    let stop = Stop::new();
    let mut depths = Vec::new();
    let on_depth = |report: &Report<u64>| {
        depths.push(report.best().depth);
        if depths.len() == 3 {
            stop.stop();
        }
    };

    let mut searcher = TREE.searcher(Options::default().threads(2));
    let limits = Limits::new().stop(&stop);
    searcher.search(&ROOT, &[], &limits, on_depth).unwrap();

    assert_eq!(depths, [1, 2, 3]);
}

#[test]
fn spent_limits_still_give_a_move() {
    let stop = Stop::new();
    stop.stop();
    let spent = [
        Limits::new().stop(&stop),
        Limits::new().time(Duration::ZERO),
        Limits::new().clock(Clock::new(Duration::ZERO, Duration::ZERO)),
    ];

    for limits in spent {
        let report = TREE.search(Options::default(), &limits);
        assert_eq!(report.best().depth, 0);
        assert_eq!(report.best().score, TREE.minimax(&ROOT, 1));
    }
}

#[test]
fn absurd_options_are_refused() {
    let absurd = [
        Options::default().threads(0),
        Options::default().threads(100_000),
        Options::default().table_mb(1 << 30),
        Options::default().multipv(0),
    ];
    for options in absurd {
        let result = Searcher::new(TREE, |_: &Node| 0, options);
        assert!(matches!(result, Err(Error::InvalidOption(_))));
    }

    let mut searcher = TREE.searcher(Options::default());
    let too_deep = Limits::new().depth(1000);
    assert!(searcher.search(&ROOT, &[], &too_deep, |_| {}).is_err());
}

/// From 0 the mover can step to 1, from which the only move is back, or to 3, which is bad for it.
struct Shuttle;

impl Game for Shuttle {
    type Position = u64;
    type Move = u64;

    fn moves(&self, &at: &u64, moves: &mut Vec<u64>) {
        match at {
            0 => moves.extend([1, 3]),
            1 => moves.push(0),
            _ => moves.push(at + 1),
        }
    }

    fn play(&self, _: &u64, to: u64) -> u64 {
        to
    }

    fn outcome(&self, _: &u64) -> Option<Outcome> {
        None
    }

    fn key(&self, &at: &u64) -> u64 {
        at
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        Some(3)
    }
}

#[test]
fn the_losing_side_finds_a_repetition() {
    let evaluate = |at: &u64| if at.is_multiple_of(2) { -50 } else { 50 };
    let score = |earlier: &[u64], depth| {
        let mut searcher = Searcher::new(Shuttle, evaluate, Options::default()).unwrap();
        let report = searcher.search(&0, earlier, &Limits::new().depth(depth), |_| {});
        report.unwrap().best().score.estimate().unwrap()
    };

    assert_eq!(score(&[], 2), -50);
    assert_eq!(score(&[], 3), 0);

    // The game's history brings the repetition nearer.
    assert_eq!(score(&[0, 1], 1), -50);
    assert_eq!(score(&[0, 1], 2), 0);
    assert_eq!(score(&[1, 0, 1], 1), 0);
}

/// One forced line, in which every move may give check.
struct Chase {
    in_check: bool,
}

impl Game for Chase {
    type Position = u64;
    type Move = ();

    fn moves(&self, _: &u64, moves: &mut Vec<()>) {
        moves.push(());
    }

    fn play(&self, ply: &u64, (): ()) -> u64 {
        ply + 1
    }

    fn outcome(&self, _: &u64) -> Option<Outcome> {
        None
    }

    fn key(&self, &ply: &u64) -> u64 {
        ply
    }

    fn is_threatened(&self, &ply: &u64) -> bool {
        self.in_check && ply > 0
    }
}

#[test]
fn a_threatened_side_must_move_beyond_the_depth_limit_but_not_for_ever() {
    let evaluate = |&ply: &u64| 10 * ply as i32;
    let search = |in_check| {
        let mut searcher = Searcher::new(Chase { in_check }, evaluate, Options::default()).unwrap();
        searcher
            .search(&0, &[], &Limits::new().depth(1), |_| {})
            .unwrap()
    };

    let calm = search(false);
    assert_eq!(calm.best().score.estimate(), Some(-10));
    assert_eq!(calm.quiescence_nodes, 0);

    let chased = search(true);
    assert_eq!(chased.best().score.estimate(), Some(-30));
    assert_eq!(chased.quiescence_nodes, 2);
}
