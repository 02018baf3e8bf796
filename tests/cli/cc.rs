//! `gepard cc`, and the report on what it collects.

use std::{env, fs, process::Command};

use super::{Sandbox, assert_has};

const CLAMP: &str = "int clamp(int x) { return x < 0 ? 0 : x > 9 ? 9 : x; }\n";

/// Whether a test that needs this compiler must be skipped.
fn lacks_compiler(name: &str) -> bool {
    let is_missing = Command::new(name).arg("--version").output().is_err();
    assert!(!is_missing || env::var_os("GEPARD_NO_SKIP").is_none(), "there is no {name}");
    if is_missing {
        println!("skipped: there is no {name}");
    }
    is_missing
}

#[test]
fn a_miscompile_is_traced_to_its_line_and_its_run() {
    if lacks_compiler("clang-22") {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    assert_has(sandbox.run(0, "cc clang-22 -O2 -c shift.c").stderr, "shift.c:3:64: memcpyopt miscompiles shift");
    let rows = sandbox.json(1, "report gepard-out --out report");
    let fault = &rows[0]["fault"];
    assert_has(&fault["diff"], "-  tail call void @llvm.memmove");
    let run = fault["run"].as_u64().unwrap();
    let moves_at = |limit| {
        let script = format!("clang-22 -O2 -S -emit-llvm -o - -mllvm -opt-bisect-limit={limit} shift.c");
        sandbox.shell(&script).stdout.contains("call void @llvm.memmove")
    };
    assert!(moves_at(run - 1) && !moves_at(run));
    assert_eq!(sandbox.shell(fault["reduce"].as_str().unwrap()).code, 0);
    assert_has(sandbox.read("reduced.ll"), "memmove");
}

#[test]
fn the_compiler_keeps_its_output_and_its_exit_code() {
    if lacks_compiler("clang-22") {
        return;
    }
    let sandbox = Sandbox::with(&[("clamp.c", CLAMP), ("broken.c", "int f( {")]);
    sandbox.shell("clang-22 -O2 -MD -c clamp.c && mv clamp.o plain.o && mv clamp.d plain.d");
    let ran = sandbox.run(0, "cc clang-22 -O2 -MD -c clamp.c");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("", ""));
    for kind in ["o", "d"] {
        let [own, plain] = ["clamp", "plain"].map(|stem| fs::read(sandbox.path(&format!("{stem}.{kind}"))).unwrap());
        assert_eq!(own, plain);
    }
    let plain = sandbox.shell("clang-22 -O2 -c broken.c");
    assert_eq!(sandbox.run(1, "cc clang-22 -O2 -c broken.c").stderr, plain.stderr);
    sandbox.run(127, "cc no-such-compiler -c clamp.c");
}

#[test]
fn a_build_is_collected_in_one_report() {
    if lacks_compiler("clang-22") {
        return;
    }
    let twice =
        "template <class T> T twice(T x) { return x + x; }\nnamespace n { long f(long x) { return twice(x); } }\n";
    let sandbox = Sandbox::with(&[("clamp.c", CLAMP), ("twice.cpp", twice)]);
    let make = "make -j2 CC='gepard cc clang-22' CXX='gepard cc clang++-22' CFLAGS=-O2 CXXFLAGS=-O2 clamp.o twice.o";
    assert_eq!(sandbox.shell(make).code, 0);
    let first = sandbox.json(0, "report gepard-out --out report");
    let build = &first.last().unwrap()["build"];
    assert_eq!((&build["compilations"], &build["proved"]), (&2.into(), &build["steps"]));
    assert_eq!(build["passes"]["inline"]["proved"], 1);
    assert!(build["functions"]["n::f(long)"]["steps"].as_u64() > Some(1));
    // Now from the cache.
    assert_eq!(sandbox.shell(&format!("rm *.o && {make}")).code, 0);
    assert_eq!(sandbox.json(0, "report gepard-out --out report"), first);
}

#[test]
fn cargo_can_use_it_as_a_wrapper() {
    let manifest = "[package]\nname = \"half\"\nedition = \"2021\"\n[lib]\npath = \"half.rs\"\n[workspace]\n";
    let half = "#[inline(never)]\npub fn half(x: u32) -> u32 { x.checked_div(2).unwrap_or(0) }\n";
    let sandbox = Sandbox::with(&[("Cargo.toml", manifest), ("half.rs", half)]);
    let built = sandbox.shell("RUSTC_WRAPPER=gepard cargo build --release --offline --target-dir built");
    assert_eq!(built.code, 0, "{}", built.stderr);
    let rows = sandbox.json(0, "report built --out report");
    assert!(rows.last().unwrap()["build"]["functions"]["half::half"]["proved"].as_u64() > Some(0));
}

#[test]
fn check_points_a_source_file_to_it() {
    assert_has(Sandbox::with(&[]).run(2, "check shift.c").stderr, "gepard cc clang -O2 -c shift.c");
}
