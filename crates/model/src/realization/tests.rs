use std::sync::atomic::AtomicBool;

use base::memory::NONE;
use fastrand::Rng;

use super::*;

type Columns = Vec<Vec<u32>>;

fn lists(lines: &[Vec<u32>]) -> Lists<u32> {
    let mut lists = Lists::default();
    lines.iter().for_each(|line| lists.push(line.iter().copied()).unwrap());
    lists
}

/// A directed tree, hung from node 0.
struct Tree {
    /// For each node its depth, its parent, and the entry that a step to the parent makes.
    steps: Vec<(u32, u32, u32)>,
}

impl Tree {
    /// `None` unless the arcs span the nodes `0..=arcs.len()`.
    fn new(arcs: &[[u32; 2]]) -> Option<Tree> {
        let mut around = vec![Vec::new(); arcs.len() + 1];
        for (row, &[tail, head]) in (0..).zip(arcs) {
            around[tail as usize].push((head, 2 * row + 1));
            around[head as usize].push((tail, 2 * row));
        }
        let mut steps = vec![None; arcs.len() + 1];
        steps[0] = Some((0, 0, 0));
        let mut stack = vec![(0, 0)];
        while let Some((node, depth)) = stack.pop() {
            for &(child, entry) in &around[node as usize] {
                if steps[child as usize].is_none() {
                    steps[child as usize] = Some((depth + 1, node, entry));
                    stack.push((child, depth + 1));
                }
            }
        }
        Some(Tree { steps: steps.into_iter().collect::<Option<_>>()? })
    }

    /// The sorted entries of the path between two nodes.
    fn path(&self, mut from: u32, mut to: u32) -> Vec<u32> {
        let mut entries = Vec::new();
        while from != to {
            let (up, down) = (self.steps[from as usize], self.steps[to as usize]);
            if up.0 >= down.0 {
                entries.push(up.2);
                from = up.1;
            } else {
                entries.push(down.2 ^ 1);
                to = down.1;
            }
        }
        entries.sort_unstable();
        entries
    }
}

fn sorted(entries: &[u32]) -> Vec<u32> {
    let mut entries = entries.to_vec();
    entries.sort_unstable();
    entries
}

/// Whether a realization is found. One that is found is checked.
fn is_found(row_count: usize, columns: &[Vec<u32>]) -> bool {
    let Some(arcs) = realize(row_count, &lists(columns), &Watch::default()).unwrap() else { return false };
    assert_eq!(arcs.len(), row_count + columns.len());
    let tree = Tree::new(&arcs[..row_count]).expect("the rows span the nodes");
    for (column, &[tail, head]) in columns.iter().zip(&arcs[row_count..]) {
        assert_eq!(tree.path(head, tail), sorted(column));
    }
    true
}

/// Random paths in a random tree. A small `reach` makes the tree deep, and a small `span` the paths short.
fn network_matrix(rng: &mut Rng, row_count: u32, column_count: usize, reach: u32, span: u32) -> Columns {
    let mut arcs: Vec<_> =
        (1..=row_count).map(|node| [node, rng.u32(node.saturating_sub(reach)..node)]).collect();
    arcs.iter_mut().for_each(|arc| rng.shuffle(arc));
    rng.shuffle(&mut arcs);
    let tree = Tree::new(&arcs).unwrap();
    let column = |_| {
        let from = rng.u32(0..=row_count);
        let mut path = tree.path(from, rng.u32(from.saturating_sub(span)..=row_count.min(from + span)));
        rng.shuffle(&mut path);
        path
    };
    (0..column_count).map(column).collect()
}

/// Adds, drops or negates one entry.
fn spoil(rng: &mut Rng, row_count: u32, columns: &mut Columns) {
    let (column, row) = (rng.usize(..columns.len()), rng.u32(..row_count));
    let column = &mut columns[column];
    match column.iter().position(|entry| entry / 2 == row) {
        None => column.push(2 * row + rng.u32(..2)),
        Some(place) if rng.bool() => column[place] ^= 1,
        Some(place) => drop(column.swap_remove(place)),
    }
}

/// Tries every directed tree. Row `r` joins node `r + 1` to its parent, which loses no tree.
fn is_network_by_brute_force(row_count: u32, columns: &[Vec<u32>]) -> bool {
    let nodes = row_count + 1;
    let columns: Columns = columns.iter().map(|column| sorted(column)).collect();
    (0..nodes.pow(row_count)).any(|code| {
        let arcs: Vec<_> = (0..row_count).map(|row| [row + 1, code / nodes.pow(row) % nodes]).collect();
        let Some(tree) = Tree::new(&arcs) else { return false };
        let mut paths = Vec::new();
        for column in &columns {
            let mut odd = 0u32;
            column.iter().flat_map(|&entry| arcs[row_of(entry)]).for_each(|node| odd ^= 1 << node);
            match odd.count_ones() {
                0 => paths.push(Vec::new()),
                2 => paths.push(tree.path(odd.trailing_zeros(), odd.ilog2())),
                _ => return false,
            }
        }
        (0..1u32 << row_count).any(|turned| {
            columns.iter().zip(&paths).all(|(column, path)| {
                let differences = || column.iter().zip(path).map(|(a, b)| a ^ b ^ (turned >> (a / 2) & 1));
                differences().min() == differences().max()
            })
        })
    })
}

