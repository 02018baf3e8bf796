use crate::{Case, function};
use gepard_validator::Fault;

fn with_libc(header: &str) -> Case {
    function(header).with(
        r#"declare ptr @malloc(i64); declare ptr @calloc(i64, i64); declare ptr @realloc(ptr, i64); declare void @free(ptr)
        declare i64 @strlen(ptr); declare i64 @strnlen(ptr, i64); declare i32 @strcmp(ptr, ptr)
        declare i32 @strncmp(ptr, ptr, i64); declare i32 @memcmp(ptr, ptr, i64); declare ptr @strchr(ptr, i32)
        declare ptr @memchr(ptr, i32, i64); declare ptr @strcpy(ptr, ptr); declare ptr @stpcpy(ptr, ptr)
        declare i32 @abs(i32); declare i32 @atoi(ptr)
        @ab = constant [3 x i8] c"ab\00"; @ac = constant [3 x i8] c"ac\00"; @empty = constant i8 0"#,
    )
}

#[test]
fn an_unused_allocation_may_go() {
    with_libc("i8 @_(i8 %x)")
        .source("%p = call ptr @malloc(i64 1); store i8 %x, ptr %p; %r = load i8, ptr %p; call void @free(ptr %p); ret i8 %r")
        .correct("ret i8 %x")
        .fails_by(Fault::Ub, "%p = call ptr @malloc(i64 1); call void @free(ptr %p); store i8 0, ptr %p; ret i8 %x");
}

#[test]
fn a_returned_allocation_is_visible() {
    with_libc("ptr @_()")
        .source("%p = call ptr @calloc(i64 1, i64 2); ret ptr %p")
        .correct("%p = call ptr @calloc(i64 2, i64 1); ret ptr %p")
        .incorrect("%p = call ptr @calloc(i64 1, i64 1); ret ptr %p")
        .incorrect("%p = call ptr @malloc(i64 2); ret ptr %p")
        .incorrect("ret ptr null");
}

#[test]
fn free_and_realloc() {
    with_libc("void @_(ptr noundef %p)")
        .source("store i8 1, ptr %p; call void @free(ptr %p); ret void")
        .correct("call void @free(ptr %p); ret void")
        .fails_by(Fault::Ub, "call void @free(ptr %p); call void @free(ptr %p); ret void");
    with_libc("i8 @_()")
        .source("%p = call ptr @malloc(i64 1); store i8 7, ptr %p; %q = call ptr @realloc(ptr %p, i64 4); %r = load i8, ptr %q; ret i8 %r")
        .correct("ret i8 7")
        .incorrect("ret i8 0");
}

#[test]
fn calls_on_constant_strings_fold() {
    let (second, end) = ("getelementptr (i8, ptr @ab, i64 1)", "getelementptr (i8, ptr @ab, i64 2)");
    let folds = [
        ("i64", "strlen(ptr @ab)", "2", "3"),
        ("i64", "strnlen(ptr @ab, i64 1)", "1", "2"),
        ("i32", "strcmp(ptr @ab, ptr @ac)", "-7", "1"),
        ("i32", "strcmp(ptr @ab, ptr @ab)", "0", "1"),
        ("i32", "strncmp(ptr @ab, ptr @ac, i64 1)", "0", "-1"),
        ("i32", "memcmp(ptr @ac, ptr @ab, i64 2)", "1", "-1"),
        ("ptr", "strchr(ptr @ab, i32 354)", second, "null"),
        ("ptr", "strchr(ptr @ab, i32 0)", end, "null"),
        ("ptr", "strchr(ptr @ab, i32 99)", "null", end),
        ("ptr", "memchr(ptr @ab, i32 98, i64 1)", "null", second),
        ("i32", "abs(i32 -4)", "4", "-4"),
    ];
    for (ty, call, right, wrong) in folds {
        with_libc(&format!("{ty} @_()"))
            .source(&format!("%r = call {ty} @{call}; ret {ty} %r"))
            .correct(&format!("ret {ty} {right}"))
            .incorrect(&format!("ret {ty} {wrong}"));
    }
}

#[test]
fn calls_on_unknown_strings() {
    with_libc("i32 @_(ptr noundef %p)")
        .body("%r = call i32 @strcmp(ptr %p, ptr @empty); ret i32 %r")
        .correct("%b = load i8, ptr %p; %r = zext i8 %b to i32; ret i32 %r")
        .incorrect("%b = load i8, ptr %p; %r = sext i8 %b to i32; ret i32 %r");
    with_libc("i1 @_(ptr noundef %p)")
        .options(|options| options.solver_budget_ms = 900)
        .body("%n = call i64 @strlen(ptr %p); %r = icmp eq i64 %n, 0; ret i1 %r")
        .is("bounded", "%b = load i8, ptr %p; %r = icmp eq i8 %b, 0; ret i1 %r")
        .incorrect("ret i1 false");
}

#[test]
fn copying_a_string_copies_its_end() {
    let copy =
        |size: u32| format!("call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @ab, i64 {size}, i1 false); ret ptr %p");
    with_libc("ptr @_(ptr noundef %p)")
        .source("%r = call ptr @strcpy(ptr %p, ptr @ab); ret ptr %r")
        .correct(&copy(3))
        .incorrect(&copy(2))
        .incorrect_edit("strcpy", "stpcpy");
}

#[test]
fn only_builtins_have_a_meaning() {
    with_libc("i64 @_()").source("%r = call i64 @strlen(ptr @ab) nobuiltin; ret i64 %r").incorrect("ret i64 2");
    with_libc("i32 @_()")
        .source("%r = call i32 @atoi(ptr @ab); ret i32 %r")
        .beyond_model("library function", "ret i32 0");
}
