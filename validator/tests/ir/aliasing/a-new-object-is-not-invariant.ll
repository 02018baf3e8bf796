; The callee wrote the object after it made it.
; EXPECT @f: incorrect

declare i32 @__gxx_personality_v0(...)
declare fastcc noalias ptr @g0(ptr)

define fastcc i32 @f(ptr %a0) personality ptr @__gxx_personality_v0 {
  %v5 = invoke fastcc ptr @g0(ptr %a0)
  to label %next3 unwind label %pad2
pad2:
  %e4 = landingpad { ptr, i32 }
  catch ptr null
  ret i32 0
next3:
  %v7 = load i32, ptr %v5, align 1
  ret i32 %v7
}

; TARGET

declare i32 @__gxx_personality_v0(...)
declare fastcc noalias ptr @g0(ptr)

define fastcc i32 @f(ptr %a0) personality ptr @__gxx_personality_v0 {
  %v5 = invoke fastcc ptr @g0(ptr %a0)
  to label %next3 unwind label %pad2
pad2:
  %e4 = landingpad { ptr, i32 }
  catch ptr null
  ret i32 0
next3:
  %v7 = load i32, ptr %v5, align 1, !invariant.load !0
  ret i32 %v7
}

!0 = !{}
