//! Rust's answers as the Python package's dataclasses, which are built by field name.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyType};

use crate::errors::invalid_option;

/// A Python object, or the exception that came of making it.
pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// A value with a Python form. Unlike pyo3's trait, it can be given to other crates' types.
pub trait ToPython {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py>;
}

impl<T: ToPython> ToPython for Option<T> {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        match self {
            Some(value) => value.to_python(py),
            None => Ok(py.None().into_bound(py)),
        }
    }
}

/// A list.
impl<T: ToPython> ToPython for Vec<T> {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        Ok(PyList::new(py, each(py, self)?)?.into_any())
    }
}

/// A tuple, which is what the field of a frozen dataclass needs in order to be hashed.
pub fn tuple<'py, T: ToPython>(py: Python<'py>, items: &[T]) -> Object<'py> {
    Ok(PyTuple::new(py, each(py, items)?)?.into_any())
}

/// Two values as a tuple; pyo3 would make a list of the array.
pub fn pair<T>(values: [T; 2]) -> (T, T) {
    values.into()
}

fn each<'py, T: ToPython>(py: Python<'py>, items: &[T]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    items.iter().map(|item| item.to_python(py)).collect()
}

/// A dataclass with all of its `fields`, made as unpickling makes it.
///
/// A frozen dataclass's `__init__` takes several times as long, which tells in a long list.
pub fn restored<'py>(class: &Bound<'py, PyType>, fields: &Bound<'py, PyDict>) -> Object<'py> {
    let py = class.py();
    let instance = class.call_method1(intern!(py, "__new__"), (class,))?;

    let own_fields = instance.getattr(intern!(py, "__dict__"))?;
    own_fields.cast::<PyDict>()?.update(fields.as_mapping())?;
    Ok(instance)
}

pub fn to_json(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(invalid_option)
}

/// Calls a class of the Python package with keywords: `dataclass!(py, baso::Proof { win: true })`
/// is `oihan.baso.Proof(win=True)`. A final `..fields` adds those in a dictionary.
///
/// The values are anything that pyo3 converts. The enclosing function must return a `PyResult`.
macro_rules! dataclass {
    ($py:expr, $module:ident::$class:ident { $($field:ident: $value:expr),+ }) => {
        $crate::values::dataclass!($py, $module::$class { $($field: $value,)+ })
    };
    ($py:expr, $module:ident::$class:ident {
        $($field:ident: $value:expr,)* $(..$more:expr)?
    }) => {{
        use pyo3::sync::PyOnceLock;
        use pyo3::types::{PyDict, PyTuple};

        static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let module = concat!("oihan.", stringify!($module));
        let class = CLASS.import($py, module, stringify!($class))?;

        let fields = PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($field)), $value)?;)*
        $(fields.update($more.as_mapping())?;)?
        $crate::interpreter::call(class, &PyTuple::empty($py), Some(&fields))
    }};
}

pub(crate) use dataclass;
