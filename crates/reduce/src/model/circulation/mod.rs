//! A circulation with bounds on its arcs: what nested choices and routes both are.
//!
//! Every cycle passes the hub. An arc's margin is its gain plus the rise in potential along it. In an optimum an arc
//! of positive margin is full and one of negative margin is at its lower bound (complementary slackness), so pinning
//! those arcs leaves exactly the optima.

mod arcs;
mod convex;
mod face;
mod solve;

pub(super) use arcs::{Circulation, Dual, FIRST_NODE, HUB};
pub(super) use face::Residual;
