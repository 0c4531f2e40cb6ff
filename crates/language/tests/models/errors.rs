//! Each mistake is pointed at, with the values of the loops and what to write instead.

use crate::{entries, expand, sample};

#[test]
fn an_error_shows_its_place_its_cause_and_its_cure() {
    let start = "var b = binary for k in range(3); var n = integer(0, 9); var m = integer(0, inf); var z = real(0, 1)";
    for (text, place, cause, cure) in [
        ("n = 3", "=", "found `=`", "`==`"),
        ("n / 2 <= 1", "/", "found `/`", "`0.5`"),
        ("2 n <= 1", "n", "found `n`", "`*`"),
        ("sum(b[k] for k in b <= 1", "", "ends where `)`", "complete"),
        ("n ** 3 <= 1", "3", "only power", "write"),
        ("sum(b[0:2]) <= 1", ":", "found `:`", "`range`"),
        ("n <= 'x", "'x", "closing quote", "`'`"),
        ("n <= 1 if 2 > 1", "n <= 1 if 2 > 1", "no `else`", "after the `for`"),
        ("maximize b[k] for k in b", "maximize b[k] for k in b", "one number", "`sum(…)`"),
        ("n <= len(raods)", "raods", "unknown name `raods`", "did you mean `roads`"),
        ("n <= len(neighbors((0, 0)))", "neighbors", "unknown name", "`neighbours`"),
        ("n <= len(pairs('kings'))", "'kings'", "does not fit", "`'king'`"),
        ("n <= len(neighbours(0, 1))", "0", "a cell is needed", "own brackets"),
        ("n * m <= 4", "n * m", "a product needs", "`n <= most * b`"),
        (
            "sum(1 for k in b if b[k]) <= 1",
            "b[k]",
            "a filter cannot depend on a variable, where k = 0",
            "multiply",
        ),
        ("b[n] <= 1", "n", "an index cannot", "a binary for each"),
        ("var y = integer(0, n)", "n", "a bound cannot", "a rule"),
        (
            "var y = integer(k, 1) for k in b",
            "k, 1",
            "between the bounds 2 and 1, where k = 2",
            "lower bound first",
        ),
        ("var y = binery", "binery", "a variable is", "`binary`"),
        ("b[k + 1] <= n for k in b", "b[k + 1]", "`b` has no key 3, where k = 2", "`b.get(…)`"),
        ("b.get((0, 1)) <= n", "b.get((0, 1))", "no keys of 2 parts", "look like 0"),
        (
            "n <= road.Cots for road in roads",
            "road.Cots",
            "no column 'Cots', where road = {From = 'Leeds'",
            "`road.Cost`",
        ),
        ("n <= road.To for road in roads", "n <= road.To", "the text 'York'", "another column"),
        (
            "n <= [1, 2][c - 1] for r, c in open",
            "[1, 2][c - 1]",
            "is negative, where r = 'Ann', c = 'Mon'",
            "`if`",
        ),
        ("n <= needs['Wde']", "needs['Wde']", "no key 'Wde'", "'Wed'"),
        ("b + 1 <= 2", "b", "a whole family", "`sum(…)`"),
        ("sum(b)", "sum(b)", "true or false", "`… <= 1`"),
        ("maximize n or 3", "n", "need truths", "`x > 0`"),
        ("maximize m >= 3 and n", "n", "need truths", "`x > 0`"),
        ("minimize m >= 3", "m >= 3", "a bound is `inf`", "finite bounds"),
        ("z < 1", "z < 1", "a real variable", "`integer`"),
        ("n % 2 == 0", "n % 2", "cannot take a variable", "quotient"),
        ("maximize n * distance((0, 0), (0, 2))", "distance((0, 0), (0, 2))", "`inf` can only", "filter"),
        ("n <= max(k for k in [])", "max(k for k in [])", "nothing to choose", "[0] +"),
        ("n <= ('1' == 1)", "('1' == 1)", "compared with the number", "`number(…)`"),
        ("n <= 1e30 * 1e30", "1e30 * 1e30", "128 bits", "smaller"),
        ("let p = 1 + q; let q = p", "p", "`p` needs `q` needs `p`", "others only"),
        ("let roads = 1", "1", "already the name", "rename"),
        ("let max = 3; max(n, 1) <= 2", "max", "not a function here", "hides"),
        ("show nn", "nn", "no variable or `let`", "`n`"),
    ] {
        let text = format!("{start}; {text}");
        let error = expand(&text, sample()).err().unwrap_or_else(|| panic!("{text} is taken"));
        let at = error.place().unwrap();
        assert_eq!(&entries(&text)[at.entry()].text[at.span()], place, "{text}: {error}");
        assert!(
            error.to_string().contains(cause) && error.cure().contains(cure),
            "{text}: {error}; {}",
            error.cure()
        );
    }
}

#[test]
fn no_soup_of_tokens_panics() {
    let tokens: Vec<_> =
        "b n k roads open 0 2.5 -1 inf 'Mon' ( ) ( ) [ ] , : + - * // % **2 == <= < in not and or if else \
                          for for_k_in sum( max( abs( all( len( range( distinct( ray( .get( .To é"
            .split(' ')
            .map(|token| token.replace('_', " "))
            .collect();
    let (mut rng, mut taken) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..3000 {
        let soup = Vec::from_iter((0..rng.usize(1..7)).map(|_| tokens[rng.usize(..tokens.len())].as_str()))
            .join(" ");
        let text = format!("var b = binary for k in range(3); var n = integer(0, 9); maximize {soup}");
        match expand(&text, sample()) {
            Ok(_) => taken += 1,
            Err(error) => assert!(
                error.place().is_some_and(|at| entries(&text)[at.entry()].text.get(at.span()).is_some()),
                "{soup}"
            ),
        }
    }
    assert!(taken > 30, "{taken}");
}
