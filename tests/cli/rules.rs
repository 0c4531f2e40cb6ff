//! Groups, amounts, goals and sides, as problem files and results state them.

use serde_json::json;

use crate::sandbox::{Sandbox, solve};

const ROTA: &str = "\
Name,Grade,Most,Mon am,Mon pm,Tue am,Tue pm
Ada,senior,3,9,8,7,6
Ben,senior,1,5,4,3,2
Cy,,2,1,1,1,1
";

fn on_rota(lines: &str) -> crate::sandbox::Run {
    let toml = format!("board-file = 'a.csv'\nread = {{ ignore = ['Grade', 'Most'] }}\nlines = [{lines}]");
    Sandbox::new().write("a.csv", ROTA).write("a.toml", toml).run("solve a.toml --format value")
}

#[test]
fn every_form_of_groups_and_of_their_values() {
    for (lines, value) in [
        ("{ rows = 'all', max = 3 }", 9 + 8 + 7),
        ("{ rows = 'each', columns = 2 }", 9 + 7 + 5 + 3 + 1 + 1),
        ("{ rows = 2, columns = 3 }", 9 + 6 + 1 + 1),
        ("{ rows = ['Ada', 'Ben'], columns = 'each' }", 30 + 4),
        ("{ rows = [2, 'Ada'] }", 9 + 4),
        ("{ columns = { am = [1, 3], pm = ['Mon pm', 4] }, max = { am = 2, default = 0 } }", 9 + 7),
        ("{ rows = 'Grade', columns = 2, max = { senior = 2 } }", 30 + 4),
        ("{ rows = 'each', columns = 2, max = { Ada = 0, default = 2 } }", 14 + 4),
        ("{ rows = 'each', columns = 'each', max = { 'Mon am' = 1, default = 0 } }", 9 + 5 + 1),
        ("{ rows = 'each', columns = 2, max = [0, 2, 1] }", 14 + 2),
        ("{ rows = 'each', columns = 2, max = [0, 1] }", 7 + 3 + 1),
        ("{ rows = 'each', max = 'Most' }", 24 + 5 + 2),
        ("{ along = 'row', window = 2 }", 9 + 7 + 5 + 3 + 2),
    ] {
        assert_eq!(on_rota(lines).exits(0).out.trim(), value.to_string(), "{lines}");
    }
}

#[test]
fn nonsense_in_groups_is_an_error_at_its_line() {
    for (lines, words) in [
        ("{ rows = { a = ['Ada', 'Ben'], b = [2] } }", "`Ben` is in both `a` and `b`"),
        ("{ rows = ['Ada', 1] }", "`Ada` is listed twice"),
        ("{ rows = ['Adda'] }", "did you mean `Ada`?"),
        ("{ rows = [0] }", "no row 0"),
        ("{ columns = [5] }", "from 1 to 4"),
        ("{ rows = [] }", "is empty"),
        ("{ rows = {} }", "no row is in a group"),
        ("{ rows = 0 }", "a size from 1"),
        ("{ rows = [[1], [2]] }", "cannot hold lists"),
        ("{ rows = 'Team' }", "no column named `Team`"),
        ("{ rows = 'each', along = 'row' }", "just one of these"),
        (
            "{ rows = 'each', columns = 'each', max = { Ada = 1, 'Mon am' = 0 } }",
            "by the rows or by the columns",
        ),
        ("{ rows = 'Grade', max = { senoir = 1 } }", "did you mean `senior`?"),
        ("{ rows = 'Grade', max = [1, 2] }", "fits neither"),
        ("{ rows = 'each', columns = 2, min = { Ben = 2 }, max = 1 }", "for `Ben`, `min` is 2"),
        ("{ rows = 'each', window = 2 }", "along a direction"),
        ("{ along = 'row', window = 2, min = 1 }", "no `min`"),
    ] {
        on_rota(lines).fails(2, &[words, "a.toml:3:", "help: "]);
    }
}

