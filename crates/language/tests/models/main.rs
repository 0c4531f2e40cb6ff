//! Models are written as text, expanded, solved and judged.

mod brute;
mod errors;
mod flows;
mod meaning;
mod work;

use base::{Number, Watch};
use grid_model::Board;
use language::{Datum, Entry, Error, Expansion, Fields, Role, Scene, Specification, World};
use model::{Model, Solution};

/// Entries are parted by `;`. Each is `var name = …`, `let name = …`, `show name`, a goal, or else a rule.
fn entries(text: &str) -> Vec<Entry> {
    let entry = |line: &str| match (line.split_once(' '), line.split_once(" = ")) {
        (Some(("var", _)), Some((name, text))) => Entry::new(Role::Variable, &name[4..], text),
        (Some(("let", _)), Some((name, text))) => Entry::new(Role::Let, &name[4..], text),
        (Some(("show", name)), _) => Entry::new(Role::Show, "", name),
        (Some(("maximize" | "minimize", _)), _) => Entry::new(Role::Goal, "", line),
        _ => Entry::new(Role::Rule, "rule", line),
    };
    text.split(';').map(str::trim).map(entry).collect()
}

fn expand(text: &str, world: World) -> Result<(Expansion, Model), Error> {
    let mut model = Model::new();
    let (expansion, goals) =
        Specification::parse(entries(text))?.expand(world, &mut model, &Watch::default())?;
    goals.into_iter().for_each(|(sense, objective)| model.add_goal(sense, objective).unwrap());
    Ok((expansion, model))
}

/// The solution, once the rules and the goals as written have agreed with it.
fn solve(text: &str, world: World) -> Solution {
    let (expansion, model) = expand(text, world).unwrap_or_else(|error| panic!("{text}: {error}"));
    let solution = model.solve().unwrap_or_else(|error| panic!("{text}: {error}"));
    if let Some(values) = &solution.values {
        let judgement = expansion.judge(&|variable| values.get(variable), &Watch::default()).unwrap();
        assert!(judgement.breaches.is_empty(), "{text}: {:?}", judgement.breaches);
        assert_eq!(judgement.goals, solution.goals[..model.goal_count()], "{text}");
    }
    solution
}

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

fn on_board(rows: &[&str]) -> World {
    let scene = Scene {
        board: Board::from_rows(rows).unwrap(),
        labels: Default::default(),
        decimals: 0,
        sides: Vec::new(),
    };
    World { scene: Some(scene), ..World::default() }
}

/// Records from lines of words, of which the first is the header.
fn records(lines: &str) -> Datum {
    let datum = |word: &str| word.parse::<Number>().map_or_else(|_| word.into(), Datum::from);
    let mut lines = lines.split(';').map(|line| line.split_whitespace().map(datum).collect());
    let fields = Fields::new(lines.next().unwrap()).unwrap().in_any_case();
    Datum::list(lines.map(|values| Datum::table(&fields, values).unwrap()).collect()).unwrap()
}

/// A board with labels, and some roads.
fn sample() -> World {
    let mut world = on_board(&["..#.", ".~..", "#..."]);
    let labels = |names: &str| names.split(' ').map(String::from).collect();
    world.scene.as_mut().unwrap().labels = [labels("Ann Bo Cy"), labels("Mon Tue Wed Thu")];
    let needs =
        Datum::table(&Fields::new(vec!["mon".into(), "Wed".into()]).unwrap(), vec![2.into(), 5.into()]);
    world.data = vec![
        ("roads".into(), records("From To Cost; Leeds York 2.5; Leeds Hull 4; York Hull 1; Leeds York 9")),
        ("needs".into(), needs.unwrap()),
    ];
    world
}
