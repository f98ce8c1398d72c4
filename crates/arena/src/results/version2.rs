//! The settings in a results file of version 1 or 2, in today's terms.
//!
//! Those versions knew the user's own code by a name and a `fingerprint`, both of which they might
//! have guessed. Where the fingerprint cannot be checked, it becomes the end of the name. So the
//! run is continued only by a user who gives that whole name, and thereby says that it is the same.

use serde_json::Value;

use crate::Settings;
use crate::spec::Spec;

const FINGERPRINT: &str = "fingerprint";

pub fn game(stored: Settings, wanted: &Settings) -> Settings {
    let fingerprint = stored.get::<String>(FINGERPRINT);
    let starts = wanted.get::<String>("starts");
    if fingerprint.is_none() || starts.is_none() {
        return stored;
    }

    // In Rust, the fingerprint was today's digest of the starts.
    let stored = if fingerprint == starts {
        stored.without(FINGERPRINT)
    } else {
        with_fingerprint_in("game", stored)
    };
    stored.with("starts", starts)
}

pub fn player(mut stored: Settings, wanted: &Settings) -> Settings {
    if wanted.has("kind") && !stored.has("kind") {
        // A described player of a Python game had its description for a fingerprint.
        let description = stored.get::<String>(FINGERPRINT);
        let spec = description.and_then(|text| Spec::parse(&text).ok());
        stored = spec.map_or(stored, |spec| spec.identity);
    } else if !wanted.has(FINGERPRINT) {
        stored = with_fingerprint_in("name", stored);
    }

    // A player that had neither of these may be given them now.
    for setting in ["name", FINGERPRINT] {
        if !stored.has(setting) {
            stored = stored.with(setting, wanted.get::<Value>(setting));
        }
    }
    stored
}

fn with_fingerprint_in(setting: &str, stored: Settings) -> Settings {
    let name = stored.get::<String>(setting);
    let Some((name, fingerprint)) = name.zip(stored.get::<String>(FINGERPRINT)) else {
        return stored;
    };

    let stored = stored.without(FINGERPRINT);
    stored.with(setting, format!("{name} {fingerprint}"))
}
