//! Reading the arguments of `go` and `setoption`.

use std::ops::RangeInclusive;
use std::time::Duration;

use oihan_files::quoted;
use oihan_search::{Clock, Limits, MAX_DEPTH};

use crate::Fault;

/// The time for a `go` whose limits could not be read. Every `go` must be answered.
const FALLBACK_TIME: Duration = Duration::from_millis(100);

/// Over a century in milliseconds, and far from overflowing any arithmetic on time.
const LARGEST_LIMIT: i128 = u32::MAX as i128 * 1000;

/// A `go`, as far as it could be read.
pub struct Go {
    pub limits: Limits,
    /// The answer waits for `stop`.
    pub is_infinite: bool,
    pub complaints: Vec<String>,
}

impl Go {
    /// Reads it for the player in `seat`.
    pub fn parse(arguments: &str, seat: usize) -> Go {
        let words: Vec<&str> = arguments.split_whitespace().collect();
        let mut go = Go {
            limits: Limits::new(),
            is_infinite: words.is_empty() || words.contains(&"infinite"),
            complaints: Vec::new(),
        };

        let player = seat + 1;
        let time = go.number(&words, "movetime").map(Duration::from_millis);
        let nodes = go.number(&words, "nodes");
        let depth = go.number(&words, "depth");
        let remaining = go.number(&words, &format!("p{player}time"));
        let increment = go.number(&words, &format!("p{player}inc"));

        let has_limit = time.is_some() || nodes.or(depth).or(remaining).is_some();
        let needs_fallback = !has_limit && !go.is_infinite;
        let increment = Duration::from_millis(increment.unwrap_or(0));

        go.limits.time = time.or(needs_fallback.then_some(FALLBACK_TIME));
        go.limits.nodes = nodes;
        go.limits.depth = depth.map(|depth| depth.clamp(1, MAX_DEPTH.into()) as u32);
        go.limits.clock = remaining.map(|left| Clock::new(Duration::from_millis(left), increment));
        go
    }

    /// The number after `key`. A referee may send a clock that has run below zero.
    fn number(&mut self, words: &[&str], key: &str) -> Option<u64> {
        let index = words.iter().position(|&word| word == key)?;
        let text = words.get(index + 1).copied().unwrap_or_default();

        let Ok(number) = text.parse::<i128>() else {
            let complaint = format!("{key} needs a number, not {}", quoted(text));
            self.complaints.push(complaint);
            return None;
        };
        Some(number.clamp(0, LARGEST_LIMIT) as u64)
    }
}

/// The name and the value in the arguments of `setoption`.
pub fn name_and_value(arguments: &str) -> Result<(&str, &str), Fault> {
    let (name, value) = arguments
        .strip_prefix("name")
        .and_then(|rest| rest.split_once(" value"))
        .ok_or_else(|| Fault::new("expected setoption name N value V"))?;
    Ok((name.trim(), value.trim()))
}

/// An option that is a number: its name, its default and its range.
pub struct Spin(pub &'static str, pub usize, pub RangeInclusive<usize>);

impl Spin {
    pub fn parse(&self, text: &str) -> Result<usize, Fault> {
        let Spin(name, _, range) = self;
        let number = text.parse().ok().filter(|number| range.contains(number));

        number.ok_or_else(|| {
            let (least, most) = range.clone().into_inner();
            Fault::new(format!(
                "{name} must be from {least} to {most}, not {}",
                quoted(text)
            ))
        })
    }
}
