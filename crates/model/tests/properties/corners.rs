//! Models that brute force cannot reach: fractions, missing bounds and long ranges.

use model::{Domain, Error, Model, Number, Objective, Solution, Status, Sum, Variable};

fn number(text: &str) -> Option<Number> {
    text.parse().ok()
}

fn goals(best: &Solution) -> Vec<String> {
    best.goals.iter().map(Number::to_string).collect()
}

#[test]
fn reals_take_fractions_as_long_as_they_are_decimals() -> Result<(), Error> {
    let mut model = Model::new();
    let [x, y] = [(); 2].map(|()| model.real(0..));
    let row = model.constrain(8 * x + 8 * y, ..=3)?;
    model.add_row(&[(y, Number::ONE)], None, number("0.1"))?;
    model.maximize(x + 2 * y)?;
    assert_eq!(goals(&model.solve()?), ["0.475"]);

    model.set_limits(row, None, None)?;
    let thirds = model.constrain(3 * x + 3 * y, ..=1)?;
    assert!(model.solve().unwrap_err().to_string().contains("7/30"));
    model.set_limits(thirds, None, number("10"))?;
    model.set_bounds(x, None, number("2"))?;
    assert_eq!(goals(&model.solve()?), ["2.2"]);
    Ok(())
}

#[test]
fn reals_that_are_no_flow_are_refused_with_the_rows_at_fault() -> Result<(), Error> {
    let mut model = Model::new();
    let [a, b, c, d] = [(); 4].map(|()| model.real(0..=1));
    model.constrain(a + d, ..=1)?;
    let triangle = [a + b, b + c, a + c].map(|pair| model.constrain(pair, ..=1).unwrap());
    model.maximize(a + b + c)?;
    assert!(matches!(model.solve(), Err(Error::NoFlow { obstacle, .. }) if obstacle == triangle));
    Ok(())
}

#[test]
fn a_real_bottleneck_over_integers_is_exact() -> Result<(), Error> {
    let mut model = Model::new();
    let [a, b] = [(); 2].map(|()| model.integer(0..));
    let z = model.add_variable(Domain::Real, None, None)?;
    model.constrain(a + b, 1_000_001..)?;
    model.constrain(a - 4 * z, ..=0)?;
    model.constrain(b - 10 * z, ..=0)?;
    model.minimize(z)?;
    let best = model.solve()?;
    assert_eq!((goals(&best), best.certificate.is_proof()), (vec!["71428.7".to_owned()], true));
    Ok(())
}

#[test]
fn squares_of_long_ranges_are_exact() -> Result<(), Error> {
    let mut model = Model::new();
    let [a, b] = [(); 2].map(|()| model.integer(..));
    model.constrain(a + b, 3_000_000_001..)?;
    model.minimize(Objective::default().square(2, a).square(1, b))?;
    let values = model.solve()?.values.unwrap();
    assert_eq!([a, b].map(|variable| values.get(variable).floor()), [1_000_000_000, 2_000_000_001]);
    Ok(())
}

#[test]
fn a_search_finds_its_own_bounds_or_a_ray() -> Result<(), Error> {
    let mut model = Model::new();
    let [a, b] = [(); 2].map(|()| model.integer(0..));
    model.constrain(3 * a - 5 * b, 1..=1)?;
    let mut least = model.clone();
    least.minimize(a + b)?;
    assert_eq!(goals(&least.solve()?), ["3"]);
    model.maximize(a)?;
    assert_eq!(model.solve()?.status, Status::Unbounded);
    Ok(())
}

#[test]
fn independent_parts_each_get_their_own_engine() -> Result<(), Error> {
    let mut model = Model::new();
    let [a, b, c] = [(); 3].map(|()| model.binary());
    let [x, y] = [(); 2].map(|()| model.real(0..));
    for pair in [a + b, b + c, a + c] {
        model.constrain(pair, ..=1)?;
    }
    model.add_row((x + y).terms(), None, number("2.5"))?;
    model.maximize(a + b + c + x + y)?;
    model.maximize(2 * b + 3 * c + y)?;
    assert_eq!(goals(&model.solve()?), ["3.5", "5.5"]);
    Ok(())
}

#[test]
fn what_does_not_fit_is_an_error() {
    let mut model = Model::new();
    let x = model.integer(0..=1 << 100);
    assert!(model.constrain(Sum::from(Variable::from_index(7)), ..=1).is_err());
    assert!(model.maximize(Objective::default().square(1, x)).is_err());
    model.maximize((1 << 100) * x).unwrap();
    assert_eq!(model.solve().unwrap_err(), Error::Overflow);
}

#[test]
fn a_goal_without_limit_does_not_spoil_a_refutation_that_needs_presolve() -> Result<(), Error> {
    let mut model = Model::new();
    let [x, y, z] = [model.real(-8..=8), model.real(-3..=13), model.real(-5..=9)];
    let [fixed, gainful, a, b, c] = [(); 5].map(|()| model.real(0..));
    model.constrain(a + x + y - b, 4..)?;
    model.constrain(x + y - c, 8..=8)?;
    model.constrain(x + gainful, 8..)?;
    model.constrain(fixed, 9..=9)?;
    model.constrain(y + fixed - z, -2..=-2)?;
    model.maximize(4 * gainful)?;
    assert_eq!(model.solve()?.status, Status::Infeasible);
    Ok(())
}
