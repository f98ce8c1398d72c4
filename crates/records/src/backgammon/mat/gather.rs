//! Sorting the lines of a match file into its header and its games.

use oihan_backgammon::{Cube, Player};
use oihan_files::{is_blank, numbered_lines, quoted, trimmed};

use super::CUBE_LIMIT_TAG;
use super::entry::Entry;
use super::line::{Line, ScoreLine, rule_named};
use super::row::{self, Cell, Column};
use super::set_position::SetPosition;
use crate::Error;
use crate::backgammon::Match;
use crate::backgammon::agreement::{VARIATION_TAG, parse_switch, starting_board_of};
use crate::tags::{self, Tag};

/// A game as the file has it.
pub struct Written<'a> {
    /// The score line, or the heading if there is none.
    pub line: usize,
    /// Indexed by [`Player::index`].
    pub score: Option<[u32; 2]>,
    /// Who has the left column. Some sites put whoever starts a game there.
    pub left: Player,
    pub items: Vec<Item<'a>>,
    pub has_wins_line: bool,
    /// Some row starts with several blanks.
    has_indents: bool,
    /// Some row has several blanks between two words.
    has_gaps: bool,
}

pub struct Item<'a> {
    pub line: usize,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Cell(Cell<'a>),
    Comment(&'a str),
    SetPosition(Box<SetPosition>),
}

impl<'a> Item<'a> {
    pub fn cell(&self) -> Option<&Cell<'a>> {
        match &self.content {
            Content::Cell(cell) => Some(cell),
            _ => None,
        }
    }
}

impl<'a> Written<'a> {
    /// A cell's column, unless it may be on the left only because the blanks before it were lost,
    /// as they are on a web page.
    pub fn sure_column(&self, cell: &Cell) -> Option<Column> {
        let has_its_blanks = self.has_indents || (self.has_gaps && !cell.starts_line);
        cell.column
            .filter(|&column| column == Column::Right || has_its_blanks)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.items
            .iter()
            .filter_map(Item::cell)
            .map(|cell| &cell.entry)
    }
}

/// A match with its header filled in, and its games still to be replayed.
pub struct Gathered<'a> {
    pub record: Match,
    pub games: Vec<Written<'a>>,
    /// The few tags that are rules. They are among the record's tags too.
    pub rules: Vec<Tag>,
    has_length: bool,
    /// The last line of prose before any game, with its number.
    prose: Option<(usize, &'a str)>,
    /// It is one game with no heading and no score, as in a `.gam` file.
    is_lone_game: bool,
    /// A position that was set up before its game's heading.
    early_position: Option<Item<'a>>,
}

pub fn gather(text: &str) -> Result<Gathered<'_>, Error> {
    let mut gathered = Gathered {
        record: Match::new(Default::default(), 0),
        games: Vec::new(),
        rules: Vec::new(),
        has_length: false,
        prose: None,
        is_lone_game: false,
        early_position: None,
    };

    let margin = margin_of(text);
    let mut last_line = 1;
    for (number, line) in numbered_lines(text) {
        gathered
            .add(number, line.get(margin..).unwrap_or_default())
            .map_err(|why| Error::at(number, why))?;
        last_line = number;
    }

    if let Some(unused) = &gathered.early_position {
        let what = "no game follows this set position";
        gathered.record.warn(unused.line, what);
    }
    if gathered.is_lone_game {
        let what = "the game has no score and no match length, so it is read as money play";
        gathered.record.warn(gathered.games[0].line, what);
    } else if !gathered.has_length {
        let Some(first) = gathered.games.first() else {
            return Err(Error::at(last_line, why_not_a_match(text)));
        };

        let what = "no line such as `7 point match` comes before this";
        let mut entries = gathered.games.iter().flat_map(Written::entries);
        if entries.any(|entry| matches!(entry, Entry::Wins(amount) if amount.is_match)) {
            let why = format!("{what}, though a game wins the match; add one");
            return Err(Error::at(first.line, why));
        }
        let what = format!("{what}, so it is read as money play");
        gathered.record.warn(first.line, what);
    }
    Ok(gathered)
}

