//! Variants against reference counts, a plain generator and the usual game's.

use std::collections::BTreeSet;

use oihan_baso::backend::Bitboard;
use oihan_baso::variant::{Powers, Variant};
use oihan_baso::{Board, Colour, DrawRules, Move, Piece, Position, Square};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

const LETTERS: [char; 5] = ['P', 'S', 'R', 'W', 'B'];

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    }
}

fn names(moves: &[impl ToString]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

/// The rules again, on a grid of letters and sharing nothing with the crate.
#[derive(Clone, Debug)]
struct Plain {
    /// By rank and file.
    grid: Vec<Vec<char>>,
    start: Vec<char>,
    steps: [u32; 5],
    prey: [String; 5],
    is_whites_turn: bool,
}

type Cell = (usize, usize);

impl Plain {
    fn text(&self) -> String {
        let rows = self.grid.iter().rev().map(String::from_iter);
        let mut text = Vec::from_iter(rows).join("/");
        for run in (1..=11).rev() {
            text = text.replace(&".".repeat(run), &run.to_string());
        }

        text += " w";
        for (kind, letter) in LETTERS.into_iter().enumerate() {
            let prey = Some(self.prey[kind].as_str()).filter(|prey| !prey.is_empty());
            text += &format!(" {letter}={}", self.steps[kind]);
            text += &format!(" {letter}={}", prey.unwrap_or("-"));
        }
        text
    }

    fn own(&self, letter: char) -> char {
        match self.is_whites_turn {
            true => letter.to_ascii_uppercase(),
            false => letter.to_ascii_lowercase(),
        }
    }

    fn is_enemy(&self, letter: char) -> bool {
        self.own(letter) != letter
    }

    fn count(&self, letter: char) -> usize {
        self.grid.concat().iter().filter(|&&c| c == letter).count()
    }

    fn walk(&self, (rank, file): Cell, steps: u32, ends: &mut BTreeSet<Cell>) {
        let below = rank.wrapping_sub(1);
        let left = file.wrapping_sub(1);
        for next in [
            (rank + 1, file),
            (below, file),
            (rank, file + 1),
            (rank, left),
        ] {
            let Some(&letter) = self.grid.get(next.0).and_then(|row| row.get(next.1)) else {
                continue;
            };
            ends.insert(next);
            if steps > 1 && letter == '.' {
                self.walk(next, steps - 1, ends);
            }
        }
    }

    fn promotions(&self, (rank, file): Cell) -> Vec<char> {
        let height = self.grid.len();
        let from_far_end = if self.is_whites_turn {
            height - 1 - rank
        } else {
            rank
        };
        let target = self.grid[rank][file];
        let takes_last_pawn = target.eq_ignore_ascii_case(&'p') && self.count(target) == 1;
        if from_far_end >= height / 2 || takes_last_pawn {
            return Vec::new();
        }

        let at_start = |letter| self.start.iter().filter(|&&c| c == letter).count();
        let is_lost = |&animal: &char| self.count(self.own(animal)) < at_start(self.own(animal));
        "srwb".chars().filter(is_lost).collect()
    }

    fn moves(&self) -> BTreeSet<String> {
        let name = |(rank, file): Cell| format!("{}{}", char::from(b'a' + file as u8), rank + 1);
        let mut moves = BTreeSet::new();
        if self.count('P') == 0 || self.count('p') == 0 {
            return moves;
        }

        for (rank, row) in self.grid.iter().enumerate() {
            for (file, &letter) in row.iter().enumerate() {
                let Some(kind) = LETTERS.iter().position(|&kind| self.own(kind) == letter) else {
                    continue;
                };
                let mut ends = BTreeSet::new();
                self.walk((rank, file), self.steps[kind], &mut ends);

                for to in ends {
                    let target = self.grid[to.0][to.1];
                    let is_prey = self.prey[kind].contains(target.to_ascii_uppercase());
                    if target != '.' && !(self.is_enemy(target) && is_prey) {
                        continue;
                    }

                    let mv = name((rank, file)) + &name(to);
                    if kind == 0 {
                        let promotions = self.promotions(to).into_iter();
                        moves.extend(promotions.map(|animal| format!("{mv}{animal}")));
                    }
                    moves.insert(mv);
                }
            }
        }
        moves
    }

    fn play(&mut self, mv: Move) {
        let cell = |square: Square| (usize::from(square.rank()), usize::from(square.file()));
        let (from, to) = (cell(mv.from()), cell(mv.to()));

        let moved = std::mem::replace(&mut self.grid[from.0][from.1], '.');
        let promoted = mv.promotion().map(|animal| LETTERS[animal as usize]);
        self.grid[to.0][to.1] = self.own(promoted.unwrap_or(moved));
        self.is_whites_turn = !self.is_whites_turn;
    }
}

fn plain_variants() -> impl Strategy<Value = Plain> {
    let letters: Vec<char> = "..........PPSRWBppsrwb".chars().collect();
    let grids = (4..=11usize, 4..=11usize).prop_flat_map(move |(width, height)| {
        let cells = prop::collection::vec(select(letters.clone()), width * height - 2);
        let with_pawns = cells.prop_map(|cells| [cells, vec!['P', 'p']].concat());
        let rows = move |cells: Vec<char>| cells.chunks(width).map(Vec::from).collect();
        with_pawns.prop_shuffle().prop_map(rows)
    });
    let steps = prop::array::uniform5(1..=4u32);
    let prey = subsequence(LETTERS.to_vec(), 0..=5).prop_map(String::from_iter);

    (grids, steps, prop::array::uniform5(prey)).prop_map(|(grid, steps, prey): (Vec<_>, _, _)| {
        Plain {
            start: grid.concat(),
            grid,
            steps,
            prey,
            is_whites_turn: true,
        }
    })
}

fn picks(count: usize) -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), count)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn games_have_the_plain_generators_moves(mut plain in plain_variants(), picks in picks(30)) {
        let Ok(variant) = plain.text().parse::<Variant>() else {
            prop_assert!(plain.moves().is_empty());
            return Ok(());
        };
        prop_assert_eq!(variant.to_string().parse(), Ok(variant.clone()));

        let rules = DrawRules::new(None, None).unwrap();
        let mut board = Board::new(variant.start(), rules);
        for pick in picks {
            let moves = board.position().legal_moves();
            prop_assert_eq!(moves.len(), plain.moves().len());
            prop_assert_eq!(BTreeSet::from_iter(names(&moves)), plain.moves());
            prop_assert_eq!(board.outcome().is_some(), moves.is_empty());
            if moves.is_empty() {
                break;
            }

            // Equality includes the hash, which parsing computes afresh.
            prop_assert_eq!(&variant.position(&board.position().fen()).unwrap(), board.position());
            plain.play(*pick.get(&moves));
            board.push(*pick.get(&moves)).unwrap();
        }
        prop_assert_eq!(Board::from_transcript(&board.transcript(), rules), Ok(board));
    }

    #[test]
    fn exactly_the_generated_moves_are_legal(plain in plain_variants(), picks in picks(20)) {
        let Ok(variant) = plain.text().parse::<Variant>() else {
            return Ok(());
        };
        let mut position = variant.start();
        for pick in picks {
            let moves = position.legal_moves();
            if !moves.is_empty() {
                position = position.play(*pick.get(&moves));
            }
        }

        let mut legal = BTreeSet::new();
        for from in position.occupied().squares() {
            for to in u128::FRAME.squares() {
                let moves = Piece::ALL.map(|piece| Move::new(from, to, Some(piece)));
                legal.extend(moves.into_iter().filter(|&mv| position.is_legal(mv)));
            }
        }
        prop_assert_eq!(legal, BTreeSet::from_iter(position.legal_moves()));
    }

    #[test]
    fn the_fast_path_follows_the_rules(picks in picks(200)) {
        let mut usual = Position::default().usual().unwrap();
        let mut wide = Position::default();

        for pick in picks {
            prop_assert_eq!(names(&wide.legal_moves()), names(&usual.legal_moves()));
            prop_assert_eq!(wide.outcome(), usual.outcome());
            prop_assert_eq!(wide.key(), usual.key());
            prop_assert_eq!(wide.usual(), Some(usual));
            prop_assert_eq!(&Position::from(usual), &wide);
            if usual.outcome().is_some() {
                break;
            }

            let mv = *pick.get(&usual.legal_moves());
            usual = usual.play(mv);
            wide = wide.play(mv.widened());
        }
    }

    #[test]
    fn any_text_is_refused_or_round_trips(at in 0..38usize, junk in "\\PC{0,4}|[0-9/ pPB=,-]{0,4}") {
        let mut text = String::from("pb8/10/10/PB8 w 0 1 B=2 S=SPB P=PS R=1");
        text.replace_range(at..=at, &junk);
        if let Ok(variant) = text.parse::<Variant>() {
            prop_assert_eq!(variant.to_string().parse(), Ok(variant));
        }
    }
}

