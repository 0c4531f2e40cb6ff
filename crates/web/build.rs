//! Sets the size of the module's stack and memory.

/// As for a program's main thread. The library's limits on nesting count on it.
const STACK: u32 = 8 << 20;

/// A browser kills a tab that takes too much, without a word. An allocation that fails here is an error instead.
const MEMORY: u32 = 1 << 30;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={STACK}");
        println!("cargo::rustc-link-arg-cdylib=--max-memory={MEMORY}");
    }
}
