use arbitrary::Unstructured;
use gepard_generator::{Config, Profile, generate, seed_bytes};
use gepard_ir::Version;
use gepard_reducer::{Answer, Candidate, Error, Predicate, Progress, Reduction, reduce};
use std::collections::HashSet;

fn undefined_constants(text: &str) -> usize {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| ["undef", "poison"].contains(word)).count()
}

/// Reduces `input` to what has all of `words`, and checks what holds of every reduction.
fn shrink(input: &str, words: &[&str]) -> Reduction {
    let mut seen = HashSet::new();
    let mut predicate = |candidate: &Candidate| {
        assert!(seen.insert(candidate.text.clone()), "tried twice:\n{}", candidate.text);
        assert!(undefined_constants(input) > 0 || undefined_constants(&candidate.text) == 0, "{}", candidate.text);
        if let Err(error) = gepard_ir::parse(&candidate.text) {
            panic!("{error}\n{}", candidate.text);
        }
        words.iter().all(|word| candidate.text.contains(word))
    };
    reduce(gepard_ir::parse(input).unwrap(), Version::DEFAULT, &mut predicate).unwrap()
}

#[track_caller]
fn check(input: &str, words: &[&str], expected: &str) {
    let lines = |text: &str| text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let result = lines(&shrink(input, words).best.text);
    assert!(result == lines(expected), "the result is:\n{result}");
}

#[test]
fn drops_functions_globals_attributes_and_metadata() {
    check(
        r#"target triple = "x86_64-unknown-linux-gnu"
        %unused = type { i32 }
        @table = internal constant [2 x ptr] [ptr @helper, ptr @other]
        define internal i8 @helper(i8 %x) nounwind { ret i8 %x }
        define i8 @other() { %r = call i8 @helper(i8 1)  ret i8 %r }
        define dso_local noundef i8 @wanted(ptr nonnull %p, i8 signext %n, i64 %unused) "key"="value" {
          %v = load volatile i8, ptr %p, !range !0
          %h = tail call i8 @helper(i8 %v)
          %m = mul nuw nsw i8 %h, %n
          store i8 %m, ptr %p
          ret i8 %m
        }
        !named = !{!0}
        !0 = !{i8 0, i8 9}"#,
        &["mul", "nsw"],
        "define i8 @f(i8 %x) {
        entry:
          %v0 = mul nsw i8 %x, %x
          ret i8 %v0
        }",
    );
}

#[test]
fn removes_branches_switches_loops_and_invokes() {
    check(
        "declare i8 @may_throw()
        declare i32 @personality(...)
        define i8 @f(i8 %x, i1 %c) personality ptr @personality {
        start:
          %t = invoke i8 @may_throw() to label %pick unwind label %pad
        pad:
          %e = landingpad { ptr, i32 } cleanup
          resume { ptr, i32 } %e
        pick:
          switch i8 %t, label %out [ i8 1, label %loop  i8 2, label %loop ]
        loop:
          %i = phi i8 [ 0, %pick ], [ 0, %pick ], [ %next, %loop ]
          %next = ashr i8 %x, %i
          br i1 %c, label %loop, label %out
        dead:
          %self = add i8 %self, 1
          br label %out
        out:
          %r = phi i8 [ 0, %pick ], [ %next, %loop ], [ %self, %dead ]
          ret i8 %r
        }",
        &["ashr i8 %"],
        "define i8 @f(i8 %x) {
        entry:
          %v0 = ashr i8 %x, %x
          ret i8 %v0
        }",
    );
}

#[test]
fn keeps_unreachable_code_that_matters() {
    let input =
        "define void @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret void\ndead:\n  %z = xor i8 %z, %y\n  br label %dead\n}";
    let mut is_own_operand = |candidate: &Candidate| {
        let instructions = candidate.module.functions().flat_map(|(_, function)| function.instructions());
        instructions.into_iter().any(|(id, inst)| inst.operands.contains(&gepard_ir::Value::Inst(id)))
    };
    let best = reduce(gepard_ir::parse(input).unwrap(), Version::DEFAULT, &mut is_own_operand).unwrap().best;
    assert_eq!(best.instructions(), 3, "{}", best.text);
}

