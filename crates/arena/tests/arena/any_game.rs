//! Games of the search crate, with the referees that come ready-made.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use oihan_arena::protocols::ugi;
use oihan_arena::search::{DiceReferee, Notation, Referee, Turn};
use oihan_arena::{Entrant, Game as _, Plan, Results, Roster, TimeControl, Tournament};
use oihan_search::{DiceGame, Game, List, Outcome, Stop, WithDice};

use crate::{assert_refused, run, run_described};

/// Take one or two stones. Taking two from an even heap earns another turn, and whoever takes the
/// last stone wins 5 points.
#[derive(Clone)]
struct Heap;

#[derive(Clone, Copy, Debug)]
struct Stones {
    left: u8,
    player: usize,
    has_just_moved: bool,
}

fn stones(left: u8) -> Stones {
    Stones {
        left,
        player: 0,
        has_just_moved: false,
    }
}

impl Game for Heap {
    type Position = Stones;
    type Move = u8;

    fn moves(&self, stones: &Stones, moves: &mut Vec<u8>) {
        moves.extend(1..=stones.left.min(2));
    }

    fn play(&self, stones: &Stones, taken: u8) -> Stones {
        let goes_again = taken == 2 && stones.left.is_multiple_of(2);
        Stones {
            left: stones.left - taken,
            player: stones.player ^ usize::from(!goes_again),
            has_just_moved: goes_again,
        }
    }

    fn outcome(&self, stones: &Stones) -> Option<Outcome> {
        (stones.left == 0).then(|| Outcome::from_score(self.final_score(stones).unwrap()))
    }

    fn key(&self, stones: &Stones) -> u64 {
        4 * u64::from(stones.left) + 2 * stones.player as u64 + u64::from(stones.has_just_moved)
    }

    fn player(&self, stones: &Stones) -> Option<usize> {
        Some(stones.player)
    }

    fn final_score(&self, stones: &Stones) -> Option<i32> {
        Some(if stones.has_just_moved { 5 } else { -5 })
    }

    fn max_score(&self) -> i32 {
        5
    }
}

impl Notation for Heap {
    fn write_move(&self, _: &Stones, taken: u8) -> String {
        format!("take{taken}")
    }

    fn write_position(&self, stones: &Stones) -> String {
        format!("{} {}", stones.left, stones.player)
    }

    fn parse_position(&self, text: &str) -> Result<Stones, String> {
        let parse = || {
            let (left, player) = text.split_once(' ')?;
            Some(Stones {
                player: player.parse().ok()?,
                ..stones(left.parse().ok()?)
            })
        };
        parse().ok_or_else(|| "expected the stones and the player".into())
    }
}

/// Two players pass a token round three places for ever, and may draw by repetition.
#[derive(Clone)]
struct Circle(Option<u32>);

impl Game for Circle {
    type Position = u8;
    type Move = ();

    fn moves(&self, _: &u8, moves: &mut Vec<()>) {
        moves.push(());
    }

    fn play(&self, place: &u8, (): ()) -> u8 {
        (place + 1) % 6
    }

    fn outcome(&self, _: &u8) -> Option<Outcome> {
        None
    }

    fn key(&self, &place: &u8) -> u64 {
        place.into()
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.0
    }
}

/// Roll a die with this many sides, and take up to that many stones; the last stone wins.
#[derive(Clone)]
struct DiceHeap(u8);

impl DiceGame for DiceHeap {
    type Position = u8;
    type Roll = u8;
    type Move = u8;

    fn rolls(&self, _: &u8, rolls: &mut List<(u8, f64)>) {
        rolls.extend((1..=self.0).map(|die| (die, f64::from(die))));
    }

    fn moves(&self, &left: &u8, die: u8, moves: &mut List<u8>) {
        moves.extend(1..=left.min(die));
    }

    fn play(&self, left: &u8, taken: u8) -> u8 {
        left - taken
    }

