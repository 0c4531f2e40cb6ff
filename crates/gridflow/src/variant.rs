//! Rules without a board.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gridflow_reduce::Kind;

use crate::config::{self, Config, Source};
use crate::context::Context;
use crate::error::Result;
use crate::formats::file::File;
use crate::formats::judge;
use crate::formats::text::Text;
use crate::grid::Grid;
use crate::instance::Instance;
use crate::watch::Watch;

/// Parsed rules, which apply to any number of boards. The default is rooks.
#[derive(Clone, Default)]
pub struct Variant {
    config: Arc<Config>,
}

impl Variant {
    pub(crate) fn new(config: Config) -> Variant {
        Variant { config: Arc::new(config) }
    }

    /// The names of the built-in variants.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        config::BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The TOML of a built-in variant.
    ///
    /// # Errors
    ///
    /// An unknown name, with the nearest known one.
    pub fn built_in_toml(name: &str) -> Result<&'static str> {
        Ok(config::BUILT_IN[config::built_in_number(name)?].1)
    }

    /// The `kind` of its problems: that of [`Variant::kind`], or `model`.
    pub fn kind_name(&self) -> &'static str {
        self.config.any_kind().name()
    }

    /// What is sought. A model is none of these kinds, and gives the default, `Place`.
    pub fn kind(&self) -> Kind {
        self.config.kind()
    }

    /// The `description` in its own text, which is not inherited.
    pub fn description(&self) -> Option<&str> {
        self.config.description()
    }

    /// The problem of these rules on a board.
    ///
    /// # Errors
    ///
    /// A symbol that the rules do not know, or a rule that does not fit the board.
    pub fn on(&self, grid: Grid) -> Result<Instance> {
        self.on_within(grid, Context::default())
    }

    pub(crate) fn on_within(&self, grid: Grid, context: Context) -> Result<Instance> {
        Instance::new(self.config.clone(), Source::Drawing(grid.drawing), "problem", context)
    }

    /// Calls `each` with the problem on every board of an online judge's input: a size and then the rows, again
    /// and again. With `counted`, the number of boards comes first. `name` is for messages.
    ///
    /// # Errors
    ///
    /// The first fault in the stream, or the first error of `each`.
    pub fn on_each(
        &self,
        name: impl AsRef<Path>,
        mut stream: impl Read,
        counted: bool,
        mut each: impl FnMut(Instance) -> Result<()>,
    ) -> Result<()> {
        let file = File::read(name.as_ref(), &mut stream as &mut dyn Read, 0, &mut Context::default())?;
        let text = Arc::new(Text::decode(file.name, file.bytes, None)?);
        judge::read(&text, counted, &Watch::default(), |drawing| each(self.on(Grid { drawing })?))
    }
}

impl std::fmt::Debug for Variant {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Variant").field("kind", &self.kind_name()).finish_non_exhaustive()
    }
}
