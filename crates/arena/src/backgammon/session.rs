//! One arena game of backgammon in progress: a money game, or a whole match.

use oihan_backgammon::{
    Board, DiceStream, Ending, Game, GameResult, Phase, Player, Position, Stakes, Win,
};
use oihan_backgammon_engine::Engine;

use super::{Action, Backgammon, Transcript, luck};
use crate::{Fault, Seats, Verdict};

/// Two closed boards can block each other for ever, and nothing else comes close to this.
const MAX_ROLLS: u32 = 10_000;

/// Each pair has this many streams of dice, which is more than a match to 25 has games.
const STREAMS_PER_PAIR: u64 = 64;

/// How one game of the session ended.
enum End {
    Finished(GameResult),
    Deadlock,
    Forfeit {
        player: Player,
        fault: Fault,
        cube: u32,
    },
}

pub struct Session<'a, 'b> {
    seats: &'a mut Seats<'b, Backgammon>,
    judge: Option<&'a mut Engine>,
    /// Seat 0's, in points or in chances of winning the match.
    pub luck: f64,
    pub transcript: Transcript,
}

/// What `player`'s gain is to seat 0.
fn for_seat_zero(player: Player, gain: f64) -> f64 {
    match player {
        Player::Zero => gain,
        Player::One => -gain,
    }
}

impl End {
    fn verdict(&self, reason_if_finished: impl FnOnce(&GameResult) -> String) -> Verdict {
        match self {
            End::Finished(result) => {
                Verdict::finished(Some(result.winner.index()), reason_if_finished(result))
            }
            End::Deadlock => Verdict::finished(None, "deadlock"),
            End::Forfeit { player, fault, .. } => Verdict::forfeited(player.index(), fault),
        }
    }

    /// Seat 0's points. A forfeit costs the most that could have been lost, so that it never pays.
    fn points(&self) -> f64 {
        match *self {
            End::Finished(result) => for_seat_zero(result.winner, result.points.into()),
            End::Deadlock => 0.0,
            End::Forfeit { player, cube, .. } => {
                let points = Win::Backgammon.points() * cube;
                for_seat_zero(player.other(), points.into())
            }
        }
    }
}

fn how_won(result: &GameResult) -> String {
    let words = match result.ending {
        Ending::BorneOff(Win::Single) => "single game",
        Ending::BorneOff(Win::Gammon) => "gammon",
        Ending::BorneOff(Win::Backgammon) => "backgammon",
        _ => "double passed",
    };
    words.into()
}

impl<'a, 'b> Session<'a, 'b> {
    pub fn new(seats: &'a mut Seats<'b, Backgammon>, judge: Option<&'a mut Engine>) -> Self {
        Session {
            seats,
            judge,
            luck: 0.0,
            transcript: Transcript::default(),
        }
    }

    pub fn play(&mut self, mut stakes: Stakes, seed: u64, pair: u64) -> Verdict {
        // Each game of a match has its own dice, so that both matches of a pair stay in step after
        // games of different lengths.
        let dice_of = |game: u64| DiceStream::new(seed, STREAMS_PER_PAIR * pair + game);

        if stakes.match_length() == 0 {
            let end = self.play_game(stakes, dice_of(0));
            return Verdict {
                points: Some(end.points()),
                ..end.verdict(how_won)
            };
        }

        let mut games = 0;
        loop {
            let end = self.play_game(stakes, dice_of(games));
            games += 1;

            if let End::Finished(result) = end
                && let Some(next) = stakes.next_game(result.winner, result.points)
            {
                stakes = next;
            } else {
                return end.verdict(|_| format!("match won in game {games}"));
            }
        }
    }

    fn play_game(&mut self, stakes: Stakes, mut dice: DiceStream) -> End {
        let (starter, roll) = dice.opening_roll();
        let start = Position::new(Board::START, starter, stakes);
        self.transcript.begin_game(start);

        let mut game = Game::from(start.with_dice(Some(roll)));
        for _ in 0..MAX_ROLLS {
            if let Err(fault) = self.play_until_next_roll(&mut game) {
                let position = game.position();
                return End::Forfeit {
                    player: position.to_act(),
                    fault,
                    cube: position.stakes().cube().value(),
                };
            }
            if let Some(result) = game.result() {
                return End::Finished(result);
            }
            self.roll(&mut game, &mut dice);
        }
        End::Deadlock
    }

    /// After a fault, the game is left with the player at fault to act.
    fn play_until_next_roll(&mut self, game: &mut Game) -> Result<(), Fault> {
        while game.result().is_none() && game.position().phase() != Phase::Roll {
            let action = self.decide(game.position())?;
            game.act(&action).map_err(Fault::new)?;

            if action == Action::Roll {
                break;
            }
            self.transcript.push(action);
        }
        Ok(())
    }

    fn decide(&mut self, position: &Position) -> Result<Action, Fault> {
        if let Some(play) = position.forced_play() {
            return Ok(Action::Play(play));
        }

        match self.seats.ask(position.to_act().index(), position)? {
            // The rules accept a play that was made with other dice, if its steps fit these. The
            // transcript needs the dice that were really thrown.
            (Action::Play(play), _) if position.dice().is_some_and(|dice| dice != play.dice()) => {
                Action::parse(&play.to_string(), position).map_err(Fault::new)
            }
            (action, _) => Ok(action),
        }
    }

    fn roll(&mut self, game: &mut Game, dice: &mut DiceStream) {
        let position = *game.position();
        let roll = dice.roll();
        *game = Game::from(position.with_dice(Some(roll)));

        if let Some(judge) = &mut self.judge
            && let Some(luck) = luck::of_roll(judge, &position, roll)
        {
            self.luck += for_seat_zero(position.turn(), luck);
        }
    }
}
