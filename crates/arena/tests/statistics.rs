//! The intervals and the sequential test, by simulation.

use oihan_arena::stats::{Hypothesis, Pentanomial, Sample, Sprt, expected_score};
use oihan_arena::{Entrant, Game, Plan, Seats, Tournament, Verdict};
use oihan_search::Stop;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A pair's points at this Elo difference. The opening favours one colour, which ties the two games together.
fn pair(rng: &mut impl Rng, elo: f64) -> f64 {
    let score = expected_score(elo);
    let room = score.min(1.0 - score);
    let bias = rng.random_range(-0.6..0.6) * room;
    [bias, -bias]
        .map(|bias| {
            let draw = rng.random::<f64>();
            if draw < score + bias - 0.3 * room {
                1.0
            } else {
                0.5 * f64::from(draw < score + bias + 0.3 * room)
            }
        })
        .iter()
        .sum()
}

#[test]
fn elo_intervals_cover() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (elo, pairs) in [
        (0.0, 10),
        (0.0, 300),
        (60.0, 50),
        (-200.0, 100),
        (600.0, 200),
    ] {
        let covers = |_: &u32| {
            let mut counts = Pentanomial::default();
            (0..pairs).for_each(|_| counts.add(pair(&mut rng, elo)));
            (counts.score().to_elo().low..=counts.score().to_elo().high).contains(&elo)
        };
        let share = (0..3000).filter(covers).count() as f64 / 3000.0;
        assert!(
            (0.935..0.985).contains(&share),
            "{elo} Elo, {pairs} pairs: {share}"
        );
    }
}

#[test]
fn points_intervals_cover() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for size in [6, 200] {
        let covers = |_: &u32| {
            let mut sample = Sample::default();
            (0..size).for_each(|_| {
                sample.add(0.1 + (0..4).map(|_| rng.random_range(-1.0..1.0)).sum::<f64>())
            });
            sample
                .interval()
                .is_some_and(|interval| (interval.low..=interval.high).contains(&0.1))
        };
        assert!((2805..2895).contains(&(0..3000).filter(covers).count()));
    }
}

#[test]
fn the_sprt_errs_as_often_as_stated() {
    let (mut rng, test) = (
        Xoshiro256PlusPlus::seed_from_u64(3),
        Sprt::new(0.0, 25.0, 0.05, 0.1).unwrap(),
    );
    for (elo, wrong, stated) in [(0.0, Hypothesis::H1, 0.05), (25.0, Hypothesis::H0, 0.1)] {
        let errs = |_: &u32| {
            let mut counts = Pentanomial::default();
            while test.state(&counts).accepted.is_none() {
                counts.add(pair(&mut rng, elo));
            }
            test.state(&counts).accepted == Some(wrong)
        };
        let share = (0..2000).filter(errs).count() as f64 / 2000.0;
        assert!(
            (0.65 * stated..1.2 * stated).contains(&share),
            "{share} for {stated}"
        );
    }
}

/// Each player names its rating, and the referee draws the result.
struct Lottery;

impl Game for Lottery {
    type View = ();
    type Action = f64;
    type Scratch = ();

    fn description(&self) -> String {
        "a lottery".into()
    }

    fn play(&self, (): &mut (), seed: u64, pair: u64, seats: &mut Seats<Self>) -> Verdict {
        let [first, second] = [0, 1].map(|seat| seats.ask(seat, &()).unwrap().0);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(
            seed << 48 ^ pair << 24 ^ (1000.0 * first + second) as u64,
        );
        Verdict::finished(
            Some(usize::from(
                !rng.random_bool(expected_score(first - second)),
            )),
            "drawn by lot",
        )
    }
}

#[test]
fn rating_intervals_cover() {
    let mut covered = 0;
    for seed in 0..150 {
        let players = [0.0, 100.0, 320.0].map(|rating: f64| {
            Entrant::new(&rating.to_string(), move || Ok(move |(): &()| Ok(rating)))
        });
        let mut plan = Plan::pairs(60);
        plan.seed = seed;
        let tournament = Tournament::new(Lottery, players.into(), plan).unwrap();
        let mut results = tournament.results();
        tournament.run(&mut results, &Stop::new(), |_| {}).unwrap();
        covered += results
            .ratings()
            .iter()
            .filter(|rating| {
                (rating.elo + 140.0 - rating.name.parse::<f64>().unwrap()).abs() <= rating.margin
            })
            .count();
    }
    assert!((414..=444).contains(&covered), "{covered} of 450");
}
