//! The folds that LLVM makes although its rules forbid them.

use crate::function;

/// The fold belongs to the class, and no fault that is planted beside it does. `%x` is an `i8` that the bodies leave
/// alone, and `END` is where they may do something else before they return.
#[track_caller]
fn known(class: &str, header: &str, source: &str, target: &str) {
    // The newest LLVM no longer makes these folds, so there they would be new bugs.
    let is_fixed = ["equal-pointers", "uninitialized-load-to-poison"].contains(&class);
    let header = header.replace("(", "(i8 noundef %x, ");
    let end = |body: &str, sum: &str| body.replace("END", &format!("%sum = {sum}; store i8 %sum, ptr @out"));
    let case = function(&header)
        .on(if is_fixed { 19 } else { 22 })
        .with("@out = global i8 0; @g = global i8 0")
        .source(&end(source, "add i8 %x, 1"))
        .is(&format!("known: {class}"), &end(target, "add i8 %x, 1"));
    if is_fixed {
        case.clone().on(22).incorrect(&end(target, "add i8 %x, 1"));
    }
    for fault in ["add nsw i8 %x, 1", "add i8 %x, 2", "udiv i8 1, %x"] {
        case.clone().incorrect(&end(target, fault));
    }
}

#[test]
fn inttoptr_round_trip() {
    let source = "%i = ptrtoint ptr %p to i64; %q = inttoptr i64 %i to ptr; END; ret ptr %q";
    known("inttoptr-round-trip", "ptr @_(ptr noundef %p)", source, "END; ret ptr %p");
    let beside =
        |passed: &str| format!("call void %p(ptr {passed}); %r = getelementptr i8, ptr %o, i8 %x; END; ret ptr %r");
    let source = format!("%i = ptrtoint ptr %o to i64; %q = inttoptr i64 %i to ptr; {}", beside("%q"));
    known("inttoptr-round-trip", "ptr @_(ptr noundef %p, ptr noundef %o)", &source, &beside("%o"));
    let get = "%f = call ptr %p() memory(read); %b = getelementptr i8, ptr %f, i64 4";
    let step = |base: &str| format!("%r = getelementptr inbounds i8, ptr {base}, i64 2; END; ret ptr %r");
    let source = format!("{get}; %i = ptrtoint ptr %b to i64; %q = inttoptr i64 %i to ptr; {}", step("%q"));
    known("inttoptr-round-trip", "ptr @_(ptr noundef %p)", &source, &format!("{get}; {}", step("%b")));
    let through_zero =
        "%a = getelementptr i8, ptr %q, i64 %n; %r = getelementptr inbounds i8, ptr %a, i64 1; END; ret ptr %r";
    let source = format!("%i = ptrtoint ptr %p to i64; %q = inttoptr i64 %i to ptr; {through_zero}");
    known("inttoptr-round-trip", "ptr @_(ptr noundef %p, i64 noundef %n)", &source, &through_zero.replace("%q", "%p"));
}

#[test]
fn pointer_equal_to_constant() {
    let source = "%c = icmp eq ptr %p, @g; %r = select i1 %c, ptr %p, ptr null; END; ret ptr %r";
    known("pointer-equal-to-constant", "ptr @_(ptr noundef %p)", source, &source.replace("%c, ptr %p", "%c, ptr @g"));
}

#[test]
fn equal_pointers() {
    let source = "%c = icmp eq ptr %p, %q; %r = select i1 %c, ptr %p, ptr %q; END; ret ptr %r";
    known("equal-pointers", "ptr @_(ptr noundef %p, ptr noundef %q)", source, "END; ret ptr %q");
}

#[test]
fn copy_as_integer() {
    let source = "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false); END; ret void";
    let target = "%v = load i16, ptr %q, align 1; store i16 %v, ptr %p, align 1; END; ret void";
    known("copy-as-integer", "void @_(ptr noundef %p, ptr noundef %q)", source, target);
    let [source, target] =
        [source, target].map(|it| it.replace("END; ret void", "%r = call i8 %f() memory(read); END; ret i8 %r"));
    known("copy-as-integer", "i8 @_(ptr noundef %p, ptr noundef %q, ptr noundef %f)", &source, &target);
}

#[test]
fn partly_poison_integer() {
    let source = "%w = load i16, ptr %p; %r = load i8, ptr %p; END; ret i8 %r";
    let target = "%w = load i16, ptr %p; %r = trunc i16 %w to i8; END; ret i8 %r";
    known("partly-poison-integer", "i8 @_(ptr noundef %p)", source, target);
    let source = "%w = load <2 x i16>, ptr %p; %r = load <2 x i8>, ptr %p; END; ret <2 x i8> %r";
    let target = "%w = load <2 x i16>, ptr %p; %l = extractelement <2 x i16> %w, i64 0
                  %r = bitcast i16 %l to <2 x i8>; END; ret <2 x i8> %r";
    known("partly-poison-integer", "<2 x i8> @_(ptr noundef %p)", source, target);
}

#[test]
fn store_of_undef_deleted() {
    known(
        "store-of-undef-deleted",
        "void @_(ptr noundef %p)",
        "store i8 undef, ptr %p; END; ret void",
        "END; ret void",
    );
}

#[test]
fn uninitialized_load_to_poison() {
    let source = "%a = alloca i8; br i1 %c, label %s, label %j; s: store i8 %v, ptr %a; br label %j
                  j: %r = load i8, ptr %a; END; ret i8 %r";
    known("uninitialized-load-to-poison", "i8 @_(i1 noundef %c, i8 %v)", source, "END; ret i8 %v");
}

#[test]
fn an_or_of_bytes_that_the_source_has_too_hides_no_poison() {
    function("i16 @_(ptr noundef %p, i8 noundef %x)")
        .source("%v = load i8, ptr %p; %a = add i8 %x, 1; %w = zext i8 %a to i16; %r = or i16 %w, 256; ret i16 %r")
        .incorrect_edit("add", "add nsw");
}
