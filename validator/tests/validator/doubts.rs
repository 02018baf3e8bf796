//! Folds of LLVM that the LangRef allows, or may allow, and that must not be refuted.

use crate::function;

#[test]
fn a_float_identity_holds_for_each_instance_of_undef() {
    let case = function("half @_(half %x)").with("declare void @use(half)");
    let used = |value: &str| format!("call void @use(half {value}); ret half {value}");
    for identity in ["fadd half %x, -0.0", "fmul half 1.0, %x", "select nsz i1 true, half %x, half 0.0"] {
        case.clone().body(&format!("%y = {identity}; {}", used("%y"))).correct(&used("%x"));
    }
    case.body(&format!("%y = fadd half %x, 0.0; {}", used("%y"))).incorrect(&used("%x"));
}

#[test]
fn copies_of_an_undef_lane_need_not_agree() {
    function("<2 x i8> @_()")
        .body(
            "%s = shufflevector <2 x i8> undef, <2 x i8> poison, <2 x i32> zeroinitializer
            %t = and <2 x i8> %s, %s; ret <2 x i8> %t",
        )
        .beyond_model("repeats an undef lane", "ret <2 x i8> undef");
    function("<2 x i8> @_(<2 x i8> %x)")
        .source("%s = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer; ret <2 x i8> %s")
        .incorrect("ret <2 x i8> %x");
}

#[test]
fn a_search_for_poison_may_go_anywhere() {
    function("void @_(ptr %p, i64 %n)")
        .with("declare ptr @memchr(ptr, i32, i64)")
        .body("%r = call ptr @memchr(ptr %p, i32 poison, i64 2); ret void")
        .beyond_model("poison byte", "%r = call ptr @memchr(ptr %p, i32 1, i64 2); ret void");
}

#[test]
fn a_search_for_undef_need_not_settle_it() {
    function("i1 @_(i32 %x)")
        .with("@s = constant i8 0; declare ptr @strchr(ptr, i32)")
        .body("%p = call ptr @strchr(ptr @s, i32 %x); %r = icmp ne ptr %p, null; ret i1 %r")
        .beyond_model("undef or poison byte", "%c = trunc i32 %x to i8; %r = icmp eq i8 %c, 0; ret i1 %r")
        .incorrect("%r = icmp eq i32 %x, 0; ret i1 %r");
}

#[test]
fn a_callee_does_not_use_provenance_that_its_argument_gained() {
    let body = |pointer: &str| format!("call void @use(ptr {pointer}); %r = load i8, ptr %p; ret i8 %r");
    function("i8 @_(ptr noundef %p)")
        .with("declare void @use(ptr) memory(argmem: readwrite, inaccessiblemem: readwrite)")
        .body(&format!("%a = getelementptr i8, ptr null, i64 1; {}", body("%a")))
        .beyond_model("gains provenance", &body("inttoptr (i64 1 to ptr)"))
        .incorrect(&body("inttoptr (i64 2 to ptr)"));
}

#[test]
fn a_volatile_store_past_a_stack_slot_may_go() {
    let store = |offset: u32| {
        format!("%a = alloca i8; %p = getelementptr i8, ptr %a, i64 {offset}; store volatile i8 0, ptr %p; ret void")
    };
    function("void @_()").body(&store(1)).beyond_model("outside the stack slot", "ret void");
    function("void @_()").body(&store(0)).incorrect("ret void");
}

#[test]
fn returning_an_uncaptured_parameter_may_be_ub() {
    function("ptr @_(ptr noundef captures(none) %p)")
        .body("ret ptr %p")
        .target_header("noundef ptr @_(ptr noundef captures(none) %p)")
        .beyond_model("not to be captured", "ret ptr %p");
}

#[test]
fn a_call_may_inherit_the_promises_of_its_caller() {
    let [plain, promising] =
        ["ptr %p", "ptr readonly %p"].map(|argument| format!("call void @next({argument}); ret void"));
    let case = |header: &str| function(header).with("declare void @next(ptr)").body(&plain);
    case("void @_(ptr readonly %p)").beyond_model("inherited", &promising);
    case("void @_(ptr %p) memory(read, inaccessiblemem: readwrite)").beyond_model("inherited", &promising);
    case("void @_(ptr %p)").incorrect(&promising);
}

