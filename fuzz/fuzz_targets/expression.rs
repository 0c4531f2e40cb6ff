#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| gridflow_fuzz::expression(text));
