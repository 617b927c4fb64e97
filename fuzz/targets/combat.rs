//! Fuzzes `exercise::combat`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise::combat(bytes));
