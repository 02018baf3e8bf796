use crate::function;

const ORDERING: &str = "the ordering of atomic operations";

#[test]
fn an_atomic_on_a_local_is_a_plain_access() {
    let operations = [
        ("xchg", 3),
        ("add", 8),
        ("sub", 2),
        ("and", 1),
        ("nand", -2),
        ("or", 7),
        ("xor", 6),
        ("max", 5),
        ("min", 3),
        ("umax", 5),
        ("umin", 3),
        ("uinc_wrap", 0),
        ("udec_wrap", 3),
        ("usub_cond", 2),
        ("usub_sat", 2),
    ];
    for (name, stored) in operations {
        function("i8 @_()")
            .body(&format!(
                "%p = alloca i8; store i8 5, ptr %p; %old = atomicrmw {name} ptr %p, i8 3 seq_cst; %new = load i8, ptr %p
                 %r = sub i8 %new, %old; ret i8 %r"
            ))
            .correct(&format!("ret i8 {}", stored - 5));
    }
}

#[test]
fn a_weak_exchange_may_fail() {
    let exchange = |weak: &str| {
        format!(
            "%p = alloca i8; store i8 1, ptr %p; %x = cmpxchg {weak} ptr %p, i8 1, i8 2 seq_cst seq_cst; %r = load i8, ptr %p; ret i8 %r"
        )
    };
    function("i8 @_()").only_drops(&exchange("weak"), &exchange(""));
    function("i8 @_()").source(&exchange("")).correct("ret i8 2");
}

#[test]
fn what_one_thread_can_see_is_refuted() {
    function("i8 @_(ptr noundef %p)")
        .source("%r = atomicrmw add ptr %p, i8 0 acquire; ret i8 %r")
        .correct_edit("add", "or")
        .incorrect_edit("add", "and")
        .beyond_model(ORDERING, "%r = atomicrmw add ptr %p, i8 0 monotonic; ret i8 %r")
        .beyond_model(ORDERING, "%r = load i8, ptr %p; ret i8 %r");
}

#[test]
fn a_load_is_not_known_to_pass_an_acquire() {
    let case = |ordering: &str| {
        function("i8 @_(ptr noundef %p)").with("@flag = external global i8; @data = external global i8").source(&format!(
            "%a = load i8, ptr @data; %f = load atomic i8, ptr @flag {ordering}, align 1; %b = load i8, ptr @data; ret i8 %b"
        ))
    };
    case("monotonic").correct_edit("ret i8 %b", "ret i8 %a");
    let target = case("acquire").edited("ret i8 %b", "ret i8 %a");
    case("acquire").beyond_model(ORDERING, &target);
}

#[test]
fn a_store_is_not_known_to_pass_a_release() {
    function("void @_(ptr noundef %p)")
        .source("store i8 1, ptr %p; fence release; store i8 2, ptr %p; ret void")
        .beyond_model(ORDERING, "fence release; store i8 2, ptr %p; ret void");
}

#[test]
fn an_unordered_access_may_be_merged_but_not_made_plain() {
    let load = |name: &str| format!("%{name} = load atomic i8, ptr %p unordered, align 1");
    function("i8 @_(ptr noundef %p)")
        .source(&format!("{}; {}; ret i8 %b", load("a"), load("b")))
        .correct(&format!("{}; ret i8 %a", load("a")))
        .beyond_model("unordered", "%a = load i8, ptr %p; ret i8 %a");
}

#[test]
fn a_volatile_access_to_a_local_may_not_vanish() {
    function("void @_()").source("%p = alloca i8; store volatile i8 1, ptr %p; ret void").incorrect("ret void");
}

#[test]
fn a_load_is_not_known_to_pass_a_release() {
    function("i8 @_(ptr noundef %p)")
        .source("%r = load i8, ptr %p; fence release; ret i8 %r")
        .beyond_model(ORDERING, "fence release; %r = load i8, ptr %p; ret i8 %r");
}

#[test]
fn an_unordered_store_may_not_tear() {
    let store = |ty: &str, to: &str| format!("store atomic {ty} 0, ptr {to} unordered, align 2;");
    function("void @_(ptr noundef %p)").source(&(store("i32", "%p") + "ret void")).beyond_model(
        "unordered",
        &format!("%q = getelementptr i8, ptr %p, i32 2; {}{}ret void", store("i16", "%p"), store("i16", "%q")),
    );
}

#[test]
fn a_volatile_load_of_a_slot_is_not_one_of_anything() {
    function("void @_(ptr noundef %p)")
        .source("%a = alloca i8; store i8 1, ptr %a; %v = load volatile i8, ptr %a; ret void")
        .incorrect_edit("volatile i8, ptr %a", "volatile i8, ptr %p");
}

#[test]
fn what_a_volatile_load_gave_may_be_what_is_there() {
    function("void @_(ptr noundef %p)")
        .source("%v = load volatile i8, ptr %p; store i8 %v, ptr %p; ret void")
        .beyond_model("volatile load", "%v = load volatile i8, ptr %p; ret void");
    function("i8 @_(ptr noundef %p)")
        .with("define i8 @read(ptr byval(i8) %q) {; %r = load i8, ptr %q; ret i8 %r; }")
        .source("%v = load volatile i8, ptr %p; %r = call i8 @read(ptr byval(i8) %p); ret i8 %r")
        .beyond_model("volatile load", "%v = load volatile i8, ptr %p; ret i8 %v");
}
