//! A variant as the search crate sees it.

use oihan_baso::backend::{Bitboard, State};
use oihan_baso::variant::Rules;
use oihan_baso::{DrawRules, Move, Piece, Position, Square};
use oihan_nn::{Level, Simd, dispatch};
use oihan_search::{FeatureSet, Features, Game, MOVE_CLASSES, Outcome};

use super::exchange::Exchange;
use super::pair::Pair;
use super::survey::Survey;
use super::{guess, inputs};
use crate::backend::{Root, Searchable};
use crate::game::{outcome_for_mover, promise};
use crate::survey::Side;

const SIDE: u16 = u128::SIDE as u16;
const SQUARES: u16 = SIDE * SIDE;

/// A move's ID has its two squares below this bit. The two bits left are too few for all five
/// choices, so promotions to a wolf and to a bear share theirs.
const PROMOTION_SHIFT: u32 = 14;
const LAST_PROMOTION_ID: u16 = Piece::Wolf as u16;

/// A kind of piece has this many classes. On the tallest boards it shares a few with the next.
const CLASSES_PER_PIECE: usize = MOVE_CLASSES / Piece::ALL.len();

/// A move that knows which kind of piece it leaves on the square reached.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PieceMove {
    mv: Move,
    arrives_as: Piece,
}

impl PieceMove {
    #[inline(always)]
    fn new(mv: Move, mover: Piece) -> PieceMove {
        let arrives_as = mv.promotion().unwrap_or(mover);
        PieceMove { mv, arrives_as }
    }
}

#[derive(Clone)]
pub struct VariantGame {
    rules: Rules,
    draw_rules: DrawRules,
    exchange: Exchange,
    level: Level,
}

impl VariantGame {
    /// Captures are ordered by the pieces' `values`.
    pub fn new(rules: &Rules, values: [i32; 5]) -> VariantGame {
        VariantGame {
            rules: *rules,
            draw_rules: DrawRules::default(),
            exchange: Exchange::new(values),
            level: Level::best(),
        }
    }

    /// With the pieces' values guessed from the rules.
    pub fn untrained(rules: &Rules) -> VariantGame {
        VariantGame::new(rules, guess::values(rules))
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    #[inline(always)]
    pub fn survey(&self, state: State) -> Survey {
        dispatch!(self.level, |simd| Survey::on(simd, &self.rules, state))
    }

    /// The moves that end on `targets`, which must be empty or hold enemies.
    #[inline(always)]
    fn moves_to(&self, survey: &Survey, targets: u128, moves: &mut Vec<PieceMove>) {
        let state = &survey.state;
        let pawn_targets = targets & survey.reach(Side::Own, Piece::Pawn);
        if pawn_targets != 0 {
            let add = |mv| moves.push(PieceMove::new(mv, Piece::Pawn));
            self.rules
                .for_each_move_of(state, Piece::Pawn, pawn_targets, add);
        }

        for animal in Piece::ANIMALS {
            let mut ends = targets & survey.reach(Side::Own, animal);
            if ends & !survey.empty != 0 {
                ends &= survey.empty | self.rules.prey_of(state, animal);
            }
            if ends != 0 {
                dispatch!(self.level, |simd| self
                    .walks_to(simd, survey, animal, ends, moves));
            }
        }
    }

    /// One kind of animal's moves to `ends`. Two animals walk at a time.
    #[inline(always)]
    fn walks_to<S: Simd>(
        &self,
        simd: S,
        survey: &Survey,
        animal: Piece,
        ends: u128,
        moves: &mut Vec<PieceMove>,
    ) {
        let empty = Pair::twice(simd, survey.empty);
        let mut waiting = survey.pieces(Side::Own, animal);

        while waiting != 0 {
            let after_one = waiting.without_first();
            let after_two = after_one.without_first();
            let origins = [waiting ^ after_one, after_one ^ after_two];
            waiting = after_two;

            let walks = Pair::new(simd, origins).reach(empty, self.rules.steps(animal));
            for (origin, walk) in origins.into_iter().zip(walks.sets()) {
                let from = origin.first();
                for to in (walk & ends).squares() {
                    moves.push(PieceMove::new(Move::new(from, to, None), animal));
                }
            }
        }
    }
}

impl Game for VariantGame {
    type Position = Survey;
    type Move = PieceMove;

    fn moves(&self, survey: &Survey, moves: &mut Vec<PieceMove>) {
        self.moves_to(survey, survey.empty | survey.victims(Side::Own), moves);
    }

    #[inline(always)]
    fn play(&self, survey: &Survey, piece_move: PieceMove) -> Survey {
        self.survey(survey.state.play(piece_move.mv))
    }

    #[inline(always)]
    fn outcome(&self, survey: &Survey) -> Option<Outcome> {
        let state = &survey.state;
        let pawns_can_move = survey.reach(Side::Own, Piece::Pawn) & survey.empty != 0;
        let goes_on = pawns_can_move && survey.pieces(Side::Enemy, Piece::Pawn) != 0;

        let ending = if goes_on {
            None
        } else {
            self.rules.outcome(state)
        };
        outcome_for_mover(state, ending, self.draw_rules)
    }

