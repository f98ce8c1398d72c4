//! What a capture wins in a variant.

use oihan_baso::backend::{Bitboard, State};
use oihan_baso::variant::Rules;
use oihan_baso::{Move, Piece, Square};

use super::survey::Survey;
use crate::exchange::scarcity;
use crate::survey::Side;

/// With more pieces than this open to capture, there are hundreds of captures and each exchange is
/// long, so one recapture stands for it.
const CROWD: u32 = 12;

#[inline(always)]
fn is_crowded(survey: &Survey) -> bool {
    (survey.victims(Side::Own) | survey.victims(Side::Enemy)).count() > CROWD
}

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
        let danger = survey.hunted(Side::Enemy, arrival);
        if danger & (mv.from().bit() | mv.to().bit()) == 0 {
            return gain;
        }

        if is_crowded(survey) {
            return gain - self.value(arrival) * i32::from(danger.has(mv.to()));
        }
        gain - self.recaptures(rules, state, mv, arrival)
    }

    /// What the opponent wins on the square that `mv` has brought `arrival` to. Each side captures
    /// with its cheapest piece, for as long as that pays.
    #[inline(always)]
    fn recaptures(&self, rules: &Rules, state: &State, mv: Move, arrival: Piece) -> i32 {
        let target = mv.to().bit();
        let mut empty = rules.empty(state) | mv.from().bit();
        let mut colour = state.turn().other();
        let mut victim = arrival;

        // What the opponent has won so far, and the range of what best play leaves it with.
        let mut balance = 0;
        let mut least = 0;
        let mut most = i32::MAX;
        while least < most {
            let hunters = state.side(colour) & !empty & !target;
            let Some((hunter, from)) = self.captor(rules, state, hunters, victim, target, empty)
            else {
                break;
            };

            if colour == state.turn() {
                balance -= self.value(victim);
                least = least.max(balance);
            } else {
                balance += self.value(victim);
                most = most.min(balance);
            }
            empty |= from.bit();
            victim = hunter;
            colour = colour.other();
        }

        if colour == state.turn() {
            most.max(least)
        } else {
            least.min(most)
        }
    }

    #[inline(always)]
    fn captor(
        &self,
        rules: &Rules,
        state: &State,
        hunters: u128,
        victim: Piece,
        target: u128,
        empty: u128,
    ) -> Option<(Piece, Square)> {
        for hunter in self.cheapest_first {
            let of_kind = hunters & state.kind(hunter);
            if of_kind != 0 && rules.captures(hunter, victim) {
                let captors = of_kind & target.reach(empty, rules.steps(hunter));
                if captors != 0 {
                    return Some((hunter, captors.first()));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use oihan_baso::variant::Variant;
    use proptest::prelude::*;

    use super::*;
    use crate::PackedMove;
    use crate::exchange::{VALUES, gain, is_capture};
    use crate::testing::{config, positions};

    proptest! {
        #![proptest_config(config(500))]

        #[test]
        fn under_the_usual_rules_it_is_the_usual_exchange(position in positions()) {
            let rules = Variant::usual().rules();
            let wide = oihan_baso::Position::from(position);
            let survey = crate::variant::VariantGame::new(rules, [100; 5]).survey(*wide.state());
            prop_assume!(!is_crowded(&survey));

            // The usual game's captors go in order of rank, whatever they are worth.
            let exchange = Exchange { values: VALUES, cheapest_first: Piece::ALL };
            for mv in position.legal_moves().into_iter().filter(|&mv| is_capture(&position, mv)) {
                let expected = gain(&position, PackedMove::new(&position, mv));
                prop_assert_eq!(exchange.gain(rules, &survey, mv.widened()), expected);
            }
        }
    }
}
