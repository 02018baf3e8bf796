; passes: default<O2>
target datalayout = "E-i64:64-n32:64"

define i1 @f(i8 %a0, ptr noundef align 16 dereferenceable(16) %a1, ptr noundef dereferenceable_or_null(16) %a2, i64 range(i64 137438953471, -9223372036854775808) %a3, i64 noundef %a4, i16 %a5) {
entry:
  store i8 %a0, ptr %a1, align 1
  store i32 1, ptr %a1, align 4
  %v0 = getelementptr nuw [2 x [1 x i64]], ptr %a1, i128 0, i128 1, i128 0
  store i32 poison, ptr %v0, align 4
  %v1 = getelementptr inbounds i32, ptr %a1, i64 -1
  %v2 = icmp ult ptr %v1, %a2
  %v3 = or i64 %a3, 2
  %v4 = getelementptr inbounds nuw i16, ptr %a2, i64 %v3
  %v5 = getelementptr inbounds nuw i16, ptr %a2, i64 %a4
  %v6 = select i1 %v2, ptr %v4, ptr %v5
  %v7 = add i16 %a5, -24145
  %v8 = sext i16 %v7 to i64
  %v9 = getelementptr nusw nuw i64, ptr %v6, i64 %v8
  %v10 = icmp ugt ptr %v9, %a2
  ret i1 %v10
}
; Written by gepard (68e261a1)
