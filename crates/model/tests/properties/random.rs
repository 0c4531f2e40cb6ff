//! Small random models, and their optima by brute force.

use fastrand::Rng;
use model::{Domain, Model, Number, Objective, Sense, Sum, Variable};

/// A goal: its sign, its gains, and its squares as a weight, coefficients and a shift.
type Goal = (i128, Vec<i128>, Vec<(i128, Vec<i128>, i128)>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub(crate) bounds: Vec<(i128, i128)>,
    pub(crate) rows: Vec<(Vec<i128>, Option<i128>, Option<i128>)>,
    pub(crate) goals: Vec<Goal>,
}

fn dot(a: &[i128], b: &[i128]) -> i128 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A row for each arc of a random tree, and a column for each of some random paths in it.
pub(crate) fn network_matrix(rng: &mut Rng, rows: usize, columns: usize) -> Vec<Vec<i128>> {
    let is_star = rng.bool();
    let parents: Vec<_> = (0..rows).map(|row| if is_star { 0 } else { rng.usize(..=row) }).collect();
    let signs: Vec<_> = (0..rows).map(|_| if rng.bool() { 1 } else { -1 }).collect();
    let is_bipartite = rng.bool();
    let mut paths = vec![vec![0; rows]; columns];
    for path in &mut paths {
        for sign in [1, -1] {
            let mut node = rng.usize(..=rows);
            if is_bipartite && node % 2 == usize::from(sign > 0) {
                node = node.saturating_sub(1);
            }
            while node > 0 {
                path[node - 1] += sign * signs[node - 1];
                node = parents[node - 1];
            }
        }
    }
    let mut matrix = transposed(&paths);
    rng.shuffle(&mut matrix);
    matrix
}

fn transposed(matrix: &[Vec<i128>]) -> Vec<Vec<i128>> {
    (0..matrix[0].len()).map(|column| matrix.iter().map(|row| row[column]).collect()).collect()
}

impl Case {
    /// The matrix is a network matrix or the transpose of one.
    pub(crate) fn flow(rng: &mut Rng) -> Case {
        let (rows, columns) = (rng.usize(1..=6), rng.usize(1..=6));
        let matrix = if rng.bool() {
            network_matrix(rng, rows, columns)
        } else {
            transposed(&network_matrix(rng, columns, rows))
        };
        let is_binary = rng.bool();
        let mut bound = || {
            let lower = if is_binary { 0 } else { rng.i128(-2..=1) };
            (lower, lower + if is_binary { 1 } else { rng.i128(0..=3) })
        };
        let mut case = Case { bounds: (0..columns).map(|_| bound()).collect(), ..Case::default() };
        let legal: Vec<_> = case.bounds.iter().map(|&(lower, upper)| rng.i128(lower..=upper)).collect();
        let is_packing = is_binary && rng.bool();
        for row in matrix {
            let factor = [1, 1, 1, -1, 2, -3][rng.usize(..6)];
            let centre = factor * dot(&row, &legal) + if rng.u8(..12) == 0 { rng.i128(-2..=2) } else { 0 };
            let (mut min, mut max) = (centre - rng.i128(0..=1), centre + rng.i128(0..=1));
            if is_packing {
                (min, max) = (-factor.abs(), factor.abs());
                min += if rng.u8(..4) == 0 && row.contains(&factor.signum()) { 2 * factor.abs() } else { 0 };
            }
            let [min, max] = [min, max].map(|limit| Some(limit).filter(|_| is_packing || rng.u8(..3) > 0));
            case.rows.push((row.iter().map(|entry| entry * factor).collect(), min, max));
        }
        for _ in 0..rng.usize(0..=3) {
            let spread = rng.i128(0..=4);
            let gains = (0..columns).map(|_| 1 + rng.i128(-spread..=spread)).collect();
            case.goals.push((if rng.bool() { 1 } else { -1 }, gains, Vec::new()));
        }
        case
    }

    /// Changes a few coefficients.
    pub(crate) fn spoil(&mut self, rng: &mut Rng) {
        for _ in 0..rng.usize(1..=6) {
            let (row, column) = (rng.usize(..self.rows.len()), rng.usize(..self.bounds.len()));
            self.rows[row].0[column] = rng.i128(-1..=2);
        }
    }

    /// Squares some rows' sums and some variables.
    pub(crate) fn add_squares(&mut self, rng: &mut Rng) {
        for goal in &mut self.goals {
            for _ in 0..rng.usize(..3) {
                let mut coefficients = self.rows[rng.usize(..self.rows.len())].0.clone();
                if rng.bool() {
                    coefficients = vec![0; self.bounds.len()];
                    coefficients[rng.usize(..self.bounds.len())] = 2;
                }
                goal.2.push((rng.i128(1..=3), coefficients, rng.i128(-3..=3)));
            }
        }
    }

