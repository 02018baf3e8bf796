; The new store back may race with another thread.
; EXPECT @f: incorrect

target triple = "x86_64-unknown-linux-gnu"

declare void @g0(ptr)

@shared = global ptr null, align 8

declare i32 @__gxx_personality_v0(...)

define i8 @f(ptr %a0) personality ptr @__gxx_personality_v0 {
  call void @g0(ptr writable @shared)
  invoke void @g0(ptr %a0)
          to label %next3 unwind label %pad2

pad2:
  %e4 = landingpad { ptr, i32 }
          catch ptr null
  ret i8 2

next3:
  ret i8 0
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

declare void @g0(ptr)

@shared = global ptr null, align 8

declare i32 @__gxx_personality_v0(...)

define i8 @f(ptr %a0) personality ptr @__gxx_personality_v0 {
  call void @g0(ptr writable dereferenceable_or_null(4) @shared)
  invoke void @g0(ptr %a0)
          to label %next3 unwind label %pad2

pad2:
  %e4 = landingpad { ptr, i32 }
          catch ptr null
  ret i8 2

next3:
  ret i8 0
}
