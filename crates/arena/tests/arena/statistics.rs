//! The intervals and the sequential test, against published figures and by simulation.

use oihan_arena::stats::{Hypothesis, Pentanomial, Sample, Sprt, expected_score};
use oihan_arena::{Entrant, Game, Plan, Seats, Verdict};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::run;

/// Two players, this far apart, who draw this share of the games that the gap leaves room for.
#[derive(Clone, Copy, Debug)]
struct Rivals {
    elo: f64,
    drawishness: f64,
}

impl Rivals {
    fn new(elo: f64) -> Rivals {
        Rivals {
            elo,
            drawishness: 0.3,
        }
    }

    /// A pair's points. The opening favours one colour, which ties the two games together.
    fn pair(self, rng: &mut impl Rng) -> f64 {
        let score = expected_score(self.elo);
        let room = score.min(1.0 - score);
        let half_draws = self.drawishness * room;
        let bias = rng.random_range(-0.85..0.85) * (room - half_draws);

        let game = |score: f64| match rng.random::<f64>() {
            lot if lot < score - half_draws => 1.0,
            lot if lot < score + half_draws => 0.5,
            _ => 0.0,
        };
        [score + bias, score - bias].map(game).iter().sum()
    }

    fn play(self, pairs: u32, rng: &mut impl Rng) -> Pentanomial {
        let mut counts = Pentanomial::default();
        for _ in 0..pairs {
            counts.add(self.pair(rng));
        }
        counts
    }

    fn verdict_of(self, test: Sprt, rng: &mut impl Rng) -> Hypothesis {
        let mut counts = Pentanomial::default();
        loop {
            counts.add(self.pair(rng));
            if let Some(accepted) = test.state(&counts).accepted {
                return accepted;
            }
        }
    }
}

fn share_of(trials: u32, mut happens: impl FnMut(&mut Xoshiro256PlusPlus) -> bool) -> f64 {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..trials).filter(|_| happens(&mut rng)).count() as f64 / f64::from(trials)
}

#[test]
fn elo_intervals_cover() {
    for (elo, pairs) in [
        (0.0, 10),
        (0.0, 300),
        (60.0, 50),
        (-200.0, 100),
        (600.0, 200),
    ] {
        let share = share_of(3000, |rng| {
            let interval = Rivals::new(elo).play(pairs, rng).score().to_elo();
            (interval.low..=interval.high).contains(&elo)
        });
        assert!((0.935..0.985).contains(&share), "{elo} Elo: {share}");
    }
}

#[test]
fn normalised_elo_intervals_cover() {
    for (elo, pairs) in [(0.0, 20), (30.0, 200), (200.0, 100)] {
        let rivals = Rivals::new(elo);
        let many = rivals.play(200_000, &mut Xoshiro256PlusPlus::seed_from_u64(2));
        let truth = many.normalised_elo().mean;

        let share = share_of(2000, |rng| {
            let interval = rivals.play(pairs, rng).normalised_elo();
            (interval.low..=interval.high).contains(&truth)
        });
        assert!((0.935..0.985).contains(&share), "{elo} Elo: {share}");
    }
}

#[test]
fn points_intervals_cover() {
    for size in [6, 200] {
        let share = share_of(2000, |rng| {
            let mut sample = Sample::default();
            for _ in 0..size {
                sample.add((0..4).map(|_| rng.random_range(-1.0..1.0)).sum());
            }

            let interval = sample.interval().unwrap();
            (interval.low..=interval.high).contains(&0.0)
        });
        assert!((0.935..0.965).contains(&share), "{size} values: {share}");
    }
}

#[test]
fn superiority_agrees_with_the_interval() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);

    for _ in 0..2000 {
        let score = Pentanomial([2, 2, 4, 6, 12].map(|most| rng.random_range(0..most))).score();
        assert_eq!(
            score.chance_above(0.5) > 0.975,
            score.low > 0.5,
            "{score:?}"
        );
    }

    let eight_nil = Pentanomial([0, 0, 0, 0, 4]).score();
    assert!(eight_nil.low < 0.5 && eight_nil.chance_above(0.5) < 0.975);
}

#[test]
fn normalised_elo_agrees_with_the_score_about_who_leads() {
    for won in 0..60 {
        for mut counts in [[0, 0, 0, 0, won], [1, 0, 0, 0, won], [0, 0, 30, won, 0]] {
            for _ in 0..2 {
                let score = Pentanomial(counts).score();
                let elo = Pentanomial(counts).normalised_elo();

                assert!(elo.low <= elo.mean && elo.mean <= elo.high, "{counts:?}");
                assert_eq!(elo.low > 0.0, score.low > 0.5, "{counts:?}");
                assert_eq!(elo.high < 0.0, score.high < 0.5, "{counts:?}");
                counts.reverse();
            }
        }
    }
}

