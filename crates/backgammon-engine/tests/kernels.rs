//! Both versions of the weights, on each instruction set.

use std::sync::Arc;

use oihan_backgammon::{Board, DiceStream, Position};
use oihan_backgammon_engine::networks::{
    Class, Evaluator, Networks, Phase, Shortlist, VERSION_1_INPUTS, encode, results,
};
use oihan_backgammon_engine::{Engine, EngineOptions, Settings, Weights};
use oihan_nn::Level;

const SHORTLIST: Shortlist = Shortlist {
    most: 3,
    margin: 2.0,
};

fn built_in() -> Networks {
    Networks::from_bytes(&Weights::default().to_bytes()).unwrap()
}

fn version_1() -> Networks {
    let built_in = built_in();
    let contact = built_in.to_floats(Class::Early);
    let race = built_in.to_floats(Class::Race);
    Networks::new(contact.value, race.value, contact.screen)
}

fn version_2() -> Networks {
    let built_in = built_in();
    Networks::quantise(|class| built_in.to_floats(class))
}

/// Plays on for long enough to meet every class, and checks that each instruction set's equities
/// are within `tolerance` of the portable one's.
fn check_agreement(networks: Networks, tolerance: f32) {
    let networks = Arc::new(networks);
    let mut evaluators: Vec<Evaluator> = Level::available()
        .into_iter()
        .map(|level| Evaluator::with_level(networks.clone(), level))
        .collect();
    let (portable, others) = evaluators.split_first_mut().unwrap();

    let mut dice = DiceStream::new(1, 0);
    let mut board = Board::START;
    let mut unseen = Class::ALL.to_vec();
    for _ in 0..1000 {
        let mut all = Vec::new();
        results(&board, dice.roll(), &mut all);
        let mut expected = all.clone();
        portable.screen(&board, &mut expected, SHORTLIST);
        let (expected_chances, phase) = portable.evaluate(&board);
        unseen.retain(|&class| class != Class::of(&board, phase));

        for other in others.iter_mut() {
            let mut shortlist = all.clone();
            other.screen(&board, &mut shortlist, SHORTLIST);
            assert_eq!(shortlist, expected);

            let (chances, _) = other.evaluate(&board);
            assert!((chances.equity() - expected_chances.equity()).abs() <= tolerance);
        }

        board = expected[0];
        if board.is_over() {
            board = Board::START;
        }
    }
    assert_eq!(unseen, []);
}

#[test]
fn integers_agree_exactly_on_every_instruction_set() {
    check_agreement(version_2(), 0.0);
}

/// Without fused multiply-adds the later layers round differently.
#[test]
fn floats_agree_closely_on_every_instruction_set() {
    check_agreement(version_1(), 2e-3);
}

#[test]
fn each_version_is_written_as_it_was_read() {
    for (version, networks) in [(1, version_1()), (2, version_2())] {
        let bytes = networks.to_bytes();
        let read = Networks::from_bytes(&bytes).unwrap();

        assert_eq!(read.version(), version);
        assert!(read.to_bytes() == bytes);
    }
}

#[test]
fn version_1_keeps_its_wider_search() {
    const MOST_PLAYS_OF_VERSION_2: usize = 8;

    let many_close_plays = Position::default().with_dice(Some("22".parse().unwrap()));
    let searched_plays = |networks: Networks| {
        let weights = Weights::from_bytes(&networks.to_bytes()).unwrap();
        let mut engine = Engine::new(EngineOptions::default().weights(weights)).unwrap();
        let ranking = engine
            .analyse(&many_close_plays, &Settings::plies(1))
            .unwrap();
        ranking
            .iter()
            .filter(|ranked| ranked.evaluation.plies == 1)
            .count()
    };

    assert!(searched_plays(version_1()) > MOST_PLAYS_OF_VERSION_2);
    assert!(searched_plays(version_2()) <= MOST_PLAYS_OF_VERSION_2);
}

#[test]
fn a_wall_is_described_for_the_player_who_has_it() {
    // A full prime from the 14 to the 19 point, with three spares and an enemy at its edge.
    let position: Position = "XGID=-------------aBBBCCC---gg-:1:1:1:00:0:0:0:0:10"
        .parse()
        .unwrap();
    let wall = [36, 13, 1, 1, 0, 3, 3];
    let none = [0; 7];

    let board = position.board();
    for (board, expected) in [(*board, [wall, none]), (board.flipped(), [none, wall])] {
        let inputs = encode(&board, Phase::Contact);
        assert!(inputs[VERSION_1_INPUTS..].starts_with(expected.as_flattened()));
    }
}
