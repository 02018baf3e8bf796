use crate::{assert_contains, opt, sample, valid};
use gepard_ir::{Value, parse, verify};

fn function(body: &str) -> String {
    format!(
        "%opaque = type opaque declare i8 @g() \
         define void @f(i8 %x, float %y, ptr %p, <2 x i8> %v, i1 %c) personality ptr @g {{ entry:\n{body}\nret void }}"
    )
}

const INVOKE: &str = "%r = invoke i8 @g() to label %ok unwind label %pad pad: landingpad i8 cleanup";

#[test]
fn what_llvm_refuses_is_refused() {
    for (body, rule) in [
        ("add float %y, %y", "must be integers"),
        ("fadd i8 %x, %x", "must be floats"),
        ("icmp eq float %y, %y", "integers or pointers"),
        ("xor nsw i8 %x, 1", "flag"),
        ("select nnan i1 %c, i8 1, i8 2", "flag"),
        ("select i8 %x, i8 1, i8 2", "condition"),
        ("select i1 %c, i8 1, i16 2", "different types"),
        ("zext i8 %x to i8", "cast"),
        ("zext <2 x i8> %v to i32", "cast"),
        ("bitcast ptr %p to i64", "cast"),
        ("bitcast <2 x i8> %v to float", "cast"),
        ("store i8 trunc (i1 true to i8), ptr %p", "cast"),
        ("getelementptr { i8 }, ptr %p, i8 0, i8 0", "i32 constant"),
        ("getelementptr { i8 }, ptr %p, i8 0, i32 1", "no member"),
        ("getelementptr %opaque, ptr %p, i8 1", "no size"),
        ("extractelement i8 %x, i8 0", "vector"),
        ("insertelement <2 x i8> %v, i1 %c, i8 0", "element"),
        ("shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 4>", "mask"),
        ("insertvalue { i8 } undef, i1 %c, 0", "member"),
        ("load i8, i8 %x", "pointer"),
        ("load atomic i8, ptr %p release, align 1", "ordering"),
        ("load i8, ptr %p, !range !{i16 0, i16 1}", "!range"),
        ("load ptr, ptr %p, !align !{i64 3}", "!align"),
        ("alloca i8, float %y", "count"),
        ("call void (i8) %p()", "number of arguments"),
        ("call void %p(i8 nonnull %x)", "nonnull"),
        ("call range(i16 0, 1) i8 @g()", "range"),
        ("call i8 @llvm.abs.i8(i8 %x, i1 %c)", "intrinsic"),
        ("call i8 @llvm.umax.i8(i8 %x)", "intrinsic"),
        ("call i8 @llvm.uadd.with.overflow.i8(i8 %x, i8 %x)", "intrinsic"),
        ("call i8 @llvm.bswap.i8(i8 %x)", "even number"),
        ("call i1 @llvm.scmp.i1.i8(i8 %x, i8 %x)", "three results"),
        ("call i1 @llvm.is.fpclass.f32(float %y, i32 1024)", "ten classes"),
        ("load atomic i24, ptr %p unordered, align 4", "atomic size"),
        ("atomicrmw fadd ptr %p, i8 %x monotonic", "does not apply"),
        ("cmpxchg ptr %p, float %y, float %y monotonic monotonic", "integers or pointers"),
        ("call void %p(ptr readonly writeonly %p)", "exclude"),
        ("call i8 %p(ptr returned %p)", "returned"),
        ("call <3 x i8> %p(<2 x i8> returned %v)", "returned"),
        ("add i8 %x, 1, !tbaa !{}", "!tbaa"),
        ("load i8, ptr %p, !noalias !{!{}}", "!noalias"),
        ("ret i8 1 next:", "returns void"),
        ("br i8 %x, label %a, label %a a:", "i1"),
        ("br label %entry a:", "entry"),
        ("switch i8 %x, label %a [i8 1, label %a i8 1, label %a] a:", "repeated"),
        ("%a = add i8 %a, 1", "dominate"),
        ("br i1 %c, label %a, label %b a: %z = add i8 1, 1 br label %b b: add i8 %z, 1", "dominate"),
        ("br i1 %c, label %a, label %a a: phi i8 [1, %entry]", "each edge"),
        ("br i1 %c, label %a, label %a a: phi i8 [1, %entry], [2, %entry]", "two values"),
        ("br label %a a: add i8 1, 1 phi i8 [1, %entry]", "only phis"),
        ("br label %a a: landingpad i8 cleanup", "unwinding"),
        (&format!("{INVOKE} br label %ok ok: add i8 %r, 1"), "dominate"),
    ] {
        let text = function(body);
        let error = verify(&parse(&text).unwrap()).expect_err(body);
        assert_eq!(error.line, 2, "{body}");
        assert_contains(error.message.split(": `").next().unwrap(), rule);
        assert!(opt(22, &[], &text).is_none_or(|theirs| theirs.is_err()), "{body}");
    }
}

