; Correct: an alias is "guaranteed to have the same address as the aliasee".

declare void @ext()
declare i32 @pers(...)
@T = dso_local constant ptr null
@Talias = internal alias ptr, ptr @T
define i32 @src() personality ptr @pers {
  invoke void @ext() to label %ok unwind label %lp
lp:
  %e = landingpad { ptr, i32 } catch ptr @Talias
  ret i32 1
ok:
  ret i32 0
}
; EXPECT: correct
define i32 @tgt() personality ptr @pers {
  invoke void @ext() to label %ok unwind label %lp
lp:
  %e = landingpad { ptr, i32 } catch ptr @T
  ret i32 1
ok:
  ret i32 0
}
