//! The fewest vans for a day's trips: a least cover of an acyclic graph by paths, from a largest matching.

use flow::Bipartite;

fn main() -> Result<(), flow::Error> {
    // The hours at which each trip starts and ends.
    let trips = [(8, 10), (9, 12), (10, 11), (11, 14), (12, 13), (13, 15)];
    let count = trips.len();
    let pairs = (0..count).flat_map(|first| (0..count).map(move |next| (first, next)));
    let may_follow: Vec<_> = pairs.filter(|&(first, next)| trips[first].1 <= trips[next].0).collect();

    // Each matched pair is a trip that needs no van of its own.
    let handovers = Bipartite::from_edges(count, count, may_follow.iter().copied())?.max_matching()?;
    for pair in handovers.pairs() {
        let (first, next) = may_follow[pair.edge];
        println!("the van of {:?} goes on to {:?}", trips[first], trips[next]);
    }
    println!("{} vans", count - handovers.len());
    assert_eq!(count - handovers.len(), 2);
    Ok(())
}
