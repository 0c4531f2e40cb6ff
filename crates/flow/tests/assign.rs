//! Assignment on a table, against brute force and its certificate.

use std::time::Instant;

use fastrand::Rng;
use flow::{Algorithm, Assigner, Assignment, Cost, Error, Options, check};

const ENGINES: [Algorithm; 3] = [Algorithm::Auto, Algorithm::Hungarian, Algorithm::Auction];

struct Table<C> {
    rows: usize,
    columns: usize,
    cells: Vec<Option<C>>,
}

impl<C: Cost> Table<C> {
    fn new(rows: usize, columns: usize, mut cost: impl FnMut(usize, usize) -> Option<C>) -> Self {
        let cells = (0..rows * columns).map(|cell| cost(cell / columns, cell % columns)).collect();
        Table { rows, columns, cells }
    }

    fn get(&self, row: usize, column: usize) -> Option<C> {
        self.cells[row * self.columns + column]
    }

    fn proved(&self, assigner: &mut Assigner<C::Total>, engine: Algorithm) -> Assignment<C::Total> {
        let cost = |row, column| self.get(row, column);
        assigner.set_options(Options::default().algorithm(engine));
        let best = assigner.assign(self.rows, self.columns, cost).unwrap();
        let checked = check::assignment(
            self.rows,
            self.columns,
            cost,
            best.pairs(),
            best.cover(),
            best.prices(),
            best.bonus(),
        );
        assert_eq!(checked, Ok(best.cost()));
        assert_eq!(best.pairs().count(), best.len());
        assert!(best.pairs().all(|(row, column)| best.row_of(column) == Some(row)));
        best.clone()
    }
}

/// The most pairs from `row` on, and the negated least cost of so many.
fn brute_force(table: &Table<i128>, row: usize, taken: u32) -> (usize, i128) {
    if row == table.rows {
        return (0, 0);
    }
    let mut best = brute_force(table, row + 1, taken);
    for column in (0..table.columns).filter(|column| taken >> column & 1 == 0) {
        if let Some(cost) = table.get(row, column) {
            let (pairs, saving) = brute_force(table, row + 1, taken | 1 << column);
            best = best.max((pairs + 1, saving - cost));
        }
    }
    best
}

#[test]
fn small_tables_agree_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    let mut integers = Assigner::new();
    let mut floats = Assigner::new();
    for round in 0..3000 {
        // The scales lie on both sides of the limit of each width.
        let scale = 1 << [0, 19, 21, 22, 51, 53, 54, 110][round % 8];
        let gaps = [0, 3, 7][round % 3];
        let table = Table::new(rng.usize(..6), rng.usize(..6), |_, _| {
            (rng.u8(..10) >= gaps).then(|| rng.i128(-15..16) * scale)
        });
        let eighths = Table::new(table.rows, table.columns, |r, c| Some(table.get(r, c)? as f32 / 8.0));
        let (pairs, saving) = brute_force(&table, 0, 0);
        for engine in ENGINES {
            let best = table.proved(&mut integers, engine);
            assert_eq!((best.len(), best.cost()), (pairs, -saving));
            let best = eighths.proved(&mut floats, engine);
            assert_eq!((best.len(), best.cost()), (pairs, -saving as f64 / 8.0));
        }
    }
}

#[test]
fn wide_tables_of_every_structure_are_proved() {
    let mut rng = Rng::with_seed(2);
    let mut assigner = Assigner::new();
    for round in 0..126 {
        let long = rng.usize(20..330);
        let short = [long, long - rng.usize(1..9), rng.usize(1..long)][round % 3];
        let (rows, columns) = if rng.bool() { (short, long) } else { (long, short) };
        let spots: Vec<_> = (0..rows + columns).map(|_| (rng.i64(0..1000), rng.i64(0..1000))).collect();
        let gaps = [0, 0, 500, 993][rng.usize(..4)];
        let table = Table::new(rows, columns, |row, column| {
            let (a, b) = (spots[row], spots[rows + column]);
            let cost = match round % 7 {
                0 => rng.i64(-33_000_000..33_000_000),
                1 => rng.i64(0..3),
                2 => (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2),
                3 => a.1 * b.1 * 33,
                4 => a.0 + b.0,
                5 => (column % 32 * 1000) as i64 + rng.i64(0..9),
                _ => -(row.min(column) as i64),
            };
            (rng.u32(..1000) >= gaps).then_some(cost)
        });
        let [auto, paths, auction] = ENGINES.map(|engine| table.proved(&mut assigner, engine).cost());
        assert_eq!((auto, auto), (paths, auction));
    }
}

#[test]
fn only_competing_rows_call_for_the_auction() {
    let mut rng = Rng::with_seed(3);
    let random = Table::new(300, 300, |_, _| Some(rng.f64()));
    assert_eq!(random.proved(&mut Assigner::new(), Algorithm::Auto).engines(), [Algorithm::Hungarian]);
    let products = Table::new(300, 300, |row, column| Some(-((row * column) as i32)));
    let best = products.proved(&mut Assigner::new(), Algorithm::Auto);
    assert_eq!(best.engines(), [Algorithm::Auction, Algorithm::Hungarian]);
    // By the rearrangement inequality, like goes with like.
    assert!(best.pairs().all(|(row, column)| row == column));
}

