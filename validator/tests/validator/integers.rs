use crate::function;
use gepard_validator::{Fault, Verdict};

#[test]
fn each_poison_flag_may_be_dropped_but_not_added() {
    let flagged = [
        ("add", "nsw"),
        ("add", "nuw"),
        ("sub", "nsw"),
        ("sub", "nuw"),
        ("mul", "nsw"),
        ("mul", "nuw"),
        ("shl", "nsw"),
        ("shl", "nuw"),
        ("lshr", "exact"),
        ("ashr", "exact"),
        ("udiv", "exact"),
        ("sdiv", "exact"),
        ("or", "disjoint"),
    ];
    for (op, flag) in flagged {
        let body = |flag: &str| format!("%r = {op} {flag} i5 %x, %y; ret i5 %r");
        function("i5 @_(i5 %x, i5 %y)").only_drops(&body(flag), &body(""));
    }
    for (op, flag, to) in
        [("trunc", "nuw", "i3"), ("trunc", "nsw", "i3"), ("zext", "nneg", "i9"), ("uitofp", "nneg", "half")]
    {
        let body = |flag: &str| format!("%r = {op} {flag} i5 %x to {to}; ret {to} %r");
        function(&format!("{to} @_(i5 %x)")).only_drops(&body(flag), &body(""));
    }
    function("i1 @_(i5 %x, i5 %y)")
        .only_drops("%r = icmp samesign ult i5 %x, %y; ret i1 %r", "%r = icmp ult i5 %x, %y; ret i1 %r");
}

#[test]
fn a_flag_justifies_a_fold() {
    function("i1 @_(i8 %x)").source("%a = add nsw i8 %x, 1; %r = icmp sgt i8 %a, %x; ret i1 %r").correct("ret i1 true");
    function("i1 @_(i8 %x)")
        .source("%a = add nuw i8 %x, 1; %r = icmp sgt i8 %a, %x; ret i1 %r")
        .fails_by(Fault::Value, "ret i1 true");
}

#[test]
fn any_width() {
    for width in [2, 7, 33, 64, 129, 300] {
        let ty = format!("i{width}");
        function(&format!("{ty} @_({ty} noundef %x)"))
            .source(&format!("%r = add {ty} %x, %x; ret {ty} %r"))
            .correct(&format!("%r = shl {ty} %x, 1; ret {ty} %r"))
            .fails_by(Fault::Poison, &format!("%r = shl nuw {ty} %x, 1; ret {ty} %r"));
    }
}

#[test]
fn division_and_shifts() {
    function("i8 @_(i8 %x)")
        .source("%r = sdiv exact i8 %x, 4; ret i8 %r")
        .correct("%r = ashr exact i8 %x, 2; ret i8 %r")
        .incorrect("%r = lshr i8 %x, 2; ret i8 %r");
    function("i8 @_(i8 %x)")
        .source("%r = sub i8 0, %x; ret i8 %r")
        .fails_by(Fault::Ub, "%r = sdiv i8 %x, -1; ret i8 %r");
    function("i8 @_(i8 %x, i8 %y)").source("ret i8 0").fails_by(Fault::Ub, "%r = urem i8 %x, %y; ret i8 0");
    function("i8 @_(i8 %x)").source("%r = shl i8 %x, 8; ret i8 %r").correct("ret i8 poison");
    function("i8 @_(i8 %x)").source("%r = shl i8 %x, 7; ret i8 %r").incorrect("ret i8 poison");
    function("i8 @_(i8 %x)").body("%r = udiv i8 %x, 0; ret i8 %r").is("always UB", "ret i8 3");
}

#[test]
fn select_blocks_poison() {
    function("i1 @_(i1 %a, i1 %b)")
        .source("%r = select i1 %a, i1 %b, i1 false; ret i1 %r")
        .correct("%f = freeze i1 %b; %r = and i1 %a, %f; ret i1 %r")
        .fails_by(Fault::Poison, "%r = and i1 %a, %b; ret i1 %r")
        .options(|options| options.poison_inputs = false)
        .correct("%r = and i1 %a, %b; ret i1 %r");
}

#[test]
fn each_use_of_undef_chooses() {
    function("i8 @_(i8 %x)")
        .source("%r = mul i8 %x, 2; ret i8 %r")
        .is("incorrect with undef", "%r = add i8 %x, %x; ret i8 %r")
        .options(|options| options.undef_inputs = false)
        .correct("%r = add i8 %x, %x; ret i8 %r");
    function("i8 @_()")
        .source("%r = or i8 undef, 1; ret i8 %r")
        .correct("ret i8 -1")
        .incorrect("ret i8 2")
        .incorrect("ret i8 undef");
    function("i8 @_()").source("ret i8 undef").correct("ret i8 9").fails_by(Fault::Poison, "ret i8 poison");
}

