"""The benchmark's driver. crates/bench/run starts it."""
