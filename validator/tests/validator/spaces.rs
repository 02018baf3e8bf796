use crate::{Case, function};

fn with_layout(layout: &str, header: &str) -> Case {
    function(header).with(&format!("target datalayout = \"{layout}\""))
}

#[test]
fn an_index_has_the_width_of_its_space() {
    let step = |space: u32, by: u64| {
        format!("%q = getelementptr i8, ptr addrspace({space}) %p, i64 {by}; ret ptr addrspace({space}) %q")
    };
    for (layout, narrow, wide) in [("p1:32:32", 1, 0), ("p:32:32-p1:64:64", 0, 1), ("p1:64:64:64:32", 1, 0)] {
        let header = |space: u32| format!("ptr addrspace({space}) @_(ptr addrspace({space}) noundef %p)");
        with_layout(layout, &header(narrow))
            .source(&step(narrow, (1 << 32) + 4))
            .correct(&step(narrow, 4))
            .incorrect(&step(narrow, 5));
        with_layout(layout, &header(wide)).source(&step(wide, (1 << 32) + 4)).incorrect(&step(wide, 4));
    }
}

#[test]
fn a_narrow_pointer_takes_fewer_bytes() {
    with_layout("p1:32:32", "i64 @_(ptr addrspace(1) noundef %p, ptr noundef %m)")
        .source("store i64 0, ptr %m; store ptr addrspace(1) %p, ptr %m; %r = load i64, ptr %m; ret i64 %r")
        .correct_edit("%r = load i64, ptr %m", "%r = ptrtoint ptr addrspace(1) %p to i64")
        .incorrect_edit("store i64 0, ptr %m;", "");
}

#[test]
fn spaces_may_alias() {
    with_layout("p1:32:32", "i8 @_(ptr noundef %p, ptr addrspace(1) noundef %q)")
        .source("store i8 1, ptr %p; store i8 2, ptr addrspace(1) %q; %r = load i8, ptr %p; ret i8 %r")
        .incorrect_edit("ret i8 %r", "ret i8 1");
}

#[test]
fn only_space_zero_has_no_object_at_null() {
    let case = |space: u32| {
        let ptr = format!("ptr addrspace({space})");
        function(&format!("i1 @_({ptr} noundef %p, ptr addrspace(1) %other)"))
            .source(&format!("store i8 0, {ptr} %p; %r = icmp eq {ptr} %p, null; ret i1 %r"))
    };
    case(0).correct_edit("ret i1 %r", "ret i1 false");
    case(1).incorrect_edit("ret i1 %r", "ret i1 false");
}

#[test]
fn a_cast_keeps_the_place_but_not_the_address() {
    let cast = "%q = addrspacecast ptr %p to ptr addrspace(1)";
    function("i8 @_(ptr noundef %p)")
        .source(&format!("{cast}; store i8 1, ptr addrspace(1) %q; %r = load i8, ptr %p; ret i8 %r"))
        .correct_edit("ret i8 %r", "ret i8 1")
        .incorrect_edit("ret i8 %r", "ret i8 2");
    function("ptr @_(ptr noundef %p)")
        .source(&format!("{cast}; %r = addrspacecast ptr addrspace(1) %q to ptr; ret ptr %r"))
        .correct("ret ptr %p");
    function("i64 @_(ptr noundef %p)")
        .source(&format!("{cast}; %r = ptrtoint ptr addrspace(1) %q to i64; ret i64 %r"))
        .beyond_model("another address space", "%r = ptrtoint ptr %p to i64; ret i64 %r");
}

#[test]
fn a_non_integral_pointer_may_not_become_a_number() {
    let by_number = "%a = ptrtoint ptr addrspace(1) %p to i64; %r = icmp eq i64 %a, 0; ret i1 %r";
    let case = |layout| {
        with_layout(layout, "i1 @_(ptr addrspace(1) noundef %p)")
            .source("%r = icmp eq ptr addrspace(1) %p, null; ret i1 %r")
    };
    case("e").correct(by_number);
    case("ni:1").beyond_model("non-integral", by_number);
}