    fn outcome(&self, &left: &u8) -> Option<Outcome> {
        (left == 0).then_some(Outcome::Loss)
    }

    fn key(&self, &left: &u8) -> u64 {
        left.into()
    }
}

/// Only a roll is written with a digit.
impl Notation<WithDice> for DiceHeap {
    fn write_move(&self, _: &u8, taken: u8) -> String {
        assert!(self.0 < 100, "no words");
        "x".repeat(taken.into())
    }

    fn write_position(&self, left: &u8) -> String {
        left.to_string()
    }

    fn parse_position(&self, text: &str) -> Result<u8, String> {
        text.parse().map_err(|_| "expected the stones".into())
    }
}

fn transcripts(results: &Results) -> Vec<&str> {
    let games = results.games();
    games
        .map(|game| game.verdict.transcript.as_deref().unwrap())
        .collect()
}

#[test]
fn extra_turns_and_margins_go_to_the_right_player() {
    // The first player can take both stones and keep the turn, or take one and lose.
    let referee = Referee::new(Heap, stones(2))
        .time_control(TimeControl::Nodes(5000))
        .random_plies(0)
        .for_points()
        .with_notation();

    for searcher in ["alphabeta:hash=1", "mcts"] {
        let results = run_described(referee.clone(), &[searcher, "random"], Plan::pairs(1));
        let game = results.games().next().unwrap();

        assert_eq!(transcripts(&results)[0], "startpos moves take2");
        assert_eq!(game.verdict.points, Some(5.0));
        assert_eq!(game.verdict.reason, "won by 5");
    }
}

#[test]
fn both_games_of_a_pair_have_the_same_opening() {
    let referee = Referee::new(Heap, stones(9)).openings([stones(101), stones(81)]);
    let results = run_described(referee.with_notation(), &["random"; 2], Plan::pairs(4));
    let games = transcripts(&results);

    // Lots belong to the seat, so two random players even play on alike.
    assert!(games.chunks(2).all(|pair| pair[0] == pair[1]));
    assert!(games[0].starts_with("fen 101 0 moves take"));
    assert!(games[2].starts_with("fen 81 0 moves take"));
    assert_ne!(games[0], games[4]);
}

#[test]
fn the_evaluator_reaches_alphabeta() {
    let evaluate = |stones: &Stones| i32::from(stones.has_just_moved);
    let referee = Referee::new(Heap, stones(100))
        .evaluator(evaluate)
        .time_control(TimeControl::Depth(1))
        .random_plies(0);

    let results = run_described(referee, &["alphabeta:hash=1", "random"], Plan::pairs(1));
    assert_eq!(results.games().next().unwrap().moves, [50, 0]);
}

#[test]
fn a_game_that_goes_round_in_circles_is_drawn() {
    let first_game = |repetitions| {
        let referee = Referee::new(Circle(repetitions), 0).random_plies(0);
        let results = run_described(referee, &["random"; 2], Plan::pairs(1));
        results.games().next().unwrap().clone()
    };

    let repeated = first_game(Some(3));
    assert_eq!(repeated.verdict.reason, "repetition");
    assert_eq!(repeated.moves, [6, 6]);
    assert_eq!(first_game(None).moves, [5000, 5000]);
}

#[test]
fn an_illegal_move_forfeits_the_most_points() {
    let referee = Referee::new(Heap, stones(99)).for_points();
    let greedy = Entrant::new("greedy", || Ok(|turn: &Turn| turn.action_of(3_u8)));
    let players = vec![greedy, referee.entrant("random").unwrap()];

    let matchup = &run(referee, players, Plan::pairs(3)).matchups()[0];
    assert_eq!(matchup.forfeits, [6, 0]);
    assert_eq!(matchup.points.unwrap().mean, -5.0);
}

#[test]
fn settings_tell_other_starts_apart() {
    let referee = |left| Referee::new(Heap, stones(left));

    assert_eq!(
        referee(5).description(),
        "Heap, 0.05 s a move, up to 4 random plies"
    );
    assert_eq!(referee(5).settings(), referee(5).settings());
    assert_ne!(referee(5).settings(), referee(6).settings());
}

