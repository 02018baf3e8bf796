target datalayout = "E-i64:64-n32:64"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
define i1 @f(i8 %a0, ptr noundef writeonly align 16 captures(address) dereferenceable(16) initializes((0, 4)) %a1, ptr noundef readnone captures(address) dereferenceable_or_null(16) %a2, i64 range(i64 137438953471, -9223372036854775808) %a3, i64 noundef %a4, i16 %a5) local_unnamed_addr #0 {
entry:
  store i32 1, ptr %a1, align 16
  %v1 = getelementptr inbounds i8, ptr %a1, i64 -4
  %v2 = icmp ult ptr %v1, %a2
  %v3 = or i64 %a3, 2
  %v6.v = select i1 %v2, i64 %v3, i64 %a4
  %v7 = add i16 %a5, -24145
  %v8 = sext i16 %v7 to i64
  %0 = or i64 %v6.v, %v8
  %1 = icmp ne i64 %0, 0
  ret i1 %1
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
; Written by gepard (731c5795)
