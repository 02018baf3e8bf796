//! Each `@src_x` and `@tgt_x` in `apart.ll` must be told apart, and none in `alike.ll` may be.

use gepard_ir::{parse, verify};
use gepard_reference::{Difference, Program, Witnesses};

const CONTEXTS: usize = 300;

fn judge(source: Program, target: Program) -> Option<Difference> {
    let witnesses = Witnesses::gather(source, 0, CONTEXTS);
    assert!(witnesses.count() > 0, "no context suits the source");
    witnesses.tell_apart(target)
}

/// The names of the pairs that are told apart, and of the others.
fn sort(text: &str) -> (Vec<String>, Vec<String>) {
    let module = parse(&[include_str!("declarations.ll"), text].concat()).unwrap();
    verify(&module).unwrap();
    let names = module.functions().filter_map(|(id, _)| module.globals[id].name.strip_prefix("src_"));
    names.map(str::to_owned).partition(|name| {
        let [source, target] = ["src", "tgt"].map(|side| Program::new(&module, &format!("{side}_{name}")).unwrap());
        judge(source, target).is_some()
    })
}

#[test]
fn wrong_pairs_are_told_apart() {
    let (apart, alike) = sort(include_str!("apart.ll"));
    assert!(alike.is_empty() && !apart.is_empty(), "{alike:?}");
}

#[test]
fn right_pairs_are_not() {
    let (apart, alike) = sort(include_str!("alike.ll"));
    assert!(apart.is_empty() && !alike.is_empty(), "{apart:?}");
}

#[test]
fn modules_are_told_apart_by_their_symbols() {
    let source = "@x = global i8 0, align 4
        @y = external global i8, align 4
        @z = external constant i8
        declare void @g() memory(inaccessiblemem: readwrite)
        @n = internal thread_local global i8 0
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
            [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
        define internal void @start() {\n store i8 1, ptr @x\n ret void\n}
        define i8 @f() {\n call void @g()\n %n = load i8, ptr @n\n store i8 1, ptr @n\n ret i8 %n\n}";
    let is_apart = |old, new| {
        let modules = [source, &source.replace(old, new)].map(|text| parse(text).unwrap());
        judge(Program::new(&modules[0], "f").unwrap(), Program::new(&modules[1], "f").unwrap()).is_some()
    };
    assert!(is_apart("@x = global", "@x = linkonce_odr global"));
    assert!(is_apart("global i8, align 4", "global i8, align 8"));
    assert!(is_apart("thread_local", ""));
    assert!(is_apart("@llvm.global_ctors = appending", "@unlisted = internal"));
    assert!(!is_apart("i8 0, align 4", "i8 0, align 8"));
    assert!(!is_apart("@z = external constant", "@z = external global"));
    assert!(!is_apart("@n = internal", "@n = private"));
}
