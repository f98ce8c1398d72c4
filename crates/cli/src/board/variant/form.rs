//! The controls with which a variant is laid out.

use maud::{Markup, html};
use oihan::baso::variant::{Powers, Rules, Variant};
use oihan::baso::{Colour, Piece};
use oihan_review::html::html_table;

use super::{Command, Editor};
use crate::board::view::{choice, encoded, menu, text_form, tick_box};

impl Editor {
    /// What a click on the board puts down.
    pub(super) fn palette(&self) -> Markup {
        html! {
            div.buttons {
                @for (index, piece) in Piece::ALL.into_iter().enumerate() {
                    (choice(&piece.to_string(), self.picked == Some(piece), Command::Pick { piece: Some(index) }))
                }
                (choice("empty", self.picked.is_none(), Command::Pick { piece: None }))
            }
            div.buttons {
                @for colour in Colour::ALL {
                    @let is_black = colour == Colour::Black;
                    (choice(&colour.to_string(), self.colour == colour, Command::Side { is_black }))
                }
                (tick_box("Mirror for the other side", self.is_mirrored, Command::Mirror { is_on: !self.is_mirrored }))
            }
        }
    }

    pub(super) fn form(&self, variant: Option<&Variant>) -> Markup {
        let (files, ranks) = (self.draft.files, self.draft.ranks);
        let widths = Rules::SIDES.map(|it| {
            (
                it.to_string(),
                it == files,
                Command::Resize { files: it, ranks }.into(),
            )
        });
        let heights = Rules::SIDES.map(|it| {
            (
                it.to_string(),
                it == ranks,
                Command::Resize { files, ranks: it }.into(),
            )
        });

        let text = variant.map(Variant::to_string).unwrap_or_default();
        let paste = Command::Paste {
            text: String::new(),
        };
        html! {
            (text_form("A variant's text, or bear-hunt", "Open", &text, paste))
            fieldset {
                legend { "The board, and what each piece captures" }
                (menu("Files", widths))
                (menu("Ranks", heights))
                (html_table(&["", "Steps", "P", "S", "R", "W", "B"], self.powers()))
            }
        }
    }

    fn powers(&self) -> Markup {
        html! {
            @for (hunter, name) in Piece::ALL.into_iter().enumerate() {
                tr {
                    td { (name) }
                    td {
                        select data-menu aria-label={ "The " (name) "'s steps" } {
                            @for steps in 1..=Powers::MAX_STEPS {
                                option value=(encoded(Command::Steps { piece: hunter, steps }))
                                    selected[steps == self.draft.steps[hunter]] { (steps) }
                            }
                        }
                    }
                    @for (prey, &is_on) in self.draft.captures[hunter].iter().enumerate() {
                        td {
                            input type="checkbox" checked[is_on]
                                aria-label={ "The " (name) " captures the " (Piece::ALL[prey]) }
                                data-send=(encoded(Command::Captures { hunter, prey, is_on: !is_on }));
                        }
                    }
                }
            }
        }
    }
}