#[test]
fn paths_in_a_random_tree_are_always_found() {
    let mut rng = Rng::with_seed(1);
    for round in 0..5000 {
        let row_count = rng.u32(0..if round % 20 == 0 { 150 } else { 20 });
        let column_count = rng.usize(0..=2 * row_count as usize + 1);
        let (reach, span) = (1 << rng.u32(0..6), 1 << rng.u32(1..7));
        let columns = network_matrix(&mut rng, row_count, column_count, reach, span);
        assert!(is_found(row_count as usize, &columns), "{columns:?}");
    }
}

#[test]
fn spoiled_matrices_agree_with_brute_force() {
    let mut rng = Rng::with_seed(2);
    let mut outcomes = [0, 0];
    for _ in 0..300 {
        let (row_count, column_count, reach) = (rng.u32(2..=5), rng.usize(2..9), rng.u32(1..4));
        let mut columns = network_matrix(&mut rng, row_count, column_count, reach, 5);
        (0..rng.u32(1..4)).for_each(|_| spoil(&mut rng, row_count, &mut columns));
        let found = is_found(row_count as usize, &columns);
        assert_eq!(found, is_network_by_brute_force(row_count, &columns), "{columns:?}");
        outcomes[usize::from(found)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn the_verdict_on_a_larger_spoiled_matrix_does_not_depend_on_the_order() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let (row_count, column_count, reach) = (rng.u32(6..25), rng.usize(4..25), rng.u32(1..6));
        let mut columns = network_matrix(&mut rng, row_count, column_count, reach, 8);
        spoil(&mut rng, row_count, &mut columns);
        let found = is_found(row_count as usize, &columns);
        rng.shuffle(&mut columns);
        assert_eq!(is_found(row_count as usize, &columns), found, "{columns:?}");
    }
}

#[test]
fn a_node_arc_matrix_with_negated_rows_is_a_star() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let columns = network_matrix_on_a_star(&mut rng, 12, 20);
        assert!(is_found(12, &columns));
        let arcs = realize(12, &lists(&columns), &Watch::default()).unwrap().unwrap();
        assert!((0..12).all(|row| sorted(&arcs[row as usize]) == [0, row + 1]));
    }
}

fn network_matrix_on_a_star(rng: &mut Rng, row_count: u32, column_count: usize) -> Columns {
    let arcs: Vec<_> = (1..=row_count).map(|leaf| if rng.bool() { [0, leaf] } else { [leaf, 0] }).collect();
    let tree = Tree::new(&arcs).unwrap();
    (0..column_count).map(|_| tree.path(rng.u32(0..=row_count), rng.u32(0..=row_count))).collect()
}

#[test]
fn the_work_is_linear_on_deep_and_on_bushy_trees() {
    let mut rng = Rng::with_seed(5);
    for (reach, span) in [(1, 2), (1, 12), (3, 6), (10_000, 10_000)] {
        let columns = network_matrix(&mut rng, 10_000, 20_000, reach, span);
        let (matrix, meter) = (lists(&columns), Meter::new(&Watch::default()));
        assert!(realize_metered(10_000, &matrix, &meter).unwrap().is_some());
        assert!(meter.spent() < 12 * matrix.entries().len() as u64, "{reach} {span}: {}", meter.spent());
    }
}

#[test]
fn an_interrupt_stops_the_test() {
    static STOP: AtomicBool = AtomicBool::new(true);
    let columns = lists(&network_matrix(&mut Rng::with_seed(6), 5000, 20_000, 1, 20));
    assert_eq!(
        realize(5000, &columns, &Watch { deadline: None, interrupt: Some(&STOP) }),
        Err(Halt::TimedOut)
    );
}

fn is_neither(column_count: usize, rows: &[Vec<u32>]) -> bool {
    let columns: Columns =
        transpose(column_count, &lists(rows)).unwrap().iter().map(<[u32]>::to_vec).collect();
    !is_found(rows.len(), &columns) && !is_found(column_count, rows)
}

#[test]
fn no_row_can_be_left_out_of_an_obstacle() {
    let mut rng = Rng::with_seed(7);
    let mut tried = 0;
    while tried < 100 {
        let mut rows = network_matrix(&mut rng, 15, 25, 3, 6);
        spoil(&mut rng, 15, &mut rows);
        if !is_neither(15, &rows) {
            continue;
        }
        tried += 1;
        let chosen = obstacle(15, &lists(&rows), &Watch::default()).unwrap();
        let without = |left_out: u32| -> Columns {
            chosen.iter().filter(|&&row| row != left_out).map(|&row| rows[row as usize].clone()).collect()
        };
        assert!(is_neither(15, &without(NONE)));
        assert!(chosen.iter().all(|&row| !is_neither(15, &without(row))), "{rows:?}");
    }
}

#[test]
fn the_obstacle_in_a_large_matrix_is_local() {
    // Conflicts along a path, and one more that closes a triangle.
    let mut rows: Columns = (0..50_000).map(|node| vec![2 * node, 2 * node + 2]).collect();
    rows.push(vec![2 * 30_000, 2 * 30_002]);
    assert_eq!(obstacle(50_001, &lists(&rows), &Watch::default()).unwrap(), [30_000, 30_001, 50_000]);
}

#[test]
fn an_obstacle_too_large_to_prove_minimal_is_still_one() {
    let rows: Columns = (0..5001).map(|node| vec![2 * node, 2 * ((node + 1) % 5001)]).collect();
    assert_eq!(obstacle(5001, &lists(&rows), &Watch::default()).unwrap().len(), 5001);
}
