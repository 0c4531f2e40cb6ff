//! A file in any format, as a problem.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gridflow_reduce::Options;
use language::Datum;

use crate::config::{Config, KEYS, Source};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::formats::Content;
use crate::formats::file::File;
use crate::formats::reading::{Format, Reading};
use crate::grid::Grid;
use crate::instance::Instance;
use crate::loader::{Disk, Loader};
use crate::variant::Variant;
use crate::watch::Watch;

/// Opens problems with other settings than those of [`Instance::open`].
///
/// ```
/// use std::collections::HashMap;
///
/// let files = HashMap::from([("hall.txt".into(), b"..#\n...".to_vec())]);
/// let hall = gridflow::Opener::new().loader(files).variant("dominoes").open("hall.txt")?;
/// assert_eq!(hall.solve()?.count(), Some(2));
/// # Ok::<(), gridflow::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Opener {
    loader: Arc<dyn Loader>,
    variant: Option<String>,
    reading: Reading,
    tables: Vec<(String, Arc<Grid>)>,
    data: Vec<(String, Datum)>,
    strict: bool,
    limits: Options<'static>,
    interrupt: Option<Arc<base::Flag>>,
}

impl Instance {
    /// Opens a problem file, a bare board (for rooks), a graph file, or an LP or MPS file.
    ///
    /// # Errors
    ///
    /// The first fault in the file, or in one that it names.
    pub fn open(path: impl AsRef<Path>) -> Result<Instance> {
        Opener::new().open(path)
    }

    /// Reads the text of a problem file. Its paths are relative to the working directory; for text that is not
    /// trusted, use an [`Opener`] with a loader of your own.
    ///
    /// # Errors
    ///
    /// As for [`Instance::open`].
    pub fn from_toml(toml: &str) -> Result<Instance> {
        Opener::new().parse(toml)
    }
}

impl Variant {
    /// A built-in variant, or the one in a file whose name ends in `.toml`.
    ///
    /// # Errors
    ///
    /// An unknown name, or the first fault in the file.
    pub fn named(name: &str) -> Result<Variant> {
        Opener::new().variant(name).rules("")
    }

    /// Reads the text of a variant file. Its paths are relative to the working directory.
    ///
    /// # Errors
    ///
    /// The first fault in the text, or in a variant that it names.
    pub fn from_toml(toml: &str) -> Result<Variant> {
        Opener::new().rules(toml)
    }
}

/// What messages call TOML that came as text.
const UNNAMED: &str = "problem.toml";

impl Default for Opener {
    fn default() -> Self {
        Opener::new()
    }
}

impl Opener {
    /// Reads from the disk, detects everything, and has no time limit.
    pub fn new() -> Opener {
        Opener {
            loader: Arc::new(Disk),
            variant: None,
            reading: Reading::default(),
            tables: Vec::new(),
            data: Vec::new(),
            strict: false,
            limits: Options::default(),
            interrupt: None,
        }
    }

    /// Takes every file from this loader.
    pub fn loader(self, loader: impl Loader + 'static) -> Opener {
        Opener { loader: Arc::new(loader), ..self }
    }

    /// The rules for a board that has none: a built-in variant, or a path that ends in `.toml`.
    pub fn variant(self, name: impl Into<String>) -> Opener {
        Opener { variant: Some(name.into()), ..self }
    }

    /// States what is otherwise detected. It wins over a problem file's `read`.
    pub fn reading(self, reading: Reading) -> Opener {
        Opener { reading, ..self }
    }

    /// Gives the rows of a key as a grid's weights, which saves writing and parsing them. The text must have an
    /// empty list in their place. The keys are `capacity`, in which a cell without a number has no limit; `demand`;
    /// and `sides.right`, `sides.down`, `boundary.right` and `boundary.down`.
    ///
    /// ```
    /// let room = gridflow::Grid::from_numbers(1, 2, vec![Some(2.into()), None])?;
    /// let toml = "size = [1, 2]\ncapacity = []\nlines = [{ along = 'column', max = 7 }]";
    /// let report = gridflow::Opener::new().table("capacity", room).parse(toml)?.solve()?;
    /// assert_eq!(report.value(), Some(9.into()));
    /// # Ok::<(), gridflow::Error>(())
    /// ```
    pub fn table(mut self, key: impl Into<String>, numbers: Grid) -> Opener {
        self.tables.push((key.into(), Arc::new(numbers)));
        self
    }