#[test]
fn a_cycle_that_was_dead_already_survives_edits_elsewhere() {
    let input = "define void @f() {
          br label %first
        first:
          br label %loop
        loop:
          %i = phi i8 [ 1, %first ], [ %next, %loop ]
          %next = shl i8 %i, 1
          br label %loop
        }";
    assert_eq!(shrink(input, &["phi", "shl"]).best.instructions(), 4);
}

#[test]
fn narrows_integers_with_their_intrinsics_and_boundary_constants() {
    let input = "declare i64 @llvm.smax.i64(i64, i64)
        define i32 @f(i64 %x) {
          %m = call i64 @llvm.smax.i64(i64 %x, i64 -9223372036854775807)
          %s = lshr i64 %m, 63
          %t = trunc i64 %s to i32
          ret i32 %t
        }";
    let at_width = |text: &str, width: u32| {
        let almost_least = 1 - (1i128 << (width - 1));
        [format!(", i{width} {almost_least})"), format!(", {}\n", width - 1)].iter().all(|word| text.contains(word))
    };
    let mut predicate = |candidate: &Candidate| [8, 16, 32, 64].iter().any(|&width| at_width(&candidate.text, width));
    let text = reduce(gepard_ir::parse(input).unwrap(), Version::DEFAULT, &mut predicate).unwrap().best.text;
    assert!(at_width(&text, 8) && text.contains("@llvm.smax.i8("), "{text}");
}

#[test]
fn drops_vector_lanes() {
    let input = "define i8 @f(<8 x i8> %v) {
          %s = shufflevector <8 x i8> %v, <8 x i8> %v, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 8>
          %d = urem <8 x i8> %s, <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 99>
          %e = extractelement <8 x i8> %d, i32 7
          ret i8 %e
        }";
    check(input, &["urem", "99"], "define i8 @f(i8 %x) {\nentry:\n%v0 = urem i8 %x, 99\nret i8 %v0\n}");
    let text = shrink(input, &["shufflevector"]).best.text;
    assert!(text.contains("shufflevector <2 x i8>"), "{text}");
}

#[test]
fn simplifies_struct_types() {
    check(
        "%inner = type { i64, [9 x half], ptr }
        %outer = type { i32, float, %inner }
        define ptr @f(ptr %p, i8 %i) {
          %q = getelementptr %outer, ptr %p, i64 0, i32 2, i32 1, i8 %i
          ret ptr %q
        }",
        &["half", "getelementptr"],
        "define ptr @f(ptr %p, i8 %x) {
        entry:
          %v0 = getelementptr { { [1 x half] } }, ptr %p, i64 0, i32 0, i32 0, i8 %x
          ret ptr %v0
        }",
    );
}

#[test]
fn simplifies_constant_expressions() {
    check(
        "@first = global i32 7
        @second = global [4 x i32] zeroinitializer
        define i8 @f(i8 %x) {
          %y = shl i8 %x, xor (i8 add (i8 ptrtoint (ptr getelementptr (i8, ptr @second, i64 3) to i8), i8 5), i8 ptrtoint (ptr @first to i8))
          ret i8 %y
        }",
        &["shl", "ptrtoint (ptr @"],
        "@g = external global i8
        define i8 @f(i8 %x) {
        entry:
          %v0 = shl i8 %x, ptrtoint (ptr @g to i8)
          ret i8 %v0
        }",
    );
}

#[test]
fn strips_debug_information() {
    let input = r#"define i8 @f(i8 %x) !dbg !3 {
          #dbg_value(i8 %x, !5, !DIExpression(), !6)
          %y = sdiv i8 %x, %x, !dbg !6
          ret i8 %y, !dbg !6
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
        !5 = !DILocalVariable(name: "x", scope: !3)
        !6 = !DILocation(line: 1, scope: !3)"#;
    check(input, &["sdiv"], "define i8 @f(i8 %x) {\nentry:\n%v0 = sdiv i8 %x, %x\nret i8 %v0\n}");
}

