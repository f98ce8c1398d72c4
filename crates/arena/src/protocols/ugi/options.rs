//! An engine's options: announcing them, and reading `setoption`.

// Only the Baso Xake engine has options.
#![cfg_attr(not(feature = "baso"), expect(dead_code))]

use std::fmt;
use std::ops::RangeInclusive;

use oihan_files::quoted;

use crate::Fault;

/// An option as it is announced after `ugi`.
pub struct EngineOption {
    pub name: &'static str,
    pub kind: Kind,
}

pub enum Kind {
    Number {
        default: usize,
        range: RangeInclusive<usize>,
    },
    Text {
        default: &'static str,
    },
}

impl fmt::Display for EngineOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type ", self.name)?;
        match &self.kind {
            Kind::Number { default, range } => {
                let least = range.start();
                let most = range.end();
                write!(f, "spin default {default} min {least} max {most}")
            }
            Kind::Text { default } => write!(f, "string default {default}"),
        }
    }
}

/// A checked `setoption`.
pub struct SetOption {
    /// As the engine spells it.
    pub name: &'static str,
    pub value: Value,
}

pub enum Value {
    Number(usize),
    Text(String),
}

impl SetOption {
    pub fn parse(arguments: &str, options: &[EngineOption]) -> Result<SetOption, Fault> {
        let (name, value) = arguments
            .strip_prefix("name")
            .and_then(|rest| rest.split_once(" value"))
            .ok_or_else(|| Fault::new("expected setoption name N value V"))?;
        let name = name.trim();

        let option = options
            .iter()
            .find(|option| option.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| Fault::new(format!("there is no option {}", quoted(name))))?;

        Ok(SetOption {
            name: option.name,
            value: option.parse_value(value.trim())?,
        })
    }
}

impl EngineOption {
    fn parse_value(&self, text: &str) -> Result<Value, Fault> {
        let Kind::Number { range, .. } = &self.kind else {
            return Ok(Value::Text(text.to_owned()));
        };

        match text.parse() {
            Ok(number) if range.contains(&number) => Ok(Value::Number(number)),
            _ => Err(Fault::new(format!(
                "{} must be from {} to {}, not {}",
                self.name,
                range.start(),
                range.end(),
                quoted(text)
            ))),
        }
    }
}
