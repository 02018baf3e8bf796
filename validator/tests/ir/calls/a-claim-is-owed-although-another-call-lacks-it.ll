; Nothing says that the callee returns its argument.
; EXPECT @f: incorrect

target triple = "x86_64-unknown-linux-gnu"

declare i32 @__gxx_personality_v0(...)

declare i32 @g0(i32 signext, ptr byval(i64)) memory(none) nounwind willreturn

define i8 @f(ptr %a0, ptr %a1) personality ptr @__gxx_personality_v0 {
  %v5 = invoke i32 @g0(i32 signext 1, ptr byval(i64) align 8 %a0)
          to label %next3 unwind label %pad2

pad2:
  %e4 = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %e4

next3:
  %v10 = call i32 @g0(i32 signext %v5, ptr byval(i64) align 8 %a0)
  ret i8 0
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

declare i32 @__gxx_personality_v0(...)

declare i32 @g0(i32 signext, ptr byval(i64)) memory(none) nounwind willreturn

define i8 @f(ptr %a0, ptr %a1) personality ptr @__gxx_personality_v0 {
  %v5 = invoke i32 @g0(i32 signext returned 1, ptr byval(i64) align 8 %a0)
          to label %next3 unwind label %pad2

pad2:
  %e4 = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %e4

next3:
  %v10 = call i32 @g0(i32 signext %v5, ptr byval(i64) align 8 %a0)
  ret i8 0
}
