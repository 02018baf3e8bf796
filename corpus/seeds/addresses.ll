; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=instsimplify -S < %s
; RUN: opt -passes=early-cse -S < %s
; Address arithmetic: the flags of GEPs that are merged, compared, subtracted or selected.

define ptr @merged_1(ptr %p) {
  %gep = getelementptr inbounds i8, ptr %p, i64 4
  %gep2 = getelementptr inbounds i32, ptr %gep, i64 2
  ret ptr %gep2
}

define ptr @merged_2(i64 %n, i64 %o, ptr %p) {
  %gep = getelementptr inbounds i32, ptr %p, i64 %n
  %gep2 = getelementptr inbounds i32, ptr %gep, i64 %o
  ret ptr %gep2
}

define ptr @merged_3(ptr %p) {
  %gep = getelementptr i16, ptr %p, i64 3
  %gep2 = getelementptr inbounds i8, ptr %gep, i64 -6
  ret ptr %gep2
}

define ptr @merged_4(i64 %n, ptr %p) {
  %add = add nsw i64 %n, 1
  %gep = getelementptr inbounds i32, ptr %p, i64 %add
  ret ptr %gep
}

define ptr @merged_5(i32 %a, ptr %p) {
  %add = add nsw i32 %a, 2
  %sext = sext i32 %add to i64
  %gep = getelementptr inbounds i16, ptr %p, i64 %sext
  ret ptr %gep
}

define ptr @merged_6(i64 %n, ptr %p) {
  %gep = getelementptr nuw i8, ptr %p, i64 %n
  %gep2 = getelementptr nuw i8, ptr %gep, i64 8
  ret ptr %gep2
}

define ptr @merged_7(i64 %n, ptr %p) {
  %shl = shl nsw i64 %n, 2
  %gep = getelementptr inbounds i8, ptr %p, i64 %shl
  ret ptr %gep
}

define ptr @merged_8(i64 %n, ptr %p) {
  %ashr = ashr exact i64 %n, 2
  %gep = getelementptr inbounds i32, ptr %p, i64 %ashr
  ret ptr %gep
}

define ptr @merged_9(i64 %n, ptr %p) {
  %gep = getelementptr inbounds i8, ptr %p, i64 8
  %gep2 = getelementptr inbounds i8, ptr %gep, i64 %n
  ret ptr %gep2
}

define ptr @merged_10(ptr %p, i8 %x) {
  %gep = getelementptr nusw i16, ptr %p, i8 %x
  ret ptr %gep
}

define i1 @compared_1(i64 %n, i64 %o, ptr %p) {
  %gep = getelementptr inbounds i32, ptr %p, i64 %n
  %gep2 = getelementptr inbounds i32, ptr %p, i64 %o
  %cmp = icmp ult ptr %gep, %gep2
  ret i1 %cmp
}

define i1 @compared_2(i64 %n, ptr %p) {
  %gep = getelementptr inbounds i8, ptr %p, i64 %n
  %cmp = icmp eq ptr %gep, %p
  ret i1 %cmp
}

define i1 @compared_3(i64 %n, ptr %p) {
  %gep = getelementptr nuw i16, ptr %p, i64 %n
  %cmp = icmp ugt ptr %gep, %p
  ret i1 %cmp
}

define i1 @compared_4(i64 %n, ptr %p) {
  %gep = getelementptr inbounds i8, ptr %p, i64 %n
  %cmp = icmp eq ptr %gep, null
  ret i1 %cmp
}

define i1 @compared_5(ptr %p, ptr %q) {
  %gep = getelementptr inbounds i8, ptr %p, i64 4
  %gep2 = getelementptr inbounds i8, ptr %q, i64 4
  %cmp = icmp ult ptr %gep, %gep2
  ret i1 %cmp
}

define i1 @compared_6(i64 %n, ptr %p) {
  %gep = getelementptr i32, ptr %p, i64 %n
  %gep2 = getelementptr i8, ptr %p, i64 8
  %cmp = icmp ne ptr %gep, %gep2
  ret i1 %cmp
}

define i1 @compared_7(ptr %p, ptr %q) {
  %ptrtoint = ptrtoint ptr %p to i64
  %ptrtoint2 = ptrtoint ptr %q to i64
  %cmp = icmp eq i64 %ptrtoint, %ptrtoint2
  ret i1 %cmp
}

