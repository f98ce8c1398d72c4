//! Long calls. Signals are seen only on Python's main thread, so the work runs on another while the caller waits in
//! short slices without the GIL, checking for Ctrl-C and delivering progress between them.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;

use crate::convert::Options;

const SLICE: Duration = Duration::from_millis(20);

/// A flag that ends a search, rollout or tournament early, from another thread or from a progress callback.
///
/// The call then returns what it has so far. Once set, the flag stays set.
#[pyclass(frozen, module = "oihan")]
pub struct Stop(oihan::Stop);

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

/// Call it only without the GIL, or the holder could be waiting for that.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` with a stop handle and a way to report progress, honouring the options `stop` and `progress`.
pub fn run<P, R>(
    options: &Options<'_, '_>,
    work: impl FnOnce(&oihan::Stop, &(dyn Fn(P) + Sync)) -> R + Send,
) -> PyResult<R>
where
    P: Send + for<'py> IntoPyObject<'py>,
    R: Send,
{
    let (py, progress) = (options.0.py(), options.find("progress"));
    let users_stop = options
        .find("stop")
        .map(|stop| PyResult::Ok(stop.cast::<Stop>()?.get().0.clone()))
        .transpose()?;
    // Ctrl-C must not set the user's own handle, which they may mean to use again.
    let (stop, (reports, inbox), wanted) = (oihan::Stop::new(), channel(), progress.is_some());
    let (inbox, pass_on_stop) = (Mutex::new(inbox), || {
        users_stop
            .iter()
            .filter(|own| own.is_stopped())
            .for_each(|_| stop.stop())
    });
    pass_on_stop();
    std::thread::scope(|scope| {
        let stop = &stop;
        let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
            work(stop, &|report| drop(wanted.then(|| reports.send(report))))
        })?;
        let wait = || loop {
            match (py.detach(|| lock(&inbox).recv_timeout(SLICE)), &progress) {
                (Err(RecvTimeoutError::Disconnected), _) => return PyResult::Ok(()),
                (Ok(report), Some(progress)) => drop(progress.call1((report,))?),
                _ => {}
            }
            pass_on_stop();
            py.check_signals()?;
        };
        let waited = wait();
        stop.stop();
        let result = py
            .detach(|| worker.join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        waited.map(|()| result)
    })
}

/// [`run`], except that work which takes only milliseconds stays on this thread, where its caches are warm.
pub fn run_if_long<P, R>(
    is_long: bool,
    options: &Options<'_, '_>,
    work: impl FnOnce(&oihan::Stop, &(dyn Fn(P) + Sync)) -> R + Send,
) -> PyResult<R>
where
    P: Send + for<'py> IntoPyObject<'py>,
    R: Send,
{
    if is_long || options.find("progress").is_some() || options.find("stop").is_some() {
        return run(options, work);
    }
    Ok(options.0.py().detach(|| work(&oihan::Stop::new(), &|_| {})))
}
