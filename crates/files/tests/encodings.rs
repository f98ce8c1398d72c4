//! Decoding text as people save it, and writing it back in the same form.

use oihan_files::{Encoding, decode};

#[test]
fn legacy_encodings_are_recognised() {
    let samples = [
        ("windows-1252", "José : 0   Jürgen : 0"),
        ("windows-1252", "Søren : 0   François : 0"),
        ("shift_jis", "望月正行 : 0   景山みちひと : 0"),
        ("windows-1253", "Γιώργος Παπαδόπουλος : 0   Δημήτρης : 0"),
    ];
    for (label, text) in samples {
        let encoding = Encoding::named(label.as_bytes()).unwrap();
        let bytes = encoding.encode_like(b"", text);

        assert_ne!(bytes, text.as_bytes());
        assert_eq!(decode(&bytes), text);
    }
}

#[test]
fn text_is_written_back_in_the_form_it_came_in() {
    let originals: [&[u8]; 5] = [
        b"Jos\xc3\xa9",
        b"\xef\xbb\xbfJos\xc3\xa9",
        b"Jos\xe9 and Ann",
        b"\xff\xfeJ\0o\0s\0\xe9\0",
        b"\xfe\xff\0J\0o\0s\0\xe9",
    ];
    for original in originals {
        let encoding = Encoding::detect(original);
        let text = encoding.decode(original);

        assert!(text.starts_with("José"), "{text}");
        assert_eq!(encoding.encode_like(original, &text), original);
    }
}
