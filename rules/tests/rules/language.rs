use super::*;

/// Whether the condition holds of these two `i8` constants.
#[track_caller]
fn holds(first: i32, second: i32, condition: &str) -> bool {
    let text = format!(
        "Pre: C1 == {first} && C2 == {second} && ({condition}) | %a = add i8 %x, C1 | %r = add %a, C2 | => | %r = poison"
    );
    prover().prove(&parse(&lines(&text).replace(" OR ", " | "), "rule").unwrap()[0]).is_ok()
}

#[test]
fn operators_and_functions_compute_as_apint_does() {
    let truths = [
        (-7, 2, "C1 / C2 == -3 && C1 % C2 == -1 && C1 /u C2 == 124 && C1 %u C2 == 1"),
        (-128, -1, "C1 / C2 == INT_MIN && C1 % C2 == 0 && abs(C1) == C1 && ~C1 == INT_MAX"),
        (-8, 9, "C1 << C2 == 0 && C1 u>> C2 == 0 && C1 >> C2 == -1 && lshr(C1, 4) == 15"),
        (6, 3, "C1 & C2 + 1 == 4 && C1 ^ C2 OR 8 == 13 && 1 << C2 - 1 == 4 && C1 - C2 - 1 == 2"),
        (-1, 1, "C1 < C2 && C2 u< C1 && umax(C1, C2) == C1 && max(C1, C2) == C2 && umin(C1, C2) == 1"),
        (40, 0, "log2(C1) == 5 && countLeadingZeros(C1) == 2 && countTrailingZeros(C1) == 3 && width(C1) == 8"),
        (-1, -1, "zext(C1) + zext(C2) == 510 && sext(C1) == -1 && popcount(C1) == 8"),
        (-128, 56, "isPowerOf2(C1) && isSignBit(C1) && isShiftedMask(C2) && !isMask(C2) && isPowerOf2OrZero(0)"),
        (
            64,
            1,
            "WillNotOverflowUnsignedShl(C1, C2) && !WillNotOverflowSignedShl(C1, C2) && !WillNotOverflowSignedAdd(C1, C1)",
        ),
        (5, 0, "C2 == 0 || C1 / C2 == 1"),
    ];
    for (first, second, condition) in truths {
        assert!(holds(first, second, condition), "{condition}");
        assert!(!holds(first, second, &format!("!({condition})")), "{condition}");
    }
    assert!(!holds(5, 0, "C1 / C2 == 1 || C2 == 0"), "a division by zero fails the precondition");
}

#[test]
fn todays_instructions_are_read_with_or_without_types() {
    correct("%r = or disjoint i8 %x, %y | => | %r = add nuw nsw %x, %y");
    correct("%z = zext nneg i4 %x to i8 | %r = trunc nuw %z to i6 | => | %r = sext %x");
    correct("%r = icmp samesign slt i8 %x, %y | => | %r = icmp ult %x, %y");
    correct("%m = call i8 @llvm.smax.i8(i8 %x, i8 -1) | %r = smax %m, 0 | => | %r = smax %x, 0");
    correct("%a = abs i8 %x | %r = abs %a, true | => | %r = abs %x, true");
    correct("%w = usub.with.overflow i8 %x, %y | %r = extractvalue %w, 1 | => | %r = icmp ult %x, %y");
    correct("%f = freeze i8 %x | %r = freeze %f | => | %r = %f");
    correct("%n = fneg %x | %r = fabs %n | => | %r = fabs %x");
    correct("%S = type { i8, [4 x i16] } | %r = getelementptr %S, ptr %p, 1, 1, 2 | => | %r = gep i8, %p, 16");
    correct("%a = add i8 %x, C1 | %r = add %a, C2 | => | C3 = C1 + C2 | %r = add %x, C3");
    correct(
        "Pre: zext(trunc(C)) == C | %z = zext i4 %x to i8 | %r = or %z, C | => | %o = or %x, trunc(C) | %r = zext %o",
    );
    incorrect("%r = fadd half %x, 0.0 | => | %r = %x");
    correct("%r = fadd nsz half %x, 0.0 | => | %r = %x");
}

#[test]
fn a_file_is_split_into_rules() {
    let one = "%r = add %x, 0 ; a comment\n=>\n%r = %x\n";
    let text = format!("{one}\n{one}Name: third\nPre: C != 0 &&\n  C != 1\n%r = add %x, C\n\n  =>\n%r = add C, %x\n");
    let names: Vec<String> = parse(&text, "f").unwrap().into_iter().map(|rule| rule.name).collect();
    assert_eq!(names, ["f:1", "f:5", "third"]);
    assert_eq!(rules("%c = icmp %x, %y | %r = xor %c, false | => | %r = %c")[9].name, "rule (sle)");
}

