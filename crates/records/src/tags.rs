//! `[Name "value"]`, as PGN and match files write it.

pub fn write(name: &str, value: &str) -> String {
    let name: String = name
        .chars()
        .map(|c| {
            if c.is_control() || "\"[]".contains(c) {
                '_'
            } else {
                c
            }
        })
        .collect();
    let value = value
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('\r', "\\r");
    format!("[{name} \"{value}\"]")
}

/// Not every program escapes quotes, so the value runs to the last one on the line.
pub fn parse(line: &str) -> Option<(String, String)> {
    let (name, rest) = line
        .trim()
        .strip_prefix('[')?
        .strip_suffix(']')?
        .split_once('"')?;
    let (mut characters, mut value) = (
        rest.trim_end().strip_suffix('"')?.chars().peekable(),
        String::new(),
    );
    while let Some(c) = characters.next() {
        value.push(
            match characters.next_if(|next| c == '\\' && "\\\"nr".contains(*next)) {
                Some('n') => '\n',
                Some('r') => '\r',
                escaped => escaped.unwrap_or(c),
            },
        );
    }
    Some((name.trim().to_owned(), value))
}

pub fn find<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter()
        .find(|tag| tag.0.eq_ignore_ascii_case(name))
        .map(|tag| tag.1.as_str())
}
