//! Every kind against brute force on small random boards, and every check against spoiled answers.
//!
//! The oracles walk the raw cells, so a fault in segment compression cannot vouch for itself.

mod brute;
mod explain;
mod listed;
mod optima;
mod oracle;
mod random;
mod rectangles;
mod rich;
mod rules;
mod searches;
mod spoiled;
mod wide;
