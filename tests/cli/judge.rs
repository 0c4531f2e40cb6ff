//! The online-judge stream.

use crate::sandbox::{FIRE_NET, Sandbox};

#[test]
fn streams_end_with_a_zero_or_without() {
    let sandbox = Sandbox::new();
    for end in ["", "0", "0 0\n", "\n0\nwhatever follows\n"] {
        sandbox.feed("judge", format!("4\n{FIRE_NET}2 3\n.#.\n...\n{end}")).gives("5\n3");
    }
    sandbox.feed("judge", "").gives("");
    sandbox
        .feed("judge --counted --variant bishops --algorithm backtrack", "2\r\n1\r\n.\r\n2\r\n..\r\n..\r\n")
        .gives("1\n2");
}

#[test]
fn boards_that_break_the_classic_programs() {
    let last_cell_open = format!("7\n{}XXXXXX.\n", "XXXXXXX\n".repeat(6));
    let checkerboard = format!("10\n{}", ".X.X.X.X.X\nX.X.X.X.X.\n".repeat(5));
    for algorithm in ["auto", "dinic", "push-relabel", "hungarian", "backtrack"] {
        Sandbox::new()
            .feed(&format!("judge --algorithm {algorithm}"), last_cell_open.clone() + &checkerboard)
            .gives("1\n50");
    }
}

#[test]
fn a_fault_keeps_the_answers_before_it() {
    let sandbox = Sandbox::new();
    let run = sandbox.feed("judge", "1\n.\n3\n...\n..\n");
    assert_eq!(run.out, "1\n");
    run.fails(2, &["stdin:5:1", "has 2 cells, but the size says 3"]);
    sandbox.feed("judge", "3\n...\n").fails(2, &["ends after 1 of the 3 rows"]);
    sandbox.feed("judge", "2\n1\n.\n1\n.\n").fails(2, &["--counted"]);
    sandbox.feed("judge --counted", "2\n1\n.\n").fails(2, &["1 of 2 boards"]);
    sandbox.feed("judge --counted", "1\n1\n.\n1\n.\n").fails(2, &["beyond the count"]);
    assert_eq!(sandbox.feed("judge", "1 2\nRR\n1\n.\n").exits(3).out, "infeasible\n1\n");
}
