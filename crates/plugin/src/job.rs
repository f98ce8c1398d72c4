//! A long call. It has a thread of its own, which never enters Python: oihan's module asks for news.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use oihan_search::{Error, Executor, Stop};
use pyo3::prelude::*;

use crate::wire::{self, Event, Fault, guarded};

/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

pub type Pieces = Vec<Vec<u8>>;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The working thread's side.
#[derive(Clone)]
pub struct Link {
    pub stop: Stop,
    events: Sender<(Event, Pieces)>,
    answers: Arc<Mutex<Receiver<Pieces>>>,
}

impl Link {
    pub fn report(&self, pieces: Pieces) {
        // If nobody listens any more, the job has been stopped.
        let _ = self.events.send((Event::Progress, pieces));
    }
}

/// The executor that Python has, through whichever job is running.
#[derive(Clone)]
pub struct Relay {
    pub tasks: usize,
    pub link: Arc<Mutex<Option<Link>>>,
}

impl Executor for Relay {
    fn tasks(&self) -> usize {
        self.tasks
    }

    fn run(&self, tasks: Pieces) -> Result<Pieces, Error> {
        let link = lock(&self.link).clone().ok_or(Error::Interrupted)?;
        let _ = link.events.send((Event::Tasks, tasks));
        lock(&link.answers).recv().map_err(|_| Error::Interrupted)
    }
}

#[pyclass(frozen)]
pub struct Job {
    stop: Stop,
    events: Mutex<Receiver<(Event, Pieces)>>,
    answers: Sender<Pieces>,
}

impl Job {
    pub fn start(
        work: impl FnOnce(&Link) -> Result<Pieces, Fault> + Send + 'static,
    ) -> PyResult<Job> {
        let (events, news) = channel();
        let (answers, replies) = channel();
        let stop = Stop::new();
        let link = Link {
            stop: stop.clone(),
            events,
            answers: Arc::new(Mutex::new(replies)),
        };

        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let _ = link.events.send(match guarded(|| work(&link)) {
                    Ok(pieces) => (Event::Done, pieces),
                    Err(fault) => (Event::Failed(fault), Vec::new()),
                });
            })?;
        Ok(Job {
            stop,
            events: Mutex::new(news),
            answers,
        })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop.stop();
    }
}

#[pymethods]
impl Job {
    /// The events so far, after waiting up to so many `microseconds` for one.
    fn events(&self, py: Python, microseconds: u64) -> Result<Vec<(Vec<u8>, Pieces)>, Fault> {
        py.detach(|| {
            let events = lock(&self.events);
            let first = events.recv_timeout(Duration::from_micros(microseconds));
            let all = first.into_iter().chain(events.try_iter());
            all.map(|(event, pieces)| Ok((wire::write(&event)?, pieces)))
                .collect()
        })
    }

    fn answer(&self, answers: Pieces) {
        let _ = self.answers.send(answers);
    }

    fn stop(&self) {
        self.stop.stop();
    }
}
