//! Problem and variant files: parsing and inheritance here, boards in `board`, and rules in `rules`.

mod beside;
mod board;
mod data;
mod expressions;
mod groups;
mod keys;
mod lines;
mod misplaced_keys;
mod per_cell;
mod per_line;
mod read;
mod rules;
mod tables;
mod value;
mod variants;
mod written;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gridflow_reduce::grid_model::{Role, Tile};
use gridflow_reduce::{Kind, Number};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) use self::board::Source;
use self::data::Data;
pub(crate) use self::expressions::Sought;
use self::expressions::{Expressions, merged};
pub(crate) use self::keys::Expected as Expect;
use self::keys::{AnyKind, Keys, LineEntry, TileEntry, TileKeys, few_enough};
use self::value::{At, Value};
pub(crate) use self::variants::BUILT_IN;
use crate::context::Context;
use crate::error::{Error, Result, excerpt, suggestion};
use crate::formats::drawing::same_symbol;
use crate::formats::file::File;
use crate::formats::text::Text;

pub(crate) const KEYS: &[&str] = Keys::KEYS;

/// The newest file format that this program reads.
const FORMAT: u64 = 1;
const DEEPEST_VARIANT: usize = 16;

/// The keys that a variant passes on.
const RULE_KEYS: &[&str] = &[
    "variant",
    "kind",
    "tiles",
    "wrap",
    "lines",
    "moves",
    "goal",
    "capacity",
    "demand",
    "sides",
    "ends",
    "once",
    "border",
    "shape",
    "boundary",
    "requires",
    "variables",
    "let",
    "rules",
];

/// A file's own keys, and the rules that it inherits.
#[derive(Clone, Default)]
pub(crate) struct Config {
    keys: Keys,
    /// What the file's paths are relative to.
    folder: PathBuf,
    /// The tiles that the file and its variants name, and their exact weights.
    tiles: Vec<Tile>,
    tile_weights: Vec<Number>,
    expressions: Option<Arc<Expressions>>,
    /// The values of `[data]`, once its files are read.
    data: Vec<(String, language::Datum)>,
    /// The files of the earlier answers in `[data]`, by name.
    answers: Vec<(String, File)>,
    /// The names in the variants' `[data]`.
    defaults: Vec<String>,
    /// Whether the weights are the ranks of choices, and so costs unless `goal` says otherwise.
    has_ranks: bool,
    /// Whether rows and columns stand for people or places, which no wall parts in two.
    has_whole_lines: bool,
}

/// The JSON Schema of problem files.
pub fn schema() -> String {
    let mut schema = schemars::schema_for!(Keys);
    schemars::transform::Transform::transform(
        &mut schemars::transform::RecursiveTransform(without_null),
        &mut schema,
    );
    format!("{:#}", schema.to_value())
}

/// TOML has no null, so an optional key is just one that may be left out.
fn without_null(schema: &mut schemars::Schema) {
    for key in ["type", "anyOf"] {
        if let Some(serde_json::Value::Array(forms)) = schema.get_mut(key) {
            forms.retain(|form| form != "null" && form["type"] != "null");
        }
    }
}

fn parse(file: &Arc<Text>) -> Result<Keys> {
    crate::formats::limits::admit_toml(file)?;
    let root = DeTable::parse(&file.content).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        let line =
            file.content[file.content.floor_char_boundary(span.start)..].lines().next().unwrap_or_default();
        let cure = match line {
            _ if line.contains(['“', '”', '‘', '’']) => "use straight quotes",
            _ if error.message().contains("escape") => {
                "put paths and boards in single quotes, where `\\` is an ordinary character"
            }
            _ => "write `key = value`, with text in quotes and a board between two lines of `'''`",
        };
        file.fault(span, format!("this is not valid TOML: {}", error.message())).cure(cure)
    })?;
    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    let value = Value { file, node: &root };
    // A later format may have keys that this one lacks, so its number is looked at first.
    if let Some(format) = value.get().get("format").map(|node| value.child(node))
        && let number = format.read::<u64>()?
        && number != FORMAT
    {
        let cure = if number > FORMAT { "use a newer gridflow" } else { "write `format = 1`" };
        return Err(format
            .fault(format!("this file has format {number}, but this gridflow reads format {FORMAT}"))
            .cure(cure));
    }
    misplaced_keys::refuse(value)?;
    value.read()
}

