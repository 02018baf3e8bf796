use crate::{assert_contains, reprint, sample, valid};
use gepard_ir::{Version, clean_text, parse, parse_bytes};

const PLAIN: &str = "; RUN: opt < %s | FileCheck \"%s\ndefine i8 @f(i8 %x) {\n  ret i8 %x ; CHECK: é\n}\n";

fn line_of_ret(bytes: &[u8]) -> u32 {
    let module = parse_bytes(bytes).unwrap_or_else(|error| panic!("{error}: {}", bytes.escape_ascii()));
    assert_eq!(module.print(Version::DEFAULT), reprint(PLAIN));
    module.functions().next().unwrap().1.instructions().next().unwrap().1.line
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let marked = format!("\u{feff}{}", PLAIN.replace('\n', "\r\n"));
    let variants: [Vec<u8>; 8] = [
        PLAIN.replace("ret", "\x1b[1;31mret\x1b[0m").into(),
        marked.clone().into(),
        PLAIN.replace('\n', "\r").into(),
        PLAIN.replace(' ', "\u{a0}").replace("ret", "\u{200b}ret").into(),
        PLAIN.chars().map(|latin1| latin1 as u8).collect(),
        format!("{PLAIN}\x1a").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in variants {
        assert_eq!(line_of_ret(&bytes), 3);
    }
}

#[test]
fn strings_keep_their_bytes() {
    assert_eq!(clean_text(b"@s = global [2 x i8] c\"\xc2\xa0\"").unwrap(), "@s = global [2 x i8] c\"\u{a0}\"");
}

#[test]
fn other_encodings_are_refused_with_the_cure() {
    let variants: [Vec<u8>; 5] = [
        b"@s = global [1 x i8] c\"\xff\"".into(),
        b"@g =\xa0global i8 0".into(),
        PLAIN.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        PLAIN.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\u{feff}{PLAIN}").chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
    ];
    for bytes in variants {
        assert_contains(&clean_text(&bytes).unwrap_err().message, "save the file as UTF-8");
    }
}

#[test]
fn only_the_ir_in_a_markdown_page_is_read() {
    for (before, after, line) in [
        ("```llvm\n", "```\n", 4),
        ("```\n", "", 4),
        ("It's \"wrong:\n\n~~~~ c\n", "~~~~\n@someone, can you look?\n", 6),
        ("```c\nint f(void);\n```\n```\n$ opt -O2\n```\n  ```ll\n", "  ```\n```\nERROR: Value mismatch\n```", 10),
    ] {
        assert_eq!(line_of_ret(format!("{before}{PLAIN}{after}").as_bytes()), line);
    }
    let split =
        parse_bytes(b"target datalayout = \"E\"\n```\n@a = global i8 0\n```\nand\n```\n@b = global i8 0\n```").unwrap();
    assert!(split.order.len() == 2 && split.layout.big_endian());
    assert!(parse_bytes(b"Prose.\n```sh\nls\n```\n").is_err());
}

#[test]
fn old_forms_are_upgraded() {
    let text = reprint(sample("oldest"));
    for part in [
        "%node = type { ptr, ptr, ptr }",
        "define i32 @f(ptr addrspace(1) %p, ptr %to) {",
        "@llvm.ctlz.i32(i32 %x, i1 false)",
        "@llvm.memcpy.p0i8.p0i8.i64(ptr align 4 %to, ptr align 4 @g, i64 8, i1 false)",
    ] {
        assert_contains(&text, part);
    }
}

#[test]
fn nothing_is_folded() {
    let text = "@g = global i8 add (i8 1, i8 ptrtoint (ptr bitcast (ptr null to ptr) to i8))\n";
    assert_eq!(reprint(text), text);
}

#[test]
fn an_undeclared_intrinsic_is_declared_at_each_type() {
    let text = reprint(
        "define void @f() { call i8 @llvm.ctpop(i8 1) call i16 @llvm.ctpop(i16 1) call i8 @llvm.ctpop(i8 2) ret void }",
    );
    assert_contains(&text, "declare i8 @llvm.ctpop(i8)\n\ndeclare i16 @llvm.ctpop.1(i16)\n");
    assert_contains(&text, "%2 = call i16 @llvm.ctpop.1(i16 1)");
}

#[test]
fn directives_without_meaning_are_passed_over() {
    let text = "@g = global i8 0\nuselistorder ptr @g, { 1, 0 }\n^0 = module: (path: \")\", hash: (0, 0))\n^1 = flags: 8\n@h = global i8 1";
    assert_eq!(valid(text).order.len(), 2);
}

#[test]
fn errors_are_located() {
    for (text, error) in [
        ("define i8 @f() {\n  ret i8 %x\n}", "2:10: `%x` is not defined"),
        ("define i8 @f(i16 %x) {\n  ret i8 %x\n}", "2:10: `%x` has type i16, but is used as i8"),
        ("define void @f() {\n add i8 %x, 1\n %x = add i1 0, 0 ret void }", "2:9: `%x` has type i1, but is used as i8"),
        ("define void @f(i8 %x) { %x = add i8 1, 1 }", "1:25: `%x` is defined twice"),
        ("define void @f() { %0 = add i8 1, 1 }", "1:20: `%0` must be numbered 1 or more"),
        ("define void @f() { %x = store i8 1, ptr null }", "1:20: an instruction without a result"),
        ("define void @f(i8 %x) { br label %x }", "1:34: `%x` is not a block"),
        ("define void @f() { add i8 1, 1 }", "1:32: expected a terminator"),
        ("define void @f() { frob }", "1:20: expected an instruction, found `frob`"),
        ("define void @f() { call void @g() ret void }", "1:30: `@g` is not defined"),
        ("define void @f() { ret void, !a !3 }", "1:34: `!3` is not defined"),
        ("define void @f() { ret void", "1:28: expected an instruction, found the end"),
        ("@\"é\" = global float 1.0e39", "1:21: `1.0e39` is not a value of type float"),
        ("@g = global half 65536.0", "1:18: `65536.0` is not a value"),
        ("@g = global float 0x1.0p-150", "1:19: `0x1.0p-150` is not a value"),
        ("@g = global float f0x3F80", "1:19: `f0x3F80` is not a value"),
        ("@g = global float 0x3FB999999999999A", "1:19: `0x3FB999999999999A` is not a value"),
        ("@g = global [2 x i8] [i8 1]", "1:22: the constant has 1 members"),
        ("@g = global [1 x i8] c\"a", "1:23: expected a string, found a `\"` that nothing closes"),
        ("@g = global i8 0, align 3", "1:25: an alignment is a power of two"),
        ("@g = global ptr addrspace(1) @g", "1:30: `@g` is in address space 0, but is used in 1"),
        ("@g = global i0 0", "1:13: an integer type has from 1"),
        ("@g = global %t undef", "1:13: the type `%t` is not defined"),
        ("@g = global i8 add (i8 1, %t 2)", "1:27: the type `%t` is not defined"),
        ("%a = type { %b }\n%b = type { %a }", "1:13: the type `%b` contains itself"),
        ("target datalayout = \"z\"", "1:21: invalid data layout"),
        ("\u{201c}", "1:1: expected a definition or a declaration, found the character U+201C"),
    ] {
        let actual = parse(text).map(drop).unwrap_err().to_string();
        assert!(actual.starts_with(error), "{text}\n{actual}");
    }
    assert_contains(&parse_bytes(b"\n@g = \xff").unwrap_err().to_string(), "2:6: this is neither UTF-8");
    assert_contains(&parse_bytes(b"BC\xc0\xde").unwrap_err().message, "bitcode");
}
