//! Our server of GNU Backgammon's protocol, beside the real one where that is installed.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use oihan_arena::protocols::gnubg::{Server, ServerOptions, find_gnubg};
use oihan_search::Stop;

const START: &str = "0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0";
/// The positive side wins with 26 rolls of 36, and otherwise loses.
const LAST_ROLL: &str = "0:0:2:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:-1:0";
/// It wins with 6 rolls of 36.
const LONG_SHOT: &str = "0:3:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:-1:0";
/// It is gammoned for certain.
const GAMMONED: &str = "0:0:0:0:0:0:0:0:0:0:0:0:0:15:0:0:0:0:0:0:0:0:0:0:-1:0";
/// It is on the bar, and only a 6 enters.
const ON_THE_BAR: &str = "0:0:0:0:0:0:14:0:0:0:0:0:0:0:0:0:0:0:0:0:-3:-3:-3:-3:-3:1";

const MONEY_GAME_BY_HAND: &str = "set jacoby off\nset automatic game off\nset automatic roll off\n\
                                  set player 0 human\nset player 1 human\nnew game";

/// The parts of a board line, as they are written in it.
#[derive(Clone, Copy)]
struct Board {
    length_and_scores: &'static str,
    places: &'static str,
    turn_and_dice: &'static str,
    /// Its value, who may double, and whether a double is on offer.
    cube: &'static str,
    crawford_flags: &'static str,
}

fn board(places: &'static str) -> Board {
    Board {
        length_and_scores: "0:0:0",
        places,
        turn_and_dice: "1:0:0",
        cube: "1:1:1:0",
        crawford_flags: "0:0",
    }
}

impl Board {
    fn at(self, length_and_scores: &'static str) -> Board {
        Board {
            length_and_scores,
            ..self
        }
    }

    fn rolled(self, turn_and_dice: &'static str) -> Board {
        Board {
            turn_and_dice,
            ..self
        }
    }

    fn cube(self, cube: &'static str) -> Board {
        Board { cube, ..self }
    }

    fn post_crawford(self) -> Board {
        Board {
            crawford_flags: "0:1",
            ..self
        }
    }

    fn with(self, keywords: &str) -> String {
        let state = format!("{}:0:0:{}:1:-1:0:25", self.turn_and_dice, self.cube);
        let position = format!("{}:{}:{state}", self.length_and_scores, self.places);
        let line = format!("board:a:b:{position}:0:0:0:0:0:0:{}", self.crawford_flags);
        format!("{line} {keywords}").trim().to_owned()
    }

    fn line(self) -> String {
        self.with("")
    }

    fn evaluation(self, keywords: &str) -> String {
        format!("evaluation fibsboard {}", self.with(keywords))
    }
}

fn start_gnubg(output: Stdio) -> Option<Child> {
    let mut command = Command::new(find_gnubg()?);
    command.args(["-t", "-q", "-r"]).env("LC_ALL", "C");
    Some(
        command
            .stdin(Stdio::piped())
            .stdout(output)
            .spawn()
            .unwrap(),
    )
}

/// A connection to a server that lasts as long as it does.
struct Peer {
    stream: BufReader<TcpStream>,
    stop: Stop,
    child: Option<Child>,
}

impl Peer {
    fn ours(change: impl FnOnce(&mut ServerOptions)) -> Peer {
        let mut options = ServerOptions::default();
        change(&mut options);

        let server = Server::bind("127.0.0.1:0", options).unwrap();
        let peer = Peer::connect(server.address().unwrap(), None);
        let stop = peer.stop.clone();
        thread::spawn(move || server.run(&stop));
        peer
    }

    fn gnubg() -> Option<Peer> {
        let spare = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = spare.local_addr().unwrap();
        drop(spare);

        let mut child = start_gnubg(Stdio::null())?;
        let input = child.stdin.as_mut().unwrap();
        writeln!(input, "set jacoby off\nexternal {address}").unwrap();
        Some(Peer::connect(address, Some(child)))
    }

    fn connect(address: SocketAddr, child: Option<Child>) -> Peer {
        let attempt = |_| {
            let pause = |_: &_| thread::sleep(Duration::from_millis(50));
            TcpStream::connect(address).inspect_err(pause).ok()
        };
        let stream = (0..1200).find_map(attempt).unwrap();
        let patience = Duration::from_secs(60);
        stream.set_read_timeout(Some(patience)).unwrap();

        Peer {
            stream: BufReader::new(stream),
            stop: Stop::new(),
            child,
        }
    }

