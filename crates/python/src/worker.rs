//! Long calls: progress, stopping and Ctrl-C.
//!
//! Python sees signals only on its main thread. So the work runs on another thread, while the
//! caller waits in short slices without the GIL. Between slices it checks for Ctrl-C and calls the
//! user's `progress`, which therefore always runs on the thread that made the call.

use std::marker::PhantomData;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;
use std::{panic, thread};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::interpreter;
use crate::values::ToPython;

/// Short enough for Ctrl-C to feel immediate, and long enough for the waiting to cost nothing.
const SLICE: Duration = Duration::from_millis(20);

/// A flag that ends a long call early, from another thread or from a progress callback.
///
/// The call then returns what it has so far. Once set, the flag stays set.
///
/// >>> stop = oihan.Stop()
/// >>> def enough(lines):
/// ...     if lines[0].depth == 3:
/// ...         stop.stop()
/// >>> lines = baso.Engine().analyse(baso.Board(), progress=enough, stop=stop)
/// >>> stop.is_stopped, lines[0].depth < 10
/// (True, True)
#[pyclass(frozen, module = "oihan")]
pub struct Stop(pub oihan::Stop);

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Stop {
        Stop(oihan::Stop::new())
    }

    /// Asks every call that was given this object to finish.
    fn stop(&self) {
        self.0.stop();
    }

    /// Whether `stop` has been called.
    #[getter]
    fn is_stopped(&self) -> bool {
        self.0.is_stopped()
    }
}

/// What a `progress` callback is called with. Any value with a Python form is one argument.
pub trait Progress: Send + 'static {
    /// The callback's arguments.
    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>>;
}

impl<T: ToPython + Send + 'static> Progress for T {
    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, [self.to_python(py)?])
    }
}

/// Progress through a known number of things, given to the callback as two arguments.
pub struct Count {
    pub done: usize,
    pub total: usize,
}

impl Progress for Count {
    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, [self.done, self.total])
    }
}

/// A report on its way to the caller. Dropping it lets the work go on.
struct Delivery {
    progress: Box<dyn Progress>,
    _resume: Sender<()>,
}

type Work<'a> = Box<dyn FnOnce(oihan::Stop, Option<Sender<Delivery>>) + Send + 'a>;

/// The work's side of a long call.
pub struct Job<P> {
    /// Set by the user's `Stop`, by Ctrl-C, and by an exception in `progress`.
    pub stop: oihan::Stop,
    outbox: Option<Sender<Delivery>>,
    reports: PhantomData<fn(P)>,
}

impl<P: Progress> Job<P> {
    fn new(stop: oihan::Stop, outbox: Option<Sender<Delivery>>) -> Job<P> {
        Job {
            stop,
            outbox,
            reports: PhantomData,
        }
    }

    /// Whether anyone listens, for work whose reports cost time to make.
    pub fn wants_progress(&self) -> bool {
        self.outbox.is_some()
    }

    /// Has the user's callback called, and waits for it to return. So a stop from the callback
    /// takes effect at this very point, and reports cannot pile up behind a slow callback.
    pub fn report(&self, progress: P) {
        let Some(outbox) = &self.outbox else {
            return;
        };

        let (resume, resumed) = channel();
        let delivery = Delivery {
            progress: Box::new(progress),
            _resume: resume,
        };
        if outbox.send(delivery).is_ok() {
            // Nothing is ever sent: this returns when the delivery is dropped.
            let _ = resumed.recv();
        }
    }
}

impl Job<Count> {
    /// Works through `items` in slices of `size`, reporting after each. If stopped, the results
    /// end with the last whole slice.
    pub fn in_slices<T, R, E>(
        &self,
        items: &[T],
        size: usize,
        mut work: impl FnMut(&[T]) -> Result<Vec<R>, E>,
    ) -> Result<Vec<R>, E> {
        let mut results = Vec::with_capacity(items.len());
        for slice in items.chunks(size) {
            let answers = work(slice)?;
            // A search that was stopped gives a shallower answer than was asked for.
            if self.stop.is_stopped() {
                break;
            }

            results.extend(answers);
            self.report(Count {
                done: results.len(),
                total: items.len(),
            });
        }
        Ok(results)
    }
}

/// The `progress=` and `stop=` of one long call.
#[pyclass(frozen, module = "oihan._native")]
#[derive(Default)]
pub struct Controls {
    progress: Option<Py<PyAny>>,
    stop: Option<oihan::Stop>,
}

