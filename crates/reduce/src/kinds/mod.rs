//! The kinds of problem. Each is a folder with all that there is to know about it, and one line below.

mod checking;
mod definition;
mod layout;
mod move_graph;
mod runs;

use std::fmt;

pub(crate) use definition::{Decoder, Definition, Purpose, Statement, Verdict};
pub use place::breaches::{Rule, breaches};
pub use place::plain::PlaceModel;

use crate::Goal;

/// The modules are declared outside this, where rustfmt can find them.
macro_rules! kinds {
    ($(#[doc = $doc:literal] $kind:ident in $module:ident,)+) => {
        /// What is sought.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = $doc] $kind,)+
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Kind] = &[$(Kind::$kind),+];

            /// The name in problem files and results.
            pub fn name(self) -> &'static str {
                match self {
                    $(Kind::$kind => stringify!($module),)+
                }
            }

            pub(crate) fn definition(self) -> &'static dyn Definition {
                match self {
                    $(Kind::$kind => &$module::$kind,)+
                }
            }
        }
    };
}

mod cover;
mod cut;
mod pairs;
mod partition;
mod paths;
mod place;
mod select;

kinds! {
    /// Cells such that every segment holds its quota and no two are a move apart.
    Place in place,
    /// The cheapest segments such that every open cell lies on one.
    Cover in cover,
    /// The best pairs of open cells a move apart, by default the most that are disjoint.
    Pairs in pairs,
    /// The lightest open cells to wall up, or sides to fence, so that no walk leads from a source to a sink.
    Cut in cut,
    /// The best walks from sources to sinks, by default the most.
    Paths in paths,
    /// The fewest rectangles that tile the open cells.
    Partition in partition,
    /// The cells of the greatest weight, less their boundary, that hold all that they require.
    Select in select,
}

impl Kind {
    /// The kind with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// Whether a key of a problem file, of a tile or of a family of lines has a meaning in this kind. Where a tile's
    /// key differs in that from the problem's, it is asked as `tiles.moves` or `tiles.capacity`.
    pub fn uses(self, key: &str) -> bool {
        let lists = |kind: &Kind| kind.definition().keys().contains(&key);
        lists(&self) || !Kind::ALL.iter().any(lists)
    }

    /// Whether a problem of this kind may state this goal.
    pub fn takes(self, goal: Goal) -> bool {
        self.definition().stated_goals().contains(&goal)
    }

    /// Whether a board of this kind may have cells of this role.
    pub fn allows(self, role: grid_model::Role) -> bool {
        let lists = |kind: &Kind| kind.definition().roles().contains(&role);
        lists(&self) || !Kind::ALL.iter().any(lists)
    }

    /// Whether its optima can be explained and listed.
    pub fn lists_optima(self) -> bool {
        self.definition().lists_optima()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}
