; @g may throw a pointer to the slot that it was given, and the pad then writes the slot.

declare i32 @pers(...)
declare void @g(ptr)

define i8 @src() personality ptr @pers {
  %a = alloca i8
  invoke void @g(ptr %a) to label %ok unwind label %lp
ok:
  ret i8 0
lp:
  %e = landingpad { ptr, i32 } catch ptr null
  %p = extractvalue { ptr, i32 } %e, 0
  store i8 1, ptr %a
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 %v
}

; EXPECT: incorrect
define i8 @tgt() personality ptr @pers {
  %a = alloca i8
  invoke void @g(ptr %a) to label %ok unwind label %lp
ok:
  ret i8 0
lp:
  %e = landingpad { ptr, i32 } catch ptr null
  %p = extractvalue { ptr, i32 } %e, 0
  store i8 1, ptr %a
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 1
}
