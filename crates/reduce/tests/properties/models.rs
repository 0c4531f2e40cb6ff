//! What the public models do beyond the boards' needs, and cases that are too large for an oracle.

use fastrand::Rng;
use gridflow_reduce::grid_model::{Board, Family, Step};
use gridflow_reduce::model::{self, Choice, Labels, Model, Plan, Reduction, Routes, Tie};
use gridflow_reduce::{Error, Goal, Kind, Lines, Options, Problem, Refusal, Rules, Status, solve};

/// A model as it stands, with a way to value its plans.
struct Stated<F>(Model, F);

impl<F: Fn(&Plan) -> Option<i128>> Reduction for Stated<F> {
    type Answer = Plan;

    fn model(&self) -> Result<Model, Error> {
        Ok(self.0.clone())
    }

    fn decode(&self, plan: &Plan) -> Plan {
        plan.clone()
    }

    fn check(&self, plan: &Plan) -> Result<i128, Refusal> {
        self.1(plan).ok_or(Refusal::Illegal("it breaks a rule".into()))
    }
}

fn best(
    model: impl Into<Model>,
    value: impl Fn(&Plan) -> Option<i128>,
) -> Result<(Status, Option<i128>), Error> {
    model::solve(&Stated(model.into(), value), &Options::default()).map(|best| (best.status, best.value))
}

#[test]
fn any_ties_agree_with_brute_force() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..1500 {
        let weights: Vec<i128> = (0..6).map(|_| rng.i128(-4..5)).collect();
        let mut labels = Labels::new();
        for &weight in &weights {
            labels.add_item(weight).unwrap();
        }
        let fixed = rng.bool();
        labels.fix(0, fixed).unwrap();
        let mut ties = Vec::new();
        for _ in 0..rng.usize(..8) {
            let tie = rng.choice([Tie::FirstOnly, Tie::Differ, Tie::Both, Tie::Neither]).unwrap();
            let first = rng.usize(..6);
            let second = (first + rng.usize(1..6)) % 6;
            let cost = rng.bool().then(|| rng.i128(if tie == Tie::Differ { -3 } else { 0 }..4));
            match cost {
                Some(cost) => labels.add_cost(tie, first, second, cost).unwrap(),
                None => labels.forbid(tie, first, second).unwrap(),
            }
            ties.push((tie, first, second, cost));
        }
        let value = |yeses: usize| {
            let is_yes = |item: usize| yeses >> item & 1 == 1;
            let mut value: i128 = (0..6).filter(|&item| is_yes(item)).map(|item| weights[item]).sum();
            for &(tie, first, second, cost) in &ties {
                let holds = match (is_yes(first), is_yes(second)) {
                    (true, true) => tie == Tie::Both,
                    (false, false) => tie == Tie::Neither,
                    (first, _) => tie == Tie::Differ || (first && tie == Tie::FirstOnly),
                };
                value -= if holds { cost? } else { 0 };
            }
            (is_yes(0) == fixed).then_some(value)
        };
        let expected = (0..64).filter_map(value).max();
        let found = best(labels, |plan| value(plan.chosen().map(|(item, _)| 1 << item).sum())).unwrap();
        assert_eq!(found.1, expected, "{weights:?} {fixed} {ties:?}");
    }
}

#[test]
fn an_answer_that_fails_its_check_is_never_returned() {
    let mut choice = Choice::new();
    choice.add_item(1, 0..=1).unwrap();
    assert!(matches!(best(choice, |_| None), Err(Error::CheckFailed(_))));
}

#[test]
fn nonsense_is_refused_as_a_model_is_built() {
    let mut choice = Choice::new();
    let item = choice.add_item(1, ..).unwrap();
    assert!(choice.add_item(1, 2..2).is_err() && choice.add_item(i128::MAX, ..).is_err());
    assert!(choice.add_group([item, item], ..).is_err() && choice.add_group([7], ..).is_err());
    assert!(choice.make_even(0).is_err() && choice.set_goals(&[]).is_err());
    assert_eq!(best(choice, |_| Some(0)), Ok((Status::Unbounded, None)));
}

