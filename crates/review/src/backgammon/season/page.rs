//! A season's index for the terminal and for the browser.

use std::fmt;
use std::path::Path;

use maud::{Markup, html};
use oihan_files::printable;

use super::{Index, MatchResult, PlayerSeason};
use crate::Grade;
use crate::backgammon::Tally;
use crate::backgammon::tally::{RATING_SCALE, shown_rating};
use crate::chart::{LINE_COLOUR, chart, place, tick};
use crate::page::{note, page};
use crate::svg::{self, Point};
use crate::table::{Table, html_table};

const TITLE: &str = "A season of";

const SCRIPT: &str = include_str!("../../../assets/index.js");

/// The most players in the terminal's table. A season has many who played only once.
const MAX_LISTED: usize = 10;

/// The matches in the chart's running rating. One match alone is too noisy to show a trend.
const WINDOW: usize = 10;

/// The chart's top is a multiple of this, so that its middle is a whole number.
const SCALE_STEP: f64 = 4.0;

/// How far the first and last dates are from the chart's edges, so that they fit.
const DATE_INSET: f64 = 0.09;

const BAND_COLOUR: &str = "#d3f0d9";
const MATCH_COLOUR: &str = "#666";

impl Index {
    /// A page with each player's rating over time, mistakes by kind and by phase, worst decisions
    /// and matches. Its links work from the season's folder, and it loads nothing else.
    pub fn to_html(&self) -> String {
        let legend = format!(
            "PR = {RATING_SCALE} × equity lost ÷ decisions; lower is better. Checker and Cube are \
             the PR of each. The fewer the decisions, the more a PR owes to chance, \
             and the wider is its interval."
        );

        let body = html! {
            div #totals { (linked_totals(&self.players)) }
            (note(&legend))
            @for caveat in self.caveats() { p.error { (caveat) } }
            @for (rank, player) in self.players.iter().enumerate() {
                details id=(player_id(rank)) open[rank == 0] {
                    summary {
                        (player.name) ": PR " (shown_rating(player.overall.rating()))
                        " in " (matches(player.matches.len()))
                    }
                    (section(player))
                }
            }
            @if !self.failures.is_empty() {
                h2 { "Not reviewed" }
                @for failure in &self.failures { (note(&failure.message())) }
            }
            @if !self.repeats.is_empty() {
                h2 { "Left out as repeats" }
                @for file in &self.repeats { (note(&printable(&file.to_string_lossy()))) }
            }
        };
        page(&self.title(), body, Some(SCRIPT))
    }

    fn title(&self) -> String {
        format!("{TITLE} {}", matches(self.counted.len()))
    }

    /// What the totals leave out.
    fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        if let Some(first) = self.failures.first() {
            let files = first_of(&first.file, self.failures.len());
            caveats.push(format!("Not reviewed: {files}"));
        }
        if let Some(first) = self.repeats.first() {
            let files = first_of(first, self.repeats.len());
            caveats.push(format!(
                "Left out, since another file has the same match: {files}"
            ));
        }
        caveats
    }
}

fn first_of(file: &Path, count: usize) -> String {
    let name = printable(&file.to_string_lossy());
    match count - 1 {
        0 => name,
        more => format!("{name} and {more} more"),
    }
}

/// Whether a page was made by [`Index::to_html`].
pub(super) fn is_index(page: &str) -> bool {
    page.contains(&format!("<title>{TITLE} "))
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = self.players.len().min(MAX_LISTED);
        writeln!(f, "{}, {} newly analysed\n", self.title(), self.analysed)?;
        write!(f, "{}", totals(&self.players[..listed]))?;

        let unlisted = self.players.len() - listed;
        if unlisted > 0 {
            write!(f, "\n… and {unlisted} more in the index")?;
        }
        for caveat in self.caveats() {
            write!(f, "\n\n{caveat}")?;
        }
        Ok(())
    }
}

fn matches(count: usize) -> String {
    match count {
        1 => "1 match".into(),
        _ => format!("{count} matches"),
    }
}

fn shown_interval(tally: &Tally) -> String {
    match tally.interval() {
        Some([low, high]) => format!("{low:.1} to {high:.1}"),
        None => "–".into(),
    }
}

fn shown_date(date: Option<&str>) -> String {
    date.map_or("–".into(), printable)
}

fn totals(players: &[PlayerSeason]) -> Table<8> {
    let row = |player: &PlayerSeason| {
        [
            player.name.clone(),
            player.matches.len().to_string(),
            player.overall.decisions.to_string(),
            shown_rating(player.overall.rating()),
            shown_interval(&player.overall),
            shown_rating(player.checker.rating()),
            shown_rating(player.cube.rating()),
            format!("{:+.2}", player.luck),
        ]
    };
    Table {
        headings: [
            "Player",
            "Matches",
            "Decisions",
            "PR",
            "95% interval",
            "Checker",
            "Cube",
            "Luck",
        ],
        rows: players.iter().map(row).collect(),
    }
}

fn player_id(rank: usize) -> String {
    format!("player-{}", rank + 1)
}

/// The totals, with each name as a link to its player's section.
fn linked_totals(players: &[PlayerSeason]) -> Markup {
    let Table { headings, rows } = totals(players);
    let rows = html! {
        @for (rank, [name, figures @ ..]) in rows.iter().enumerate() {
            tr {
                td { a href={ "#" (player_id(rank)) } { (name) } }
                @for figure in figures { td { (figure) } }
            }
        }
    };
    html_table(&headings, rows)
}