#[pymethods]
impl Controls {
    #[new]
    #[pyo3(signature = (progress = None, stop = None))]
    fn new(progress: Option<Bound<'_, PyAny>>, stop: Option<&Stop>) -> PyResult<Controls> {
        if let Some(progress) = &progress
            && !progress.is_callable()
        {
            let kind = progress.get_type().name()?;
            return Err(PyTypeError::new_err(format!(
                "progress must be callable, not {kind}"
            )));
        }

        Ok(Controls {
            progress: progress.map(Bound::unbind),
            stop: stop.map(|stop| stop.0.clone()),
        })
    }

    /// Whether the user has set their `Stop`.
    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(oihan::Stop::is_stopped)
    }
}

impl Controls {
    /// The user's own flag, for work that stays on the caller's thread.
    pub fn stop_flag(&self) -> Option<&oihan::Stop> {
        self.stop.as_ref()
    }

    pub fn wants_progress(&self) -> bool {
        self.progress.is_some()
    }

    /// Calls the user's `progress`, if there is one, on this thread.
    pub fn report(&self, py: Python<'_>, progress: &dyn Progress) -> PyResult<()> {
        if let Some(callback) = &self.progress {
            interpreter::call(callback.bind(py), &progress.arguments(py)?, None)?;
        }
        Ok(())
    }

    /// Runs `work` on another thread, without the GIL. It must return soon after `job.stop` is set.
    ///
    /// The error is `KeyboardInterrupt`, or whatever `progress` raised.
    pub fn run<P: Progress, R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Job<P>) -> R + Send,
    ) -> PyResult<R> {
        let mut result = None;
        let work = |stop, outbox| result = Some(work(&Job::new(stop, outbox)));
        self.supervise(py, Box::new(work))?;
        Ok(result.expect("the work has run"))
    }

    /// Not generic, so that the thread's machinery is compiled once rather than for every call.
    fn supervise(&self, py: Python<'_>, work: Work<'_>) -> PyResult<()> {
        // The job has a flag of its own, since Ctrl-C must not set one that the user may reuse.
        let stop = oihan::Stop::new();
        self.pass_on_stop(&stop);

        let (outbox, mut inbox) = channel();
        let job_stop = stop.clone();
        let job_outbox = self.progress.is_some().then(|| outbox.clone());

        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                // The channel closes when the work ends, even by a panic.
                let _open = outbox;
                work(job_stop, job_outbox);
            })?;

            let waited = self.wait(py, &mut inbox, &stop);

            // After an exception the work is still running, perhaps waiting on a report.
            stop.stop();
            drop(inbox);
            match py.detach(|| worker.join()) {
                Ok(()) => waited,
                Err(payload) => panic::resume_unwind(payload),
            }
        })
    }

    /// [`Controls::run`], except that work of a few milliseconds stays on this thread, where its
    /// caches are warm.
    pub fn run_if_long<P: Progress, R: Send>(
        &self,
        py: Python<'_>,
        is_long: bool,
        work: impl FnOnce(&Job<P>) -> R + Send,
    ) -> PyResult<R> {
        if is_long || self.progress.is_some() {
            return self.run(py, work);
        }

        let job = Job::new(self.stop.clone().unwrap_or_default(), None);
        Ok(py.detach(|| work(&job)))
    }

    fn pass_on_stop(&self, stop: &oihan::Stop) {
        if self.is_stopped() {
            stop.stop();
        }
    }

    /// Delivers reports until the work ends or Python raises.
    fn wait(
        &self,
        py: Python<'_>,
        inbox: &mut Receiver<Delivery>,
        stop: &oihan::Stop,
    ) -> PyResult<()> {
        loop {
            // Only a unique borrow of a receiver may enter `detach`.
            let inbox = &mut *inbox;
            match py.detach(move || inbox.recv_timeout(SLICE)) {
                Ok(delivery) => {
                    // The flag is set before the delivery is dropped, and the work goes on.
                    let reported = self.report(py, &*delivery.progress);
                    reported.inspect_err(|_| stop.stop())?;
                    self.pass_on_stop(stop);
                }
                Err(RecvTimeoutError::Timeout) => self.pass_on_stop(stop),
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }

            py.check_signals()?;
        }
    }
}
