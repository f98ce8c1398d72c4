//! What learning gives, and its file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use oihan_files::{at, printable, write_atomically};
use oihan_nn::Layer;
use oihan_nn::archive::{Archive, FileError, Kind};
use oihan_nn::gated::{self, Views};
use oihan_search::any::AnyGame;
use oihan_search::{FeatureSet, Features};

use crate::curve::{self, Checkpoint};
use crate::runner;
use crate::value::{COUNTS, Encoding, Scale, ValueFunction, Vocabulary};
use crate::{Error, Evaluator, Learnable};

pub(crate) const FILE: Kind = Kind {
    magic: *b"OIHAN-MD",
    version: 1,
    name: "models",
    max_bytes: 256 << 20,
};

/// A game's evaluation, as [`learn`](crate::learn) gives it. Cloning one is cheap.
///
/// ```
#[doc = include_str!("stones.md")]
/// use oihan_learn::{Model, Options, learn};
///
/// let model = learn(&Stones, &30, &Options::default().games(3_000), |_| {})?;
/// let model = Model::from_bytes(&model.to_bytes())?;
///
/// assert_eq!(model.game(), "Stones");
/// assert!(model.evaluator(Stones)?.value(&12)? < -0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Model {
    pub(crate) game: Arc<str>,
    /// A hash of the features near the game's start.
    pub(crate) fingerprint: u64,
    pub(crate) function: Arc<ValueFunction>,
    /// The positions of self-play that it has learnt from.
    pub(crate) positions: u64,
    pub(crate) curve: Arc<[Checkpoint]>,
}

impl Model {
    /// Reads a model's file, of up to 256 MB.
    pub fn load(path: impl AsRef<Path>) -> Result<Model, Error> {
        Ok(oihan_files::load(
            path.as_ref(),
            FILE.max_bytes,
            Model::from_bytes,
        )?)
    }

