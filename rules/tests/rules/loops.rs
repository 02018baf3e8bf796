use super::*;
use gepard_rules::{LoopFinder, Termination};

/// Among the rules alone, for the first of them.
#[track_caller]
fn examine(text: &str) -> Termination {
    let rules = rules(text);
    LoopFinder::new(&prover(), &rules, None).unwrap().examine(&rules[0])
}

#[track_caller]
fn ends(text: &str) {
    let found = examine(text);
    assert!(found.instances > 0 && found.cycles.is_empty(), "{found:#?}");
}

const TO_SHIFT: &str = "Name: a | Pre: isPowerOf2(C) | %r = mul %x, C | => | %r = shl %x, log2(C)";

#[test]
fn rules_that_undo_each_other_loop() {
    ends(TO_SHIFT);
    let cycle = &examine(&format!("{TO_SHIFT} | Name: b | %r = shl %x, C | => | %r = mul %x, 1 << C")).cycles[0];
    assert_eq!(cycle.start, "%r = mul i8 %x, 2\nret i8 %r\n");
    assert_eq!(cycle.steps, [("a".into(), "%r = shl i8 %x, 1\nret i8 %r\n".into()), ("b".into(), cycle.start.clone())]);
    assert!(cycle.repeats && cycle.constant_expressions.is_empty());
}

#[test]
fn a_precondition_or_a_flag_keeps_rules_apart() {
    let to_add = "Name: a | Pre: C < 0 && C != INT_MIN | %r = sub %x, C | => | %r = add %x, -C";
    ends(&format!("{to_add} | Name: b | Pre: C < 0 | %r = add %x, C | => | %r = sub %x, -C"));
    ends(&format!("{TO_SHIFT} | Name: b | %r = shl nuw %x, C | => | %r = mul %x, 1 << C"));
    ends("Pre: WillNotOverflowSignedAdd(%x, %y) | %r = add %x, %y | => | %r = add nsw %x, %y");
    ends("%r = add C, %x | => | %r = add %x, C");
}

#[test]
fn facts_about_variables_hold_across_rewrites() {
    let rule = |from: &str, to: &str| {
        format!("Name: {from} | Pre: isKnownNonNegative(%x) | %r = {from} %x, 1 | => | %r = {to} %x, 1")
    };
    assert_eq!(examine(&[rule("ashr", "lshr"), rule("lshr", "ashr")].join(" | ")).cycles.len(), 1);
    ends(&[rule("ashr", "lshr"), rule("lshr", "ashr").replace("NonNegative", "Negative")].join(" | "));
}

#[test]
fn a_rule_may_loop_or_grow_by_itself() {
    assert!(examine("%o = or %x, C1 | %r = and %o, C2 | => | %n = or %x, C1 & C2 | %r = and %n, C2").cycles[0].repeats);
    assert!(!examine("%r = xor %x, %y | => | %n = xor %x, -1 | %m = xor %y, -1 | %r = xor %n, %m").cycles[0].repeats);
}

#[test]
fn a_constant_expression_shows_a_loop_that_numbers_do_not() {
    let text =
        "%r = sub %x, C | => | %r = add %x, -C | Name: b | %n = sub 0, %y | %r = add %x, %n | => | %r = sub %x, %y";
    assert_eq!(examine(text).cycles[0].constant_expressions, ["C"]);
    ends(&format!("Pre: isImmediate(C) | {text}"));
}

#[test]
fn a_rule_that_cannot_be_matched_is_not_said_to_end() {
    let found = examine("%r = add %x, C + 1 | => | %r = sub %x, ~C");
    assert_eq!((found.instances, &found.notes[0][..]), (0, "matching the source does not give C"));
}

#[track_caller]
fn undo_each_other(one: &str, other: &str) {
    ends(&format!("{one} | => | {other}"));
    let found = examine(&format!("Name: a | {one} | => | {other} | Name: b | {other} | => | {one}"));
    assert!(found.cycles.first().is_some_and(|cycle| cycle.repeats && cycle.steps.len() == 2), "{found:#?}");
}

#[test]
fn rules_on_vectors_phis_and_memory_loop_too() {
    undo_each_other("%a = reverse %x | %b = reverse %y | %r = sub %a, %b", "%s = sub %x, %y | %r = reverse %s");
    undo_each_other("%a = splat %x | %r = sub %a, 7", "%s = sub %x, 7 | %r = splat %s");
    undo_each_other("%a = xor %x, <1, 2> | %r = add %a, 3", "%b = add %x, 3 | %r = xor %b, <1, 2>");
    undo_each_other("%a = add %x, C | %b = add %y, C | %r = phi %c, %a, %b", "%p = phi %c, %x, %y | %r = add %p, C");
    undo_each_other("store %x, %p, if %c | store %y, %p, unless %c", "%v = phi %c, %x, %y | store %v, %p");
    undo_each_other("store %x, %p | %r = load %q", "%v = load %q | store %x, %p | %r = freeze %v");
}

#[test]
fn a_rule_on_scalars_undoes_one_on_vectors() {
    let rules = "%a = reverse %v | %r = shl %a, 1 | => | %a = reverse %v | %r = mul %a, 2 | Name: b | %r = mul";
    assert_eq!(examine(&format!("{rules} %x, 2 | => | %r = shl %x, 1")).cycles.len(), 1);
    ends(&format!("{rules} %x, 4 | => | %r = shl %x, 2"));
}

#[test]
fn a_store_in_between_keeps_a_rule_from_matching() {
    let rules = |between: &str| {
        format!(
            "%v = load %p | {between} | %r = shl %v, 1 | => | %w = load %p | {between} | %r = mul %w, 2 | \
             Name: b | %v = load %p | %r = mul %v, 2 | => | %r = shl %v, 1"
        )
    };
    assert_eq!(examine(&rules("; nothing")).cycles.len(), 1);
    ends(&rules("store i8 0, %q"));
}

#[test]
fn an_analysis_knows_what_follows_from_the_function() {
    let rule = |from: &str, to: &str, known: &str| {
        format!("Name: {from} | Pre: computeKnown{known}Bits(%x) < 0 | %r = {from} %x, 1 | => | %r = {to} %x, 1")
    };
    assert_eq!(examine(&[rule("ashr", "lshr", "Zero"), rule("lshr", "ashr", "Zero")].join(" | ")).cycles.len(), 1);
    ends(&[rule("ashr", "lshr", "Zero"), rule("lshr", "ashr", "One")].join(" | "));
}
