; The caller may have stored an int there.
; EXPECT @f: incorrect

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define void @f(ptr noundef align 4 dereferenceable(4) %p, i32 noundef %n) {
e:
  br label %h
h:
  %i = phi i32 [0, %e], [%j, %h]
  %v = load i32, ptr %p, !tbaa !94
  call void @tick(i32 %v)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %h, label %x
x:
  ret void
}
!90 = !{!"root"}
!91 = !{!"char", !90, i64 0}
!92 = !{!"int", !91, i64 0}
!93 = !{!"float", !91, i64 0}
!94 = !{!92, !92, i64 0}
!95 = !{!93, !93, i64 0}

; TARGET

declare void @tick(i32) nounwind willreturn nosync nofree nocallback memory(inaccessiblemem: readwrite)
define void @f(ptr noundef align 4 dereferenceable(4) %p, i32 noundef %n) {
e:
  %v = load i32, ptr %p, !tbaa !95
  br label %h
h:
  %i = phi i32 [0, %e], [%j, %h]
  call void @tick(i32 %v)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %h, label %x
x:
  ret void
}
!90 = !{!"root"}
!91 = !{!"char", !90, i64 0}
!92 = !{!"int", !91, i64 0}
!93 = !{!"float", !91, i64 0}
!94 = !{!92, !92, i64 0}
!95 = !{!93, !93, i64 0}