    /// The next line, which is empty once the server has hung up.
    fn read(&mut self) -> String {
        let mut line = String::new();
        self.stream.read_line(&mut line).unwrap();
        line
    }

    fn ask(&mut self, line: &str) -> String {
        let line = format!("{line}\n");
        self.stream.get_mut().write_all(line.as_bytes()).unwrap();
        self.read().trim().to_owned()
    }

    fn figures(&mut self, line: &str) -> Vec<f64> {
        let reply = self.ask(line);
        let figures: Result<_, _> = reply.split(' ').map(str::parse).collect();
        figures.unwrap_or_else(|_| panic!("{line} got {reply}"))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.stop.stop();
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// Our server, and the real one if it is installed. The same assertions must hold for both.
fn servers() -> Vec<Peer> {
    let mut servers = vec![Peer::ours(|options| options.beavers = true)];
    servers.extend(Peer::gnubg());
    servers
}

#[test]
fn commands_get_the_same_answers() {
    for mut server in servers() {
        assert_eq!(server.ask("set interface new"), "New interface ON");
        assert_eq!(server.ask("SET Interface OLD"), "New interface OFF");
        assert_eq!(server.ask("set debug off"), "Debug output OFF");
        assert_eq!(server.ask(""), "Error: no command given");
        assert!(!server.ask("Help").starts_with("Error"));

        assert_eq!(server.ask("version"), "Interface: 2");
        for label in ["RFBF: 0", "Engine: ", "Software: "] {
            assert!(server.read().starts_with(label));
        }

        for wrong in ["dance", "set interface", &board(START).evaluation("plies")] {
            assert!(server.ask(wrong).starts_with("Error: "), "{wrong}");
        }
        assert_eq!(server.ask("quit"), "");
    }
}

#[test]
fn board_lines_get_the_same_actions() {
    let doubled = "1:1:1:1";
    let cases = [
        (board(START).rolled("1:3:1").line(), "8/5 6/5"),
        (
            board(START).rolled("-1:3:1").line().to_uppercase(),
            "8/5 6/5",
        ),
        (board(ON_THE_BAR).rolled("1:2:1").line(), ""),
        (board(ON_THE_BAR).rolled("1:6:5").line(), "25/19 19/14"),
        (board(LAST_ROLL).rolled("1:2:2").line(), "2/0 2/0"),
        (board(START).line(), "roll"),
        (board(LAST_ROLL).line(), "double"),
        (board(LAST_ROLL).cube(doubled).line(), "take"),
        (board(LONG_SHOT).cube(doubled).line(), "beaver"),
        (
            board(GAMMONED).rolled("-1:0:0").cube(doubled).line(),
            "drop",
        ),
        (board(LAST_ROLL).at("7:6:2").line(), "roll"),
        (board(START).at("7:6:2").post_crawford().line(), "double"),
        (board(START).at("7:6:2").with("crawfordrule off"), "double"),
        (board(GAMMONED).with("resignation 1"), "reject"),
        (board(GAMMONED).with("Resignation 2"), "accept"),
        (board(START).with("resignation 0"), "roll"),
    ];

    for mut server in servers() {
        for (line, answer) in &cases {
            assert_eq!(server.ask(line), *answer, "{line}");
        }
    }
}

#[test]
fn evaluations_agree_with_the_real_server() {
    // Two networks differ by this much in the opening, and a misread line by far more.
    const TOLERANCE: f64 = 0.03;

    let Some(mut gnubg) = Peer::gnubg() else {
        return;
    };
    let mut ours = Peer::ours(|_| {});

    let boards = [START, LAST_ROLL, GAMMONED].map(board);
    let variations = boards.into_iter().flat_map(|board| {
        [
            board,
            board.cube("2:1:0:0"),
            board.cube("2:0:1:0").rolled("-1:0:0"),
            board.at("7:1:4"),
            board.at("7:1:4").rolled("-1:5:2"),
            board.at("7:6:1"),
            board.at("7:6:1").post_crawford(),
            board.at("9999:3:0"),
        ]
    });

    for board in variations {
        for keywords in [
            "",
            "CUBEFUL",
            "cube on jacobyrule on",
            "cubeful cube off plies 1 prune deterministic on noise 0",
        ] {
            let line = board.evaluation(keywords);
            let expected = gnubg.figures(&line);
            let found = ours.figures(&line);

            let is_near = |index: usize| (found[index] - expected[index]).abs() < TOLERANCE;
            assert!((0..6).all(is_near), "{line}: {found:?}, not {expected:?}");
        }
    }
}

#[test]
fn an_evaluation_is_at_0_ply_and_cubeless_unless_it_says() {
    let start = board(START);

    for mut server in servers() {
        let plain = server.ask(&start.evaluation(""));
        assert_eq!(server.ask(&start.evaluation("plies 0 cubeless")), plain);
        assert_ne!(server.ask(&start.evaluation("plies 1")), plain);
        assert_ne!(server.ask(&start.evaluation("cubeful")), plain);
    }
}

#[test]
fn an_evaluation_in_a_match_is_the_chance_of_winning_it() {
    let double_match_point = board(LAST_ROLL).at("7:6:6").post_crawford();

    for mut server in servers() {
        let figures = server.figures(&double_match_point.evaluation(""));
        assert!((figures[5] - 26.0 / 36.0).abs() < 1e-3);
    }
}

#[test]
fn beavers_and_raccoons_are_answered() {
    let beavered = "2:0:1:1";
    let raccooned = "4:0:1:1";
    let mut server = Peer::ours(|options| options.beavers = true);

    // As the doubler: a beaver of a good double is taken, and that of a bad one dropped.
    assert_eq!(server.ask(&board(LAST_ROLL).cube(beavered).line()), "take");
    assert_eq!(server.ask(&board(LONG_SHOT).cube(beavered).line()), "drop");

    // As the taker, the same line asks the other side.
    assert_eq!(
        server.ask(&board(LONG_SHOT).cube("1:1:1:1").line()),
        "beaver"
    );
    assert_eq!(server.ask(&board(LONG_SHOT).cube(raccooned).line()), "take");

    // Where raccoons are allowed, the engine makes one and no more.
    server.ask("set beavers 3");
    assert_eq!(
        server.ask(&board(LAST_ROLL).cube(beavered).line()),
        "beaver"
    );
    assert_eq!(server.ask(&board(LAST_ROLL).cube("8:0:1:1").line()), "take");
}

#[test]
fn the_real_referee_follows_our_beavers_and_raccoons() {
    let server = Peer::ours(|options| options.raccoons = true);
    let address = server.stream.get_ref().peer_addr().unwrap();
    let last_roll = format!("set board simple {}", LAST_ROLL.replace(':', " "));

    for [ours, theirs] in [[0, 1], [1, 0]] {
        let we_play = format!("set player {ours} external {address}\nplay");
        let we_beaver = format!("set turn {theirs}\ndouble\n{we_play}\nredouble");
        let we_raccoon = format!("set turn {ours}\n{last_roll}\n{we_play}\nredouble\ntake");

        for script in [we_beaver, we_raccoon] {
            let Some(mut gnubg) = start_gnubg(Stdio::piped()) else {
                return;
            };
            let input = gnubg.stdin.as_mut().unwrap();
            writeln!(input, "{MONEY_GAME_BY_HAND}\n{script}").unwrap();

            let output = gnubg.wait_with_output().unwrap().stdout;
            let output = String::from_utf8_lossy(&output);
            assert!(output.contains("accepts the cube at 8"), "{output}");
        }
    }
}

#[test]
fn the_server_survives_bad_lines() {
    let mut server = Peer::ours(|_| {});
    let opening = board(START).rolled("1:3:1");

    for wrong in [
        "board:1:2".to_owned(),
        "x".repeat(100_000),
        opening.line().replace(":5:0:3", ":99:0:3"),
        opening.at("7:9:0").line(),
        opening.cube("3:1:1:0").line(),
        opening.rolled("1:7:1").line(),
        opening.with("plies 99"),
        opening.with("resignation 4"),
    ] {
        assert!(server.ask(&wrong).starts_with("Error: "), "{wrong}");
    }
    assert_eq!(server.ask(&format!("\0{}\r", opening.line())), "8/5 6/5");
}
