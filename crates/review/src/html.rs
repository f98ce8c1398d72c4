//! The report page that both games share. Everything passed in as `&str` is text, and is escaped here.

use crate::Grade;
use crate::svg::{BETTER, PLAYED, Svg, escape};

const STYLE: &str = "body{font:15px/1.45 sans-serif;color:#222;background:#fff;max-width:60rem;margin:2rem auto;padding:0 1rem}\
svg{max-width:100%;height:auto}table{border-collapse:collapse;margin:.5rem 0}th,td{padding:.2rem .8rem;text-align:right;\
border-bottom:1px solid #ddd}th:first-child,td:first-child{text-align:left;padding-left:0}h2,h3,p,td{overflow-wrap:anywhere}\
section{display:flex;flex-wrap:wrap;gap:1.2rem;align-items:flex-start;border-top:1px solid #ddd;padding:1rem 0}\
section div{flex:1 1 18rem}h3{margin:0}.note{color:#555;white-space:pre-wrap}.blunder{color:#c92a2a}.error{color:#b35c00}";

pub struct Page(String);

/// A value from 0 to 1 after one decision, and how bad that decision was.
pub type Sample = (f64, Grade);

impl Page {
    pub fn new(title: &str) -> Page {
        let policy = r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#;
        let head = format!(
            r#"<meta charset="utf-8">{policy}<meta name="viewport" content="width=device-width, initial-scale=1">"#
        );
        Page(format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><head>{head}<title>{0}</title><style>{STYLE}</style></head><body>\n<h1>{0}</h1>\n",
            escape(title)
        ))
    }

    #[cfg(feature = "backgammon")]
    pub fn heading(&mut self, text: &str) {
        self.0 += &format!("<h2>{}</h2>\n", escape(text));
    }

    pub fn note(&mut self, text: &str) {
        if !text.is_empty() {
            self.0 += &format!("<p class=\"note\">{}</p>\n", escape(text));
        }
    }

    /// The first row is the heading.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        self.0 += "<table>";
        for (index, row) in rows.iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            self.0 += &format!(
                "<tr>{}</tr>",
                row.iter()
                    .map(|cell| format!("<{tag}>{}</{tag}>", escape(cell)))
                    .collect::<String>()
            );
        }
        self.0 += "</table>\n";
    }

    /// A line through each game's samples, with the mistakes marked. `axis` labels 0, one half and 1.
    pub fn chart(&mut self, title: &str, axis: [&str; 3], games: &[Vec<Sample>]) {
        let (left, width, top, height) = (50.0, 880.0, 30.0, 180.0);
        let mut svg = Svg::new(940.0, 235.0, title);
        svg.text((left + width / 2.0, 12.0), 14.0, "#222", title);
        for (label, level) in axis.into_iter().zip([1.0, 0.5, 0.0]) {
            svg.line(
                &[
                    (left, top + level * height),
                    (left + width, top + level * height),
                ],
                1.0,
                "#ddd",
            );
            svg.text((left - 24.0, top + level * height), 12.0, "#555", label);
        }
        let (step, mut x) = (
            width / games.iter().map(Vec::len).sum::<usize>().max(1) as f64,
            left,
        );
        for (samples, number) in games.iter().zip(1..) {
            let points: Vec<_> = samples
                .iter()
                .zip(0..)
                .map(|(sample, index)| {
                    (
                        x + step * f64::from(index),
                        top + height * (1.0 - sample.0.clamp(0.0, 1.0)),
                    )
                })
                .collect();
            svg.line(&[(x, top), (x, top + height)], 1.0, "#ddd");
            svg.line(&points, 1.5, "#2b8a3e");
            for (&point, &(_, grade)) in points
                .iter()
                .zip(samples)
                .filter(|(_, sample)| sample.1 > Grade::Good)
            {
                let (radius, fill) = if grade == Grade::Blunder {
                    (4.0, "#c92a2a")
                } else {
                    (2.5, "#f59f00")
                };
                svg.circle(point, radius, fill, "white");
            }
            let span = step * samples.len() as f64;
            if games.len() > 1 && span > 14.0 {
                svg.text(
                    (x + span / 2.0, top + height + 14.0),
                    12.0,
                    "#555",
                    &format!("{}{number}", if span > 60.0 { "game " } else { "" }),
                );
            }
            x += span;
        }
        self.0 += &(svg.finish() + "\n");
    }

    /// A board, which is markup from this crate, beside what was played and what was better.
    pub fn mistake(
        &mut self,
        board: String,
        grade: Grade,
        heading: &str,
        [played, better]: [&str; 2],
        details: impl FnOnce(&mut Page),
    ) {
        self.0 += &format!(
            "<section>{board}<div><h3>{} <span class=\"{grade}\">{grade}</span></h3>",
            escape(heading)
        );
        self.0 += &format!(
            "<p>Played <b style=\"color:{PLAYED}\">{}</b>. Better is <b style=\"color:{BETTER}\">{}</b>.</p>",
            escape(played),
            escape(better)
        );
        details(self);
        self.0 += "</div></section>\n";
    }

    pub fn finish(self) -> String {
        self.0 + "</body></html>\n"
    }
}

/// The same rows as aligned text.
pub fn text_table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count().min(60))
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| -> String {
        let cells = row.iter().zip(&widths).enumerate();
        cells
            .map(|(column, (cell, &width))| {
                if column == 0 {
                    format!("{cell:width$}")
                } else {
                    format!("  {cell:>width$}")
                }
            })
            .collect()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