#[test]
fn floats_keep_their_precision_at_every_size_and_beside_stand_ins_for_infinity() {
    let mut rng = Rng::with_seed(4);
    for round in 0..300 {
        let whole =
            Table::new(12, 14, |row, column| (row == column || rng.bool()).then(|| rng.i32(1..1 << 20)));
        let expected = whole.proved(&mut Assigner::new(), Algorithm::Auto).cost() as f64;
        let unit = [1e-300, 0.1, 1e200][round % 3];
        let stand_in = [f64::INFINITY, f64::MAX, 1e30 * unit, 1e12 * unit][round % 4];
        let real =
            Table::new(12, 14, |r, c| Some(whole.get(r, c).map_or(stand_in, |cost| f64::from(cost) * unit)));
        let found = real.proved(&mut Assigner::new(), Algorithm::Auto).cost();
        assert!((found / unit - expected).abs() < 1e-3, "{found} is not {expected} times {unit}");
    }
}

#[test]
fn spoiled_assignments_are_refused() {
    let table =
        Table::new(2, 3, |row, column| [[Some(4), Some(1), None], [Some(2), Some(0), Some(5)]][row][column]);
    let check = |pairs: &[(usize, usize)], cover: &[usize], rows: &[i128], columns: &[i128], bonus| {
        let cost = |row, column| table.get(row, column);
        check::assignment(2, 3, cost, pairs.iter().copied(), (cover, &[]), (rows, columns), bonus)
    };
    let best = [(0, 1), (1, 0)];
    assert_eq!(check(&best, &[0, 1], &[0, 1], &[0, 2, 0], 3), Ok(3));
    for pairs in [&[(0, 0), (1, 1)][..], &[(0, 1)], &[(0, 1), (1, 1)], &[(0, 2), (1, 1)], &[(0, 1), (2, 0)]] {
        assert!(check(pairs, &[0, 1], &[0, 1], &[0, 2, 0], 3).is_err());
    }
    assert!(check(&best, &[0, 0], &[0, 1], &[0, 2, 0], 3).is_err());
    assert!(check(&best, &[0, 1], &[0, 1], &[0, 2, 1], 3).is_err());
    assert!(check(&best, &[0, 1], &[-1, 0], &[0, 2, 0], 2).is_err());
    assert!(check(&best, &[0, 1], &[1, 0], &[0, 0, 0], 2).is_err());
    assert!(check(&best, &[0, 1], &[0, 1], &[0, 2], 3).is_err());
    assert!(check(&best, &[0, 1], &[0, 1], &[0, 2, 0], i128::MIN).is_err());

    // Huge prices must not drown the difference between two floats.
    let cost = |row, column| Some(if row == column { 1.0 } else { 1.001 });
    for huge in [1.001, 1e300, f64::INFINITY, f64::NAN] {
        let prices = (&[huge - 1.001; 2][..], &[0.0; 2][..]);
        assert!(check::assignment(2, 2, cost, [(0, 1), (1, 0)], (&[0, 1], &[]), prices, huge).is_err());
    }
}

#[test]
fn bad_tables_are_errors() {
    for bad in [f64::NAN, f64::from_bits(i64::MAX as u64), f64::NEG_INFINITY] {
        for (rows, columns) in [(3, 4), (4, 3)] {
            let found = flow::assign(rows, columns, |row, column| {
                Some(if (row, column) == (2, 1) { bad } else { 1.0 })
            });
            assert!(matches!(found, Err(Error::BadEntry { row: 2, column: 1, .. })));
        }
    }
    assert_eq!(flow::assign(2, 2, |_, _| Some(u128::MAX)).unwrap_err(), Error::Overflow);
    assert_eq!(flow::assign(200, 200, |_, _| Some(1i128 << 120)).unwrap_err(), Error::Overflow);
    assert_eq!(flow::assign(2, 2, |_, _| Some(f64::MAX)).unwrap_err(), Error::Overflow);
    assert_eq!(flow::assign(usize::MAX, 2, |_, _| Some(1)).unwrap_err(), Error::TooLarge);
    assert_eq!(flow::assign(400_000_000, 400_000_000, |_, _| Some(1)).unwrap_err(), Error::OutOfMemory);

    let mut assigner = Assigner::new();
    assert!(matches!(assigner.assign_slice(2, 2, &[1, 2, 3]), Err(Error::Malformed(_))));
    assigner.set_options(Options::default().deadline(Instant::now()));
    assert_eq!(assigner.assign(900, 900, |_, _| Some(1)).unwrap_err(), Error::TimedOut);
    assigner.set_options(Options::default().algorithm(Algorithm::Dinic));
    assert_eq!(assigner.assign_slice(1, 1, &[1]).unwrap_err(), Error::Inapplicable(Algorithm::Dinic));
}
