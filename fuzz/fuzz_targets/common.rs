//! What the targets that run LLVM share.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU8, Ordering};

use gepard_harness::campaign::libfuzzer::{Fuzzer, Recipe, Target};

/// libFuzzer finds this section by its name, clears it before each input, and reads it as more coverage.
#[unsafe(link_section = "__libfuzzer_extra_counters")]
#[used]
static REWRITES: [AtomicU8; 1 << 18] = [const { AtomicU8::new(0) }; 1 << 18];

thread_local! {
    static FUZZER: RefCell<Option<Fuzzer>> = const { RefCell::new(None) };
}

pub fn run(target: Target, recipe: Recipe) {
    let reached =
        |rewrite: u64| REWRITES[(rewrite ^ rewrite >> 32) as usize % REWRITES.len()].store(1, Ordering::Relaxed);
    let outcome = FUZZER.with_borrow_mut(|fuzzer| match fuzzer {
        Some(fuzzer) => fuzzer.run(recipe, reached),
        None => fuzzer.insert(Fuzzer::from_environment(target)?).run(recipe, reached),
    });
    match outcome {
        Ok(None) => {}
        Ok(Some(finding)) => {
            panic!("{finding}\nKeep it with `gepard fuzz --artifact FILE`; it is skipped from then on.")
        }
        Err(error) => panic!("cannot fuzz: {error}"),
    }
}
