//! A match in the arena between one of our players and the `minimax` crate.

use std::error::Error;

use oihan::Stop;
use oihan::arena::{Entrant, Fault, Game, Plan, Player, Tournament};
use serde_json::{Value, json};

use crate::minimax_adapter::{Peer, Shared};

/// The crate as a player. It starts afresh for each game, as ours forgets its table then too.
struct PeerPlayer<S: Shared, F> {
    peer: Peer<S>,
    choose: F,
}

impl<G, S, F> Player<G> for PeerPlayer<S, F>
where
    G: Game,
    S: Shared,
    F: Fn(&mut Peer<S>, &G::View) -> Option<G::Action>,
{
    fn new_game(&mut self, _: u64, _: &Stop) -> Result<(), Fault> {
        self.peer = Peer::new();
        Ok(())
    }

    fn act(&mut self, view: &G::View, _: &Stop) -> Result<G::Action, Fault> {
        (self.choose)(&mut self.peer, view).ok_or_else(|| Fault::new("gave no move"))
    }
}

/// The results of `games` between `ours` and the crate, which moves by `choose`.
pub fn play<G: Game, S: Shared>(
    referee: G,
    ours: Entrant<G>,
    choose: impl Fn(&mut Peer<S>, &G::View) -> Option<G::Action> + Copy + Send + Sync + 'static,
    games: u64,
) -> Result<Value, Box<dyn Error>> {
    let theirs = Entrant::new("minimax", move || {
        let peer = Peer::new();
        Ok(PeerPlayer { peer, choose })
    });

    let tournament = Tournament::new(referee, vec![ours, theirs], Plan::games(games))?;
    let mut results = tournament.results();
    tournament.run(&mut results, &Stop::new(), |_| {})?;
    Ok(json!(results))
}
