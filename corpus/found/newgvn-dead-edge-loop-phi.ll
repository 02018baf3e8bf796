; passes: newgvn
; expect: crash
; why: out of memory: more than 4096 MiB
; llvm: 22.1.8
; origin: seed 2026, case 804957, mutated from phis.ll, @into_comparison
; lines: 26
; format: 1

define <4 x i1> @into_comparison(<4 x i8> %a0, <4 x i1> %a1, i8 %a2) {
entry:
  br i1 false, label %bb1, label %bb2

bb1:
  br label %bb3

bb2:
  %v0 = or <4 x i8> splat (i8 -1), <i8 ptrtoint (ptr @g0.1 to i8), i8 ptrtoint (ptr @g0.1 to i8), i8 ptrtoint (ptr @g0.1 to i8), i8 ptrtoint (ptr @g0.1 to i8)>
  call void @use.v4i8(<4 x i8> %v0)
  br label %bb3

bb3:
  %v1 = phi <4 x i8> [ splat (i8 12), %bb1 ], [ %v0, %bb2 ]
  %v2 = icmp ugt <4 x i8> %v1, <i8 -1, i8 poison, i8 -1, i8 -1>
  %v3 = and i8 %a2, 3
  br label %bb4

bb4:
  %v4 = phi i8 [ %v3, %bb3 ], [ %v7, %bb4 ]
  %v5 = phi <4 x i1> [ splat (i1 false), %bb3 ], [ %v6, %bb4 ]
  %v6 = sub <4 x i1> %v2, %v5
  %v7 = add i8 %v4, -1
  %v8 = icmp ne i8 %v4, 0
  br i1 %v8, label %bb4, label %bb5

bb5:
  ret <4 x i1> %v6
}

declare void @use.v4i8(<4 x i8>)

@g0.1 = global <4 x i8> splat (i8 -5), align 8