#[test]
fn lopsided_results_get_the_figures_that_fastchess_gives() {
    let logistic = Sprt::new(0.0, 10.0, 0.05, 0.05).unwrap();
    let llr = logistic.state(&Pentanomial([0, 0, 0, 0, 14])).llr;
    assert!((llr - 0.40).abs() < 0.005, "{llr}");

    // It printed `nElo: 1056.68` and `LLR: 2.96` for these pairs, with bounds of 0 and 20.
    let counts = Pentanomial([0, 0, 2, 0, 37]);
    let normalised = Sprt::new(0.0, 20.0, 0.05, 0.05).unwrap().normalised();
    let llr = normalised.unwrap().state(&counts).llr;
    assert!((llr - 2.96).abs() < 0.005, "{llr}");
    assert!((counts.normalised_elo().mean - 1056.68).abs() < 0.005);
}

#[test]
fn the_likelihood_ratio_is_finite_and_symmetric_at_the_extremes() {
    let logistic = Sprt::new(-1000.0, 1000.0, 0.05, 0.05).unwrap();
    let normalised = Sprt::new(-100.0, 100.0, 0.05, 0.05).unwrap().normalised();
    let sizes = [0, 1, 1_000_000];

    for test in [logistic, normalised.unwrap()] {
        for code in 0..sizes.len().pow(5) {
            let digit = |place: usize| sizes[code / sizes.len().pow(place as u32) % sizes.len()];
            let mut counts = Pentanomial(std::array::from_fn(digit));
            let llr = test.state(&counts).llr;

            counts.0.reverse();
            let mirrored = test.state(&counts).llr;
            assert!(
                (llr + mirrored).abs() <= 1e-3 * (1.0 + llr.abs()),
                "{counts:?}"
            );
        }
    }
}

#[test]
fn the_sprt_errs_as_often_as_stated() {
    const ALPHA: f64 = 0.05;
    const BETA: f64 = 0.1;

    // Ordinary games, nearly all wins, and nearly all draws. The last two make it more cautious.
    for (elo0, elo1, drawishness) in [(0.0, 50.0, 0.3), (500.0, 700.0, 0.3), (0.0, 20.0, 0.95)] {
        let test = Sprt::new(elo0, elo1, ALPHA, BETA).unwrap();

        for (elo, wrong, stated) in [(elo0, Hypothesis::H1, ALPHA), (elo1, Hypothesis::H0, BETA)] {
            let rivals = Rivals { elo, drawishness };
            let share = share_of(1000, |rng| rivals.verdict_of(test, rng) == wrong);
            assert!(
                (0.1 * stated..1.25 * stated).contains(&share),
                "{rivals:?}: {share}"
            );
        }
    }
}

#[test]
fn the_normalised_sprt_errs_as_often_as_stated() {
    let stronger = Rivals::new(60.0);
    let many = stronger.play(200_000, &mut Xoshiro256PlusPlus::seed_from_u64(4));
    let test = Sprt::new(0.0, many.normalised_elo().mean, 0.1, 0.1).unwrap();
    let test = test.normalised().unwrap();

    for (rivals, wrong) in [
        (Rivals::new(0.0), Hypothesis::H1),
        (stronger, Hypothesis::H0),
    ] {
        let share = share_of(400, |rng| rivals.verdict_of(test, rng) == wrong);
        assert!((0.05..0.13).contains(&share), "{rivals:?}: {share}");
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
        let seating = (1000.0 * first + second) as u64;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed << 48 ^ pair << 24 ^ seating);

        let first_wins = rng.random_bool(expected_score(first - second));
        Verdict::finished(Some(usize::from(!first_wins)), "drawn by lot")
    }
}

#[test]
fn rating_intervals_cover() {
    const RATINGS: [f64; 3] = [0.0, 100.0, 320.0];
    const AVERAGE: f64 = 140.0;
    let entrant =
        |rating: f64| Entrant::new(&rating.to_string(), move || Ok(move |(): &()| Ok(rating)));

    let mut covered = 0;
    for seed in 0..150 {
        let results = run(
            Lottery,
            RATINGS.map(entrant).into(),
            Plan::pairs(60).seed(seed),
        );
        for rating in results.ratings() {
            let truth = rating.name.parse::<f64>().unwrap() - AVERAGE;
            covered += u32::from((rating.elo - truth).abs() <= rating.margin);
        }
    }
    assert!((414..=444).contains(&covered), "{covered} of 450");
}
