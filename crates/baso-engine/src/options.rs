use crate::Evaluation;

/// What an [`Engine`](crate::Engine) is built from.
///
/// ```
/// use oihan_baso_engine::{Engine, EngineOptions};
///
/// let engine = Engine::new(EngineOptions::default().threads(2).table_mb(4))?;
/// assert_eq!(engine.options().threads, 2);
/// # Ok::<(), oihan_baso_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineOptions {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// The size of the transposition table in megabytes; 16 by default.
    pub table_mb: usize,
    /// How positions are judged.
    pub evaluation: Evaluation,
}

impl Default for EngineOptions {
    fn default() -> EngineOptions {
        EngineOptions::new(Evaluation::default())
    }
}

impl EngineOptions {
    /// The default options with this evaluation.
    pub fn new(evaluation: Evaluation) -> EngineOptions {
        EngineOptions {
            threads: 1,
            table_mb: 16,
            evaluation,
        }
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> EngineOptions {
        EngineOptions { threads, ..self }
    }

    /// Sets the size of the table.
    #[must_use]
    pub fn table_mb(self, table_mb: usize) -> EngineOptions {
        EngineOptions { table_mb, ..self }
    }
}
