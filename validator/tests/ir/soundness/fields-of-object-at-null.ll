; Both addresses are inbounds of the one object at null, so the two stores may be merged.

define void @src(i16 %v) {
  store i16 %v, ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) null, i64 40), align 2
  store i16 %v, ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) null, i64 42), align 2
  ret void
}

; EXPECT: correct
define void @tgt(i16 %v) {
  %low = insertelement <2 x i16> poison, i16 %v, i32 0
  %both = insertelement <2 x i16> %low, i16 %v, i32 1
  store <2 x i16> %both, ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) null, i64 40), align 2
  ret void
}
