//! What is particular to SGF.

use oihan_backgammon::Player;
use oihan_records::backgammon::{Ending, Match, positions_from_bytes};

use crate::{CLUB, assert_survives_both_formats, outcome, outline, read, refusal, won};

#[test]
fn set_ups_are_kept_and_variations_skipped() {
    let record = read(
        "(;FF[4]GM[6]MI[length:0][ws:1][bs:2]RE[B+4]
          ;PL[B]AE[a:y]AW[f][f]AB[x][w];CV[4];CP[b]
          (;B[21wzxz]C[main])
          (;B[21wxxz]))",
    );

    assert_eq!(record.score(), [1, 6]);
    assert_eq!(
        outcome(&record.games[0]),
        won(Player::One, 4, Ending::BorneOff)
    );
    assert_eq!(record.games[0].turns[0].comment, "main");
    assert_survives_both_formats(&record);
}

#[test]
fn case_spacing_and_a_preface_change_nothing() {
    let sgf = read(CLUB).to_sgf();
    for text in [
        sgf.to_lowercase(),
        sgf.to_uppercase(),
        sgf.replace(";W[", "; White [ ").replace('\n', "\r"),
        format!("Here is Friday's match (a short one):\n{sgf}"),
    ] {
        assert_eq!(outline(&read(&text)), outline(&read(CLUB)), "{text}");
    }
}

#[test]
fn the_file_names_its_encoding() {
    let cases: [(&str, &[u8], &str); 5] = [
        ("ISO-8859-2", b"Micha\xb3", "Michał"),
        ("windows-1251", b"\xdf\xed", "Ян"),
        // The second byte of this character is a backslash, which must not escape the bracket.
        ("Shift_JIS", b"\x94\x5c", "能"),
        // An editor saved it in another encoding, and left the name.
        ("UTF-8", b"Jos\xe9", "José"),
        ("UTF-16", "José".as_bytes(), "José"),
    ];
    for (label, name, expected) in cases {
        let bytes = [
            b"(;GM[6]PW[",
            name,
            b"]CA[",
            label.as_bytes(),
            b"];W[31hefe])",
        ]
        .concat();
        assert_eq!(Match::from_bytes(&bytes).unwrap().players[0], expected);
    }

    assert!(read("(;GM[6]CA[runes])").warnings[0].contains("\"runes\" is unknown"));
}

#[test]
fn a_file_of_positions_is_told_from_a_match() {
    let saved = positions_from_bytes(b"(;GM[6];PL[B]AE[a:y]AW[f]AB[x][w];B[21wzxz])").unwrap();
    assert_eq!(
        saved[0].xgid(),
        "XGID=-AA----------------a------:0:0:1:21:0:0:0:0:15"
    );

    let post = "\u{feff}7 point match\nWhat about 4HPwATDgc/ABMA or 8N4ZAAbg/xMAIA?";
    let utf16: Vec<u8> = post.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(positions_from_bytes(&utf16).unwrap().len(), 2);

    let message = positions_from_bytes(CLUB.as_bytes())
        .unwrap_err()
        .to_string();
    assert!(message.contains("review it instead"), "{message}");
}

#[test]
fn unreadable_sgf_names_the_line_and_cause() {
    for (text, cause) in [
        ("(;GM[1])", "not backgammon"),
        (
            "(;GM[6]RU[Crawford:Hypergammon2])",
            "\"Hypergammon2\" is not supported",
        ),
        ("(;GM[6]\n;B[31zz", "line 2: this [ is never closed"),
        ("(;GM[6]\n\n;B[31h])", "line 3: \"31h\" is not a move"),
        ("(;GM[6]RE[B+1];W[double];B[drop])", "contradicts"),
        (&format!("(;GM[6]{}", "(;".repeat(100_000)), "nested"),
    ] {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
}
