; passes: slsr
; expect: miscompile
; why: The source returns object1 and the target poison. The runs first part at %v2, which is object1 in the source and poison in the target.
; llvm: 23.1.3
; lines: 7
; format: 1

define ptr @f(i64 %x, ptr %p) {
entry:
  %v0 = getelementptr i16, ptr %p, i64 %x
  %v1 = add i64 %x, 1
  %v2 = getelementptr inbounds i16, ptr %p, i64 %v1
  ret ptr %v2
}
