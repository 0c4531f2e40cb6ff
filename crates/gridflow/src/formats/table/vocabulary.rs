//! Every word that the table reader knows.
//!
//! [`heads_labels`] decides how a table is read, and [`names_things`] and [`says_total`] whether it is refused, so
//! their words are fixed. The other lists only raise or spare warnings, and may grow.

const LABEL_HEADINGS: [&str; 6] = ["id", "name", "no", "no.", "nr", "#"];

const THINGS: [&str; 12] = [
    "employee", "worker", "person", "staff", "student", "who", "task", "job", "team", "room", "year", "week",
];

const TOTAL_WORDS: [&str; 2] = ["total", "totals"];
const TOTAL_HEADINGS: [&str; 8] = ["subtotal", "sum", "gesamt", "summe", "somme", "suma", "totale", "totaal"];

const QUOTAS: &[&str] = &[
    "anzahl",
    "available",
    "bedarf",
    "cap",
    "capacity",
    "count",
    "demand",
    "hours",
    "kapazität",
    "least",
    "limit",
    "load",
    "max",
    "maximum",
    "min",
    "minimum",
    "most",
    "need",
    "needed",
    "needs",
    "places",
    "quota",
    "required",
    "seats",
    "shifts",
    "slots",
    "spots",
    "supply",
    "target",
    "wanted",
];

const NOTES: &[&str] = &["comment", "comments", "note", "notes", "remark", "remarks"];

const CHOICES: &[&str] = &["1st", "choice", "first", "option", "pick", "pref", "preference", "wish"];

/// What the columns of a list of pairs are often called, besides [`THINGS`].
const PAIRED: &[&str] =
    &["column", "day", "depot", "from", "paper", "project", "reviewer", "shift", "shop", "source", "to"];

fn has_word(heading: &str, words: &[&str]) -> bool {
    heading
        .to_lowercase()
        .split(|character: char| !character.is_alphanumeric())
        .any(|word| words.contains(&word))
}

/// Whether a column with this heading holds labels, even if they are numbers.
pub(super) fn heads_labels(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    matches!(&*heading, "" | "row")
        || heading.rsplit([' ', '_', '-']).next().is_some_and(|last| LABEL_HEADINGS.contains(&last))
}

/// Whether a corner is more likely to say what the rows are than to be the label of one row or column.
pub(super) fn names_things(heading: &str) -> bool {
    heads_labels(heading) || THINGS.contains(&&*heading.to_lowercase())
}

pub(super) fn says_total(label: &str) -> bool {
    let label = label.trim_end_matches(':').to_lowercase();
    TOTAL_HEADINGS.contains(&&*label) || label.split(' ').any(|word| TOTAL_WORDS.contains(&word))
}

pub(super) fn says_quota(label: &str) -> bool {
    has_word(label, QUOTAS)
}

pub(super) fn says_notes(label: &str) -> bool {
    has_word(label, NOTES)
}

pub(super) fn says_choice(label: &str) -> bool {
    has_word(label, CHOICES)
}

/// Whether a cell of a list's first row is surely a heading.
pub(super) fn heads_list(heading: &str) -> bool {
    names_things(heading) || says_choice(heading) || PAIRED.contains(&&*heading.to_lowercase())
}
