//! The words of a comment in Rich Text Format, without their styles.

use std::collections::HashMap;

use oihan_files::Encoding;

/// Groups that hold something other than text.
const HIDDEN_GROUPS: [&str; 6] = [
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "pict",
    "object",
];

/// Deeper groups than this share one state, so that the braces cannot fill the memory.
const MAX_DEPTH: usize = 100;

/// XG keeps a comment on one line by writing these bytes for a line end.
const LINE_END: [u8; 2] = [1, 2];

pub fn plain_text(comment: &[u8]) -> String {
    if !comment.starts_with(br"{\rtf") {
        let text = oihan_files::decode(comment);
        return text
            .replace(&String::from_iter(LINE_END.map(char::from)), "\n")
            .trim()
            .into();
    }

    let mut reader = Reader {
        rest: comment,
        ..Reader::default()
    };
    while let Some(byte) = reader.take_byte() {
        reader.read(byte);
    }
    reader.decode_bytes();
    String::from_utf16_lossy(&reader.text).trim().into()
}

/// What a closing brace restores.
#[derive(Clone, Copy, Default)]
struct Group {
    is_hidden: bool,
    font: i32,
    /// How many characters after a `\u` repeat it for old readers, if that is not 1.
    substitutes: Option<usize>,
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a [u8],
    group: Group,
    outer_groups: Vec<Group>,
    code_page: i32,
    /// The code pages of the fonts that have their own.
    font_code_pages: HashMap<i32, i32>,
    substitutes_left: usize,
    /// Text in the current font's code page, which may take two bytes for a character.
    bytes: Vec<u8>,
    /// UTF-16, because `\u` writes a character as its units.
    text: Vec<u16>,
}

impl<'a> Reader<'a> {
    fn take_byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take_while(&mut self, belongs: impl Fn(&u8) -> bool) -> &'a str {
        let length = self.rest.iter().take_while(|byte| belongs(byte)).count();
        self.take(length)
    }

    /// Takes bytes that should be ASCII.
    fn take(&mut self, length: usize) -> &'a str {
        let taken = self.rest.split_off(..length).unwrap_or_default();
        str::from_utf8(taken).unwrap_or_default()
    }

    fn read(&mut self, byte: u8) {
        match byte {
            b'{' if self.outer_groups.len() < MAX_DEPTH => self.outer_groups.push(self.group),
            b'{' => {}
            b'}' => {
                self.decode_bytes();
                self.group = self.outer_groups.pop().unwrap_or_default();
            }
            b'\\' if self.rest.first().is_some_and(u8::is_ascii_alphabetic) => self.read_word(),
            b'\\' => self.read_symbol(),
            _ if byte.is_ascii_control() => {}
            _ => self.add_byte(byte),
        }
    }

    fn read_symbol(&mut self) {
        match self.take_byte() {
            Some(b'*') => self.group.is_hidden = true,
            Some(b'~') => self.add_byte(b' '),
            Some(b'_') => self.add_byte(b'-'),
            Some(literal @ (b'\\' | b'{' | b'}')) => self.add_byte(literal),
            Some(b'\'') => {
                if let Ok(byte) = u8::from_str_radix(self.take(2), 16) {
                    self.add_byte(byte);
                }
            }
            _ => {}
        }
    }

    /// A control word, such as `\par` or `\u233`.
    fn read_word(&mut self) {
        let word = self.take_while(u8::is_ascii_alphabetic);
        let sign = if self.rest.starts_with(b"-") {
            self.take(1)
        } else {
            ""
        };
        let digits = self.take_while(u8::is_ascii_digit);
        let number: i32 = format!("{sign}{digits}").parse().unwrap_or(0);
        self.rest = self.rest.strip_prefix(b" ").unwrap_or(self.rest);

        self.decode_bytes();
        match word {
            "ansicpg" => self.code_page = number,
            "f" => self.group.font = number,
            "fcharset" => {
                if let Some(code_page) = code_page_of_charset(number) {
                    self.font_code_pages.insert(self.group.font, code_page);
                }
            }
            "uc" => self.group.substitutes = number.try_into().ok(),
            "u" => {
                // Units above 32,767 are written as negative numbers.
                self.add_unit(number as u16);
                self.substitutes_left = self.group.substitutes.unwrap_or(1);
            }
            _ if HIDDEN_GROUPS.contains(&word) => self.group.is_hidden = true,
            _ => {
                if let Some(c) = character_named(word) {
                    self.add_unit(c as u16);
                }
            }
        }
    }

    fn add_byte(&mut self, byte: u8) {
        if self.substitutes_left > 0 {
            self.substitutes_left -= 1;
        } else if !self.group.is_hidden {
            self.bytes.push(byte);
        }
    }

    fn add_unit(&mut self, unit: u16) {
        if !self.group.is_hidden {
            self.text.push(unit);
        }
    }

    fn decode_bytes(&mut self) {
        let bytes = std::mem::take(&mut self.bytes);
        if bytes.is_empty() {
            return;
        }

        let code_page = self.font_code_pages.get(&self.group.font);
        let encoding = encoding_of(*code_page.unwrap_or(&self.code_page));
        let encoding = encoding.unwrap_or_else(|| Encoding::detect(&bytes));
        self.text.extend(encoding.decode(&bytes).encode_utf16());
    }
}

fn character_named(word: &str) -> Option<char> {
    Some(match word {
        "par" | "line" => '\n',
        "tab" => '\t',
        "endash" => '–',
        "emdash" => '—',
        "lquote" => '‘',
        "rquote" => '’',
        "ldblquote" => '“',
        "rdblquote" => '”',
        "bullet" => '•',
        _ => return None,
    })
}

/// Windows numbers a font's character set and a code page differently.
fn code_page_of_charset(charset: i32) -> Option<i32> {
    Some(match charset {
        0 => 1252,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        238 => 1250,
        _ => return None,
    })
}

fn encoding_of(code_page: i32) -> Option<Encoding> {
    let label = match code_page {
        932 => "shift_jis".into(),
        936 => "gbk".into(),
        950 => "big5".into(),
        _ => format!("windows-{code_page}"),
    };
    Encoding::named(label.as_bytes())
}
