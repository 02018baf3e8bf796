; What mergefunc gives.
; EXPECT @a: correct
; EXPECT @u: correct
; EXPECT @w: unknown calling-convention

%A = type {i32,i32}
%B = type {i32,i32}

define internal i32 @a(%A %x) unnamed_addr {
  %p = extractvalue %A %x, 0
  %q = extractvalue %A %x, 1
  %r = sub i32 %p, %q
  ret i32 %r
}

define internal i32 @b(%B %x) unnamed_addr {
  %p = extractvalue %B %x, 0
  %q = extractvalue %B %x, 1
  %r = sub i32 %p, %q
  ret i32 %r
}

define i32 @u(i32 %v) {
  %x = insertvalue %A zeroinitializer, i32 %v, 0
  %r = call i32 @a(%A %x)
  ret i32 %r
}

define i32 @w(i32 %v) {
  %x = insertvalue %B zeroinitializer, i32 %v, 1
  %r = call i32 @b(%B %x)
  ret i32 %r
}

; TARGET

%A = type { i32, i32 }
%B = type { i32, i32 }

define internal i32 @a(%A %x) unnamed_addr {
  %p = extractvalue %A %x, 0
  %q = extractvalue %A %x, 1
  %r = sub i32 %p, %q
  ret i32 %r
}

define i32 @u(i32 %v) {
  %x = insertvalue %A zeroinitializer, i32 %v, 0
  %r = call i32 @a(%A %x)
  ret i32 %r
}

define i32 @w(i32 %v) {
  %x = insertvalue %B zeroinitializer, i32 %v, 1
  %r = call i32 @a(%B %x)
  ret i32 %r
}
