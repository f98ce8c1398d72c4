//! Deciding who won a game, and how much. The firmest evidence comes first: the next score line,
//! then the moves, then the end of the match, and last the layout.

use oihan_backgammon::{Player, Stakes, Win};

use super::entry::Amount;
use super::gather::Written;
use crate::Error;
use crate::backgammon::{Game, Match};

/// What a game's own entries say about how it ended.
#[derive(Default)]
pub struct Claim {
    pub line: usize,
    pub amount: Amount,
    pub has_wins_line: bool,
    /// The player in whose column `Wins` stands, if the spacing shows it.
    pub by_column: Option<Player>,
    pub resignation: Option<Resignation>,
    /// The player whose last roll was not played.
    pub last_roller: Option<Player>,
}

/// A word for giving up, or a hidden play that ends the game.
#[derive(Clone, Copy)]
pub struct Resignation {
    /// The player in whose column it stands, if the spacing shows it.
    pub column_of: Option<Player>,
    /// Whether every program puts it in the loser's column.
    pub marks_loser: bool,
}

const UNKNOWN_WINNER: &str = "neither the moves nor the spacing show which player wins; \
    put `Wins` in the winner's column, by 6 spaces for the left or 34 for the right";

pub fn settle(
    game: &mut Game,
    claim: &Claim,
    next: Option<&Written>,
    record: &mut Match,
) -> Result<(), Error> {
    if let Some(next) = next
        && let Some(after) = next.score
    {
        if settle_by_score(game, claim, after, record)? {
            return Ok(());
        }
        record.warn(next.line, "the score does not follow from the game before");
    }

    let Some(winner) = claimed_winner(game, claim) else {
        let has_ended = claim.has_wins_line || claim.resignation.is_some();
        return if has_ended {
            Err(Error::at(claim.line, UNKNOWN_WINNER))
        } else {
            Ok(())
        };
    };

    let is_doubtful = claim.resignation.is_some_and(|word| !word.marks_loser);
    if is_doubtful && game.winner.is_none() && !claim.has_wins_line {
        let what = "with no `Wins` line, the player in this column is taken to have given up";
        record.warn(claim.line, what);
    }

    make_winning_play(game, winner)?;
    let points = claimed_points(game, claim, winner, record);
    game.settle(winner, points);
    Ok(())
}

/// Settles the game if the next game's score, `after`, can follow from it.
fn settle_by_score(
    game: &mut Game,
    claim: &Claim,
    after: [u32; 2],
    record: &mut Match,
) -> Result<bool, Error> {
    let before = game.score_before;
    if after == before {
        let was_abandoned = game.winner.is_none() && claim.amount.points.is_none();
        return Ok(was_abandoned);
    }

    let alone_gained = |player: &Player| {
        let other = player.other().index();
        after[player.index()] > before[player.index()] && after[other] == before[other]
    };
    let Some(winner) = Player::BOTH.into_iter().find(alone_gained) else {
        return Ok(false);
    };
    if game.winner == Some(winner.other()) {
        return Ok(false);
    }

    let points = after[winner.index()] - before[winner.index()];
    if let Some(stated) = claim.amount.points.filter(|&stated| stated != points) {
        let what = format!(
            "the game is said to be worth {stated}, but the next score line gives {points}"
        );
        record.warn(claim.line, what);
    }

    make_winning_play(game, winner)?;
    game.settle(winner, points);
    Ok(true)
}

/// Transcribers leave out the play that bears off the winner's last checkers.
fn make_winning_play(game: &mut Game, winner: Player) -> Result<(), Error> {
    let Some(roll) = game.unplayed_roll().filter(|roll| roll.player == winner) else {
        return Ok(());
    };
    let Some(play) = game.winning_play() else {
        return Ok(());
    };

    let line = roll.line;
    let made = game.push_at(winner, roll.position.dice(), play, line);
    made.map_err(|error| Error::at(line, error))
}

fn claimed_winner(game: &Game, claim: &Claim) -> Option<Player> {
    let roller = claim.last_roller.filter(|_| claim.has_wins_line);
    let has_rolled_to_win = roller.filter(|_| game.winning_play().is_some());

    // Where there is a `Wins`, a word that may stand in either column leaves the winner to it.
    let gave_up = claim
        .resignation
        .filter(|word| word.marks_loser || !claim.has_wins_line)
        .and_then(|word| word.column_of);

    game.winner
        .or(only_match_winner(game, claim))
        .or(claim.by_column)
        .or(has_rolled_to_win)
        .or(gave_up.or(roller).map(Player::other))
}

/// If the game is said to win the match, the one player who needed no more than its points.
fn only_match_winner(game: &Game, claim: &Claim) -> Option<Player> {
    let points = claim.amount.points.filter(|_| claim.amount.is_match)?;
    let would_win = |player| {
        let away = game.position.stakes().away(player);
        away.is_some_and(|away| u32::from(away) <= points)
    };

    match Player::BOTH.map(would_win) {
        [true, false] => Some(Player::Zero),
        [false, true] => Some(Player::One),
        _ => None,
    }
}

fn claimed_points(game: &Game, claim: &Claim, winner: Player, record: &mut Match) -> u32 {
    let stakes = game.position.stakes();
    let by_rules = match game.winner {
        Some(_) => game.points,
        None => stakes.points(claim.amount.size.unwrap_or(Win::Single)),
    };
    let to_win_match = match stakes.away(winner) {
        Some(away) if game.winner.is_none() => by_rules.max(away.into()),
        _ => by_rules,
    };

    let Some(stated) = claim.amount.points else {
        return if claim.amount.is_match {
            to_win_match
        } else {
            by_rules
        };
    };
    let by_play = stakes.cube().value() * Win::Backgammon.points();
    let by_forfeit = match record.length {
        // Leaving one of Galaxy's money games may cost its limit, which a converted file has lost.
        0 if record.is_from_galaxy() => Stakes::MAX_POINTS,
        length => length,
    };
    if (1..=by_play.max(by_forfeit.into())).contains(&stated) {
        return stated;
    }

    // Sites write a huge number for a player who leaves the match.
    let points = if stated == 0 { by_rules } else { to_win_match };
    let what = format!("no game here can be worth {stated} points; it counts as {points}");
    record.warn(claim.line, what);
    points
}