fn section(player: &PlayerSeason) -> Markup {
    let parts = [
        ("all", &player.overall),
        ("checker", &player.checker),
        ("cube", &player.cube),
    ];
    html! {
        (rating_chart(&player.matches))
        (ratings("Play", parts))
        p { "Luck: " (format!("{:+.2}", player.luck)) }

        @if !player.by_month.is_empty() {
            h3 { "By month" }
            (ratings("Month", &player.by_month))
        }
        h3 { "By phase of the game" }
        (ratings("Phase", &player.by_phase))
        h3 { "By kind of position" }
        (ratings("Kind", &player.by_position_kind))

        @if !player.worst.is_empty() {
            h3 { "Mistakes by kind" }
            (mistakes_by_kind(player))
            h3 { "The worst decisions" }
            div.words { (worst_decisions(player)) }
        }
        h3 { "Matches" }
        div.words { (list_of_matches(&player.matches)) }
    }
}

fn ratings<'a>(
    heading: &'static str,
    groups: impl IntoIterator<Item = (impl fmt::Display, &'a Tally)>,
) -> Table<6> {
    let rows = groups.into_iter().map(|(name, tally)| {
        [
            name.to_string(),
            tally.decisions.to_string(),
            shown_rating(tally.rating()),
            shown_interval(tally),
            tally.errors.to_string(),
            tally.blunders.to_string(),
        ]
    });
    Table {
        headings: [
            heading,
            "Decisions",
            "PR",
            "95% interval",
            "Errors",
            "Blunders",
        ],
        rows: rows.collect(),
    }
}

fn mistakes_by_kind(player: &PlayerSeason) -> Table<4> {
    let rows = player.by_kind.iter().map(|(kind, tally)| {
        [
            kind.clone(),
            tally.errors.to_string(),
            tally.blunders.to_string(),
            format!("{:.3}", tally.loss),
        ]
    });
    Table {
        headings: ["Kind", "Errors", "Blunders", "Equity lost"],
        rows: rows.collect(),
    }
}

fn worst_decisions(player: &PlayerSeason) -> Markup {
    let rows = html! {
        @for mistake in &player.worst {
            tr {
                td.(Grade::of_equity_loss(mistake.loss)) { (format!("{:.3}", mistake.loss)) }
                td { a href=(mistake.link) { (mistake.kind) } }
                td { (mistake.played) }
                td { (mistake.best) }
                td { (mistake.opponent) }
                td { (shown_date(mistake.date.as_deref())) }
            }
        }
    };
    html_table(
        &["Loss", "Kind", "Played", "Better", "Opponent", "Date"],
        rows,
    )
}

fn list_of_matches(results: &[MatchResult]) -> Markup {
    let headings = [
        "Date",
        "Opponent",
        "Score",
        "PR",
        "95% interval",
        "Luck",
        "File",
    ];
    let rows = html! {
        @for result in results {
            @let [own, other] = result.score;
            tr {
                td { (shown_date(result.date.as_deref())) }
                td { a href=(result.link) { (result.opponent) } }
                td { (own) "–" (other) }
                td { (shown_rating(result.overall.rating())) }
                td { (shown_interval(&result.overall)) }
                td { (format!("{:+.2}", result.luck)) }
                td { (printable(&result.file)) }
            }
        }
    };
    html_table(&headings, rows)
}

/// Each dated match's rating as a dot, and the running rating as a line in its interval.
fn rating_chart(results: &[MatchResult]) -> Markup {
    let dated: Vec<&MatchResult> = results.iter().filter(|own| own.day().is_some()).collect();
    let [first, .., last] = dated[..] else {
        return Markup::default();
    };

    let running: Vec<Tally> = (0..dated.len()).map(|end| recent(&dated[..=end])).collect();
    let top = top_of_scale(&running);
    let at =
        |index: usize, rating: f64| place((index as f64 + 0.5) / dated.len() as f64, rating / top);

    let mut dots = Vec::new();
    let mut line = Vec::new();
    let mut lows = Vec::new();
    let mut highs = Vec::new();
    for (index, (result, recent)) in dated.iter().zip(&running).enumerate() {
        dots.extend(
            result
                .overall
                .rating()
                .map(|rating| svg::circle(at(index, rating), 3.0)),
        );
        line.extend(recent.rating().map(|rating| at(index, rating)));
        if let Some([low, high]) = recent.interval() {
            lows.push(at(index, low));
            highs.push(at(index, high));
        }
    }
    let band: Vec<Point> = highs.into_iter().chain(lows.into_iter().rev()).collect();

    let plot = html! {
        (svg::polygon(&band, BAND_COLOUR))
        (svg::group(MATCH_COLOUR, "none", dots))
        (svg::line(&line, 2.0, LINE_COLOUR))
        (tick(DATE_INSET, &shown_date(first.date.as_deref())))
        (tick(1.0 - DATE_INSET, &shown_date(last.date.as_deref())))
    };
    let recent = format!("the last {WINDOW} matches");
    let legend = [
        ('●', MATCH_COLOUR, "one match"),
        ('━', LINE_COLOUR, &recent),
        ('■', BAND_COLOUR, "their 95% interval"),
    ];
    chart(
        "PR over the season; lower is better",
        ["0", &(top / 2.0).to_string(), &top.to_string()],
        plot,
        &legend,
    )
}

/// The decisions of the last few of `results`.
fn recent(results: &[&MatchResult]) -> Tally {
    let tallies = results.iter().rev().take(WINDOW).map(|own| own.overall);
    tallies.fold(Tally::default(), Tally::merged)
}

/// Twice the highest running rating. A few wild matches may lie beyond it, and are drawn on the
/// edge.
fn top_of_scale(running: &[Tally]) -> f64 {
    let highest = running.iter().filter_map(Tally::rating).fold(1.0, f64::max);
    (2.0 * highest / SCALE_STEP).ceil() * SCALE_STEP
}
