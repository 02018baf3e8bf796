; The copy behind `byval` and an alloca that runs once are slots, and `initializes` is checked before the first cut point.

declare void @use(ptr, ptr, i64)
declare i64 @strlen(ptr captures(none)) nounwind willreturn memory(argmem: read)

define i32 @src(ptr byval(i32) align 4 %copy, ptr initializes((0, 4)) %out, ptr %text, i32 noundef %n) {
entry:
  store i32 1, ptr %out
  br label %start
start:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %v = load i32, ptr %copy
  %w = mul i32 %v, 2
  store i32 %w, ptr %copy
  %length = call i64 @strlen(ptr %text)
  call void @use(ptr %slot, ptr %copy, i64 %length)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %w
}

; Only arithmetic changes.
; EXPECT no-undef smt-to=300: correct
define i32 @tgt_0(ptr byval(i32) align 4 %copy, ptr initializes((0, 4)) %out, ptr %text, i32 noundef %n) {
entry:
  store i32 1, ptr %out
  br label %start
start:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %v = load i32, ptr %copy
  %w = shl i32 %v, 1
  store i32 %w, ptr %copy
  %length = call i64 @strlen(ptr %text)
  call void @use(ptr %slot, ptr %copy, i64 %length)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %w
}

; The copy is no longer written.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define i32 @tgt_1(ptr byval(i32) align 4 %copy, ptr initializes((0, 4)) %out, ptr %text, i32 noundef %n) {
entry:
  store i32 1, ptr %out
  br label %start
start:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %v = load i32, ptr %copy
  %w = mul i32 %v, 2
  %length = call i64 @strlen(ptr %text)
  call void @use(ptr %slot, ptr %copy, i64 %length)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %w
}

; More bytes than are written.
; EXPECT no-undef smt-to=300: incorrect | bounded | unknown
define i32 @tgt_2(ptr byval(i32) align 4 %copy, ptr initializes((0, 8)) %out, ptr %text, i32 noundef %n) {
entry:
  store i32 1, ptr %out
  br label %start
start:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %v = load i32, ptr %copy
  %w = mul i32 %v, 2
  store i32 %w, ptr %copy
  %length = call i64 @strlen(ptr %text)
  call void @use(ptr %slot, ptr %copy, i64 %length)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %w
}
