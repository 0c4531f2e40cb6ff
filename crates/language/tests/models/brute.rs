//! Random models against brute force. The test has its own tree and its own arithmetic, in tenths.

use base::{Number, Watch};
use fastrand::Rng;
use language::World;
use model::Status;

/// An expression's text, and its value in tenths for each assignment of the variables.
#[derive(Clone)]
struct Term {
    text: String,
    tenths: Vec<i64>,
}

struct Maker {
    rng: Rng,
    binaries: Vec<Term>,
    integers: Vec<Term>,
    /// Terms that `let`s name, so that one is used in several places and senses.
    shared: Vec<Term>,
    lines: Vec<String>,
    count: usize,
}

fn truth(holds: bool) -> i64 {
    10 * i64::from(holds)
}

impl Maker {
    fn new(seed: u64) -> Maker {
        let mut rng = Rng::with_seed(seed);
        let mut bounds = vec![(0, 1); rng.usize(2..5)];
        let binaries = bounds.len();
        bounds.extend(
            (0..rng.usize(1..3)).map(|_| rng.i64(-2..2)).map(|low| (low, low + 3)).collect::<Vec<_>>(),
        );
        let count = bounds.iter().map(|(low, high)| (high - low + 1) as usize).product();
        let (mut terms, mut lines, mut stride) = (Vec::new(), Vec::new(), 1);
        for (number, (low, high)) in bounds.into_iter().enumerate() {
            lines.push(format!("var v{number} = integer({low}, {high})"));
            let tenths = (0..count as i64).map(|at| 10 * (low + at / stride % (high - low + 1))).collect();
            terms.push(Term { text: format!("v{number}"), tenths });
            stride *= high - low + 1;
        }
        Maker { rng, integers: terms.split_off(binaries), binaries: terms, shared: Vec::new(), lines, count }
    }

    fn constant(&self, tenths: i64) -> Term {
        Term { text: format!("({})", Number::new(tenths.into(), 1)), tenths: vec![tenths; self.count] }
    }

    /// Each `{}` of the form takes a part.
    fn join<const N: usize>(&self, form: &str, parts: [Term; N], value: impl Fn([i64; N]) -> i64) -> Term {
        let text = parts.iter().fold(form.to_owned(), |text, part| text.replacen("{}", &part.text, 1));
        let tenths = (0..self.count).map(|at| value(parts.each_ref().map(|part| part.tenths[at]))).collect();
        Term { text: format!("({text})"), tenths }
    }

    fn amounts<const N: usize>(&mut self, depth: u32) -> [Term; N] {
        [(); N].map(|()| self.amount(depth))
    }

    fn truths<const N: usize>(&mut self, depth: u32) -> [Term; N] {
        [(); N].map(|()| self.truth(depth))
    }

    fn whole(&mut self) -> Term {
        let pool = if self.rng.bool() { &self.binaries } else { &self.integers };
        pool[self.rng.usize(..pool.len())].clone()
    }

    fn amount(&mut self, depth: u32) -> Term {
        let below = depth.saturating_sub(1);
        let (two, three, truths) = (Maker::amounts::<2>, Maker::amounts::<3>, Maker::truths::<2>);
        match self.rng.u32(..if depth == 0 { 4 } else { 17 }) {
            0 if !self.shared.is_empty() => self.shared[self.rng.usize(..self.shared.len())].clone(),
            0..3 => self.whole(),
            3 => {
                let tenths = if self.rng.bool() { self.rng.i64(-25..25) } else { 10 * self.rng.i64(-2..4) };
                self.constant(tenths)
            }
            4 | 5 => self.built("{} + {}", two, below, |[a, b]| a + b),
            6 => self.built("{} - {}", two, below, |[a, b]| a - b),
            7 => {
                let (factor, part) = (self.rng.i64(-3..4), self.amount(below));
                self.join(&format!("{factor} * {{}}"), [part], |[a]| factor * a)
            }
            8 => self.built("max({}, {})", two, below, |[a, b]| a.max(b)),
            9 => self.built("min([{}, {}, {}])", three, below, |[a, b, c]| a.min(b).min(c)),
            10 => self.built("abs({} - {})", two, below, |[a, b]| (a - b).abs()),
            11 => self.built("max(0, {} + {})", two, below, |[a, b]| 0.max(a + b)),
            12 => {
                let parts = [self.whole(), self.whole()];
                match self.rng.u32(..4) {
                    0 => self.join("(max({}, {}) - 1) ** 2", parts, |[a, b]| (a.max(b) - 10).pow(2) / 10),
                    1 => self.join("max(0, {} - {}) ** 2", parts, |[a, b]| 0.max(a - b).pow(2) / 10),
                    2 => self.join("abs({} + {} - 1) ** 2", parts, |[a, b]| (a + b - 10).pow(2) / 10),
                    _ => self.join("({} - 2 * {}) ** 2", parts, |[a, b]| (a - 2 * b).pow(2) / 10),
                }
            }
            13 => self
                .built("(2 if {} else -1.5) + {}", truths, below, |[a, b]| b + if a == 0 { -15 } else { 20 }),
            14 => self.built("{} * {}", truths, below, |[a, b]| a * b / 10),
            15 => {
                let (factor, part) = (self.rng.i64(-25..25), self.whole());
                self.join("{} * {}", [self.constant(factor), part], |[a, b]| a * b / 10)
            }
            _ => self.truth(below),
        }
    }

    fn built<const N: usize>(
        &mut self,
        form: &str,
        parts: fn(&mut Maker, u32) -> [Term; N],
        depth: u32,
        value: impl Fn([i64; N]) -> i64,
    ) -> Term {
        let parts = parts(self, depth);
        self.join(form, parts, value)
    }

