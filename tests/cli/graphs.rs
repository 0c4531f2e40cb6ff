//! DIMACS and Matrix Market files.

use serde_json::json;

use crate::files::savings;
use crate::sandbox::{Sandbox, solve};

const MAX: &str = "c pipes\np max 3 3\nn 1 s\nn 3 t\na 1 2 inf\na 2 3 4\na 2 3 1\n";
const MIN: &str = "p min 3 3\nn 1 4\nn 3 -4\na 1 2 0 3 -1\na 2 3 0 9 2\na 1 3 2 9 5\n";
const ASSIGNMENT: &str = "p asn 5 4\nn 1\nn 4\na 1 2 1\na 1 3 7\na 4 2 9\na 4 2 4\n";
const MATRIX: &str =
    "%%MatrixMarket matrix coordinate real general\n% note\n2 3 4\n1 1 0.1\n1 1 -1e-1\n2 1 3\n1 3 0\n";

#[test]
fn each_format_is_solved_and_verified_in_its_own_ids() {
    for (text, value) in [(MAX, 5), (MIN, 12), (ASSIGNMENT, 11), (MATRIX, 2)] {
        savings(text).into_iter().for_each(|bytes| solve("graph.dat", bytes, "").gives(&value.to_string()));
        let sandbox = Sandbox::new();
        sandbox.write("graph", text).write("a.toml", format!("graph-file = 'graph'\nexpect = {value}"));
        let mut result = sandbox.run("solve a.toml --format json").exits(0).json();
        let verify = |result: &serde_json::Value| sandbox.feed("verify graph -", result.to_string());
        verify(&result).exits(0);
        for proof in [result["certificate"].take(), json!(null)] {
            let mut claim = json!({ "flow": result["flow"], "pairs": result["pairs"], "certificate": proof });
            verify(&claim).exits(0);
            if claim["flow"].is_array() {
                claim["flow"][1][2] = json!(1)
            } else {
                _ = claim["pairs"].as_array_mut().unwrap().pop()
            }
            verify(&claim).exits(1);
        }
        let exported = sandbox.run("export graph").exits(0).out;
        solve("again", exported, "").gives(&value.to_string());
    }
    let solved = |text| Sandbox::new().feed("solve - --format json", text).json();
    assert_eq!(
        (&solved(MAX)["flow"], &solved(MAX)["certificate"]["nodes"]),
        (&json!([[1, 2, 5], [2, 3, 4], [2, 3, 1]]), &json!([1, 2]))
    );
    assert_eq!(solved(ASSIGNMENT)["pairs"], json!([[1, 3], [4, 2]]));
}

#[test]
fn decimals_are_read_exactly() {
    for (text, value, formula) in [
        ("p max 3 3\nn 1 s\nn 3 t\na 1 2 0.1\na 2 3 Inf\na 1 3 2e-1\n", "0.3", "flow / 10\n"),
        ("p min 2 2\nn 1 4\nn 2 -4\na 1 2 0 1.5 0.25\na 1 2 0.5 9 2.5\n", "6.625", "cost / 1000\n"),
        (&ASSIGNMENT.replace("3 7", "3 7.05"), "11.05", "cost / 100\n"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("graph", text).run("solve graph --format value").gives(value);
        let result = sandbox.run("solve graph --format json").exits(0).out;
        sandbox.feed("verify graph -", &result).exits(0);
        sandbox.feed("verify graph -", result.replace(value, "1.5")).exits(1);
        let exported = sandbox.run("export graph").exits(0).out;
        assert!(exported.contains(formula), "{exported}");
        solve("again", exported, "").gives(value.replace('.', "").trim_start_matches('0'));
    }
    let flow = &Sandbox::new().feed("solve - --format json", MAX.replace("3 4", "3 4.5")).json()["flow"];
    assert_eq!(flow, &json!([[1, 2, 5.5], [2, 3, 4.5], [2, 3, 1]]));
}

#[test]
fn graphs_without_an_optimum_come_with_a_proof() {
    let cycle = "p min 2 2\na 1 2 0 inf -2\na 2 1 0 inf 1\n";
    for (text, status) in [
        (&MAX.replace("3 4", "3 inf")[..], "unbounded"),
        (cycle, "unbounded"),
        (&MIN.replace("2 9 5", "5 9 5"), "infeasible"),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox.write("graph", text).run("solve graph --format json").exits(3);
        assert_eq!(run.json()["status"], status);
        sandbox.feed("verify graph -", &run.out).exits(0);
        sandbox.write("graph", MIN).feed("verify graph -", &run.out).exits(1);
    }
}

#[test]
fn matrices_in_their_many_forms() {
    solve("a.mtx", MATRIX, "--drop-zeros").gives("1");
    for (matrix, stored, nonzero) in [
        ("%matrixmarket MATRIX Coordinate Pattern Symmetric\n  3 3 1\n\n  2 1\n", "2", "2"),
        ("%%MatrixMarket matrix coordinate pattern general\n1 1 1\n1 1 7\n", "1", "1"),
        ("%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 1 inf\n2 2 nan\n", "2", "2"),
        ("%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 2\n2 1 1D0\n1 2 1\n", "2", "0"),
        ("%%MatrixMarket matrix coordinate real general\n1 1 3\n1 1 0.1\n1 1 0.2\n1 1 -0.3\n", "1", "0"),
        ("%%MatrixMarket matrix array complex hermitian\n2 2\n0 0\n0 1e-400\n0 0\n", "2", "2"),
        ("%%MatrixMarket matrix array real general\n2 2\n1\n1\n0\n0\n", "1", "1"),
        ("%%MatrixMarket matrix coordinate unsigned-integer general\n2 2 2\n1 1 0\n2 2 7\n", "2", "1"),
        ("%%MatrixMarket matrix coordinate real general\n0 5 0\n", "0", "0"),
    ] {
        solve("a.mtx", matrix, "").gives(stored);
        solve("a.mtx", matrix, "--drop-zeros").gives(nonzero);
    }
}

#[test]
fn faults_name_their_line() {
    for (text, words) in [
        (MAX.replace("a 2 3 1\n", ""), ["graph:6:", "2 of the 3 arcs"]),
        (MAX.replace("a 2 3 1\n", "a 2 3"), ["graph:7:", "the line ends"]),
        (format!("{MAX}a 1 3 1\n"), ["graph:8:", "more arcs"]),
        (MAX.replace("a 2 3 4", "a 2 4 4"), ["graph:6:5", "from 1 to 3"]),
        (MAX.replace("3 4", "3 -4"), ["graph:6:", "negative"]),
        (MAX.replace("2 3 4", "2 2.5 4"), ["graph:6:", "whole number"]),
        (MAX.replace("n 3 t", "n 1 t"), ["graph:4:", "must differ"]),
        (MAX.replace("p max", "p sp"), ["graph:2:", "`max`, `min` or `asn`"]),
        (MIN.replace("-4", "-3.5"), ["supply is 4,", "demand is 3.5"]),
        (MIN.replace("-4", "-3"), ["supply is 4", "demand is 3"]),
        (MIN.replace("2 9 5", "10 9 5"), ["graph:6:", "lower bound"]),
        (ASSIGNMENT.replace("a 1 3", "a 1 4"), ["graph:5:", "must lead from"]),
        (MATRIX.replace("2 1 3", "0 1 3"), ["graph:6:1", "counts from 1"]),
        (MATRIX.replace("2 3 4", "2 3 5"), ["graph:7:", "4 of the 5 entries"]),
    ] {
        solve("graph", text, "").fails(2, &words);
    }
}
