; An operand must be flushed, and a result may be, with the sign that the mode says.

define i1 @src1(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt1a(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}

; EXPECT: incorrect value
define i1 @tgt1b(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}

define float @src2() "denormal-fp-math"="preserve-sign" {
  %r = fmul float 0xB810000000000000, 0.25
  ret float %r
}

; EXPECT: correct
define float @tgt2a() "denormal-fp-math"="preserve-sign" {
  ret float -0.0
}

; EXPECT: correct
define float @tgt2b() "denormal-fp-math"="preserve-sign" {
  ret float 0xB7F0000000000000
}

; EXPECT: incorrect value
define float @tgt2c() "denormal-fp-math"="preserve-sign" {
  ret float 0.0
}

define half @src3(half noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul half %x, 1.0
  ret half %r
}

; EXPECT: unknown denormal-mode
define half @tgt3(half noundef %x) "denormal-fp-math"="preserve-sign" {
  ret half %x
}
