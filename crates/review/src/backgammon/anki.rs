//! What Anki needs of a text file of cards.

use std::io::{self, Write};

/// Tells Anki 2.1.54 and later how to read the file.
const HEADER: &str = "#separator:Tab\n#html:true\n#tags column:3\n";

/// A collection names its note type with a plain front and back in the language that it was made
/// in. Anki passes over a name that the collection lacks, and goes by the last one that it has.
/// With none, it would take the type that was used last, such as a cloze.
#[rustfmt::skip]
const NAMES_OF_THE_BASIC_TYPE: &[&str] = &[
    "Basies", "Bàsica", "Grundlæggende", "Einfach", "Põhimudel", "Baza",
    "Oinarrizkoa", "Basique", "Bunúsach", "Osnovna", "Basilare", "Elementari",
    "Alap", "Basis", "Grunnleggende", "Oddiy", "Podstawowy", "Básico",
    "Простая", "De bază", "Základný", "Perusmalli", "Grundläggande", "Cơ bản",
    "Temel", "sampu", "Základní", "Βασικό", "Базавая", "Основен",
    "Үндсэн", "Основно", "Базовий", "Қарапайым", "Հիմնական", "עיקרדיק",
    "בסיסי", "ئاساسى", "أساسي", "ମୌଳିକ", "พื้นฐาน", "基本",
    "问答题", "基本型", "Basic",
];

pub(super) fn write_header(out: &mut impl Write) -> io::Result<()> {
    out.write_all(HEADER.as_bytes())?;
    for name in NAMES_OF_THE_BASIC_TYPE {
        writeln!(out, "#notetype:{name}")?;
    }
    Ok(())
}

/// HTML that shows the same, but in which Anki finds no `[sound:…]`, `[latex]`, `{{c1::…}}` or
/// `\(…\)` to act on. Its tags and styles must have no square bracket, brace or backslash.
pub(super) fn inert(html: &str) -> String {
    // Anki looks for its marks in the source. MathJax looks in the page's text, up to the next tag.
    html.replace('[', "&#91;")
        .replace('{', "&#123;")
        .replace('\\', r"<span>\</span>")
}
