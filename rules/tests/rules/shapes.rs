//! Rules and pairs with vectors, memory and branches.

use super::*;
use gepard_rules::Pair;

const ADDS: &str = "%a = add nsw i8 %x, C | %b = add nsw %y, C | %r = phi %c, %a, %b";

#[test]
fn a_rule_on_vectors_is_proved_for_several_lengths() {
    let row = proof("%a = reverse <N x i8> %v | %r = reduce.add %a | => | %r = reduce.add %v");
    assert_eq!((&row["verdict"], &row["proved"][0]), (&"correct".into(), &"the length: 1-4 8".into()));
    correct("%a = splat i8 %x | %b = splat %y | %r = add %a, %b | => | %s = add %x, %y | %r = splat %s");
    let odd_only = proof("%a = splat i8 %x | %r = reduce.xor %a | => | %r = %x");
    assert_eq!(odd_only["counterexample"]["types"], "the length: 2");
}

#[test]
fn masks_and_literals_name_lanes() {
    let picked = "%a = shufflevector %x, %y, <0, 3> | %r = extractelement %a, 1 | => | %r = extractelement";
    correct(&format!("{picked} %y, 1"));
    incorrect(&format!("{picked} %x, 1"));
    correct("%a = xor i8 %x, <-1, poison> | %r = add %a, 1 | => | %r = sub 0, %x");
    incorrect("%r = sub i8 0, %x | => | %a = xor %x, <-1, poison> | %r = add %a, 1");
}

#[test]
fn an_analysis_speaks_of_each_lane() {
    let fold = "%a = sext <2 x i4> %v to i8 | %r = reverse %a | => | %z = zext %v | %r = reverse %z";
    correct(&format!("Pre: isKnownNonNegative(%v) | {fold}"));
    incorrect(fold);
}

#[test]
fn accesses_keep_their_order() {
    correct("store i8 %x, %p | %r = load i8, %p | => | store %x, %p | %r = %x");
    incorrect("%v = load i8, %p | store i8 %x, %p | %r = %v | => | store %x, %p | %r = load %p");
    incorrect("store i8 %x, %p | store i8 %y, %q | %r = load i8, %p | => | store %x, %p | store %y, %q | %r = %x");
    correct("%v = load i8, %p | store %v, %p | =>");
    incorrect("%v = load i8, %p | %f = freeze %v | store %f, %p | =>");
}

#[test]
fn undef_counts_in_memory_and_in_branches() {
    for fold in [
        "%v = load i8, %p | %r = shl %v, 1 | => | %r = add %v, %v",
        "%v = load i8, %p | %r = and %v, 0 | => | %w = load %p | %r = xor %v, %w",
    ] {
        assert_eq!(proof(fold)["undef_only"], true, "{fold}");
    }
    incorrect("%r = select %c, i8 %x, %y | => | %r = phi %c, %x, %y");
    correct("%r = phi %c, i8 %x, %y | => | %r = select %c, %x, %y");
}

#[test]
fn an_arm_runs_only_on_its_path() {
    let guarded = "%z = icmp eq i8 %y, 0 | %d = udiv %x, %y | %r = phi %z, 0, %d | => | %e = udiv %x, %y";
    assert_has(incorrect(&format!("{guarded} | %r = select %z, 0, %e")), "%y = 0");
    correct(&format!("{guarded} | %r = phi %z, 0, %e"));
}

#[test]
fn they_get_advice() {
    let (prover, rule) = (prover(), &rules(&format!("{ADDS} | => | %p = phi %c, %x, %y | %r = add %p, C"))[0]);
    let advice = prover.advise(rule, &prover.prove(rule).unwrap());
    assert_has(format!("{advice:?}"), "the target's %r may keep nsw if the source's %a has nsw and %b has nsw");
}

