//! Inputs of these sizes would overflow a stack, or never finish, if any step recursed or were quadratic.

use crate::{assert_contains, valid};
use gepard_ir::{BinaryOp, ConstKind, Flags, GlobalKind, Op, Version, fuzzing, parse, verify};

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

/// Each way to nest, at one depth.
fn nested(depth: usize) -> Vec<String> {
    let wrap = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
    let chain =
        lines(depth, |this, next| format!("%t{this} = type {{ %t{next} }}")) + &format!("%t{depth} = type {{}}\n");
    vec![
        format!("@g = external global {}", wrap("[1 x ", "i8", "]")),
        format!("@g = external global {}", wrap("{ ", "i8", " }")),
        format!("@g = external global {}", wrap("void (", "i8", ")*")),
        format!("@g = global {}", wrap("i8 add (i8 1, ", "i8 1", ")")),
        format!("@g = global {}", wrap("ptr ptrauth (", "ptr null", ", i32 0)")),
        format!("!a = !{{{}}}", wrap("!{", "", "}")),
        format!("!a = !{{{}}}", wrap("!DILocation(scope: ", "null", ")")),
        format!(
            "{chain}@g = global {}%t{depth} {{}}{}",
            lines(depth, |this, _| format!("%t{this} {{")),
            "}".repeat(depth)
        ),
    ]
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    on_small_stack(|| {
        for text in nested(254) {
            valid(&text);
            fuzzing::parse(text.as_bytes());
            fuzzing::roundtrip(text.as_bytes());
        }
        for text in nested(20_000) {
            assert_contains(&parse(&text).map(drop).unwrap_err().message, "limit of 256");
        }
    });
}

#[test]
fn long_chains_need_no_stack() {
    const COUNT: usize = 20_000;
    on_small_stack(|| {
        let blocks = lines(COUNT, |this, next| format!("b{this}: br i1 %c, label %b{next}, label %b0"));
        let nodes = lines(COUNT, |this, next| format!("!{this} = !{{!{next}}}"));
        let text = format!(
            "define void @f(i1 %c) {{ br label %b0 {blocks} b{COUNT}: ret void, !a !0 }} {nodes} !{COUNT} = !{{}}"
        );
        assert_eq!(valid(&text).print(Version::DEFAULT).matches("= !{").count(), COUNT + 1);
        fuzzing::parse(text.as_bytes());
    });
}

#[test]
fn short_text_cannot_take_much_memory() {
    let aliases = lines(40, |this, next| format!("%t{next} = type [1 x {{ %t{this}, %t{this} }}]"));
    let group = format!("attributes #0 = {{ \"a\"=\"{}\" }}", "b".repeat(100_000));
    for text in [
        "@g = global <4000000000 x i8> splat (i8 1)".to_owned(),
        lines(100, |this, _| format!("@g{this} = global <65536 x i8> splat (i8 1)")),
        lines(100, |this, _| format!("@g{this} = global i8388608 -1")),
        format!("@g = global i8 {}", "9".repeat(1_000_000)),
        format!("%t0 = type i8\n{aliases}"),
        lines(1000, |this, _| format!("declare void @f{this}() #0")) + &group,
    ] {
        assert_contains(&parse(&text).map(drop).unwrap_err().message, "limit");
    }
}

#[test]
fn shared_constants_are_visited_once() {
    let mut module = valid("@g = global i64 ptrtoint (ptr @g to i64)");
    let GlobalKind::Variable(variable) = &mut module.globals[module.order[0]].kind else { panic!("not a variable") };
    let mut constant = variable.initializer.unwrap();
    for _ in 0..100 {
        let kind = ConstKind::Expr { op: Op::Binary(BinaryOp::Add, Flags::empty()), operands: vec![constant; 2] };
        constant = module.consts.intern(variable.ty, kind);
    }
    variable.initializer = Some(constant);
    assert!(module.const_text(constant).ends_with("..."));
    module.compact();
    assert_eq!((verify(&module), module.unsupported_by(Version::DEFAULT)), (Ok(()), None));
    assert_eq!(module.print_within(Version::DEFAULT, 1 << 16), None);
}
