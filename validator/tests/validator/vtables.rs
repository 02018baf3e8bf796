use crate::{Case, function};

/// `@b` overrides the second slot only.
fn hierarchy() -> Case {
    function("i8 @_(ptr noundef %object)").with(
        "@a = constant [2 x ptr] [ptr @one, ptr @two], !type !0; @b = constant [2 x ptr] [ptr @one, ptr @three], !type !0, !type !1
         define i8 @one() { ret i8 1 }; define i8 @two() { ret i8 2 }; define i8 @three() { ret i8 3 }
         !0 = !{i64 0, !\"A\"}; !1 = !{i64 0, !\"B\"}",
    )
}

#[test]
fn an_assumed_type_limits_the_callees() {
    for test in ["type.test", "public.type.test"] {
        let call = |class: &str, slot: u32| {
            hierarchy().body(&format!(
                "%table = load ptr, ptr %object; %ok = call i1 @llvm.{test}(ptr %table, metadata !\"{class}\"); call void @llvm.assume(i1 %ok)
                 %slot = getelementptr ptr, ptr %table, i64 {slot}; %f = load ptr, ptr %slot; %r = call i8 %f(); ret i8 %r"
            ))
        };
        call("A", 0).correct_edit("%f()", "@one()");
        call("B", 1).correct("ret i8 3");
        call("A", 1).incorrect_edit("%f()", "@two()");
    }
}

#[test]
fn a_checked_load_may_accept_any_pointer() {
    let call = |offset: u32| {
        hierarchy().body(&format!(
            "%table = load ptr, ptr %object; %x = call {{ptr, i1}} @llvm.type.checked.load(ptr %table, i32 {offset}, metadata !\"A\")
             %ok = extractvalue {{ptr, i1}} %x, 1; br i1 %ok, label %yes, label %no; no: ret i8 0
             yes: %f = extractvalue {{ptr, i1}} %x, 0; %r = call i8 %f(); ret i8 %r"
        ))
    };
    call(0).correct("ret i8 1").incorrect("ret i8 0");
    call(8).incorrect("ret i8 2");
}

#[test]
fn a_public_type_may_have_other_members() {
    let test = |name: &str| {
        hierarchy().source(&format!(
            "%ok = call i1 @llvm.{name}(ptr %object, metadata !\"A\"); %r = zext i1 %ok to i8; ret i8 %r"
        ))
    };
    test("public.type.test").correct("ret i8 1");
    test("type.test").incorrect("ret i8 1");
}
