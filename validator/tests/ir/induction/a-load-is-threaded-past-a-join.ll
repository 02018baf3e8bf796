; Where the count was not zero, it need not be loaded again.

declare i32 @refill(ptr)
declare i1 @work(ptr)

define i32 @src(ptr noundef %s) {
entry:
  br label %head
head:
  %count = load i32, ptr %s
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %refill, label %check
refill:
  %status = call i32 @refill(ptr %s)
  %failed = icmp eq i32 %status, -1
  br i1 %failed, label %out, label %check
check:
  %again = load i32, ptr %s
  %still = icmp eq i32 %again, 0
  br i1 %still, label %out, label %work
work:
  %more = call i1 @work(ptr %s)
  br i1 %more, label %head, label %out
out:
  %result = phi i32 [-1, %refill], [1, %check], [0, %work]
  ret i32 %result
}

; EXPECT no-undef smt-to=300: correct
define i32 @tgt1(ptr noundef %s) {
entry:
  br label %head
head:
  %count = load i32, ptr %s
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %refill, label %work
refill:
  %status = call i32 @refill(ptr %s)
  %failed = icmp eq i32 %status, -1
  br i1 %failed, label %out, label %check
check:
  %again = load i32, ptr %s
  %still = icmp eq i32 %again, 0
  br i1 %still, label %out, label %work
work:
  %more = call i1 @work(ptr %s)
  br i1 %more, label %head, label %out
out:
  %result = phi i32 [-1, %refill], [1, %check], [0, %work]
  ret i32 %result
}

; EXPECT no-undef smt-to=300: incorrect
define i32 @tgt2(ptr noundef %s) {
entry:
  br label %head
head:
  %count = load i32, ptr %s
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %refill, label %work
refill:
  %status = call i32 @refill(ptr %s)
  %failed = icmp eq i32 %status, -1
  br i1 %failed, label %out, label %work
check:
  %again = load i32, ptr %s
  %still = icmp eq i32 %again, 0
  br i1 %still, label %out, label %work
work:
  %more = call i1 @work(ptr %s)
  br i1 %more, label %head, label %out
out:
  %result = phi i32 [-1, %refill], [1, %check], [0, %work]
  ret i32 %result
}
