//! The flags that name a variant of Baso Xake.

use std::path::{Path, PathBuf};

use oihan::baso::Evaluation;
use oihan::baso::variant::{Variant, Weights};

use crate::Result;

#[derive(clap::Args)]
pub struct VariantArgs {
    /// Baso Xake: a variant's name, or its starting FEN and any rules such as B=2 and S=SPB
    #[arg(long, value_name = "TEXT")]
    variant: Option<String>,
}

impl VariantArgs {
    pub fn is_given(&self) -> bool {
        self.variant.is_some()
    }

    pub fn given(&self) -> Result<Option<Variant>> {
        Ok(self.variant.as_deref().map(str::parse).transpose()?)
    }

    /// The variant that is given, or else the one that the file of `weights` was made for. A file of
    /// any other kind is left to whoever reads it next.
    pub fn given_or_made_for(&self, weights: Option<&Path>) -> Result<Option<Variant>> {
        // A pipe can be read only once.
        let file = weights.filter(|path| path.is_file());
        let made_for = || Some(Weights::load(file?).ok()?.variant().clone());
        Ok(self.given()?.or_else(made_for))
    }

    pub fn or_usual(&self) -> Result<Variant> {
        Ok(self.given()?.unwrap_or_default())
    }
}

/// For a command that needs a variant and no engine.
#[derive(clap::Args)]
pub struct ChosenVariant {
    #[command(flatten)]
    variant: VariantArgs,
    /// The variant that this file from `oihan learn` was made for
    #[arg(long, value_name = "FILE", conflicts_with = "variant")]
    weights: Option<PathBuf>,
}

impl ChosenVariant {
    pub fn read(&self) -> Result<Variant> {
        match self.weights.as_ref().map(Evaluation::load).transpose()? {
            Some(Evaluation::Variant(weights)) => Ok(weights.variant().clone()),
            _ => self.variant.or_usual(),
        }
    }
}