#[test]
fn each_freeze_chooses_once() {
    let twice = "%a = freeze i8 %x; %b = freeze i8 %x; %r = sub i8 %a, %b; ret i8 %r";
    function("i8 @_(i8 %x)").only_drops(twice, "%a = freeze i8 %x; %r = sub i8 %a, %a; ret i8 %r");
    function("i8 @_()").source("%a = freeze i8 poison; ret i8 %a").correct("ret i8 4").incorrect("ret i8 undef");
    function("i8 @_(i8 noundef %x)").source("%a = freeze i8 %x; ret i8 %a").correct("ret i8 %x");
}

#[test]
fn branches_and_phis() {
    let branch = "br i1 %c, label %a, label %b; a: br label %b; b: %r = phi i8 [%x, %a], [%y, %0]; ret i8 %r";
    function("i8 @_(i1 %c, i8 %x, i8 %y)").only_drops(branch, "%r = select i1 %c, i8 %x, i8 %y; ret i8 %r");
    function("i8 @_(i1 %c, i8 %x, i8 %y)").source(branch).incorrect("%r = select i1 %c, i8 %y, i8 %x; ret i8 %r");
}

#[test]
fn switch_and_unreachable() {
    function("i8 @_(i8 %x)")
        .source("switch i8 %x, label %d [i8 1, label %a i8 2, label %b]; a: ret i8 10; b: ret i8 20; d: unreachable")
        .correct("%r = mul i8 %x, 10; ret i8 %r")
        .incorrect("ret i8 10")
        .incorrect_edit("b: ret i8 20", "b: unreachable");
}

#[test]
fn aggregates() {
    function("i8 @_({i8, [2 x i8], {}} %s, i8 %x)")
        .source("%t = insertvalue {i8, [2 x i8], {}} %s, i8 %x, 1, 1; %r = extractvalue {i8, [2 x i8], {}} %t, 1, 0; ret i8 %r")
        .correct("%r = extractvalue {i8, [2 x i8], {}} %s, 1, 0; ret i8 %r")
        .incorrect("ret i8 %x");
    function("{i8, i32} @_()")
        .source("%f = freeze {i8, i32} {i8 1, i32 poison}; ret {i8, i32} %f")
        .correct("ret {i8, i32} {i8 1, i32 7}")
        .incorrect("ret {i8, i32} {i8 2, i32 7}");
}

#[test]
fn intrinsics_equal_their_expansions() {
    let expansions = [
        ("umin.i8(i8 %x, i8 %y)", "%c = icmp ult i8 %x, %y; %r = select i1 %c, i8 %x, i8 %y", "ult", "slt"),
        ("smax.i8(i8 %x, i8 %y)", "%c = icmp sgt i8 %x, %y; %r = select i1 %c, i8 %x, i8 %y", "sgt", "ugt"),
        ("abs.i8(i8 %x, i1 false)", "%n = sub i8 0, %x; %r = call i8 @llvm.smax.i8(i8 %x, i8 %n)", "sub", "sub nsw"),
        ("usub.sat.i8(i8 %x, i8 %y)", "%m = call i8 @llvm.umax.i8(i8 %x, i8 %y); %r = sub i8 %m, %y", "umax", "smax"),
        ("sadd.sat.i8(i8 %x, i8 1)", "%m = call i8 @llvm.smin.i8(i8 %x, i8 126); %r = add i8 %m, 1", "126", "125"),
        ("fshl.i8(i8 %x, i8 %y, i8 11)", "%h = shl i8 %x, 3; %l = lshr i8 %y, 5; %r = or i8 %h, %l", "lshr", "ashr"),
        (
            "cttz.i8(i8 %x, i1 false)",
            "%v = call i8 @llvm.bitreverse.i8(i8 %x); %r = call i8 @llvm.ctlz.i8(i8 %v, i1 false)",
            "false",
            "true",
        ),
        (
            "ctpop.i8(i8 %x)",
            "%n = xor i8 %x, -1; %p = call i8 @llvm.ctpop.i8(i8 %n); %r = sub i8 8, %p",
            "i8 8",
            "i8 7",
        ),
        ("ucmp.i8.i8(i8 %x, i8 %y)", "%c = call i8 @llvm.ucmp.i8.i8(i8 %y, i8 %x); %r = sub i8 0, %c", "ucmp", "scmp"),
    ];
    for (call, expansion, right, wrong) in expansions {
        function("i8 @_(i8 noundef %x, i8 noundef %y)")
            .source(&format!("%r = call i8 @llvm.{call}; ret i8 %r"))
            .correct(&format!("{expansion}; ret i8 %r"))
            .incorrect(&format!("{}; ret i8 %r", expansion.replace(right, wrong)));
    }
    function("i16 @_(i16 noundef %x)")
        .source("%r = call i16 @llvm.bswap.i16(i16 %x); ret i16 %r")
        .correct("%r = call i16 @llvm.fshr.i16(i16 %x, i16 %x, i16 8); ret i16 %r")
        .incorrect_edit("bswap", "bitreverse");
    function("i1 @_(i8 %x)")
        .source(
            "%s = call {i8, i1} @llvm.umul.with.overflow.i8(i8 %x, i8 3); %r = extractvalue {i8, i1} %s, 1; ret i1 %r",
        )
        .correct("%r = icmp ugt i8 %x, 85; ret i1 %r")
        .incorrect("%r = icmp ugt i8 %x, 86; ret i1 %r");
}

