//! The flag that names a variant of Baso Xake.

use oihan::baso::variant::Variant;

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

    pub fn or_usual(&self) -> Result<Variant> {
        Ok(self.given()?.unwrap_or_default())
    }
}
