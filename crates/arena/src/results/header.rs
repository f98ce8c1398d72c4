//! The first line of a results file, which says what run it holds.

use oihan_files::quoted;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::version2;
use crate::spec::Spec;
use crate::stats::Sprt;
use crate::{Entrant, Game, Mismatch, Plan, Schedule, Settings};

const FORMAT: &str = "oihan-results";

/// Version 1 knew the game and the players only by their descriptions, and version 2 guessed at the
/// user's own code. The games' lines are the same in all, so their files are continued as they are.
const VERSION: u64 = 3;

/// The kinds of player that draw new lots for every pair of games.
const RANDOM_KINDS: [&str; 2] = ["random", "mcts"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u64,
    /// The game in words.
    pub game: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Settings>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    dice: bool,
    /// The players' names.
    pub players: Vec<String>,
    identities: Vec<Identity>,
    pub schedule: Schedule,
    seed: u64,
    pub sprt: Option<Sprt>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Identity {
    Settings(Settings),
    /// In version 1: a name, or a description and perhaps ` (weights CHECKSUM)`.
    Text(String),
}

impl Identity {
    /// Text alone does not say whether it is a name or a description, so `is_described` does.
    fn settings(&self, is_described: bool) -> Settings {
        match self {
            Identity::Settings(settings) => settings.clone(),
            Identity::Text(text) => is_described
                .then(|| settings_of_description(text))
                .flatten()
                .unwrap_or_else(|| Settings::new().with("name", text)),
        }
    }
}

fn settings_of_description(text: &str) -> Option<Settings> {
    let with_weights = text
        .strip_suffix(')')
        .and_then(|text| text.rsplit_once(" (weights "));

    match with_weights {
        Some((description, checksum)) => {
            let identity = Spec::parse(description).ok()?.identity;
            Some(identity.with("weights", checksum))
        }
        None => Some(Spec::parse(text).ok()?.identity),
    }
}

impl Header {
    pub fn new<G: Game>(game: &G, entrants: &[Entrant<G>], plan: &Plan) -> Header {
        let name = |entrant: &Entrant<G>| entrant.name.clone();
        let identity = |entrant: &Entrant<G>| Identity::Settings(entrant.identity.clone());

        Header {
            format: FORMAT.into(),
            version: VERSION,
            game: game.description(),
            settings: Some(game.settings()),
            dice: game.has_dice(),
            players: entrants.iter().map(name).collect(),
            identities: entrants.iter().map(identity).collect(),
            schedule: plan.schedule,
            seed: plan.seed,
            sprt: plan.sprt,
        }
    }

    pub fn parse(line: &str) -> Result<Header, String> {
        let value: Value = serde_json::from_str(line).unwrap_or_default();
        if value["format"] != FORMAT {
            return Err("this is not an oihan results file".into());
        }
        if !matches!(value["version"].as_u64(), Some(1..=VERSION)) {
            return Err(format!(
                "it has format version {}, and this oihan reads versions 1 to {VERSION}",
                quoted(&value["version"].to_string())
            ));
        }

        let header: Header = serde_json::from_value(value).map_err(|error| error.to_string())?;
        let plan = Plan::pairs(1).sprt(header.sprt);
        plan.check(header.players.len())
            .and_then(|()| header.sprt.iter().try_for_each(Sprt::check))
            .map_err(|error| error.to_string())?;
        Ok(header)
    }

    /// Whether each game between these players has its own dice or lots.
    pub fn has_chance(&self, players: [usize; 2]) -> bool {
        let is_random = |&player: &usize| match self.identities.get(player) {
            Some(Identity::Settings(settings)) => (settings.get::<String>("kind"))
                .is_some_and(|kind| RANDOM_KINDS.contains(&kind.as_str())),
            _ => false,
        };
        self.dice || players.iter().any(is_random)
    }

    fn may_have_guesses(&self) -> bool {
        self.version <= 2
    }

    /// The first way in which a stored run differs from this one, which is a run of `game`.
    pub fn mismatch(&self, stored: &Header, game: &impl Game) -> Option<Mismatch> {
        let wanted_game = game.settings();
        let mut stored_game = stored
            .settings
            .clone()
            .or_else(|| game.settings_described_as(&stored.game))
            .unwrap_or_else(|| Settings::new().with("game", &stored.game));
        if stored.may_have_guesses() {
            stored_game = version2::game(stored_game, &wanted_game);
        }

        wanted_game
            .mismatch(&stored_game)
            .or_else(|| self.plan().mismatch(&stored.plan()))
            .or_else(|| self.mismatch_of_players(stored))
    }

    /// What may not change. The number of games may, and so may the number played at once.
    fn plan(&self) -> Settings {
        Settings::new()
            .with("players", self.identities.len())
            .with("schedule", self.schedule)
            .with("seed", self.seed)
            .with("SPRT", self.sprt)
    }

    fn mismatch_of_players(&self, stored: &Header) -> Option<Mismatch> {
        let players = self.identities.iter().zip(&stored.identities);
        players.zip(1..).find_map(|((wanted, identity), number)| {
            let wanted = wanted.settings(false);
            let mut found = identity.settings(wanted.has("kind"));
            if stored.may_have_guesses() {
                found = version2::player(found, &wanted);
            }
            let mismatch = wanted.mismatch(&found)?;

            Some(Mismatch {
                setting: format!("player {number}'s {}", mismatch.setting),
                ..mismatch
            })
        })
    }
}