#[test]
fn errors_say_where_and_why() {
    let free: String = (1..8).map(|it| format!("%a{it} = ZExtOrTrunc %a{} | ", it - 1)).collect();
    let tangled = free + "%w = zext %a7 | %r = zext %w | => | %r = %a7";
    let nested = format!("%r = add %x, {}1 | => | %r = %x", "(".repeat(500));
    let long = format!("%r = add %x, 1{} | => | %r = %x", "+1".repeat(5000));
    let cases = [
        ("", "1:1: there is no rule"),
        ("%r = add %x, 1", "1:1: a rule needs a source, a line with `=>`, and a target"),
        ("%r = addd %x, 1 | => | %r = %x", "1:6: a rule has no instruction `addd`"),
        ("%r = and nsw %x, 1 | => | %r = %x", "1:6: `and` does not take nsw"),
        ("%r = add %x | => | %r = %x", "1:6: expected 2 operands, found 1"),
        ("%r = add %x, 1 | => | %r = %y", "3:6: %y is neither in the source nor defined before this"),
        ("%r = add %x, 1 | => | %s = %x", "3:1: the target must end by defining %r"),
        ("%r = add %x, 1 | => | %r = add %r, 0", "3:1: the target uses the value that it replaces"),
        ("%a = add %x, 1 | %r = add %x, 2 | => | %r = %x", "1:1: %a is never used"),
        ("%r = add %x, 1 | => | %r = add %x + 1, 0", "3:13: %x is not a constant"),
        ("%r = add i8 %x, i16 %y | => | %r = %x", "would be both i8 and i16"),
        ("%r = add i8 %x, 256 | => | %r = %x", "1:17: the literal 256 does not fit the type i8"),
        ("%r = zext %x | => | %r = %x", "no types satisfy"),
        (&tangled, "no types satisfy"),
        ("%r = add <0 x i8> %x, 1 | => | %r = %x", "1:11: expected N, or a length"),
        ("%r = add <2 x i8> %x, <1, 2, 3> | => | %r = %x", "lanes"),
        ("%r = reduce.add %x | => | %r = %x", "both a scalar and a vector"),
        ("%r = shufflevector %x, %y | => | %r = %x", "expected `,`"),
        ("%r = store %x, %p | => | %r = %x", "1:1: a store has no name"),
        ("%r = gep %T, %p, 1 | => | %r = %p", "1:10: expected the source element type"),
        ("Pre: C + 1 | %r = add %x, C | => | %r = %x", "1:8: expected a condition"),
        ("Pre: C > 0 && |   isOdd(C) | %r = add %x, C | => | %r = %x", "2:3: there is no function `isOdd`"),
        ("%r = add %x, é | => | %r = %x", "1:14: expected a value"),
        (&nested, "nested more than 64 deep"),
        (&long, "more than 600 values"),
    ];
    for (text, message) in cases {
        assert_has(parse(&lines(text), "rule").err().unwrap_or_else(|| panic!("{text}")), message);
    }
}

#[test]
fn no_piece_of_a_rule_makes_the_parser_panic() {
    let text = lines(
        "%T = type { i8 } | Name: é | Pre: C1 %u 2 == -0x1 && |  !isPowerOf2(%x) | %w = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 C1) | \
         %a = extractvalue %w, 0 | %r = gep inbounds %T, i8* %p, Ty %a | => | %r = select true, %p, null",
    );
    assert!(parse(&text, "rule").is_ok());
    for (start, character) in text.char_indices() {
        for end in [start + character.len_utf8(), text[start..].find('\n').map_or(text.len(), |line| start + line)] {
            drop(parse(&[&text[..start], &text[end..]].concat(), "rule"));
        }
    }
}

#[test]
fn later_comparisons_follow_an_open_predicate() {
    let all = rules("%c = fcmp half %x, %y | %r = xor %c, true | => | %r = fcmp inverse swapped %y, %x");
    assert_eq!(all.len(), 16);
    assert!(all.iter().all(|rule| prover().prove(rule).unwrap().word() == "correct"));
    incorrect("%c = icmp i8 %x, %y | %r = xor %c, true | => | %r = icmp swapped %y, %x");
}

#[test]
fn an_exact_inverse_is_that_of_a_normal_power_of_two() {
    correct("Pre: C == 0.25 && hasExactInverse(C) | %r = fdiv half %x, C | => | %r = fmul %x, 4.0");
    correct("Pre: hasExactInverse(C) | %r = fcmp oeq half C, 3.0 | => | %r = false");
}
