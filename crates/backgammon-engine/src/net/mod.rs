//! The networks and their file. Each class of position has a value network, which gives the chances
//! of each outcome, and a small screen, which shortlists plays for it.

pub mod class;
mod features;
pub mod inputs;
pub mod outputs;
pub mod screen;
pub mod version_1;

use std::sync::Arc;

use oihan_nn::Mlp;
use oihan_nn::archive::{Archive, FileError, Kind};
use oihan_nn::integer::IntegerMlp;

use class::Class;
use inputs::{BOARD_INPUTS, INPUTS};
use screen::{SCREEN_WIDTH, Screen};
use version_1::rescale_version_1;

/// Hidden units move in steps of 1/512, and stop growing at 64, which trained ones stay below.
const ACTIVATION_BITS: u32 = 9;

/// The two networks of one class of position.
pub(crate) struct ClassNetworks {
    pub value: Arc<IntegerMlp>,
    pub screen: Arc<Screen>,
    /// What `screen` was built from, kept for writing.
    screen_source: IntegerMlp,
}

impl ClassNetworks {
    fn new(value: IntegerMlp, screen: IntegerMlp) -> ClassNetworks {
        ClassNetworks {
            value: value.into(),
            screen: Screen::new(&screen.to_floats()).into(),
            screen_source: screen,
        }
    }

    fn read(archive: &Archive, class: Class) -> Result<ClassNetworks, FileError> {
        let name = class.name();
        let value = IntegerMlp::read(archive, name, INPUTS)?;
        let screen = IntegerMlp::read(archive, &screen_name(class), BOARD_INPUTS)?;
        check_screen(&screen.sizes())?;
        Ok(ClassNetworks::new(value, screen))
    }

    fn quantise(trained: &Trained) -> ClassNetworks {
        let value = IntegerMlp::quantise(&trained.value, ACTIVATION_BITS);
        let screen = IntegerMlp::quantise(&trained.screen, ACTIVATION_BITS);
        ClassNetworks::new(value, screen)
    }

    /// Version 1 has floats: one value network for every class with contact, and one screen for all.
    fn convert_version_1(archive: &Archive, class: Class) -> Result<ClassNetworks, FileError> {
        let screen = Mlp::read(archive, "screen", BOARD_INPUTS)?;
        check_screen(&screen.sizes())?;

        let name = match class {
            Class::Race => "race",
            _ => "contact",
        };
        let mut value = Mlp::read(archive, name, INPUTS)?;
        rescale_version_1(&mut value, class);
        Ok(ClassNetworks::quantise(&Trained { value, screen }))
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
    pub(crate) by_class: Vec<ClassNetworks>,
}

impl Networks {
    /// The weights file. Its version also covers the meaning of the inputs and of the classes.
    pub const FILE: Kind = Kind {
        magic: *b"OIHAN-BG",
        version: 2,
        name: "backgammon weights",
        max_bytes: 64 << 20,
    };

    /// Rounds each class's `trained` networks to integers, which hold hidden units up to 64 and
    /// outputs up to 256.
    pub fn quantise(trained: impl Fn(Class) -> Trained) -> Networks {
        let classes = Class::ALL
            .iter()
            .map(|&class| ClassNetworks::quantise(&trained(class)));
        Networks {
            by_class: classes.collect(),
        }
    }

    /// One class's networks in floats, from which training can carry on.
    pub fn to_floats(&self, class: Class) -> Trained {
        let networks = &self.by_class[class as usize];
        Trained {
            value: networks.value.to_floats(),
            screen: networks.screen_source.to_floats(),
        }
    }

    /// Reads the bytes of a weights file of any version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Networks, FileError> {
        let archive = Archive::from_bytes(bytes, &Networks::FILE)?;
        let read = match archive.version() {
            1 => ClassNetworks::convert_version_1,
            _ => ClassNetworks::read,
        };

        let classes = Class::ALL.iter().map(|&class| read(&archive, class));
        Ok(Networks {
            by_class: classes.collect::<Result<_, _>>()?,
        })
    }

    /// The bytes of a weights file of the newest version.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut archive = Archive::default();
        for (&class, networks) in Class::ALL.iter().zip(&self.by_class) {
            networks.value.write(&mut archive, class.name());
            networks
                .screen_source
                .write(&mut archive, &screen_name(class));
        }
        archive.to_bytes(&Networks::FILE)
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
