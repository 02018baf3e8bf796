use crate::{SAMPLES, assert_contains, opt, reprint, sample, valid};
use gepard_ir::{Op, Value, Version, verify};

#[test]
fn removing_blocks_and_edges_fixes_phis() {
    let mut module = valid(
        "define i8 @f(i1 %c) { a: br i1 %c, label %c2, label %c2 b: br label %c2 c2: %r = phi i8 [1, %a], [2, %b], [1, %a] ret i8 %r }",
    );
    let function = module.globals[module.order[0]].function_mut().unwrap();
    let branch = &mut function.insts[function.blocks[function.order[0]].insts[0]];
    (branch.op, branch.operands) = (Op::Br(function.order[2]), Default::default());
    assert!(function.remove_unreachable_blocks());
    assert!(!function.remove_unreachable_blocks());
    assert_eq!(
        module.print(Version::DEFAULT),
        reprint("define i8 @f(i1 %c) { a: br label %c2 c2: %r = phi i8 [1, %a] ret i8 %r }")
    );
}

#[test]
fn debug_records_follow_a_replacement_and_survive_a_removal() {
    let mut module = valid(
        "define i8 @f(i8 %x) { %y = add i8 %x, 1 %z = add i8 %y, 1 #dbg_value(!DIArgList(i8 %y, i8 %z), !0, !0, !0) ret i8 %y } !0 = !{}",
    );
    let function = module.globals[module.order[0]].function_mut().unwrap();
    let removed: Vec<_> = function.blocks[function.order[0]].insts.drain(..2).collect();
    function.replace_uses(Value::Inst(removed[0]), Value::Param(0));
    let text = module.print(Version::DEFAULT);
    assert_contains(&text, "#dbg_value(!DIArgList(i8 %x, i8 poison), !0, !0, !0)\n  ret i8 %x");
    module.compact();
    assert_eq!((module.print(Version::DEFAULT), module.instruction_count()), (text, 1));
    assert_eq!(module.functions().next().unwrap().1.insts.len(), 1);
}

#[test]
fn compacting_drops_only_what_is_unused() {
    let used = "%used = type { i8 } @kept = internal global i8 1 declare void @g(ptr byval(%used)) define void @f() { call void @g(ptr null), !a !1 ret void } !1 = !{!1}";
    let mut module = valid(&format!(
        "%t = type {{}} $c = comdat any @e = external global %t declare !a !0 void @h() !0 = !{{i9 7}} {used}"
    ));
    module.compact();
    assert_eq!(module.print(Version::DEFAULT), reprint(used));
    assert_eq!((module.globals.len(), module.metadata.len(), module.consts.iter().count()), (3, 1, 3));
}

#[test]
fn llvm_reads_tidied_and_compacted_samples() {
    for (name, text) in SAMPLES {
        let mut module = valid(text);
        module.compact();
        module.tidy_names();
        assert_eq!(verify(&module), Ok(()));
        let mut versions = [15, 22].into_iter().filter(|&it| module.unsupported_by(Version(it)).is_none());
        let Some(version) = versions.next_back() else { continue };
        assert_eq!(opt(version, &[], &module.print(Version(version))).and_then(Result::err), None, "{name}");
    }
}

#[test]
fn tidy_names_spare_what_others_can_name() {
    let mut module = valid(
        "%long.name = type {} @hidden = internal global %long.name {} @g0 = global i8 0 define i8 @main(i8) { %x = add i8 %0, 1 br label %y y: ret i8 %x }",
    );
    module.tidy_names();
    let tidy = "%T0 = type {} @g1 = internal global %T0 {} @g0 = global i8 0 define i8 @main(i8 %a0) { entry: %v0 = add i8 %a0, 1 br label %bb1 bb1: ret i8 %v0 }";
    assert_eq!(module.print(Version::DEFAULT), reprint(tidy));
}

#[test]
fn canonical_text_ignores_only_names() {
    let text = sample("instructions");
    let canonical = valid(text).canonical_text();
    assert_eq!(valid(&text.replace("%sum", "%total").replace("again", "more")).canonical_text(), canonical);
    assert_ne!(valid(&text.replace("nuw nsw", "nuw")).canonical_text(), canonical);
}
