//! The engine for any variant: playing, proving and learning.

use oihan_baso::variant::Variant;
use oihan_baso::{Board, Colour, DrawRules, Piece};
use oihan_baso_engine::variant::{LearnOptions, Weights, learn};
use oihan_baso_engine::{Engine, EngineOptions, Evaluation, Proof};
use oihan_search::{Limits, Stop};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

const SMALL: &str = "rwbwr/ppppp/5/5/PPPPP/RWBWR w B=2";
const LARGE: &str =
    "srwwbbbwwrs/ppppppppppp/11/11/11/11/11/11/11/PPPPPPPPPPP/SRWWBBBWWRS w S=6 P=2";

fn variant(text: &str) -> Variant {
    text.parse().unwrap()
}

fn engine(evaluation: Evaluation) -> Engine {
    Engine::new(EngineOptions::new(evaluation).table_mb(1)).unwrap()
}

/// The winner of a game from a random opening. A player with no engine moves at random.
fn winner(variant: &Variant, seed: u64, mut players: [Option<&mut Engine>; 2]) -> Option<Colour> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut board = Board::of(variant);

    while board.outcome().is_none() {
        let mv = match &mut players[board.position().turn() as usize] {
            Some(engine) if board.moves().len() >= 4 => {
                let line = engine.play(&board, &Limits::new().nodes(300));
                line.unwrap().first_move()
            }
            _ => *board.legal_moves().choose(&mut rng).unwrap(),
        };
        board.push(mv).unwrap();
    }
    board.outcome().unwrap().winner
}

#[test]
fn untrained_it_beats_random_play_on_any_board() {
    let mut engine = engine(Evaluation::default());
    for text in [SMALL, LARGE, "pspp/4/4/PPSP w S=SPB", "usual P=20"] {
        let variant = variant(text);
        let as_white = winner(&variant, 1, [Some(&mut engine), None]);
        let as_black = winner(&variant, 2, [None, Some(&mut engine)]);
        assert_eq!([as_white, as_black], Colour::ALL.map(Some), "{text}");
    }
}

#[test]
fn a_board_full_of_even_trades_is_searched_past_its_first_move() {
    let mut engine = engine(Evaluation::default());
    for text in [
        "usual P=20",
        "usual P=20 S=20 R=20 W=20 B=20",
        "srwwbbbwwrs/ppppppppppp/11/11/11/11/11/11/11/PPPPPPPPPPP/SRWWBBBWWRS w P=20 S=20 B=20",
        "pPpPpPpPpPp/11/PpPpPpPpPpP/11/pPpPpPpPpPp/11/PpPpPpPpPpP w P=9",
    ] {
        let board = Board::of(&variant(text));
        let limits = Limits::new().depth(2).nodes(100_000);

        let lines = engine.analyse(&board, &limits, 3).unwrap();
        assert!(lines.iter().all(|line| line.depth == 2), "{text}");
    }
}

#[test]
fn learning_beats_the_guess() {
    let variant = variant(SMALL);
    let weights = learn(&variant, &LearnOptions::default().games(1_500), |_| {}).unwrap();
    let [bear, pawn] = [Piece::Bear, Piece::Pawn].map(|piece| weights.value(piece));
    assert!(bear > pawn, "{bear} {pawn}");

    let mut trained = engine(Evaluation::Variant(weights));
    let mut untrained = engine(Evaluation::default());
    let mut lead = 0;
    for seed in 0..40 {
        let sign = |winner: Option<Colour>| winner.map_or(0, |colour| 1 - 2 * colour as i32);
        lead += sign(winner(
            &variant,
            seed,
            [Some(&mut trained), Some(&mut untrained)],
        ));
        lead -= sign(winner(
            &variant,
            seed,
            [Some(&mut untrained), Some(&mut trained)],
        ));
    }
    assert!(lead >= 20, "{lead}");
}