define i1 @compared_8(i1 %c, ptr %p) {
  %gep = getelementptr inbounds i8, ptr %p, i64 1
  %sel = select i1 %c, ptr %p, ptr %gep
  %cmp = icmp eq ptr %sel, %p
  ret i1 %cmp
}

define i64 @subtracted_1(i64 %n, ptr %p) {
  %gep = getelementptr inbounds i32, ptr %p, i64 %n
  %ptrtoint = ptrtoint ptr %gep to i64
  %ptrtoint2 = ptrtoint ptr %p to i64
  %sub = sub i64 %ptrtoint, %ptrtoint2
  ret i64 %sub
}

define i64 @subtracted_2(i64 %n, i64 %o, ptr %p) {
  %gep = getelementptr inbounds i16, ptr %p, i64 %n
  %ptrtoint = ptrtoint ptr %gep to i64
  %gep2 = getelementptr inbounds i16, ptr %p, i64 %o
  %ptrtoint2 = ptrtoint ptr %gep2 to i64
  %sub = sub nuw i64 %ptrtoint, %ptrtoint2
  ret i64 %sub
}

define i32 @subtracted_3(i64 %n, ptr %p) {
  %ptrtoint = ptrtoint ptr %p to i32
  %gep = getelementptr nuw i8, ptr %p, i64 %n
  %ptrtoint2 = ptrtoint ptr %gep to i32
  %sub = sub i32 %ptrtoint, %ptrtoint2
  ret i32 %sub
}

define i64 @subtracted_4(i64 %n) {
  %gep = getelementptr inbounds i16, ptr null, i64 %n
  %ptrtoint = ptrtoint ptr %gep to i64
  ret i64 %ptrtoint
}

define ptr @subtracted_5(ptr %p, ptr %q) {
  %ptrtoint = ptrtoint ptr %q to i64
  %ptrtoint2 = ptrtoint ptr %p to i64
  %sub = sub i64 %ptrtoint, %ptrtoint2
  %gep = getelementptr i8, ptr %p, i64 %sub
  ret ptr %gep
}

define ptr @selected_1(i1 %c, i64 %n, ptr %p) {
  %gep = getelementptr inbounds i32, ptr %p, i64 %n
  %sel = select i1 %c, ptr %gep, ptr %p
  ret ptr %sel
}

define ptr @selected_2(i1 %c, i64 %n, i64 %o, ptr %p) {
  %gep = getelementptr inbounds i8, ptr %p, i64 %n
  %gep2 = getelementptr i8, ptr %p, i64 %o
  %sel = select i1 %c, ptr %gep, ptr %gep2
  ret ptr %sel
}

define ptr @selected_3(i1 %c, ptr %p, ptr %q) {
  %sel = select i1 %c, ptr %p, ptr %q
  %gep = getelementptr inbounds i8, ptr %sel, i64 4
  ret ptr %gep
}

define ptr @selected_4(i1 %c, ptr %p) {
  %sel = select i1 %c, i64 1, i64 3
  %gep = getelementptr inbounds i32, ptr %p, i64 %sel
  ret ptr %gep
}

define ptr @selected_5(i64 %n, ptr %p) {
  %cmp = icmp eq i64 %n, 0
  %gep = getelementptr inbounds i8, ptr %p, i64 %n
  %sel = select i1 %cmp, ptr %p, ptr %gep
  ret ptr %sel
}

define ptr @masked_1(ptr %p) {
  %ptrmask = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  %ptrmask2 = call ptr @llvm.ptrmask.p0.i64(ptr %ptrmask, i64 -16)
  ret ptr %ptrmask2
}

define ptr @masked_2(ptr %p) {
  %ptrmask = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %gep = getelementptr inbounds i8, ptr %ptrmask, i64 3
  %ptrmask2 = call ptr @llvm.ptrmask.p0.i64(ptr %gep, i64 -4)
  ret ptr %ptrmask2
}

define i64 @masked_3(ptr %p) {
  %ptrmask = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %ptrtoint = ptrtoint ptr %ptrmask to i64
  %and = and i64 %ptrtoint, 7
  ret i64 %and
}

define i1 @masked_4(i64 %n, ptr %p) {
  %ptrmask = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 %n)
  %cmp = icmp eq ptr %ptrmask, null
  ret i1 %cmp
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
