//! What the readers of one problem share.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;

use web_time::Instant;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::error::{Error, Warning};
use crate::grid::Grid;
use crate::loader::{Disk, Loader};
use crate::watch::Watch;

pub(crate) struct Context {
    pub(crate) loader: Arc<dyn Loader>,
    /// Every loop over a file's rows, cells or arcs calls its `tick`.
    pub(crate) watch: Watch,
    /// What [`Opener::table`](crate::Opener::table) has given.
    pub(crate) tables: Vec<(String, Arc<Grid>)>,
    /// What [`Opener::data`](crate::Opener::data) has given.
    pub(crate) data: Vec<(String, language::Datum)>,
    pub(crate) started: Instant,
    /// The files that were read.
    pub(crate) paths: Vec<PathBuf>,
    /// Changes if any of the files does. Batch logs store it, so the way it is computed is part of their format.
    pub(crate) fingerprint: u128,
    /// Whether the files now mean something else than they did to an earlier release, so that its result must not be kept.
    pub(crate) is_revised: Cell<bool>,
    pub(crate) warnings: RefCell<Vec<Warning>>,
    /// How each table was read, in one line, for the text output.
    pub(crate) readings: RefCell<Vec<String>>,
}

impl Default for Context {
    fn default() -> Self {
        Context {
            loader: Arc::new(Disk),
            watch: Watch::default(),
            tables: Vec::new(),
            data: Vec::new(),
            started: Instant::now(),
            paths: Vec::new(),
            fingerprint: 0,
            is_revised: Cell::new(false),
            warnings: RefCell::default(),
            readings: RefCell::default(),
        }
    }
}

impl Context {
    /// Records a doubtful reading, worded and placed as the error that `--strict` makes of it.
    pub(crate) fn warn(&self, doubt: Error) {
        self.warnings.borrow_mut().push(Warning::new(doubt));
    }

    pub(crate) fn revise(&self) {
        self.is_revised.set(true);
    }

    pub(crate) fn add_to_fingerprint(&mut self, bytes: &[u8]) {
        self.fingerprint =
            self.fingerprint.rotate_left(1) ^ xxh3_128_with_seed(bytes, self.fingerprint as u64);
    }
}
