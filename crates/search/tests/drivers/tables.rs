//! Numbered tables: their files, their limits and a game's mistakes.

use oihan_games::{Pig, Ur};
use oihan_search::retrograde::{DiceTable, Options, Table};
use oihan_search::{DiceGame, Error, Exact, Game, Limits, Notation, Numbering, Outcome, Stop};

fn dice_table<G: DiceGame>(
    game: &G,
    start: G::Position,
    options: &Options,
) -> Result<DiceTable, Error> {
    DiceTable::build(game, [start], options, &Limits::new(), |_| {})
}

#[test]
fn a_table_opens_for_its_own_game_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let options = Options::default().file(&path);

    let pig = Pig::new(20).unwrap();
    let late = pig.parse_position("10 10 0 1").unwrap();
    let built = dice_table(&pig, late, &options).unwrap();
    assert_eq!(DiceTable::open(&path, &pig, &[late]).unwrap(), built);
    assert_eq!(DiceTable::from_bytes(&built.to_bytes()).unwrap(), built);

    let refusal = |error: Result<DiceTable, Error>| error.unwrap_err().to_string();
    assert!(refusal(dice_table(&pig, pig.start(), &options)).contains("nearer the end"));
    assert!(refusal(dice_table(&Pig::new(21).unwrap(), late, &options)).contains("another game"));
    let ur = Ur::new(1).unwrap();
    assert!(refusal(dice_table(&ur, ur.start(), &options)).contains("another game"));
    assert!(Table::from_bytes(&built.to_bytes()).is_err());
}

#[test]
fn a_damaged_table_never_gives_a_wrong_value() {
    let ur = Ur::new(1).unwrap();
    let table = dice_table(&ur, ur.start(), &Options::default()).unwrap();
    let bytes = table.to_bytes();

    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 0x10;
        for damaged in [&changed[..], &bytes[..place]] {
            let Ok(read) = DiceTable::from_bytes(damaged) else {
                continue;
            };
            let is_right = |key| read.probe(key).is_none() || read.probe(key) == table.probe(key);
            assert!((0..table.len() as u64).all(is_right), "byte {place}");
        }
    }
}

#[test]
fn a_table_that_would_not_fit_is_refused_at_once() {
    let huge = Pig::new(10_000).unwrap();
    let error = dice_table(&huge, huge.start(), &Options::default());
    assert!(matches!(error, Err(Error::NotEnoughMemory { .. })));

    let error = dice_table(
        &Pig::default(),
        huge.start(),
        &Options::default().memory_mb(1),
    );
    let expected = Error::NotEnoughMemory {
        needed_mb: 6,
        available_mb: 1,
    };
    assert_eq!(error, Err(expected));
}

#[test]
fn moves_that_are_not_kept_give_the_same_table() {
    let ur = Ur::new(3).unwrap();
    let options = Options::default().threads(1);
    let roomy = dice_table(&ur, ur.start(), &options).unwrap();
    assert_eq!(
        dice_table(&ur, ur.start(), &options.memory_mb(4)).unwrap(),
        roomy
    );
}

#[test]
fn a_stop_ends_it_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let stop = Stop::new();

    let pig = Pig::default();
    let options = Options::default().file(&path);
    let built = DiceTable::build(
        &pig,
        [pig.start()],
        &options,
        &Limits::new().stop(&stop),
        |so_far| {
            assert_eq!(so_far.total, Some(505_000));
            stop.stop();
        },
    );
    assert_eq!(built, Err(Error::Interrupted));
    assert!(!path.exists());
}

/// Take one stone at a time.
struct Countdown {
    stones: u64,
    number_of: fn(u64) -> Option<u64>,
    position_of: fn(u64) -> Option<u64>,
    stage_ends: Vec<u64>,
}

impl Countdown {
    fn new(stones: u64) -> Countdown {
        Countdown {
            stones,
            number_of: Some,
            position_of: Some,
            stage_ends: Vec::new(),
        }
    }

    fn table(&self) -> Result<Table, Error> {
        Table::build(
            self,
            [self.stones],
            &Options::default().threads(2),
            &Limits::new(),
            |_| {},
        )
    }
}

impl Game for Countdown {
    type Position = u64;
    type Move = ();

    fn moves(&self, _: &u64, moves: &mut Vec<()>) {
        moves.push(());
    }

    fn play(&self, left: &u64, (): ()) -> u64 {
        left - 1
    }

    fn outcome(&self, &left: &u64) -> Option<Outcome> {
        (left == 0).then_some(Outcome::Loss)
    }

    fn key(&self, &left: &u64) -> u64 {
        left
    }

    fn numbering(&self) -> Option<&dyn Numbering<u64>> {
        Some(self)
    }
}

impl Numbering<u64> for Countdown {
    fn count(&self) -> u64 {
        self.stones + 1
    }

    fn number_of(&self, &left: &u64) -> Option<u64> {
        (self.number_of)(left)
    }

    fn position_of(&self, number: u64) -> Option<u64> {
        (self.position_of)(number)
    }

    fn stage_ends(&self) -> Vec<u64> {
        self.stage_ends.clone()
    }
}

#[test]
fn a_long_chain_is_solved_whichever_way_it_is_numbered() {
    const STONES: u64 = 200_000;
    let backwards = Countdown {
        number_of: |left| Some(STONES - left),
        position_of: |number| Some(STONES - number),
        ..Countdown::new(STONES)
    };

    for game in [Countdown::new(STONES), backwards] {
        let expected = Exact::new(-1).plies(STONES as u32);
        assert_eq!(game.table().unwrap().get(&game, &STONES), Some(expected));
    }
}

#[test]
fn a_wrong_numbering_is_named() {
    let sound = || Countdown::new(9);
    let mistakes = [
        (
            Countdown {
                stage_ends: vec![5, 3],
                ..sound()
            },
            "must rise",
        ),
        (
            Countdown {
                number_of: |left| Some(left / 2),
                ..sound()
            },
            "does not give 1",
        ),
        (
            Countdown {
                number_of: |left| Some(left + 1),
                ..sound()
            },
            "below the count",
        ),
        (
            Countdown {
                position_of: |it| Some(it).filter(|&it| it != 4),
                ..sound()
            },
            "gives nothing",
        ),
        (
            Countdown {
                number_of: |left| Some(9 - left),
                position_of: |number| Some(9 - number),
                stage_ends: vec![5],
                ..sound()
            },
            "from number 4 to 5",
        ),
    ];

    for (game, cause) in mistakes {
        let error = game.table().unwrap_err();
        assert!(
            matches!(&error, Error::BrokenGame(why) if why.contains(cause)),
            "{error}"
        );
    }
}