#[test]
fn symbols_that_llvm_refuses_are_refused() {
    for (text, rule) in [
        ("@a = alias i8, ptr @b @b = external global i8", "definition"),
        ("@a = alias i8, ptr @b @b = alias i8, ptr @a", "cycle"),
        ("@a = internal hidden global i8 0", "visibility"),
        ("@a = common constant i8 0", "common"),
        ("@a = appending global i8 0", "array"),
        ("$a = comdat any @a = external global i8, comdat", "comdat"),
        ("declare void @f() noinline alwaysinline", "exclude"),
    ] {
        assert_contains(&verify(&parse(text).unwrap()).expect_err(text).message, rule);
        assert!([15, 22].iter().all(|&major| opt(major, &[], text).is_none_or(|theirs| theirs.is_err())), "{text}");
    }
}

#[test]
fn a_pointer_mask_of_another_width_needs_an_old_version() {
    let text = function("call ptr @llvm.ptrmask.p0.i8(ptr %p, i8 %x)") + " declare ptr @llvm.ptrmask.p0.i8(ptr, i8)";
    for major in [16, 19] {
        let ours = valid(&text).unsupported_by(gepard_ir::Version(major));
        assert_eq!(ours.is_some(), major == 19);
        assert!(opt(major, &[], &text).is_none_or(|theirs| theirs.is_err() == ours.is_some()));
    }
}

#[test]
fn odd_code_that_llvm_accepts_is_accepted() {
    for body in [
        "ret void dead: %a = add i8 %b, %a %b = add i8 %a, 1",
        "ret void dead: phi i8",
        "br label %a dead: %z = add i8 1, 1 br label %a a: phi i8 [1, %entry], [%z, %dead]",
        "call float @g(i8 1)",
        "getelementptr { i8, i8 }, ptr %p, <2 x i8> %v, <2 x i32> <i32 1, i32 1>",
        "bitcast ptr %p to <1 x ptr>",
        "select fast i1 %c, [2 x float] undef, [2 x float] undef",
        &format!("{INVOKE} br label %ok ok: phi i8 [%r, %entry], [0, %pad]"),
    ] {
        let text = function(body);
        valid(&text);
        assert_eq!(opt(22, &[], &text).and_then(Result::err), None, "{body}");
    }
}

#[test]
fn an_instruction_that_loses_an_operand_is_refused() {
    let module = valid(sample("instructions"));
    for (global, function) in module.functions() {
        for (id, inst) in function.instructions().filter(|(_, inst)| {
            !inst.operands.is_empty() && !matches!(inst.op.keyword(), "alloca" | "getelementptr" | "catchpad")
        }) {
            let mut broken = module.clone();
            broken.globals[global].function_mut().unwrap().insts[id].operands.pop();
            assert_eq!(verify(&broken).unwrap_err().line, inst.line);
        }
    }
}

#[test]
fn uses_of_what_was_removed_are_refused() {
    let module = valid(&function("%a = call i8 @g() add i8 %a, 1 br label %next next:"));
    let id = module.find_global("f").unwrap();
    let refusal = |edit: fn(&mut gepard_ir::Function)| {
        let mut broken = module.clone();
        edit(broken.globals[id].function_mut().unwrap());
        verify(&broken).unwrap_err().message
    };
    assert_contains(&refusal(|function| function.order.truncate(1)), "a branch goes to a block that is not");
    assert_contains(&refusal(|function| function.blocks[function.order[0]].insts.rotate_left(2)), "terminator");
    assert_contains(
        &refusal(|function| drop(function.blocks[function.order[0]].insts.drain(..1))),
        "not part of the function",
    );
    assert_contains(
        &refusal(|function| function.insts.values_mut().next().unwrap().operands[0] = Value::Param(9)),
        "does not exist",
    );
    let mut broken = module.clone();
    broken.order.remove(0);
    assert_contains(&verify(&broken).unwrap_err().message, "not part of the module");
}
