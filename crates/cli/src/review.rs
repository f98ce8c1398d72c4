//! `oihan review` and `oihan convert`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use oihan::{Limits, Record, backgammon, baso};
use oihan_files::{FileError, printable, write_atomically};
use serde_json::{Value, json};

use crate::Result;
use crate::analyse::backgammon::joined;
use crate::input::{EngineArgs, cores};
use crate::output::{interrupt, progress_bar, remark, say, say_json};

const EXTENSIONS: [&str; 5] = ["mat", "txt", "sgf", "pgn", "xg"];

#[derive(clap::Args)]
pub struct Options {
    /// Match files, SGF or Baso Xake records, or folders of them (.mat, .txt, .sgf, .pgn, .xg)
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Backgammon: rolls to look ahead
    #[arg(long, default_value_t = 2)]
    plies: u32,
    /// Baso Xake: positions to search for each move
    #[arg(long, default_value_t = 300_000)]
    nodes: u64,
    /// Write an HTML report: to this file if it ends in .html, or else one for each record in this folder
    #[arg(long, value_name = "PATH")]
    html: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print a JSON list with an entry for each record
    #[arg(long)]
    json: bool,
}

struct Reviewed {
    summary: String,
    json: Value,
    html: String,
}

fn review(path: &Path, options: &Options) -> Result<Vec<Reviewed>> {
    let bar = progress_bar(1).with_message(printable(&path.to_string_lossy()));
    let progress = |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    let tagged = |game: &str, review: Value| {
        joined(
            json!({"file": path.to_string_lossy(), "game": game}),
            review,
        )
    };
    match Record::load(path)? {
        Record::Backgammon(record) => {
            let mut engine = backgammon::Engine::new(options.engine.backgammon(cores())?)?;
            let review = backgammon::Review::new(
                &mut engine,
                &record,
                &backgammon::Settings::plies(options.plies).stop(interrupt()),
                progress,
            );
            let review = review.map_err(|error| format!("{}: {error}", path.display()))?;
            Ok(vec![Reviewed {
                summary: review.to_string(),
                json: tagged("backgammon", json!(review)),
                html: review.to_html(),
            }])
        }
        Record::Baso(records) => {
            let (mut engine, limits) = (
                baso::Engine::new(options.engine.baso()?)?,
                Limits::new().nodes(options.nodes).stop(interrupt()),
            );
            let reviews = records
                .iter()
                .map(|record| baso::Review::new(&mut engine, record, &limits, progress));
            reviews
                .map(|review| {
                    Ok(review.map(|review| Reviewed {
                        summary: review.to_string(),
                        json: tagged("baso", json!(review)),
                        html: review.to_html(),
                    })?)
                })
                .collect()
        }
        _ => Err(format!("{}: this game cannot be reviewed", path.display()).into()),
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|extension| own.eq_ignore_ascii_case(extension))
    })
}

fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = path
        .read_dir()
        .map_err(|error| FileError::Io(error).at(path))?
        .filter_map(|entry| Some(entry.ok()?.path()));
    let mut files: Vec<_> = entries
        .filter(|file| file.is_file() && has_extension(file, &EXTENSIONS))
        .collect();
    files.sort();
    if files.is_empty() {
        Err(format!(
            "{} has no .mat, .txt, .sgf, .pgn or .xg file",
            path.display()
        )
        .into())
    } else {
        Ok(files)
    }
}

/// Writes a report under a name that this run has not used yet.
fn write_report(html: &str, source: &Path, target: &Path, used: &mut HashSet<PathBuf>) -> Result {
    let wanted = if has_extension(target, &["html", "htm"]) {
        target.to_owned()
    } else {
        std::fs::create_dir_all(target).map_err(|error| FileError::Io(error).at(target))?;
        target
            .join(source.file_name().unwrap_or_default())
            .with_extension("html")
    };
    let numbered = (2..).map(|number| wanted.with_extension(format!("{number}.html")));
    let path = [wanted.clone()]
        .into_iter()
        .chain(numbered)
        .find(|path| used.insert(path.clone()))
        .unwrap_or_default();
    write_atomically(&path, html.as_bytes()).map_err(|error| FileError::Io(error).at(&path))?;
    remark(format!("wrote {}", path.display()));
    Ok(())
}

pub fn run(options: &Options) -> Result {
    backgammon::Settings::plies(options.plies).check()?;
    let files = options
        .files
        .iter()
        .map(|path| files_in(path))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let (mut entries, mut failures, mut used) = (Vec::new(), 0, HashSet::new());
    for path in files.iter().take_while(|_| !interrupt().is_stopped()) {
        match review(path, options) {
            Ok(_) if interrupt().is_stopped() => {}
            Ok(reviews) => {
                for Reviewed {
                    summary,
                    json,
                    html,
                } in reviews
                {
                    if options.json {
                        entries.push(json)
                    } else {
                        say(format!(
                            "{}\n{summary}\n",
                            printable(&path.to_string_lossy())
                        ))?
                    }
                    options
                        .html
                        .iter()
                        .try_for_each(|target| write_report(&html, path, target, &mut used))?;
                }
            }
            Err(error) if files.len() == 1 => return Err(error),
            Err(error) => {
                remark(format!("error: {error}"));
                entries.push(json!({"file": path.to_string_lossy(), "error": error.to_string()}));
                failures += 1;
            }
        }
    }
    if options.json {
        say_json(&entries)?;
    }
    if failures == 0 {
        Ok(())
    } else {
        Err(format!("{failures} of {} files could not be reviewed", files.len()).into())
    }
}

#[derive(clap::Args)]
pub struct ConvertOptions {
    /// A match file or SGF
    input: PathBuf,
    /// The file to write: SGF if it ends in .sgf, and otherwise a match file
    output: PathBuf,
}

pub fn convert(options: &ConvertOptions) -> Result {
    match Record::load(&options.input)? {
        Record::Backgammon(record) => {
            record
                .warnings
                .iter()
                .for_each(|warning| remark(format!("warning: {warning}")));
            Ok(record.save(&options.output)?)
        }
        Record::Baso(records) => Ok(baso::Record::save(&records, &options.output)?),
        _ => Err("this game cannot be converted".into()),
    }
}
