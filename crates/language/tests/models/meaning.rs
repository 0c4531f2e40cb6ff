//! What expressions come to, and what the parts of a model are called.

use base::{Number, Watch};
use grid_model::Wrap;
use language::{Key, World};
use model::{Row, Status, Variable};

use crate::{expand, number, on_board, sample, solve};

fn all_hold(world: &World, lets: &str, claims: &[&str]) {
    for claim in claims {
        assert_eq!(solve(&format!("{lets}maximize {claim}"), world.clone()).goals, [Number::ONE], "{claim}");
    }
}

#[test]
fn expressions_mean_what_they_do_in_python_with_exact_numbers() {
    all_hold(
        &World::default(),
        "",
        &[
            "0.1 + 0.2 == 0.3 and 1e3 == 1_000 and .5 * 4 == 2",
            "1 + 2 * 3 - 4 == 3 and -3 ** 2 == -9 and 10 - 2 - 3 == 5 and 2 * 7 // 4 == 3",
            "(-7 // 2, -7 % 2, 7 // -2, 7 % -2, 7.5 // 2, 7.5 % 2) == (-4, 1, -4, -1, 3, 1.5)",
            "9223372036854775807 + 1 - 9223372036854775807 * 2 == -9223372036854775806",
            "(floor(-2.5), ceil(-2.5), abs(-2.5), number(' 1.50')) == (-3, -2, 2.5, 1.5)",
            "(0 or 5, 2 and 3, not 5, not [], True + True) == (5, 3, 0, 1, 2)",
            "not (1 < 0 < [][0]) and (1 or [][0]) and any(10 // n for n in [1, 0])",
            "(1 if 0 else 2 if 0 else 3) == 3 and 1 < 2 <= 2 != 3",
            "range(5, 0, -2) == [5, 3, 1] and range(2) == (0, 1) and len(range(3, 3)) == 0",
            "4 in range(0, 9, 2) and 5 not in range(0, 9, 2) and -2 not in range(0, 9, 2)",
            "[1, 2] + [3] == (1, 2, 3,) and (1,) != 1 and (1, 2) < (1, 2, 0) < (2,)",
            "'a' + \"b\" == 'ab' and 'b' in 'abc' and [c for c in 'it\\'s'][2] == \"'\"",
            "['ab', 'cd'][1, 0] == 'c' and [[1, 2], [3, 4]][:, 1] == [2, 4] and [[1, 2]].get((0, -1)) == 0",
            "[a * b for a, (b, _) in [(2, (3, 0)), (4, (5, 0))] if a > 2 if b] == [20]",
            "distinct([3, 1, 3, (0, 1), [0, 1]]) == [3, 1, (0, 1)]",
            "(sum([]), all([]), any([]), min(4, 2, 3), max(['a', 'b'])) == (0, 1, 0, 2, 'b')",
            "-inf < 0 < inf == inf + 1 and min(inf, 3) == 3",
            "[[i + j for j in range(i)] for i in range(3)] == [[], [1], [2, 3]]",
            "[sum(k for k in range(i)) for i in range(4) for j in range(2)] == [0, 0, 0, 0, 1, 1, 3, 3]",
            "1 == ( # a comment\n 1)",
        ],
    );
}

#[test]
fn families_go_by_their_keys_and_sums_by_their_values() {
    let lets = "let t = 10 * p + d for p in range(3) for d in range(p + 1); let u = r + c for cell in t for r, c in [cell]; \
                let v = 1 for cell in t; let twice = n for n in [5, 6, 5]; ";
    all_hold(
        &World::default(),
        lets,
        &[
            "t[2, 1] == t[(2, 1)] == 21 and v[2, 1] == 1 and u[(2, 1), 2, 1] == 3",
            "t[2, :] == [20, 21, 22] and t[:, 1] == [11, 21] and t[7, :] == [] and len(v[:, 0]) == 3",
            "t.get((0, 1)) == 0 and (0, 1) not in t and (1, 0) in t",
            "len(t) == 6 and sum(t) == sum(t[:, :]) == 84 and max(t) == 22 and sum(p for p, d in t) == 8",
            "[n for n in twice] == [5, 6] and sum(twice) == 11",
        ],
    );
}

#[test]
fn records_and_labels_are_found_by_name() {
    all_hold(
        &sample(),
        "let by_cell = 10 * r + c for r, c in open; ",
        &[
            "[road.To for road in roads if road['from'] == 'Leeds'] == ['York', 'Hull', 'York']",
            "roads[0] != roads[3] and roads[0].get('Toll') == 0",
            "[k for k in needs] == ['mon', 'Wed'] and sum(needs) == 7 and needs.Wed == 5",
            "by_cell['Bo', 'wed'] == 12 and by_cell['Cy', :] == [21, 22, 23] and by_cell.get(('Ann', 'Wed')) == 0",
            "[needs.get(d) for d in columns] == [2, 0, 5, 0] and [7, 8, 9]['Bo'] == 8",
            "[d for d in columns if d in ['Tue', 'thu']] == [1, 3] and ('Bo', 'Mon') in open",
            "[len([1 for r, c in cells if c == day]) for day in ['Mon', 'tue', 'Sun']] == [3, 3, 0]",
        ],
    );
}

