; Every instruction that all versions read.
declare i32 @personality(...)
declare i32 @printf(ptr, ...)
declare void @llvm.assume(i1)
declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

define <2 x i8> @values(i8 signext %a, float, <2 x i8> noundef %v, <vscale x 2 x i8> %s) {
  %sum = add nuw nsw i8 %a, 1
  udiv exact i8 %sum, 3
  %neg = fneg nnan ninf float %0
  %product = fmul fast float %neg, 2.0
  %less = fcmp nsz olt float %product, %0
  %equal = icmp eq <2 x i8> %v, <i8 1, i8 1>
  %wide = sext i8 %2 to i32
  %bits = bitcast <2 x i8> %v to half
  %either = select <2 x i1> %equal, <2 x i8> %v, <2 x i8> zeroinitializer
  %frozen = freeze <2 x i8> %either
  %lane = extractelement <2 x i8> %frozen, i32 %wide
  %put = insertelement <2 x i8> poison, i8 %lane, i64 0
  %mixed = shufflevector <2 x i8> %put, <2 x i8> %v, <2 x i32> <i32 3, i32 0>
  %spread = shufflevector <vscale x 2 x i8> %s, <vscale x 2 x i8> undef, <vscale x 4 x i32> zeroinitializer
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %a, i8 %sum)
  %bit = extractvalue { i8, i1 } %pair, 1, !note !1
  %nested = insertvalue [2 x { i8, i1 }] undef, i1 %bit, 1, 1
  ret <2 x i8> %mixed
}

define void @memory(ptr dereferenceable(8) %p, i32 %n, <2 x i64> %offsets) {
  %one = alloca i32
  %many = alloca { i8, i32 }, i32 %n, align 16, addrspace(5)
  call void @llvm.lifetime.start.p0(i64 4, ptr %one)
  %field = getelementptr inbounds { i8, [4 x i32] }, ptr %p, i64 1, i32 1, i32 %n, !note !1
  %each = getelementptr i8, ptr %p, <2 x i64> %offsets
  %x = load volatile i32, ptr %field, align 4, !range !0, !noundef !{}
  %y = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic volatile i32 %x, ptr %p release, align 4
  store i32 %y, ptr %one, !note !1
  %old = atomicrmw volatile umax ptr %p, i32 1 monotonic
  %tried = cmpxchg weak ptr %p, i32 %old, i32 2 acq_rel monotonic, align 8
  fence seq_cst
  %next = va_arg ptr %p, double
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "cold"() ]
  ret void
}

define i32 @control(i32 %x, ptr %f) personality ptr @personality {
entry:
  switch i32 %x, label %loop [ i32 0, label %exit  i32 1, label %exit ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %next = invoke i32 (ptr, ...) @printf(ptr nonnull %f, i32 %i) to label %again unwind label %pad
again:
  %done = tail call fastcc zeroext i1 %f(i32 %next) nounwind readnone
  br i1 %done, label %exit, label %loop, !llvm.loop !2
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
exit:
  %result = phi i32 [ 1, %entry ], [ 1, %entry ], [ %next, %again ]
  call void asm sideeffect "nop\0A", "r,~{memory}"(i32 %result)
  callbr void asm "", "!i"() to label %last [label %other]
last:
  ret i32 %result
other:
  unreachable
dead:
  %self = add i32 %self, 1
  br label %dead
}

define i32 @forward(ptr %p, ...) {
  %r = musttail call i32 (ptr, ...) @printf(ptr %p, ...)
  ret i32 %r
}

define float @strict(float %x) strictfp {
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %y
}

define void @funclets(ptr %f) personality ptr @personality {
  invoke void %f() to label %exit unwind label %clean
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void %f() [ "funclet"(token %catch) ]
  catchret from %catch to label %exit
exit:
  ret void
}

!0 = !{i32 0, i32 5, i32 7, i32 9}
!1 = !{}
!2 = distinct !{!2}
