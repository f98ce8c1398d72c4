//! The generator against a naive one, and round trips, on random positions.

use std::collections::BTreeSet;

use oihan_baso::{Board, DrawRules, Move, Piece, Position, Reason, usual};
use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use proptest::test_runner::RngSeed;

const ARMIES: &str = "PPPPPPPPSSRRWWBBppppppppssrrwwbb";

/// An empty cell, written so that cells joined together are a FEN.
const EMPTY: char = '1';

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    }
}

/// The 64 squares from a8 to h1.
fn cells() -> impl Strategy<Value = Vec<char>> {
    let armies: Vec<char> = ARMIES.chars().collect();
    subsequence(armies, 2..=32)
        .prop_filter("no pawn", |pieces| {
            pieces.contains(&'P') || pieces.contains(&'p')
        })
        .prop_map(|mut pieces| {
            pieces.resize(64, EMPTY);
            pieces
        })
        .prop_shuffle()
}

fn picks(count: usize) -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), count)
}

fn fen_of(cells: &[char], rest: &str) -> String {
    let rows: Vec<String> = cells.chunks(8).map(String::from_iter).collect();
    format!("{} {rest}", rows.join("/"))
}

fn position_of(cells: &[char], turn: &str) -> Position {
    fen_of(cells, turn).parse().unwrap()
}

fn swap_colour(&letter: &char) -> char {
    if letter.is_uppercase() {
        letter.to_ascii_lowercase()
    } else {
        letter.to_ascii_uppercase()
    }
}

/// The rules again, on plain arrays and sharing nothing with the crate.
mod naive {
    use super::{BTreeSet, EMPTY};

    fn count(cells: &[char], letter: char) -> usize {
        cells.iter().filter(|&&cell| cell == letter).count()
    }

    fn name(cell: usize) -> String {
        let file = char::from(b'a' + cell as u8 % 8);
        format!("{file}{}", 8 - cell / 8)
    }

    fn distance(from: usize, to: usize) -> usize {
        (from % 8).abs_diff(to % 8) + (from / 8).abs_diff(to / 8)
    }

    /// Adds the last cell of every path of up to `steps`.
    fn walk(cells: &[char], from: usize, steps: u32, ends: &mut BTreeSet<usize>) {
        for next in (0..64).filter(|&next| distance(from, next) == 1) {
            ends.insert(next);
            if steps > 1 && cells[next] == EMPTY {
                walk(cells, next, steps - 1, ends);
            }
        }
    }

    /// The letters of the animals that a pawn arriving on `to` may become.
    fn promotions(cells: &[char], to: usize) -> Vec<char> {
        let is_in_blacks_half = to < 32;
        let takes_last_pawn = cells[to] == 'p' && count(cells, 'p') == 1;
        if !is_in_blacks_half || takes_last_pawn {
            return Vec::new();
        }

        let lost = "SRWB".chars().filter(|&animal| count(cells, animal) < 2);
        lost.map(|animal| animal.to_ascii_lowercase()).collect()
    }

    pub fn white_moves(cells: &[char]) -> BTreeSet<String> {
        let mut moves = BTreeSet::new();
        if count(cells, 'P') == 0 || count(cells, 'p') == 0 {
            return moves;
        }

        for (from, &piece) in cells.iter().enumerate() {
            let (steps, prey) = match piece {
                'B' => (1, "bwrsp"),
                'W' => (2, "wrsp"),
                'R' => (3, "rsp"),
                'S' => (4, "sp"),
                'P' => (1, "p"),
                _ => continue,
            };
            let mut ends = BTreeSet::new();
            walk(cells, from, steps, &mut ends);
            ends.retain(|&to| cells[to] == EMPTY || prey.contains(cells[to]));

            for to in ends {
                let mv = name(from) + &name(to);
                if piece == 'P' {
                    for animal in promotions(cells, to) {
                        moves.insert(format!("{mv}{animal}"));
                    }
                }
                moves.insert(mv);
            }
        }
        moves
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn generator_equals_the_naive_one(cells in cells()) {
        let position = position_of(&cells, "w");
        let moves = position.legal_moves();
        let names: BTreeSet<String> = moves.iter().map(Move::to_string).collect();

        prop_assert_eq!(names.len(), moves.len());
        let fast_moves = position.usual().unwrap().legal_moves();
        prop_assert!(fast_moves.iter().map(|mv| mv.widened()).eq(moves.clone()));
        prop_assert_eq!(names, naive::white_moves(&cells));
        prop_assert_eq!(position.outcome().is_some(), moves.is_empty());
    }

    #[test]
    fn exactly_the_generated_moves_are_legal(cells in cells()) {
        let position = position_of(&cells, "w").usual().unwrap();
        let every_move = (0..=u16::MAX).filter_map(usual::Move::from_bits);
        let legal: BTreeSet<_> = every_move.filter(|&mv| position.is_legal(mv)).collect();

        prop_assert_eq!(legal, BTreeSet::from_iter(position.legal_moves()));
    }

    #[test]
    fn colours_are_symmetric(cells in cells()) {
        let turned: Vec<char> = cells.iter().rev().map(swap_colour).collect();

        prop_assert_eq!(position_of(&cells, "w").perft(2), position_of(&turned, "b").perft(2));
    }

    #[test]
    fn play_keeps_pieces_hashes_and_notation(cells in cells(), picks in picks(30)) {
        let mut position = position_of(&cells, "b");
        for pick in picks {
            let moves = position.legal_moves();
            if moves.is_empty() {
                break;
            }
            let mv = *pick.get(&moves);
            let next = position.play(mv);
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));

            let mover = position.turn();
            let lost = |side| position.side(side).count_ones() - next.side(side).count_ones();
            let is_capture = position.piece_on(mv.to()).is_some();
            prop_assert_eq!(lost(mover), 0);
            prop_assert_eq!(lost(mover.other()), u32::from(is_capture));

            // Equality includes the hash, which parsing computes afresh.
            if next.kind(Piece::Pawn) != 0 {
                prop_assert_eq!(next.fen().parse(), Ok(next.clone()));
            }
            position = next;
        }
    }

    #[test]
    fn repetitions_are_counted_through_pushes_and_pops(picks in picks(60)) {
        // Two lone pawns have few moves, so positions soon come back.
        let start = "7p/8/8/8/8/8/8/P7 w".parse().unwrap();
        let rules = DrawRules::new(Some(2), None).unwrap();
        let mut board = Board::new(start, rules);

        for pick in picks {
            let moves = board.legal_moves();
            if moves.is_empty() || pick.index(5) == 0 {
                board.pop();
            } else {
                board.push(*pick.get(&moves)).unwrap();
            }

            let earlier = &board.positions()[..board.moves().len()];
            let is_repeated = earlier.iter().any(|old| old.key() == board.position().key());
            let reason = board.outcome().map(|outcome| outcome.reason);
            prop_assert_eq!(reason == Some(Reason::Repetition), is_repeated);
        }
        prop_assert_eq!(Board::from_transcript(&board.transcript(), rules), Ok(board));
    }

    #[test]
    fn any_text_is_refused_or_round_trips(
        cells in cells(),
        at in 0..72usize,
        junk in "\\PC{0,6}|[0-9/ pPbx]{0,3}",
    ) {
        let mut fen = fen_of(&cells, "w 0 1");
        fen.replace_range(at..=at, &junk);
        if let Ok(position) = fen.parse::<Position>() {
            prop_assert_eq!(position.fen().parse(), Ok(position));
        }

        if let Ok(mv) = format!("e2{junk}").parse::<Move>() {
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
        }
    }
}
