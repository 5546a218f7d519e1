; A double must reach half in one rounding. By way of float,
; 1 + 2^-11 + 2^-30 becomes 1 in place of 1.001.
target triple = "dxil-pc-shadermodel6.3-library"

define half @narrow(double %wide) {
  %narrow = fptrunc double %wide to half
  ret half %narrow
}

define double @widen(i16 %bits) {
  %wide = call double @llvm.convert.from.fp16.f64(i16 %bits)
  ret double %wide
}

declare double @llvm.convert.from.fp16.f64(i16)