#[test]
fn assumptions() {
    function("i8 @_(i8 %x)")
        .source("%c = icmp ult i8 %x, 16; call void @llvm.assume(i1 %c); %r = and i8 %x, 15; ret i8 %r")
        .correct("ret i8 %x")
        .incorrect_edit("16", "15");
    let bundles = [
        (r#""nonnull"(ptr %p)"#, "%r = icmp ne ptr %p, null"),
        (r#""align"(ptr %p, i64 8)"#, "%a = ptrtoint ptr %p to i3; %r = icmp eq i3 %a, 0"),
        (r#""dereferenceable"(ptr %p, i64 4)"#, "%v = load i32, ptr %p, align 1; %r = or i1 true, true"),
    ];
    for (bundle, test) in bundles {
        let assumed = format!("call void @llvm.assume(i1 true) [{bundle}]; ret i1 true");
        function("i1 @_(ptr noundef %p)").source(&assumed).correct(&format!("{test}; ret i1 %r"));
        function("i1 @_(ptr noundef %p)").source("ret i1 true").fails_by(Fault::Ub, &assumed);
    }
}

#[test]
fn the_laws_of_a_ring_need_no_search() {
    function("i64 @_(i64 noundef %x, i64 noundef %y, i64 noundef %z)")
        .options(|options| options.solver_budget_ms = 1)
        .source("%o = or i64 %x, %y; %a = and i64 %x, %y; %s = add i64 %o, %a; %r = mul i64 %s, %z; ret i64 %r")
        .correct("%p = mul i64 %x, %z; %q = mul i64 %y, %z; %r = add i64 %p, %q; ret i64 %r")
        .incorrect_edit("or i64", "xor i64");
}

#[test]
fn each_copy_of_a_summand_counts() {
    let sums = "%one = select i1 %c, i64 1, i64 2; %two = select i1 %c, i64 2, i64 4; %short = add i64 %x, %two; \
                %more = add i64 %short, %one; %long = add i64 %more, %one";
    for (compared, other) in [("ult i64 %long", "ult i64 %short"), ("ult i64 %short", "ult i64 %long")] {
        function("i1 @_(i64 noundef %x, i1 noundef %c)")
            .source(&format!("{sums}; %r = icmp {compared}, 81985529216486895; ret i1 %r"))
            .incorrect_edit(compared, other);
    }
}

#[test]
fn an_example_of_undef_is_one_that_differs() {
    let uses = ["ret i8 %r", "store i8 %r, ptr @g; ret i8 0", "call void @use(i8 %r); ret i8 0"];
    for used in uses {
        let case = function("i8 @_(i8 %x)").with("@g = global i8 0; declare void @use(i8)");
        let source = format!("%a = and i8 %x, 1; %r = mul i8 %a, 3; {used}");
        let target = format!("%a = and i8 %x, 1; %b = shl i8 %a, 1; %r = or i8 %a, %b; {used}");
        let Verdict::Incorrect(found) = case.body(&source).verdict(&target) else { panic!("{used}") };
        let text = found.to_string();
        let examples: Vec<&str> = text.split("such as ").skip(1).map(|rest| &rest[..1]).collect();
        assert!(["0", "3"].contains(&examples[0]) && ["1", "2"].contains(&examples[1]), "{text}");
    }
}
