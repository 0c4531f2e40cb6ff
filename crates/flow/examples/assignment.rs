//! Gives each crew a job, so that as many jobs as possible are done in the fewest hours.

use flow::petgraph::graphmap::DiGraphMap;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hours = DiGraphMap::<&str, u32>::from_edges([
        ("north crew", "roof", 9),
        ("north crew", "drains", 4),
        ("south crew", "drains", 3),
        ("south crew", "wiring", 8),
        ("east crew", "wiring", 5),
        ("east crew", "roof", 7),
    ]);
    let plan =
        flow::cheapest_largest_matching(&hours, |node| node.ends_with("crew"), |(_, _, hours)| *hours)?;
    for pair in plan.pairs() {
        println!("{} → {}", pair.left, pair.right);
    }
    println!("{} hours in all", plan.total());
    Ok(())
}
