#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gepard_ir::fuzzing::parse(bytes));
