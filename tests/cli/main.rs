//! End-to-end tests of the real binary.

mod batch;
mod docs;
mod doubts;
mod errors;
mod files;
mod graphs;
mod handouts;
mod judge;
mod layouts;
mod limits;
mod log;
mod optima;
mod outputs;
mod pictures;
mod programs;
mod rules;
mod sandbox;
mod sheets;
mod solve;
mod stopping;
mod stored;
mod tables;
mod text;
mod verify;
mod warnings;
mod workbooks;
