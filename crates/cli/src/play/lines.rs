//! The plain interface, for pipes and screen readers: a diagram, a prompt, and a line of input.

use std::io::{self, IsTerminal};

use oihan::any::Terminal;

use super::session::Session;
use crate::Result;
use crate::output::{reader_has_gone, say};

pub fn play(session: &mut Session) -> Result {
    let mut input = (io::stdin().lock(), io::sink());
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

        let Some(entry) = input.ask()? else {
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
