//! The networks on each instruction set, and from each version of the weights file.

use std::sync::Arc;

use oihan_backgammon::{Board, DiceStream, Position};
use oihan_backgammon_engine::Weights;
use oihan_backgammon_engine::networks::{
    Class, Evaluator, INPUTS, Networks, Phase, Shortlist, VERSION_1_INPUTS, encode,
    possible_outcomes, results, softmax,
};
use oihan_nn::archive::Archive;
use oihan_nn::{Level, Mlp};

const SHORTLIST: Shortlist = Shortlist {
    most: 3,
    margin: 2.0,
};

/// It plays on for long enough to meet every class.
#[test]
fn networks_agree_exactly_on_every_instruction_set() {
    let networks = Arc::new(Networks::from_bytes(&Weights::default().to_bytes()).unwrap());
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
            assert_eq!(chances, expected_chances);
        }

        board = expected[0];
        if board.is_over() {
            board = Board::START;
        }
    }
    assert_eq!(unseen, []);
}

#[test]
fn networks_are_written_as_they_were_read() {
    let bytes = Weights::default().to_bytes();
    assert!(Networks::from_bytes(&bytes).unwrap().to_bytes() == bytes);
}

/// The equity that a file of version 1 gives, worked out plainly in its own floats.
fn equity_in_floats(archive: &Archive, board: &Board, phase: Phase) -> f32 {
    let name = if phase == Phase::Race {
        "race"
    } else {
        "contact"
    };
    let inputs = &encode(board, phase)[..VERSION_1_INPUTS];

    let mut values: Vec<f32> = inputs.iter().map(|&input| input.into()).collect();
    for layer in Mlp::read(archive, name, INPUTS).unwrap().layers {
        let mut sums = layer.biases().to_vec();
        for (input, value) in values.iter().enumerate() {
            for (sum, weight) in sums.iter_mut().zip(layer.row(input)) {
                *sum += value.max(0.0) * weight;
            }
        }
        values = sums;
    }

    let outcomes = softmax(&values, possible_outcomes(board, phase));
    let points = [1.0, 2.0, 3.0, -1.0, -2.0, -3.0];
    outcomes
        .iter()
        .zip(points)
        .map(|(chance, points)| chance * points)
        .sum()
}

#[test]
fn weights_of_version_1_keep_their_answers_and_their_checksum() {
    let path = "/../../tests/released/0.1.0/backgammon-weights.bin";
    let bytes = std::fs::read(env!("CARGO_MANIFEST_DIR").to_owned() + path).unwrap();
    let archive = Archive::from_bytes(&bytes, &Networks::FILE).unwrap();
    assert_eq!(archive.version(), 1);
    assert!(Weights::from_bytes(&bytes).unwrap().to_bytes() == bytes);

    let mut evaluator = Evaluator::new(Networks::from_bytes(&bytes).unwrap().into());
    let mut dice = DiceStream::new(1, 0);
    let mut board = Board::START;
    let mut races = 0;
    for _ in 0..600 {
        let (chances, phase) = evaluator.evaluate(&board);
        if matches!(phase, Phase::Bearoff | Phase::Over) {
            board = Board::START;
            continue;
        }
        let error = chances.equity() - equity_in_floats(&archive, &board, phase);
        assert!(error.abs() < 0.005, "{error} in {board:?}");
        races += u32::from(phase == Phase::Race);

        let mut choices = Vec::new();
        results(&board, dice.roll(), &mut choices);
        evaluator.screen(&board, &mut choices, SHORTLIST);
        board = choices[0];
    }
    assert!(races > 20);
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