#[test]
fn a_checked_load_may_count_on_alignment() {
    let prelude = r#"@vt = constant [4 x ptr] zeroinitializer, !type !0; !0 = !{i64 0, !"A"}
        declare {ptr, i1} @llvm.type.checked.load(ptr, i32, metadata)"#;
    function("void @_()")
        .with(prelude)
        .body(r#"%r = call {ptr, i1} @llvm.type.checked.load(ptr @vt, i32 1, metadata !"A"); ret void"#)
        .beyond_model(
            "misaligned slot",
            "%s = getelementptr i8, ptr @vt, i32 1; %r = load ptr, ptr %s, align 8; ret void",
        );
}

#[test]
fn a_load_of_dereferenceable_memory_may_be_speculated_past_noalias() {
    let source = "store i8 0, ptr %q; ret void";
    let target = "%v = load i8, ptr %p; store i8 0, ptr %q; ret void";
    for params in ["ptr noalias dereferenceable(1) %p, ptr %q", "ptr dereferenceable(1) %p, ptr noalias %q"] {
        function(&format!("void @_({params})"))
            .source(source)
            .beyond_model("speculated", target)
            .incorrect("%v = load i8, ptr %p; store i8 %v, ptr %p; store i8 0, ptr %q; ret void");
    }
    function("void @_(ptr noalias %q)")
        .with("@g = global i8 0")
        .source(source)
        .beyond_model("speculated", &target.replace("%p", "@g"));
    function("void @_(ptr dereferenceable(1) %p, ptr %q)")
        .source(target)
        .target_header("void @_(ptr dereferenceable(1) %p, ptr noalias %q)")
        .incorrect(target);
}

#[test]
fn a_callee_may_fill_the_destination_of_a_copy() {
    let case = function("i8 @_(ptr noalias noundef writable dereferenceable(8) align 8 %p)")
        .with("declare void @fill(ptr captures(none)) nounwind willreturn memory(argmem: readwrite)");
    let transfer = "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)";
    for copy in [transfer, "%v = load i32, ptr %a; store i32 %v, ptr %p"] {
        case.clone()
            .source(&format!("%a = alloca i32; call void @fill(ptr %a); {copy}; ret i8 0"))
            .beyond_model("cannot tell from another", "call void @fill(ptr %p); ret i8 0")
            .incorrect_edit("ret i8 0", "ret i8 1");
    }
}

#[test]
fn two_slots_at_the_ends_of_a_copy_may_become_one() {
    let case = function("void @_()").with("declare void @use(ptr captures(none))");
    for [a, b, kept] in [["%a", "%b", "%a"], ["%1", "%2", "%1"], ["%2", "%1", "%1"]] {
        let [first, second] = if a < b { [a, b] } else { [b, a] };
        let source = format!(
            "{first} = alloca i32; {second} = alloca i32; call void @use(ptr {a})
            call void @llvm.memcpy.p0.p0.i64(ptr {b}, ptr {a}, i64 4, i1 false); call void @use(ptr {b}); ret void"
        );
        let target = format!("{kept} = alloca i32; call void @use(ptr {kept}); call void @use(ptr {kept}); ret void");
        case.clone().source(&source).beyond_model("cannot tell from another", &target);
    }
}

#[test]
fn a_call_that_disagrees_with_its_callee_on_byval_may_be_undefined() {
    let body = |passing: &str, byte: u8| {
        format!("%a = alloca i8, align 16; store i8 {byte}, ptr %a; call void @take(ptr {passing} %a); ret void")
    };
    let case = function("void @_()").with("declare void @take(ptr byval(i8) align 16)");
    for passing in ["", "byval(i8) align 1"] {
        case.clone().source(&body(passing, 0)).beyond_model("disagree on a byval", &body(passing, 1));
    }
    case.source(&body("byval(i8) align 16", 0)).incorrect(&body("byval(i8) align 16", 1));
}

#[test]
fn poison_may_have_broken_its_metadata() {
    let case = function("i8 @_(ptr noundef %p)").with("!0 = !{i8 0, i8 8}");
    let load = "%v = load i8, ptr %p, !range !0; ret i8 %v";
    let source = format!("%w = load i16, ptr %p; store i16 %w, ptr %p; {load}");
    case.clone().on(15).source(&source).beyond_model("poison under metadata", load);
    case.on(16).source(&source).correct(load);
}

#[test]
fn what_a_call_claims_to_be_dereferenceable_may_stay_so() {
    let inlined = |claim: &str| format!("call void @any(); call void @keep(ptr {claim} %p); ret void");
    function("void @_(ptr %p)")
        .with(&format!(
            "declare void @any(); declare void @keep(ptr); define void @inner(ptr %p) {{; {}; }}",
            inlined("")
        ))
        .body("call void @inner(ptr dereferenceable(16) %p); ret void")
        .beyond_model("claim of dereferenceable", &inlined("dereferenceable(16)"));
}