#[test]
fn the_board_has_its_vocabulary() {
    let mut world = on_board(&["..#.", ".~..", "#..."]);
    all_hold(
        &world,
        "",
        &[
            "(len(rows), len(columns), len(cells), len(open), len(rim)) == (3, 4, 12, 9, 10)",
            "tile[0, 2] == '#' and sum(weight) == 12",
            "neighbours((0, 1)) == [(0, 0), (1, 1)] and neighbours((0, 0), 'knight') == [(1, 2), (2, 1)]",
            "pairs([(-2, 0)]) == [((0, 1), (2, 1)), ((0, 3), (2, 3))] and len(pairs()) == 12",
            "ray((1, 0), (0, 1)) == [(1, 1), (1, 2), (1, 3)] and ray((0, -1), 'row') == [(0, 0), (0, 1)]",
            "[len(run) for run in segments('row')] == [2, 1, 4, 3] and segments('antidiagonal')[1] == ((0, 1), (1, 0))",
            "distance((0, 0), (0, 3)) == 5 and distance((0, 0), (0, 2)) == inf and distance((0, 2), (0, 3)) == 1",
            "[distance(cell, (0, 3), [(0, 1), (-1, 0)]) for cell in cells] == [inf, inf, 1, 0, 4, 3, 2, 1, 5, 4, 3, 2]",
            "placements(['###']) == [((0, 3), (1, 3), (2, 3)), ((2, 1), (2, 2), (2, 3))]",
        ],
    );
    all_hold(
        &on_board(&["....."; 5]),
        "let rows = 7; ",
        &["len(placements(['###', '#..'])) == 96", "rows == 7"],
    );
    world.scene.as_mut().unwrap().board.set_wrap(Wrap { horizontal: true, vertical: false });
    all_hold(
        &world,
        "",
        &[
            "neighbours((0, 0)) == [(0, 3), (0, 1), (1, 0)] and len(pairs()) == 14",
            "[len(run) for run in segments('row')] == [3, 3, 4] and len(ray((1, 1), (0, 1))) == 3",
        ],
    );
}

#[test]
fn variables_take_their_declared_values() {
    for (text, value) in [
        ("var x = integer(-2.5, 2.5); maximize x", "2"),
        ("var x = real(0, 2.5); var y = real(-inf, inf); y <= x + 0.25; maximize y", "2.75"),
        ("var x = binary if k else integer(0, 9) for k in range(2); maximize sum(x)", "10"),
        ("var x = binary for k in [1, 1, 2]; v <= 1 for v in x[:]; maximize sum(x)", "2"),
        (
            "var y = binary for k in x; var x = binary for k in 'ab'; y[k] < x[k] for k in y; maximize sum(y) - sum(x)",
            "-2",
        ),
        ("var x = integer(0, inf); x <= inf and all(x <= k for k in [7, 4]); maximize x", "4"),
    ] {
        assert_eq!(solve(text, World::default()).goals, [number(value)], "{text}");
    }
    assert_eq!(solve("var x = binary; 1 > 2 and [][0]", World::default()).status, Status::Infeasible);
    assert_eq!(solve("var x = integer(0, inf); maximize x", World::default()).status, Status::Unbounded);
}

#[test]
fn variables_rows_and_breaches_have_the_users_names() {
    let text = "var on = binary for cell in open; var crates = integer(0, 9) for road in roads; \
                let dear = road.Cost * crates[road] for road in roads; show dear; show on; \
                crates[road] + sum(on) <= road.Cost for road in roads";
    let (expansion, _) = expand(text, sample()).unwrap();
    let text = |name: &'static str| Key::Text(name.into());
    assert_eq!(expansion.key(Variable::from_index(2)), Key::Tuple(vec![Key::Row(0), Key::Column(3)]));
    let roads = Vec::from_iter((9..13).map(|index| expansion.key(Variable::from_index(index))));
    assert_eq!(roads, ["Leeds-York", "Leeds-Hull", "York-Hull", "Leeds-York (2)"].map(text));
    assert_eq!(Vec::from_iter(expansion.families().iter().map(|family| family.is_shown)), [true, false]);
    assert_eq!(expansion.member(Row::from_index(2)).unwrap().key, text("York-Hull"));

    let answer = |variable: Variable| Number::from(3 * i128::from(variable.index() == 9));
    let breaches = expansion.judge(&answer, &Watch::default()).unwrap().breaches;
    let breaches = Vec::from_iter(breaches.into_iter().map(|(member, words)| (member.key, words)));
    assert_eq!(breaches, [(text("Leeds-York"), "3 <= 2.5 is false".to_owned())]);
    assert_eq!(
        expansion.derived(&answer, &Watch::default()).unwrap()[0].entries,
        [(text("Leeds-York"), number("7.5"))]
    );
}
