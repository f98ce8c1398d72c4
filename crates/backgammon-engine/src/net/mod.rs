//! The three networks: contact, race, and the small screen that shortlists plays for them.

mod features;
pub mod inputs;
pub mod outputs;
pub mod screen;
mod shots;
pub mod value;

use oihan_nn::Mlp;
use oihan_nn::archive::{Archive, FileError, Kind};

use inputs::{BOARD_INPUTS, INPUTS};
use screen::{SCREEN_WIDTH, Screen};
use value::ValueNet;

/// The networks, ready to run.
pub struct Networks {
    pub(crate) contact: ValueNet,
    pub(crate) race: ValueNet,
    pub(crate) screen: Screen,
    screen_source: Mlp,
}

impl Networks {
    /// The weights file. Its version also covers the meaning of the inputs.
    pub const FILE: Kind = Kind {
        magic: *b"OIHAN-BG",
        version: 1,
        name: "backgammon weights",
        max_bytes: 64 << 20,
    };

    /// Prepares networks that take the integer inputs as they are.
    pub fn new(contact: Mlp, race: Mlp, screen: Mlp) -> Networks {
        let (contact, race) = (ValueNet::new(contact), ValueNet::new(race));
        Networks {
            contact,
            race,
            screen: Screen::new(&screen),
            screen_source: screen,
        }
    }

    /// Reads the bytes of a weights file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Networks, FileError> {
        let archive = Archive::from_bytes(bytes, &Networks::FILE)?;
        let screen = Mlp::read(&archive, "screen", BOARD_INPUTS)?;
        if screen.layers.len() != 2 || screen.layers[0].width != SCREEN_WIDTH {
            return Err(FileError::Contents(format!(
                "the screen network needs one hidden layer of {SCREEN_WIDTH}"
            )));
        }
        Ok(Networks::new(
            Mlp::read(&archive, "contact", INPUTS)?,
            Mlp::read(&archive, "race", INPUTS)?,
            screen,
        ))
    }

    /// The bytes of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut archive = Archive::default();
        self.contact.mlp().write(&mut archive, "contact");
        self.race.mlp().write(&mut archive, "race");
        self.screen_source.write(&mut archive, "screen");
        archive.to_bytes(&Networks::FILE)
    }
}
