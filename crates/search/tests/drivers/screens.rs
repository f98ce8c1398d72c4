//! Which of a model's screens each roll goes through.

use oihan_search::expectiminimax::{Game, Model, Options, Searcher, Selection};
use oihan_search::{Error, Limits, List};

/// An endless game with one roll and two choices. A state is the digits chosen so far.
struct Digits;

impl Game for Digits {
    type State = u32;
    type Roll = ();

    fn rolls(&self, _: &u32, rolls: &mut List<((), f64)>) {
        rolls.extend([((), 1.0)]);
    }

    fn choices(&self, chosen: &u32, (): &(), choices: &mut Vec<u32>) {
        choices.extend([10 * chosen + 1, 10 * chosen + 2]);
    }

    fn is_over(&self, _: &u32) -> bool {
        false
    }

    fn key(&self, &chosen: &u32) -> u64 {
        chosen.into()
    }
}

/// The usual screen keeps the digit 1, and that of the leaves keeps 2. A value is the state
/// itself, so a search's result spells out its line of play.
struct Speller;

impl Model<Digits> for Speller {
    type Value = f64;
    type Context = ();
    type Scratch = ();

    fn scratch(&self) {}

    fn other_side(&self, (): &()) {}

    fn context_key(&self, (): &()) -> u64 {
        0
    }

    fn evaluate(
        &self,
        (): &mut (),
        (): &(),
        states: &[u32],
        values: &mut Vec<f64>,
    ) -> Result<(), Error> {
        values.extend(states.iter().copied().map(f64::from));
        Ok(())
    }

    fn average(&self, (): &(), _: &u32, values: &[(f64, f64)]) -> f64 {
        values[0].0
    }

    fn back_up(&self, (): &(), value: f64, _: bool) -> f64 {
        value
    }

    fn rank(&self, (): &(), value: &f64) -> f64 {
        *value
    }

    fn screen(&self, (): &mut (), _: &u32, choices: &mut Vec<u32>) -> Result<(), Error> {
        choices.retain(|choice| choice % 10 == 1);
        Ok(())
    }

    fn screen_leaves(&self, (): &mut (), _: &u32, choices: &mut Vec<u32>) -> Result<(), Error> {
        choices.retain(|choice| choice % 10 == 2);
        Ok(())
    }
}

#[test]
fn only_the_last_of_several_rolls_is_screened_as_leaves() {
    let options = Options::default().selection(Selection::Greedy);
    let mut searcher = Searcher::new(Digits, Speller, options).unwrap();

    let lines = [1, 2, 3].map(|depth| {
        let limits = Limits::new().depth(depth);
        searcher.value(&(), &0, &limits, |_| {}).unwrap().result
    });
    assert_eq!(lines, [1.0, 12.0, 112.0]);
}
