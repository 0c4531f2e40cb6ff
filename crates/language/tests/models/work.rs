//! Work is in proportion to the model, and what is past a limit is refused.

use std::sync::atomic::AtomicBool;

use base::{Halt, Watch};
use language::{Specification, World};
use model::Model;

use crate::{entries, expand, on_board};

/// A scan would take more than twice the limit of steps in each of these, and be refused.
#[test]
fn slices_membership_and_equal_fields_are_look_ups() {
    let start =
        "let n = 40000; let arcs = [(k, 7 * k % n) for k in range(n)]; var x = binary for a, b in arcs";
    for rule in [
        "sum(x[k, :]) <= sum(x[:, k]) for k in range(n)",
        "sum(x[a, b] for a, b in arcs if b == k) <= 1 for k in range(n)",
        "sum(x[arc] for arc in arcs if k in arc) <= 1 for k in range(n)",
        "sum(x[a, b] for a, b in x if a == k or b in [k, k + 1]) <= 1 for k in range(n)",
        "sum(x[a, b] for a, b in arcs for j in range(2) if a % 2 == k % 2 and b == k) <= 1 for k in range(n)",
        "x[arc] <= ((arc[1], arc[0]) in arcs) for arc in arcs",
        "x[arc] <= sum(a for a, b in arcs) for arc in arcs",
    ] {
        let model = expand(&format!("{start}; {rule}"), World::default()).unwrap().1;
        assert_eq!(model.row_count(), 40_000, "{rule}");
    }
    let row = ".".repeat(200);
    let far = "var x = binary for cell in cells if min(distance(cell, door) for door in [(0, 0), (199, 199)]) > 198";
    assert_eq!(expand(far, on_board(&[row.as_str(); 200])).unwrap().1.variable_count(), 200);
}

#[test]
fn what_is_too_deep_or_too_large_is_refused() {
    let chain = |first: &str, next: &str| {
        let lets =
            (1..200).map(|step| format!("let a{step} = {}", next.replace('@', &format!("a{}", step - 1))));
        format!("var x = integer(-9, 9); let a0 = {first}; {}; a199 <= 1", Vec::from_iter(lets).join("; "))
    };
    for text in [
        format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000)),
        format!("{}1", "-".repeat(100_000)),
        format!("{}1", "not ".repeat(100_000)),
        format!("[]{}", "[0]".repeat(100_000)),
        format!("{}1", "1 if 1 else ".repeat(100_000)),
        format!("1 {}", Vec::from_iter((0..100).map(|k| format!("for k{k} in [1]"))).join(" ")),
        "var x = binary for k in range(1e12)".into(),
        "maximize sum(a * b for a in range(1e6) for b in range(1e4))".into(),
        chain("[1]", "[@]"),
        chain("[1]", "[@, @, @]"),
        chain("'ab'", "@ + @"),
        chain("x", "abs(@ - 3)"),
    ] {
        let error = expand(&text, World::default()).err().unwrap();
        assert!(error.cause().contains("which is the limit"), "{}: {error}", &text[..30]);
    }
    let long = format!("maximize 1{}", " + 1".repeat(100_000));
    assert_eq!(crate::solve(&long, World::default()).goals, [100_001.into()]);
}

#[test]
fn an_interrupt_stops_the_expansion() {
    static STOP: AtomicBool = AtomicBool::new(true);
    let specification = Specification::parse(entries("maximize sum(k for k in range(1e6))")).unwrap();
    let watch = Watch { interrupt: Some(&STOP), deadline: None };
    let error = specification.expand(World::default(), &mut Model::new(), &watch).unwrap_err();
    assert_eq!(error.halt(), Some(Halt::TimedOut));
}
