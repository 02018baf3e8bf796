; The callee may return its argument, although nothing uses the result.
; EXPECT @f: incorrect

target triple = "x86_64-unknown-linux-gnu"

declare dereferenceable(8) ptr @g0(ptr readonly) memory(argmem: readwrite) nounwind willreturn

@outside = external global [4 x i32], align 8

define i32 @f(ptr %a0) {
  %v1 = call ptr @g0(ptr @outside)
  ret i32 2
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

declare dereferenceable(8) ptr @g0(ptr readonly) memory(argmem: readwrite) nounwind willreturn

@outside = external global [4 x i32], align 8

define i32 @f(ptr %a0) {
  %v1 = call ptr @g0(ptr captures(none) @outside)
  ret i32 2
}