#[test]
fn nonsense_in_amounts_goals_and_sides_is_an_error_at_its_line() {
    for (second_line, words) in [
        ("demand = 2", "above its `capacity`"),
        ("capacity = [[1, 1]]", "takes 2 rows of 2"),
        ("capacity = [[1, 1], [1]]", "row 2 of `capacity` has 1"),
        ("capacity = 1.5", "not whole"),
        ("capacity = 2\nmoves = 'knight'", "`moves`"),
        ("goal = []", "is empty"),
        ("goal = ['most', 'fill']", "stands only alone"),
        ("goal = ['most', 'most']", "twice"),
        ("goal = 'even'", "even = true"),
        ("goal = 'fill'\nkind = 'pairs'", "no use for the goal `fill`"),
        ("goal = 'min-max'\nkind = 'paths'", "no meaning in `paths`"),
        ("sides = 1", "`place` has no use for `sides`"),
        ("sides = -1\nkind = 'cut'", "negative"),
        ("sides = 1\nkind = 'cut'\nmoves = 'king'", "no single side"),
        ("sides = 0.5\nkind = 'paths'", "no whole number"),
        ("sides = { right = [[1], [1]] }\nkind = 'cut'", "`down` is missing"),
        ("sides = { right = [[1], [1]], down = [[1, 1]] }\nvariant = 'enclose'", "edge"),
        ("ends = 'anywhere'\nkind = 'paths'", "cycle"),
        ("tiles = { a = { moves = 'king' } }", "no use for `moves` in a tile"),
        ("tiles = { a = { capacity = 2 } }", "no use for `capacity` in a tile"),
    ] {
        solve("a.toml", format!("board = ['..', '..']\n{second_line}"), "")
            .fails(2, &[words, "a.toml:2:", "help: "]);
    }
}

#[test]
fn the_new_rules_are_inherited_and_their_names_stay_free_for_symbols() {
    let sandbox = Sandbox::new();
    let value = |toml: &str| sandbox.write("a.toml", toml).run("solve a.toml --format value");
    sandbox.write("twice.toml", "capacity = 2\nlines = []\ngoal = 'most'").write("a.csv", "once,.,ends\n");
    value("variant = 'twice.toml'\nsize = [1, 3]").gives("6");
    value("variant = 'twice.toml'\nkind = 'pairs'\nsize = [1, 3]").gives("2");
    value("variant = 'assignment'\nkind = 'pairs'\nsize = [1, 4]").gives("2");
    value("variant = 'path-cover'\nsize = [2, 3]").gives("2");
    value("variant = 'fences'\nboard = ['SS.', '...']").gives("6");
    value("board-file = 'a.csv'\n[tiles]\nonce = 'wall'\nends = 'open'").gives("1");
    value("kind = 'paths'\nboard = 'SaT'\n[tiles.a]\ncapacity = 0").gives("0");
    solve("a.csv", "Depot,North,South,Supply\nLeeds,1,3,5\nYork,2,7,9\nDemand,4,6,\n", "--variant transport")
        .gives("30");
}

#[test]
fn results_hold_amounts_values_and_sides_and_verify_checks_them() {
    let sandbox = Sandbox::new();
    let solved = |toml: &str| sandbox.write("a.toml", toml).run("solve a.toml --format json").exits(0).json();
    let verify = |claim: serde_json::Value| sandbox.feed("verify a.toml -", claim.to_string());

    let result = solved(
        "weights = [[1.5, 2]]\ncapacity = 2\nlines = [{ along = 'row', max = 3 }]\ngoal = ['most', 'lightest']",
    );
    assert_eq!(
        [&result["cells"], &result["amounts"], &result["values"]],
        [&json!([[0, 0], [0, 1]]), &json!([2, 1]), &json!([3, 5])]
    );
    assert_eq!(verify(result.clone()).exits(0).err, "");
    verify(json!({ "cells": result["cells"], "amounts": [1, 2] })).fails(1, &["its value is 5.5"]);
    verify(json!({ "cells": result["cells"], "amounts": [1, 1] })).fails(1, &["3 are possible"]);
    verify(json!({ "cells": result["cells"], "amounts": [2] })).fails(1, &["1 `amounts` for 2 `cells`"]);
    verify(json!({ "cells": result["cells"], "amounts": [2, 1], "values": [4, 5] }))
        .fails(1, &["reaches [3, 5]"]);

    let result = solved("variant = 'fences'\nsides = 0.5\nboard = ['S.']");
    assert_eq!(result["value"], 2);
    assert_eq!(result["sides"].as_array().unwrap().iter().filter(|side| side[1].is_null()).count(), 3);
    verify(result).exits(0);
    verify(json!({ "sides": [[[0, 0], [0, 1]]] })).fails(1, &["illegal"]);

    let nothing = solved("board = '~'\ngoal = 'min-max'");
    assert!(nothing["status"] == "optimal" && nothing["value"].is_null());
    verify(nothing).gives("verified: legal and optimal, with the value null");
    verify(json!({ "cells": [], "value": 0 })).fails(1, &["worth null"]);
}

#[test]
fn even_loads_without_their_goal_get_a_warning() {
    let rules = "size = [2, 2]\nlines = [{ along = 'row', even = true }, 'column']";
    solve("a.toml", rules, "").fails(0, &["does nothing without the goal `even`", "a.toml:2:"]);
}