#[test]
fn their_tests_are_valid_ir() {
    let emitted = |text: &str| {
        let emitted = gepard_rules::tests(&prover(), &[&rules(text)[0]], 8).unwrap();
        gepard_ir::verify(&gepard_ir::parse(&emitted).unwrap()).unwrap();
        emitted
    };
    assert_has(
        emitted(&format!("{ADDS} | => | %p = phi %c, %x, %y | %r = add %p, C")),
        "%r = phi i8 [ %a, %then ], [ %b, %else ]",
    );
    assert_has(
        emitted("%v = load %p | %m = mul %v, 2 | store %m, %p | => | %s = add %v, %v | store %s, %p"),
        "ret void",
    );
    let reversed =
        emitted("%a = reverse %v | %b = add %a, C | %r = reverse %b | => | %c = reverse C | %r = add %v, %c");
    assert_has(&reversed, "<4 x i32> <i32 3, i32 2, i32 1, i32 0>");
    assert_has(&reversed, "@llvm.vector.reverse.nxv4i8");
}

fn read(signature: &str, bodies: [&str; 2], with: impl FnOnce(&mut Pair)) {
    let define = |name, body| format!("define {} {{ | {body} | }} | ", signature.replace('@', name));
    let text = lines(&(define("@src", bodies[0]) + &define("@tgt", bodies[1])));
    let module = gepard_ir::parse(&text).unwrap();
    gepard_ir::verify(&module).unwrap();
    with(&mut Pair::all(&module, &text)[0]);
}

#[test]
fn a_pair_with_memory_is_generalized() {
    let update = |how| format!("%v = load i32, ptr %p | %m = {how} | store i32 %m, ptr %p | ret void");
    read("void @(ptr %p)", [&update("sub i32 %v, 5"), &update("add i32 %v, -5")], |pair| {
        let (proof, rule) = prover().prove_generalized(pair).unwrap();
        assert_eq!(proof.word(), "correct");
        assert_has(rule.unwrap(), "%m.new = add %v, -C1\nstore %m.new, %p, align 4");
    });
}

#[test]
fn a_dominating_condition_is_part_of_the_rule() {
    let branch = |how| {
        format!("%c = icmp sgt i8 %x, -1 | br i1 %c, label %t, label %f | t: | %r = {how} | ret i8 %r | f: | ret i8 0")
    };
    read("i8 @(i8 noundef %x)", [&branch("ashr i8 %x, 1"), &branch("lshr i8 %x, 1")], |pair| {
        assert_eq!(prover().prove_pair_at_all_widths(pair).unwrap().word(), "correct");
        assert!(pair.rule.is_ok());
    });
}

#[test]
fn attributes_of_parameters_are_preconditions() {
    read("i8 @(i8 range(i8 0, 6) %x)", ["%r = ashr i8 %x, 1 | ret i8 %r", "%r = lshr i8 %x, 1 | ret i8 %r"], |pair| {
        assert_eq!(prover().prove(pair.rule.as_ref().unwrap()).unwrap().word(), "correct");
    });
}

#[test]
fn what_may_trap_is_not_moved_into_an_arm() {
    let diamond = |early, late| {
        format!(
            "e: | {early} | br i1 %c, label %t, label %j | t: | {late} | br label %j | j: | %r = phi i8 [%d, %t], [0, %e] | ret i8 %r"
        )
    };
    let division = "%d = udiv i8 1, %x";
    read("i8 @(i1 %c, i8 %x)", [&diamond("", division), &diamond(division, "")], |pair| {
        assert_has(pair.rule.as_ref().unwrap_err(), "%d may trap");
        assert_eq!(prover().prove_pair_at_all_widths(pair).unwrap().word(), "incorrect");
    });
}

#[test]
fn a_length_that_the_fold_needs_is_kept() {
    let sum = "%s = lshr <2 x i8> %v, splat (i8 7) | %t = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %s) | \
               %r = icmp eq i8 %t, 2 | ret i1 %r";
    let all = "%t = call i8 @llvm.vector.reduce.and.v2i8(<2 x i8> %v) | %r = icmp slt i8 %t, 0 | ret i1 %r";
    read("i1 @(<2 x i8> %v)", [sum, all], |pair| {
        let proof = prover().prove_pair_at_all_widths(pair).unwrap();
        assert_eq!(proof.word(), "correct");
        assert_has(format!("{proof:?}"), "its length is kept");
    });
}

