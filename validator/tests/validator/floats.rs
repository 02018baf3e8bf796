use crate::function;

#[test]
fn zeros_have_signs_in_each_format() {
    for ty in ["half", "bfloat", "float", "double"] {
        let case = || function(&format!("{ty} @_({ty} noundef %x)"));
        case().source(&format!("%r = fadd {ty} %x, 0.0; ret {ty} %r")).incorrect(&format!("ret {ty} %x"));
        case().source(&format!("%n = fneg {ty} %x; %r = fneg {ty} %n; ret {ty} %r")).correct(&format!("ret {ty} %x"));
    }
    function("half @_(half noundef %x)").source("%r = fadd half %x, -0.0; ret half %r").correct("ret half %x");
}

#[test]
fn fast_math_flags() {
    for flag in ["nnan", "ninf", "nsz"] {
        function("half @_(half noundef %x)")
            .only_drops(&format!("%r = fneg {flag} half %x; ret half %r"), "%r = fneg half %x; ret half %r");
    }
    function("half @_(half noundef %x)").source("%r = fadd nsz half %x, 0.0; ret half %r").correct("ret half %x");
    function("i1 @_(half %x)").source("%r = fcmp nnan ord half %x, 0.0; ret i1 %r").correct("ret i1 true");
    function("i1 @_(half %x)").source("%r = fcmp ninf ord half %x, 0.0; ret i1 %r").incorrect("ret i1 true");
}

#[test]
fn rewriting_flags_decide_nothing() {
    let case = || function("half @_(half noundef %x)");
    case()
        .source("%r = fdiv arcp half %x, 3.0; ret half %r")
        .correct_edit("arcp", "")
        .beyond_model("arcp", "%r = fmul arcp half %x, 0xH3555; ret half %r");
    case()
        .source("%r = fdiv half %x, 3.0; ret half %r")
        .beyond_model("no model of reassoc", "%r = fdiv arcp half %x, 3.0; ret half %r");
}

#[test]
fn arithmetic_chooses_its_nan() {
    function("half @_()")
        .source("%r = fdiv half 0.0, 0.0; ret half %r")
        .correct("ret half 0xH7E00")
        .correct("ret half 0xHFE00")
        .incorrect("ret half 0xH7C00");
    function("half @_(half noundef %x)")
        .source("%r = fneg half %x; ret half %r")
        .incorrect("%r = fsub half -0.0, %x; ret half %r");
}

#[test]
fn comparisons() {
    function("i1 @_(float %x, float %y)")
        .source("%c = fcmp olt float %x, %y; %r = xor i1 %c, true; ret i1 %r")
        .correct("%r = fcmp uge float %x, %y; ret i1 %r")
        .incorrect("%r = fcmp oge float %x, %y; ret i1 %r");
    function("i1 @_(double noundef %x)")
        .source("%r = call i1 @llvm.is.fpclass.f64(double %x, i32 96); ret i1 %r")
        .correct("%r = fcmp oeq double %x, 0.0; ret i1 %r")
        .incorrect("%r = fcmp ueq double %x, 0.0; ret i1 %r");
}

#[test]
fn conversions() {
    let round_trip = |ty: &str| format!("%f = sitofp {ty} %x to half; %r = fptosi half %f to {ty}; ret {ty} %r");
    function("i8 @_(i8 noundef %x)").source(&round_trip("i8")).correct("ret i8 %x");
    function("i14 @_(i14 noundef %x)").source(&round_trip("i14")).incorrect("ret i14 %x");
    function("i8 @_(half noundef %x)")
        .only_drops("%r = fptoui half %x to i8; ret i8 %r", "%r = call i8 @llvm.fptoui.sat.i8.f16(half %x); ret i8 %r");
    function("float @_(float noundef %x)")
        .source("%h = fptrunc float %x to half; %r = fpext half %h to float; ret float %r")
        .incorrect("ret float %x");
}

#[test]
fn intrinsics() {
    let case = || function("half @_(half noundef %x, half noundef %y)");
    case()
        .source("%r = call half @llvm.copysign.f16(half %x, half 1.0); ret half %r")
        .correct("%r = call half @llvm.fabs.f16(half %x); ret half %r")
        .incorrect("ret half %x");
    case()
        .source("%r = call half @llvm.minimum.f16(half %x, half %y); ret half %r")
        .correct_edit("%x, half %y", "%y, half %x")
        .incorrect_edit("minimum", "minnum");
    case()
        .source("%r = call half @llvm.round.f16(half 2.5); ret half %r")
        .correct("ret half 3.0")
        .incorrect_edit("round", "rint");
    case()
        .source("%r = call half @llvm.sqrt.f16(half 9.0); ret half %r")
        .correct("ret half 3.0")
        .incorrect("ret half -3.0");
    case().only_drops(
        "%r = call half @llvm.fmuladd.f16(half %x, half %x, half %y); ret half %r",
        "%r = call half @llvm.fma.f16(half %x, half %x, half %y); ret half %r",
    );
    case().source("%r = call half @llvm.sin.f16(half 0.0); ret half %r").beyond_model("transcendental", "ret half 0.0");
}

#[test]
fn a_nan_stays_one_when_its_payload_is_cut_off() {
    function("float @_(i1 noundef %c)")
        .source(
            "%s = select i1 %c, double undef, double 0x7FF0000000000001; %r = fptrunc double %s to float; ret float %r",
        )
        .correct("ret float 0x7FF8000000000000")
        .incorrect("ret float 0xFFF0000000000000");
}
