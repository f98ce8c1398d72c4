//! A time limit for players that run inside this process.
//!
//! The real player lives on a thread of its own. A [`Guard`] takes its seat, passes each question
//! to that thread, and stops waiting when the time is up.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

use oihan_search::Stop;

use crate::deadline::Deadline;
use crate::seats::Seat;
use crate::{Entrant, Fault, Game, Player};

/// A question for the player's thread. It sends its own answer back.
type Question<G> = Box<dyn FnOnce(&mut Seat<G>) + Send>;

struct Guard<G: Game> {
    questions: Sender<Question<G>>,
    timeout: Duration,
    last_score: Option<i32>,
}

impl<G: Game<View: Clone + Send, Action: Send>> Entrant<G> {
    /// Runs each player on a thread of its own, so that one that takes longer than `timeout` over a
    /// move forfeits. It is told to stop, but a thread cannot be killed, so one that hangs is left
    /// behind.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        self.wrapped(move |unguarded| Guard::start(Arc::clone(unguarded), timeout))
    }
}

/// The life of the player's thread, which ends when its guard is dropped.
fn answer_questions<G: Game>(entrant: &Entrant<G>, questions: Receiver<Question<G>>) {
    let mut seat = Seat::new(entrant.start());
    for question in questions {
        question(&mut seat);
    }
}

impl<G: Game> Guard<G> {
    fn start(entrant: Arc<Entrant<G>>, timeout: Duration) -> Result<Self, Fault> {
        let (questions, inbox) = channel();
        thread::Builder::new()
            .spawn(move || answer_questions(&entrant, inbox))
            .map_err(Fault::new)?;

        Ok(Guard {
            questions,
            timeout,
            last_score: None,
        })
    }

    fn relay<T: Send + 'static>(
        &self,
        stop: &Stop,
        question: impl FnOnce(&mut dyn Player<G>, &Stop) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        // The player gets a handle of its own, so that a timeout stops it and nobody else.
        let abandoned = Stop::new();
        let players_stop = abandoned.clone();
        let (reply, answers) = channel();

        let ask = move |seat: &mut Seat<G>| {
            let answer = seat.ask(|player| question(player, &players_stop));
            // Nobody is listening if the time has run out.
            let _ = reply.send(answer);
        };
        self.questions
            .send(Box::new(ask))
            .map_err(|_| Fault::new("the player's thread has ended"))?;

        Deadline::after(self.timeout)
            .receive(&answers, stop)
            .inspect_err(|_| abandoned.stop())?
    }
}

impl<G: Game<View: Clone + Send, Action: Send>> Player<G> for Guard<G> {
    fn new_game(&mut self, seed: u64, stop: &Stop) -> Result<(), Fault> {
        self.relay(stop, move |player, stop| player.new_game(seed, stop))
    }

    fn act(&mut self, view: &G::View, stop: &Stop) -> Result<G::Action, Fault> {
        let view = view.clone();
        let (action, score) = self.relay(stop, move |player, stop| {
            let action = player.act(&view, stop)?;
            Ok((action, player.last_score()))
        })?;

        self.last_score = score;
        Ok(action)
    }

    fn last_score(&self) -> Option<i32> {
        self.last_score
    }

    fn act_among(
        &mut self,
        view: &G::View,
        actions: Vec<G::Action>,
        stop: &Stop,
    ) -> Result<G::Action, Fault> {
        let view = view.clone();
        self.relay(stop, move |player, stop| {
            player.act_among(&view, actions, stop)
        })
    }

    fn equity(&mut self, view: &G::View, stop: &Stop) -> Result<f64, Fault> {
        let view = view.clone();
        self.relay(stop, move |player, stop| player.equity(&view, stop))
    }
}