#[test]
fn perft_table() {
    let rows = Vec::from_iter(include_str!("data/variant-perft.tsv").lines().skip(1));
    assert_eq!(rows.len(), 48);

    for row in rows {
        let fields: Vec<&str> = row.split('\t').collect();
        let given = fields[..3].iter().copied().filter(|&field| field != "-");
        let variant: Variant = Vec::from_iter(given).join(" ").parse().unwrap();
        let position = variant.position(fields[3]).unwrap();
        assert_eq!(position.fen(), fields[3]);

        for (depth, expected) in (1..).zip(&fields[4..7]) {
            let expected: u64 = expected.parse().unwrap();
            assert_eq!(position.perft(depth), Ok(expected), "{row}");

            let shares = position.perft_divide(depth).unwrap();
            assert_eq!(shares.map(|(_, count)| count).sum::<u64>(), expected);
        }

        let moves = BTreeSet::from_iter(names(&position.legal_moves()));
        let expected = fields[7].split_whitespace().map(String::from).collect();
        assert_eq!(moves, expected, "{row}");
    }
}

#[test]
fn impossible_variants_name_their_fault() {
    let twelve_ranks = format!("p3/{}P3 w", "4/".repeat(10));
    for (text, cause) in [
        ("", "neither a starting FEN nor"),
        ("giant", "variant's name (usual"),
        ("p2/3/3/P2 w", "4 to 11 files, not 3"),
        ("13/13/p12/P12 w", "4 to 11 files, not 13"),
        ("p3/4/P3 w", "4 to 11 ranks, not 3"),
        (&twelve_ranks, "4 to 11 ranks, not 12"),
        ("p3/5/4/P3 w", "rank 3 has 5 squares instead of 4"),
        ("p3/4/4/B3 w", "White has no pawn"),
        ("p3/4/b3/Pb2 w", "White has no first move"),
        ("p3/4/4/P3 w B=0", "from 1 to 20 steps, not 0"),
        ("p3/4/4/P3 w B=-1", "steps, not \"-1\""),
        ("p3/4/4/P3 w K=2", "\"K\" is not a piece"),
        ("p3/4/4/P3 w S=SQ", "\"Q\" is not a piece"),
        ("p3/4/4/P3 w B=2 B=3", "bear's steps are given twice"),
        ("p3/4/4/P3 w B=2 fast", "\"fast\" is not a rule"),
        ("p3/4/4/P3 w B=", "not a rule"),
    ] {
        let error = text.parse::<Variant>().unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn names_stand_for_variants_and_take_further_rules() {
    for name in Variant::names() {
        assert_eq!(name.parse::<Variant>().unwrap().name(), Some(name));
    }

    let fast_bear: Variant = " Usual bear=2\n".parse().unwrap();
    assert_eq!(
        fast_bear.rules().powers(),
        Powers::default().steps(Piece::Bear, 2)
    );
    assert_eq!(fast_bear.start().usual(), None);
}

#[test]
fn a_position_keeps_within_its_variant() {
    let variant: Variant = "pw3/5/5/5/PB3 w".parse().unwrap();
    assert_eq!(variant.rules().army(Colour::White, Piece::Wolf), 0);

    let error = variant.position("p4/5/5/5/PW3 w").unwrap_err();
    assert!(error.to_string().contains("1 of the wolf; the most is 0"));

    let error = variant
        .start()
        .try_play("a1a6".parse().unwrap())
        .unwrap_err();
    assert!(error.to_string().contains("not on the 5×5 board"));
}

#[test]
fn a_tall_boards_diagram_lines_up() {
    let variant: Variant = "p3/4/4/4/4/4/4/4/4/3P w".parse().unwrap();
    let diagram = variant.start().to_string();

    assert!(
        diagram.starts_with("10  p . . .\n 9  . . . .\n"),
        "{diagram}"
    );
    assert!(
        diagram.ends_with(" 1  . . . P\n    a b c d   White to move"),
        "{diagram}"
    );
}
