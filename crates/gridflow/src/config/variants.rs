//! The built-in variants, compiled in from `configs/variants`.

macro_rules! built_in {
    ($($name:literal)*) => {
        /// Each name with its TOML.
        pub(crate) const BUILT_IN: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../../../configs/variants/", $name, ".toml")))),*];
    };
}

built_in! {
    "rooks" "bishops" "knights" "kings" "queens" "assignment" "segment-cover" "line-cover" "dominoes" "enclose" "escape"
    "rectangles" "bars" "open-pit" "fences" "transport" "path-cover"
    "max-flow" "shortest-route" "transshipment" "projects" "bookings" "evacuation" "levelling" "rounding" "polyominoes"
    "akari" "sudoku"
}

/// The variants whose rows and columns no wall parts, also under a file's own `lines`. Each comes with the text by which
/// the fingerprints in stored batch logs know it. That text means the same on any board without walls.
pub(super) const WITH_WHOLE_LINES: [(&str, &str); 2] = [
    (
        "assignment",
        r#"description = "As many cells as fit, one to a row and one to a column, at the least total weight"
variant = "rooks"
goal = "fill"
"#,
    ),
    (
        "transport",
        r#"description = "The cheapest shipments from rows to columns, in a table of costs with a Supply column and a Demand row"
capacity = "any"
goal = "lightest"
lines = [{ along = "row", max = "Supply" }, { along = "column", min = "Demand", max = "Demand" }]
"#,
    ),
];
