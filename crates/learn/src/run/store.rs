//! A run's file: its best model, and until it is finished what it needs to go on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oihan_files::{FileError, Lock, at, check_writable};
use oihan_nn::archive::Archive;

use super::plan::Work;
use crate::model::FILE;
use crate::value::ValueFunction;
use crate::{Error, Model, Options};

/// The seed and the limits, by which a run is told from another.
pub type Request = [u64; 3];

pub fn request(options: &Options) -> Request {
    let milliseconds = options.time.map_or(0, |time| time.as_millis() as u64);
    [options.seed, options.games.unwrap_or(0), milliseconds]
}

/// The lessons and the optimiser's statistics are left out, since a few rounds bring them back.
pub struct Unfinished {
    pub latest: Arc<ValueFunction>,
    pub request: Request,
    /// Whether the best model is from before the run.
    pub is_inherited: bool,
    pub before: Work,
    pub done: Work,
}

impl Unfinished {
    /// A run that is yet to add anything to `model`.
    pub fn after(model: &Model) -> Unfinished {
        Unfinished {
            latest: Arc::clone(&model.function),
            request: Request::default(),
            is_inherited: !model.curve.is_empty(),
            before: Work {
                games: model.curve.last().map_or(0, |last| last.games),
                positions: model.positions,
                share: 0.0,
            },
            done: Work::default(),
        }
    }

    /// The same run if that is what the `options` ask for, and otherwise a new one after it.
    pub fn continued_with(mut self, options: &Options) -> Unfinished {
        if self.request == request(options) {
            // Even if only the last match was left, there is a round to end with.
            self.done.share = self.done.share.min(1.0_f64.next_down());
        } else {
            self.before.games += self.done.games;
            self.before.positions += self.done.positions;
            self.done = Work::default();
            self.is_inherited = true;
        }
        self
    }
}

pub struct Store {
    path: PathBuf,
    lock: Lock,
}

impl Store {
    pub fn open(path: &Path) -> Result<Store, Error> {
        let lock = Lock::acquire(path).map_err(|error| at(error, path))?;
        if !lock.is_file() {
            let why = "a run needs an ordinary file, which it can read back".into();
            return Err(FileError::Contents(why).at(path).into());
        }
        if path.metadata()?.len() == 0 {
            check_writable(path)?;
        }

        let path = path.into();
        Ok(Store { path, lock })
    }

    pub fn read(&self) -> Result<(Option<Model>, Option<Unfinished>), Error> {
        Ok(self.parse().map_err(|error| error.at(&self.path))?)
    }

    fn parse(&self) -> Result<(Option<Model>, Option<Unfinished>), FileError> {
        let bytes = self.lock.read(FILE.max_bytes)?;
        if bytes.is_empty() {
            return Ok((None, None));
        }

        let archive = Archive::from_bytes(&bytes, &FILE)?;
        let model = Model::read(&archive)?;
        let Ok(request) = archive.get_one("run.request") else {
            return Ok((Some(model), None));
        };

        let work = |name| {
            let [games, positions] = archive.get_one::<[u64; 2]>(name)?;
            Ok::<_, FileError>(Work {
                games: games.min(u64::MAX / 4),
                positions: positions.min(u64::MAX / 4),
                share: 0.0,
            })
        };
        let unfinished = Unfinished {
            latest: Arc::new(ValueFunction::read(&archive, "run")?),
            request,
            is_inherited: archive.get_one::<u8>("run.inherited")? != 0,
            before: work("run.before")?,
            done: Work {
                share: archive.get_one::<f64>("run.share")?.max(0.0),
                ..work("run.done")?
            },
        };
        Ok((Some(model), Some(unfinished)))
    }

    pub fn write(&mut self, model: &Model, unfinished: Option<Unfinished>) -> Result<(), Error> {
        let mut archive = model.archive();
        if let Some(run) = unfinished {
            run.latest.write(&mut archive, "run");
            archive.put("run.request", &run.request);
            archive.put("run.inherited", &[u8::from(run.is_inherited)]);
            archive.put("run.before", &[run.before.games, run.before.positions]);
            archive.put("run.done", &[run.done.games, run.done.positions]);
            archive.put("run.share", &[run.done.share]);
        }

        let written = self.lock.write(&archive.to_bytes(&FILE));
        Ok(written.map_err(|error| at(error, &self.path))?)
    }
}
