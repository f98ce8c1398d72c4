//! The network's incremental updates and symmetries, proofs against exhaustive search, and the
//! engine's promises.

#[path = "../src/testing.rs"]
mod testing;

use std::collections::HashSet;
use std::sync::LazyLock;

use oihan_baso::{Board, Colour, DrawRules, Move, Piece, Position, usual};
use oihan_baso_engine::network::NetworkEvaluator;
use oihan_baso_engine::*;
use oihan_search::Limits;
use oihan_search::alphabeta::Evaluator;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use testing::{config, positions, scattered};

const MIDDLE_GAME: &str = "PPPPPPSSRWBpppppsrrwbb";
const WIN_IN_TWO: &str = "7p/8/8/8/8/6S1/8/P7 w";

fn position_of(board: &str, turn: &str) -> Position {
    format!("{board} {turn}").parse().unwrap()
}

/// The built-in network, and one of the form that weights of version 1 have.
static NETWORKS: LazyLock<[Weights; 2]> = LazyLock::new(|| {
    let mut network = oihan_nn::Mlp::zeroed(&[network::INPUTS, network::planes::HIDDEN, 16]);
    for layer in &mut network.layers {
        for (index, weight) in layer.matrix.iter_mut().enumerate() {
            *weight = (index as f32).powf(1.5).sin() / 4.0;
        }
    }
    let wdl = WdlModel {
        threshold: 50.0,
        scale: 200.0,
    };
    [Weights::default(), Weights::quantise(&network, wdl)]
});

/// A network's score by the portable code, with nothing to build on.
fn fresh(weights: &Weights, position: &Position) -> i32 {
    let portable = oihan_nn::Level::available()[0];
    NetworkEvaluator::new(weights.clone(), portable).evaluate(&Survey::of(position.clone()))
}

fn by_hand(position: &Position) -> i32 {
    HandMade.evaluate(&Survey::of(position.clone()))
}

fn mirrored(board: &str) -> String {
    let rows = board.split('/').map(|row| row.chars().rev().collect());
    rows.collect::<Vec<String>>().join("/")
}

fn with_colours_swapped(board: &str) -> String {
    let rows: Vec<&str> = board.split('/').rev().collect();
    let swap_case = |letter: char| match letter {
        'a'..='z' => letter.to_ascii_uppercase(),
        _ => letter.to_ascii_lowercase(),
    };
    rows.join("/").chars().map(swap_case).collect()
}

/// What a search may do next.
#[derive(Clone, Debug)]
enum Stride {
    Back,
    Pass,
    Play(Index),
}

fn strides() -> impl Strategy<Value = Stride> {
    prop_oneof![
        3 => Just(Stride::Back),
        1 => Just(Stride::Pass),
        4 => any::<Index>().prop_map(Stride::Play),
    ]
}

/// An evaluator with the path that it has been led along.
struct Walk {
    evaluator: NetworkEvaluator,
    path: Vec<Position>,
}

impl Walk {
    fn new(root: Position, mut evaluator: NetworkEvaluator) -> Walk {
        evaluator.reset(&Survey::of(root.clone()));
        Walk {
            evaluator,
            path: vec![root],
        }
    }

    fn position(&self) -> Position {
        self.path.last().unwrap().clone()
    }

    fn take(&mut self, stride: &Stride) {
        let moves = self.position().legal_moves();
        match stride {
            Stride::Play(pick) if !moves.is_empty() => self.push(Some(*pick.get(&moves))),
            Stride::Back if self.path.len() > 1 => {
                self.path.pop();
                self.evaluator.pop();
            }
            _ => self.push(None),
        }
    }

    fn push(&mut self, mv: Option<Move>) {
        let before = self.position();
        let fast = before.usual().unwrap();
        let mv: Option<usual::Move> = mv.map(|mv| mv.to_string().parse().unwrap());
        let after = Position::from(mv.map_or(fast.passed(), |mv| fast.play(mv)));
        let packed = mv.map(|mv| PackedMove::new(&fast, mv));

        self.evaluator
            .push(&Survey::of(before), packed, &Survey::of(after.clone()));
        self.path.push(after);
    }

    fn evaluate(&mut self) -> i32 {
        self.evaluator.evaluate(&Survey::of(self.position()))
    }
}

