; A hoisted load is matched through an argument that may be undef.
; EXPECT @apart: correct
; EXPECT @overlapping: incorrect
; EXPECT @skipped: incorrect

define void @apart(ptr noalias %in, ptr %out, i32 noundef %n) {
entry:
  br label %trip
trip:
  %k = phi i32 [ 0, %entry ], [ %next, %trip ]
  %v = load i16, ptr %in
  %place = getelementptr inbounds i16, ptr %out, i32 %k
  %sum = add i16 %v, 3
  store i16 %sum, ptr %place
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %trip, label %done
done:
  ret void
}

define void @overlapping(ptr %in, ptr %out, i32 noundef %n) {
entry:
  br label %trip
trip:
  %k = phi i32 [ 0, %entry ], [ %next, %trip ]
  %v = load i16, ptr %in
  %place = getelementptr inbounds i16, ptr %out, i32 %k
  %sum = add i16 %v, 3
  store i16 %sum, ptr %place
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %trip, label %done
done:
  ret void
}

define void @skipped(ptr noalias %in, ptr %out, i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %trip, label %done
trip:
  %k = phi i32 [ 0, %entry ], [ %next, %trip ]
  %v = load i16, ptr %in
  %place = getelementptr inbounds i16, ptr %out, i32 %k
  %sum = add i16 %v, 3
  store i16 %sum, ptr %place
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %trip, label %done
done:
  ret void
}

; TARGET

define void @apart(ptr noalias %in, ptr %out, i32 noundef %n) {
entry:
  %v = load i16, ptr %in
  br label %trip
trip:
  %k = phi i32 [ 0, %entry ], [ %next, %trip ]
  %place = getelementptr inbounds i16, ptr %out, i32 %k
  %sum = add i16 %v, 3
  store i16 %sum, ptr %place
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %trip, label %done
done:
  ret void
}

define void @overlapping(ptr %in, ptr %out, i32 noundef %n) {
entry:
  %v = load i16, ptr %in
  br label %trip
trip:
  %k = phi i32 [ 0, %entry ], [ %next, %trip ]
  %place = getelementptr inbounds i16, ptr %out, i32 %k
  %sum = add i16 %v, 3
  store i16 %sum, ptr %place
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %trip, label %done
done:
  ret void
}

define void @skipped(ptr noalias %in, ptr %out, i32 noundef %n) {
entry:
  %v = load i16, ptr %in
  %any = icmp ne i32 %n, 0
  br i1 %any, label %trip, label %done
trip:
  %k = phi i32 [ 0, %entry ], [ %next, %trip ]
  %place = getelementptr inbounds i16, ptr %out, i32 %k
  %sum = add i16 %v, 3
  store i16 %sum, ptr %place
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %trip, label %done
done:
  ret void
}
