//! Who sits where. A record has only the players' names, so the computer's name carries its level,
//! and a resumed game knows from that which side is the computer's.

use oihan::any::{Level, PlayOptions};

const COMPUTER_PREFIX: &str = "oihan level ";

/// Who is to play, as the person asked.
pub struct Seating {
    /// The computer's level, if one was named.
    pub level: Option<u32>,
    pub two_players: bool,
    pub persons_seat: usize,
    /// Whether the record's names are kept.
    pub is_resumed: bool,
    /// The seed of the dice and of the computer's lapses.
    pub seed: u64,
}

pub fn fresh_seed() -> u64 {
    PlayOptions::default().seed
}

/// The computer's place at the board. `L` is the game's own type of level, or just its number.
#[derive(Clone, Copy)]
pub struct Computer<L> {
    pub seat: usize,
    pub level: L,
}

/// The names to save. In a game that has no computer yet, it takes the seat that is free.
pub fn names(seating: &Seating, saved: [String; 2]) -> [String; 2] {
    let is_new = !seating.is_resumed;
    let free_seat = 1 - seating.persons_seat;
    let mut names = match is_new {
        false => saved,
        true if seating.two_players => [person(0), person(1)],
        true => ["Player".into(), "Player".into()],
    };
    let computer_seat = find_computer(&names).map(|computer| computer.seat);

    if seating.two_players {
        if let Some(seat) = computer_seat {
            names[seat] = person(seat);
        }
    } else if is_new || seating.level.is_some() {
        let level = seating.level.unwrap_or(Level::default().number());
        names[computer_seat.unwrap_or(free_seat)] = format!("{COMPUTER_PREFIX}{level}");
    }
    names
}

fn person(seat: usize) -> String {
    format!("Player {}", seat + 1)
}

/// The computer, if one of the names is its own. `level` checks the number in the name.
pub fn computer<L, E>(
    names: &[String; 2],
    level: impl Fn(u32) -> Result<L, E>,
) -> Result<Option<Computer<L>>, E> {
    let Some(found) = find_computer(names) else {
        return Ok(None);
    };
    Ok(Some(Computer {
        seat: found.seat,
        level: level(found.level)?,
    }))
}

fn find_computer(names: &[String; 2]) -> Option<Computer<u32>> {
    names.iter().enumerate().find_map(|(seat, name)| {
        let level = name.strip_prefix(COMPUTER_PREFIX)?.parse().ok()?;
        Some(Computer { seat, level })
    })
}
