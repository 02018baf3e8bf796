use crate::function;
use gepard_validator::Fault;

#[test]
fn poison_is_per_lane() {
    function("<2 x i8> @_(<2 x i8> %v)")
        .source("%r = shl <2 x i8> %v, <i8 1, i8 8>; ret <2 x i8> %r")
        .correct("%r = shl <2 x i8> %v, splat (i8 1); ret <2 x i8> %r")
        .fails_by(Fault::Poison, "ret <2 x i8> poison");
    function("i8 @_(<2 x i8> %v)")
        .source("%r = extractelement <2 x i8> %v, i32 0; ret i8 %r")
        .incorrect("%w = bitcast <2 x i8> %v to i16; %r = trunc i16 %w to i8; ret i8 %r");
}

#[test]
fn lanes_and_shuffles() {
    function("i8 @_(<2 x i8> %v, i8 %x, i8 noundef %i)")
        .source("%w = insertelement <2 x i8> %v, i8 %x, i8 %i; %r = extractelement <2 x i8> %w, i8 %i; ret i8 %r")
        .correct("ret i8 %x")
        .incorrect_edit("%w, i8 %i", "%w, i8 0");
    function("<2 x i8> @_(<2 x i8> %v, <2 x i8> %w)")
        .source("%r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 3>; ret <2 x i8> %r")
        .correct("%r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %v, <2 x i8> %w; ret <2 x i8> %r")
        .incorrect_edit("i32 3", "i32 2");
}

#[test]
fn bitcasts_follow_the_byte_order() {
    for (order, low, high) in [("e", 0, 1), ("E", 1, 0)] {
        let lane = |lane: u32| {
            format!("%v = bitcast i16 %x to <2 x i8>; %r = extractelement <2 x i8> %v, i32 {lane}; ret i8 %r")
        };
        function("i8 @_(i16 %x)")
            .with(&format!("target datalayout = \"{order}\""))
            .source("%r = trunc i16 %x to i8; ret i8 %r")
            .correct(&lane(low))
            .incorrect(&lane(high));
    }
}

#[test]
fn reductions() {
    function("i8 @_(<2 x i8> %v)")
        .source("%a = extractelement <2 x i8> %v, i32 0; %b = extractelement <2 x i8> %v, i32 1; %r = add i8 %a, %b; ret i8 %r")
        .correct("%r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %v); ret i8 %r")
        .incorrect("%r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %v); ret i8 %r");
    function("i1 @_(<4 x i1> %v)")
        .source("%r = call i1 @llvm.vector.reduce.and.v4i1(<4 x i1> %v); ret i1 %r")
        .correct("%b = bitcast <4 x i1> %v to i4; %r = icmp eq i4 %b, -1; ret i1 %r")
        .incorrect_edit("and", "umax");
}

#[test]
fn intrinsics_that_rearrange_lanes() {
    let shuffle = |[a, b, c, d]: [u32; 4]| {
        format!(
            "%r = shufflevector <2 x i8> %v, <2 x i8> %w, <4 x i32> <i32 {a}, i32 {b}, i32 {c}, i32 {d}>; ret <4 x i8> %r"
        )
    };
    let pair = || function("<4 x i8> @_(<2 x i8> %v, <2 x i8> %w)");
    pair()
        .source("%r = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %v, <2 x i8> %w); ret <4 x i8> %r")
        .correct(&shuffle([0, 2, 1, 3]))
        .incorrect(&shuffle([0, 1, 2, 3]));
    pair()
        .source(
            "%a = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> poison, <2 x i8> %v, i64 2)
             %r = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> %a, <2 x i8> %w, i64 0); ret <4 x i8> %r",
        )
        .correct(&shuffle([2, 3, 0, 1]))
        .incorrect(&shuffle([0, 1, 2, 3]));
    function("<2 x i8> @_(<4 x i8> %v)")
        .source("%r = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> <i32 2, i32 3>; ret <2 x i8> %r")
        .correct("%r = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 2); ret <2 x i8> %r")
        .incorrect("%r = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 0); ret <2 x i8> %r");
    function("<2 x i1> @_()")
        .source("%r = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i8(i8 254, i8 255); ret <2 x i1> %r")
        .correct("ret <2 x i1> <i1 true, i1 false>")
        .incorrect_edit("254", "255");
}

#[test]
fn masked_lanes_are_not_accessed() {
    let load = |align: &str| {
        format!(
            "%r = call <2 x i16> @llvm.masked.load.v2i16.p0({align}, <2 x i1> <i1 false, i1 true>, <2 x i16> %v); ret <2 x i16> %r"
        )
    };
    for (version, pointer, stricter) in
        [(19, "ptr %p, i32 2", "ptr %p, i32 4"), (22, "ptr align 2 %p", "ptr align 4 %p")]
    {
        function("<2 x i16> @_(ptr noundef %p, <2 x i16> %v)")
            .on(version)
            .source(&load(pointer))
            .correct("%q = getelementptr i16, ptr %p, i64 1; %x = load i16, ptr %q; %r = insertelement <2 x i16> %v, i16 %x, i32 1; ret <2 x i16> %r")
            .incorrect_edit("i1 false", "i1 true")
            .incorrect(&load(stricter));
    }
    function("void @_(ptr noundef %p, <2 x i8> %v, i1 noundef %c)")
        .source("br i1 %c, label %a, label %b; a: %x = extractelement <2 x i8> %v, i32 0; store i8 %x, ptr %p; br label %b; b: ret void")
        .correct(
            "%m = insertelement <2 x i1> zeroinitializer, i1 %c, i32 0
             call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> %m); ret void",
        )
        .incorrect("call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> <i1 true, i1 false>); ret void");
}

#[test]
fn gathers_and_scatters_go_in_lane_order() {
    let lanes = "%p = extractelement <2 x ptr> %v, i32 0; %q = extractelement <2 x ptr> %v, i32 1";
    function("void @_(<2 x ptr> noundef %v)")
        .source("call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 1, i8 2>, <2 x ptr> %v, <2 x i1> splat (i1 true)); ret void")
        .correct(&format!("{lanes}; store i8 1, ptr %p; store i8 2, ptr %q; ret void"))
        .incorrect(&format!("{lanes}; store i8 2, ptr %q; store i8 1, ptr %p; ret void"));
    function("i8 @_(<2 x ptr> noundef %v)")
        .source(
            "%g = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %v, <2 x i1> <i1 false, i1 true>, <2 x i8> poison)
             %r = extractelement <2 x i8> %g, i32 1; ret i8 %r",
        )
        .correct(&format!("{lanes}; %r = load i8, ptr %q; ret i8 %r"))
        .incorrect(&format!("{lanes}; %r = load i8, ptr %p; ret i8 %r"));
}
