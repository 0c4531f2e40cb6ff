//! A model of your own: the least time in which people leave a floor through doors that pass one a step.
//!
//! People may share a cell and may wait, so only the doors hold them up. Each person chooses a door and a step at
//! which to pass it, no sooner than they can get there, and the latest step is to be as early as it can be.

use std::collections::{BTreeMap, HashMap, VecDeque};

use gridflow::grid_model::{Board, Cell, Role, Step};
use gridflow::model::{Model, Number, Sum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A person is a source, `S`, and a door is a sink, `T`.
struct Floor(Board);

impl Floor {
    fn all(&self, role: Role) -> Vec<Cell> {
        self.0.cells().filter(|&cell| self.0.role(cell) == role).collect()
    }

    /// How many steps a door is from each cell that leads to it. Nobody walks through another door.
    fn distances(&self, door: Cell) -> HashMap<Cell, usize> {
        let mut distances = HashMap::from([(door, 0)]);
        let mut queue = VecDeque::from([door]);
        while let Some(cell) = queue.pop_front() {
            let steps = [Step::ROW, Step::COLUMN, Step::ROW.reversed(), Step::COLUMN.reversed()];
            for next in steps.into_iter().filter_map(|step| self.0.step(cell, step)) {
                if !matches!(self.0.role(next), Role::Wall | Role::Sink) && !distances.contains_key(&next) {
                    distances.insert(next, distances[&cell] + 1);
                    queue.push_back(next);
                }
            }
        }
        distances
    }

    fn model(&self) -> Result<Model> {
        let mut model = Model::new();
        let latest = model.integer(0..);
        let people = self.all(Role::Source);
        let mut exits_of: BTreeMap<Cell, Sum> =
            people.iter().map(|&person| (person, Sum::default())).collect();
        let mut passing: BTreeMap<(Cell, usize), Sum> = BTreeMap::new();
        for door in self.all(Role::Sink) {
            let distances = self.distances(door);
            for (person, exits) in &mut exits_of {
                // Nobody need wait longer than it takes all the others to pass.
                for step in
                    distances.get(person).into_iter().flat_map(|&soonest| soonest..soonest + people.len())
                {
                    let exit = model.binary();
                    *exits += exit;
                    *passing.entry((door, step)).or_default() += exit;
                    model.constrain(step as i128 * exit - latest, ..=0)?;
                }
            }
        }
        for exits in exits_of.into_values() {
            model.constrain(exits, 1..=1)?;
        }
        for people in passing.into_values() {
            model.constrain(people, ..=1)?;
        }
        model.minimize(latest)?;
        Ok(model)
    }
}

fn least_time(rows: &[&str]) -> Result<Option<Number>> {
    let best = Floor(Board::from_rows(rows)?).model()?.solve()?;
    println!("solved as {}", best.reduction);
    Ok(best.goals.first().copied())
}

fn main() -> Result<()> {
    match least_time(&["#T####", "#SSS.#", "#SS#.T", "#SSS.#", "######"])? {
        Some(steps) => println!("everybody is out after {steps} steps"),
        None => println!("somebody is shut in"),
    }
    Ok(())
}

#[test]
fn a_door_passes_one_a_step() -> Result<()> {
    assert_eq!(least_time(&["SSS", "#T#"])?, Some(3.into()));
    assert_eq!(least_time(&["#T####", "#SSS.#", "#SS#.T", "#SSS.#", "######"])?, Some(5.into()));
    assert_eq!(least_time(&["S#T"])?, None);
    Ok(())
}