    /// Having no move is one of the outcomes.
    #[inline(always)]
    fn may_be_stuck(&self, _: &Survey) -> bool {
        false
    }

    #[inline(always)]
    fn key(&self, survey: &Survey) -> u64 {
        survey.state.key()
    }

    #[inline(always)]
    fn repetitions_to_draw(&self) -> Option<u32> {
        self.draw_rules.repetitions()
    }

    #[inline(always)]
    fn plies_to_limit(&self, survey: &Survey) -> Option<u32> {
        let limit = self.draw_rules.quiet_plies()?;
        Some(limit.saturating_sub(survey.state.quiet_plies()))
    }

    #[inline(always)]
    fn reversible_plies(&self, survey: &Survey) -> usize {
        survey.state.quiet_plies() as usize
    }

    #[inline(always)]
    fn noisy_moves(&self, survey: &Survey, moves: &mut Vec<PieceMove>) {
        self.moves_to(survey, survey.victims(Side::Own), moves);
    }

    #[inline(always)]
    fn quiet_moves(&self, survey: &Survey, _: &[PieceMove], moves: &mut Vec<PieceMove>) {
        self.moves_to(survey, survey.empty, moves);
    }

    #[inline(always)]
    fn gain(&self, survey: &Survey, piece_move: PieceMove) -> i32 {
        self.exchange.gain(&self.rules, survey, piece_move.mv)
    }

    #[inline(always)]
    fn promise(&self, survey: &Survey, piece_move: PieceMove) -> i32 {
        let danger = survey.hunted(Side::Enemy, piece_move.arrives_as);
        promise(
            piece_move.mv.promotion().is_some(),
            danger.has(piece_move.mv.to()),
        )
    }

    /// Animals nearly always have a harmless move, but bare pawns can be hurt by having to move.
    #[inline(always)]
    fn pass(&self, survey: &Survey) -> Option<Survey> {
        let state = &survey.state;
        let animals = state.side(state.turn()) & !state.kind(Piece::Pawn);
        if animals == 0 {
            return None;
        }
        Some(self.survey(state.passed()))
    }

    #[inline(always)]
    fn move_id(&self, PieceMove { mv, .. }: PieceMove) -> u16 {
        let squares = SQUARES * mv.from().index() as u16 + mv.to().index() as u16;
        let promotion = mv.promotion().unwrap_or(Piece::Pawn) as u16;
        squares | (promotion.min(LAST_PROMOTION_ID) << PROMOTION_SHIFT)
    }

    #[inline(always)]
    fn move_from_id(&self, survey: &Survey, id: u16) -> Option<(PieceMove, bool)> {
        let promotion = id >> PROMOTION_SHIFT;
        if promotion == LAST_PROMOTION_ID {
            return None;
        }

        let square = |index: u16| Square::new((index % SIDE) as u8, (index / SIDE) as u8);
        let squares = id % (1 << PROMOTION_SHIFT);
        let from = square(squares / SQUARES)?;
        let to = square(squares % SQUARES)?;
        let mv = Move::new(from, to, Some(Piece::ALL[usize::from(promotion)]));

        let piece_move = PieceMove::new(mv, survey.state.kind_on(from));
        let is_legal = self.rules.is_legal(&survey.state, mv);
        is_legal.then(|| (piece_move, self.is_capture(survey, piece_move)))
    }

    #[inline(always)]
    fn move_class(&self, _: &Survey, piece_move: PieceMove) -> usize {
        CLASSES_PER_PIECE * piece_move.arrives_as as usize + piece_move.mv.to().index()
    }
}

impl Features for VariantGame {
    #[inline]
    fn features(&self, survey: &Survey, features: &mut FeatureSet) {
        dispatch!(self.level, |_| inputs::insert(
            &self.rules,
            survey,
            features
        ));
    }

    fn symmetries(&self, survey: &Survey, images: &mut Vec<Survey>) {
        images.push(self.survey(survey.state.mirrored(self.rules.width())));
    }

    /// The weights know their variant.
    fn name(&self) -> String {
        "Baso Xake".into()
    }
}

impl Searchable for VariantGame {
    fn adapted(&self, root: &Root) -> Option<VariantGame> {
        let draw_rules = root.draw_rules;
        (draw_rules != self.draw_rules).then_some(VariantGame {
            draw_rules,
            ..self.clone()
        })
    }

    fn survey_of(&self, position: &Position) -> Survey {
        self.survey(*position.state())
    }

    #[inline(always)]
    fn is_capture(&self, survey: &Survey, piece_move: PieceMove) -> bool {
        !survey.empty.has(piece_move.mv.to())
    }

    fn line(&self, _: &Survey, pv: &[PieceMove]) -> Vec<Move> {
        pv.iter().map(|piece_move| piece_move.mv).collect()
    }
}
