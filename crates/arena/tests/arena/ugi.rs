//! The server of the Universal Game Interface.

use std::io::{self, BufRead, BufReader, Lines, PipeReader, PipeWriter, Write};
use std::thread;

use oihan_arena::protocols::ugi::{serve_baso, serve_game};

/// A client, with a server on another thread that ends when the client is dropped.
struct Client {
    input: PipeWriter,
    output: Lines<BufReader<PipeReader>>,
}

impl Client {
    fn new() -> Client {
        let (commands, input) = io::pipe().unwrap();
        let (output, replies) = io::pipe().unwrap();
        thread::spawn(move || serve_baso(BufReader::new(commands), replies));

        Client {
            input,
            output: BufReader::new(output).lines(),
        }
    }

    /// Sends `commands`, and returns the lines up to one that starts with `last`.
    fn exchange(&mut self, commands: &str, last: &str) -> Vec<String> {
        writeln!(self.input, "{commands}").unwrap();

        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(self.output.next().unwrap().unwrap());
        }
        lines
    }
}

fn replies_to(script: &str) -> String {
    let mut output = Vec::new();
    serve_baso(script.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn readyok_comes_after_all_set_up() {
    let set_up = "setoption name Hash value 256\nsetoption name Weights value /no/such/file";
    let mut client = Client::new();

    let lines = client.exchange(&format!("{set_up}\nuginewgame\nisready"), "readyok");
    assert!(lines[0].starts_with("info string error"), "{lines:?}");

    client.exchange("go infinite", "info depth");
    let lines = client.exchange("stop\nsetoption name Hash value 128\nisready", "readyok");
    assert!(lines[lines.len() - 2].starts_with("bestmove"), "{lines:?}");
}

#[test]
fn a_search_does_not_hold_up_other_answers() {
    for go in ["go infinite", "go movetime 600000"] {
        let mut client = Client::new();
        let commands = format!("uginewgame\n{go}\nuginewgame\nisready\nquery p1turn");

        let lines = client.exchange(&commands, "response true");
        assert!(lines.contains(&"readyok".into()));
        assert!(!lines.iter().any(|line| line.starts_with("bestmove")));
        client.exchange("stop", "bestmove");
    }
}

#[test]
fn every_go_is_answered() {
    let script = "go depth 2\ngo nodes x\ngo p1time -5 p2time 1\ngo infinite\ngo infinite\n";
    let replies = replies_to(script);

    assert_eq!(replies.matches("bestmove").count(), 5);
    assert!(replies.contains("nodes needs a number"));
}

#[test]
fn a_finished_game_is_reported_and_has_no_move() {
    let game = "position fen 7p/8/8/8/8/6S1/8/P7 w 0 1 moves a1a2 h8h7 g3f5 h7h6 f5h6";
    let replies = replies_to(&format!(
        "{game}\nquery gameover\nquery result\ngo depth 1\n"
    ));

    assert!(replies.starts_with("response true\nresponse p1win\n"));
    assert!(replies.ends_with("bestmove 0000\n"));
}

#[test]
fn a_wrong_line_changes_nothing() {
    let mut client = Client::new();
    client.exchange("position startpos moves e2e3\nisready", "readyok");

    for wrong in [
        "position startpos moves a1h8",
        "position",
        "setoption name Hash value 0",
        "setoption name Colour value red",
        "query weather",
        "dance",
        &"x".repeat(2 << 20),
    ] {
        let lines = client.exchange(&format!("{wrong}\nquery p1turn"), "response");
        assert!(lines[0].starts_with("info string error: "));
        assert_eq!(lines[1], "response false");
    }
}

#[test]
fn a_variant_changes_the_start_and_the_rules() {
    let variant = "setoption name UGI_Variant value p3/4/B3/3P w B=2";
    let mut client = Client::new();

    let lines = client.exchange(&format!("{variant}\nposition startpos\ngo depth 2"), "best");
    assert_eq!(lines.last().unwrap(), "bestmove a2a4");

    let lines = client.exchange("setoption name UGI_Variant value 4/4 w\nisready", "readyok");
    assert!(lines[0].starts_with("info string error"), "{lines:?}");
}

#[test]
fn a_referee_with_other_draw_rules_may_play_on() {
    let game = "position fen 7p/8/8/8/8/8/8/P7 w 999 600 moves a1a2";
    let replies = replies_to(&format!("{game}\nquery gameover\ngo depth 2\n"));

    assert!(replies.starts_with("response false\n"), "{replies}");
    assert!(replies.contains("bestmove h8"), "{replies}");
}

#[test]
fn the_position_outlasts_a_change_of_weights() {
    let script =
        "position startpos moves e2e3\nsetoption name Weights value handmade\nquery p1turn";
    assert_eq!(replies_to(script), "response false\n");
}

fn replies_in(game: &str, script: &str) -> String {
    let game = oihan_games::named(game).unwrap();
    let mut output = Vec::new();
    serve_game(&game, script.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn any_game_has_several_lines_and_levels() {
    let ranked = replies_in("othello", "setoption name multipv value 3\ngo depth 2");
    assert!(ranked.contains(" multipv 3 ") && !ranked.contains(" multipv 4 "));

    let script = "setoption name Level value 7\nposition startpos moves 1 7 1 7 1 2\ngo depth 9";
    assert_eq!(replies_in("connect-four", script), "bestmove 1\n");
}

#[test]
fn with_dice_a_move_follows_the_roll() {
    let replies = replies_in("ur", "go depth 1\nposition startpos moves 2\ngo depth 1");
    let lines = Vec::from_iter(replies.lines());

    assert!(lines[0].contains("must end with the roll"), "{replies}");
    assert_eq!(replies.matches("bestmove").count(), 2);
    assert_eq!(replies.matches("bestmove 0000").count(), 1);
}
