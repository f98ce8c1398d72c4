use oihan_backgammon::Win;

/// The chances of each result for one player if the game is played to the end. As in GNU Backgammon
/// they are cumulative: `win` includes gammons, and gammons include backgammons.
///
/// ```
/// use oihan_backgammon_engine::Probabilities;
///
/// let chances = Probabilities::from([0.75, 0.25, 0.0, 0.0, 0.0]);
/// assert_eq!(chances.equity(), 0.75);
/// assert_eq!(chances.flipped().lose_gammon, 0.25);
/// ```
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct Probabilities {
    /// Any win.
    pub win: f32,
    /// A win by gammon or backgammon.
    pub win_gammon: f32,
    /// A win by backgammon.
    pub win_backgammon: f32,
    /// A loss by gammon or backgammon.
    pub lose_gammon: f32,
    /// A loss by backgammon.
    pub lose_backgammon: f32,
}

impl Probabilities {
    /// A certain loss.
    pub(crate) fn lost(size: Win) -> Probabilities {
        let at_least = |least: Win| f32::from(size >= least);
        Probabilities {
            lose_gammon: at_least(Win::Gammon),
            lose_backgammon: at_least(Win::Backgammon),
            ..Probabilities::default()
        }
    }

    /// Restores the order of the cumulative chances where rounding or sampling has upset it.
    #[inline]
    pub(crate) fn tidied(&self) -> Probabilities {
        let within = |chance: f32, most: f32| chance.min(most).max(0.0);

        let win = within(self.win, 1.0);
        let win_gammon = within(self.win_gammon, win);
        let lose_gammon = within(self.lose_gammon, 1.0 - win);
        Probabilities {
            win,
            win_gammon,
            win_backgammon: within(self.win_backgammon, win_gammon),
            lose_gammon,
            lose_backgammon: within(self.lose_backgammon, lose_gammon),
        }
    }

    /// The expected points with no cube.
    #[inline]
    pub fn equity(&self) -> f32 {
        2.0 * self.win - 1.0 + self.win_gammon + self.win_backgammon
            - self.lose_gammon
            - self.lose_backgammon
    }

    /// The same chances seen by the opponent.
    #[inline]
    #[must_use]
    pub fn flipped(&self) -> Probabilities {
        Probabilities {
            win: 1.0 - self.win,
            win_gammon: self.lose_gammon,
            win_backgammon: self.lose_backgammon,
            lose_gammon: self.win_gammon,
            lose_backgammon: self.win_backgammon,
        }
    }

    /// The fields in order.
    #[inline]
    pub fn to_array(&self) -> [f32; 5] {
        [
            self.win,
            self.win_gammon,
            self.win_backgammon,
            self.lose_gammon,
            self.lose_backgammon,
        ]
    }

    /// The separate chances of winning 1, 2 and 3 points, then of losing 1, 2 and 3.
    #[inline]
    pub fn outcomes(&self) -> [f32; 6] {
        let lose = 1.0 - self.win;
        [
            self.win - self.win_gammon,
            self.win_gammon - self.win_backgammon,
            self.win_backgammon,
            lose - self.lose_gammon,
            self.lose_gammon - self.lose_backgammon,
            self.lose_backgammon,
        ]
    }
}

/// The inverse of [`Probabilities::to_array`].
impl From<[f32; 5]> for Probabilities {
    #[inline]
    fn from(chances: [f32; 5]) -> Probabilities {
        Probabilities {
            win: chances[0],
            win_gammon: chances[1],
            win_backgammon: chances[2],
            lose_gammon: chances[3],
            lose_backgammon: chances[4],
        }
    }
}
