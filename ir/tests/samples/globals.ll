; Every kind of global, type and constant that all versions read.
source_filename = "a\5Cb\FF.c"
target datalayout = "e-m:e-p1:32:32:32:16-i64:64-f80:128-n8:16:32:64-S128-ni:7"
module asm ".globl x"

%outer = type { %"inner type", [2 x %3], ptr addrspace(1) }
%"inner type" = type <{ i8, <3 x i17> }>
%3 = type {}
%hidden = type opaque

$group = comdat any
$own = comdat largest

@0 = private unnamed_addr constant [4 x i8] c"a\22\00\\"
@"0" = internal global %outer { %"inner type" <{ i8 -1, <3 x i17> <i17 1, i17 undef, i17 poison> }>, [2 x %3] zeroinitializer, ptr addrspace(1) @far }
@far = addrspace(1) externally_initialized global i256 -123456789012345678901234567890123456789012345, align 32
@own = weak_odr hidden thread_local(initialexec) local_unnamed_addr global i8 u0xff, section "s", partition "p", comdat, !note !0
@signed = common dso_local global i8 0, no_sanitize_address #1
@hex = global [3 x i16] [i16 s0x0f, i16 s0x8000, i16 65537]
@outside = extern_weak global %hidden
@imported = external dllimport global i32
@halves = global [4 x half] [half 1.5, half 0xH7C01, half 0x3E70000000000000, half -0.0]
@floats = global [5 x float] [float 1.0e+10, float 0x7FF4000000000000, float 0x36A0000000000000, float 0xFFF0000000000000, float 0x3FB99999A0000000]
@doubles = global [3 x double] [double 0.1, double 4.9e-324, double +1.]
@wide = global { bfloat, x86_fp80, fp128, ppc_fp128 } { bfloat 2.0, x86_fp80 0xK4000E000000000000001, fp128 0xL00000000000000013FFF800000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@table = constant { [3 x ptr], [2 x ptr] } zeroinitializer
@sum = global i32 trunc (i64 sub nuw (i64 ptrtoint (ptr @0 to i64), i64 xor (i64 ptrtoint (ptr getelementptr inbounds (%outer, ptr @"0", i64 0, i32 1, i64 1) to i64), i64 1)) to i32)
@lane = global i32 extractelement (<2 x i32> shufflevector (<2 x i32> bitcast (i64 ptrtoint (ptr @0 to i64) to <2 x i32>), <2 x i32> poison, <2 x i32> <i32 1, i32 1>), i32 0)
@labels = global [2 x ptr] [ptr blockaddress(@jump, %1), ptr blockaddress(@jump, %"a b")]
@plain = alias i8, ptr @own
@offset = internal alias i8, getelementptr (i8, ptr @table, i64 8)
@near = alias i8, addrspacecast (ptr addrspace(1) @far to ptr)
@chosen = ifunc void (), ptr @resolver

declare !note !1 coldcc noalias ptr @allocate(i64 allocalign, i32 zeroext) allockind("alloc,zeroed") allocsize(0,1) inaccessiblememonly "alloc-family"="x"
declare cc10 void @effects(ptr nocapture readonly byval(%outer) align(8), ...) argmemonly writeonly uwtable(sync) vscale_range(1,2)

define linkonce_odr protected ptr @resolver() unnamed_addr #0 section "t" comdat($group) gc "shadow-stack" prefix i32 1 prologue i8 2 {
  ret ptr null
}

define void @jump(ptr %to) alignstack(8) align 4 {
  indirectbr ptr %to, [label %1, label %"a b"]
1:
  ret void
"a b":
  unreachable
}

attributes #0 = { noinline alignstack=16 "key"="value" "bare" }
attributes #1 = { "bss-section"="b" }

!named\20one = !{!0, !1}
!0 = distinct !{!0, null, !"text\00", !{i32 1}, ptr @far.1}
!1 = !{}
@far.1 = global i1 true
@equivalent = global [2 x ptr] [ptr dso_local_equivalent @jump, ptr no_cfi @jump]
