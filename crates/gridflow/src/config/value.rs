//! Typed values from TOML, each of which remembers where it was written.
//!
//! They are read from the parser's own tree and not through serde, which keeps the text of decimals exact and
//! lets a key that takes several forms say which was expected.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Deref, Range};
use std::sync::Arc;

use gridflow_reduce::Number;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use toml::Spanned;
use toml::de::DeValue;

use crate::error::{Error, Result, excerpt, suggestion};
use crate::formats::text::Text;

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub(super) file: &'a Arc<Text>,
    pub(super) node: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(super) fn get(self) -> &'a DeValue<'a> {
        self.node.get_ref()
    }

    pub(super) fn child(self, node: &'a Spanned<DeValue<'a>>) -> Value<'a> {
        Value { node, ..self }
    }

    pub(super) fn read<T: FromToml>(self) -> Result<T> {
        T::from_toml(self)
    }

    pub(super) fn fault(self, cause: impl Display) -> Error {
        self.file.fault(self.node.span(), cause)
    }

    pub(super) fn expected(self, what: &str) -> Error {
        let cure = match self.get() {
            DeValue::String(text)
                if text.trim().parse::<Number>().is_ok() || text.parse::<bool>().is_ok() =>
            {
                "remove the quotes".into()
            }
            _ => format!("write {what}"),
        };
        let found = self.get().as_str().map_or_else(
            || format!("this {}", self.get().type_str()),
            |text| format!("the text `{}`", excerpt(text)),
        );
        self.fault(format!("expected {what}, but found {found}")).cure(cure)
    }

    /// Whether it is this word, in any letter case.
    pub(super) fn is_word(self, word: &str) -> bool {
        self.get().as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word))
    }

    /// The position of this name among `names`, in any letter case.
    pub(super) fn choose(self, what: &str, names: &[&str]) -> Result<usize> {
        let text =
            self.get().as_str().ok_or_else(|| self.expected(&format!("the {what}'s name in quotes")))?;
        if text.trim().parse::<Number>().is_ok() || text.parse::<bool>().is_ok() {
            return Err(self.expected(&format!("the {what}'s name, or a plain value")));
        }
        let unknown = || {
            self.fault(format!("unknown {what} `{}`", excerpt(text)))
                .cure(suggestion(text, names.iter().copied()))
        };
        names.iter().position(|name| self.is_word(name)).ok_or_else(unknown)
    }
}

pub(super) trait FromToml: Sized {
    fn from_toml(value: Value) -> Result<Self>;
}

/// A value and its place.
#[derive(Clone, Debug)]
pub(super) struct At<T> {
    pub(super) value: T,
    pub(super) file: Arc<Text>,
    pub(super) span: Range<usize>,
}

impl<T> At<T> {
    pub(super) fn fault(&self, cause: impl Display) -> Error {
        self.locate(Error::new(cause))
    }

