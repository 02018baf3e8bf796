//! The extra oracles, on the toolchain's LLVM.

use gepard_generator::seed_bytes;
use gepard_harness::judge::{Input, Oracle};
use gepard_harness::oracles::closed::depends_on_surroundings;
use gepard_harness::oracles::{Examination, Extra, Remark};
use gepard_llvm::{Llvm, Settings};
use gepard_validator::Options;

/// What `extra` makes of `text` with each of a few seeds.
fn examinations(extra: Extra, passes: &str, text: &str) -> Vec<Examination> {
    examinations_with(&Settings::default(), extra, passes, text)
}

fn examinations_with(settings: &Settings, extra: Extra, passes: &str, text: &str) -> Vec<Examination> {
    let mut oracle =
        Oracle::new(&Llvm::open(None, settings).unwrap(), &Options::for_fuzzing(gepard_ir::Version::DEFAULT));
    let input = Input::parse("", text).unwrap();
    (0..6).map(|seed| extra.examine(&mut oracle, &input, passes, &seed_bytes(seed, 0)).unwrap()).collect()
}

fn remarks(examinations: &[Examination]) -> Vec<&Remark> {
    examinations
        .iter()
        .filter_map(|it| if let Examination::Remarked(remark) = it { Some(remark) } else { None })
        .collect()
}

#[track_caller]
fn assert_agrees(examinations: &[Examination]) {
    assert!(examinations.contains(&Examination::Agreed) && remarks(examinations).is_empty(), "{examinations:?}");
}

const DIFFERENCE: &str = "define i8 @f(i8 noundef %x) {\n  %r = sub i8 %x, 5\n  ret i8 %r\n}";

#[test]
fn spellings_that_end_alike_are_not_remarked_on() {
    assert_agrees(&examinations(Extra::Canonical, "instcombine", DIFFERENCE));
    assert!(examinations(Extra::Canonical, "dse", DIFFERENCE).iter().all(|it| *it == Examination::Skipped));
}

#[test]
fn spellings_that_end_differently_are() {
    // No pass touches such a function.
    let found = examinations(Extra::Canonical, "instcombine", &DIFFERENCE.replace(") {", ") noinline optnone {"));
    let remark = remarks(&found)[0];
    assert_eq!((remark.cause.as_str(), remark.is_bug), ("one spelling ends with add where the other has sub", false));
}

const TAGS: &str =
    "\n!0 = !{!2, !2, i64 0}\n!1 = !{!3, !3, i64 0}\n!2 = !{!\"int\", !4}\n!3 = !{!\"float\", !4}\n!4 = !{!\"root\"}";

fn reload() -> String {
    format!(
        "define i32 @f(ptr %p, ptr %q) {{
           store i32 1, ptr %p, !tbaa !0
           store i32 2, ptr %q, !tbaa !1
           %r = load i32, ptr %p, !tbaa !0
           ret i32 %r
         }}{TAGS}"
    )
}

#[test]
fn tags_that_help_are_not_remarked_on() {
    assert_agrees(&examinations(Extra::Alias, "gvn", &reload()));
    assert!(examinations(Extra::Alias, "gvn", DIFFERENCE).iter().all(|it| *it == Examination::Skipped));
}

#[test]
fn tags_that_hinder_are() {
    let twin = |name, tag| {
        format!(
            "define internal void @{name}(ptr %p, ptr %q) unnamed_addr {{
               %a = load i32, ptr %p{tag}
               store i32 %a, ptr %q{tag}
               ret void
             }}\n"
        )
    };
    let caller =
        "define void @f(ptr %p, ptr %q) { call void @a(ptr %p, ptr %q)  call void @b(ptr %p, ptr %q)  ret void }";
    // The twins can be merged only once their tags are gone.
    let text = twin("a", ", !tbaa !0") + &twin("b", "") + caller + TAGS;
    let found = examinations(Extra::Alias, "mergefunc,function(gvn)", &text);
    assert_eq!(remarks(&found)[0].cause, "fewer accesses are left with less !tbaa");
}

const SUM: &str = "define i32 @total(ptr %p, i32 noundef %x) {
    %a = load i32, ptr %p
    %b = mul i32 %x, 4
    %r = add i32 %a, %b
    store i32 %r, ptr %p
    %c = call i32 @next(i32 %r)
    ret i32 %c
  }
  declare i32 @next(i32)";

#[test]
fn a_right_result_runs_as_its_source() {
    assert_agrees(&examinations(Extra::Native, "instcombine", SUM));
    assert_agrees(&examinations(Extra::Native, "globaldce", &format!("{SUM}\n@unused = external global i8")));
}

#[test]
fn a_result_that_runs_differently_is_a_bug() {
    let text = "define i8 @f(i1 noundef %c) {
          br i1 %c, label %calls, label %other
        calls:
          call void @effect()
          ret i8 1
        other:
          ret i8 2
        }
        declare void @effect() nounwind willreturn";
    // Told that the call is never reached, LLVM drops its branch.
    let settings = Settings { options: vec!["-force-attribute=effect:noreturn".to_owned()], ..Settings::default() };
    let found = examinations_with(&settings, Extra::Native, "forceattrs,function(instcombine,simplifycfg)", text);
    assert!(remarks(&found).iter().any(|remark| remark.is_bug), "{found:?}");
}

#[test]
fn a_replaceable_definition_is_part_of_the_surroundings() {
    let globals = |linkage: &str| {
        [format!("define {linkage} i8 @g() {{\n  ret i8 1\n}}"), format!("@g = {linkage} alias i8 (i8), ptr @f")]
    };
    for (linkage, depends) in [("weak", true), ("linkonce", true), ("weak_odr", false), ("internal", false)] {
        for global in globals(linkage) {
            assert_eq!(depends_on_surroundings(&format!("{DIFFERENCE}\n{global}")), depends, "{global}");
        }
    }
    assert!(depends_on_surroundings("declare extern_weak i8 @g()"));
}

#[test]
fn so_is_the_sign_of_an_address() {
    for (test, depends) in
        [("samesign ult ptr", true), ("slt ptr", true), ("ult ptr", false), ("samesign ult i8", false)]
    {
        let (_, ty) = test.rsplit_once(' ').unwrap();
        let program = format!("define i1 @f({ty} %p, {ty} %q) {{\n  %r = icmp {test} %p, %q\n  ret i1 %r\n}}");
        assert_eq!(depends_on_surroundings(&program), depends, "{test}");
    }
}
