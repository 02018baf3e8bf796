; An assumed type limits the callees.
; @b overrides the second slot only.

@a = constant [2 x ptr] [ptr @one, ptr @two], !type !0
@b = constant [2 x ptr] [ptr @one, ptr @three], !type !0, !type !1

define i8 @one() {
  ret i8 1
}

define i8 @two() {
  ret i8 2
}

define i8 @three() {
  ret i8 3
}

!0 = !{i64 0, !"A"}
!1 = !{i64 0, !"B"}

define i8 @src1(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.type.test(ptr %table, metadata !"A")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 0
  %f = load ptr, ptr %slot
  %r = call i8 %f()
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.type.test(ptr %table, metadata !"A")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 0
  %f = load ptr, ptr %slot
  %r = call i8 @one()
  ret i8 %r
}

define i8 @src2(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.type.test(ptr %table, metadata !"B")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 1
  %f = load ptr, ptr %slot
  %r = call i8 %f()
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt2(ptr noundef %object) {
  ret i8 3
}

define i8 @src3(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.type.test(ptr %table, metadata !"A")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 1
  %f = load ptr, ptr %slot
  %r = call i8 %f()
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt3(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.type.test(ptr %table, metadata !"A")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 1
  %f = load ptr, ptr %slot
  %r = call i8 @two()
  ret i8 %r
}

define i8 @src4(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.public.type.test(ptr %table, metadata !"A")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 0
  %f = load ptr, ptr %slot
  %r = call i8 %f()
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt4(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.public.type.test(ptr %table, metadata !"A")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 0
  %f = load ptr, ptr %slot
  %r = call i8 @one()
  ret i8 %r
}

define i8 @src5(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.public.type.test(ptr %table, metadata !"B")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 1
  %f = load ptr, ptr %slot
  %r = call i8 %f()
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt5(ptr noundef %object) {
  ret i8 3
}

define i8 @src6(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.public.type.test(ptr %table, metadata !"A")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 1
  %f = load ptr, ptr %slot
  %r = call i8 %f()
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt6(ptr noundef %object) {
  %table = load ptr, ptr %object
  %ok = call i1 @llvm.public.type.test(ptr %table, metadata !"A")
  call void @llvm.assume(i1 %ok)
  %slot = getelementptr ptr, ptr %table, i64 1
  %f = load ptr, ptr %slot
  %r = call i8 @two()
  ret i8 %r
}