    pub(super) fn place(&self) -> At<()> {
        At { value: (), file: self.file.clone(), span: self.span.clone() }
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        error.at(&self.file.name, &self.file.content, self.span.clone())
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: FromToml> FromToml for At<T> {
    fn from_toml(value: Value) -> Result<Self> {
        Ok(At { value: value.read()?, file: value.file.clone(), span: value.node.span() })
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

impl FromToml for String {
    fn from_toml(value: Value) -> Result<Self> {
        value.get().as_str().map(str::to_owned).ok_or_else(|| value.expected("text in quotes"))
    }
}

impl FromToml for bool {
    fn from_toml(value: Value) -> Result<Self> {
        value.get().as_bool().ok_or_else(|| value.expected("`true` or `false`"))
    }
}

/// An exact decimal number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decimal(pub(crate) Number);

pub(super) fn in_units(number: Number, decimals: u32) -> Result<i128> {
    number.in_units(decimals).ok_or_else(|| gridflow_reduce::Error::Overflow.into())
}

impl FromToml for Decimal {
    fn from_toml(value: Value) -> Result<Self> {
        let number = match value.get() {
            DeValue::Integer(integer) => {
                i128::from_str_radix(integer.as_str(), integer.radix()).map(Number::from).ok()
            }
            DeValue::Float(float) => float.as_str().replace('_', "").parse().ok(),
            _ => return Err(value.expected("a number")),
        };
        number.map(Decimal).ok_or_else(|| {
            value
                .fault("this is not a finite number that fits in 128 bits")
                .cure("use a smaller number, or fewer decimal places")
        })
    }
}

impl JsonSchema for Decimal {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Decimal".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "number" })
    }
}

pub(super) fn whole<T: TryFrom<i128>>(value: Value, least: impl Display, most: impl Display) -> Result<T> {
    let number = value.read::<Decimal>()?.0.in_units(0).and_then(|number| T::try_from(number).ok());
    number.ok_or_else(|| {
        value
            .fault("this number is not whole, or is out of range")
            .cure(format!("write a whole number from {least} to {most}"))
    })
}

impl FromToml for u64 {
    fn from_toml(value: Value) -> Result<Self> {
        whole(value, 0, u64::MAX)
    }
}

impl FromToml for i32 {
    fn from_toml(value: Value) -> Result<Self> {
        whole(value, i32::MIN, i32::MAX)
    }
}

impl<T: FromToml> FromToml for Vec<T> {
    fn from_toml(value: Value) -> Result<Self> {
        value
            .get()
            .as_array()
            .ok_or_else(|| value.expected("a list in square brackets"))?
            .iter()
            .map(|item| value.child(item).read())
            .collect()
    }
}

impl<T: FromToml> FromToml for [T; 2] {
    fn from_toml(value: Value) -> Result<Self> {
        let pair = value
            .get()
            .as_array()
            .map(|_| value.read::<Vec<T>>())
            .transpose()?
            .and_then(|items| items.try_into().ok());
        pair.ok_or_else(|| value.expected("a list of two numbers"))
    }
}

impl<T: FromToml> FromToml for BTreeMap<String, T> {
    fn from_toml(value: Value) -> Result<Self> {
        let table = value.get().as_table().ok_or_else(|| value.expected("a table in curly brackets"))?;
        table.iter().map(|(key, item)| Ok((key.get_ref().to_string(), value.child(item).read()?))).collect()
    }
}

/// Declares a TOML table whose keys are all optional. The parser and the JSON Schema both come from it.
macro_rules! keys {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $key:literal $field:ident: $type:ty,)* }) => {
        #[derive(Clone, Debug, Default, schemars::JsonSchema)]
        $(#[$meta])*
        #[schemars(deny_unknown_fields)]
        pub(super) struct $name {
            $($(#[$field_meta])* #[schemars(rename = $key)] pub(super) $field: Option<At<$type>>,)*
        }

        impl $name {
            pub(super) const KEYS: &[&str] = &[$($key),*];

            /// The keys that are given, each with the place of its value.
            #[allow(dead_code, reason = "not every table needs it")]
            pub(super) fn given(&self) -> impl Iterator<Item = At<&'static str>> {
                [$(self.$field.as_ref().map(|at| At { value: $key, file: at.file.clone(), span: at.span.clone() })),*].into_iter().flatten()
            }
        }

        impl FromToml for $name {
            fn from_toml(value: Value) -> Result<Self> {
                let mut table = Self::default();
                for (key, item) in value.get().as_table().ok_or_else(|| value.expected("a table in curly brackets"))? {
                    match key.get_ref().as_ref() {
                        $($key => table.$field = Some(value.child(item).read()?),)*
                        other => {
                            let unknown = value.file.fault(key.span(), format!("unknown key `{}`", $crate::error::excerpt(other)));
                            return Err(unknown.cure($crate::error::suggestion(other, Self::KEYS.iter().copied())));
                        }
                    }
                }
                Ok(table)
            }
        }
    };
}

/// Declares a choice among names, which are read in any letter case.
macro_rules! names {
    ($(#[$meta:meta])* enum $name:ident ($what:literal) -> $target:ty { $($variant:ident $text:literal => $meaning:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, schemars::JsonSchema)]
        pub(super) enum $name {
            $(#[schemars(rename = $text)] $variant,)*
        }

        impl $name {
            pub(super) fn meaning(self) -> $target {
                match self {
                    $(Self::$variant => $meaning,)*
                }
            }
        }

        impl FromToml for $name {
            fn from_toml(value: Value) -> Result<Self> {
                Ok([$(Self::$variant),*][value.choose($what, &[$($text),*])?])
            }
        }
    };
}

/// Declares a choice among the values that an iterator gives, under the names that they display as.
macro_rules! all_named {
    (struct $name:ident($what:literal, $target:ty, $all:expr)) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) struct $name(pub(super) $target);

        impl $name {
            fn names() -> &'static [String] {
                static NAMES: std::sync::OnceLock<Vec<String>> = std::sync::OnceLock::new();
                NAMES.get_or_init(|| $all.map(|value| value.to_string()).collect())
            }
        }

        impl FromToml for $name {
            fn from_toml(value: Value) -> Result<Self> {
                let names: Vec<&str> = Self::names().iter().map(String::as_str).collect();
                Ok($name(Vec::from_iter($all)[value.choose($what, &names)?]))
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": Self::names() })
            }
        }
    };
}
pub(super) use {all_named, keys, names};
