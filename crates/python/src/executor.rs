//! A `concurrent.futures.Executor`, as the learner and the solver take one.

use std::sync::Arc;

use oihan::search::{Error, Executor};
use pyo3::prelude::*;

use crate::arguments::Whole;
use crate::errors::invalid_option;
use crate::interpreter;
use crate::worker::Stop;

/// What `oihan.search._tasks.Tasks` holds.
#[derive(FromPyObject)]
pub struct Tasks {
    /// It takes a list of tasks and a `Stop`, and gives their answers.
    run: Py<PyAny>,
    count: Whole,
}

impl Tasks {
    pub fn checked(self) -> PyResult<PythonExecutor> {
        let tasks = self.count.get("tasks")?;
        if tasks == 0 {
            return Err(invalid_option("tasks must be at least 1"));
        }
        Ok(PythonExecutor {
            run: self.run.into(),
            tasks,
            stop: oihan::Stop::new(),
        })
    }
}

#[derive(Clone)]
pub struct PythonExecutor {
    run: Arc<Py<PyAny>>,
    tasks: usize,
    stop: oihan::Stop,
}

impl PythonExecutor {
    /// The same, with tasks that end when `stop` does.
    pub fn until(&self, stop: &oihan::Stop) -> PythonExecutor {
        PythonExecutor {
            stop: stop.clone(),
            ..self.clone()
        }
    }
}

impl Executor for PythonExecutor {
    fn tasks(&self) -> usize {
        self.tasks
    }

    fn run(&self, tasks: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Error> {
        let answers = interpreter::attach(|py| {
            let arguments = (tasks, Stop(self.stop.clone())).into_pyobject(py)?;
            interpreter::call(self.run.bind(py), &arguments, None)?.extract()
        });
        answers.map_err(Error::callback)
    }
}
