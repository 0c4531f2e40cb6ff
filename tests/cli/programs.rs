//! LP and MPS files, as modelling tools write them.

use crate::sandbox::{Sandbox, gzip, solve};

/// Two mills and two shops. The optimum, 31.5, sends 4 and 1 from the north, and 5 from the south.
pub(crate) const MILLS: &str = "\
Minimize
 cost: 2.5 north_a + 4 north_b + 6 south_a + 3.5 south_b
Subject To
 north: north_a + north_b <= 7
 south: south_a + south_b <= 5
 a: north_a + south_a >= 4
 b: north_b + south_b >= 6
End
";

const AS_PYOMO: &str = "\\* Source Pyomo model name=mills *\\\n\nmin \ncost:\n+2.5 x(n_a)\n+4 x(n_b)\n+6 x(s_a)\n\
+3.5 x(s_b)\n+0 ONE_VAR_CONSTANT\n\ns.t.\n\nc_u_north_:\n+1 x(n_a)\n+1 x(n_b)\n<= 7\n\nc_u_south_:\n+1 x(s_a)\n\
+1 x(s_b)\n<= 5\n\nc_l_a_:\n+1 x(n_a)\n+1 x(s_a)\n>= 4\n\nc_l_b_:\n+1 x(n_b)\n+1 x(s_b)\n>= 6\n\nbounds\n   \
1 <= ONE_VAR_CONSTANT <= 1\n   0 <= x(n_a) <= +inf\n   0 <= x(n_b) <= +inf\nend\n";

const AS_JUMP: &str = "minimize\nobj: 2.5 x_1 + 4 x_2 + 6 x_3 + 3.5 x_4\nsubject to\nnorth: 0 <= 1 x_1 + 1 x_2 <= 7\n\
south: 1 x_3 + 1 x_4 <= 5\na: 1 x_1 + 1 x_3 >= 4\nb: 1 x_2 + 1 x_4 >= 6\nBounds\nx_1 free\n-infinity <= x_4 <= 9\n\
x_2 >= 0\nGeneral\nx_1\nEnd\n";

const FIXED_MPS: &str = "\
NAME          MILLS
ROWS
 N  COST
 L  NORTH
 L  SOUTH
 G  SHOP A
 E  SHOP B
COLUMNS
    N TO A    COST               2.5   NORTH                1
    N TO A    SHOP A               1
    N TO B    COST                 4   NORTH                1
    N TO B    SHOP B               1
    S TO A    COST                 6   SOUTH                1
    S TO A    SHOP A               1
    S TO B    COST               3.5   SOUTH                1
    S TO B    SHOP B               1
RHS
              NORTH                7   SOUTH                5
              SHOP A               4   SHOP B               6
RANGES
    R         SHOP B               2
ENDATA
";

/// The most of `x`, with this in place of `BOUNDS`. Its one row is `x <= 10`.
fn mps(marker: &str, rest: &str) -> String {
    format!(
        "NAME\nOBJSENSE\n MAX\nROWS\n N z\n L c\nCOLUMNS\n{marker} x z 1 c 1\nRHS\n b c 10\n{rest}ENDATA\n"
    )
}

#[test]
fn every_dialect_gives_the_same_value() {
    let lines = MILLS.replace('\n', " \\ a note\r\n");
    let capitals = format!("\u{feff}\n\n{}", MILLS.to_uppercase().replace("<=", "=<").replace(">=", ">"));
    for text in [MILLS, AS_PYOMO, AS_JUMP, &lines, &capitals] {
        solve("a.lp", text, "").gives("31.5");
        solve("a.LP.gz", gzip(text), "").gives("31.5");
        Sandbox::new().feed("solve - --format value", text).gives("31.5");
    }
    let free = FIXED_MPS.replace(" TO ", "_").replace("SHOP ", "").replace("  ", " ");
    for text in [FIXED_MPS, &free] {
        solve("a.mps", text, "").gives("31.5");
        solve("a.mps.gz", gzip(text), "").gives("31.5");
        solve("a.txt", text, "").gives("31.5");
    }
}

#[test]
fn decimals_are_exact() {
    let tenths =
        "Maximize\n 0.1 x + 0.2 y + 1e-9\nSubject To\n x + y <= 2.000000000000000001\nBounds\n y <= 1\nEnd";
    solve("a.lp", tenths, "").gives("0.3000000010000000001");
}

