//! Every word that the table reader knows, and the forms that it sees in labels.
//!
//! No word makes a number or a symbol part of the board, or takes one off it. Words mark headers and notes, raise
//! doubts, and choose the reading that is offered first.

const IDS: &str = "id name no nr";
const THINGS: &str = "column date day depot employee from job paper person project reviewer room row shift shop \
                      source staff student task team to week who worker year";
const TOTALS: &str = "average gesamt mean somme subtotal subtotals sum suma summe totaal total totale totals";
const QUOTAS: &str = "age anzahl availability available bedarf budget cap capacity count demand fte hours \
                      kapazität least limit load max maximum min minimum most need needed needs phone places \
                      priority quota rate required requirement salary seats seniority shifts slots spots \
                      stock supply target wage wanted";
const NOTES: &str = "comment comments note notes remark remarks";
const CHOICES: &str = "choice option pick pref preference rank wish";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";
const DAYS: &str = "mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday sat saturday sun \
                    sunday";
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const YES: &str = "yes y true ok can available free ja oui ✓ ✔ ✅ ☑";
const NO: &str = "no n false off cannot unavailable busy nein non ✗ ✘ ❌ ☐";
const NOTHING: &str = "n/a #n/a n.a. na <na> nan none null nil tbd";

fn is_in(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known == word.as_bytes())
}

/// The runs of letters, in lower case.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

fn has(list: &str, text: &str) -> bool {
    if !text.is_ascii() {
        return words(text).any(|word| is_in(list, &word));
    }
    // This runs for each label of a long list, so it makes no copies. No listed word is a single letter.
    let mut words = text.as_bytes().split(|byte| !byte.is_ascii_alphabetic()).filter(|word| word.len() > 1);
    words
        .any(|word| list.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word)))
}

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit())
}

/// Whether a column with this heading holds labels, even if they are numbers.
pub(super) fn heads_labels(heading: &str) -> bool {
    matches!(&*heading.to_lowercase(), "" | "#" | "row" | "unnamed: 0")
        || (!has_digit(heading) && words(heading).last().is_some_and(|last| is_in(IDS, &last)))
}

/// Whether a cell of a list's first row is surely a heading.
pub(super) fn heads_list(heading: &str) -> bool {
    !heading.is_empty()
        && (heads_labels(heading) || is_in(THINGS, &heading.to_lowercase()) || says_choice(heading))
}

pub(super) fn says_total(label: &str) -> bool {
    has(TOTALS, label)
}

pub(super) fn says_quota(label: &str) -> bool {
    has(QUOTAS, label)
}

pub(super) fn says_notes(label: &str) -> bool {
    has(NOTES, label)
}

pub(super) fn says_day(label: &str) -> bool {
    has(DAYS, label)
}

pub(super) fn says_choice(label: &str) -> bool {
    let is_ordinal = || has_digit(label) && words(label).all(|word| is_in("st nd rd th", &word));
    has(CHOICES, label)
        || is_in(ORDINALS, &label.to_lowercase())
        || (words(label).count() == 1 && is_ordinal())
}

pub(super) fn says_arc(tail: &str, head: &str) -> bool {
    has("from source src tail origin", tail) && has("to target dst head destination sink", head)
}

/// The number in a heading such as `Pick 2`, `2nd` or `Second choice`, and its other words. Of several numbers, as in
/// `Q7 [choice 2]`, it is the last.
pub(super) fn numbered(heading: &str) -> Option<(usize, Vec<String>)> {
    let digits = heading.rsplit(|character: char| !character.is_ascii_digit()).find(|run| !run.is_empty());
    let ordinal = words(heading).find_map(|word| ORDINALS.split(' ').position(|known| known == word));
    let number = ordinal.map(|from_zero| from_zero + 1).or_else(|| digits?.parse().ok())?;
    let stem =
        Vec::from_iter(words(heading).filter(|word| !is_in(ORDINALS, word) && !is_in("st nd rd th", word)));
    (!heads_labels(&stem.join(" ")) || stem.is_empty()).then_some((number, stem))
}

/// Whether a cell stands where there is no value.
pub(super) fn says_nothing(text: &str) -> bool {
    text.chars().all(|character| "-–—.?_/".contains(character))
        || (text.len() < 5
            && !has_digit(text)
            && NOTHING.split(' ').any(|known| known.eq_ignore_ascii_case(text)))
}

pub(super) fn says_yes_or_no(text: &str) -> Option<bool> {
    let word = text.trim_end_matches('\u{fe0f}').to_lowercase();
    (is_in(YES, &word) || is_in(NO, &word)).then(|| is_in(YES, &word))
}

/// What the spellings of one day have in common: `Mon` and `Monday`, or `01 Mar` and `March 1`.
pub(super) fn day_key(label: &str) -> Vec<String> {
    let parts = label.split(|character: char| !character.is_alphanumeric()).filter(|part| !part.is_empty());
    let plain = |part: String| match part.get(..3) {
        Some(start) if is_in(DAYS, &part) || is_in(MONTHS, start) => start.to_owned(),
        _ => part.trim_start_matches('0').to_owned(),
    };
    let mut key = Vec::from_iter(parts.map(str::to_lowercase).map(plain));
    key.sort_by_key(|part| has_digit(part));
    key
}

/// How a date is spelled: by the mark between its numbers and whether the year comes first, or with a month's name.
pub(super) fn date_form(label: &str) -> Option<(char, bool)> {
    // It has two marks, or three letters.
    if label.bytes().filter(|byte| !byte.is_ascii_digit()).count() < 2 {
        return None;
    }
    let date = label.split([' ', 'T']).next()?;
    let has_numbers = |mark: char| {
        let is_number =
            |part: &str| (1..=4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
        date.split(mark).all(is_number) && date.split(mark).count() == 3 && date.len() > 5
    };
    if let Some(mark) = ['-', '/', '.'].into_iter().find(|&mark| has_numbers(mark)) {
        return Some((mark, date.find(mark) == Some(4)));
    }
    let is_month = |word: String| word.get(..3).is_some_and(|start| is_in(MONTHS, start));
    (has_digit(label) && words(label).any(is_month)).then_some((' ', false))
}