    /// Whether the first warning is an error.
    pub fn strict(self, strict: bool) -> Opener {
        Opener { strict, ..self }
    }

    /// Stops reading at these options' deadline, or when their monitor is interrupted. The error then has the
    /// code [`Exit::TimeLimit`](crate::Exit::TimeLimit). Tables are read with their number of threads.
    pub fn limits(self, options: &Options) -> Opener {
        let mut limits = Options::default();
        limits.deadline = options.deadline;
        limits.threads = options.threads;
        Opener { limits, interrupt: options.monitor.map(base::Monitor::shared_flag), ..self }
    }

    /// Opens a problem file, a bare board, a graph file, or an LP or MPS file.
    ///
    /// # Errors
    ///
    /// The first fault in the file, or in one that it names.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Instance> {
        let mut context = self.context();
        let file = File::open(path.as_ref(), &mut context)?;
        self.problem(file, context)
    }

    /// Reads a stream as if it were the file at `path`, which gives it a name, an extension and a folder.
    ///
    /// # Errors
    ///
    /// As for [`Opener::open`].
    pub fn read(&self, path: impl AsRef<Path>, mut source: impl Read) -> Result<Instance> {
        let mut context = self.context();
        let file = File::read(path.as_ref(), &mut source as &mut dyn Read, 0, &mut context)?;
        self.problem(file, context)
    }

    /// Reads the text of a problem file.
    ///
    /// # Errors
    ///
    /// As for [`Opener::open`].
    pub fn parse(&self, toml: &str) -> Result<Instance> {
        self.read(UNNAMED, toml.as_bytes())
    }

    /// Reads the text of a variant file. With [`Opener::variant`] it may be empty.
    ///
    /// # Errors
    ///
    /// The first fault in the text, or in a variant that it names.
    pub fn rules(&self, toml: &str) -> Result<Variant> {
        let text = crate::formats::text::Text::decode(UNNAMED.into(), toml.into(), None)?;
        let context = &mut self.context();
        let mut config = Config::read(text.into(), Path::new(""), self.variant.as_deref(), context)?;
        config.read_data(&self.reading, true, context)?;
        Ok(Variant::new(config))
    }

    /// Gives a model the value of a name, in place of any entry in its `[data]`.
    ///
    /// ```
    /// use gridflow::data::Datum;
    ///
    /// let toml = r#"
    ///     goal = "maximize sum(pay[k] * takes[k] for k in takes)"
    ///     variables.takes = "binary for k in range(len(pay))"
    ///     rules.room = "sum(takes) <= 2"
    /// "#;
    /// let pay = Datum::list([4, 9, 7].map(Datum::from).into())?;
    /// let report = gridflow::Opener::new().data("pay", pay).parse(toml)?.solve()?;
    /// assert_eq!(report.value(), Some(16.into()));
    /// # Ok::<(), gridflow::Error>(())
    /// ```
    pub fn data(mut self, name: impl Into<String>, value: impl Into<Datum>) -> Opener {
        let name = name.into();
        self.data.retain(|given| given.0 != name);
        self.data.push((name, value.into()));
        self
    }

    /// As [`Variant::on`], within this opener's limits.
    ///
    /// # Errors
    ///
    /// As for [`Variant::on`].
    pub fn on(&self, rules: &Variant, grid: Grid) -> Result<Instance> {
        rules.on_within(grid, self.context())
    }

    /// The text in the cells of a table or workbook, row by row, before any is taken for a label or a number. It
    /// lets a program show the user a sheet that has no rules yet.
    ///
    /// ```
    /// let files = std::collections::HashMap::from([("week.csv".into(), b"Name;Max\nAda;2".to_vec())]);
    /// assert_eq!(gridflow::Opener::new().loader(files).cells("week.csv")?, [["Name", "Max"], ["Ada", "2"]]);
    /// # Ok::<(), gridflow::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file cannot be read as a table.
    pub fn cells(&self, path: impl AsRef<Path>) -> Result<Vec<Vec<String>>> {
        let mut context = self.context();
        let file = File::open(path.as_ref(), &mut context)?;
        let sheet = Content::new(file, &self.reading, &[])?.sheet(&self.reading, &context)?;
        let cells = |row| (0..sheet.length(row)).map(|column| sheet.cell(row, column).to_owned()).collect();
        Ok((0..sheet.height()).map(cells).collect())
    }

    pub(crate) fn context(&self) -> Context {
        let interrupt = self.interrupt.as_deref().map(base::Flag::get);
        let watch = Watch::of(&base::Watch { interrupt, ..self.limits.watch() }, self.limits.threads);
        Context {
            loader: self.loader.clone(),
            watch,
            tables: self.tables.clone(),
            data: self.data.clone(),
            ..Context::default()
        }
    }

    fn problem(&self, file: File, context: Context) -> Result<Instance> {
        self.problem_or_lack(file, context)?
    }

    /// Returns `None` for a variant: a TOML file without a board, or a model that waits for its board or its data.
    #[cfg(feature = "batch")]
    pub(crate) fn load(&self, file: File, context: Context) -> Result<Option<Instance>> {
        self.problem_or_lack(file, context).map(Result::ok)
    }

    /// The inner error says what a variant lacks to be a problem.
    fn problem_or_lack(&self, file: File, mut context: Context) -> Result<Result<Instance>> {
        let (stem, name) = (file.stem(), file.name.clone());
        let (config, source) = self.source(file, &mut context).map_err(|error| error.in_file(&name))?;
        let source = match source {
            Some(source) => source,
            None if config.is_model() => match config.program(None, &context) {
                Err(error) if error.lacks_input() && config.may_be_variant() => {
                    return Ok(Err(error.in_file(name)));
                }
                program => Source::Program(program.map_err(|error| error.in_file(&name))?),
            },
            None => {
                return Ok(Err(Error::new("this file has no board").in_file(name).cure(
                    "add `board`, `board-file`, `size` or `weights`; or use the file as a variant, with `--variant`",
                )));
            }
        };
        let instance =
            Instance::new(Arc::new(config), source, &stem, context).map_err(|error| error.in_file(&name))?;
        match instance.warnings().first() {
            Some(warning) if self.strict => Err(warning.as_error().clone().in_file(name)),
            _ => Ok(Ok(instance)),
        }
    }

    fn source(&self, file: File, context: &mut Context) -> Result<(Config, Option<Source>)> {
        let (variant, reading) = (self.variant.as_deref(), &self.reading);
        let folder = file.path.parent().unwrap_or(Path::new("")).to_owned();
        match Content::new(file, reading, KEYS)? {
            Content::Text(Format::Toml, text) => {
                let mut config = Config::read(text, &folder, variant, context)?;
                config.read_data(reading, false, context)?;
                let source = config.take_source(reading, context)?;
                Ok((config, source))
            }
            content @ Content::Text(Format::Dimacs | Format::MatrixMarket, _) => {
                if variant.is_some() {
                    return Err(Error::new("a graph file has no variants").cure("leave out `--variant`"));
                }
                Ok((Config::default(), Some(Source::Graph(content.graph(reading, context)?))))
            }
            content if let Some(program) = content.program(reading, context) => {
                if variant.is_some() {
                    return Err(Error::new("an LP or MPS file has no variants").cure("leave out `--variant`"));
                }
                Ok((Config::default(), Some(Source::Program(program?))))
            }
            content => {
                let mut config = Config::of_variant(variant, context)?;
                config.adopt(reading, context);
                config.read_data(reading, true, context)?;
                let drawing = config.bare_board(content, reading, context)?;
                Ok((config, Some(Source::Drawing(drawing))))
            }
        }
    }
}
