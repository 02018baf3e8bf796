//! Plants faults in a generated program, and fails if the validator proves one that the reference exposes.
#![no_main]

use gepard_reference::Dice;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(report) = gepard_crosscheck::false_proof(&mut Dice::from_bytes(bytes)) {
        panic!("{report}");
    }
});
