; The target may keep the source's scopes, but may not promise more or for longer.

declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @other()

define void @src(ptr %a, ptr %b, ptr %c, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %p = getelementptr i8, ptr %a, i64 %i
  %q = getelementptr i8, ptr %b, i64 %i
  %v = load i8, ptr %p, !alias.scope !2
  %w = mul i8 %v, 2
  store i8 %w, ptr %q, !noalias !2
  store i8 1, ptr %c
  call void @other(), !noalias !2
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The same promises.
; EXPECT no-undef smt-to=300: correct
define void @tgt_0(ptr %a, ptr %b, ptr %c, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %p = getelementptr i8, ptr %a, i64 %i
  %q = getelementptr i8, ptr %b, i64 %i
  %v = load i8, ptr %p, !alias.scope !2
  %w = shl i8 %v, 1
  store i8 %w, ptr %q, !noalias !2
  store i8 1, ptr %c
  call void @other(), !noalias !2
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; One more stranger.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define void @tgt_1(ptr %a, ptr %b, ptr %c, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %p = getelementptr i8, ptr %a, i64 %i
  %q = getelementptr i8, ptr %b, i64 %i
  %v = load i8, ptr %p, !alias.scope !2
  %w = mul i8 %v, 2
  store i8 %w, ptr %q, !noalias !2
  store i8 1, ptr %c, !noalias !2
  call void @other(), !noalias !2
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; One instance for all trips.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define void @tgt_2(ptr %a, ptr %b, ptr %c, i64 noundef %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr %a, i64 %i
  %q = getelementptr i8, ptr %b, i64 %i
  %v = load i8, ptr %p, !alias.scope !2
  %w = mul i8 %v, 2
  store i8 %w, ptr %q, !noalias !2
  store i8 1, ptr %c
  call void @other(), !noalias !2
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