#[test]
fn a_seed_gives_the_same_weights_on_any_number_of_threads() {
    let checksum = |threads, seed| {
        let options = LearnOptions::default()
            .games(40)
            .threads(threads)
            .seed(seed);
        learn(&variant(SMALL), &options, |_| {}).unwrap().checksum()
    };
    assert_eq!(checksum(1, 7), checksum(3, 7));
    assert_ne!(checksum(1, 7), checksum(1, 8));
}

#[test]
fn learning_stops_and_goes_on() {
    let variant = variant(SMALL);
    let stop = Stop::new();
    let mut reports = 0;
    let stopped = learn(&variant, &LearnOptions::default().stop(&stop), |_| {
        reports += 1;
        stop.stop();
    });
    assert_eq!(reports, 1);

    let options = LearnOptions::default().games(1).start(stopped.unwrap());
    assert!(learn(&variant, &options, |_| {}).is_ok());
    let error = learn(Variant::usual(), &options, |_| {}).unwrap_err();
    assert!(
        error.to_string().contains("were made for rwbwr/"),
        "{error}"
    );
}

#[test]
fn saved_weights_judge_as_they_did() {
    let variant = variant(SMALL);
    let weights = learn(&variant, &LearnOptions::default().games(8), |_| {}).unwrap();
    let loaded = Evaluation::from_bytes(&weights.to_bytes()).unwrap();

    let board = Board::from_transcript_in(&variant, "a2a3", DrawRules::default()).unwrap();
    let analyse = |evaluation| {
        let mut lines = engine(evaluation).analyse(&board, &Limits::new().depth(5), 1);
        let line = lines.as_mut().unwrap().swap_remove(0);
        (line.pv, line.score, line.wdl)
    };
    assert_eq!(analyse(loaded), analyse(Evaluation::Variant(weights)));
}

#[test]
fn a_users_evaluation_is_never_replaced_in_silence() {
    let board = Board::of(&variant(SMALL));
    let for_another = Evaluation::Variant(Weights::untrained(&variant(LARGE)));

    for evaluation in [for_another, Evaluation::custom(|_| 0)] {
        let error = engine(evaluation).evaluate(&board).unwrap_err();
        assert!(
            error
                .to_string()
                .contains("cannot judge the variant rwbwr/"),
            "{error}"
        );
    }
}

#[test]
fn an_engine_comes_back_from_a_variant_to_the_usual_game() {
    let limits = Limits::new().depth(6);
    let mut used = Engine::default();
    used.play(&Board::of(&variant(SMALL)), &limits).unwrap();

    let line = used.play(&Board::default(), &limits).unwrap();
    let mut fresh = Engine::default();
    let expected = fresh.play(&Board::default(), &limits).unwrap();
    assert_eq!((line.score, line.nodes), (expected.score, expected.nodes));
}

#[test]
fn proofs_follow_the_variants_rules() {
    let prove = |text: &str| {
        let board = Board::of(&variant(text));
        Engine::default().prove(&board, 1, &Limits::new()).unwrap()
    };
    let tall = "p3/4/4/4/4/4/4/4/4/4/B2P w";

    assert_eq!(prove(&format!("{tall} B=9")), Proof::NoWin);
    assert_eq!(
        prove(&format!("{tall} B=10")),
        Proof::Win(vec!["a1a11".parse().unwrap()])
    );
}

#[test]
fn the_usual_games_arrays_and_survey_refuse_a_variant() {
    use oihan_baso_engine::{Survey, network, piece_planes};

    for text in ["p9/10/10/10/10/10/10/10/10/P8W b", "bear-hunt"] {
        let position = text.parse::<Variant>().unwrap().start();
        let errors = [
            piece_planes(&position).unwrap_err(),
            network::inputs(&position).unwrap_err(),
            Survey::try_of(position).unwrap_err(),
        ];

        for error in errors {
            assert!(error.to_string().contains("only the usual game"), "{error}");
        }
    }
}

#[test]
#[should_panic(expected = "only the usual game")]
fn a_variants_survey_is_never_taken_for_a_finished_game() {
    let variant: Variant = "bear-hunt".parse().unwrap();
    oihan_baso_engine::Survey::of(variant.start());
}
