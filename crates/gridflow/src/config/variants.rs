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
