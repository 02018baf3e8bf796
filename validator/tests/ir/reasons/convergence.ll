; Which threads take a path is not modelled.

declare void @barrier() convergent

define void @src(i8 noundef %x) convergent {
  %c = icmp ult i8 %x, 128
  %d = icmp ult i8 %x, 64
  br i1 %c, label %yes, label %no
yes:
  call void @barrier()
  ret void
no:
  ret void
}

; EXPECT: unknown convergence
define void @tgt(i8 noundef %x) convergent {
  %c = icmp ult i8 %x, 128
  %d = icmp ult i8 %x, 64
  br i1 %c, label %yes, label %no
yes:
  br i1 %d, label %low, label %high
low:
  call void @barrier()
  ret void
high:
  call void @barrier()
  ret void
no:
  ret void
}
