//! Fuzzes `exercise::parser`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise::parser(bytes));
