; A call to a math library becomes its operation, and the declaration goes with the last call.
; RUN: lowerkit %s --target amdgcn -o %t.ll
; RUN: FileCheck %s --implicit-check-not='@{{_Z|__}}' --implicit-check-not='@{{[a-z0-9]+f?\(.*}} #0' < %t.ll
; RUN: cat %t.ll | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -o %t.s
; RUN: lowerkit %t.ll --target amdgcn | diff - %t.ll
; RUN: lowerkit %s --target nvptx | llc -mtriple=nvptx64 -mcpu=sm_80 -o %t.ptx
; RUN: lowerkit %s --target amdgcn --keep library | diff - %s

; CHECK-LABEL: @four_spellings(
; CHECK-NEXT: %a = call nnan float @llvm.floor.f32(float %x)
; CHECK-NEXT: %b = call float @llvm.ceil.f32(float %a)
; CHECK-NEXT: %c = call float @llvm.sqrt.f32(float %b), !fpmath !0
; CHECK-NEXT: %d = call float @llvm.exp.f32(float %c)
define float @four_spellings(float %x) {
  %a = tail call nnan float @floorf(float noundef %x)
  %b = call float @_Z4ceilf(float %a)
  %c = call float @__nv_sqrtf(float %b), !fpmath !0
  %d = call float @__ocml_exp_f32(float %c)
  ret float %d
}

; CHECK-LABEL: @few_digits(
; CHECK-NEXT: %a = call afn float @llvm.sin.f32(float %x)
; CHECK-NEXT: %b = fdiv afn float 1.000000e+00, %a
; CHECK-NEXT: %c = call afn float @llvm.log.f32(float %b)
define float @few_digits(float %x) {
  %a = call float @_Z10native_sinf(float %x)
  %b = call float @_Z10half_recipf(float %a)
  %c = call float @__nv_fast_logf(float %b)
  ret float %c
}

; CHECK-LABEL: @half_sin_reduces(
; CHECK-NOT: @llvm.sin
; CHECK: ret float
define float @half_sin_reduces(float %x) {
  %a = call float @_Z8half_sinf(float %x)
  ret float %a
}

; The mangled name tells the sign.
; CHECK-LABEL: @integers(
; CHECK-NEXT: %a = call i32 @llvm.smin.i32(i32 %x, i32 %y)
; CHECK-NEXT: %b = call i32 @llvm.umax.i32(i32 %a, i32 %y)
; CHECK-NEXT: %c = call i32 @llvm.abs.i32(i32 %b, i1 false)
define i32 @integers(i32 %x, i32 %y) {
  %a = call i32 @_Z3minii(i32 %x, i32 %y)
  %b = call i32 @_Z3maxjj(i32 %a, i32 %y)
  %c = call i32 @_Z3absi(i32 %b)
  ret i32 %c
}

; One call feeds the next, and a phi names it ahead of its definition.
; CHECK-LABEL: @second_result(
; CHECK: phi float [ %x, %entry ], [ %b, %loop ]
; CHECK: [[PAIR:%.*]] = call { float, i32 } @llvm.frexp.f32.i32(float %last)
; CHECK-NEXT: %a = extractvalue { float, i32 } [[PAIR]], 0
; CHECK-NEXT: [[POWER:%.*]] = extractvalue { float, i32 } [[PAIR]], 1
; CHECK-NEXT: store i32 [[POWER]], ptr addrspace(1) %p, align 4
; CHECK-NEXT: @llvm.frexp.f32.i32(float %a)
define float @second_result(float %x, ptr addrspace(1) %p, i1 %again) {
entry:
  br label %loop
loop:
  %last = phi float [ %x, %entry ], [ %b, %loop ]
  %a = call float @_Z5frexpfPU3AS1i(float %last, ptr addrspace(1) %p)
  %b = call float @_Z5frexpfPU3AS1i(float %a, ptr addrspace(1) %p)
  br i1 %again, label %loop, label %done
done:
  ret float %a
}

; CHECK-LABEL: @two_results(
; CHECK-DAG: store double {{.*}}, ptr %sine, align 8
; CHECK-DAG: store double {{.*}}, ptr %cosine, align 8
define void @two_results(double %x, ptr %sine, ptr %cosine) {
  call void @sincos(double %x, ptr %sine, ptr %cosine) #0
  ret void
}

declare float @floorf(float) #0
declare float @_Z4ceilf(float)
declare float @__nv_sqrtf(float)
declare float @__ocml_exp_f32(float)
declare float @_Z10native_sinf(float)
declare float @_Z10half_recipf(float)
declare float @__nv_fast_logf(float)
declare float @_Z8half_sinf(float)
declare i32 @_Z3minii(i32, i32)
declare i32 @_Z3maxjj(i32, i32)
declare i32 @_Z3absi(i32)
declare float @_Z5frexpfPU3AS1i(float, ptr addrspace(1))
declare void @sincos(double, ptr, ptr) #0

attributes #0 = { nounwind }

!0 = !{float 2.5}
