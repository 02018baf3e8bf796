; The replay of the target ends at its UB, before the call whose answers the source takes.
; EXPECT @f: incorrect
declare void @poll() memory(read)
declare void @refresh()
define void @f(ptr %flag, i32 %rounds) {
start:
  br label %top
top:
  %k = phi i32 [ 0, %start ], [ %k1, %next ]
  call void @poll()
  %state = load i32, ptr %flag, align 4
  %idle = icmp eq i32 %state, 3
  br i1 %idle, label %quiet, label %busy
quiet:
  br label %next
busy:
  call void @refresh()
  br label %next
next:
  %again = icmp ult i32 %k, %rounds
  %k1 = add i32 %k, 1
  br i1 %again, label %top, label %out
out:
  ret void
}

; TARGET

; Function Attrs: memory(read)
declare void @poll() #0

declare void @refresh()

define void @f(ptr %flag, i32 %rounds) {
start:
  %0 = load i32, ptr %flag, align 4
  %1 = icmp eq i32 %0, 3
  br i1 %1, label %start.split.us, label %start.split

start.split.us:
  br label %top.us

top.us:
  %k.us = phi i32 [ 0, %start.split.us ], [ %k1.us, %next.us ]
  call void @poll()
  br label %quiet.us

quiet.us:
  br label %next.us

next.us:
  %again.us = icmp ult i32 %k.us, %rounds
  %k1.us = add i32 %k.us, 1
  br i1 %again.us, label %top.us, label %out.split.us

out.split.us:
  br label %out

start.split:
  br label %top

top:
  %k = phi i32 [ 0, %start.split ], [ %k1, %next ]
  call void @poll()
  %state = load i32, ptr %flag, align 4
  %idle = icmp eq i32 %state, 3
  br i1 %idle, label %quiet, label %busy

quiet:
  br label %next

busy:
  call void @refresh()
  br label %next

next:
  %again = icmp ult i32 %k, %rounds
  %k1 = add i32 %k, 1
  br i1 %again, label %top, label %out.split, !llvm.loop !0

out.split:
  br label %out

out:
  ret void
}

attributes #0 = { memory(read) }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unswitch.partial.disable"}