fn between_random_players<G: Roster>(referee: G) -> Tournament<G> {
    let players = referee.entrants(&["random"; 2]).unwrap();
    Tournament::new(referee, players, Plan::pairs(1)).unwrap()
}

#[test]
fn only_named_rules_continue_a_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.jsonl");
    let unnamed = |sides| DiceReferee::new(DiceHeap(sides), 9);
    let open = |referee| between_random_players(referee).results_in(&path);

    assert_refused(open(unnamed(2)), "`named`");
    assert!(!path.exists());

    let mut others = between_random_players(unnamed(2)).results();
    let run = between_random_players(unnamed(3)).run(&mut others, &Stop::new(), |_| {});
    assert_refused(run, "`named`");

    assert!(open(unnamed(2).named("two sides")).is_ok());
    assert!(open(unnamed(2).named("two sides")).is_ok());
    assert_refused(open(unnamed(3).named("three sides")), "two sides");
}

#[test]
fn a_file_of_version_2_is_continued_under_the_name_of_the_games_type() {
    let referee = |left| Referee::new(Heap, stones(left));
    let text = between_random_players(referee(5)).results().to_json_lines();
    let older = (text.replace("\"version\":3", "\"version\":2"))
        .replace("\"starts\"", "\"fingerprint\"")
        .replace("\"fair_openings\":true,", "");
    let stored = Results::from_json_lines(&older).unwrap();

    let mismatch = |left| between_random_players(referee(left).named("Heap")).mismatch(&stored);
    assert_eq!(mismatch(5), None);
    assert!(mismatch(6).is_some());
}

#[test]
fn default_openings_keep_the_result_of_a_short_game() {
    let scores = |referee: Referee<Heap>| {
        let referee = referee.time_control(TimeControl::Depth(30));
        let results = run_described(referee, &["alphabeta:hash=1"; 2], Plan::pairs(8));
        let mut scores: Vec<f64> = results.games().map(|game| game.verdict.score).collect();
        scores.dedup();
        scores
    };

    let mut upsets = 0;
    for left in 1..20 {
        let referee = || Referee::new(Heap, stones(left));
        let expected = scores(referee().random_plies(0));

        assert_eq!(scores(referee()), expected, "{left} stones");
        upsets += usize::from(scores(referee().random_plies(4)) != expected);
    }
    assert!(upsets > 0);
}

#[test]
fn wrong_players_are_refused() {
    let referee = Referee::new(Heap, stones(9));

    assert_refused(referee.entrant("alphabeta:depth=0"), "from 1 to");
    assert_refused(referee.entrant("alphabeta:simulations=9"), "unknown");
    assert_refused(referee.entrant("ugi:engine"), "notation");
    assert_refused(referee.entrant("oihan:level=11"), "from 1 to 10");
    assert_refused(referee.entrant("minimax"), "kinds");

    let with_dice = Referee::new(DiceHeap(6), 9).with_notation();
    assert_refused(with_dice.entrant("alphabeta"), "it has dice");
    assert_refused(with_dice.entrant("uci:engine"), "no dice");
}

#[test]
fn searchers_beat_a_random_player_at_dice() {
    for searcher in ["expectiminimax:depth=4", "mcts:simulations=100,hash=1"] {
        let referee = DiceReferee::new(DiceHeap(6), 12);
        let results = run_described(referee, &[searcher, "random"], Plan::pairs(40));
        let matchup = &results.matchups()[0];

        assert!(matchup.score.low > 0.6, "{results}");
        assert_eq!(matchup.forfeits, [0, 0]);
    }
}

