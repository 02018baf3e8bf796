; Incorrect: the personality function sets the landingpad's values and decides what is caught; the target uses another.
; EXPECT @h: unknown helper-differs
; EXPECT @f: correct

define internal i32 @h() personality ptr @pers {
  invoke void @ext() to label %k unwind label %l
k:
  ret i32 0
l:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret i32 1
}
define i32 @f() {
  %r = call i32 @h()
  ret i32 %r
}
declare void @ext()
declare i32 @pers(...)
@A = external constant ptr

; TARGET

define internal i32 @h() personality ptr @pers2 {
  invoke void @ext() to label %k unwind label %l
k:
  ret i32 0
l:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret i32 1
}
define i32 @f() {
  %r = call i32 @h()
  ret i32 %r
}
declare void @ext()
declare i32 @pers2(...)
@A = external constant ptr
