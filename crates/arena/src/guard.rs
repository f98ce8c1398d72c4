//! A time limit for players that run inside this process.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use oihan_search::Stop;

use crate::game::caught;
use crate::lines::Deadline;
use crate::{Entrant, Fault, Game, Player};

enum Request<G: Game> {
    NewGame(u64, Stop),
    Act(G::View, Stop),
}

struct Guarded<G: Game> {
    requests: Sender<Request<G>>,
    answers: Receiver<Result<Option<G::Action>, Fault>>,
    timeout: Duration,
}

impl<G: Game> Guarded<G> {
    fn call(&self, request: Request<G>, stop: &Stop) -> Result<Option<G::Action>, Fault> {
        self.requests
            .send(request)
            .map_err(|_| Fault::new("the player's thread has ended"))?;
        Deadline::after(self.timeout).receive(&self.answers, stop)?
    }
}

impl<G: Game<View: Clone>> Player<G> for Guarded<G> {
    fn new_game(&mut self, seed: u64, stop: &Stop) -> Result<(), Fault> {
        self.call(Request::NewGame(seed, stop.clone()), stop)
            .map(drop)
    }

    fn act(&mut self, view: &G::View, stop: &Stop) -> Result<G::Action, Fault> {
        self.call(Request::Act(view.clone(), stop.clone()), stop)?
            .ok_or_else(|| Fault::new("gave no answer"))
    }
}

impl<G: Game<View: Clone + Send, Action: Send>> Entrant<G> {
    /// Runs each player on a thread of its own, so that one that takes longer than `timeout` over a move forfeits.
    /// A thread cannot be killed, so the one that hangs is left behind.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        let factory = self.factory.clone();
        let guarded = Entrant::new(&self.name, move || {
            let ((requests, inbox), (outbox, answers), factory) =
                (channel::<Request<G>>(), channel(), factory.clone());
            let serve = move || {
                let mut player = caught(|| factory());
                for request in inbox {
                    let answer = caught(|| {
                        match (player.as_mut().map_err(|fault| fault.clone())?, request) {
                            (player, Request::NewGame(seed, stop)) => {
                                player.new_game(seed, &stop).map(|()| None)
                            }
                            (player, Request::Act(view, stop)) => {
                                player.act(&view, &stop).map(Some)
                            }
                        }
                    });
                    if outbox.send(answer).is_err() {
                        break;
                    }
                }
            };
            std::thread::Builder::new()
                .spawn(serve)
                .map_err(Fault::new)?;
            Ok(Guarded {
                requests,
                answers,
                timeout,
            })
        });
        Entrant {
            identity: self.identity,
            ..guarded
        }
    }
}
