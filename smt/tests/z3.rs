//! Loading Z3, and running it out of memory. Both concern a whole process, so each test starts this program again.

use gepard_apint::ApInt;
use gepard_smt::{Axioms, Budget, FloatOp, Format, Graph, Library, Marks, Query, Rounding, Symbol, solve_for_all};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

/// Runs `child` with at most this much memory.
fn child_with(mebibytes: u64) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("ulimit -c 0; ulimit -d {}; exec \"$0\" --ignored --nocapture", mebibytes << 10));
    command.arg(std::env::current_exe().unwrap()).env("RUST_BACKTRACE", "0");
    command
}

#[test]
#[ignore = "the other tests run it"]
fn child() {
    assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains("libz3"), "Z3 is linked");
    Library::get().unwrap_or_else(|error| panic!("{error}"));
    let g = Graph::new();
    let [x, y] = [0, 1].map(|number| g.apply(Symbol::plain(number), 32, &[]));
    let product = g.float(FloatOp::Mul(Rounding::NearestEven), Format::Single, 32, &[x, y]);
    let formula = g.eq(product, g.constant(Format::Single.encode(1.0)));
    let query = Query { g: &g, formula, axioms: &Axioms::none(), defaults: &|_, width, _| ApInt::zero(width) };
    assert!(matches!(solve_for_all(query, Marks::empty(), &mut Budget::new(1 << 32)), gepard_smt::Solution::Sat(_)));
}

#[test]
fn z3_answers_in_silence_or_dies_as_for_any_failed_allocation() {
    let has_answered = [16, 28, 40, 52, 64, 76, 88, 2048].map(|mebibytes| {
        let output = child_with(mebibytes).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let has_died = output.status.signal() == Some(libc::SIGABRT) && said.contains("memory allocation of");
        assert!(
            has_died || (output.status.success() && said.is_empty()),
            "at {mebibytes} MiB, {}: {said}",
            output.status
        );
        !has_died
    });
    assert!(matches!(has_answered, [false, false, false, false, .., true]), "{has_answered:?}");
}

#[test]
fn an_old_z3_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (source, library) = (folder.path().join("old.c"), folder.path().join("libz3.so"));
    std::fs::write(&source, "void Z3_get_version(int *a, int *b, int *c, int *d) { *a = 4; *b = 13; *c = 2; }")
        .unwrap();
    assert!(Command::new("cc").args(["-shared", "-fPIC", "-o"]).arg(&library).arg(&source).status().unwrap().success());
    let output = child_with(2048).env("GEPARD_Z3", &library).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("libz3.so is version 4.13.2, and the oldest that works is 4.13.3"), "{said}");
}
