use super::*;
use gepard_rules::Pair;

const RULE: &str = "Name: Fold it! | Pre: isPowerOf2(C) && C != 1 && hasOneUse(%s) | %a = add %x, %y | \
                    %s = udiv exact %a, C | %r = and %s, %x | => | %t = lshr %a, log2(C) | %r = and %t, %x";

#[test]
fn an_emitted_proof_is_read_back_with_the_same_verdict() {
    for (text, verdict) in [(RULE.to_owned(), "correct"), (RULE.replace("lshr", "ashr"), "incorrect")] {
        let emitted = gepard_rules::proofs(&prover(), &[&rules(&text)[0]], 5).unwrap();
        assert_has(&emitted, "define i5 @src(i5 %x, i5 %y, i5 noundef %C)");
        assert!(!emitted.contains("gepard"), "{emitted}");
        let module = gepard_ir::parse(&emitted).unwrap();
        assert_eq!(prover().prove_pair(&Pair::all(&module, &emitted)[0]).unwrap().word(), verdict);
    }
}

#[test]
fn the_tests_are_those_that_the_guide_asks_for() {
    let emitted = gepard_rules::tests(&prover(), &[&rules(RULE)[0]], 8).unwrap();
    let module = gepard_ir::parse(&emitted).unwrap();
    gepard_ir::verify(&module).unwrap();
    let names = module.functions().filter_map(|(id, _)| module.globals[id].name.strip_prefix("fold_it"));
    assert_eq!(
        names.collect::<Vec<_>>().join(" "),
        " _commuted_a _commuted_r _multi_use_a _flags_nuw _flags_nsw _negative_s_no_exact _vec_splat \
         _vec_splat_poison _vec_non_splat _negative_s_opcode _negative_r_opcode _negative_pre1 _negative_pre3"
    );
    let body = |name: &str| emitted.split(&format!("@fold_it{name}(\n")).nth(1).unwrap().split('}').next().unwrap();
    assert_has(body(""), "%s = udiv exact i8 %a, 2");
    assert_has(body("_commuted_a"), "%a = add i8 %y, %x");
    assert_has(body("_vec_splat_poison"), "<i8 2, i8 poison>");
    assert_has(body("_negative_pre1"), "%s = udiv exact i8 %a, 3");
    assert_has(body("_negative_s_opcode"), "%s = sdiv exact i8 %a, 2");
    assert_has(body("_negative_pre3"), "call void @use_i8(i8 %s)");
}

#[test]
fn seeds_are_instances_at_several_widths() {
    let seeds = gepard_rules::seeds(&prover(), &rules("Pre: isSignBit(C) | %r = add %x, C | => | %r = xor %x, C")[0]);
    let texts: String = seeds.iter().map(|module| module.print(Version::DEFAULT)).collect();
    ["add i8 %x, -128", "add i13 %x, -4096", "add nuw i32 %x, -2147483648"]
        .iter()
        .for_each(|it| assert_has(&texts, it));
}
