//! `--solver` and `--dump-smt`.

use std::fs;

use super::{Sandbox, assert_has, verdicts};

/// The first pair is right and needs a solver, and the second is wrong for one input.
const PAIRS: &str = "
define i64 @src(i64 noundef %x, i64 noundef %y) {
  %c = icmp ult i64 %x, %y
  %d = sub i64 %x, %y
  %r = select i1 %c, i64 0, i64 %d
  ret i64 %r
}
define i64 @tgt(i64 noundef %x, i64 noundef %y) {
  %m = call i64 @llvm.umax.i64(i64 %x, i64 %y)
  %r = sub i64 %m, %y
  ret i64 %r
}
define i1 @src1(i32 noundef %x) {
  %a = mul i32 %x, 77777
  %b = xor i32 %a, %x
  %r = icmp eq i32 %b, 1222768
  ret i1 %r
}
define i1 @tgt1(i32 noundef %x) {
  %r = icmp eq i32 %x, 0
  ret i1 %r
}
";

#[test]
fn each_solver_gives_the_same_verdicts_and_does_the_work_itself() {
    let sandbox = Sandbox::with(&[("pairs.ll", PAIRS)]);
    let stats = |solver: &str| {
        let rows = sandbox.json(1, &format!("check pairs.ll --stats --solver {solver}"));
        let mut verdicts = verdicts(&rows);
        verdicts.sort();
        assert_eq!(verdicts, ["src correct", "src1 incorrect"]);
        rows.iter().find_map(|row| row.get("stats")).unwrap().to_string()
    };
    assert!(!stats("own").contains("rechecking"));
    assert_has(stats("both"), "rechecking");
    assert_has(stats("z3"), "z3");
}

#[test]
fn queries_are_written_with_their_answers() {
    let sandbox = Sandbox::with(&[("pairs.ll", PAIRS)]);
    sandbox.run(0, "check pairs.ll --func src --dump-smt queries");
    let file = fs::read_dir(sandbox.path("queries")).unwrap().next().unwrap().unwrap();
    let query = fs::read_to_string(file.path()).unwrap();
    ["unsat", "(declare-fun", "(check-sat)"].into_iter().for_each(|part| assert_has(&query, part));
}
