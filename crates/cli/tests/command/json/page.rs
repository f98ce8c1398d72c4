//! Reading the tables of `docs/json.md`, and checking a value against them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

const TEXT: &str = include_str!("../../../../../docs/json.md");

/// The name of a row that brings in all the fields of another section.
const SPREAD: &str = "…";

/// A name in a row of a section's table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Field {
    section: &'static str,
    name: &'static str,
    kind: &'static str,
}

pub struct Page {
    /// The rows under each heading.
    sections: BTreeMap<&'static str, Vec<Field>>,
    /// The fields for which no output has yet given anything but `null`.
    pub unseen: BTreeSet<Field>,
}

impl Page {
    pub fn read() -> Page {
        let mut sections = BTreeMap::<_, Vec<_>>::new();
        let mut section = "";

        for line in TEXT.lines() {
            if line.starts_with('#') {
                section = line.trim_start_matches(['#', ' ']);
            } else if let Some(fields) = read_row(section, line) {
                sections.entry(section).or_default().extend(fields);
            }
        }

        let rows = sections.values().flatten().copied();
        let unseen = rows.filter(|field| field.name != SPREAD).collect();
        Page { sections, unseen }
    }

    /// Panics unless `value` is of a kind that is written as in the page's second column.
    pub fn check(&mut self, value: &Value, kind: &str, path: &str) {
        let required = kind.trim_end_matches(" or null");
        if value.is_null() && required != kind {
            return;
        }

        if let Some(item_kind) = required.strip_prefix("list of ") {
            for item in value.as_array().expect(path) {
                self.check(item, item_kind, path);
            }
        } else if let Some(item_kind) = required.strip_prefix("object of ") {
            for item in value.as_object().expect(path).values() {
                self.check(item, item_kind, path);
            }
        } else if let Some(section) = linked(required) {
            self.check_object(value.as_object().expect(path), section, path);
        } else {
            assert!(is_plain(value, required), "{path}: {value} is no {kind}");
        }
    }

    fn check_object(&mut self, object: &Map<String, Value>, section: &str, path: &str) {
        let fields = self.fields(section);
        let listed: BTreeSet<&str> = fields.iter().map(|field| field.name).collect();
        let printed: BTreeSet<&str> = object.keys().map(String::as_str).collect();
        assert_eq!(printed, listed, "{path} differs from {section} in json.md");

        for field in fields {
            let value = &object[field.name];
            self.check(value, field.kind, &format!("{path}.{}", field.name));
            if !value.is_null() {
                self.unseen.remove(&field);
            }
        }
    }

    /// A section's fields, with those that it takes from other sections.
    fn fields(&self, section: &str) -> Vec<Field> {
        let mut fields = Vec::new();
        for &field in &self.sections[section] {
            match linked(field.kind) {
                Some(other) if field.name == SPREAD => fields.extend(self.fields(other)),
                _ => fields.push(field),
            }
        }
        fields
    }
}

/// A row has fields if it starts with names in backticks, or with [`SPREAD`].
fn read_row(section: &'static str, line: &'static str) -> Option<impl Iterator<Item = Field>> {
    let cells: Vec<&str> = line.split('|').map(str::trim).collect();
    let ["", names, kind, _meaning, ""] = cells[..] else {
        return None;
    };

    let field = move |name: &'static str| Field {
        section,
        name: name.trim_matches('`'),
        kind,
    };
    (names == SPREAD || names.starts_with('`')).then(|| names.split(", ").map(field))
}

/// The heading that a kind such as `[Interval](#interval)` links to.
fn linked(kind: &str) -> Option<&str> {
    let (heading, _anchor) = kind.strip_prefix('[')?.split_once(']')?;
    Some(heading)
}

fn is_plain(value: &Value, kind: &str) -> bool {
    match kind {
        "string" => value.is_string(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        _ => false,
    }
}
