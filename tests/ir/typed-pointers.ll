; Where pointers are typed, new text is LLVM 3.7's, and value numbers stay consecutive.
; RUN: lowerkit %s | FileCheck %s --implicit-check-not=poison --implicit-check-not=splat \
; RUN:   --implicit-check-not=fneg --implicit-check-not='memory('
; RUN: lowerkit %s | llvm-as -o /dev/null
; RUN: lowerkit %s --target generic --expand copysign | FileCheck %s --check-prefix=WHOLE

target triple = "dxil-pc-shadermodel6.0-library"

; Its pointers come later, so this is first written in the wrong dialect.
; CHECK-LABEL: @early(
; CHECK: = insertelement <2 x float> undef, float
; WHOLE: and <2 x i32> %{{.*}}, <i32 2147483647, i32 2147483647>
define <2 x float> @early(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.copysign.v2f32(<2 x float> %a, <2 x float> %b)
  ret <2 x float> %r
}

; CHECK-LABEL: @numbers(
; CHECK:      %v3.i1 = fmul fast float %v0.i1, 3.000000e+00
; CHECK-NEXT: ; the second lane
; CHECK-NEXT: %3 = fcmp fast olt float %v3.i1, 0.000000e+00
; CHECK-NEXT: br i1 %3, label %4, label %6
; CHECK:      ; <label>:4 ; preds = %2
; CHECK-NEXT: %5 = call float @dx.op.unary.f32(i32 6, float %v3.i1) #0, !dx.precise !{i32 1} ; FAbs(value)
; CHECK:      ; <label>:6 ; preds = %4, %2
; CHECK-NEXT: %7 = phi float [ %5, %4 ], [ %v3.i1, %2 ]
; CHECK-NEXT: store float %7, float* %1, align 4
; CHECK:      attributes #0 = { nounwind readnone }
define void @numbers(<2 x float>, float* nocapture) {
  %3 = fmul fast <2 x float> %0, <float 2.000000e+00, float 3.000000e+00>
  %4 = extractelement <2 x float> %3, i32 1  ; the second lane
  %5 = fcmp fast olt float %4, 0.000000e+00
  br i1 %5, label %6, label %8

; <label>:6                                       ; preds = %2
  %7 = call float @llvm.fabs.f32(float %4)  ; FAbs(value)
  br label %8

; <label>:8                                       ; preds = %6, %2
  %9 = phi float [ %7, %6 ], [ %4, %2 ]
  store float %9, float* %1, align 4
  ret void
}

declare <2 x float> @llvm.copysign.v2f32(<2 x float>, <2 x float>)
declare float @llvm.fabs.f32(float)
