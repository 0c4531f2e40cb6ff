//! Bytes in; boards, tables and graphs out.
//!
//! A `file` is unpacked, and its `content` goes to the reader for its format. Delimited text and workbooks both
//! become a `sheet` of cells, in which `table` finds the board. Every board comes out as a `drawing`.

mod content;
mod delimited;
mod dimacs;
pub(crate) mod drawing;
pub(crate) mod drawn;
pub(crate) mod file;
pub(crate) mod form;
pub(crate) mod graph;
mod image;
pub(crate) mod judge;
pub(crate) mod labels;
pub(crate) mod limits;
pub(crate) mod linear;
mod map;
mod matrix_market;
pub(crate) mod numerals;
pub(crate) mod place;
pub(crate) mod reading;
pub(crate) mod sheet;
mod short;
mod sniff;
pub(crate) mod table;
pub(crate) mod text;
mod unpack;
pub(crate) mod weights;
mod words;
#[cfg(feature = "workbooks")]
pub(crate) mod workbook;

pub(crate) use self::content::Content;
