; The pad catches only @A; any other exception leaves the function, which is UB under the added nounwind.

declare void @h()
declare i32 @__gxx_personality_v0(...)
@A = external constant ptr

define i32 @src() personality ptr @__gxx_personality_v0 {
  invoke void @h() to label %ok unwind label %lp
ok:
  ret i32 0
lp:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret i32 1
}

; EXPECT: incorrect
define i32 @tgt() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @h() to label %ok unwind label %lp
ok:
  ret i32 0
lp:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret i32 1
}
