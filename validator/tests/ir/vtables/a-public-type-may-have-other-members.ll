; A public type may have other members.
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

; EXPECT: correct
define i8 @src1(ptr noundef %object) {
  %ok = call i1 @llvm.public.type.test(ptr %object, metadata !"A")
  %r = zext i1 %ok to i8
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %object) {
  ret i8 1
}

; EXPECT: correct
define i8 @src2(ptr noundef %object) {
  %ok = call i1 @llvm.type.test(ptr %object, metadata !"A")
  %r = zext i1 %ok to i8
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(ptr noundef %object) {
  ret i8 1
}
