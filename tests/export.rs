//! Arena games written as records, and read back.

use oihan::arena::backgammon::{Action, Backgammon, MatchOptions};
use oihan::arena::baso::BasoXake;
use oihan::arena::{Entrant, Fault, Game, Plan, Results, Roster, Tournament};
use oihan::backgammon::{Match, Position};
use oihan::baso::Record;
use oihan::{Stop, export};

fn play<G: Game>(game: G, players: Vec<Entrant<G>>, games: u64) -> Results {
    let tournament = Tournament::new(game, players, Plan::games(games)).unwrap();
    let mut results = tournament.results();
    tournament.run(&mut results, &Stop::new(), |_| {}).unwrap();
    results
}

/// Doubles and beavers whenever it can.
fn reckless() -> Entrant<Backgammon> {
    let act = |position: &Position| {
        Ok(match position.dice() {
            Some(dice) => Action::Play(position.board().legal_plays(dice)[0]),
            None if position.may_beaver() => Action::Beaver,
            None if position.offer().is_some() => Action::Take,
            None => Action::Double,
        })
    };
    Entrant::new("reckless", move || Ok(act))
}

fn against_the_engine(options: &MatchOptions, player: Entrant<Backgammon>, games: u64) -> Results {
    let game = options.game().unwrap();
    let engine = game.entrant("oihan:plies=0,name=engine").unwrap();
    play(game, vec![engine, player], games)
}

#[test]
fn games_of_baso_xake_keep_their_players_and_results() {
    let mut game = BasoXake::default();
    game.adjudication.max_plies = Some(150);
    let players = game.entrants(&["oihan:depth=1", "random", "random:name=é"]);
    let results = play(game, players.unwrap(), 2);

    let folder = tempfile::tempdir().unwrap();
    let paths = export::save(&results, folder.path().join("games.txt")).unwrap();
    let records = Record::load(&paths[0]).unwrap();

    assert_eq!(records.len(), 6);
    for (record, game) in records.iter().zip(results.games()) {
        let black = results.players()[game.players[1]].as_str();
        let result = ["0-1", "1/2-1/2", "1-0"][(2.0 * game.verdict.score) as usize];

        assert_eq!(record.tag("Black"), Some(black));
        assert_eq!(record.result(), result);
        assert_eq!(Some(record.board.transcript()), game.verdict.transcript);
    }
}

#[test]
fn money_games_make_one_session_with_the_same_points() {
    const GAMES: u64 = 12;

    let mut options = MatchOptions::default();
    options.beavers = true;
    let results = against_the_engine(&options, reckless(), GAMES);

    // The total is a whole number, but the mean has a rounding error.
    let points_a_game = results.matchups()[0].points.unwrap().mean;
    let points = (GAMES as f64 * points_a_game).round();

    let folder = tempfile::tempdir().unwrap();
    for name in ["session.mat", "session.sgf"] {
        let paths = export::save(&results, folder.path().join(name)).unwrap();
        let session = Match::load(&paths[0]).unwrap();
        let [won, lost] = session.score().map(f64::from);

        assert_eq!(session.players, ["engine", "reckless"]);
        assert_eq!(session.warnings, [""; 0]);
        assert_eq!(won - lost, points);
    }
}

#[test]
fn each_match_gets_a_file_with_its_winner() {
    let broken = |_: &Position| Err(Fault::new("broken"));
    let mut options = MatchOptions::default();
    options.length = 5;

    for player in [reckless(), Entrant::new("broken", move || Ok(broken))] {
        let results = against_the_engine(&options, player, 4);
        let folder = tempfile::tempdir().unwrap();
        let paths = export::save(&results, folder.path().join("match.mat")).unwrap();

        assert_eq!(paths[3], folder.path().join("match-4.mat"));
        for (path, game) in paths.iter().zip(results.games()) {
            let winner = Match::load(path).unwrap().winner();
            assert_eq!(winner.map(|player| player.index()), game.verdict.winner());
        }
    }
}

#[test]
fn games_without_moves_are_refused() {
    let mut game = Backgammon::default();
    game.transcripts = false;
    let results = play(game, vec![reckless(), reckless()], 2);

    let error = export::backgammon(&results).unwrap_err();
    assert_eq!(error.to_string(), "game 0: its moves were not kept");
}
