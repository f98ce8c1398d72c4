//! Some games to play, and what came of them. Both travel as bytes to and from an executor.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use oihan_nn::archive::{Archive, FileError, Kind};
use oihan_search::{MAX_FEATURES, combined_key};

use crate::lesson::Lesson;
use crate::value::ValueFunction;

/// Nothing stores these, so only the version that wrote one reads it.
const MESSAGE: Kind = Kind {
    magic: *b"OIHAN-TK",
    version: 1,
    name: "self-play",
    max_bytes: u64::MAX,
};
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone)]
pub struct Task {
    pub player: Arc<ValueFunction>,
    /// With a rival, each game is a pair of games against it, and teaches nothing.
    pub rival: Option<Arc<ValueFunction>>,
    pub seed: u64,
    /// A game's number decides all its random choices, so it does not matter who plays it.
    pub games: Range<u64>,
    /// The most random plies that open a game.
    pub opening_plies: u32,
    /// How many of a position's symmetric images become lessons.
    pub images: usize,
    /// Without dice, how much of a position's target comes from the play that followed.
    pub lambda: f32,
    pub has_cycles: bool,
    /// The time after which it is left unfinished.
    pub seconds: f64,
}

#[derive(Default)]
pub struct Experience {
    pub games: u64,
    pub positions: u64,
    pub lessons: Vec<Lesson>,
    /// The player's half points in each pair of games against the rival.
    pub pairs: Vec<u8>,
}

impl Task {
    /// The random numbers of the game with this `number`.
    pub fn rng(&self, number: u64) -> Rng {
        Rng::with_seed(combined_key(combined_key(self.seed, number), 0))
    }

    /// Its games in up to `count` shares.
    pub fn divided(&self, count: usize) -> Vec<Task> {
        let Range { start, end } = self.games;
        let size = (end - start).div_ceil(count.max(1) as u64).max(1);
        let share = |first: u64| Task {
            games: first..end.min(first + size),
            ..self.clone()
        };
        (start..end).step_by(size as usize).map(share).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = [
            self.seed,
            self.games.start,
            self.games.end,
            self.opening_plies.into(),
            self.images as u64,
            self.lambda.to_bits().into(),
            self.has_cycles.into(),
            self.seconds.to_bits(),
            self.rival.is_some().into(),
        ];

        let mut archive = Archive::default();
        archive.put("release", RELEASE.as_bytes());
        archive.put("numbers", &numbers);
        self.player.write(&mut archive, "player");
        if let Some(rival) = &self.rival {
            rival.write(&mut archive, "rival");
        }
        archive.to_bytes(&MESSAGE)
    }

    pub fn parse(bytes: &[u8]) -> Result<Task, FileError> {
        let archive = Archive::from_bytes(bytes, &MESSAGE)?;
        if archive.get::<u8>("release")? != RELEASE.as_bytes() {
            let why = format!("a worker has oihan {RELEASE}, and the learner another version");
            return Err(FileError::Contents(why));
        }

        let [
            seed,
            first,
            end,
            plies,
            images,
            lambda,
            cycles,
            seconds,
            rivals,
        ] = archive.get_one::<[u64; 9]>("numbers")?;
        let read = |name| ValueFunction::read(&archive, name).map(Arc::new);
        Ok(Task {
            player: read("player")?,
            rival: (rivals > 0).then(|| read("rival")).transpose()?,
            seed,
            games: first..end,
            opening_plies: plies as u32,
            images: images as usize,
            lambda: f32::from_bits(lambda as u32),
            has_cycles: cycles > 0,
            seconds: f64::from_bits(seconds),
        })
    }
}

impl Experience {
    pub fn joined(parts: Vec<Experience>) -> Experience {
        let mut all = Experience::default();
        let lessons = parts.iter().map(|each| each.lessons.len());
        all.lessons.reserve(lessons.sum());

        for experience in parts {
            all.games += experience.games;
            all.positions += experience.positions;
            all.lessons.extend(experience.lessons);
            all.pairs.extend(experience.pairs);
        }
        all
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let lessons = || self.lessons.iter();
        let lengths = Vec::from_iter(lessons().map(|lesson| lesson.gaps.len() as u32));
        let gaps = Vec::from_iter(lessons().map(|lesson| &lesson.gaps[..])).concat();

        let mut archive = Archive::default();
        archive.put("counts", &[self.games, self.positions]);
        archive.put("lengths", &lengths);
        archive.put("gaps", &gaps);
        archive.put("targets", &Vec::from_iter(lessons().map(|it| it.target)));
        archive.put("pairs", &self.pairs);
        archive.to_bytes(&MESSAGE)
    }

    pub fn parse(bytes: &[u8]) -> Result<Experience, FileError> {
        let archive = Archive::from_bytes(bytes, &MESSAGE)?;
        let [games, positions] = archive.get_one::<[u64; 2]>("counts")?;
        let lengths = archive.get::<u32>("lengths")?;
        let all_gaps = archive.get::<u8>("gaps")?;

        let mut rest = &all_gaps[..];
        let lesson = |(length, target): (u32, f32)| {
            let gaps = rest.split_off(..length as usize)?.into();
            let lesson = Lesson { gaps, target };
            let is_in_range = lesson.features().all(|feature| feature < MAX_FEATURES);
            is_in_range.then_some(lesson)
        };
        let lessons = lengths.into_iter().zip(archive.get("targets")?).map(lesson);
        let lessons = lessons.collect::<Option<_>>();

        Ok(Experience {
            games,
            positions,
            lessons: lessons.ok_or(FileError::Contents("a lesson is not valid".into()))?,
            pairs: archive.get("pairs")?,
        })
    }
}
