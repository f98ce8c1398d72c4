//! The plain interface, for pipes and screen readers: a diagram, a prompt, and a line of input.

use std::io::{self, BufRead, IsTerminal, Read};

use super::session::Session;
use crate::Result;
use crate::output::{reader_has_gone, say};

/// Far more bytes than any entry has. The rest of a longer line is dropped.
const MAX_ENTRY: u64 = 1024;

pub fn play(session: &mut Session) -> Result {
    let mut input = io::stdin().lock();
    let mut last_diagram = String::new();

    while !session.has_quit {
        while session.advance()? {}
        print_messages(session)?;

        let diagram = session.game.diagram();
        if diagram != last_diagram {
            say(format!("\n{diagram}\n"))?;
            last_diagram = diagram;
        }

        let mut prompt = session.game.prompt();
        if session.take_bell() && io::stdout().is_terminal() {
            prompt.push('\x07');
        }
        say(prompt)?;
        if reader_has_gone() {
            break;
        }

        let Some(entry) = read_entry(&mut input)? else {
            session.run_on()?;
            break;
        };
        session.submit(&entry);
    }

    print_messages(session)
}

fn print_messages(session: &mut Session) -> Result {
    for message in session.log.messages.drain(..) {
        say(message.text)?;
    }
    Ok(())
}

/// The next line, or `None` at the end of the input.
fn read_entry(input: &mut impl BufRead) -> Result<Option<String>> {
    let mut line = Vec::new();
    let length = input.take(MAX_ENTRY).read_until(b'\n', &mut line)?;
    if length == 0 {
        return Ok(None);
    }

    if length as u64 == MAX_ENTRY && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&line).into_owned()))
}
