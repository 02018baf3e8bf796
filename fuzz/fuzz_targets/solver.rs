//! Makes a formula, and fails if one of the solver's methods disagrees with Z3 about it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(report) = gepard_smt::fuzzing::compare_with_z3(bytes) {
        panic!("{report}");
    }
});