    /// Adds a variable above both signs of a row's sum, which the first goal presses down.
    pub(crate) fn add_absolute(&mut self, rng: &mut Rng) {
        let row = &self.rows[rng.usize(..self.rows.len())].0;
        let mut sum: Vec<_> = row.iter().map(|entry| entry.signum()).collect();
        sum.resize(self.bounds.len(), 0);
        let (centre, least) = (rng.i128(-1..=1), rng.i128(0..=1));
        for sign in [1, -1] {
            let row = sum
                .iter()
                .map(|entry| sign * entry)
                .chain([-1])
                .map(|entry| 10i128.pow(self.rows.len() as u32 % 3) * entry);
            let max = 10i128.pow(self.rows.len() as u32 % 3) * (sign * centre - least);
            self.rows.push((row.collect(), None, Some(max)));
        }
        self.bounds.push((0, rng.i128(1..=5)));
        self.goals.resize(self.goals.len().max(1), (1, vec![0; sum.len()], Vec::new()));
        let (sign, gains, _) = &mut self.goals[0];
        gains.push(-*sign * rng.i128(1..=3));
    }

    /// Adds a variable above some rows' sums and some multiples of variables, and a goal that presses it down.
    pub(crate) fn add_bottleneck(&mut self, rng: &mut Rng) {
        let count = self.bounds.len();
        let sign = if rng.bool() { 1 } else { -1 };
        for _ in 0..rng.usize(1..=4) {
            let mut row = self.rows[rng.usize(..self.rows.len())].0[..count].to_vec();
            if rng.bool() {
                row.fill(0);
                row[rng.usize(..count)] = rng.i128(1..=5);
            }
            row.push(sign * rng.i128(1..=2));
            self.rows.push((row, None, Some(rng.i128(-1..=1))));
        }
        self.bounds.push((rng.i128(-6..=0), rng.i128(1..=6)));
        let mut gains = vec![0; count];
        gains.push(1);
        let place = rng.usize(..=self.goals.len());
        self.goals.insert(place, (sign, gains, Vec::new()));
    }

    /// With `as_rows`, the bounds are rows and the variables have none.
    pub(crate) fn model(&self, domain: Domain, as_rows: bool) -> Model {
        let mut model = Model::new();
        for &(lower, upper) in &self.bounds {
            let (lower, upper) = (Some(lower.into()), Some(upper.into()));
            if as_rows {
                let variable = model.add_variable(domain, None, None).unwrap();
                model.add_row(&[(variable, Number::ONE)], lower, upper).unwrap();
            } else {
                model.add_variable(domain, lower, upper).unwrap();
            }
        }
        let sum = |coefficients: &[i128], decimals| -> Sum {
            let terms = coefficients.iter().enumerate();
            terms
                .map(|(variable, &units)| (Variable::from_index(variable), Number::new(units, decimals)))
                .collect()
        };
        for (place, (coefficients, min, max)) in (0..).zip(&self.rows) {
            let [min, max] = [min, max].map(|limit| limit.map(|units| Number::new(units, place % 3)));
            model.add_row(sum(coefficients, place % 3).terms(), min, max).unwrap();
        }
        for (sign, gains, squares) in &self.goals {
            let mut objective = Objective::from(sum(gains, 1) + 7);
            for (weight, coefficients, shift) in squares {
                objective = objective.square(Number::new(-sign * weight, 1), sum(coefficients, 0) + *shift);
            }
            model.add_goal(if *sign > 0 { Sense::Maximize } else { Sense::Minimize }, objective).unwrap();
        }
        model
    }

    fn scores(&self, point: &[i128]) -> Vec<i128> {
        let score = |(sign, gains, squares): &Goal| {
            let cost = squares.iter().map(|(weight, row, shift)| weight * (dot(row, point) + shift).pow(2));
            sign * dot(gains, point) - cost.sum::<i128>()
        };
        self.goals.iter().map(score).collect()
    }

    pub(crate) fn goals_at(&self, point: &[i128]) -> Vec<Number> {
        self.scores(point)
            .iter()
            .zip(&self.goals)
            .map(|(score, goal)| Number::new(goal.0 * score + 70, 1))
            .collect()
    }

    /// In order.
    pub(crate) fn optima(&self) -> Vec<Vec<i128>> {
        let mut points = vec![Vec::new()];
        for &(lower, upper) in &self.bounds {
            points = points
                .iter()
                .flat_map(|point| (lower..=upper).map(move |value| [&point[..], &[value]].concat()))
                .collect();
        }
        points.retain(|point| {
            self.rows.iter().all(|(row, min, max)| {
                min.is_none_or(|min| min <= dot(row, point)) && max.is_none_or(|max| dot(row, point) <= max)
            })
        });
        let best = points.iter().map(|point| self.scores(point)).max();
        points.retain(|point| Some(self.scores(point)) == best);
        points
    }
}
