//! Fuzzes `exercise::checker`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise::checker(bytes));
