//! Backgammon as an ordinary game with dice.

use oihan_backgammon::DiceStream;
use oihan_backgammon_engine::cubeless::{self, Cubeless, Position};
use oihan_backgammon_engine::{Engine, Settings};
use oihan_search::any::Driver;
use oihan_search::expectiminimax::DiceSearcher;
use oihan_search::{DiceGame, Limits, List, Notation};

#[test]
fn only_the_opening_roll_has_no_doubles() {
    let throws = |position: Position| {
        let mut rolls = List::new();
        Cubeless.rolls(&position, &mut rolls);
        rolls.iter().map(|(_, ways)| ways).sum::<f64>()
    };

    assert_eq!(throws(Position::START), 30.0);
    assert_eq!(throws(oihan_backgammon::Position::default().into()), 36.0);
}

#[test]
fn gammons_count_and_every_move_and_position_reads_back() {
    let game = cubeless::game();
    let mut random = DiceStream::new(1, 0);
    let mut scores = Vec::new();

    for _ in 0..30 {
        let mut state = game.start().clone();
        while state.final_score().is_none() {
            let action = random.below(state.actions() as u64) as usize;
            let word = state.write(action);
            assert!(!word.contains(' '));
            assert_eq!(state.parse(&word), Ok(action));

            state = state.after(action);
            let position = state.position::<Position>().unwrap();
            let text = Cubeless.write_position(position);
            assert_eq!(Cubeless.parse_position(&text), Ok(*position));
        }
        scores.extend(state.final_score());
    }

    scores.sort_unstable();
    scores.dedup();
    assert_eq!(scores, [-3, -2, -1]);
}

#[test]
fn expectiminimax_agrees_with_the_engine() {
    let start = oihan_backgammon::Position::default();
    let settings = Settings::plies(1).cubeful(false);
    let expected = Engine::default().evaluate(&start, &settings).unwrap();

    let mut searcher = DiceSearcher::new(Cubeless, cubeless::evaluate, Default::default()).unwrap();
    let found = searcher.value(&start.into(), &Limits::new().depth(1), |_| {});
    assert!((found.unwrap().result - expected.equity).abs() < 0.002);
}

#[test]
fn mcts_finds_the_play_that_wins() {
    // With 6-1, only 6/off 1/off ends the game before the opponent does.
    let position = "XGID=-A----A-----------------a-:0:0:1:00:0:0:0:0:10";
    let game = cubeless::game();
    let mut board = game.board_at(game.parse_position(position).unwrap());
    board.push_word("61").unwrap();
    assert!(board.state().actions() > 1);

    let mut engine = game.engine(Driver::Mcts(Default::default())).unwrap();
    let analysis = engine.think(&board, &Limits::new().nodes(200), 1, &mut |_| Ok(()));
    let best = analysis.unwrap().lines[0].pv[0];
    assert_eq!(board.state().write(best), "6/off,1/off");
}
