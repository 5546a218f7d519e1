; What is folded and what is not. Every fold that is made has a line here that names it.
; RUN: lowerkit %s --cpu gfx1030 | FileCheck %s --implicit-check-not=asm
; RUN: lowerkit %s --cpu gfx1030 --accuracy upstream \
; RUN:   | FileCheck %s --check-prefixes=CHECK,UPSTREAM --implicit-check-not=asm

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @two_uses(
define i32 @two_uses(i32 %a, i32 %b, i32 %c) {
  %x = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %c)
  %z = add i32 %x, %y
  ret i32 %z
}

; CHECK-LABEL: @mixed_signedness(
define i32 @mixed_signedness(i32 %a, i32 %b, i32 %c) {
  %x = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %y = call i32 @llvm.umin.i32(i32 %x, i32 %c)
  ret i32 %y
}

; CHECK-LABEL: @wide(
define double @wide(double %a, double %b, double %c) {
  %x = call double @llvm.minnum.f64(double %a, double %b)
  %y = call double @llvm.minnum.f64(double %x, double %c)
  ret double %y
}

; CHECK-LABEL: @keeps_nan(
define float @keeps_nan(float %a, float %b, float %c) {
  %x = call float @llvm.minimum.f32(float %a, float %b)
  %y = call float @llvm.minimum.f32(float %x, float %c)
  ret float %y
}

; The instruction would not skip a signalling NaN.
; CHECK-LABEL: @may_signal(
define float @may_signal(float %a, float %b, float %c) {
  %x = call float @llvm.minimumnum.f32(float %a, float %b)
  %y = call float @llvm.minimumnum.f32(float %x, float %c)
  ret float %y
}

; CHECK-LABEL: @cannot_signal(
; CHECK: asm
define float @cannot_signal(float %a, float %b, float %c) {
  %x = call nnan float @llvm.minimumnum.f32(float %a, float %b)
  %sum = fadd float %c, %c
  %y = call float @llvm.minimumnum.f32(float %x, float %sum)
  ret float %y
}

; CHECK-LABEL: @masked_operand(
; UPSTREAM: asm
define i32 @masked_operand(i32 %a, i32 %b, i32 %c) {
  %low = and i32 %a, 255
  %x = call i32 @llvm.smin.i32(i32 %low, i32 %b)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %c)
  ret i32 %y
}

; llc divides small numbers more cheaply.
; CHECK-LABEL: @bounded_dividend(
; UPSTREAM: asm
define i32 @bounded_dividend(i32 %a, i32 %b, i32 %c) {
  %x = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %y = call i32 @llvm.umin.i32(i32 %x, i32 99)
  %z = udiv i32 %y, %c
  ret i32 %z
}

; CHECK-LABEL: @negated_result(
; UPSTREAM: asm
define float @negated_result(float %a, float %b, float %c) {
  %x = call float @llvm.minnum.f32(float %a, float %b)
  %y = call float @llvm.minnum.f32(float %x, float %c)
  %z = fneg float %y
  ret float %z
}

; CHECK-LABEL: @result_feeds_max(
; UPSTREAM: asm
define float @result_feeds_max(float %a, float %b, float %c) {
  %x = call float @llvm.minnum.f32(float %a, float %b)
  %y = call float @llvm.minnum.f32(float %x, float %c)
  %z = call float @llvm.maxnum.f32(float %y, float %a)
  ret float %z
}

; CHECK-LABEL: @result_feeds_max3(
; CHECK: asm "v_min3
; CHECK: asm "v_max3
define float @result_feeds_max3(float %a, float %b, float %c) {
  %x = call float @llvm.minnum.f32(float %a, float %b)
  %y = call float @llvm.minnum.f32(float %x, float %c)
  %p = call float @llvm.maxnum.f32(float %y, float %a)
  %z = call float @llvm.maxnum.f32(float %p, float %b)
  ret float %z
}

; CHECK-LABEL: @clamp(
; UPSTREAM: asm
define float @clamp(float %a, float %b, float %c) {
  %low = call float @llvm.maxnum.f32(float %a, float 0.0)
  %x = call float @llvm.minnum.f32(float %low, float 1.0)
  %y = call float @llvm.minnum.f32(float %x, float %c)
  ret float %y
}

; CHECK-LABEL: @median(
; UPSTREAM: asm
define i32 @median(i32 %a, i32 %b, i32 %c, i32 %d) {
  %low = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %high = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  %middle = call i32 @llvm.smin.i32(i32 %high, i32 %c)
  %x = call i32 @llvm.smax.i32(i32 %low, i32 %middle)
  %y = call i32 @llvm.smax.i32(i32 %x, i32 %d)
  ret i32 %y
}

; CHECK-LABEL: @two_constants(
; UPSTREAM: asm
define i32 @two_constants(i32 %a, i32 %b, i32 %c) {
  %x = call i32 @llvm.smin.i32(i32 %a, i32 3)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 5)
  ret i32 %y
}

; CHECK-LABEL: @into_a_loop(
define i32 @into_a_loop(i32 %a, i32 %b, i32 %c) {
entry:
  %x = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  br label %loop
loop:
  %sum = phi i32 [ %c, %entry ], [ %next, %loop ]
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %sum)
  %next = add i32 %y, 1
  %again = icmp ult i32 %next, %a
  br i1 %again, label %loop, label %end
end:
  ret i32 %next
}

; CHECK-LABEL: @after_a_uniform_loop(
define i32 @after_a_uniform_loop(i32 inreg %a, i32 inreg %b, i32 inreg %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %a
  br i1 %again, label %loop, label %end
end:
  %count = mul i32 %i, %i
  %x = call i32 @llvm.smin.i32(i32 %count, i32 %b)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %c)
  ret i32 %y
}

; CHECK-LABEL: @after_a_divergent_loop(
; CHECK: asm
define i32 @after_a_divergent_loop(i32 %a, i32 inreg %b, i32 inreg %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %a
  br i1 %again, label %loop, label %end
end:
  %count = mul i32 %i, %i
  %x = call i32 @llvm.smin.i32(i32 %count, i32 %b)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 %c)
  ret i32 %y
}
