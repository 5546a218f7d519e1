; Widening to any float type goes through f32. Narrowing from one that has no rule is an error.
; RUN: lowerkit %s --target generic --expand f16-to-f32 -o %t
; RUN: llvm-as %t -o %t.bc
; RUN: FileCheck %s < %t
; RUN: not lowerkit %s --target dxil --passes legalize 2>&1 | FileCheck %s --check-prefix=ERROR

; CHECK: %r = fpext float %{{.+}} to x86_fp80
define x86_fp80 @extended(half %x) {
  %r = fpext half %x to x86_fp80
  ret x86_fp80 %r
}

; CHECK: %r = fpext float %{{.+}} to fp128
define fp128 @quadruple(i16 %bits) {
  %r = call fp128 @llvm.convert.from.fp16.f128(i16 %bits)
  ret fp128 %r
}

; CHECK: %r = fptrunc float %{{.+}} to bfloat
define bfloat @brain(i16 %bits) {
  %r = call bfloat @llvm.convert.from.fp16.bf16(i16 %bits)
  ret bfloat %r
}

; ERROR: in function narrow: cannot lower fptrunc on fp128
define half @narrow(fp128 %x) {
  %r = fptrunc fp128 %x to half
  ret half %r
}

declare fp128 @llvm.convert.from.fp16.f128(i16)
declare bfloat @llvm.convert.from.fp16.bf16(i16)
