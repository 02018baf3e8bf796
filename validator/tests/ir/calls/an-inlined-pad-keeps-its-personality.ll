; Incorrect: the landingpad's values "are set by the personality function", and inlining gives the pad another one.
; EXPECT @f: unknown other-personality

declare void @ext()
declare i32 @pers(...)
declare i32 @pers2(...)
@TA = external constant ptr
define internal i32 @inner() personality ptr @pers2 {
  invoke void @ext() to label %ok unwind label %lp
lp:
  %e = landingpad { ptr, i32 } catch ptr @TA
  %s = extractvalue { ptr, i32 } %e, 1
  ret i32 %s
ok:
  ret i32 -1
}
define i32 @f() personality ptr @pers {
  %r = call i32 @inner()
  ret i32 %r
}

; TARGET

declare void @ext()
declare i32 @pers(...)
@TA = external constant ptr
define i32 @f() personality ptr @pers {
  invoke void @ext() to label %ok unwind label %lp
lp:
  %e = landingpad { ptr, i32 } catch ptr @TA
  %s = extractvalue { ptr, i32 } %e, 1
  ret i32 %s
ok:
  ret i32 -1
}