#[test]
fn routes_take_the_light_way_first_and_refuse_a_gainful_cycle() {
    let mut routes = Routes::new();
    let [start, middle, end] = [2, 1, 2].map(|visits| routes.add_node(..=visits).unwrap());
    routes.set_starts(start, None).unwrap();
    routes.set_ends(end, Some(2)).unwrap();
    for (from, to, weight) in [(start, middle, 1), (middle, end, 1), (start, end, 5), (middle, start, 1)] {
        routes.add_arc(from, to, None, weight).unwrap();
    }
    let nodes = |plan: &Plan| Some(plan.walks().flatten().count() as i128);
    routes.set_goals(&[Goal::Fill]).unwrap();
    assert_eq!(best(routes.clone(), nodes), Ok((Status::Optimal, Some(5))));
    routes.set_goals(&[Goal::Heaviest]).unwrap();
    assert!(matches!(best(routes, nodes), Err(Error::Invalid { .. })));
}

fn shifts(rows: &[&str], needed: u64) -> (Board, Rules) {
    let mut rules = Rules::new(Kind::Place);
    rules.lines = [Step::ROW, Step::COLUMN].map(|step| Lines::new(Family::along(step))).into();
    rules.lines[0].max = vec![None];
    rules.lines[1].min = vec![needed];
    rules.lines[1].max = vec![Some(needed)];
    (Board::from_rows(rows).unwrap(), rules)
}

#[test]
fn loads_of_a_trillion_are_made_even() {
    let trillion = 1_000_000_000_000;
    let (board, mut rules) = shifts(&["..", ".~", ".~"], 2 * trillion + 1);
    rules.capacity = vec![None];
    rules.lines[0].even = true;
    rules.goal = Goal::Even;
    let solution = solve(&Problem::new(board, rules).unwrap(), &Options::default()).unwrap();
    let squares = [2 * trillion + 1, trillion + 1, trillion].map(|load| i128::from(load).pow(2));
    assert_eq!(solution.value, Some(squares.iter().sum::<i128>().into()));
}

#[test]
fn an_amount_without_any_limit_is_unbounded() {
    let (board, mut rules) = shifts(&["~."], 0);
    rules.capacity = vec![None];
    rules.lines[1].max = vec![None];
    let solution = solve(&Problem::new(board, rules).unwrap(), &Options::default()).unwrap();
    assert_eq!(solution.status, Status::Unbounded);
    assert_eq!(solution.reason.unwrap(), "row 1, column 2 can hold any amount, and more is better");
}

#[test]
fn a_shortage_names_the_people_and_their_day() {
    let (board, mut rules) = shifts(&["......", "......", "...~~~"], 1);
    rules.row_labels = ["Ada", "Ben", "Cy"].map(String::from).into();
    rules.column_labels = ["Mon 1", "Mon 2", "Mon 3", "Tue 1", "Tue 2", "Tue 3"].map(String::from).into();
    rules.lines[0].names = rules.row_labels.clone();
    rules.lines[1].names = rules.column_labels.clone();
    let days = Family::groups((0..3).map(Some).collect(), (0..6).map(|shift| Some(shift / 3)).collect());
    rules.lines.push(Lines::new(days));
    rules.lines[2].group_names[1] = ["Monday", "Tuesday"].map(String::from).into();
    let solution = solve(&Problem::new(board, rules).unwrap(), &Options::default()).unwrap();
    assert_eq!(
        solution.reason.unwrap(),
        "Tue 1, Tue 2 and Tue 3 need 3 between them, but only Ada (Tuesday) and Ben (Tuesday) can take them, and may \
         each hold 1, which makes 2 at most"
    );
}
