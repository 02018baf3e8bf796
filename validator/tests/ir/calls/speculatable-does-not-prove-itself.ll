; simplifycfg hoists the recursive call above the base case.
; EXPECT @f: unknown

define i32 @f(i32 %x) speculatable nounwind willreturn memory(none) {
entry:
  %n = freeze i32 %x
  %z = icmp eq i32 %n, 0
  %m = sub i32 %n, 1
  br i1 %z, label %done, label %rec
rec:
  %r = call i32 @f(i32 %m)
  br label %done
done:
  %v = phi i32 [ 1, %entry ], [ %r, %rec ]
  ret i32 %v
}

; TARGET

define i32 @f(i32 %x) speculatable nounwind willreturn memory(none) {
entry:
  %n = freeze i32 %x
  %z = icmp eq i32 %n, 0
  %m = sub i32 %n, 1
  %r = call i32 @f(i32 %m)
  %v = select i1 %z, i32 1, i32 %r
  ret i32 %v
}
