//! The generator against a naive one, and round trips, on random positions.

use std::collections::BTreeSet;

use oihan_baso::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ARMIES: &str = "PPPPPPPPSSRRWWBBppppppppssrrwwbb";

fn fen_of(cells: &[char], turn: &str) -> String {
    format!(
        "{} {turn}",
        cells
            .chunks(8)
            .map(String::from_iter)
            .collect::<Vec<_>>()
            .join("/")
    )
}

/// The 64 squares from a8 to h1, with `1` where empty.
fn cells() -> impl Strategy<Value = Vec<char>> {
    let armies = prop::sample::subsequence(ARMIES.chars().collect::<Vec<_>>(), 2..=32);
    let padded = |pieces: Vec<char>| {
        pieces
            .into_iter()
            .chain(std::iter::repeat('1'))
            .take(64)
            .collect()
    };
    armies
        .prop_filter("no pawn", |pieces| {
            pieces.contains(&'P') || pieces.contains(&'p')
        })
        .prop_map(padded)
        .prop_shuffle()
}

/// White's moves, by walking every path.
fn naive_moves(cells: &[char]) -> BTreeSet<String> {
    fn walk(cells: &[char], at: usize, steps: u32, ends: &mut BTreeSet<usize>) {
        for next in (0..64usize)
            .filter(|next| (next % 8).abs_diff(at % 8) + (next / 8).abs_diff(at / 8) == 1)
        {
            ends.insert(next);
            if steps > 1 && cells[next] == '1' {
                walk(cells, next, steps - 1, ends);
            }
        }
    }
    let count = |letter: char| cells.iter().filter(|&&cell| cell == letter).count();
    let name = |cell: usize| format!("{}{}", (b'a' + cell as u8 % 8) as char, 8 - cell / 8);
    let mut moves = BTreeSet::new();
    for (from, piece) in cells
        .iter()
        .enumerate()
        .filter(|_| count('P') > 0 && count('p') > 0)
    {
        let (steps, may_end_on) = match piece {
            'B' => (1, "1bwrsp"),
            'W' => (2, "1wrsp"),
            'R' => (3, "1rsp"),
            'S' => (4, "1sp"),
            'P' => (1, "1p"),
            _ => continue,
        };
        let mut ends = BTreeSet::new();
        walk(cells, from, steps, &mut ends);
        for to in ends
            .into_iter()
            .filter(|&to| may_end_on.contains(cells[to]))
        {
            moves.insert(name(from) + &name(to));
            if *piece == 'P' && to < 32 && !(cells[to] == 'p' && count('p') == 1) {
                let lost = "SRWB".chars().filter(|&animal| count(animal) < 2);
                moves.extend(lost.map(|animal| {
                    format!("{}{}{}", name(from), name(to), animal.to_ascii_lowercase())
                }));
            }
        }
    }
    moves
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn generator_equals_the_naive_one(cells in cells()) {
        let position: Position = fen_of(&cells, "w").parse().unwrap();
        let (moves, expected) = (position.legal_moves(), naive_moves(&cells));
        prop_assert_eq!(moves.len(), expected.len());
        prop_assert_eq!(moves.iter().map(Move::to_string).collect::<BTreeSet<_>>(), expected);
        prop_assert_eq!(position.outcome().is_some(), moves.is_empty());
        let legal = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv));
        prop_assert_eq!(legal.collect::<BTreeSet<_>>(), moves.into_iter().collect());
    }

    #[test]
    fn colours_are_symmetric(cells in cells()) {
        let swap = |c: &char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
        let turned: Vec<char> = cells.iter().rev().map(swap).collect();
        let perft = |cells, turn| fen_of(cells, turn).parse::<Position>().unwrap().perft(2);
        prop_assert_eq!(perft(&cells, "w"), perft(&turned, "b"));
    }

    #[test]
    fn play_keeps_pieces_hashes_and_notation(cells in cells(), picks in prop::collection::vec(any::<prop::sample::Index>(), 30)) {
        let mut position: Position = fen_of(&cells, "b").parse().unwrap();
        for pick in picks {
            let moves = position.legal_moves();
            if moves.is_empty() {
                break;
            }
            let (mv, turn) = (*pick.get(&moves), position.turn());
            let (next, captured) = (position.play(mv), u32::from(position.piece_on(mv.to()).is_some()));
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
            prop_assert_eq!(next.side(turn).count_ones(), position.side(turn).count_ones());
            prop_assert_eq!(next.side(turn.other()).count_ones() + captured, position.side(turn.other()).count_ones());
            // Equality includes the hash, which parsing computes afresh.
            prop_assert!(next.kind(Piece::Pawn) == 0 || next.fen().parse() == Ok(next));
            position = next;
        }
    }

    #[test]
    fn any_text_is_refused_or_round_trips(cells in cells(), at in 0..72usize, junk in "\\PC{0,6}|[0-9/ pPbx]{0,3}") {
        let fen = fen_of(&cells, "w 0 1");
        if let Ok(read) = format!("{}{junk}{}", &fen[..at], &fen[at + 1..]).parse::<Position>() {
            prop_assert_eq!(read.fen().parse(), Ok(read));
        }
        if let Ok(mv) = format!("e2{junk}").parse::<Move>() {
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
        }
    }
}