impl Config {
    /// Reads a TOML file, whose rules may come from `--variant` instead.
    pub(crate) fn read(
        text: Arc<Text>,
        folder: &Path,
        variant: Option<&str>,
        context: &mut Context,
    ) -> Result<Config> {
        let mut keys = parse(&text)?;
        per_cell::fill_in(&mut keys, context)?;
        if variant.is_none() {
            return Config::resolve(keys, folder, context, &mut Vec::new());
        }
        let rule = keys.given().find(|key| RULE_KEYS.contains(key) || **key == "graph-file");
        match rule {
            Some(rule) => Err(rule
                .fault(format!("this file has rules of its own (`{}`), so `--variant` does not apply", *rule))
                .cure("leave out one of the two")),
            None => Config::of_variant(variant, context)?.extended(keys, folder),
        }
    }

    /// The rules that `--variant` names; without it, those of rooks.
    pub(crate) fn of_variant(variant: Option<&str>, context: &mut Context) -> Result<Config> {
        let inherited =
            variant.map(|name| Config::variant(name, Path::new(""), context, &mut Vec::new())).transpose()?;
        inherited.unwrap_or_default().extended(Keys::default(), Path::new(""))
    }

    /// `chain` holds the variant files that are being read, to tell a cycle from mere depth.
    fn resolve(keys: Keys, folder: &Path, context: &mut Context, chain: &mut Vec<PathBuf>) -> Result<Config> {
        let inherited = keys
            .variant
            .as_ref()
            .map(|name| Config::variant(name, folder, context, chain).map_err(|error| name.locate(error)));
        inherited.transpose()?.unwrap_or_default().extended(keys, folder)
    }

    fn variant(name: &str, folder: &Path, context: &mut Context, chain: &mut Vec<PathBuf>) -> Result<Config> {
        if !name.to_lowercase().ends_with(".toml") {
            return Config::built_in(name, context).map_err(|unknown| {
                let own = relative(folder, &format!("{name}.toml"), context);
                if context.loader.open(&own).is_ok() {
                    unknown.cure(format!("did you mean `{name}.toml`?"))
                } else {
                    unknown
                }
            });
        }
        let path = relative(folder, name, context);
        let (file, identity) = (File::open(&path, context)?, context.loader.identity(&path));
        if chain.contains(&identity) {
            return Err(Error::new(format!("the variants form a cycle through `{name}`"))
                .cure("remove `variant` from one of them"));
        }
        if chain.len() == DEEPEST_VARIANT {
            return Err(Error::new(format!(
                "the variants are more than {DEEPEST_VARIANT} deep, which is the limit"
            ))
            .cure("merge some of them"));
        }
        chain.push(identity);
        let keys = parse(&Arc::new(Text::decode(file.name, file.bytes, None)?))?;
        Config::resolve(keys, path.parent().unwrap_or(folder), context, chain)
    }

    /// Parsed once, since a batch may ask for it a hundred thousand times.
    fn built_in(name: &str, context: &mut Context) -> Result<Config> {
        static PARSED: [OnceLock<Result<Config>>; BUILT_IN.len()] =
            [const { OnceLock::new() }; BUILT_IN.len()];
        let number = built_in_number(name)?;
        let (name, toml) = BUILT_IN[number];
        let logged =
            variants::WITH_WHOLE_LINES.iter().find(|variant| variant.0 == name).map(|variant| variant.1);
        context.add_to_fingerprint(logged.unwrap_or(toml).as_bytes());
        let text = || {
            Arc::new(Text { name: format!("the variant {name}"), content: toml.to_owned(), encoding: None })
        };
        PARSED[number]
            .get_or_init(|| Config::read(text(), Path::new(""), None, &mut Context::default()))
            .clone()
            .map(|config| Config { has_whole_lines: logged.is_some(), ..config })
    }

