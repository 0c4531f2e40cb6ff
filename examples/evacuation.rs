//! A reduction of your own: the least time in which people leave a floor through doors that pass one a step.
//!
//! People may share a cell and may wait, so only the doors hold them up. Each person chooses a door and a step at
//! which to pass it, no sooner than they can get there, and the latest step is to be as early as it can be.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use gridflow::grid_model::{Board, Cell, Role, Step};
use gridflow::reduce::model::{self, Choice, Model, Plan, Reduction};
use gridflow::reduce::{Error, Goal, Options, Refusal};

/// A person is a source, `S`, and a door is a sink, `T`.
struct Floor(Board);

#[derive(Clone, Copy)]
struct Exit {
    person: Cell,
    door: Cell,
    step: usize,
}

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

    /// The items of the model. Nobody need wait longer than it takes all the others to pass.
    fn exits(&self) -> Vec<Exit> {
        let people = self.all(Role::Source);
        let mut exits = Vec::new();
        for door in self.all(Role::Sink) {
            let distances = self.distances(door);
            for &person in &people {
                let Some(&soonest) = distances.get(&person) else { continue };
                exits.extend((soonest..soonest + people.len()).map(|step| Exit { person, door, step }));
            }
        }
        exits
    }
}

impl Reduction for Floor {
    type Answer = Vec<Exit>;

    fn model(&self) -> Result<Model, Error> {
        let mut choice = Choice::new();
        let mut of_person: BTreeMap<Cell, Vec<usize>> =
            self.all(Role::Source).into_iter().map(|person| (person, Vec::new())).collect();
        let mut of_slot: BTreeMap<(Cell, usize), Vec<usize>> = BTreeMap::new();
        for exit in self.exits() {
            let item = choice.add_item(exit.step as i128, 0..=1)?;
            of_person.entry(exit.person).or_default().push(item);
            of_slot.entry((exit.door, exit.step)).or_default().push(item);
        }
        for items in of_person.into_values() {
            choice.add_group(items, 1..=1)?;
        }
        for items in of_slot.into_values() {
            choice.add_group(items, ..=1)?;
        }
        choice.set_goals(&[Goal::MinMax, Goal::Lightest])?;
        Ok(choice.into())
    }

    fn decode(&self, plan: &Plan) -> Vec<Exit> {
        let exits = self.exits();
        plan.chosen().map(|(item, _)| exits[item]).collect()
    }

    fn check(&self, exits: &Vec<Exit>) -> Result<i128, Refusal> {
        let mut inside: HashSet<Cell> = self.all(Role::Source).into_iter().collect();
        let mut used = HashSet::new();
        for exit in exits {
            let is_in_time =
                self.distances(exit.door).get(&exit.person).is_some_and(|&steps| steps <= exit.step);
            if !is_in_time || !inside.remove(&exit.person) || !used.insert((exit.door, exit.step)) {
                return Err(Refusal::Illegal(format!("{:?} cannot leave like that", exit.person)));
            }
        }
        if !inside.is_empty() {
            return Err(Refusal::Illegal("somebody stays behind".into()));
        }
        Ok(exits.iter().map(|exit| exit.step as i128).max().unwrap_or(0))
    }
}

fn least_time(rows: &[&str]) -> Result<Option<i128>, Error> {
    Ok(model::solve(&Floor(Board::from_rows(rows)?), &Options::default())?.value)
}

fn main() -> Result<(), Error> {
    match least_time(&["#T####", "#SSS.#", "#SS#.T", "#SSS.#", "######"])? {
        Some(steps) => println!("everybody is out after {steps} steps"),
        None => println!("somebody is shut in"),
    }
    Ok(())
}

#[test]
fn a_door_passes_one_a_step() {
    assert_eq!(least_time(&["SSS", "#T#"]), Ok(Some(3)));
    assert_eq!(least_time(&["#T####", "#SSS.#", "#SS#.T", "#SSS.#", "######"]), Ok(Some(5)));
    assert_eq!(least_time(&["S#T"]), Ok(None));
}
