//! Reading the rows of a suite, as a program writes them or a spreadsheet saves them.

use oihan_backgammon::{Board, Dice, Play, Position};
use oihan_files::{decode, numbered_lines, quoted, trimmed};

/// Far beyond any equity, even at a lopsided match score. A larger number has lost its decimal
/// mark.
const MAX_EQUITY: f64 = 100.0;

/// No game without the cube is worth more than a backgammon.
const MAX_CUBELESS_EQUITY: f64 = 3.0;

const FORMS: &str = "a row has an ID and then an equity, three cube equities, or dice and \
                     resultID=loss entries";

/// A position with its right answer.
pub struct Row {
    pub line: usize,
    pub position: Position,
    pub answer: Answer,
}

impl Row {
    pub fn is_estimate(&self) -> bool {
        matches!(self.answer, Answer::Equity(_))
    }
}

pub enum Answer {
    Plays {
        listed: Vec<ListedPlay>,
        /// Whether every legal play is listed.
        is_complete: bool,
    },
    Cube(CubeEquities),
    /// The cubeless equity of the player on roll.
    Equity(f64),
}

pub struct ListedPlay {
    pub play: Play,
    pub result: Board,
    pub loss: f64,
}

/// For the player on roll.
pub struct CubeEquities {
    pub no_double: f64,
    pub double_take: f64,
    pub double_pass: f64,
}

/// What is wrong with a row.
#[derive(Debug, thiserror::Error)]
enum RowError {
    #[error(transparent)]
    Rules(#[from] oihan_backgammon::Error),
    #[error("{FORMS}")]
    Form,
    #[error("{} is not an equity", quoted(.0))]
    Number(String),
    #[error("{} is not resultID=loss", quoted(.0))]
    Entry(String),
    #[error("no legal play reaches {}", quoted(.0))]
    Unreachable(String),
    #[error("the play {0} is listed twice, with different losses")]
    Contradiction(Play),
    #[error("commas part both the columns and the decimals; part the columns with tabs instead")]
    AmbiguousCommas,
    #[error("a lone equity is for money play, and this position is in a match")]
    EquityInMatch,
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Row>, String> {
    let text = decode(bytes);
    let lines = numbered_lines(&text)
        .map(|(number, line)| (number, words_of(line)))
        .filter(|(_, words)| words.first().is_some_and(|word| !word.starts_with('#')))
        .skip_while(|(_, words)| is_heading(words));

    let rows: Vec<Row> = lines
        .map(|(line, words)| parse_row(line, &words).map_err(|why| format!("line {line}: {why}")))
        .collect::<Result<_, _>>()?;

    let Some(first) = rows.first() else {
        return Err("it has no positions".into());
    };

    // An error of estimation and a loss by a decision have no meaningful mean.
    let is_odd_one_out = |row: &&Row| row.is_estimate() != first.is_estimate();
    if let Some(Row { line, .. }) = rows.iter().find(is_odd_one_out) {
        return Err(format!(
            "line {line}: lone equities and decisions cannot share a suite"
        ));
    }
    Ok(rows)
}

/// Every row has digits, so a line without them loses nothing by being skipped.
fn is_heading(words: &[&str]) -> bool {
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    !words.iter().any(has_digit) && words[0].parse::<Position>().is_err()
}

/// The columns of a line. A comma parts two columns, unless it is the decimal mark of a number that
/// something else sets apart.
fn words_of(line: &str) -> Vec<&str> {
    let parts_columns = |c: char| c.is_whitespace() || c == '"' || c == ';';
    let mut words = Vec::new();

    for chunk in trimmed(line).split(parts_columns) {
        let chunk = chunk.trim_matches(',');
        if has_decimal_comma(chunk) {
            words.push(chunk);
        } else {
            words.extend(chunk.split(',').filter(|word| !word.is_empty()));
        }
    }
    words
}

fn has_decimal_comma(chunk: &str) -> bool {
    let value = chunk.split_once('=').map_or(chunk, |(_, value)| value);
    let is_one_entry = chunk.matches(',').count() == 1;
    is_one_entry && value.contains(',') && as_number(value).is_some()
}

fn as_number(text: &str) -> Option<f64> {
    text.replace(',', ".").replace('−', "-").parse().ok()
}

fn equity(text: &str) -> Result<f64, RowError> {
    as_number(text)
        .filter(|number| number.abs() <= MAX_EQUITY)
        .ok_or_else(|| RowError::Number(text.into()))
}

fn parse_row(line: usize, words: &[&str]) -> Result<Row, RowError> {
    let (id, columns) = words.split_first().ok_or(RowError::Form)?;
    let mut position = id.parse::<Position>()?.with_dice(None);

    let numbers = columns.iter().map_while(|word| as_number(word)).count();
    let answer = match columns {
        [dice, entries @ ..] if entries.first().is_some_and(|entry| entry.contains('=')) => {
            let dice = dice.parse()?;
            position = position.with_dice(Some(dice));
            parse_plays(position.board(), dice, entries)?
        }
        [value] => parse_equity(&position, value)?,
        _ if numbers >= 3 => parse_cube(&position, &columns[..numbers])?,
        _ => return Err(RowError::Form),
    };

    Ok(Row {
        line,
        position,
        answer,
    })
}

fn parse_plays(board: &Board, dice: Dice, entries: &[&str]) -> Result<Answer, RowError> {
    let mut legal = board.plays_with_results(dice);
    if legal.is_empty() {
        legal.push((Play::pass(dice), board.flipped()));
    }

    let mut listed: Vec<ListedPlay> = Vec::new();
    for entry in entries {
        let play = parse_entry(entry, &legal)?;
        match listed.iter().find(|earlier| earlier.result == play.result) {
            Some(earlier) if earlier.loss == play.loss => {}
            Some(_) => return Err(RowError::Contradiction(play.play)),
            None => listed.push(play),
        }
    }

    Ok(Answer::Plays {
        is_complete: listed.len() == legal.len(),
        listed,
    })
}

fn parse_entry(entry: &str, legal: &[(Play, Board)]) -> Result<ListedPlay, RowError> {
    let Some((id, loss)) = entry.rsplit_once('=') else {
        return Err(RowError::Entry(entry.into()));
    };

    let result = Board::from_position_id(id)?;
    let Some(&(play, _)) = legal.iter().find(|(_, reached)| *reached == result) else {
        return Err(RowError::Unreachable(id.into()));
    };

    Ok(ListedPlay {
        play,
        result,
        loss: equity(loss)?,
    })
}

fn parse_equity(position: &Position, value: &str) -> Result<Answer, RowError> {
    if position.stakes().match_length() > 0 {
        return Err(RowError::EquityInMatch);
    }

    // This also catches dice that have lost their plays.
    match equity(value)? {
        equity if equity.abs() <= MAX_CUBELESS_EQUITY => Ok(Answer::Equity(equity)),
        _ => Err(RowError::Number(value.into())),
    }
}

/// `numbers` has the three equities, and any further numbers that follow them.
fn parse_cube(position: &Position, numbers: &[&str]) -> Result<Answer, RowError> {
    // This fails unless the player on roll may double.
    position.with_double_offered()?;

    // `0,05,0,03,1,0` would otherwise be read as 0, 5 and 0.
    let is_whole = |word: &&str| !word.contains(['.', ',']);
    if numbers.len() > 3 && numbers.iter().all(is_whole) {
        return Err(RowError::AmbiguousCommas);
    }

    Ok(Answer::Cube(CubeEquities {
        no_double: equity(numbers[0])?,
        double_take: equity(numbers[1])?,
        double_pass: equity(numbers[2])?,
    }))
}
