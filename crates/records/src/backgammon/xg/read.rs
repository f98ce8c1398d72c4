//! Replaying the entries of an XG file into a match.

use oihan_backgammon::{Board, Cube, Player, Position};

use super::analysis::{self, Reached, XgAnalysis, XgCube};
use super::archive::Archive;
use super::entry::{
    CheckerTurn, Comment, CubeTurn, ENTRY_BYTES, Entry, GameFooter, GameHeader, MatchHeader,
    Situation,
};
use super::rtf;
use crate::backgammon::agreement::{Agreement, starting_board_of};
use crate::backgammon::replay::add_line;
use crate::backgammon::{Action, Game, Match};
use crate::error::{Error, Fault};

/// The match length that stands for money play.
const UNLIMITED: i32 = 99_999;

const VARIATIONS: [&str; 4] = ["Backgammon", "Nackgammon", "Hypergammon", "Longgammon"];

pub fn read(file: &[u8]) -> Result<Match, Error> {
    read_archive(file).map_err(|why| {
        Error::InvalidRecord(format!("this eXtreme Gammon file cannot be read: {why}"))
    })
}

fn read_archive(file: &[u8]) -> Result<Match, Fault> {
    let archive = Archive::open(file)?;
    let entries = archive
        .member(".xg", "the match")?
        .ok_or("it holds no match")?;
    let comments = archive.member(".xgc", "the comments")?.unwrap_or_default();

    let ([first, rest @ ..], []) = entries.as_chunks::<ENTRY_BYTES>() else {
        return Err("its match is not made of whole entries".into());
    };
    let header = MatchHeader::parse(first)?;

    // An entry has two comments at most, so any further lines are of no use.
    let lines = comments.split(|&byte| byte == b'\n');
    let comments = Comments(lines.take(2 * (rest.len() + 1)).collect());

    let mut reader = Reader::new(&header, comments)?;
    for entry in rest {
        let added = Entry::parse(entry, &header).map_err(Fault::from);
        added
            .and_then(|entry| reader.add(entry))
            .map_err(|why| reader.at_this_turn(&why))?;
    }
    reader.end_game();

    if reader.awaits_set_up && reader.record.games.len() == 1 {
        return Err("its position does not say who is on roll".into());
    }
    Ok(reader.record)
}

/// The comments, each on one line of RTF.
struct Comments<'a>(Vec<&'a [u8]>);

impl Comments<'_> {
    /// Adds a comment to `text`. Each is given out once, so that a small file cannot fill the
    /// memory by pointing every turn at one long comment.
    fn move_into(&mut self, comment: Comment, text: &mut String) {
        if let Some(line) = comment.and_then(|index| self.0.get_mut(index)) {
            add_line(text, &rtf::plain_text(std::mem::take(line)));
        }
    }
}

struct Reader<'a> {
    record: Match,
    agreement: Agreement,
    comments: Comments<'a>,
    game: Option<Game>,
    automatic_doubles: u32,
    /// Whether the game starts from a set position, and no turn has yet said whose it is.
    awaits_set_up: bool,
    /// The comment on a double that was not made, which goes to the roll after it.
    waiting_comment: String,
    /// The same for its analysis, with the position that it is of.
    waiting_cube: Option<(Position, XgCube)>,
}

