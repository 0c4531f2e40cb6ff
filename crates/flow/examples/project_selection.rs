//! Picks the most profitable set of projects, where a project needs all the tools that it points to.

use flow::Limit;
use flow::petgraph::graphmap::DiGraphMap;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let incomes = [("bench", 60), ("cabinet", 90), ("bowl", 30)];
    let prices = [("saw", 70), ("plane", 50), ("lathe", 80)];
    let needs = [("bench", "saw"), ("cabinet", "saw"), ("cabinet", "plane"), ("bowl", "lathe")];

    // A cut pays for each tool that is bought, and for each project that is passed over.
    let mut graph = DiGraphMap::<&str, Limit<u32>>::new();
    graph.extend(incomes.map(|(project, income)| ("chosen", project, Limit::Finite(income))));
    graph.extend(prices.map(|(tool, price)| (tool, "rest", Limit::Finite(price))));
    graph.extend(needs.map(|(project, tool)| (project, tool, Limit::Infinite)));
    let best = flow::max_flow(&graph, "chosen", "rest", |(_, _, capacity)| *capacity)?;

    let all_income: u32 = incomes.iter().map(|(_, income)| income).sum();
    println!("{:?} earn {}", &best.min_cut().side[1..], i128::from(all_income) - best.value());
    Ok(())
}
