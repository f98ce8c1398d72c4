//! Baso Xake as any game.

use oihan_baso::variant::Variant;
use oihan_baso::{Board, DrawRules};
use oihan_baso_engine::any::{from_any, game, to_any};
use oihan_baso_engine::{Engine, EngineOptions, Evaluation};
use oihan_search::any::{AnyGame, Driver};
use oihan_search::{Error, Limits};

const SMALL: &str = "rwbwr/ppppp/5/5/PPPPP/RWBWR w 0 1 B=2";

fn game_of(variant: &Variant) -> AnyGame {
    game(variant, DrawRules::default(), EngineOptions::default())
}

fn played(transcript: &str) -> Board {
    Board::from_transcript(transcript, DrawRules::default()).unwrap()
}

#[test]
fn it_has_its_names_and_sorted_moves() {
    let usual = game_of(Variant::usual());
    assert_eq!(usual.name(), "Baso Xake");
    assert_eq!(usual.player_names(), ["White", "Black"]);
    assert_eq!(
        game_of(&SMALL.parse().unwrap()).name(),
        format!("Baso Xake: {SMALL}")
    );

    let state = usual.parse_position("7p/8/8/8/8/8/8/PB6 w").unwrap();
    let words = (0..state.actions()).map(|action| state.write(action));
    assert_eq!(Vec::from_iter(words), ["b1c1", "a1a2", "b1b2"]);
}

#[test]
fn games_end_as_the_boards_do_and_convert_both_ways() {
    for transcript in [
        "8/8/8/4p3/4P3/8/8/8 w moves e4e5",
        "7p/8/8/8/4P3/8/8/8 w moves e4e5w",
        "7p/8/8/8/8/8/b7/P1b5 b 99 moves c1b1",
        "7p/8/8/8/8/8/8/P7 w 99 moves a1a2",
        &"a2a3 a7a6 a3a2 a6a7 ".repeat(2),
        &format!("variant {SMALL} startpos moves a2a3"),
    ] {
        let own = played(transcript);
        let board = to_any(&game_of(own.variant()), &own).unwrap();
        assert_eq!(board.transcript(), own.transcript_in_variant());

        let ending = board.ending().map(|end| (end.winner(), end.reason));
        let seat = |colour| colour as usize;
        let expected = own
            .outcome()
            .map(|end| (end.winner.map(seat), end.reason.to_string()));
        assert_eq!(ending, expected, "{transcript}");
        assert_eq!(from_any(&board, own.rules()), Ok(own));
    }
}

#[test]
fn what_does_not_fit_is_refused_with_its_reason() {
    let usual = game_of(Variant::usual());
    let error = usual.board().push_word("E2-E4").unwrap_err();
    assert!(
        error.to_string().contains("a pawn takes one step"),
        "{error}"
    );

    let small: Variant = SMALL.parse().unwrap();
    assert!(to_any(&usual, &Board::of(&small)).is_err());
    assert!(usual.engine(Driver::Mcts(Default::default())).is_err());

    let for_the_usual_game = EngineOptions::new(Evaluation::custom(|_| 0));
    let mismatched = game(&small, DrawRules::default(), for_the_usual_game);
    assert!(mismatched.engine(Driver::default()).is_err());
}

#[test]
fn the_best_driver_is_the_engine() {
    let limits = Limits::new().depth(5);
    for transcript in [
        "e2e3 e7e6",
        "8/8/8/8/5p2/8/2P5/8 w",
        &format!("variant {SMALL} startpos moves a2a3"),
    ] {
        let own = played(transcript);
        let expected = Engine::default().analyse(&own, &limits, 2).unwrap();

        let game = game_of(own.variant());
        let board = to_any(&game, &own).unwrap();
        let mut engine = game.engine(Driver::default()).unwrap();
        let analysis = engine.think(&board, &limits, 2, &mut |_| Ok(())).unwrap();

        assert_eq!(analysis.nodes, expected[0].nodes);
        assert_eq!(analysis.lines.len(), 2);
        for (line, own_line) in analysis.lines.iter().zip(&expected) {
            assert_eq!(line.pv, board.state().actions_of(&own_line.pv));
            assert_eq!(line.score, own_line.score);
            assert_eq!(line.expectation, Some(own_line.wdl.expectation()));
        }
    }
}

#[test]
fn an_error_of_the_progress_callback_ends_the_search() {
    let game = game_of(Variant::usual());
    let mut engine = game.engine(Driver::default()).unwrap();

    let mut refuse = |_: &_| Err(Error::Interrupted);
    let found = engine.think(&game.board(), &Limits::new(), 1, &mut refuse);
    assert_eq!(found, Err(Error::Interrupted));
}
