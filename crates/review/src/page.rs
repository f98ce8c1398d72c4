//! What every page is wrapped in.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::text::printable_lines;

/// The style sheet of every page.
pub const STYLE: &str = include_str!("../assets/page.css");

/// A page that loads nothing else, and runs no code but `script`.
pub fn page(title: &str, body: Markup, script: Option<&'static str>) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy(script));
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (title) }
                (body)
                @if let Some(code) = script {
                    script { (PreEscaped(code)) }
                }
            }
        }
    };
    page.into_string() + "\n"
}

/// Has the browser enforce the page's promise too.
fn policy(script: Option<&str>) -> String {
    let mut policy = String::from("default-src 'none'; style-src 'unsafe-inline'");
    if let Some(code) = script {
        // A browser hashes the script with its line ends made plain, whatever the checkout had.
        let digest = Sha256::digest(code.replace("\r\n", "\n"));
        policy += &format!("; script-src 'sha256-{}'", BASE64_STANDARD.encode(digest));
    }
    policy
}

/// A paragraph of lesser text, or nothing if there is none.
pub fn note(text: &str) -> Markup {
    html! {
        @if !text.is_empty() {
            p.note { (printable_lines(text)) }
        }
    }
}

/// The picture of a game that has only its text.
pub fn diagram(text: &str) -> Markup {
    html! { pre.diagram { (printable_lines(text)) } }
}
