//! Telling the files that hold hours of work, so that a slip in a name does not replace one.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;

/// An archive starts with this, and then two letters for its kind.
const ARCHIVE: &[u8] = b"OIHAN-";
const RESULTS: &[u8] = br#"{"format":"oihan-results""#;

#[derive(PartialEq)]
enum Kind {
    Archive([u8; 2]),
    Results,
    Other,
}

impl Kind {
    fn of(mut file: &File) -> io::Result<Kind> {
        let mut start = Vec::new();
        file.rewind()?;
        file.take(RESULTS.len() as u64).read_to_end(&mut start)?;

        Ok(match start.strip_prefix(ARCHIVE) {
            Some(&[first, second, ..]) => Kind::Archive([first, second]),
            _ if start == RESULTS => Kind::Results,
            _ => Kind::Other,
        })
    }
}

/// Fails if `target` is an archive or a results file, and `new` is not of the same kind.
pub(crate) fn refuse_other_kind(target: &Path, new: &File) -> io::Result<()> {
    let old = match File::open(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        opened => Kind::of(&opened?)?,
    };
    let work = match old {
        Kind::Archive(_) => "weights, a rollout, a checkpoint or a table",
        Kind::Results => "the results of a match",
        Kind::Other => return Ok(()),
    };

    if Kind::of(new)? != old {
        let why = format!("the output would replace {work}; choose another name");
        return Err(io::Error::new(ErrorKind::AlreadyExists, why));
    }
    Ok(())
}
