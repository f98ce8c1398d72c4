//! Learning small games whose answers are known.

use std::sync::Mutex;

use oihan_learn::{Executor, Learnable, Model, Options, OwnEngine, learn};
use oihan_search::{DiceGame, FeatureSet, Features, Game, List, Outcome, Stop, WithDice};
use oihan_search::{Limits, alphabeta, expectiminimax, mcts, solve};

const START: u8 = 30;

/// Take one to three stones, and the last one wins. A multiple of four is lost.
#[derive(Clone)]
struct Stones {
    first_feature: usize,
}

const STONES: Stones = Stones { first_feature: 0 };

impl Game for Stones {
    type Position = u8;
    type Move = u8;

    fn moves(&self, &left: &u8, moves: &mut Vec<u8>) {
        moves.extend(1..=left.min(3));
    }

    fn play(&self, left: &u8, taken: u8) -> u8 {
        left - taken
    }

    fn outcome(&self, &left: &u8) -> Option<Outcome> {
        (left == 0).then_some(Outcome::Loss)
    }

    fn key(&self, &left: &u8) -> u64 {
        left.into()
    }
}

impl Features for Stones {
    fn features(&self, &left: &u8, features: &mut FeatureSet) {
        features.insert(self.first_feature + usize::from(left));
    }
}

/// The same, but a die of three sides says how many may be taken.
#[derive(Clone)]
struct DiceStones;

impl DiceGame for DiceStones {
    type Position = u8;
    type Roll = u8;
    type Move = u8;

    fn rolls(&self, _: &u8, rolls: &mut List<(u8, f64)>) {
        rolls.extend((1..=3).map(|roll| (roll, 1.0)));
    }

    fn moves(&self, &left: &u8, roll: u8, moves: &mut List<u8>) {
        moves.extend(1..=left.min(roll));
    }

    fn play(&self, left: &u8, taken: u8) -> u8 {
        left - taken
    }

    fn outcome(&self, &left: &u8) -> Option<Outcome> {
        (left == 0).then_some(Outcome::Loss)
    }

    fn key(&self, &left: &u8) -> u64 {
        left.into()
    }
}

impl Features<WithDice> for DiceStones {
    fn features(&self, &left: &u8, features: &mut FeatureSet) {
        features.insert(left.into());
    }
}

fn games(count: u64) -> Options {
    Options::default().games(count).threads(2)
}

fn stones_model(options: &Options) -> Model {
    learn(&STONES, &START, options, |_| {}).unwrap()
}

#[test]
fn each_driver_finds_the_winning_move_with_a_model() {
    let evaluator = stones_model(&games(4_000)).evaluator(STONES).unwrap();

    for left in (1..START).filter(|left| left % 4 != 0) {
        let mut shallow = alphabeta::Searcher::new(STONES, evaluator.clone(), Default::default());
        let report =
            (shallow.as_mut().unwrap()).search(&left, &[], &Limits::new().depth(1), |_| {});
        assert_eq!(report.unwrap().best_move(), left % 4, "{left}");

        let mut tree = mcts::Searcher::new(STONES, evaluator.clone(), Default::default()).unwrap();
        let report = tree.search(&left, &[], &Limits::new().nodes(10), |_| {});
        assert_eq!(report.unwrap().best_move(), left % 4, "{left}");
    }

    let mut solver = solve::Solver::new(STONES, evaluator, Default::default()).unwrap();
    let solved = solver.solve(&28, &[], &Limits::new(), |_| {}).unwrap();
    assert_eq!(solved.value(), Some(-1));
}

#[test]
fn values_with_dice_are_the_expected_outcomes() {
    let mut exact = vec![-1.0_f64];
    for left in 1..=8 {
        let best = |roll: usize| {
            (1..=left.min(roll))
                .map(|it| -exact[left - it])
                .fold(-1.0, f64::max)
        };
        exact.push((1..=3).map(best).sum::<f64>() / 3.0);
    }

    let model = learn(&DiceStones, &8, &games(6_000), |_| {}).unwrap();
    let evaluate = model.evaluator(DiceStones).unwrap().into_function();
    for left in 2..=8 {
        let error = evaluate(&left) - exact[usize::from(left)];
        assert!(error.abs() < 0.06, "{left}: {error}");
    }

    let searcher = expectiminimax::DiceSearcher::new(DiceStones, evaluate, Default::default());
    let report = searcher
        .unwrap()
        .search(&5, 3, &Limits::new().depth(0), |_| {});
    assert_eq!(report.unwrap().best_move(), 1);
}

/// Plays the tasks one by one, from their bytes.
struct Elsewhere(Learnable);

impl Executor for Elsewhere {
    fn tasks(&self) -> usize {
        5
    }

    fn run(&self, tasks: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, oihan_search::Error> {
        let perform = |task: &Vec<u8>| self.0.perform(task, &Stop::new()).unwrap();
        Ok(tasks.iter().map(perform).collect())
    }
}

#[test]
fn a_seed_gives_one_model_wherever_the_games_are_played() {
    let expected = stones_model(&games(500).threads(1));
    let elsewhere = Elsewhere(Learnable::new(STONES, START));

    assert_eq!(stones_model(&games(500).threads(3)), expected);
    assert_eq!(stones_model(&games(500).executor(elsewhere)), expected);
    assert_ne!(stones_model(&games(500).seed(1)), expected);
}

#[test]
fn a_stopped_run_is_finished_by_the_same_call_and_then_extended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stones.model");
    let options = games(2_000).file(&path);

