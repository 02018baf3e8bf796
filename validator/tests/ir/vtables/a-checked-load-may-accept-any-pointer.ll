; A checked load may accept any pointer.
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
  %x = call {ptr, i1} @llvm.type.checked.load(ptr %table, i32 0, metadata !"A")
  %ok = extractvalue {ptr, i1} %x, 1
  br i1 %ok, label %yes, label %no
no:
  ret i8 0
yes:
  %f = extractvalue {ptr, i1} %x, 0
  %r = call i8 %f()
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(ptr noundef %object) {
  ret i8 1
}

; EXPECT: incorrect
define i8 @tgt1b(ptr noundef %object) {
  ret i8 0
}

define i8 @src2(ptr noundef %object) {
  %table = load ptr, ptr %object
  %x = call {ptr, i1} @llvm.type.checked.load(ptr %table, i32 8, metadata !"A")
  %ok = extractvalue {ptr, i1} %x, 1
  br i1 %ok, label %yes, label %no
no:
  ret i8 0
yes:
  %f = extractvalue {ptr, i1} %x, 0
  %r = call i8 %f()
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(ptr noundef %object) {
  ret i8 2
}
