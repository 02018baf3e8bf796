; A cleanup is entered like a pad that catches all.

declare void @f()
declare i32 @personality(...)

define void @src() personality ptr @personality {
  invoke void @f() to label %done unwind label %pad
pad:
  %e = landingpad {ptr, i32} cleanup
  br label %done
done:
  ret void
}

; EXPECT: correct
define void @tgt() personality ptr @personality {
  invoke void @f() to label %done unwind label %pad
pad:
  %e = landingpad {ptr, i32} catch ptr null
  br label %done
done:
  ret void
}
