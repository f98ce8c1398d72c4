//! Keeping a game on the disk, without ever harming a file that was there.

use std::io::ErrorKind;
use std::path::Path;

use oihan::{Record, RecordError, RecordFile};
use oihan_files::same_file;

use super::{GameName, Options};
use crate::Result;

/// The file that a game saves itself to. No other game can have it meanwhile.
pub struct Saver {
    game: GameName,
    file: RecordFile,
}

impl Saver {
    /// The file that the options name, or else a new one in the current folder.
    pub fn open(options: &Options) -> Result<Saver> {
        let file = match (&options.save, &options.resume) {
            (None, None) => create_in(Path::new(""), &options.game)
                .map_err(|error| format!("{error}; choose where to save with --save"))?,
            (None, Some(path)) => RecordFile::open(path)?,
            (Some(save), Some(path)) if same_file(save, path) => RecordFile::open(path)?,
            (Some(path), _) => create(path)?,
        };

        Ok(Saver {
            game: options.game.clone(),
            file,
        })
    }

    /// A new file in the current folder, or else in the temporary one.
    pub fn anywhere(game: GameName) -> Result<Saver> {
        let elsewhere = |_| create_in(&std::env::temp_dir(), &game);
        let file = create_in(Path::new(""), &game).or_else(elsewhere)?;
        Ok(Saver { game, file })
    }

    /// The record that `--resume` names. If it is this file's, it was read under the lock.
    pub fn resumed(&self, options: &Options) -> Result<Option<Record>> {
        match self.file.record() {
            Some(record) => Ok(Some(record.clone())),
            None => Ok(options.resume.as_ref().map(Record::load).transpose()?),
        }
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Saves the game. If the file cannot take it, a new one does from now on, and the reason is
    /// returned.
    pub fn save(&mut self, record: &Record) -> Result<Option<RecordError>> {
        let Err(why) = self.file.save(record) else {
            return Ok(None);
        };

        for folder in [Path::new(""), &std::env::temp_dir()] {
            if let Ok(mut file) = create_in(folder, &self.game)
                && file.save(record).is_ok()
            {
                self.file = file;
                return Ok(Some(why));
            }
        }
        Err(why.into())
    }

    /// Saves the game at `path` from now on.
    pub fn save_as(&mut self, path: &Path, record: &Record) -> Result {
        if !same_file(path, self.path()) {
            let mut file = create(path)?;
            file.save(record)?;
            self.file = file;
        }
        Ok(())
    }
}

fn create(path: &Path) -> Result<RecordFile> {
    if path.exists() {
        let path = path.display();
        let why = format!("{path} exists; continue it with --resume, or choose another name");
        return Err(why.into());
    }
    Ok(RecordFile::create(path)?)
}

/// A file with the first number that is free in `folder`.
fn create_in(folder: &Path, game: &GameName) -> Result<RecordFile, RecordError> {
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!(
            "oihan-{}-{number}.{}",
            game.word(),
            game.extension()
        ));
        if path.symlink_metadata().is_ok() {
            continue;
        }

        match RecordFile::create(path) {
            // Another game has just taken this number.
            Err(RecordError::Io(error)) if error.kind() == ErrorKind::WouldBlock => {}
            created => return created,
        }
    }
}