#[test]
fn ten_thousand_lines_take_few_tests() {
    let function = |number: usize| {
        let op = |index| if (number, index) == (13, 277) { "srem" } else { "add" };
        let body: String =
            (0..500).map(|index| format!("  %v{} = {} i32 %v{index}, %a\n", index + 1, op(index))).collect();
        format!("define i32 @f{number}(i32 %v0, i32 %a) {{\n{body}  ret i32 %v500\n}}\n")
    };
    let reduction = shrink(&(0..20).map(function).collect::<String>(), &["srem"]);
    assert_eq!(reduction.best.instructions(), 2);
    assert!(reduction.progress.tests < 100, "{:?}", reduction.progress);
}

#[test]
fn generated_programs_shrink_the_same_way_each_time() {
    for case in 0..40 {
        let config = Config::new(Profile::USUAL[case as usize % Profile::USUAL.len()], Version::DEFAULT);
        let module = generate(&mut Unstructured::new(&seed_bytes(7, case)), &config).unwrap();
        let opcodes: Vec<_> =
            module.functions().flat_map(|(_, f)| f.instructions()).map(|(_, inst)| inst.op.keyword()).collect();
        let (input, word) = (module.print(Version::DEFAULT), format!(" {} ", opcodes[opcodes.len() / 2]));
        let best = shrink(&input, &[&word]).best;
        assert!(best.instructions() <= 4, "{}", best.text);
        assert_eq!(best.text, shrink(&input, &[&word]).best.text);
    }
}

const CHAIN: &str = "define i8 @f(i8 %x) {\n%a = add i8 %x, 3\n%b = mul i8 %a, %a\n%c = sub i8 %b, %x\nret i8 %c\n}";

#[test]
fn questions_its_predicate() {
    let run = |answer: bool| reduce(gepard_ir::parse(CHAIN).unwrap(), Version::DEFAULT, &mut |_: &Candidate| answer);
    assert_eq!(run(false).unwrap_err(), Error::BoringInput);
    assert_eq!(run(true).unwrap_err(), Error::InterestingWhenEmpty);
}

#[test]
fn a_stop_leaves_the_last_improvement() {
    #[derive(Default)]
    struct StopsOnceImproved(Vec<String>);
    impl Predicate for StopsOnceImproved {
        fn test(&mut self, candidate: &Candidate) -> Answer {
            if self.0.is_empty() { candidate.text.contains("mul").into() } else { Answer::Stop }
        }

        fn improved(&mut self, best: &Candidate, _: Progress) {
            self.0.push(best.text.clone());
        }
    }
    let mut predicate = StopsOnceImproved::default();
    let reduction = reduce(gepard_ir::parse(CHAIN).unwrap(), Version::DEFAULT, &mut predicate).unwrap();
    assert!(reduction.stopped && reduction.best.instructions() < 4);
    assert_eq!(predicate.0, [reduction.best.text]);
}

#[test]
fn inlines_a_callee_that_holds_part_of_what_is_wanted() {
    let input = "@alias = internal alias i8 (i8, i8), ptr @inner
        define internal i8 @inner(i8 %x, i8 %unused) {
          %c = icmp eq i8 %x, 0
          br i1 %c, label %zero, label %other
        zero:
          ret i8 1
        other:
          %q = udiv i8 9, %x
          ret i8 %q
        }
        define i8 @outer(i8 %x) { %q = call i8 @alias(i8 %x, i8 3)  %r = srem i8 %q, %x  ret i8 %r }";
    let mut is_connected = |candidate: &Candidate| {
        let has = |word| candidate.text.contains(word);
        has("udiv") && has("srem") && candidate.text.matches("define").count() <= 1 + usize::from(has("call"))
    };
    let text = reduce(gepard_ir::parse(input).unwrap(), Version::DEFAULT, &mut is_connected).unwrap().best.text;
    assert!(!text.contains("call") && !text.contains("alias") && text.lines().count() <= 7, "{text}");
}