/// The spaces that every line starts with, as when a match is set in a letter or a post.
fn margin_of(text: &str) -> usize {
    let lines = numbered_lines(text).map(|(_, line)| line);
    lines
        .filter(|line| !trimmed(line).is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min()
        .unwrap_or(0)
}

fn why_not_a_match(text: &str) -> String {
    let why = "this is neither a match file nor SGF: it has no `7 point match` or `Game 1` line";
    if trimmed(text).is_empty() {
        format!("{why}; it is empty")
    } else if text.contains('\0') {
        format!("{why}; it is binary, or UTF-16 without a byte-order mark")
    } else {
        why.into()
    }
}

impl<'a> Gathered<'a> {
    fn add(&mut self, number: usize, text: &'a str) -> Result<(), String> {
        // Just after a game's heading, a name could look like anything.
        let expects_score = self.games.last().is_some_and(|game| game.score.is_none());
        if expects_score && let Some(score_line) = ScoreLine::parse(text) {
            self.add_score(number, &score_line);
            return Ok(());
        }

        match Line::classify(text)? {
            Line::Blank => {}
            Line::Tags(found, text) => self.add_tags(number, found, text)?,
            Line::Comment(comment) => self.add_item(number, Content::Comment(comment)),
            Line::SetPosition(position) => self.add_position(number, position),
            Line::Length(length) => self.set_length(length)?,
            Line::NewGame => self.start_game(number),
            Line::Row | Line::Other if expects_score => {
                return Err("expected the names and the score, as in `Ann : 0   Bob : 0`".into());
            }
            Line::Row => self.add_row(number, text)?,
            Line::Other => self.pass_over(number, text)?,
        }
        Ok(())
    }

    fn add_item(&mut self, line: usize, content: Content<'a>) {
        if let Some(game) = self.games.last_mut() {
            game.items.push(Item { line, content });
        }
    }

    fn set_length(&mut self, length: u16) -> Result<(), String> {
        if !self.games.is_empty() {
            return Err("a second match starts here; give each match a file of its own".into());
        }
        self.record.length = length;
        self.has_length = true;
        Ok(())
    }

    fn start_game(&mut self, line: usize) {
        self.games.push(Written {
            line,
            score: None,
            left: Player::Zero,
            items: self.early_position.take().into_iter().collect(),
            has_wins_line: false,
            has_indents: false,
            has_gaps: false,
        });
    }

    /// Starts a game, if the line before its moves has two names.
    fn start_lone_game(&mut self) {
        if let Some((line, text)) = self.prose
            && let Some((left, right)) = trimmed(text).split_once("  ")
        {
            self.is_lone_game = true;
            self.start_game(line);
            self.add_score(
                line,
                &ScoreLine {
                    names: [left, right].map(trimmed),
                    score: [0; 2],
                },
            );
        }
    }

    fn add_score(&mut self, line: usize, score_line: &ScoreLine) {
        let ScoreLine { names, mut score } = *score_line;
        if self.games.len() == 1 {
            self.record.players = names.map(Into::into);
        }

        let [zero, one] = &self.record.players;
        let mut left = Player::Zero;
        if names == [zero, one] {
            // The players are where they were.
        } else if names == [one, zero] {
            left = Player::One;
            score.reverse();
        } else {
            self.record
                .warn(line, "these are not the first game's players");
        }

        if let Some(game) = self.games.last_mut() {
            game.line = line;
            game.score = Some(score);
            game.left = left;
        }
    }

    fn add_position(&mut self, line: usize, position: SetPosition) {
        let content = Content::SetPosition(Box::new(position));
        if self.games.last().is_none_or(|game| game.has_wins_line) {
            self.early_position = Some(Item { line, content });
        } else {
            self.add_item(line, content);
        }
    }

    fn add_row(&mut self, line: usize, text: &'a str) -> Result<(), String> {
        let cells = row::parse(text);
        let has_moves = cells
            .as_ref()
            .is_ok_and(|cells| cells.iter().any(is_checker_play));
        if has_moves && self.games.is_empty() && !self.has_length {
            self.start_lone_game();
        }

        let Some(game) = self.games.last_mut() else {
            // Before the first game this is probably prose, unless it really has moves.
            return if has_moves {
                Err("these moves have no `Game 1` line before them".into())
            } else {
                Ok(())
            };
        };

        game.has_indents |= text.chars().take(2).all(is_blank);
        game.has_gaps |= trimmed(text).split(is_blank).any(str::is_empty);
        for cell in cells? {
            game.has_wins_line |= matches!(cell.entry, Entry::Wins(_));
            let content = Content::Cell(cell);
            game.items.push(Item { line, content });
        }
        Ok(())
    }

    /// Prose may come before the games or after a result, but not among the moves.
    fn pass_over(&mut self, line: usize, prose: &'a str) -> Result<(), String> {
        let text = quoted(trimmed(prose));
        match self.games.last() {
            None => self.prose = Some((line, prose)),
            Some(game) if game.has_wins_line => {
                self.record
                    .warn(line, format!("{text} is not part of a game"));
            }
            Some(_) => return Err(format!("{text} is not a row of moves")),
        }
        Ok(())
    }

    fn add_tags(&mut self, line: usize, found: Vec<Tag>, text: &'a str) -> Result<(), String> {
        let mut is_comment = false;
        for (name, value) in found {
            if let Some(rule) = rule_named(&name) {
                self.add_rule(line, rule.into(), value)?;
            } else if self.games.is_empty() {
                self.record.tags.push((name, value));
            } else {
                is_comment = true;
            }
        }

        if is_comment {
            self.add_item(line, Content::Comment(text));
        }
        Ok(())
    }

    /// A rule holds for the whole match, wherever its tag stands.
    fn add_rule(&mut self, line: usize, name: String, value: String) -> Result<(), String> {
        let is_understood = if name == VARIATION_TAG {
            starting_board_of(&value)?;
            true
        } else if name == CUBE_LIMIT_TAG {
            parse_cube_limit(&value).is_some()
        } else {
            parse_switch(&value).is_some()
        };
        if !is_understood {
            let what = format!("{name} cannot be {}, so the tag is ignored", quoted(&value));
            self.record.warn(line, what);
            return Ok(());
        }

        match tags::find(&self.rules, &name) {
            None => {
                self.rules.push((name.clone(), value.clone()));
                self.record.tags.push((name, value));
            }
            Some(earlier) if earlier.eq_ignore_ascii_case(&value) => {}
            Some(earlier) => {
                return Err(format!(
                    "{name} was {} earlier; give each match a file of its own",
                    quoted(earlier)
                ));
            }
        }
        Ok(())
    }
}

fn is_checker_play(cell: &Cell) -> bool {
    matches!(cell.entry, Entry::Roll { play, .. } if play.contains('/'))
}

pub fn parse_cube_limit(value: &str) -> Option<u32> {
    let limit = value.trim().parse().ok()?;
    Cube::new(limit, None).ok().map(Cube::value)
}
