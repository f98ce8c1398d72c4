//! Where reviews go as they come: the terminal or the JSON list, and the HTML reports.

use std::borrow::Cow;
use std::path::Path;

use oihan_files::printable;
use serde::Serialize;

use super::Options;
use super::reports::Reports;
use super::reviewer::Review;
use crate::Result;
use crate::output::{JsonList, remark, say};

pub struct Printer {
    form: Form,
    reports: Option<Reports>,
}

enum Form {
    Text,
    Json(JsonList),
    /// Only the season's index is wanted.
    Silent,
}

#[derive(Serialize)]
struct EntryJson<'a> {
    file: Cow<'a, str>,
    #[serde(flatten)]
    review: Option<&'a Review>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Printer {
    pub fn new(options: &Options) -> Printer {
        let form = if options.season {
            Form::Silent
        } else if options.json {
            Form::Json(JsonList::default())
        } else {
            Form::Text
        };

        Printer {
            form,
            reports: options.html.as_deref().map(Reports::new),
        }
    }

    pub fn write_reports(&mut self, source: &Path, reviews: &[Review]) -> Result {
        if let Some(reports) = &mut self.reports {
            for (number, review) in reviews.iter().enumerate() {
                reports.write(source, number, &review.to_html())?;
            }
        }
        Ok(())
    }

    pub fn print(&mut self, source: &Path, reviews: &[Review]) -> Result {
        let file = source.to_string_lossy();
        for review in reviews {
            match &mut self.form {
                Form::Text => say(format!("{}\n{review}\n", printable(&file)))?,
                Form::Json(list) => list.push(&EntryJson {
                    file: file.clone(),
                    review: Some(review),
                    error: None,
                })?,
                Form::Silent => {}
            }
        }
        Ok(())
    }

    pub fn print_failure(&mut self, source: &Path, error: String) -> Result {
        remark(format!("error: {error}"));

        match &mut self.form {
            Form::Json(list) => list.push(&EntryJson {
                file: source.to_string_lossy(),
                review: None,
                error: Some(error),
            }),
            Form::Text | Form::Silent => Ok(()),
        }
    }

    pub fn finish(self) -> Result {
        match self.form {
            Form::Json(list) => list.finish(),
            Form::Text | Form::Silent => Ok(()),
        }
    }
}
