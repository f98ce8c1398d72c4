use oihan_games::connect_four::Position as Grid;
use oihan_games::ur::{Position as Race, Ur};
use oihan_search::{CheckOptions, DiceGame, FlawKind, Game, List, Outcome, check, check_dice};

use crate::stones::{Mistake, Stones, heap};
use crate::{EXPERT, PLAIN};

#[test]
fn each_mistake_is_found_and_named() {
    let cases = [
        (Mistake::KeyWithoutSide, FlawKind::SharedKey, "key"),
        (Mistake::KeyThatChanges, FlawKind::Unstable, "key"),
        (Mistake::MoveTwice, FlawKind::Moves, "moves"),
        (Mistake::ScoreTooLarge, FlawKind::Score, "max_score"),
        (
            Mistake::ScoreForTheWrongSide,
            FlawKind::Score,
            "final_score",
        ),
        (Mistake::ThirdPlayer, FlawKind::Player, "player"),
        (Mistake::FalseBounds, FlawKind::Knowledge, "bounds"),
        (Mistake::IllegalNoisyMove, FlawKind::Hint, "noisy_moves"),
        (
            Mistake::IllegalSensibleMove,
            FlawKind::Hint,
            "sensible_moves",
        ),
    ];

    for (mistake, kind, method) in cases {
        let flaw = check(&Stones::with(mistake), &heap(12), &CheckOptions::default()).unwrap_err();
        assert_eq!(flaw.kind, kind, "{mistake:?}");
        assert!(flaw.to_string().contains(method), "{flaw}");
    }
}

#[test]
fn a_shared_key_comes_with_the_lines_to_both_positions() {
    let game = Stones::with(Mistake::KeyWithoutSide);
    let flaw = check(&game, &heap(12), &CheckOptions::default()).unwrap_err();

    let end_of = |line: &[u64]| line.iter().fold(heap(12), |heap, &mv| game.play(&heap, mv));
    let one = end_of(&flaw.line);
    let other = end_of(&flaw.other_line.unwrap());
    assert_eq!(one.left, other.left);
    assert_ne!(one.player, other.player);
}

#[test]
fn the_examples_pass() {
    let options = CheckOptions::default().games(30).nearby(3000);

    let plain = check(&PLAIN, &Grid::default(), &options).unwrap();
    assert_eq!(plain.wins + plain.losses + plain.draws, 30);
    assert_eq!(check(&EXPERT, &Grid::default(), &options).unwrap(), plain);
    assert_eq!(
        check_dice(&Ur::default(), &Race::default(), &options)
            .unwrap()
            .unfinished,
        0
    );
}

/// A race to 5, whose rolls have these weights and in which a 0 has no move.
struct Blocked {
    weights: [f64; 2],
}

impl DiceGame for Blocked {
    type Position = u8;
    type Roll = u8;
    type Move = u8;

    fn rolls(&self, _: &u8, rolls: &mut List<(u8, f64)>) {
        rolls.extend((0..).zip(self.weights));
    }

    fn moves(&self, _: &u8, roll: u8, moves: &mut List<u8>) {
        moves.extend(1..=roll);
    }

    fn play(&self, done: &u8, step: u8) -> u8 {
        done + step
    }

    fn outcome(&self, &done: &u8) -> Option<Outcome> {
        (done == 5).then_some(Outcome::Loss)
    }

    fn key(&self, &done: &u8) -> u64 {
        done.into()
    }
}

#[test]
fn broken_dice_are_found_by_the_check_and_refused_by_the_drivers() {
    use oihan_search::{Error, Limits, expectiminimax, mcts};

    for (weights, kind) in [
        ([1.0, 1.0], FlawKind::Moves),
        ([-1.0, 1.0], FlawKind::Rolls),
    ] {
        let flaw = check_dice(&Blocked { weights }, &0, &CheckOptions::default()).unwrap_err();
        assert_eq!(flaw.kind, kind);
        let expected = Some(Error::BrokenGame(flaw.detail));

        let options = expectiminimax::Options::default();
        let exact = expectiminimax::DiceSearcher::new(Blocked { weights }, |_| 0.0, options);
        assert_eq!(
            exact.unwrap().search(&0, 1, &Limits::new(), |_| {}).err(),
            expected
        );

        let options = mcts::Options::default();
        let sampling = mcts::DiceSearcher::new(Blocked { weights }, mcts::Playouts, options);
        assert_eq!(
            sampling
                .unwrap()
                .search(&0, 1, &Limits::new(), |_| {})
                .err(),
            expected
        );
    }
}
