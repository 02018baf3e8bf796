; RUN: opt -passes=simplifycfg -S < %s
; RUN: opt -passes='simplifycfg<switch-to-lookup;forward-switch-cond;switch-range-to-icmp>' -S < %s
; RUN: opt -passes=instcombine -S < %s
; RUN: opt -passes=correlated-propagation -S < %s
; RUN: opt -passes=sccp -S < %s
; Switches that become arithmetic, tables, selects or narrower switches.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i8 @linear(i8 %x) {
entry:
  switch i8 %x, label %default [ i8 0, label %case0 i8 1, label %case1 i8 2, label %case2 i8 3, label %case3 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

case3:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 10, %case0 ], [ 30, %case1 ], [ 50, %case2 ], [ 70, %case3 ], [ 0, %default ]
  ret i8 %r
}

define i8 @linear_downwards(i8 %x) {
entry:
  switch i8 %x, label %default [ i8 -2, label %case0 i8 -1, label %case1 i8 0, label %case2 i8 1, label %case3 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

case3:
  br label %join

default:
  unreachable

join:
  %r = phi i8 [ 9, %case0 ], [ 6, %case1 ], [ 3, %case2 ], [ 0, %case3 ]
  ret i8 %r
}

define i8 @table(i8 %x) {
entry:
  switch i8 %x, label %default [ i8 1, label %case0 i8 2, label %case1 i8 3, label %case2 i8 5, label %case3 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

case3:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 7, %case0 ], [ -3, %case1 ], [ 9, %case2 ], [ 1, %case3 ], [ 4, %default ]
  ret i8 %r
}

define i8 @two_results(i8 %x) {
entry:
  switch i8 %x, label %default [ i8 0, label %case0 i8 2, label %case1 i8 4, label %case2 i8 6, label %case3 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

case3:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 5, %case0 ], [ 5, %case1 ], [ 5, %case2 ], [ 5, %case3 ], [ 9, %default ]
  ret i8 %r
}

define i8 @sparse(i8 %x) {
entry:
  switch i8 %x, label %default [ i8 4, label %case0 i8 8, label %case1 i8 12, label %case2 i8 16, label %case3 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

case3:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 1, %case0 ], [ 7, %case1 ], [ 2, %case2 ], [ 9, %case3 ], [ 0, %default ]
  ret i8 %r
}

define i8 @powers(i8 %x) {
entry:
  switch i8 %x, label %default [ i8 1, label %case0 i8 2, label %case1 i8 4, label %case2 i8 8, label %case3 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

case3:
  br label %join

default:
  unreachable

join:
  %r = phi i8 [ 3, %case0 ], [ 1, %case1 ], [ 4, %case2 ], [ 2, %case3 ]
  ret i8 %r
}

define i8 @forwarded(i8 %x, i8 %y) {
entry:
  switch i8 %x, label %default [ i8 3, label %case0 i8 7, label %case1 i8 9, label %case2 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 3, %case0 ], [ 7, %case1 ], [ %y, %case2 ], [ 0, %default ]
  ret i8 %r
}

define i8 @of_sum(i8 %x) {
entry:
  %s = add nsw i8 %x, 5
  switch i8 %s, label %default [ i8 1, label %case0 i8 2, label %case1 ]

case0:
  br label %join

case1:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 4, %case0 ], [ 8, %case1 ], [ 0, %default ]
  ret i8 %r
}

define i8 @of_shift(i8 %x) {
entry:
  %s = shl nuw i8 %x, 2
  switch i8 %s, label %default [ i8 4, label %case0 i8 8, label %case1 ]

case0:
  br label %join

case1:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 4, %case0 ], [ 1, %case1 ], [ 0, %default ]
  ret i8 %r
}

define i8 @of_extension(i8 %x) {
entry:
  %s = sext i8 %x to i32
  switch i32 %s, label %default [ i32 1, label %case0 i32 -2, label %case1 i32 100, label %case2 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 4, %case0 ], [ 8, %case1 ], [ 3, %case2 ], [ 0, %default ]
  ret i8 %r
}

define i8 @of_mask(i8 %x) {
entry:
  %s = and i8 %x, 3
  switch i8 %s, label %default [ i8 0, label %case0 i8 1, label %case1 i8 2, label %case2 i8 7, label %case3 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

case3:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 4, %case0 ], [ 8, %case1 ], [ 3, %case2 ], [ 1, %case3 ], [ 6, %default ]
  ret i8 %r
}

define i8 @of_select(i8 %x) {
entry:
  %c = icmp ult i8 %x, 4
  %s = select i1 %c, i8 %x, i8 9
  switch i8 %s, label %default [ i8 1, label %case0 i8 2, label %case1 ]

case0:
  br label %join

case1:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 4, %case0 ], [ 8, %case1 ], [ 0, %default ]
  ret i8 %r
}

define i8 @of_minimum(i8 %x) {
entry:
  %s = call i8 @llvm.umin.i8(i8 %x, i8 3)
  switch i8 %s, label %default [ i8 0, label %case0 i8 1, label %case1 i8 3, label %case2 ]

case0:
  br label %join

case1:
  br label %join

case2:
  br label %join

default:
  br label %join

join:
  %r = phi i8 [ 4, %case0 ], [ 8, %case1 ], [ 2, %case2 ], [ 0, %default ]
  ret i8 %r
}

define i8 @chain_of_comparisons(i8 %x, i1 %c) {
entry:
  %a = icmp eq i8 %x, 3
  %b = icmp eq i8 %x, 9
  %ab = or i1 %a, %b
  %all = select i1 %ab, i1 true, i1 %c
  br i1 %all, label %yes, label %no

yes:
  call void @effect()
  ret i8 1

no:
  ret i8 0
}

declare void @effect()
declare i8 @llvm.umin.i8(i8, i8)