#[test]
fn each_seat_gets_the_same_weighted_dice_twice() {
    let referee = DiceReferee::new(DiceHeap(2), 250).with_notation();
    let results = run_described(
        referee,
        &["random", "expectiminimax:depth=0"],
        Plan::pairs(5),
    );
    let games = transcripts(&results);

    let rolls_in = |game: &&str| game.replace(|symbol: char| !symbol.is_ascii_digit(), "");
    let games = Vec::from_iter(games.iter().map(rolls_in));

    for pair in games.chunks(2) {
        assert!(pair[0].starts_with(&pair[1]) || pair[1].starts_with(&pair[0]));
    }

    // A two has twice the weight of a one.
    let rolls = games.concat();
    let odds = rolls.matches('2').count() as f64 / rolls.matches('1').count() as f64;
    assert!((1.6..2.5).contains(&odds), "{odds}");
}

#[test]
fn a_broken_game_ends_the_run_and_records_nothing() {
    let tournament = between_random_players(DiceReferee::new(DiceHeap(0), 5));
    let mut results = tournament.results();

    assert_refused(tournament.run(&mut results, &Stop::new(), |_| {}), "rolls");
    assert_eq!(results.games().len(), 0);
}

#[test]
fn a_dice_evaluator_needs_no_annotation_and_reaches_the_search() {
    // Whoever leaves fewer stones is said to stand better, so the player takes all it can.
    let referee = Referee::new(DiceHeap(6), 200).with_notation().max_plies(20);
    let referee = referee.evaluator(|&left| f64::from(left) / 250.0);
    let results = run_described(referee, &["expectiminimax:depth=0"; 2], Plan::pairs(1));

    let words = Vec::from_iter(transcripts(&results)[0].split(' ').skip(2));
    assert_eq!(words.len(), 40);
    assert!(words.chunks(2).all(|it| it[0] == it[1].len().to_string()));
}

#[test]
fn a_panic_in_the_rules_ends_the_run_with_its_own_message() {
    let referee = DiceReferee::new(DiceHeap(100), 9).with_notation();
    let plan = Plan::pairs(1000).concurrency(2);

    let run = AssertUnwindSafe(|| run_described(referee, &["random"; 2], plan));
    let panic = catch_unwind(run).err().unwrap();
    assert_eq!(panic.downcast_ref(), Some(&"no words"));
}

fn served(player: &str, script: &str) -> String {
    let referee = Referee::new(Heap, stones(7));
    let entrant = referee.entrant(player).unwrap().with_timeout(Duration::MAX);

    let mut output = Vec::new();
    ugi::serve(referee, &entrant, script.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn any_player_can_be_served() {
    for player in ["alphabeta:hash=1", "mcts"] {
        let replies = served(player, "position fen 3 0 moves take1\ngo nodes 5000\n");
        assert!(replies.contains(" pv take2\n"), "{replies}");
        assert!(replies.ends_with("bestmove take2\n"));
    }

    let stopped = served("random", "position fen 1 0\ngo infinite\nstop\n");
    assert_eq!(stopped, "bestmove take1\n");
}

#[test]
fn a_served_game_answers_queries_and_refuses_illegal_moves() {
    let script = "position fen 4 1 moves take2\nquery p1turn\nposition fen 4 1 moves take3\n\
                  position fen x\nposition fen 4 1 moves take2 take2\nquery result\ngo depth 1\n";

    assert_eq!(
        served("random", script),
        "response false\n\
         info string error: illegal move \"take3\"; the moves are take1 take2\n\
         info string error: expected the stones and the player\n\
         response p2win\n\
         info string error: the game is over\n\
         bestmove 0000\n"
    );
}

#[test]
#[cfg(unix)]
fn another_program_can_play_with_the_notation() {
    let replies = "ugi) echo ugiok;; isready) echo readyok;; go*) echo bestmove take1;;";
    let program = format!("ugi:sh -c 'while read -r line; do case $line in {replies} esac; done'");

    let referee = Referee::new(Heap, stones(3))
        .random_plies(0)
        .with_notation();
    let results = run_described(referee, &[&program, &program], Plan::pairs(1));
    assert_eq!(transcripts(&results)[0], "startpos moves take1 take1 take1");
}