    /// Lays a file's own keys over these rules.
    fn extended(mut self, mut own: Keys, folder: &Path) -> Result<Config> {
        refuse_unused_keys(&own, kind_of(&[&own, &self.keys]))?;
        for (_, entry) in own.data.iter_mut().flat_map(|data| &mut data.value.0) {
            match &mut entry.value {
                Data::File(file) => file.folder = folder.to_owned(),
                Data::Answer { folder: own, .. } => *own = folder.to_owned(),
                Data::Given(_) => {}
            }
        }
        if let Some(goals) = own.goal.as_ref().filter(|goals| goals.all().is_empty()) {
            return Err(goals.fault("the list of goals is empty").cure("name a goal, or remove the key"));
        }
        for (symbol, entry) in own.tiles.iter().flat_map(|tiles| tiles.iter()) {
            self.define_tile(symbol, entry)?;
        }
        let inherited = self.keys;
        let defaults =
            inherited.data.iter().flat_map(|data| &data.value.0).map(|entry| entry.0.clone()).collect();
        let keys = Keys {
            kind: own.kind.or(inherited.kind),
            wrap: own.wrap.or(inherited.wrap),
            lines: own.lines.or(inherited.lines),
            moves: own.moves.or(inherited.moves),
            goal: own.goal.or(inherited.goal),
            capacity: own.capacity.or(inherited.capacity),
            demand: own.demand.or(inherited.demand),
            sides: own.sides.or(inherited.sides),
            ends: own.ends.or(inherited.ends),
            once: own.once.or(inherited.once),
            border: own.border.or(inherited.border),
            shape: own.shape.or(inherited.shape),
            boundary: own.boundary.or(inherited.boundary),
            requires: own.requires.or(inherited.requires),
            data: merged(own.data, inherited.data),
            variables: merged(own.variables, inherited.variables),
            lets: merged(own.lets, inherited.lets),
            rules: merged(own.rules, inherited.rules),
            show: own.show.or(inherited.show),
            ..own
        };
        // Only a variant of another kind can have left expressions for one that takes none.
        let expressions =
            Expressions::parse(&keys)?.filter(|_| kind_of(&[&keys]).uses("rules")).map(Arc::new);
        Ok(Config { keys, folder: folder.to_owned(), expressions, defaults, ..self })
    }

    fn define_tile(&mut self, symbol: &str, entry: &At<TileEntry>) -> Result<()> {
        if symbol.trim() != symbol {
            return Err(entry
                .fault("a blank cannot be a symbol, because blanks only part the cells")
                .cure("draw those cells with `.` or another character"));
        }
        let plain = TileKeys::default();
        let (role, details) = match &entry.value {
            TileEntry::Role(role) => (Some(role.meaning()), &plain),
            TileEntry::Details(details) => (details.role.as_ref().map(|role| role.meaning()), &**details),
        };
        let earlier = self.tiles.iter().position(|tile| same_symbol(&tile.symbol, symbol));
        let old_role = || {
            earlier
                .map(|number| self.tiles[number].role)
                .or_else(|| Tile::defaults().iter().find(|tile| tile.symbol == symbol).map(|tile| tile.role))
        };
        if role.is_none()
            && let Some(old) = old_role().filter(|&old| old != Role::Open)
        {
            let old = format!("{old:?}").to_lowercase();
            return Err(entry
                .fault(format!("`{symbol}` had the role `{old}`, and this entry replaces it whole"))
                .cure(format!("add `role = \"{old}\"` or `role = \"open\"`")));
        }
        let mut tile = Tile::new(symbol, role.unwrap_or(Role::Open));
        if let Some(blocks) = details.blocks.as_ref().filter(|_| tile.role != Role::Wall) {
            return Err(blocks.fault("only a wall can block lines").cure("add `role = \"wall\"`"));
        }
        tile.blocks =
            details.blocks.as_ref().map(|blocks| blocks.iter().map(|direction| direction.step()).collect());
        tile.walks = details.walks.as_ref().map_or(Some(1), |walks| walks.limit());
        tile.capacity = details.capacity.as_ref().map_or(tile.walks, |capacity| capacity.limit());
        tile.moves = details.moves.as_ref().map(|moves| few_enough(moves.steps(), moves)).transpose()?;
        if let Some(offsets) = &details.requires {
            tile.requires = Some(few_enough(offsets.iter().map(|offset| offset.step()).collect(), offsets)?);
        }
        if let Some(number) = earlier {
            self.tiles.remove(number);
            self.tile_weights.remove(number);
        }
        if self.tiles.len() == 1000 {
            return Err(entry
                .fault("there are more than 1000 tiles, which is the limit")
                .cure("give weights as numbers"));
        }
        self.tiles.push(tile);
        self.tile_weights.push(details.weight.as_ref().map_or(1.into(), |weight| weight.0));
        Ok(())
    }

