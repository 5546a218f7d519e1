; Which route each f16 conversion takes. Their values are judged in tests/judge/half.test.js.
; RUN: lowerkit %s --target dxil | FileCheck %s --check-prefixes=CHECK,DXIL
; RUN: lowerkit %s --target generic --accuracy upstream \
; RUN:   --expand f32-to-f16,f64-to-f16,f16-to-f32,f16-to-f64 | FileCheck %s --check-prefixes=CHECK,CALLS

; llc has them all for these two, and takes our software versions as well.
; RUN: lowerkit %s --target amdgcn | cmp - %s
; RUN: lowerkit %s --target nvptx | cmp - %s
; RUN: lowerkit %s --target amdgcn --expand f32-to-f16,f64-to-f16,f16-to-f32,f16-to-f64 \
; RUN:   | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj -o %t.o
; RUN: lowerkit %s --target nvptx --expand f32-to-f16,f64-to-f16,f16-to-f32,f16-to-f64 \
; RUN:   | llc -mtriple=nvptx64 -mcpu=sm_80 -o %t.ptx

; CHECK-LABEL: @narrow(
; DXIL-COUNT-12: {{^  %.+}} =
; DXIL-NEXT: %r = fptrunc float %{{.+}} to half
; CALLS-NEXT: [[BITS:%.+]] = call i16 @__gnu_f2h_ieee(float %x)
; CALLS-NEXT: %r = bitcast i16 [[BITS]] to half
define half @narrow(float %x) {
  %r = fptrunc float %x to half
  ret half %r
}

; CHECK-LABEL: @narrow_approximately(
; DXIL-NEXT: %r = fptrunc afn float %x to half
define half @narrow_approximately(float %x) {
  %r = fptrunc afn float %x to half
  ret half %r
}

; CHECK-LABEL: @narrow_double(
; DXIL-NEXT: @dx.op.splitDouble.f64
; CALLS-NEXT: %r = call half @__truncdfhf2(double %x)
define half @narrow_double(double %x) {
  %r = fptrunc double %x to half
  ret half %r
}

; CHECK-LABEL: @without_suffixes(
; DXIL: @dx.op.legacyF32ToF16(i32 130,
; DXIL: %r = call float @dx.op.legacyF16ToF32(i32 131,
; CALLS-NEXT: %bits = call i16 @__gnu_f2h_ieee(float %x)
; CALLS-NEXT: %r = call float @__gnu_h2f_ieee(i16 %bits)
define float @without_suffixes(float %x) {
  %bits = call i16 @llvm.convert.to.fp16(float %x)
  %r = call float @llvm.convert.from.fp16(i16 %bits)
  ret float %r
}

; CHECK-LABEL: @widen_bits(
; DXIL: [[FLOAT:%.+]] = call float @dx.op.legacyF16ToF32(i32 131,
; CALLS-NEXT: [[FLOAT:%.+]] = call float @__gnu_h2f_ieee(i16 %bits)
; CHECK-NEXT: %r = fpext float [[FLOAT]] to double
define double @widen_bits(i16 %bits) {
  %r = call double @llvm.convert.from.fp16.f64(i16 %bits)
  ret double %r
}

; CHECK-LABEL: @widen(
; DXIL-COUNT-2: fpext half %{{.+}} to float
; CALLS-COUNT-2: call float @__gnu_h2f_ieee(i16
define <2 x float> @widen(<2 x half> %x) {
  %r = fpext <2 x half> %x to <2 x float>
  ret <2 x float> %r
}

declare i16 @llvm.convert.to.fp16(float)
declare float @llvm.convert.from.fp16(i16)
declare double @llvm.convert.from.fp16.f64(i16)
