//! A variant while it is being laid out, when it need not be a valid one.

use std::collections::BTreeMap;

use oihan::baso::variant::{Powers, Rules, Variant};
use oihan::baso::{Colour, Piece};
use oihan_review::html::{Layout, Square, lay_out};

use crate::Result;

#[derive(Clone)]
pub struct Draft {
    pub files: u8,
    pub ranks: u8,
    pieces: BTreeMap<Square, (Colour, Piece)>,
    starter: Colour,
    /// By piece.
    pub steps: [u8; 5],
    /// By hunter, and then by prey.
    pub captures: [[bool; 5]; 5],
}

impl Draft {
    pub fn of(variant: &Variant) -> Draft {
        let rules = variant.rules();
        let start = variant.start();
        let placed = |at: oihan::baso::Square| Some(((at.file(), at.rank()), start.piece_on(at)?));

        Draft {
            files: rules.width(),
            ranks: rules.height(),
            pieces: rules.each_square().filter_map(placed).collect(),
            starter: start.turn(),
            steps: Piece::ALL.map(|piece| rules.steps(piece)),
            captures: Piece::ALL.map(|hunter| Piece::ALL.map(|prey| rules.captures(hunter, prey))),
        }
    }

    pub fn variant(&self) -> Result<Variant> {
        let mut powers = Powers::default();
        for ((hunter, steps), captures) in Piece::ALL.into_iter().zip(self.steps).zip(self.captures)
        {
            let prey = Piece::ALL
                .into_iter()
                .filter(|&prey| captures[prey as usize]);
            powers = powers.steps(hunter, steps.into()).captures(hunter, prey);
        }

        let ranks = Vec::from_iter((0..self.ranks).rev().map(|rank| self.write_rank(rank)));
        let starter = ["w", "b"][self.starter as usize];
        Ok(Variant::new(
            &format!("{} {starter}", ranks.join("/")),
            powers,
        )?)
    }

    fn write_rank(&self, rank: u8) -> String {
        let squares = Vec::from_iter((0..self.files).map(|file| self.pieces.get(&(file, rank))));
        let runs = squares.chunk_by(|one, next| one.is_none() && next.is_none());
        runs.map(|run| match run[0] {
            Some(&(colour, piece)) => piece.letter(colour).to_string(),
            None => run.len().to_string(),
        })
        .collect()
    }

    pub fn layout(&self) -> Layout {
        lay_out(self.files, self.ranks, self.pieces.clone().into_iter())
    }

    /// Puts a piece on a square, or with `None` empties it. `is_mirrored` does the same for the
    /// other side on its own square.
    pub fn put(
        &mut self,
        square: Square,
        piece: Option<(Colour, Piece)>,
        is_mirrored: bool,
    ) -> Result {
        let (file, rank) = square;
        if file >= self.files || rank >= self.ranks {
            return Err("there is no such square".into());
        }

        let mirror_image = piece.map(|(colour, kind)| (colour.other(), kind));
        let mirrored = is_mirrored.then_some(((file, self.ranks - 1 - rank), mirror_image));
        for (square, piece) in mirrored.into_iter().chain([(square, piece)]) {
            self.pieces.remove(&square);
            self.pieces.extend(piece.map(|piece| (square, piece)));
        }
        Ok(())
    }

    /// Each army keeps to its own edge, and loses what no longer fits.
    pub fn resize(&mut self, files: u8, ranks: u8) -> Result {
        if !Rules::SIDES.contains(&files) || !Rules::SIDES.contains(&ranks) {
            return Err("a board has from 4 to 11 files and ranks".into());
        }

        let moved = |((file, rank), (colour, piece)): (Square, (Colour, Piece))| {
            let rank = match colour {
                Colour::White => rank,
                Colour::Black => (rank + ranks).checked_sub(self.ranks)?,
            };
            (file < files && rank < ranks).then_some(((file, rank), (colour, piece)))
        };
        self.pieces = self.pieces.clone().into_iter().filter_map(moved).collect();
        (self.files, self.ranks) = (files, ranks);
        Ok(())
    }
}