    /// Reads the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Model, Error> {
        Ok(Model::read(&Archive::from_bytes(bytes, &FILE)?)?)
    }

    /// A model of a game with wins, draws and losses, from one hidden layer with ReLU that has a
    /// row for each feature, and is applied to the board and to its mirror image. Baso Xake's older
    /// weights are such.
    #[doc(hidden)]
    pub fn from_relu(
        game: &Learnable,
        layer: &Layer,
        outputs: &[f32],
        mirrored: &dyn Fn(usize) -> usize,
    ) -> Result<Model, Error> {
        let mut vocabulary = Vocabulary::default();
        let mut rows = vec![0.0; COUNTS * layer.width];
        for feature in 0..layer.inputs() {
            let has_weights = layer.row(feature).iter().any(|&weight| weight != 0.0);
            if has_weights || mirrored(feature) != feature {
                vocabulary.add(feature);
                rows.extend(layer.row(feature));
            }
        }
        rows.extend(layer.biases());

        let images = (0..layer.inputs()).filter_map(|it| vocabulary.input(mirrored(it)));
        let views = Views::new(vec![(0..COUNTS as u16).chain(images).collect()]);
        let layer = Layer {
            width: layer.width,
            matrix: rows.as_slice().into(),
        };
        let function = ValueFunction {
            network: gated::from_relu(&layer, outputs, views, &mut fastrand::Rng::with_seed(0)),
            encoding: Encoding {
                vocabulary,
                scale: Scale::Linear(1.0),
                turn_feature: None,
            },
        };
        Ok(Model::new(
            &game.0.name(),
            game.0.fingerprint()?,
            Arc::new(function),
        ))
    }

    /// The same as the first point of a curve, so that more learning must beat it to replace it.
    #[doc(hidden)]
    #[must_use]
    pub fn rated(self) -> Model {
        let curve = Arc::new([Checkpoint::first(0)]);
        Model { curve, ..self }
    }

    /// One with no history.
    pub(crate) fn new(game: &str, fingerprint: u64, function: Arc<ValueFunction>) -> Model {
        Model {
            game: game.into(),
            fingerprint,
            function,
            positions: 0,
            curve: Arc::new([]),
        }
    }

    /// Writes it to a file, replacing that in one step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        Ok(write_atomically(path, &self.to_bytes()).map_err(|error| at(error, path))?)
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.archive().to_bytes(&FILE)
    }

    /// The file's checksum, which tells one model from another.
    pub fn checksum(&self) -> u32 {
        u32::from_le_bytes(*self.to_bytes().last_chunk().expect("it ends the file"))
    }

    /// The [name](Features::name) of its game.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The games of self-play that it has learnt from.
    pub fn games(&self) -> u64 {
        self.latest_kept().games
    }

    /// The size of its network's first layer.
    pub fn width(&self) -> usize {
        self.function.network.width()
    }

    /// The ratings of its selves, the earliest first.
    pub fn curve(&self) -> &[Checkpoint] {
        &self.curve
    }

    /// Whether the last third of its games surely made it stronger.
    pub fn is_improving(&self) -> bool {
        curve::recent_gain(&self.curve).is_some_and(|(gain, margin)| gain > margin)
    }

    /// Its rating, and whether it is still improving, in words.
    pub fn standing(&self) -> String {
        let Some((gain, gain_margin)) = curve::recent_gain(&self.curve) else {
            return "not rated yet".into();
        };
        let Checkpoint { rating, margin, .. } = self.latest_kept();
        let verdict = match self.is_improving() {
            true => "still improving",
            false => "no clear gain",
        };
        format!("{rating:+.0} ± {margin:.0} Elo, lately {gain:+.0} ± {gain_margin:.0}: {verdict}")
    }

    /// Its curve as a picture.
    pub fn curve_svg(&self) -> String {
        curve::to_svg(&self.curve)
    }

    /// Its evaluator for `game`, unless it was learnt for another.
    pub fn evaluator<G: Features<Dice>, Dice>(
        &self,
        game: G,
    ) -> Result<Evaluator<G, Dice>, oihan_search::Error> {
        let game = game.with_features_named(&self.game);
        self.check_game(&game.name())?;
        Ok(Evaluator::new(game, Arc::clone(&self.function)))
    }

    /// The final score that the side to move can expect, where `describe` inserts the features of
    /// its position. Nothing checks that they are of this game.
    pub fn value_of(&self, describe: impl FnOnce(&mut FeatureSet)) -> f64 {
        runner::score_on_this_thread(&self.function, describe)
    }

    /// The same game with this model as its evaluation, for levels, review, play and the arena.
    /// Its drivers must be [`taking_models`](crate::taking_models), as those of the classics are.
    pub fn playing(&self, game: &AnyGame) -> Result<AnyGame, oihan_search::Error> {
        let drivers = game.drivers().with_model(self)?;
        Ok(AnyGame::from_parts(
            game.name(),
            game.start().clone(),
            drivers,
        ))
    }

    /// Fails if learning never met most of a position's `features`, as happens when a game's
    /// features or its size have changed.
    pub fn check_features(&self, features: &FeatureSet) -> Result<(), oihan_search::Error> {
        /// Any position may have a few rare ones.
        const FEW: usize = 4;

        let vocabulary = &self.function.encoding.vocabulary;
        let unknown = features.iter().filter(|&it| vocabulary.input(it).is_none());
        let [unknown, all] = [unknown.count(), features.iter().count()];
        if unknown > FEW && 2 * unknown > all {
            return Err(oihan_search::Error::InvalidOption(format!(
                "the model has never met {unknown} of the position's {all} features, so it was \
                 learnt for another game"
            )));
        }
        Ok(())
    }

    /// Fails unless it was learnt for the game of this `name`.
    pub fn check_game(&self, name: &str) -> Result<(), oihan_search::Error> {
        if name == self.game() {
            return Ok(());
        }
        let [own, other] = [self.game(), name].map(printable);
        let why = format!("the model was learnt for {own}, not {other}");
        Err(oihan_search::Error::InvalidOption(why))
    }

    pub(crate) fn latest_kept(&self) -> Checkpoint {
        let kept = self.curve.iter().rfind(|each| each.is_kept);
        kept.copied().unwrap_or_default()
    }

    pub(crate) fn archive(&self) -> Archive {
        let row = |it: &Checkpoint| [it.games as f64, it.rating, it.margin, it.is_kept.into()];

        let mut archive = Archive::default();
        archive.put("game", self.game.as_bytes());
        archive.put("fingerprint", &[self.fingerprint]);
        archive.put("positions", &[self.positions]);
        archive.put("curve", &Vec::from_iter(self.curve.iter().map(row)));
        self.function.write(&mut archive, "model");
        archive
    }

    pub(crate) fn read(archive: &Archive) -> Result<Model, FileError> {
        /// No run comes near this number of games, or this rating.
        const LARGEST: f64 = 1e15;

        let rows = archive.get::<[f64; 4]>("curve")?;
        if !rows.as_flattened().iter().all(|it| it.abs() < LARGEST) {
            return Err(FileError::Contents("the model's curve is not valid".into()));
        }
        let checkpoint = |[games, rating, margin, kept]: [f64; 4]| Checkpoint {
            games: games as u64,
            rating,
            margin,
            is_kept: kept != 0.0,
        };

        Ok(Model {
            game: String::from_utf8_lossy(&archive.get::<u8>("game")?).into(),
            fingerprint: archive.get_one("fingerprint")?,
            function: Arc::new(ValueFunction::read(archive, "model")?),
            positions: archive.get_one::<u64>("positions")?.min(LARGEST as u64),
            curve: rows.into_iter().map(checkpoint).collect(),
        })
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({:?}, {} games)", self.game, self.games())
    }
}
