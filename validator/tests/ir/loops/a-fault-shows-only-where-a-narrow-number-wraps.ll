; The longest runs go past 2^16 trips.

define i32 @src1(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%next, %head]
  %sum = phi i32 [0, %entry], [%more, %head]
  %more = add i32 %sum, 3
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %head, label %out
out:
  ret i32 %more
}

; EXPECT smt-to=10000: incorrect
define i32 @tgt1(i32 noundef %n) {
  %trips = call i32 @llvm.umax.i32(i32 %n, i32 1)
  %short = trunc i32 %trips to i16
  %long = sext i16 %short to i32
  %sum = mul i32 %long, 3
  ret i32 %sum
}
