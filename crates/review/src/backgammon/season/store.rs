//! The analyses that a season keeps: one JSON file for each match, named by a hash of all that the
//! analysis depends on.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use oihan_backgammon_engine::{EngineOptions, Settings};
use oihan_files::{at, write_atomically};
use oihan_records::backgammon::Match;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::ReportFolder;
use crate::backgammon::ReviewSettings;
use crate::backgammon::analysis::Finding;
use crate::backgammon::decision::words;

/// Its version is that of the files' format. Files of another are never looked at.
const FOLDER: &str = "analyses-1";

#[derive(Clone, Debug)]
pub struct Store {
    folder: Folder,
    /// The engine and the settings, in words.
    method: String,
}

#[derive(Clone, Debug)]
enum Folder {
    Lasting(PathBuf),
    Scratch(Arc<TempDir>),
}

impl Store {
    /// The store in a season's folder. An evaluator without a name cannot be told from another, or
    /// from itself once it has learnt. It gets an empty store, which goes when it is dropped.
    pub fn open(
        reports: &ReportFolder,
        options: &EngineOptions,
        settings: &ReviewSettings,
    ) -> io::Result<Store> {
        let Some(evaluation) = options.evaluation_identity() else {
            return Ok(Store {
                folder: Folder::Scratch(Arc::new(TempDir::new()?)),
                method: String::new(),
            });
        };

        // Another release may search differently with the same networks.
        let method = [
            env!("CARGO_PKG_VERSION").to_owned(),
            evaluation,
            options.match_equity_table.checksum().to_string(),
            describe(&settings.first_pass),
            settings
                .second_pass
                .as_ref()
                .map(describe)
                .unwrap_or_default(),
        ];
        Ok(Store {
            folder: Folder::Lasting(reports.private(FOLDER)?),
            method: method.join("\n"),
        })
    }

    pub fn is_scratch(&self) -> bool {
        matches!(self.folder, Folder::Scratch(_))
    }

    /// The place for a match's analysis. Its file's name, its tags and its comments play no part.
    pub fn entry<'a>(&self, record: &'a Match) -> Entry<'a> {
        let mut hash = Sha256::new_with_prefix(&self.method);
        for game in &record.games {
            hash.update(format!("\ngame {}", game.has_opening_roll()));
            for turn in &game.turns {
                hash.update(format!(
                    "\n{} {}",
                    turn.position.xgid(),
                    words(&turn.action)
                ));
            }
        }

        let folder = match &self.folder {
            Folder::Lasting(path) => path,
            Folder::Scratch(scratch) => scratch.path(),
        };
        let path = folder.join(format!("{:x}.json", hash.finalize()));
        Entry { path, record }
    }
}

fn describe(settings: &Settings) -> String {
    let Settings {
        plies,
        deep,
        cubeful,
        candidates,
        time,
        ..
    } = settings;
    format!("{plies} {deep} {cubeful} {candidates} {time:?}")
}

pub struct Entry<'a> {
    path: PathBuf,
    record: &'a Match,
}

impl Entry<'_> {
    /// The stored analysis. One that is missing or damaged can simply be made again.
    pub fn load(&self) -> Option<Vec<Finding>> {
        let bytes = fs::read(&self.path).ok()?;
        let findings: Vec<Finding> = serde_json::from_slice(&bytes).ok()?;

        let all_fit = findings.iter().all(|finding| self.fits(finding));
        all_fit.then_some(findings)
    }

    fn fits(&self, finding: &Finding) -> bool {
        let game = self.record.games.get(finding.place.game);
        let has_its_turn = game.is_some_and(|game| finding.place.turn < game.turns.len());
        has_its_turn && !finding.judgement.candidates.is_empty()
    }

    pub fn save(&self, findings: &[Finding]) -> io::Result<()> {
        let bytes = serde_json::to_vec(findings)?;
        write_atomically(&self.path, &bytes).map_err(|error| at(error, &self.path))
    }
}
