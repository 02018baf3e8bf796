; Of a number, a transcendental function is known to within a few units in the last place.

define double @src1() {
  %r = call double @llvm.sin.f64(double 1.0)
  ret double %r
}

; EXPECT: correct
define double @tgt1a() {
  ret double 0x3FEAED548F090CEE
}

; EXPECT: correct
define double @tgt1b() {
  ret double 0x3FEAED548F090CEF
}

; EXPECT: incorrect value
define double @tgt1c() {
  ret double 0.84
}

define float @src2(float noundef %x) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}

; EXPECT: incorrect value
define float @tgt2(float noundef %x) {
  %r = call float @llvm.cos.f32(float %x)
  ret float %r
}

define float @src3(float noundef %x) {
  %r = call nnan float @llvm.pow.f32(float 2.0, float %x)
  ret float %r
}

; EXPECT: unknown transcendental
define float @tgt3(float noundef %x) {
  %r = call nnan float @llvm.exp2.f32(float %x)
  ret float %r
}

define float @src4() {
  %r = call float @llvm.ldexp.f32.i32(float 3.0, i32 -150)
  ret float %r
}

; EXPECT: correct
define float @tgt4() {
  ret float 0x36B0000000000000
}

define { float, float } @src5() {
  %r = call { float, float } @llvm.modf.f32(float -2.5)
  ret { float, float } %r
}

; EXPECT: correct
define { float, float } @tgt5() {
  ret { float, float } { float -0.5, float -2.0 }
}

define i32 @src6() {
  %a = call i32 @llvm.lround.i32.f32(float 2.5)
  %b = call i32 @llvm.lrint.i32.f32(float 2.5)
  %r = sub i32 %a, %b
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt6() {
  ret i32 1
}
