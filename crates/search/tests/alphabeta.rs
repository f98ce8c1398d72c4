//! Alpha-beta against plain minimax on random game trees.

use std::time::Duration;

use oihan_search::alphabeta::{Evaluator, Game, Options, Outcome, Pruning, Score, Searcher};
use oihan_search::{Clock, Error, Limits, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 31)
        .wrapping_add(0x1234_5678)
        .wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (value ^ value >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 8
}

/// Each ply has a limited number of positions, so that lines transpose and the table matters.
#[derive(Clone, Copy, Debug)]
struct Tree {
    seed: u64,
    width: u64,
    noisy: bool,
}

type Node = (u16, u64);

impl Tree {
    fn draw(&self, node: &Node, purpose: u64) -> u64 {
        mix(mix(self.seed ^ self.key(node)) ^ purpose)
    }

    fn evaluate(&self, node: &Node) -> i32 {
        (self.draw(node, 1) % 401) as i32 - 200
    }

    fn children(&self, node: &Node, noisy_only: bool) -> Vec<Node> {
        let mut moves = Vec::new();
        if noisy_only {
            self.noisy_moves(node, &mut moves)
        } else {
            self.moves(node, &mut moves)
        }
        moves.into_iter().map(|mv| self.play(node, mv)).collect()
    }

    fn minimax(&self, node: &Node, depth: u32) -> Score {
        match self.outcome(node) {
            Some(Outcome::Win) => Score::win_in(node.0),
            Some(Outcome::Loss) => -Score::win_in(node.0),
            Some(Outcome::Draw) => Score::from_estimate(0),
            None => {
                let replies = self
                    .children(node, depth == 0)
                    .into_iter()
                    .map(|child| -self.minimax(&child, depth.saturating_sub(1)));
                replies
                    .chain((depth == 0).then(|| Score::from_estimate(self.evaluate(node))))
                    .max()
                    .unwrap()
            }
        }
    }

    fn searcher(self, options: Options) -> Searcher<Tree, impl Evaluator<Tree>> {
        Searcher::new(
            self,
            Checked {
                tree: self,
                path: Vec::new(),
            },
            options.table_mb(1),
        )
        .unwrap()
    }
}

impl Game for Tree {
    type Position = Node;
    type Move = u64;

    fn moves(&self, node: &Node, moves: &mut Vec<u64>) {
        moves.extend(0..=self.draw(node, 2) % 5);
    }

    fn play(&self, node: &Node, mv: u64) -> Node {
        (node.0 + 1, self.draw(node, 10 + mv) % self.width)
    }

    fn outcome(&self, node: &Node) -> Option<Outcome> {
        [Outcome::Win, Outcome::Draw, Outcome::Loss]
            .get((self.draw(node, 3) % 25) as usize)
            .copied()
            .filter(|_| node.0 > 0)
    }

    fn key(&self, node: &Node) -> u64 {
        u64::from(node.0) << 40 | node.1
    }

    fn noisy_moves(&self, node: &Node, moves: &mut Vec<u64>) {
        moves.extend(
            (self.noisy && self.draw(node, 4).is_multiple_of(3)).then_some(self.draw(node, 2) % 5),
        );
    }