#[test]
fn a_store_may_stand_in_an_arm() {
    let arms = "store i8 %x, %p, if %c | store %y, %p, unless %c";
    correct(&format!("{arms} | => | %v = phi %c, %x, %y | store %v, %p"));
    incorrect(&format!("{arms} | => | %v = phi %c, %y, %x | store %v, %p"));
    incorrect("store i8 %x, %p, if %c | => | %v = load %p | %s = select %c, %x, %v | store %s, %p");
    // The division runs only where it is stored.
    let guarded = "%z = icmp eq i8 %y, 0 | %d = udiv %x, %y | store %d, %p, unless %z | => | %e = udiv %x, %y";
    correct(&format!("{guarded} | store %e, %p, unless %z"));
    incorrect(&format!("{guarded} | store %e, %p, unless %z | store %e, %p, if %z"));
}

#[test]
fn the_phis_and_stores_of_one_condition_share_a_branch() {
    let branches = |source: &str| {
        let proof = gepard_rules::proofs(&prover(), &[&rules(&format!("{source} | => | %r = %x"))[0]], 8).unwrap();
        gepard_ir::verify(&gepard_ir::parse(&proof).unwrap()).unwrap();
        proof.matches("br i1").count()
    };
    assert_eq!(
        branches("store %x, %p, if %c | %v = load %p | %a = phi %c, %x, %v | %b = phi %c, 0, %v | %r = or %a, %b"),
        1
    );
    assert_eq!(branches("store %x, %p, if %c | store %x, %q | %r = phi %c, %x, 0"), 2);
    assert_eq!(branches("%a = phi %c, %x, 1 | %b = phi %c, %a, 0 | %r = or %a, %b"), 2);
    assert_eq!(branches("%a = phi %c, %x, 1 | %r = phi %d, %a, 0"), 2);
}

#[test]
fn a_pair_with_stores_in_its_arms_is_generalized() {
    let diamond = |[then, otherwise, join]: [&str; 3]| {
        format!(
            "br i1 %c, label %t, label %f | t: | {then} | br label %j | f: | {otherwise} | br label %j | j: | {join} | ret void"
        )
    };
    let source = diamond(["store i32 5, ptr %p", "store i32 %x, ptr %p", ""]);
    let target = diamond(["", "", "%v = phi i32 [5, %t], [%x, %f] | store i32 %v, ptr %p"]);
    read("void @(i1 %c, i32 %x, ptr %p)", [&source, &target], |pair| {
        let (proof, rule) = prover().prove_generalized(pair).unwrap();
        assert_eq!(proof.word(), "correct");
        assert_has(rule.unwrap(), "store %x, %p, align 4, unless %c\n  =>\n%v = phi %c, C1, %x");
    });
}

#[test]
fn a_scalable_pair_is_not_refuted_at_a_length_that_it_cannot_have() {
    let sum = "%a = insertelement <vscale x 2 x i8> poison, i8 %x, i64 0 | \
               %s = shufflevector <vscale x 2 x i8> %a, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer | \
               %r = call i8 @llvm.vector.reduce.xor.nxv2i8(<vscale x 2 x i8> %s) | ret i8 %r";
    read("i8 @(i8 noundef %x)", [sum, "ret i8 0"], |pair| {
        assert!(prover().prove_pair_at_all_widths(pair).unwrap().holds());
    });
}

#[test]
fn an_intrinsic_may_return_two_values() {
    correct("%m = modf half %x | %r = extractvalue %m, 1 | => | %r = call @llvm.trunc(%x)");
    incorrect("%m = modf half %x | %r = extractvalue %m, 0 | => | %r = call @llvm.trunc(%x)");
    correct("%m = sincos %x | %r = extractvalue %m, 1 | => | %r = cos %x");
    let exponent = "%f = frexp half %x | %e = extractvalue %f, 1 | %r = icmp slt i16 %e, 17 | => | %r = true";
    correct(&format!("Pre: isKnownNeverInfOrNaN(%x) | {exponent}"));
    incorrect(&format!("Pre: isKnownNeverInfOrNaN(%x) | {}", exponent.replace("17", "16")));
}