/// Whether `winner` wins within `plies`, by trying everything under the board's own rules.
fn wins(board: &mut Board, winner: Colour, plies: u32) -> bool {
    if let Some(outcome) = board.outcome() {
        return outcome.winner == Some(winner);
    }
    if plies == 0 {
        return false;
    }

    let is_winners_turn = board.position().turn() == winner;
    let mut results = board.legal_moves().into_iter().map(|mv| {
        board.push(mv).unwrap();
        let won = wins(board, winner, plies - 1);
        board.pop();
        won
    });
    if is_winners_turn {
        results.any(|won| won)
    } else {
        results.all(|won| won)
    }
}

fn endings() -> impl Strategy<Value = String> {
    prop_oneof![
        scattered("PRpb", 5),
        scattered("PWppw", 4),
        scattered("PPBp", 3),
        scattered("PSppr", 6),
    ]
}

/// Plays the picked moves, leaving out any that would end the game.
fn play_on(board: &mut Board, picks: &[Index]) {
    for pick in picks {
        board.push(*pick.get(&board.legal_moves())).unwrap();
        if board.outcome().is_some() {
            board.pop();
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn incremental_and_fresh_evaluations_agree(
        board in scattered(MIDDLE_GAME, 8),
        strides in vec((strides(), prop::bool::weighted(0.6)), 80),
        form in 0..NETWORKS.len(),
    ) {
        let weights = &NETWORKS[form];
        for level in oihan_nn::Level::available() {
            let evaluator = NetworkEvaluator::new(weights.clone(), level);
            let mut walk = Walk::new(position_of(&board, "w"), evaluator);

            for (stride, is_evaluated) in &strides {
                walk.take(stride);
                if *is_evaluated {
                    prop_assert_eq!(walk.evaluate(), fresh(weights, &walk.position()));
                }
            }
        }
    }

    #[test]
    fn an_evaluator_may_be_given_any_position_at_any_ply(
        positions in vec(positions(), 6),
        form in 0..NETWORKS.len(),
    ) {
        let weights = &NETWORKS[form];
        let mut walk = Walk::new(Position::default(), weights.evaluator());

        for position in positions.into_iter().map(Position::from) {
            let score = walk.evaluator.evaluate(&Survey::of(position.clone()));
            prop_assert_eq!(score, fresh(weights, &position));
            walk.take(&Stride::Pass);
        }
    }

    #[test]
    fn evaluations_share_the_boards_symmetries(board in scattered(MIDDLE_GAME, 8)) {
        let original = position_of(&board, "w");
        let mirrored = position_of(&mirrored(&board), "w");
        let swapped = position_of(&with_colours_swapped(&board), "b");

        for twin in [&mirrored, &swapped] {
            for weights in NETWORKS.iter() {
                prop_assert_eq!(fresh(weights, twin), fresh(weights, &original));
            }
            prop_assert_eq!(by_hand(twin), by_hand(&original));
        }
        prop_assert_eq!(piece_planes(&swapped)?, piece_planes(&original)?);
    }

    #[test]
    fn the_networks_inputs_include_the_piece_planes(position in positions()) {
        let position = Position::from(position);
        let inputs = network::inputs(&position)?;
        let planes = piece_planes(&position)?;
        let (own, enemy) = planes.as_flattened().as_flattened().split_at(5 * 64);

        prop_assert_eq!(&inputs[..5 * 64], own);
        prop_assert_eq!(&inputs[7 * 64..12 * 64], enemy);
    }

    #[test]
    fn proofs_agree_with_exhaustive_search(
        ending in endings(),
        history in vec(any::<Index>(), 0..6),
        quiet_limit in 4..12u32,
    ) {
        let rules = DrawRules::new(Some(2), Some(quiet_limit)).unwrap();
        let mut board = Board::new(position_of(&ending, "w"), rules);
        play_on(&mut board, &history);

        let mover = board.position().turn();
        let fastest = (1..=3).find(|&moves| wins(&mut board, mover, 2 * moves - 1));

        let engine = Engine::new(EngineOptions::default().table_mb(1)).unwrap();
        match engine.prove(&board, 3, &Limits::new()).unwrap() {
            Proof::Win(line) => {
                prop_assert_eq!(fastest, Some(line.len().div_ceil(2) as u32));
                for mv in line {
                    board.push(mv).unwrap();
                }
                prop_assert_eq!(board.outcome().unwrap().winner, Some(mover));
            }
            proof => {
                prop_assert_eq!(proof, Proof::NoWin);
                prop_assert_eq!(fastest, None);
            }
        }
    }
}

#[test]
fn the_evaluator_follows_a_line_of_any_length() {
    let mut walk = Walk::new(Position::default(), Weights::default().evaluator());
    for mv in ["a2a3", "a7a6", "a3a2", "a6a7"].repeat(200) {
        walk.push(Some(mv.parse().unwrap()));
        assert_eq!(
            walk.evaluate(),
            fresh(&Weights::default(), &walk.position())
        );
    }
}

#[test]
fn forced_results_carry_their_distance() {
    let mut engine = Engine::default();
    let mut board: Board = WIN_IN_TWO.parse().unwrap();
    let limits = Limits::new().depth(12);

    let attack = engine.analyse(&board, &limits, 1).unwrap().remove(0);
    assert_eq!(attack.score.plies_to_win(), Some(3));
    assert_eq!(attack.wdl.win, 1.0);

    board.push(attack.first_move()).unwrap();
    let defence = engine.analyse(&board, &limits, 1).unwrap().remove(0);
    assert_eq!(defence.score.plies_to_loss(), Some(2));
}

#[test]
fn a_proof_that_runs_out_of_nodes_claims_nothing() {
    let proof = Engine::default().prove(&Board::default(), 20, &Limits::new().nodes(1000));
    assert_eq!(proof.unwrap(), Proof::Unknown);
}

#[test]
fn analysis_repeats_and_lists_distinct_lines() {
    let mut engine = Engine::default();
    let limits = Limits::new().depth(8);
    let lines = engine.analyse(&Board::default(), &limits, 20).unwrap();
    let again = engine.analyse(&Board::default(), &limits, 20).unwrap();

    assert_eq!(lines.len(), again.len());
    for (line, repeated) in lines.iter().zip(&again) {
        assert_eq!(line.pv, repeated.pv);
        assert_eq!(line.score, repeated.score);
        assert_eq!(line.nodes, repeated.nodes);
    }

    assert!(lines.is_sorted_by(|better, worse| better.score >= worse.score));
    let first_moves: HashSet<Move> = lines.iter().map(Line::first_move).collect();
    assert_eq!(first_moves.len(), 8);
}

#[test]
fn the_search_follows_a_custom_evaluation() {
    fn likes_a_pawn_on_g3(position: &Position) -> i32 {
        assert_eq!(position.outcome(), None);
        let on_g3 = position.piece_on("g3".parse().unwrap());
        let for_white = 200 * i32::from(on_g3 == Some((Colour::White, Piece::Pawn)));
        match position.turn() {
            Colour::White => for_white,
            Colour::Black => -for_white,
        }
    }

    for threads in [1, 2] {
        let options = EngineOptions::new(Evaluation::custom(likes_a_pawn_on_g3)).threads(threads);
        let mut engine = Engine::new(options).unwrap();

        let line = engine
            .play(&Board::default(), &Limits::new().depth(2))
            .unwrap();
        assert_eq!(line.first_move().to_string(), "g2g3");
        // 200 units are odds of e to 1.
        assert!((line.wdl.expectation() - 0.731).abs() < 0.001);

        // Results come from the rules, whatever the evaluation thinks.
        let line = engine
            .play(&WIN_IN_TWO.parse().unwrap(), &Limits::new().depth(8))
            .unwrap();
        assert_eq!(line.score.plies_to_win(), Some(3));
    }
}

#[test]
fn finished_games_and_bad_options_are_refused() {
    let over = "8/8/8/8/8/8/8/P7 w".parse().unwrap();
    let error = Engine::default()
        .analyse(&over, &Limits::new(), 1)
        .unwrap_err();
    assert_eq!(error.to_string(), "the game is over");

    assert!(Engine::new(EngineOptions::default().table_mb(1 << 30)).is_err());
    assert!(Level::new(0).is_err());
    assert!(Level::new(11).is_err());
}

#[test]
fn weights_are_small_and_round_trip_unless_damaged() {
    let bytes = Weights::default().to_bytes();
    assert!(bytes.len() < 1 << 20);
    assert!(Weights::from_bytes(&bytes).unwrap().to_bytes() == bytes);

    let error = Weights::from_bytes(&bytes[..1000]).unwrap_err();
    assert!(error.to_string().contains("damaged"), "{error}");
}