    let stop = Stop::new();
    let stopped = learn(&STONES, &START, &options.clone().stop(&stop), |_| {
        stop.stop()
    })
    .unwrap();
    assert!(stopped.games() < 2_000);

    let played = |model: Model| model.curve().last().unwrap().games;
    assert_eq!(played(stones_model(&options)), 2_000);
    assert_eq!(played(stones_model(&options)), 4_000);
    assert_eq!(played(Model::load(&path).unwrap()), 4_000);
}

#[test]
fn a_model_refuses_another_game_and_other_features() {
    let model = stones_model(&games(50));
    let refusal = model.evaluator(DiceStones).err().unwrap().to_string();
    assert!(refusal.contains("for Stones, not DiceStones"), "{refusal}");

    let shifted = Stones { first_feature: 1 };
    let refusal = learn(&shifted, &START, &games(50).model(model), |_| {}).unwrap_err();
    assert!(refusal.to_string().contains("other features"), "{refusal}");
}

#[test]
fn a_feature_out_of_range_is_named() {
    let game = Stones {
        first_feature: 70_000,
    };
    let refusal = learn(&game, &START, &games(50), |_| {}).unwrap_err();
    assert!(refusal.to_string().contains("70030"), "{refusal}");
}

#[test]
fn a_damaged_file_is_refused() {
    let bytes = stones_model(&games(50)).to_bytes();
    assert!(Model::from_bytes(&bytes).is_ok());

    for place in (0..bytes.len()).step_by(97) {
        assert!(Model::from_bytes(&bytes[..place]).is_err());

        let mut changed = bytes.clone();
        changed[place] ^= 1;
        assert!(Model::from_bytes(&changed).is_err());
    }
}

/// Teaches that the odd numbers win, which the rules would never show.
#[derive(Default)]
struct OddTeacher {
    seeds: Mutex<Vec<u64>>,
}

impl OwnEngine<u8> for &'static OddTeacher {
    fn nodes(&self) -> u64 {
        100
    }

    fn self_play(&self, _: &Model, seed: u64) -> Vec<(u8, f32)> {
        self.seeds.lock().unwrap().push(seed);
        let value = |left: u8| f32::from(left % 2) - 0.5;
        (1..=START).map(|left| (left, value(left))).collect()
    }

    fn pair(&self, _: &Model, _: &Model, _: u64) -> u8 {
        2
    }
}

#[test]
fn a_games_own_engine_gives_the_lessons() {
    let teacher: &OddTeacher = Box::leak(Box::default());
    let model = Learnable::played_by(STONES, START, teacher).learn(&games(500), |_| {});

    let mut evaluator = model.unwrap().evaluator(STONES).unwrap();
    for left in 1..=START {
        assert_eq!(evaluator.value(&left).unwrap() > 0.0, left % 2 == 1);
    }

    let mut seeds = teacher.seeds.lock().unwrap();
    seeds.sort_unstable();
    seeds.dedup();
    assert_eq!(seeds.len(), 500);
}

/// Two heaps, of which one is taken from. Equal heaps are lost.
#[derive(Clone)]
struct Heaps {
    features: fn([u8; 2]) -> [usize; 2],
}

impl Game for Heaps {
    type Position = [u8; 2];
    type Move = [u8; 2];

    fn moves(&self, &[first, second]: &[u8; 2], moves: &mut Vec<[u8; 2]>) {
        moves.extend((0..first).map(|left| [left, second]));
        moves.extend((0..second).map(|left| [first, left]));
    }

    fn play(&self, _: &[u8; 2], heaps: [u8; 2]) -> [u8; 2] {
        heaps
    }

    fn outcome(&self, heaps: &[u8; 2]) -> Option<Outcome> {
        (*heaps == [0, 0]).then_some(Outcome::Loss)
    }

    fn key(&self, heaps: &[u8; 2]) -> u64 {
        u16::from_le_bytes(*heaps).into()
    }
}

impl Features for Heaps {
    fn features(&self, &heaps: &[u8; 2], features: &mut FeatureSet) {
        features.extend((self.features)(heaps));
    }

    fn symmetries(&self, &[first, second]: &[u8; 2], images: &mut Vec<[u8; 2]>) {
        images.push([second, first]);
    }
}

/// The values of each position that can be reached, and of its image.
fn heap_values(features: fn([u8; 2]) -> [usize; 2]) -> Vec<[f64; 2]> {
    let game = Heaps { features };
    let learnt = learn(&game, &[4, 6], &games(40_000), |_| {}).unwrap();
    let model = Model::from_bytes(&learnt.to_bytes()).unwrap();
    let mut evaluator = model.evaluator(game).unwrap();

    let mut values = Vec::new();
    for (first, second) in (1..=4).flat_map(|first| (0..=6).map(move |second| (first, second))) {
        let both = [[first, second], [second, first]].map(|it| evaluator.value(&it).unwrap());
        let is_right = both.iter().all(|&value| (value < 0.0) == (first == second));
        assert!(is_right, "{first}, {second}: {both:?}");
        values.push(both);
    }
    values
}

#[test]
fn images_that_move_the_features_about_are_worth_exactly_the_same() {
    // Only images have a first heap of more than four.
    let values = heap_values(|[first, second]| [first.into(), 10 + usize::from(second)]);
    assert!(values.iter().all(|[own, image]| own == image));
}

#[test]
fn other_images_are_learnt_as_positions_of_their_own() {
    let values = heap_values(|[first, second]| [first.into(), 20 + usize::from(first + second)]);
    assert!(values.iter().any(|[own, image]| own != image));
}