    pub(crate) fn any_kind(&self) -> AnyKind {
        kind_of(&[&self.keys])
    }

    pub(crate) fn is_model(&self) -> bool {
        self.any_kind() == AnyKind::Model
    }

    /// A model's board is read as that of `place` is.
    pub(crate) fn kind(&self) -> Kind {
        if let AnyKind::Board(kind) = self.any_kind() { kind } else { Kind::Place }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.keys.name.as_ref().map(|name| name.as_str())
    }

    pub(crate) fn description(&self) -> Option<&str> {
        self.keys.description.as_ref().map(|description| description.as_str())
    }

    pub(crate) fn expect(&self) -> Option<Expect> {
        self.keys.expect.as_ref().map(|expect| expect.meaning())
    }
}

pub(crate) fn built_in_number(name: &str) -> Result<usize> {
    BUILT_IN.iter().position(|(known, _)| known.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let nearest = suggestion(name, BUILT_IN.iter().map(|(name, _)| *name));
        Error::new(format!("unknown variant `{}`", excerpt(name)))
            .cure(format!("{nearest} (a variant of your own is a path that ends in `.toml`)"))
    })
}

/// A path from a file that may have been written on Windows.
fn relative(folder: &Path, name: &str, context: &Context) -> PathBuf {
    let path = folder.join(name);
    if name.contains('\\') && context.loader.open(&path).is_err() {
        folder.join(name.replace('\\', "/"))
    } else {
        path
    }
}

/// The kind that a file and its variant state. Without one, `[variables]` makes a model, unless pieces are placed.
fn kind_of(layers: &[&Keys]) -> AnyKind {
    let places = |keys: &&Keys| keys.lines.is_some() || keys.moves.is_some();
    match layers.iter().find_map(|keys| keys.kind.as_ref()) {
        Some(kind) => kind.0,
        None if layers.iter().any(|keys| keys.variables.is_some()) && !layers.iter().any(places) => {
            AnyKind::Model
        }
        None => AnyKind::Board(Kind::Place),
    }
}

fn refuse_unused_keys(own: &Keys, kind: AnyKind) -> Result<()> {
    let unused = |key: &At<&str>, whose: &str| {
        key.fault(format!("the kind `{kind}` has no use for `{}`{whose}", **key))
            .cure("remove it, or change `kind` or `variant`")
    };
    if let Some(key) = own.given().find(|key| !kind.uses(key)) {
        return Err(unused(&key, ""));
    }
    for entry in own.tiles.iter().flat_map(|tiles| tiles.values()) {
        if let TileEntry::Details(details) = &entry.value
            && let Some(key) =
                details.given().find(|key| !kind.uses(key) || !kind.uses(&format!("tiles.{}", **key)))
        {
            return Err(unused(&key, " in a tile"));
        }
    }
    for entry in own.lines.iter().flat_map(|lines| lines.iter()) {
        if let LineEntry::Details(details) = &entry.value
            && let Some(key) = details.given().find(|key| !kind.uses(key))
        {
            return Err(unused(&key, ""));
        }
    }
    for goal in own.goal.iter().flat_map(|goals| goals.all()) {
        match &goal.value {
            Sought::Word(word) if kind == AnyKind::Model => {
                return Err(goal
                    .fault(format!("a model has no use for the goal `{word}`"))
                    .cure("write an expression, as in `\"maximize sum(x)\"`"));
            }
            Sought::Expression(_) if !kind.uses("rules") => {
                let cause = format!("the kind `{kind}` has no use for an expression");
                return Err(goal
                    .fault(cause)
                    .cure("use a word such as `most`, or write a model with `[variables]`"));
            }
            _ => {}
        }
    }
    match (&own.goal, kind) {
        (Some(goal), AnyKind::Board(kind)) if goal.is_foreign_to(kind) => Err(goal
            .fault(format!("the kind `{kind}` has no use for the goal `{}`", goal.list()[0]))
            .cure("use `most`, `fewest`, `heaviest` or `lightest`")),
        _ => Ok(()),
    }
}