#[test]
fn drops_the_result_and_parameters_of_a_callee_that_has_to_stay() {
    let input = "define internal i32 @inner(i32 %x, ptr %p) { fence seq_cst  ret i32 %x }
        define i32 @outer(i32 %x) { %r = call i32 @inner(i32 %x, ptr null)  ret i32 %r }";
    let text = shrink(input, &["define internal", "fence", "call"]).best.text;
    assert!(text.contains("call void") && !text.contains("i32") && !text.contains("ptr"), "{text}");
}

#[test]
fn empties_vtable_entries_and_drops_their_functions() {
    let input = r#"@vtable = constant [3 x ptr] [ptr @first, ptr @second, ptr @third], !type !0, !type !1
        define i8 @first() { ret i8 1 }
        define i8 @second() { ret i8 2 }
        define i8 @third() { fence seq_cst  ret i8 3 }
        define ptr @table() { ret ptr @vtable }
        !0 = !{i64 0, !"A"}
        !1 = !{i64 0, !"B"}"#;
    let text = shrink(input, &["fence", "\"B\"", "constant [3 x ptr] [", "ptr @"]).best.text;
    assert!(text.matches("ptr null").count() == 2, "{text}");
    assert!(!text.contains("\"A\"") && !text.contains("ret i8 1"), "{text}");
}

#[test]
fn simplifies_struct_paths_scope_lists_and_address_spaces() {
    let input = r#"define void @f(ptr addrspace(1) %p) { store i8 0, ptr addrspace(1) %p, !tbaa !0, !noalias !4  ret void }
        !0 = !{!1, !2, i64 4}
        !1 = !{!"pair", !2, i64 0, !2, i64 4}
        !2 = !{!"int", !3, i64 0}
        !3 = !{!"root"}
        !4 = !{!5, !6}
        !5 = !{!"first", !7}
        !6 = !{!"second", !7}
        !7 = !{!"domain"}"#;
    let text = shrink(input, &["!tbaa", "second"]).best.text;
    assert!(["pair", "first", "addrspace"].iter().all(|word| !text.contains(word)), "{text}");
}

#[test]
fn makes_scalable_vectors_fixed_and_wide_floats_narrow() {
    check(
        "declare <vscale x 4 x fp128> @llvm.copysign.nxv4f128(<vscale x 4 x fp128>, <vscale x 4 x fp128>)
        define <vscale x 4 x fp128> @f(<vscale x 4 x fp128> %x) {
          %r = call <vscale x 4 x fp128> @llvm.copysign.nxv4f128(<vscale x 4 x fp128> %x, <vscale x 4 x fp128> splat (fp128 -2.0))
          ret <vscale x 4 x fp128> %r
        }",
        &["copysign.", "call"],
        "declare float @llvm.copysign.f32(float, float)
        define float @f(float %x) {
        entry:
          %v0 = call float @llvm.copysign.f32(float %x, float 0.000000e+00)
          ret float %v0
        }",
    );
}

#[test]
fn makes_callbr_a_call() {
    let input = r#"define void @f(i32 %x) {
          callbr void asm sideeffect "nop", "r"(i32 %x) to label %a []
        a:
          ret void
        }"#;
    assert!(!shrink(input, &["nop"]).best.text.contains("callbr"));
}

#[test]
fn distilling_brings_different_operations_to_one_form() {
    let distilled = |operation: &str| {
        let input = format!("define i8 @f(i8 %x, i8 %y) {{ %v0 = {operation}  %v1 = udiv i8 1, %v0  ret i8 %v1 }}");
        let mut divides_by_a_result = |candidate: &Candidate| candidate.text.contains("udiv i8 1, %v0");
        let module = gepard_ir::parse(&input).unwrap();
        gepard_reducer::distill(module, Version::DEFAULT, &mut divides_by_a_result).unwrap().best.text
    };
    assert!(distilled("xor i8 %x, %y").contains("%v0 = add i8"));
    assert_eq!(distilled("xor i8 %x, %y"), distilled("lshr i8 %y, %x"));
}
