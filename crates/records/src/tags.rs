//! `[Name "value"]`, as PGN and match files write it.

use oihan_files::trimmed;

/// A name and its value.
pub type Tag = (String, String);

pub fn write(name: &str, value: &str) -> String {
    let breaks_tag = |c: char| c.is_control() || matches!(c, '"' | '[' | ']');
    let name = name.replace(breaks_tag, "_");
    let value = value
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('\r', "\\r");
    format!("[{name} \"{value}\"]")
}

/// Takes the tag at the start of `line` off it.
pub fn take(line: &mut &str) -> Option<Tag> {
    let (name, rest) = trimmed(line).strip_prefix('[')?.split_once('"')?;

    // Not every program escapes quotes, so only one before a bracket ends the value. Nor do all
    // escape backslashes, so an escaped one will do if there is no other.
    let mut end = None;
    for (quote, _) in rest.match_indices('"') {
        let Some(after) = rest[quote + 1..].trim_start().strip_prefix(']') else {
            continue;
        };
        let value = &rest[..quote];
        end = Some((value, after));
        if !ends_in_escape(value) {
            break;
        }
    }

    let (value, after) = end?;
    *line = after;
    Some((name.trim().to_owned(), unescape(value)))
}

fn ends_in_escape(value: &str) -> bool {
    let backslashes = value.bytes().rev().take_while(|&byte| byte == b'\\');
    backslashes.count() % 2 == 1
}

fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut characters = value.chars().peekable();

    while let Some(c) = characters.next() {
        // Any other backslash is itself, as in a Windows path.
        let escaped =
            characters.next_if(|next| c == '\\' && matches!(next, '\\' | '"' | 'n' | 'r'));
        text.push(match escaped {
            Some('n') => '\n',
            Some('r') => '\r',
            Some(other) => other,
            None => c,
        });
    }
    text
}

pub fn find<'a>(tags: &'a [Tag], wanted: &str) -> Option<&'a str> {
    let (_, value) = tags
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
    Some(value)
}

/// Whether `name` is one of `names`, in any letter case.
pub fn is_among(name: &str, names: &[&str]) -> bool {
    let name = name.trim();
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}
