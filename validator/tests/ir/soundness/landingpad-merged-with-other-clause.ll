; The second invoke caught @B and now catches only @A.

declare void @h()
declare void @h2()
declare i32 @__gxx_personality_v0(...)
@A = external constant ptr
@B = external constant ptr

define i32 @src() personality ptr @__gxx_personality_v0 {
  invoke void @h() to label %n unwind label %a
n:
  invoke void @h2() to label %ok unwind label %b
ok:
  ret i32 0
a:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret i32 1
b:
  %f = landingpad { ptr, i32 } catch ptr @B
  ret i32 1
}

; EXPECT: incorrect
define i32 @tgt() personality ptr @__gxx_personality_v0 {
  invoke void @h() to label %n unwind label %a
n:
  invoke void @h2() to label %ok unwind label %a
ok:
  ret i32 0
a:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret i32 1
}
