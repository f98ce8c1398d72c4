//! Long work on a thread of its own, with its progress and a way to stop it.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use maud::{Markup, html};
use oihan::Stop;

use super::view::button;
use crate::Result;

enum Update<T> {
    Progress(f64),
    Found(T),
    Failed(String),
}

/// Work that finds a `T`, and perhaps better ones after it. Dropping it stops it.
pub struct Job<T> {
    title: String,
    stop: Stop,
    share: Option<f64>,
    updates: Receiver<Update<T>>,
}

/// The work's end of a [`Job`].
pub struct Reporter<T> {
    pub stop: Stop,
    updates: Sender<Update<T>>,
}

impl<T> Reporter<T> {
    pub fn progress(&self, share: f64) {
        self.send(Update::Progress(share));
    }

    pub fn found(&self, so_far: T) {
        self.send(Update::Found(so_far));
    }

    fn send(&self, update: Update<T>) {
        // Nobody listens to a job that has been dropped.
        let _ = self.updates.send(update);
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        title: &str,
        work: impl FnOnce(&Reporter<T>) -> Result + Send + 'static,
    ) -> Job<T> {
        let stop = Stop::new();
        let (sender, updates) = mpsc::channel();
        let reporter = Reporter {
            stop: stop.clone(),
            updates: sender,
        };

        std::thread::spawn(move || {
            if let Err(why) = work(&reporter)
                && !reporter.stop.is_stopped()
            {
                reporter.send(Update::Failed(why.to_string()));
            }
        });
        Job {
            title: title.into(),
            stop,
            share: None,
            updates,
        }
    }

    /// The latest that the job in `slot` has found since the last call. One that has ended is removed.
    pub fn collect(slot: &mut Option<Job<T>>) -> Result<Option<T>> {
        let mut latest = None;
        while let Some(job) = slot {
            match job.updates.try_recv() {
                Ok(Update::Progress(share)) => job.share = Some(share),
                Ok(Update::Found(found)) => latest = Some(found),
                Ok(Update::Failed(why)) => return Err(why.into()),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => *slot = None,
            }
        }
        Ok(latest)
    }
}

/// What the page needs of any job.
pub trait Running {
    /// Asks it to finish with what it has.
    fn stop(&self);

    /// Its title and a button to stop it, and apart from those its progress, which keeps changing.
    fn show(&self) -> [Markup; 2];
}

impl<T> Running for Job<T> {
    fn stop(&self) {
        self.stop.stop();
    }

    fn show(&self) -> [Markup; 2] {
        [
            html! { (self.title) "… " (button("Stop", super::app::Command::Stop)) },
            html! { progress value=[self.share] aria-label="Progress" {} },
        ]
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.stop();
    }
}
