use super::*;
use gepard_rules::Pair;

#[track_caller]
fn prove(ty: &str, parameters: &str, bodies: [&str; 2], all_widths: bool) -> Result<Value, String> {
    let define =
        |name: &str, body: &str| format!("define {ty} @{name}({parameters}) {{ | {body} | ret {ty} %r | }} | ");
    let text = lines(&(define("src", bodies[0]) + &define("tgt", bodies[1])));
    let module = gepard_ir::parse(&text).unwrap();
    gepard_ir::verify(&module).unwrap();
    let pair = &mut Pair::all(&module, &text)[0];
    let proof = if all_widths { prover().prove_pair_at_all_widths(pair) } else { prover().prove_pair(pair) };
    let proof = proof.map_err(|error| error.message)?;
    Ok(serde_json::json!(Report { name: String::new(), proof, advice: Vec::new(), termination: None }.json()))
}

#[track_caller]
fn widened(bodies: [&str; 2]) -> Value {
    prove("i8", "i8 %x, i8 noundef %C", bodies, true).unwrap()
}

#[test]
fn literals_that_follow_the_width_are_generalized() {
    let sign = widened(["%s = lshr i8 %x, 7 | %r = sub i8 0, %s", "%r = ashr i8 %x, 7"]);
    assert_eq!((&sign["verdict"], &sign["proved"][0]), (&"correct".into(), &"%x: i1-i64 i128".into()));
    assert_has(&sign["notes"], "i8 7 on line 2 is read as the width less one");
    assert_eq!(widened(["%r = add i8 %x, -128", "%r = xor i8 %x, -128"])["verdict"], "correct");
    let assumed = "%p = icmp ne i8 %C, -128 | call void @llvm.assume(i1 %p) | %r = sub nsw i8 %x, %C";
    assert_eq!(widened([assumed, "%n = sub i8 0, %C | %r = add nsw i8 %x, %n"])["verdict"], "correct");
}

#[test]
fn a_proof_at_one_width_may_fail_at_another() {
    let bodies = ["%r = add i8 %x, %x", "%r = shl i8 %x, 1"];
    assert_eq!(prove("i8", "i8 %x", bodies, false).unwrap()["verdict"], "correct");
    assert_eq!(widened(bodies)["counterexample"]["types"], "%x: i1");
}

#[test]
fn what_is_ambiguous_is_not_guessed() {
    let mask = widened(["%r = urem i8 %x, 16", "%r = and i8 %x, 15"]);
    assert_eq!(mask["verdict"], "bounded");
    assert_has(&mask["reason"], "i8 16 on line 2 may or may not depend on the width");
    let square = "%z = zext i8 %x to i16 | %r = mul i16 %z, %z";
    let doubled = prove("i16", "i8 %x", [square, &square.replace("mul", "mul nuw")], true).unwrap();
    assert_eq!(doubled["verdict"], "bounded");
    assert_has(&doubled["reason"], "its widths depend on each other");
}

#[test]
fn a_pair_on_lanes_is_read_as_a_rule() {
    let bodies = ["%r = add <2 x i8> %x, %x", "%r = shl <2 x i8> %x, splat (i8 1)"];
    assert_eq!(prove("<2 x i8>", "<2 x i8> %x", bodies, false).unwrap()["verdict"], "correct");
    assert_eq!(prove("<2 x i8>", "<2 x i8> %x", bodies, true).unwrap()["counterexample"]["types"], "%x: i1");
}

#[test]
fn a_pair_that_is_no_rule_is_retyped() {
    let halves = "%b = bitcast <2 x i16> %x to <4 x i8> | %r = extractelement <4 x i8> %b, i64 0";
    let low = "%e = extractelement <2 x i16> %x, i64 0 | %r = trunc i16 %e to i8";
    assert_eq!(prove("i8", "<2 x i16> %x", [halves, low], true).unwrap()["proved"][0], "its i8: i1-i64 i128");
    let doubled = |how| format!("%v = load volatile i8, ptr %p | %r = {how}");
    let row = prove("i8", "ptr %p", [&doubled("add i8 %v, %v"), &doubled("shl i8 %v, 1")], true).unwrap();
    assert_eq!(row["verdict"], "bounded");
    assert_has(&row["reason"], "it is wrong with its i8 as i1");
}

#[test]
fn a_pair_that_needs_its_lanes_gets_more_of_them() {
    let whole = "%a = call i32 @llvm.bitreverse(i32 %x) | %r = call i32 @llvm.bswap(i32 %a)";
    let bytes = "%v = bitcast i32 %x to <4 x i8> | %w = call <4 x i8> @llvm.bitreverse(<4 x i8> %v) | %r = bitcast <4 x i8> %w to i32";
    assert_eq!(
        prove("i32", "i32 %x", [whole, bytes], true).unwrap()["proved"][0],
        "its i32: i16 i32 i48 i64 i80 i96 i112 i128"
    );
}

#[test]
fn numbers_become_constants() {
    let define = |name, body| format!("define i32 @{name}(i32 %x) {{ | {body} | ret i32 %r | }} | ");
    let text = lines(&(define("src", "%r = udiv i32 %x, 64") + &define("tgt", "%r = lshr i32 %x, 6")));
    let module = gepard_ir::parse(&text).unwrap();
    let (proof, rule) = prover().prove_generalized(&mut Pair::all(&module, &text)[0]).unwrap();
    assert_eq!(proof.word(), "correct");
    assert_eq!(rule.unwrap(), "Pre: isPowerOf2OrZero(C1)\n%r = udiv %x, C1\n  =>\n%r = lshr %x, log2(C1)\n");
}

#[test]
fn the_plainest_rule_wins() {
    let define = |name, body| format!("define i1 @{name}(i8 %a) {{ | {body} | ret i1 %r | }} | ");
    let source = "%p = icmp sgt i8 %a, 7 | %q = icmp ne i8 %a, 8 | %r = and i1 %p, %q";
    let text = lines(&(define("src", source) + &define("tgt", "%r = icmp sgt i8 %a, 8")));
    let module = gepard_ir::parse(&text).unwrap();
    let (_, rule) = prover().prove_generalized(&mut Pair::all(&module, &text)[0]).unwrap();
    assert!(!rule.as_ref().unwrap().contains("width"), "{rule:?}");
}

#[test]
fn assumptions_that_never_hold_are_an_error() {
    let source = "%p = icmp ult i8 %C, 0 | call void @llvm.assume(i1 %p) | %r = add i8 %x, %C";
    assert_has(prove("i8", "i8 %x, i8 %C", [source, "%r = add i8 %x, 1"], false).unwrap_err(), "can never hold");
}