    fn pass(&self, node: &Node) -> Option<Node> {
        Some(self.play(node, 99))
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

const ROOT: Node = (0, 0);

fn trees() -> impl Strategy<Value = Tree> {
    (
        any::<u64>(),
        prop_oneof![Just(12), Just(1 << 30)],
        any::<bool>(),
    )
        .prop_map(|(seed, width, noisy)| Tree { seed, width, noisy })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_line_has_its_minimax_value(tree in trees(), depth in 1..8u32, multipv in 1..4usize, threads in 1..3usize) {
        let options = Options::default().multipv(multipv).threads(threads);
        let report = tree.searcher(options).search(&ROOT, &[], &Limits::new().depth(depth), |_| {}).unwrap();
        let depth = report.best().depth;
        let mut expected: Vec<Score> = tree.children(&ROOT, false).iter().map(|child| -tree.minimax(child, depth - 1)).collect();
        for line in &report.lines {
            prop_assert_eq!(line.score, expected[line.first_move() as usize]);
        }
        expected.sort_by(|a, b| b.cmp(a));
        expected.truncate(multipv);
        prop_assert_eq!(report.lines.iter().map(|line| line.score).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_search_ends_early_only_on_a_final_result(tree in trees()) {
        let report = tree.searcher(Options::default()).search(&ROOT, &[], &Limits::new().depth(7), |_| {}).unwrap();
        prop_assert_eq!(report.best().score, tree.minimax(&ROOT, 7));
    }

    #[test]
    fn an_interrupted_search_gives_a_move_with_its_own_score(tree in trees(), nodes in 0..300u64) {
        let tree = Tree { noisy: false, ..tree };
        let report = tree.searcher(Options::default()).search(&ROOT, &[], &Limits::new().nodes(nodes), |_| {}).unwrap();
        let line = report.best();
        let value = -tree.minimax(&tree.children(&ROOT, false)[line.first_move() as usize], line.depth.clamp(1, 12) - 1);
        // From depth 4, a new best move may have only beaten the aspiration window.
        prop_assert!(line.depth > 12 || line.score == value || (line.depth >= 4 && line.score < value));
        prop_assert!(report.nodes <= nodes + 30);
    }

    #[test]
    fn pruned_searches_repeat_and_give_legal_lines(tree in trees(), nodes in 1..20_000u64) {
        let mut searcher = tree.searcher(Options::default().pruning(Pruning::all(40)));
        let first = searcher.search(&ROOT, &[], &Limits::new().nodes(nodes), |_| {}).unwrap();
        searcher.clear();
        let second = searcher.search(&ROOT, &[], &Limits::new().nodes(nodes), |_| {}).unwrap();
        prop_assert_eq!((&first.lines, first.nodes), (&second.lines, second.nodes));
        let mut node = ROOT;
        for &mv in &first.best().pv {
            prop_assert!(tree.outcome(&node).is_none());
            node = tree.children(&node, false)[mv as usize];
        }
    }
}

const TREE: Tree = Tree {
    seed: 3,
    width: 1 << 30,
    noisy: false,
};

#[test]
fn progress_reports_each_depth_until_stopped() {
    let (stop, mut depths) = (Stop::new(), Vec::new());
    let on_depth = |report: &oihan_search::alphabeta::Report<u64>| {
        depths.push(report.best().depth);
        if depths.len() == 3 {
            stop.stop();
        }
    };
    TREE.searcher(Options::default().threads(2))
        .search(&ROOT, &[], &Limits::new().stop(&stop), on_depth)
        .unwrap();
    assert_eq!(depths, [1, 2, 3]);
}

#[test]
fn spent_limits_still_give_a_move() {
    let stop = Stop::new();
    stop.stop();
    for limits in [
        Limits::new().stop(&stop),
        Limits::new().time(Duration::ZERO),
        Limits::new().clock(Clock::new(Duration::ZERO, Duration::ZERO)),
    ] {
        let report = TREE
            .searcher(Options::default())
            .search(&ROOT, &[], &limits, |_| {})
            .unwrap();
        assert_eq!(
            (report.best().depth, report.best().score),
            (0, TREE.minimax(&ROOT, 1))
        );
    }
}

#[test]
fn absurd_options_are_refused() {
    for options in [
        Options::default().threads(0),
        Options::default().threads(100_000),
        Options::default().table_mb(1 << 30),
        Options::default().multipv(0),
    ] {
        assert!(matches!(
            Searcher::new(TREE, |_: &Node| 0, options),
            Err(Error::InvalidOption(_))
        ));
    }
    assert!(
        TREE.searcher(Options::default())
            .search(&ROOT, &[], &Limits::new().depth(1000), |_| {})
            .is_err()
    );
}

/// From 0 the mover can step to 1, from which the only move is back, or to 3, which is bad for it.
struct Shuttle;

impl Game for Shuttle {
    type Position = u64;
    type Move = u64;

    fn moves(&self, &at: &u64, moves: &mut Vec<u64>) {
        moves.extend(if at == 0 {
            vec![1, 3]
        } else {
            vec![if at == 1 { 0 } else { at + 1 }]
        });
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
    let score = |earlier: &[u64], depth| {
        let mut searcher = Searcher::new(
            Shuttle,
            |at: &u64| if at.is_multiple_of(2) { -50 } else { 50 },
            Options::default(),
        )
        .unwrap();
        searcher
            .search(&0, earlier, &Limits::new().depth(depth), |_| {})
            .unwrap()
            .best()
            .score
            .estimate()
            .unwrap()
    };
    assert_eq!([score(&[], 2), score(&[], 3)], [-50, 0]);
    assert_eq!(
        [score(&[0, 1], 1), score(&[0, 1], 2), score(&[1, 0, 1], 1)],
        [-50, 0, 0]
    );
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
    let score = |in_check| {
        let mut searcher = Searcher::new(
            Chase { in_check },
            |&ply: &u64| 10 * ply as i32,
            Options::default(),
        )
        .unwrap();
        let report = searcher
            .search(&0, &[], &Limits::new().depth(1), |_| {})
            .unwrap();
        (
            report.best().score.estimate().unwrap(),
            report.quiescence_nodes,
        )
    };
    assert_eq!([score(false), score(true)], [(-10, 0), (-30, 2)]);
}
