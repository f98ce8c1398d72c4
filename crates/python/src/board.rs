//! What is behind `oihan.board`.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use oihan_cli::board::{Options, Server, start};
use pyo3::prelude::*;

use crate::arguments::Whole;
use crate::errors::{Raise, invalid_option};

#[pyclass(frozen, module = "oihan._native")]
pub struct BoardServer {
    #[pyo3(get)]
    url: String,
    server: Mutex<Option<Server>>,
}

#[pymethods]
impl BoardServer {
    #[new]
    #[pyo3(signature = (subject, weights, port, browser))]
    fn new(
        py: Python<'_>,
        subject: Option<String>,
        weights: Option<PathBuf>,
        port: Whole,
        browser: bool,
    ) -> PyResult<BoardServer> {
        let mut options = Options::default();
        options.subject = subject;
        options.weights = weights;
        options.port = port.get("port")?;
        options.no_browser = !browser;

        let server = py.detach(|| {
            start(&options).map_err(|error| match error.downcast::<io::Error>() {
                Ok(error) => error.raise(),
                Err(error) => invalid_option(error),
            })
        })?;
        Ok(BoardServer {
            url: server.url(),
            server: Mutex::new(Some(server)),
        })
    }

    fn close(&self, py: Python<'_>) {
        let server = self
            .server
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        py.detach(|| drop(server));
    }
}
