; Incorrect: on inlining "the clauses from the calling function are appended to the list of clauses"; here the handler gets a cleanup's selector.
; EXPECT @f: incorrect

declare void @ext()
declare i32 @pers(...)
@g = global i32 0
@TA = external constant ptr
define internal void @inner() personality ptr @pers {
  invoke void @ext() to label %ok unwind label %lp
lp:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @g
  resume { ptr, i32 } %e
ok:
  ret void
}
define i32 @f() personality ptr @pers {
  invoke void @inner() to label %ok unwind label %lp
lp:
  %e = landingpad { ptr, i32 } catch ptr @TA catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  ret i32 %s
ok:
  ret i32 -1
}

; TARGET

declare void @ext()
declare i32 @pers(...)
@g = global i32 0
define i32 @f() personality ptr @pers {
  invoke void @ext() to label %ok unwind label %lp
lp:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @g
  %s = extractvalue { ptr, i32 } %e, 1
  ret i32 %s
ok:
  ret i32 -1
}
