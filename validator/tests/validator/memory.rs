use crate::function;
use gepard_validator::Fault;

#[test]
fn arguments_may_alias() {
    let stores = "store i8 1, ptr %p; store i8 2, ptr %q";
    let case = |read: &str| {
        function("i8 @_(ptr noundef %p, ptr noundef %q)")
            .source(&format!("{stores}; %r = load i8, ptr {read}; ret i8 %r"))
    };
    case("%q").correct(&format!("{stores}; ret i8 2"));
    case("%p").fails_by(Fault::Value, &format!("{stores}; ret i8 1"));
}

#[test]
fn dead_stores() {
    function("void @_(ptr %p)")
        .source("store i16 1, ptr %p; store i32 2, ptr %p; ret void")
        .correct("store i32 2, ptr %p; ret void")
        .fails_by(Fault::Memory, "store i16 2, ptr %p; ret void")
        .fails_by(Fault::Ub, "store i32 2, ptr %p, align 8; ret void");
}

#[test]
fn loads_need_an_object() {
    function("i8 @_(ptr %p)").source("ret i8 0").fails_by(Fault::Ub, "%v = load i8, ptr %p; ret i8 0");
    function("i8 @_()").body("%a = alloca i8; %v = load i16, ptr %a, align 1; ret i8 0").is("always UB", "ret i8 1");
}

#[test]
fn punning_follows_the_byte_order() {
    for (order, first, last) in [("e", 2, 1), ("E", 1, 2)] {
        function("i8 @_()")
            .with(&format!("target datalayout = \"{order}\""))
            .source("%a = alloca i16; store i16 258, ptr %a; %r = load i8, ptr %a; ret i8 %r")
            .correct(&format!("ret i8 {first}"))
            .incorrect(&format!("ret i8 {last}"));
    }
    function("i32 @_(float %x)")
        .source("%a = alloca float; store float %x, ptr %a; %r = load i32, ptr %a; ret i32 %r")
        .correct("%r = bitcast float %x to i32; ret i32 %r")
        .incorrect("%r = fptosi float %x to i32; ret i32 %r");
}

#[test]
fn padding_is_undef_even_after_a_freeze() {
    function("i8 @_()")
        .source(
            "%a = alloca {i8, i16}; store i32 0, ptr %a, align 2; %f = freeze {i8, i16} poison; store {i8, i16} %f, ptr %a
             %p = getelementptr i8, ptr %a, i64 1; %r = load i8, ptr %p; ret i8 %r",
        )
        .correct("ret i8 undef");
    function("void @_(ptr %p)")
        .source("store i32 0, ptr %p; ret void")
        .incorrect("store {i8, i16} zeroinitializer, ptr %p; ret void");
}

#[test]
fn one_offset_has_many_spellings() {
    function("ptr @_(ptr %p)")
        .source("%r = getelementptr {[1 x i32], i32}, ptr %p, i64 0, i32 1; ret ptr %r")
        .correct("%r = getelementptr i8, ptr %p, i16 4; ret ptr %r")
        .correct("%q = getelementptr i64, ptr %p, i64 1; %r = getelementptr i32, ptr %q, i8 -1; ret ptr %r")
        .incorrect("%r = getelementptr i8, ptr %p, i3 4; ret ptr %r");
}

#[test]
fn gep_flags() {
    for flag in ["inbounds", "nusw", "nuw"] {
        let body = |flag: &str| format!("%r = getelementptr {flag} i16, ptr %p, i64 %i; ret ptr %r");
        function("ptr @_(ptr %p, i64 %i)").only_drops(&body(flag), &body(""));
    }
    function("ptr @_(ptr noundef %p)")
        .source("%q = getelementptr i8, ptr %p, i64 8; %r = getelementptr inbounds i8, ptr %q, i64 -4; ret ptr %r")
        .correct("%r = getelementptr i8, ptr %p, i64 4; ret ptr %r")
        .incorrect("%r = getelementptr inbounds i8, ptr %p, i64 4; ret ptr %r");
}

#[test]
fn indices_have_the_layouts_width() {
    let far = "%r = getelementptr i8, ptr %p, i64 4294967296; ret ptr %r";
    for layout in ["p:32:32", "p:64:64:64:32"] {
        function("ptr @_(ptr %p)").with(&format!("target datalayout = \"{layout}\"")).source(far).correct("ret ptr %p");
    }
    function("ptr @_(ptr %p)").source(far).incorrect("ret ptr %p");
}

#[test]
fn an_offset_keeps_its_provenance() {
    let reach = "%a = ptrtoint ptr %p to i64; %b = ptrtoint ptr %q to i64; %d = sub i64 %b, %a; %r = getelementptr i8, ptr %p, i64 %d";
    let case = |ty: &str| function(&format!("{ty} @_(ptr noundef %p, ptr noundef %q)"));
    case("i8")
        .source("%v = load i8, ptr %q; ret i8 %v")
        .incorrect(&format!("{reach}; %v = load i8, ptr %r; ret i8 %v"));
    case("i1").source(&format!("{reach}; %e = icmp eq ptr %r, %q; ret i1 %e")).correct("ret i1 true");
}

#[test]
fn pointer_comparison() {
    let compare =
        |offset: u32| format!("%p = getelementptr i8, ptr @a, i64 {offset}; %r = icmp eq ptr %p, @b; ret i1 %r");
    let case = || function("i1 @_()").with("@a = global i16 0, align 1; @b = global i16 0, align 1");
    case().source(&compare(1)).correct("ret i1 false");
    case().source(&compare(2)).incorrect("ret i1 false");
    function("i1 @_()")
        .with("@w = extern_weak global i8")
        .source("%r = icmp eq ptr @w, null; ret i1 %r")
        .incorrect("ret i1 false");
    function("i1 @_()").source("%a = alloca i8; %r = icmp eq ptr %a, null; ret i1 %r").correct("ret i1 false");
}

