//! The networks and their file. Each class of position has a value network, which gives the chances
//! of each outcome, and a small screen, which shortlists plays for it.

pub mod class;
mod features;
pub mod inputs;
pub mod network;
pub mod outputs;
pub mod screen;

use std::sync::Arc;

use oihan_nn::Mlp;
use oihan_nn::archive::{Archive, FileError, Kind};
use oihan_nn::float::round_first_layer;
use oihan_nn::integer::IntegerMlp;

use class::Class;
use inputs::{BOARD_INPUTS, INPUTS, VERSION_1_INPUTS};
use network::Network;
use screen::{SCREEN_WIDTH, Screen};

/// The two networks of one class of position.
#[derive(Clone)]
pub(crate) struct Expert {
    pub value: Network,
    pub screen: Arc<Screen>,
    /// What `screen` was built from, kept for writing.
    screen_source: Network,
}

impl Expert {
    fn new(value: Network, screen: Network) -> Expert {
        Expert {
            value,
            screen: Screen::new(&screen.to_floats()).into(),
            screen_source: screen,
        }
    }

    fn read(archive: &Archive, class: Class) -> Result<Expert, FileError> {
        let name = class.name();
        let value = IntegerMlp::read(archive, name, INPUTS)?;
        let screen = IntegerMlp::read(archive, &screen_name(class), BOARD_INPUTS)?;
        check_screen(&screen.sizes())?;

        Ok(Expert::new(
            Network::Integers(value.into()),
            Network::Integers(screen.into()),
        ))
    }
}

/// The two networks of one class in floats, as a trainer has them. They take the inputs unscaled.
#[derive(Clone, PartialEq, Debug)]
pub struct Trained {
    /// From [`INPUTS`] inputs to the log-odds of the six outcomes.
    pub value: Mlp,
    /// From [`BOARD_INPUTS`] inputs, through one layer of [`SCREEN_WIDTH`], to a score.
    pub screen: Mlp,
}

/// The networks of every class, ready to run.
///
/// ```
/// use oihan_backgammon_engine::Weights;
/// use oihan_backgammon_engine::networks::Networks;
///
/// // Take any weights file apart, and put it together again in the newest version.
/// let old = Networks::from_bytes(&Weights::default().to_bytes())?;
/// let new = Networks::quantise(|class| old.to_floats(class));
/// Weights::from_bytes(&new.to_bytes())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Networks {
    /// One for each of [`Class::ALL`].
    pub(crate) experts: Vec<Expert>,
    version: u32,
}

impl Networks {
    /// The weights file. Its version also covers the meaning of the inputs and of the classes.
    pub const FILE: Kind = Kind {
        magic: *b"OIHAN-BG",
        version: 2,
        name: "backgammon weights",
        max_bytes: 64 << 20,
    };

    /// The networks of version 1, which run in floats. One value network serves every class with
    /// contact, and one screen serves all.
    pub fn new(contact: Mlp, race: Mlp, screen: Mlp) -> Networks {
        let contact = Expert::new(version_1_value(contact), Network::Floats(screen.into()));
        let race = Expert {
            value: version_1_value(race),
            ..contact.clone()
        };

        let mut experts = vec![contact; Class::ALL.len()];
        experts[Class::Race as usize] = race;
        Networks {
            experts,
            version: 1,
        }
    }

    /// Rounds each class's `trained` networks to the integers of the newest version. These hold
    /// hidden units up to 64 and outputs up to 256, which version 1's networks often exceed.
    pub fn quantise(trained: impl Fn(Class) -> Trained) -> Networks {
        let mut experts = Vec::new();
        for &class in Class::ALL {
            let floats = trained(class);
            let value = Network::quantise(&floats.value);
            let screen = Network::quantise(&floats.screen);
            experts.push(Expert::new(value, screen));
        }

        Networks {
            experts,
            version: Networks::FILE.version,
        }
    }

    /// The version of the weights file that the networks belong to.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// One class's networks in floats, from which training can carry on.
    pub fn to_floats(&self, class: Class) -> Trained {
        let expert = self.expert(class);
        Trained {
            value: expert.value.to_floats(),
            screen: expert.screen_source.to_floats(),
        }
    }

    /// Reads the bytes of a weights file of any version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Networks, FileError> {
        let archive = Archive::from_bytes(bytes, &Networks::FILE)?;
        let version = archive.version();

        if version == 1 {
            let screen = Mlp::read(&archive, "screen", BOARD_INPUTS)?;
            check_screen(&screen.sizes())?;
            let contact = Mlp::read(&archive, "contact", INPUTS)?;
            let race = Mlp::read(&archive, "race", INPUTS)?;
            return Ok(Networks::new(contact, race, screen));
        }

        let mut experts = Vec::new();
        for &class in Class::ALL {
            experts.push(Expert::read(&archive, class)?);
        }
        Ok(Networks { experts, version })
    }

    /// The bytes of a weights file, in the version that the networks came in.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut archive = Archive::default();
        if self.version == 1 {
            let contact = self.expert(Class::Early);
            contact.value.write(&mut archive, "contact");
            contact.screen_source.write(&mut archive, "screen");
            self.expert(Class::Race).value.write(&mut archive, "race");
        } else {
            for (&class, expert) in Class::ALL.iter().zip(&self.experts) {
                expert.value.write(&mut archive, class.name());
                expert
                    .screen_source
                    .write(&mut archive, &screen_name(class));
            }
        }

        archive.to_bytes(&Kind {
            version: self.version,
            ..Networks::FILE
        })
    }

    fn expert(&self, class: Class) -> &Expert {
        &self.experts[class as usize]
    }
}

fn screen_name(class: Class) -> String {
    format!("{}.screen", class.name())
}

fn check_screen(sizes: &[usize]) -> Result<(), FileError> {
    match sizes {
        [_, SCREEN_WIDTH, _] => Ok(()),
        _ => Err(FileError::Contents(format!(
            "the screen network needs one hidden layer of {SCREEN_WIDTH}"
        ))),
    }
}

fn version_1_value(mut network: Mlp) -> Network {
    network.layers[0].ignore_inputs_from(VERSION_1_INPUTS);
    round_first_layer(&mut network);
    Network::Floats(network.into())
}
