//! Bad problem files: each is refused with its place, its cause and a cure.

use crate::sandbox::{Sandbox, solve};

#[test]
fn an_error_quotes_its_line() {
    let run = solve("yard.toml", "board = '''\n.....\n..#..\n..#.\n'''\n", "").exits(2);
    let expected = "\
error: row 3 of the board has 4 cells, but the rows above it have 5
 --> yard.toml:4:1
  |
4 | ..#.
  | ^^^^ 1 short
  |
  = help: fill the row out with `.` (open) or `#` (wall); a space is not a cell
";
    assert_eq!((run.out.as_str(), run.err.as_str()), ("", expected));
}

#[test]
fn a_key_below_a_header_is_sent_back_to_the_top() {
    for table in
        ["[tiles]\no = 'gap'", "[tiles.o]\nweight = 2", "[[lines]]\nalong = 'row'", "[read]\nformat = 'csv'"]
    {
        for stray in ["expect = 2", "  border = 'sink'"] {
            solve("a.toml", format!("size = [2, 2]\n{table}\n{stray}"), "")
                .fails(2, &["a.toml:4", "move it above"]);
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", ".,border,.\n");
    for tiles in ["[tiles]\n'border' = 'wall'", "tiles = { border = 'wall' }"] {
        sandbox
            .write("a.toml", format!("board-file = 'a.csv'\n{tiles}"))
            .run("solve a.toml --format value")
            .gives("2");
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (second_line, words) in [
        ("bord = '.'", "did you mean `board`?"),
        ("variant = 'rocks'", "did you mean `rooks`?"),
        ("kind = 'covers'", "did you mean `cover`?"),
        ("lines = ['rows']", "did you mean `row`?"),
        ("lines = [{ along = 'row', mx = 2 }]", "did you mean `max`?"),
        ("tiles = { a = 'wal' }", "did you mean `wall`?"),
        ("format = 2\nnew-key = 1", "has format 2"),
        ("shape = 'bar'", "`place` has no use for `shape`"),
        ("lines = [{ along = 'row', cost = 2 }]", "`place` has no use for `cost`"),
        ("wrap = true\nkind = 'partition'", "no use for `wrap`"),
        ("kind = 'cover'", "needs lines"),
        ("goal = 'min'\nkind = 'paths'", "least number of walks"),
        ("lines = [{ along = 'row', min = 2 }]", "above `max`"),
        ("lines = [{ along = 'row', max = [1] }]", "1 number, but the board has 2 rows"),
        ("lines = [{ along = 'diagonal', max = [1, 1] }]", "only rows and columns"),
        ("lines = [{ regions = ['AB', 'AB'], max = { C = 1 } }]", "named `C`"),
        ("lines = [{ regions = ['AB', 'A'] }]", "row 2 of the regions"),
        ("lines = [{ max = 2 }]", "`along` or `regions`"),
        ("moves = [[0, 0]]", "goes nowhere"),
        ("moves = [1, 2]", "a step such as"),
        ("lines = [{ along = 'row', cost = -1 }]\nkind = 'cover'", "negative"),
        ("weights = [[1, -1], [1, 1]]\nkind = 'cut'", "negative"),
        ("weights = [[1, 2]]", "1 rows of 2"),
        ("weights = [[1, nan], [1, 1]]", "not a finite number"),
        ("tiles = { X = { weight = 2 } }", "had the role `wall`"),
        ("expect = '5'", "remove the quotes"),
        ("size = [2, 2]", "both give the problem"),
        ("name = “a”", "straight quotes"),
        ("variant = 'missing.toml'", "cannot read `missing.toml`"),
    ] {
        solve("a.toml", format!("board = ['..', '..']\n{second_line}"), "")
            .fails(2, &[words, "a.toml:2:", "help: "]);
    }
    solve("a.toml", "expect = 1", "").fails(2, &["no board", "a.toml:1:"]);
    solve("a.toml", "board = '''\n..\n.?\n'''", "").fails(2, &["unknown symbol `?`", "a.toml:3:2"]);
    solve("a.txt", "..\n.R", "--variant dominoes").fails(2, &["fixed cell", "a.txt:2:2"]);
    solve("a.txt", "..\nS.", "").fails(2, &["is a source", "a.txt:2:1"]);
}

#[test]
fn a_cycle_of_variants_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "variant = 'b.toml'\nsize = [1, 1]").write("b.toml", "variant = './a.toml'");
    sandbox.run("solve a.toml").fails(2, &["cycle"]);
}

#[test]
fn the_users_text_cannot_drive_the_terminal() {
    let named = solve("a.toml", "name = \"\\u001b[2J\"\nsize = [1, 1]\n\"\\u001b]0;\" = 1", "").exits(2);
    let raw = solve("a.txt", "..\n.\u{1b}\n", "").exits(2);
    let text = Sandbox::new().feed("solve -", "name = \"\\u001b[2J\\u202e\"\nsize = [1, 1]").exits(0);
    assert!(text.out.starts_with("\\u{1b}[2J\\u{202e}: place"));
    assert!(!(named.err + &raw.err).contains('\u{1b}'));
}
