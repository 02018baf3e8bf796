; The copy ends with the call, so nothing is captured.
; EXPECT @f: incorrect

target triple = "x86_64-unknown-linux-gnu"

@exported = global i64 0, align 8

define internal void @helper(ptr byval(i64) align 8 captures(provenance) %a0) {
  store ptr %a0, ptr %a0, align 8
  ret void
}

@own = internal thread_local global i64 0, align 8

define i32 @f(i8 %a0, ptr %a1) {
  call void @helper(ptr byval(i64) align 8 @own)
  store ptr @exported, ptr @exported, align 8
  ret i32 0
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

@exported = global i64 0, align 8

define internal void @helper(ptr byval(i64) align 8 captures(provenance) %a0) {
  store ptr %a0, ptr %a0, align 8
  ret void
}

@own = internal thread_local global i64 0, align 8

define i32 @f(i8 %a0, ptr %a1) {
  call void @helper(ptr byval(i64) align 8 @own)
  ret i32 0
}
