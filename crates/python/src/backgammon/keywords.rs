//! Python's keyword arguments, read by serde into the library's own settings.

use std::fmt::Display;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use crate::arguments::{Flag, Real, Whole};
use crate::errors::invalid_option;

/// The settings in `keywords`, leaving out those that the caller reads itself. `None` turns a
/// flag or an option off, and leaves any other setting at its default.
pub fn read_settings<T: DeserializeOwned>(
    keywords: &Bound<'_, PyDict>,
    except: &[&str],
) -> PyResult<T> {
    let mut given = Vec::new();
    for (name, value) in keywords {
        let name: PyBackedStr = name.extract()?;
        if except.contains(&&*name) {
            continue;
        }

        let is_none = value.is_none();
        let entry = [(name, value)];
        if !is_none || deserialize::<T>(&entry).is_ok() {
            given.extend(entry);
        }
    }
    deserialize(&given)
}

fn deserialize<T: DeserializeOwned>(given: &[(PyBackedStr, Bound<'_, PyAny>)]) -> PyResult<T> {
    let entries = given
        .iter()
        .map(|(name, value)| (&**name, Keyword { name, value }));
    T::deserialize(MapDeserializer::new(entries)).map_err(|Refusal(error)| error)
}

/// One of the `keywords`, unless it is missing or `None`.
pub fn read_keyword<'py, T: FromPyObjectOwned<'py>>(
    keywords: &Bound<'py, PyDict>,
    name: &str,
) -> PyResult<Option<T>> {
    match keywords.get_item(name)? {
        Some(value) => Keyword {
            name,
            value: &value,
        }
        .extract(),
        None => Ok(None),
    }
}

struct Keyword<'a, 'py> {
    name: &'a str,
    value: &'a Bound<'py, PyAny>,
}

impl<'py> Keyword<'_, 'py> {
    /// A `TypeError` names the keyword.
    fn extract<T: FromPyObjectOwned<'py>>(&self) -> PyResult<T> {
        let py = self.value.py();
        self.value
            .extract::<T>()
            .map_err(|error| match error.into() {
                error if error.is_instance_of::<PyTypeError>(py) => {
                    PyTypeError::new_err(format!("argument '{}': {}", self.name, error.value(py)))
                }
                error => error,
            })
    }
}

impl<'de> Deserializer<'de> for Keyword<'_, '_> {
    type Error = Refusal;

    /// Settings are flags and numbers, so whatever has no method below is a whole number.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_u64(self.extract::<Whole>()?.get(self.name)?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_u32(self.extract::<Whole>()?.get(self.name)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_f64(self.extract::<Real>()?.0)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_bool(self.extract::<Flag>()?.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if self.value.is_none() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, Refusal> for Keyword<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Refusal(#[from] PyErr);

impl de::Error for Refusal {
    fn custom<T: Display>(why: T) -> Refusal {
        Refusal(invalid_option(why))
    }

    fn unknown_field(name: &str, _: &[&str]) -> Refusal {
        Refusal(PyTypeError::new_err(format!("there is no option '{name}'")))
    }
}
