; `llvm.frexp` splits a float into a fraction in [0.5, 1) and a power of two.

; A normal number, a negative zero, and the least and the greatest of all.
define { <4 x double>, <4 x i32> } @src1() {
  %r = call { <4 x double>, <4 x i32> } @llvm.frexp.v4f64.v4i32(<4 x double> <double -24.0, double -0.0, double 0x0000000000000001, double 0x7FEFFFFFFFFFFFFF>)
  ret { <4 x double>, <4 x i32> } %r
}

; EXPECT: correct
define { <4 x double>, <4 x i32> } @tgt1() {
  ret { <4 x double>, <4 x i32> } { <4 x double> <double -0.75, double -0.0, double 0.5, double 0x3FEFFFFFFFFFFFFF>, <4 x i32> <i32 5, i32 0, i32 -1073, i32 1024> }
}

; The parts give back each finite number.
define half @src2(half noundef nofpclass(nan inf) %x) {
  %r = call { half, i32 } @llvm.frexp.f16.i32(half %x)
  %fraction = extractvalue { half, i32 } %r, 0
  %exponent = extractvalue { half, i32 } %r, 1
  %biased = add i32 %exponent, 127
  %bits = shl i32 %biased, 23
  %power = bitcast i32 %bits to float
  %wide = fpext half %fraction to float
  %product = fmul float %wide, %power
  %y = fptrunc float %product to half
  ret half %y
}

; EXPECT: correct
define half @tgt2(half noundef nofpclass(nan inf) %x) {
  ret half %x
}

; A fraction is its own fraction.
define { float, i32 } @src3(float %x) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %fraction = extractvalue { float, i32 } %r, 0
  %again = call { float, i32 } @llvm.frexp.f32.i32(float %fraction)
  ret { float, i32 } %again
}

; EXPECT: correct
define { float, i32 } @tgt3a(float %x) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %again = insertvalue { float, i32 } %r, i32 0, 1
  ret { float, i32 } %again
}

; EXPECT: incorrect value
define { float, i32 } @tgt3b(float %x) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  ret { float, i32 } %r
}

; The exponent of an infinity is any number, but not poison.
define { float, i32 } @src4() {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float 0xFFF0000000000000)
  ret { float, i32 } %r
}

; EXPECT: correct
define { float, i32 } @tgt4a() {
  ret { float, i32 } { float 0xFFF0000000000000, i32 7 }
}

; EXPECT: incorrect poison
define { float, i32 } @tgt4b() {
  ret { float, i32 } { float 0xFFF0000000000000, i32 poison }
}

; So the target may not count on one.
define { float, i32 } @src5() {
  ret { float, i32 } { float 0xFFF0000000000000, i32 0 }
}

; EXPECT: incorrect value
define { float, i32 } @tgt5() {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float 0xFFF0000000000000)
  ret { float, i32 } %r
}

; The exponent passes through other changes.
define i32 @src6(float %x, i32 %y) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %e = extractvalue { float, i32 } %r, 1
  %s = sub i32 %y, %e
  %t = sub i32 %y, %s
  ret i32 %t
}

; EXPECT: correct
define i32 @tgt6(float %x, i32 %y) {
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %t = extractvalue { float, i32 } %parts, 1
  ret i32 %t
}

; Nothing says what becomes of an exponent that does not fit.
define { float, i8 } @src7() {
  %r = call { float, i8 } @llvm.frexp.f32.i8(float 1.0)
  ret { float, i8 } %r
}

; EXPECT: unknown unknown-intrinsic
define { float, i8 } @tgt7() {
  ret { float, i8 } { float 0.5, i8 1 }
}

declare { <4 x double>, <4 x i32> } @llvm.frexp.v4f64.v4i32(<4 x double>)
declare { half, i32 } @llvm.frexp.f16.i32(half)
declare { float, i32 } @llvm.frexp.f32.i32(float)
declare { float, i8 } @llvm.frexp.f32.i8(float)