#[test]
fn pointers_as_integers() {
    function("i64 @_(i64 %x)")
        .source("%p = inttoptr i64 %x to ptr; %r = ptrtoint ptr %p to i64; ret i64 %r")
        .correct("ret i64 %x")
        .incorrect("ret i64 0");
    function("i8 @_()")
        .source("%a = alloca i8; store i8 1, ptr %a; %i = ptrtoint ptr %a to i64; %p = inttoptr i64 %i to ptr; store i8 2, ptr %p; %r = load i8, ptr %a; ret i8 %r")
        .correct("ret i8 2")
        .incorrect("ret i8 1");
    function("i3 @_(ptr noundef %p)")
        .source("%q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8); %r = ptrtoint ptr %q to i3; ret i3 %r")
        .correct("ret i3 0")
        .incorrect_edit("-8", "-4");
}

#[test]
fn constant_expressions() {
    function("i64 @_()")
        .source("ret i64 ptrtoint (ptr getelementptr ({i8, i32}, ptr null, i32 1) to i64)")
        .correct("ret i64 8")
        .incorrect("ret i64 5");
    function("i8 @_()")
        .with("@g = global i32 0, align 4")
        .source("%r = and i8 ptrtoint (ptr @g to i8), 7; ret i8 %r")
        .correct_edit(", 7", ", 4")
        .incorrect("ret i8 0");
}

#[test]
fn only_constants_keep_their_initializers() {
    let load = "%r = load i8, ptr getelementptr (i8, ptr @g, i64 1); ret i8 %r";
    let case = |kind: &str| function("i8 @_()").with(&format!("@g = {kind} [2 x i8] [i8 4, i8 5]")).source(load);
    case("constant").correct("ret i8 5").incorrect("ret i8 4").fails_by(Fault::Ub, "store i8 4, ptr @g; ret i8 5");
    case("internal global").correct("ret i8 5");
    case("global").incorrect("ret i8 5");
    case("weak constant").incorrect("ret i8 5");
}

#[test]
fn lifetimes() {
    let (start, end) = ("call void @llvm.lifetime.start.p0(ptr %a)", "call void @llvm.lifetime.end.p0(ptr %a)");
    function("i8 @_(i8 %x)")
        .source(&format!("%a = alloca i8; {start}; store i8 %x, ptr %a; %r = load i8, ptr %a; {end}; ret i8 %r"))
        .correct("ret i8 %x")
        .fails_by(Fault::Ub, &format!("%a = alloca i8; store i8 %x, ptr %a; {start}; ret i8 %x"))
        .incorrect(&format!("%a = alloca i8; {start}; store i8 %x, ptr %a; {end}; %r = load i8, ptr %a; ret i8 %r"));
}

#[test]
fn restoring_the_stack_ends_later_allocas() {
    let body = |slot: &str| {
        format!(
            "%old = alloca i8; %s = call ptr @llvm.stacksave.p0(); %new = alloca i8, i8 2
             call void @llvm.stackrestore.p0(ptr %s); store i8 1, ptr {slot}; ret void"
        )
    };
    function("void @_()").source(&body("%old")).correct("ret void").fails_by(Fault::Ub, &body("%new"));
}

#[test]
fn memory_intrinsics() {
    let copy = |name: &str| format!("call void @llvm.{name}.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false); ret void");
    let case = || function("void @_(ptr noundef %p, ptr noundef %q)");
    case().only_drops(&copy("memcpy"), &copy("memmove"));
    case()
        .source(&copy("memmove"))
        .correct(
            "%a = alloca i16; call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %q, i64 2, i1 false)
             call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 2, i1 false); ret void",
        )
        .incorrect_edit("i64 2", "i64 1");
    case()
        .source("call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false); ret void")
        .correct("store i16 257, ptr %p, align 1; ret void")
        .incorrect("store i16 1, ptr %p, align 1; ret void")
        .beyond_model("contradict", "call void @llvm.memset.p0.i64(ptr readnone %p, i8 1, i64 2, i1 false); ret void");
    function("void @_(ptr noundef %p, i64 noundef %n)")
        .source("call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false); ret void")
        .incorrect("%m = and i64 %n, 127; call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %m, i1 false); ret void");
}

#[test]
fn bytes_set_to_undef_are_independent() {
    function("i16 @_()")
        .source("%a = alloca i16; call void @llvm.memset.p0.i64(ptr %a, i8 undef, i64 2, i1 false); %r = load i16, ptr %a; ret i16 %r")
        .correct("ret i16 1");
}

#[test]
fn object_size_is_any_true_bound() {
    function("i64 @_()")
        .source("%a = alloca [8 x i8]; %p = getelementptr i8, ptr %a, i64 3; %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false); ret i64 %r")
        .correct("ret i64 5")
        .correct("ret i64 -1")
        .incorrect("ret i64 4");
}

#[test]
fn volatile_accesses_stay() {
    function("void @_(ptr noundef %p)")
        .source("store volatile i8 1, ptr %p; store volatile i8 2, ptr %p; ret void")
        .fails_by(Fault::Calls, "store volatile i8 2, ptr %p; ret void");
}

#[test]
fn an_internal_global_holds_only_what_its_module_stores() {
    let swap = |result: &str| format!("%r = load i8, ptr @g; store i8 1, ptr @g; %low = and i8 %r, 1; ret i8 {result}");
    function("i8 @_()")
        .with("@g = internal global i8 0")
        .source(&swap("%r"))
        .beyond_model("may never hold", &swap("%low"))
        .incorrect(&swap("1"));
}
