//! Runs one of LLVM's passes on a program made from the bytes, and fails if the pass is wrong, hangs or crashes.
#![no_main]

use std::cell::RefCell;

use gepard_harness::{Oracle, campaign::judge_bytes};
use gepard_llvm::{Llvm, Settings};
use gepard_validator::Options;

thread_local! {
    static ORACLE: RefCell<Oracle> = {
        let llvm = Llvm::open(std::env::var("GEPARD_LLVM").ok().as_deref(), &Settings::default()).unwrap();
        RefCell::new(Oracle::new(&llvm, Options::for_fuzzing))
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(finding) = ORACLE.with_borrow_mut(|oracle| judge_bytes(oracle, bytes)).unwrap() {
        panic!("{}\n{}", finding.reproducer(), finding.judged.evidence());
    }
});
