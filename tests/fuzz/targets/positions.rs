//! IDs, FENs and moves: a position on the first line, and a move on the second.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    for position in oihan_backgammon::Position::find_all(text).unwrap_or_default() {
        assert_eq!(position.xgid().parse(), Ok(position));
    }

    let (first, second) = text.split_once('\n').unwrap_or((text, ""));
    if let Ok(position) = first.parse::<oihan_backgammon::Position>() {
        let _ = position.after_notation(second);
        let _ = position.board().after_unchecked(second);
        let _ = position.to_string();
    }

    if let Ok(position) = first.parse::<oihan_baso::Position>() {
        assert_eq!(position.fen().parse(), Ok(position));
        let _ = second.parse().and_then(|mv| position.try_play(mv));
    }
});
