//! What the two referees have in common.

use std::any::type_name;

use crate::{Adjudication, Settings, TimeControl, Verdict};

/// A game whose rules let it go on for ever is drawn here, unless its adjudication says when.
const DEFAULT_MAX_PLIES: u32 = 10_000;

/// The conditions of a match, apart from the rules.
#[derive(Clone)]
pub struct Conditions {
    pub name: String,
    /// Whether the user chose the name. Otherwise it is only a label.
    pub is_named: bool,
    /// Stands for the starting positions, in the place of their keys.
    pub starts: Option<String>,
    pub time_control: TimeControl,
    pub adjudication: Adjudication,
    pub is_for_points: bool,
}

impl Conditions {
    /// The defaults, labelled with the name of the type `G`.
    pub fn of<G>() -> Conditions {
        let path = type_name::<G>().split('<').next().unwrap_or_default();
        let name = path.rsplit("::").next().unwrap_or_default();

        Conditions {
            name: name.to_owned(),
            is_named: false,
            starts: None,
            time_control: TimeControl::default(),
            adjudication: Adjudication::default(),
            is_for_points: false,
        }
    }

    pub fn set_name(&mut self, name: &str) {
        self.name = name.to_owned();
        self.is_named = true;
    }

    pub fn set_label(&mut self, label: &str) {
        self.name = label.to_owned();
        self.is_named = false;
    }

    pub fn description(&self) -> String {
        let stakes = if self.is_for_points {
            " for points"
        } else {
            ""
        };
        let adjudication = self.adjudication.clause();
        format!("{}{stakes}, {}{adjudication}", self.name, self.time_control)
    }

    /// `keys` are those of the starting positions.
    pub fn settings(&self, keys: impl Iterator<Item = u64>) -> Settings {
        let starts = self.starts.clone().unwrap_or_else(|| {
            let bytes: Vec<u8> = keys.flat_map(u64::to_le_bytes).collect();
            format!("{:08x}", crc32fast::hash(&bytes))
        });

        let settings = Settings::new()
            .with("game", &self.name)
            .with("starts", starts)
            .with("for_points", self.is_for_points)
            .with("adjudication", self.adjudication.if_active());
        self.time_control.add_to(settings)
    }

    /// The adjudication, with a limit that makes every game end.
    pub fn bounded_adjudication(&self) -> Adjudication {
        let mut adjudication = self.adjudication;
        adjudication.max_plies.get_or_insert(DEFAULT_MAX_PLIES);
        adjudication
    }

    /// Keeps the points only if they are played for. A game that was forfeited or adjudicated has
    /// no final score, so its winner gets the most that there is.
    pub fn settle(&self, verdict: Verdict, max_score: i32, transcript: String) -> Verdict {
        let awarded = (2.0 * verdict.score - 1.0) * f64::from(max_score);
        let points = verdict.points.unwrap_or(awarded);

        Verdict {
            points: self.is_for_points.then_some(points),
            transcript: Some(transcript),
            ..verdict
        }
    }
}

/// The verdict on a finished game in which `seat`, which is to move, has this final score.
pub fn verdict_of(seat: usize, final_score: i32) -> Verdict {
    let points = if seat == 0 { final_score } else { -final_score };
    let winner = (points != 0).then_some(usize::from(points < 0));

    let reason = match points.abs() {
        0 => "drawn".to_owned(),
        1 => "won".to_owned(),
        margin => format!("won by {margin}"),
    };
    Verdict {
        points: Some(points.into()),
        ..Verdict::finished(winner, reason)
    }
}
