//! Continuing a file that has more in it than oihan understands.

use std::fs;
use std::path::PathBuf;

use oihan_backgammon::{Action, Player, Win};
use oihan_records::backgammon::Match;
use oihan_records::{Error, Record, RecordFile};
use tempfile::TempDir;

use crate::{CLUB, outline, read, xg_file};

const ANALYSED: &str = "(;FF[4]GM[6]CA[ISO-8859-2]AP[GNU Backgammon]MI[length:5]PW[Micha³]PB[Bob]\r
;W[31hefe]A[0][hefe E ver 3 0.55 0.17]LU[0.16]\r
(;B[42qusu]C[Fine.];PL[W]DI[65])\r
(;B[42aeln]C[A side line.]))\r
";

struct Resumed {
    _folder: TempDir,
    path: PathBuf,
    file: RecordFile,
    record: Match,
}

impl Resumed {
    fn from(bytes: &[u8]) -> Resumed {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("match");
        fs::write(&path, bytes).unwrap();

        let file = RecordFile::open(&path).unwrap();
        let Some(Record::Backgammon(record)) = file.record().cloned() else {
            panic!("{file:?}");
        };
        Resumed {
            _folder: folder,
            path,
            file,
            record,
        }
    }

    fn save(&mut self) -> Result<(), Error> {
        self.file.save(&Record::Backgammon(self.record.clone()))
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }

    /// Plays on into a further game, and checks the file after each step.
    fn play_on(&mut self) {
        for _ in 0..2 {
            let game = self.record.games.last_mut().unwrap();
            let player = game.position.turn();
            let dice = game.position.dice().unwrap_or("65".parse().unwrap());
            let play = game.position.board().legal_plays(dice)[0];

            game.push(player, Action::Play(play)).unwrap();
            self.save_and_compare();

            let game = self.record.games.last_mut().unwrap();
            game.resign(Player::Zero, Win::Single).unwrap();
            self.record.games.push(self.record.next_game().unwrap());
            self.save_and_compare();
        }
    }

    fn save_and_compare(&mut self) {
        self.save().unwrap();
        let saved = Match::load(&self.path).unwrap();
        assert_eq!(outline(&saved), outline(&self.record));
    }
}

fn one_byte_each(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

#[test]
fn every_line_of_a_file_outlives_further_play() {
    let half_row = CLUB.replace("22: 13/11(2) 6/4(2)", "22:") + "; to be continued\n";

    for text in [ANALYSED, CLUB, &half_row] {
        let mut resumed = Resumed::from(&one_byte_each(text));
        resumed.record.players[1] = "oihan".into();
        resumed.save().unwrap();
        assert_eq!(resumed.bytes(), one_byte_each(text));

        resumed.play_on();
        let saved: String = resumed.bytes().into_iter().map(char::from).collect();
        let is_continued = |line: &&str| line.contains("65: 24/13") || line.contains("DI[65]");
        for line in text
            .split_inclusive('\n')
            .filter(|line| !is_continued(line))
        {
            assert!(
                saved.contains(line.trim_start_matches("(;")),
                "{line}\n{saved}"
            );
        }
    }
}

#[test]
fn moves_are_taken_back_only_where_nothing_is_lost() {
    let own = read(CLUB).to_sgf();
    for (bytes, is_allowed) in [
        (own.as_bytes(), true),
        (CLUB.as_bytes(), false),
        (&xg_file::sample().pack(), false),
    ] {
        let mut resumed = Resumed::from(bytes);
        resumed.record.games.pop();

        if is_allowed {
            resumed.save_and_compare();
        } else {
            assert!(matches!(resumed.save(), Err(Error::CannotWrite(_))));
            assert_eq!(resumed.bytes(), bytes);
        }
    }
}

#[test]
fn a_file_has_one_writer_at_a_time() {
    let mut resumed = Resumed::from(CLUB.as_bytes());
    resumed.play_on();

    for second in [
        RecordFile::open(&resumed.path),
        RecordFile::create(&resumed.path),
    ] {
        assert!(second.unwrap_err().to_string().contains("in use"));
    }

    fs::write(&resumed.path, "edited meanwhile").unwrap();
    resumed.record.games.pop();
    assert!(matches!(resumed.save(), Err(Error::CannotWrite(_))));
    assert_eq!(resumed.bytes(), b"edited meanwhile");
}
