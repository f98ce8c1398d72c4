//! What a capture wins in a variant.

use oihan_baso::Piece;
use oihan_baso::generic::Bitboard;
use oihan_baso::variant::{Move, Rules, Square, State};

use super::survey::Survey;
use crate::exchange::scarcity;
use crate::survey::Side;

/// The pieces' worths, for playing out captures on one square.
#[derive(Clone, Copy)]
pub struct Exchange {
    values: [i32; 5],
    cheapest_first: [Piece; 5],
}

impl Exchange {
    pub fn new(values: [i32; 5]) -> Exchange {
        let mut cheapest_first = Piece::ALL;
        cheapest_first.sort_by_key(|&piece| values[piece as usize]);
        Exchange {
            values,
            cheapest_first,
        }
    }

    #[inline(always)]
    fn value(&self, piece: Piece) -> i32 {
        self.values[piece as usize]
    }

    /// What a capture is expected to win, once both sides have recaptured for as long as it pays.
    #[inline(always)]
    pub fn gain(&self, rules: &Rules, survey: &Survey, mv: Move) -> i32 {
        let state = &survey.state;
        let mover = state.kind_on(mv.from());
        let arrival = mv.promotion().unwrap_or(mover);
        let victim = state.kind_on(mv.to());

        let mut gain = self.value(victim) + self.value(arrival) - self.value(mover);
        if victim == Piece::Pawn {
            gain += scarcity(survey.pieces(Side::Enemy, Piece::Pawn).count());
        }

        // A recapture takes a path that was open before, or one through the square that was left.
        if survey.hunted(Side::Enemy, arrival) & (mv.from().bit() | mv.to().bit()) != 0 {
            gain -= self.recapture(rules, &state.play(mv), mv.to());
        }
        gain
    }

    /// What the side to move wins by capturing on `target` with its cheapest piece, if that pays.
    fn recapture(&self, rules: &Rules, state: &State, target: Square) -> i32 {
        let victim = state.kind_on(target);

        for hunter in self.cheapest_first {
            if !rules.captures(hunter, victim) {
                continue;
            }
            let near_enough = rules.reach(state, hunter, target.bit());
            let captors = near_enough & state.pieces(state.turn(), hunter);
            if captors != 0 {
                let next = state.play(Move::new(captors.first(), target, None));
                return (self.value(victim) - self.recapture(rules, &next, target)).max(0);
            }
        }
        0
    }
}

#[cfg(test)]
mod tests {
    use oihan_baso::variant::Variant;
    use proptest::prelude::*;

    use super::*;
    use crate::Step;
    use crate::exchange::{VALUES, gain, is_capture};
    use crate::testing::{config, positions};

    proptest! {
        #![proptest_config(config(500))]

        #[test]
        fn under_the_usual_rules_it_is_the_usual_exchange(position in positions()) {
            let rules = Variant::usual().rules();
            let wide = oihan_baso::variant::Position::from(position);
            let survey = Survey::new(rules, *wide.state());

            // The usual game's captors go in order of rank, whatever they are worth.
            let exchange = Exchange { values: VALUES, cheapest_first: Piece::ALL };
            for mv in position.legal_moves().into_iter().filter(|&mv| is_capture(&position, mv)) {
                let expected = gain(&position, Step::new(&position, mv));
                prop_assert_eq!(exchange.gain(rules, &survey, mv.widened()), expected);
            }
        }
    }
}
