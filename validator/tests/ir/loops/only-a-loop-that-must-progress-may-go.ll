; Only a loop that must progress may go.

; EXPECT smt-to=900: correct
define void @src1(i1 noundef %c) mustprogress {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT smt-to=900: correct
define void @tgt1(i1 noundef %c) mustprogress {
  ret void
}

; EXPECT smt-to=900: correct
define void @src2(i1 noundef %c) {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}

; EXPECT smt-to=900: incorrect
define void @tgt2(i1 noundef %c) {
  ret void
}
