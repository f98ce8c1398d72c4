//! Turning bytes into text, and back.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// An accent or two in a name is little to go on, so the detector is told to lean Western.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// Turns a file's bytes into text, in the encoding that its byte-order mark names or else the one
/// that it seems to be in.
///
/// ```
/// assert_eq!(oihan_files::decode(b"I\xf1aki"), "Iñaki");
/// assert_eq!(oihan_files::decode(b"\xff\xfeo\0k\0"), "ok");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    Encoding::detect(bytes).decode(bytes)
}

/// A character encoding, for formats that name their own and for files that are written back.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The encoding that the bytes seem to be in.
    pub fn detect(bytes: &[u8]) -> Encoding {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Encoding(detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow))
    }

    /// The encoding that a file names in ASCII, such as `ISO-8859-2` or `Shift_JIS`.
    pub fn named(label: &[u8]) -> Option<Encoding> {
        // A label that could be read as ASCII is not in UTF-16, whatever it says.
        let named = encoding_rs::Encoding::for_label_no_replacement(label)?;
        Some(Encoding(named.output_encoding()))
    }

    /// Whether the bytes are well-formed in this encoding.
    pub fn fits(self, bytes: &[u8]) -> bool {
        let (_, _, is_malformed) = self.0.decode(bytes);
        !is_malformed
    }

    /// The text of the bytes. A byte-order mark overrules this encoding, and is removed.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        let (text, _, _) = self.0.decode(bytes);
        text
    }

    /// The bytes of `text` in the form of `original`, which this encoding decoded.
    pub fn encode_like(self, original: &[u8], text: &str) -> Vec<u8> {
        let (encoding, mark) = encoding_rs::Encoding::for_bom(original).unwrap_or((self.0, 0));
        let mut bytes = original[..mark].to_vec();

        // encoding_rs reads UTF-16, but does not write it.
        if encoding == encoding_rs::UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == encoding_rs::UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            let (encoded, _, _) = encoding.encode(text);
            bytes.extend_from_slice(&encoded);
        }
        bytes
    }
}
