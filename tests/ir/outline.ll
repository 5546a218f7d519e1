; RUN: lowerkit %s --target amdgcn > %t
; RUN: FileCheck %s < %t
; RUN: llvm-as -disable-output %t
; RUN: lowerkit %s --target amdgcn --keep outline | FileCheck %s --check-prefix=INLINE
; RUN: lowerkit %s --target amdgcn --passes legalize | FileCheck %s --check-prefix=INLINE
; RUN: lowerkit %s --target dxil | FileCheck %s --check-prefix=INLINE

; INLINE-NOT: call {{.*}} @lowerkit.
; INLINE:     @lowerkit.sin.f32() {

; CHECK-LABEL: @once(
; CHECK-NOT:   @lowerkit.
define float @once(float %x) {
  %r = call float @llvm.tan.f32(float %x)
  ret float %r
}

; The module has the plain name already.
; CHECK-LABEL:   @lanes(
; CHECK-COUNT-4: call float @lowerkit.sin.f32.1(float
define <4 x float> @lanes(<4 x float> %x) {
  %r = call <4 x float> @llvm.sin.v4f32(<4 x float> %x)
  ret <4 x float> %r
}

; CHECK-LABEL: @later(
; CHECK-NEXT:  %r = call float @lowerkit.sin.f32.1(float %x)
; CHECK-NEXT:  ret float %r
define float @later(float %x) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}

; CHECK-LABEL:   @other_processor(
; CHECK-COUNT-4: call float @lowerkit.sin.f32.2(float
define <4 x float> @other_processor(<4 x float> %x) #0 {
  %r = call <4 x float> @llvm.sin.v4f32(<4 x float> %x)
  ret <4 x float> %r
}

; CHECK-LABEL:   @shared_exponent(
; CHECK-COUNT-8: call float @lowerkit.powi.f32(float %{{.*}}, i32 %n)
define <8 x float> @shared_exponent(<8 x float> %x, i32 %n) {
  %r = call <8 x float> @llvm.powi.v8f32.i32(<8 x float> %x, i32 %n)
  ret <8 x float> %r
}

; CHECK-LABEL: @short(
; CHECK-NOT:   @lowerkit.
define <64 x float> @short(<64 x float> %x) {
  %r = call <64 x float> @llvm.asin.v64f32(<64 x float> %x)
  ret <64 x float> %r
}

; CHECK-LABEL: @pixel_shader(
; CHECK-NOT:   @lowerkit.
define amdgpu_ps <4 x float> @pixel_shader(<4 x float> %x) {
  %r = call <4 x float> @llvm.sin.v4f32(<4 x float> %x)
  ret <4 x float> %r
}

; CHECK: define void @lowerkit.sin.f32() {
define void @lowerkit.sin.f32() {
  ret void
}

; CHECK: define internal float @lowerkit.sin.f32.1(float %x) nounwind willreturn memory(none) {
; CHECK: define internal float @lowerkit.sin.f32.2(float %x) {{.*}} "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" {
; CHECK: define internal float @lowerkit.powi.f32(float %x, i32 %y)

attributes #0 = { "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" }