    fn truth(&mut self, depth: u32) -> Term {
        let below = depth.saturating_sub(1);
        let (two, three, amounts) = (Maker::truths::<2>, Maker::truths::<3>, Maker::amounts::<2>);
        match self.rng.u32(..if depth == 0 { 1 } else { 17 }) {
            0 => self.binaries[self.rng.usize(..self.binaries.len())].clone(),
            1 => self.built("not {}", Maker::truths::<1>, below, |[a]| 10 - a),
            2 => self.built("{} and {}", two, below, |[a, b]| a.min(b)),
            3 | 4 => self.built("{} or {}", two, below, |[a, b]| a.max(b)),
            5 => self.built("any([{}, {}, {}])", three, below, |[a, b, c]| a.max(b).max(c)),
            6 => self.built("all(t for t in [{}, {}, {}])", three, below, |[a, b, c]| a.min(b).min(c)),
            7 => self.built("{} if {} else {}", three, below, |[a, b, c]| if b == 0 { c } else { a }),
            8 => self.built("{} <= {}", amounts, below, |[a, b]| truth(a <= b)),
            9 => self.built("{} < {}", amounts, below, |[a, b]| truth(a < b)),
            10 => self.built("{} > {}", amounts, below, |[a, b]| truth(a > b)),
            11 => self.built("{} == {}", amounts, below, |[a, b]| truth(a == b)),
            12 => self.built("{} != {}", amounts, below, |[a, b]| truth(a != b)),
            13 => self.built("-1 <= {} <= {}", amounts, below, |[a, b]| truth(-10 <= a && a <= b)),
            14 => self.built("{} in [1, {}]", amounts, below, |[a, b]| truth(a == 10 || a == b)),
            15 => self.built("not ({} and {})", amounts, below, |[a, b]| truth(a == 0 || b == 0)),
            _ => self.built("{} + {} + {} >= 2", three, below, |[a, b, c]| truth(a + b + c >= 20)),
        }
    }
}

#[test]
fn the_optimum_and_the_judgement_are_those_of_brute_force() {
    let mut feasible = 0;
    let seeds = std::env::var("LANGUAGE_SEEDS").map_or(1000, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut maker = Maker::new(seed);
        for number in 0..maker.rng.u32(..3) {
            let term = maker.amount(2);
            maker.lines.push(format!("let s{number} = {}", term.text));
            maker.shared.push(Term { text: format!("s{number}"), ..term });
        }
        let depth = 1 + seed as u32 % 3;
        let rules: Vec<_> = (0..maker.rng.u32(..4)).map(|_| maker.truth(depth)).collect();
        let goals: Vec<_> =
            (0..maker.rng.u32(1..3)).map(|_| (maker.rng.bool(), maker.amount(depth))).collect();
        maker.lines.extend(rules.iter().map(|rule| rule.text.clone()));
        maker.lines.extend(goals.iter().map(|(is_max, goal)| {
            format!("{} {}", if *is_max { "maximize" } else { "minimize" }, goal.text)
        }));
        let text = maker.lines.join("; ");

        let values =
            |at: usize| Vec::from_iter(goals.iter().map(|goal| Number::new(goal.1.tenths[at].into(), 1)));
        let rank = |&at: &usize| {
            Vec::from_iter(
                goals.iter().map(|(is_max, goal)| if *is_max { goal.tenths[at] } else { -goal.tenths[at] }),
            )
        };
        let best =
            (0..maker.count).filter(|&at| rules.iter().all(|rule| rule.tenths[at] != 0)).max_by_key(rank);
        let solution = crate::solve(&text, World::default());
        match best {
            Some(best) => {
                assert_eq!((solution.status, solution.goals), (Status::Optimal, values(best)), "{text}")
            }
            None => assert_eq!(solution.status, Status::Infeasible, "{text}"),
        }
        feasible += u64::from(best.is_some());

        // Any assignment, legal or not, is judged rightly.
        let (at, variables) = (maker.rng.usize(..maker.count), [maker.binaries, maker.integers].concat());
        let expansion = crate::expand(&text, World::default()).unwrap().0;
        let answer =
            |variable: model::Variable| Number::new(variables[variable.index()].tenths[at].into(), 1);
        let judgement = expansion.judge(&answer, &Watch::default()).unwrap();
        let broken = rules.iter().filter(|rule| rule.tenths[at] == 0).count();
        assert_eq!((judgement.breaches.len(), judgement.goals), (broken, values(at)), "{text}");
    }
    assert!((seeds / 2..seeds).contains(&feasible), "{feasible}");
}

/// `not not` keeps a filter from being read as a look-up.
#[test]
fn a_look_up_finds_what_a_scan_does() {
    let filters = [
        "a == i",
        "i + j == a * b",
        "a == b",
        "i == a and b == j",
        "a == i or b == j",
        "a in [i, j, 3]",
        "i in (a, b)",
        "a == i and b > j or b in range(j)",
        "(a, b) == (j, i)",
        "a != 0 and 12 // a == i",
        "0 < a == i + 1",
    ];
    let mut rng = Rng::with_seed(1);
    for filter in filters {
        let items: Vec<_> = (0..40).map(|number| (number * number, rng.u32(..6), rng.u32(..6))).collect();
        let found = |filter: &str| {
            format!("[[n for n, a, b in items if {filter}] for i in range(7) for j in range(7)]")
        };
        let text = format!(
            "let items = {items:?}; maximize {} == {}",
            found(filter),
            found(&format!("not not ({filter})"))
        );
        assert_eq!(crate::solve(&text, World::default()).goals, [Number::ONE], "{filter}");
    }
}