impl<'a> Reader<'a> {
    fn new(header: &MatchHeader, mut comments: Comments<'a>) -> Result<Reader<'a>, Fault> {
        let length = match header.length {
            UNLIMITED => 0,
            length => {
                u16::try_from(length).map_err(|_| format!("{length} is not a match length"))?
            }
        };
        let variation = usize::try_from(header.variation)
            .ok()
            .and_then(|index| VARIATIONS.get(index));
        let start = starting_board_of(variation.unwrap_or(&"unknown"))?;

        let mut comment = String::new();
        for index in header.comments {
            comments.move_into(index, &mut comment);
        }

        let mut record = Match::new(header.players.clone(), length);
        record.tags = tags(header, comment);
        record.tag_rules(header.has_crawford_rule, start);

        let cube_limit = match header.most_doublings {
            doublings @ 1..15 => 1 << doublings,
            _ => Agreement::NO_CUBE_LIMIT,
        };
        let agreement = Agreement {
            start,
            is_crawford_game: false,
            jacoby: header.jacoby,
            beavers: header.beavers,
            cube_limit,
        };

        Ok(Reader {
            record,
            agreement,
            comments,
            game: None,
            automatic_doubles: 0,
            awaits_set_up: false,
            waiting_comment: String::new(),
            waiting_cube: None,
        })
    }

    fn at_this_turn(&self, why: &Fault) -> String {
        let game = self.record.games.len() + 1;
        let turn = self.game.as_ref().map_or(0, |game| game.turns.len()) + 1;
        format!("game {game}, turn {turn}: {why}")
    }

    fn game(&mut self) -> Result<&mut Game, Fault> {
        Ok(self.game.as_mut().ok_or("the game has no header")?)
    }

    fn add(&mut self, entry: Entry) -> Result<(), Fault> {
        match entry {
            Entry::GameHeader(header) => self.start_game(&header),
            Entry::Cube(turn) => self.add_cube(&turn),
            Entry::Checkers(turn) => self.add_checkers(turn),
            Entry::GameFooter(footer) => self.settle(&footer),
            Entry::Unneeded => Ok(()),
        }
    }

    fn start_game(&mut self, header: &GameHeader) -> Result<(), Fault> {
        self.end_game();

        let [Ok(first), Ok(second)] = header.score.map(u32::try_from) else {
            return Err("a score is negative".into());
        };
        self.agreement.is_crawford_game = header.is_crawford_game;
        self.automatic_doubles = header.automatic_doubles.try_into().unwrap_or(0);
        self.awaits_set_up = header
            .board
            .is_some_and(|board| board != self.agreement.start);

        let mut game = self.record.start_game([first, second], &self.agreement)?;
        for comment in header.comments {
            self.comments.move_into(comment, &mut game.comment);
        }
        self.game = Some(game);
        Ok(())
    }

    fn end_game(&mut self) {
        if let Some(mut game) = self.game.take() {
            game.add_comment(&std::mem::take(&mut self.waiting_comment));
            self.record.add(game);
        }
    }

    /// Brings the game to the position that an entry gives, which is where it already is unless the
    /// position was set up or edited. It returns who is on roll.
    fn arrive_at(&mut self, situation: &Situation) -> Result<Player, Fault> {
        let player = situation.player.ok_or("the turn is neither player's")?;
        let board = Board::from_counts(situation.counts)?;

        let doublings = situation
            .cube
            .unsigned_abs()
            .saturating_add(self.automatic_doubles);
        let owner = match situation.cube {
            0 => None,
            1.. => Some(Player::Zero),
            ..0 => Some(Player::One),
        };
        let cube = Cube::new(2u32.saturating_pow(doublings), owner)?;

        let game = self.game()?;
        if game.position.offer().is_some() {
            return Err("the double has not been answered".into());
        }
        if game
            .unplayed_roll()
            .is_some_and(|roll| roll.player != player)
        {
            game.play_roll_to(board)?;
        }
        game.set_up(board, cube, player)?;

        self.awaits_set_up = false;
        Ok(player)
    }

    fn add_cube(&mut self, turn: &CubeTurn) -> Result<(), Fault> {
        self.comments
            .move_into(turn.comment, &mut self.waiting_comment);
        if self.game()?.winner.is_some() {
            return Ok(());
        }

        let player = self.arrive_at(&turn.before)?;
        if !turn.is_doubled {
            self.waiting_cube = Some(self.game()?.position).zip(turn.analysis.clone());
            return Ok(());
        }
        self.game()?.push_cube(player, Action::Double, 0)?;
        self.place_comment()?;

        let double = self.game()?.turns.len() - 1;
        self.add_answers(player, turn.answers)?;
        for made in self.game()?.turns[double..].iter_mut().take(2) {
            made.xg.cube.clone_from(&turn.analysis);
        }
        Ok(())
    }

    fn add_answers(&mut self, doubler: Player, answers: [i32; 3]) -> Result<(), Fault> {
        let mut player = doubler;
        for answer in answers {
            player = player.other();
            match answer {
                0 => return Ok(self.game()?.push_cube(player, Action::Pass, 0)?),
                1 => return Ok(self.game()?.push_cube(player, Action::Take, 0)?),
                2 => self.game()?.push_cube(player, Action::Beaver, 0)?,
                _ => break,
            }
        }
        Ok(())
    }

    fn add_checkers(&mut self, turn: CheckerTurn) -> Result<(), Fault> {
        self.comments
            .move_into(turn.comment, &mut self.waiting_comment);
        let game = self.game()?;
        let may_roll = game.winner.is_none() && game.position.offer().is_none();

        match (turn.dice, turn.result) {
            (Some(dice), Some(result)) => {
                let player = self.arrive_at(&turn.before)?;
                self.game()?
                    .push_reaching(player, dice, result.flipped(), 0)?;
                self.place_analysis(turn.candidates)?;
            }
            (Some(dice), None) if may_roll => {
                let player = self.arrive_at(&turn.before)?;
                self.game()?.push_roll(player, dice, 0)?;
                self.place_analysis(turn.candidates)?;
            }
            (None, Some(_)) => return Err("a play has no dice".into()),
            // The entry was made ready for a roll that never came.
            (_, None) => {}
        }
        self.place_comment()
    }

    /// Gives the last roll its analysis.
    fn place_analysis(&mut self, candidates: Vec<Reached>) -> Result<(), Fault> {
        let cube = self.waiting_cube.take();
        if let Some(turn) = self.game()?.turns.last_mut()
            && let Some(dice) = turn.position.dice()
        {
            let cube = cube.filter(|(position, _)| *position == turn.position.with_dice(None));
            turn.xg = XgAnalysis {
                plays: analysis::plays(turn.position.board(), dice, candidates),
                cube: cube.map(|(_, cube)| cube),
            };
        }
        Ok(())
    }

    fn place_comment(&mut self) -> Result<(), Fault> {
        let comment = std::mem::take(&mut self.waiting_comment);
        self.game()?.add_comment(&comment);
        Ok(())
    }

    fn settle(&mut self, footer: &GameFooter) -> Result<(), Fault> {
        let game = self.game()?;
        if let Some(winner) = footer.winner {
            if game.winner == Some(winner.other()) {
                return Err("the result contradicts the moves".into());
            }

            // The points leave out automatic doubles, and the score may stop at the match's length.
            let stated = u32::try_from(footer.points).unwrap_or(0);
            let score = u32::try_from(footer.score[winner.index()]).unwrap_or(0);
            let gained = score.saturating_sub(game.score_before[winner.index()]);
            game.settle(winner, stated.max(gained));
        }

        self.end_game();
        Ok(())
    }
}

/// The tags that XG would write in a match file, without the empty ones.
fn tags(header: &MatchHeader, comment: String) -> Vec<(String, String)> {
    let mut tags = vec![
        ("Site", header.site.clone()),
        ("Event", header.event.clone()),
        ("Round", header.round.clone()),
        ("Transcriber", header.transcriber.clone()),
        ("Comment", comment),
    ];
    if let Some(date) = header.date {
        let month = u8::from(date.month());
        tags.push((
            "EventDate",
            format!("{}.{month:02}.{:02}", date.year(), date.day()),
        ));
        tags.push((
            "EventTime",
            format!("{:02}.{:02}", date.hour(), date.minute()),
        ));
    }

    tags.retain(|(_, value)| !value.is_empty());
    tags.into_iter()
        .map(|(name, value)| (name.into(), value))
        .collect()
}