#[test]
fn bounds_and_ranges_have_their_usual_meaning() {
    const INTEGERS: &str = " M 'MARKER' 'INTORG'\n";
    for (marker, rest, value) in [
        ("", "", "10"),
        ("", "BOUNDS\n UP b x 2.5\n", "2.5"),
        ("", "BOUNDS\n UI b x 2.5\n", "2"),
        ("", "BOUNDS\n BV b x\n", "1"),
        ("", "BOUNDS\n FX b x -3\n", "-3"),
        ("", "BOUNDS\n MI b x\n UP b x -4\n", "-4"),
        ("", "BOUNDS\n UP b x 1e30\n", "10"),
        ("", " b z 3\n", "7"),
        (INTEGERS, "", "1"),
        (INTEGERS, "BOUNDS\n PL b x\n", "10"),
        (INTEGERS, "BOUNDS\n LO b x 0\n", "10"),
    ] {
        solve("a.mps", mps(marker, rest), "").gives(value);
    }
    for (kind, range, least, most) in
        [("L", "-4", 6, 10), ("G", "4", 10, 14), ("E", "4", 10, 14), ("E", "-4", 6, 10)]
    {
        let text = mps("", &format!("RANGES\n r c {range}\n")).replace(" L c", &format!(" {kind} c"));
        solve("a.mps", &text, "").gives(&most.to_string());
        solve("a.mps", text.replace("MAX", "MIN"), "").gives(&least.to_string());
    }
    let as_pulp = mps("", "").replace("OBJSENSE\n MAX\n", "");
    solve("a.mps", format!("*SENSE:Maximize\n{as_pulp}"), "").gives("10");
}

#[test]
fn faults_are_refused_at_their_line() {
    for (old, new, words) in [
        ("2.5 north_a", "2.5 north_a + [ north_a ^ 2 ]", ["a.lp:2:", "quadratic terms"]),
        ("north_b <= 7", "north_b <= 7 + south_a", ["a.lp:4:", "all variables on the left"]),
        ("north_b <= 7", "north_b <= 7,5", ["a.lp:4:", "`,5`"]),
        ("<= 5", "<= 5.0.1", ["a.lp:5:", "not a number"]),
        (">= 4", ">= inf", ["a.lp:6:", "infinite"]),
        ("End", "SOS\n s: S1:: north_a:1\nEnd", ["a.lp:8:", "SOS"]),
        ("End", "Semi-continuous\n north_a\nEnd", ["a.lp:8:", "semi-continuous"]),
        ("End", "", ["a.lp:7:", "cut short"]),
        ("Minimize", "Minimal", ["a.lp:1:", "`Minimize` or `Maximize`"]),
    ] {
        solve("a.lp", MILLS.replace(old, new), "").fails(2, &words);
    }
    for (rest, words) in [
        (" b d 1\n", ["a.mps:11:", "unknown row `d`"]),
        ("BOUNDS\n UP b y 1\n", ["a.mps:12:", "unknown variable `y`"]),
        ("BOUNDS\n UP b x -1\n", ["a.mps:12:", "solvers differ"]),
        ("BOUNDS\n SC b x 1\n", ["a.mps:12:", "semi-continuous"]),
        ("QUADOBJ\n x x 1\n", ["a.mps:12:", "quadratic"]),
        ("BOUNDZ\n", ["a.mps:11:", "`BOUNDS`"]),
    ] {
        solve("a.mps", mps("", rest), "").fails(2, &words);
    }
    solve("a.lp", MILLS, "--variant rooks").fails(2, &["leave out `--variant`"]);
}

#[test]
fn a_batch_takes_them_and_a_problem_file_can_expect_their_value() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.lp", MILLS).write("set/b.mps.gz", gzip(FIXED_MPS)).write("set/notes.gz", "");
    sandbox.write("set/c.toml", "graph-file = 'a.lp'\nexpect = 31");
    let results = sandbox.run("batch set --format jsonl --out log.jsonl").exits(1).json_lines();
    let seen: Vec<String> =
        results.iter().map(|result| format!("{} {}", result["value"], result["exit"])).collect();
    assert_eq!(seen, ["31.5 0", "31.5 0", "31.5 1"]);
    assert!(sandbox.run("report log.jsonl --format html").out.contains("north_a = 4"));
    sandbox.feed("verify set/a.lp -", results[0].to_string()).exits(0);
}
