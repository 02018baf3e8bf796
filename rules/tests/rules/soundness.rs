use super::*;

#[test]
fn a_proof_covers_every_width_and_both_layouts() {
    assert_eq!(proof("%r = sub %x, C | => | %r = add %x, -C")["proved"][0], "%x: i1-i64 i128");
    assert_eq!(proof("%r = gep i32, %p, C | => | %r = gep i8, %p, C * 4")["proved"][0], "the index type: i32 i64");
    assert_eq!(proof("%r = mul %x, 4 | => | %r = shl %x, 2")["proved"][0], "%x: i3-i64 i128");
    assert_eq!(proof("%z = zext %x to i20 | %r = trunc %z | => | %r = %x")["proved"][0], "%x: i1-i19");
    assert_has(incorrect("%r = gep i8, %p, i64 4294967296 | => | %r = %p"), "ptr %p");
    let wraps_at_32 = proof("%q = gep i8, %p, i64 4294967296 | %r = icmp eq %q, %p | => | %r = false");
    assert_eq!(wraps_at_32["counterexample"]["types"], "the index type: i32");
}

#[test]
fn a_refutation_has_the_smallest_width() {
    assert_has(incorrect("%r = add %x, %x | => | %r = shl %x, 1"), "i1 %x");
    assert_has(incorrect("Pre: width(%x) > 40 | %r = add %x, C | => | %r = xor %x, C"), "i41 %x");
    assert_has(incorrect("Pre: width(%x) > 64 | %r = add %x, C | => | %r = xor %x, C"), "i128 %x");
}

#[test]
fn inputs_may_be_undef_or_poison_but_constants_may_not() {
    assert_has(incorrect("%r = select %c, %x, false | => | %r = and %c, %x"), "i1 %x = poison");
    assert_has(incorrect("%r = shl i8 %x, 1 | => | %r = add %x, %x"), "i8 %x = undef");
    assert_has(incorrect("%q = udiv i5 %x, %y | %r = mul %q, %y | => | %m = urem %x, %y | %r = sub %x, %m"), "undef");
    correct("%r = select %c, C, false | => | %r = and %c, C");
    correct("Pre: isGuaranteedNotToBeUndefOrPoison(%x) | %r = shl i8 %x, 1 | => | %r = add %x, %x");
}

#[test]
fn an_analysis_may_speak_of_poison_and_may_fail() {
    let with_use = "%r = select false, i8 %y, 0 | => | %r = udiv 0, %y";
    assert_has(incorrect(&format!("Pre: isKnownNonZero(%y) | {with_use}")), "i8 %y = poison");
    correct(&format!("Pre: isKnownNonZero(%y) && noundef(%y) | {with_use}"));
    incorrect("Pre: !isKnownNonZero(%x) | %r = add i8 %x, 1 | => | %r = 1");
    correct("Pre: MaskedValueIsZero(%x, C) | %r = add i8 %x, C | => | %r = or %x, C");
    correct("Pre: ComputeNumSignBits(%x) > 1 | %r = shl i8 %x, 1 | => | %r = shl nsw %x, 1");
    incorrect("Pre: ComputeNumSignBits(%x) > 1 | %r = shl i8 %x, 2 | => | %r = shl nsw %x, 2");
    incorrect("%r = and i8 %x, 1 | => | %r = computeKnownOneBits(%x) & 1");
}

#[test]
fn products_quotients_and_shifts_are_proved_at_every_width() {
    correct("%m = mul nuw %x, %y | %r = udiv %m, %y | => | %r = %x");
    correct("Pre: isPowerOf2(C) | %r = udiv %x, C | => | %r = lshr %x, log2(C)");
    correct("%a = fneg %x | %b = fneg %y | %r = fmul %a, %b | => | %r = fmul %x, %y");
    incorrect("%m = mul i64 %x, %y | %r = udiv %m, %y | => | %r = %x");
}

#[test]
fn an_assignment_that_is_left_out_makes_it_bounded() {
    let rule = &rules("%s = mul nuw %x, C | %r = udiv %s, C | => | %r = %x")[0];
    let hasty = prover_with_budget(0);
    let report =
        Report { name: String::new(), proof: hasty.prove(rule).unwrap(), advice: Vec::new(), termination: None };
    let row = serde_json::json!(report.json());
    assert_eq!(row["verdict"], "bounded");
    assert_has(&row["proved"][0], "%x: i1-i");
    assert_has(&row["timed_out"][0], "-i64 i128");
}

#[test]
fn a_rule_that_applies_to_nothing_is_no_proof() {
    let never = prover().prove(&rules("Name: n | Pre: C < 0 && C > 0 | %r = add %x, C | => | %r = 0")[0]);
    assert_eq!(never.unwrap_err().to_string(), "2:1: the precondition of n can never hold");
    assert_eq!(proof("%r = udiv i8 %x, 0 | => | %r = 1")["source_always_ub"], true);
    correct("Pre: width(%x) == 17 | %r = add %x, 0 | => | %r = %x");
}

#[test]
fn a_computed_constant_shares_the_licence_of_its_user() {
    let fold = |flags, op| {
        format!("%a = fadd {flags} float %x, C1 | %r = fadd {flags} %a, C2 | => | %r = fadd {flags} %x, C1 {op} C2")
    };
    correct(&fold("reassoc nsz", "+"));
    incorrect(&fold("reassoc nsz", "-"));
    incorrect(&fold("nsz", "+"));
}

#[test]
fn intrinsics_may_have_several_types_or_a_scale() {
    correct("%r = ldexp half %x, i8 1 | => | %r = fmul %x, 2.0");
    incorrect("%r = ldexp half %x, i8 2 | => | %r = fmul %x, 2.0");
    assert_eq!(proof("%a = smul.fix %x, %y, 3 | %r = add %a, 0 | => | %r = %a")["proved"][0], "%x: i4-i64 i128");
}
