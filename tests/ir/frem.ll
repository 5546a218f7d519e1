; The shape of frem's sequences on dxil. Their values are judged in tests/judge/frem.test.js.
; RUN: lowerkit %s --target dxil -o %t
; RUN: llvm-as %t -o %t.bc
; RUN: FileCheck %s --implicit-check-not='= frem' --implicit-check-not=i64 < %t

; No divide or float compare is left to be sloppy or to flush.
; CHECK-LABEL: @precise(
; CHECK-NOT: {{fdiv|fcmp|fmul}}
; CHECK: urem i32
; CHECK-NOT: {{fdiv|fcmp|fmul}}
; CHECK: select i1 {{.*}}, i32 2143289344
; CHECK: ret float
define float @precise(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}

; CHECK-LABEL: @no_nan(
; CHECK-NOT: 2143289344
; CHECK: ret float
define float @no_nan(float %a, float %b) {
  %r = frem nnan float %a, %b
  ret float %r
}

; CHECK-LABEL: @halves_need_no_loop(
; CHECK-NOT: {{br |i16}}
; CHECK: ret half
define half @halves_need_no_loop(half %a, half %b) {
  %r = frem half %a, %b
  ret half %r
}

; The flags are not handed on: the quotient may overflow, and the clamp relies on seeing that.
; CHECK-LABEL: @fast(
; CHECK-NEXT: [[X:%.+]] = call float @dx.op.unary.f32(i32 6, float %a)
; CHECK-NEXT: [[Y:%.+]] = call float @dx.op.unary.f32(i32 6, float %b)
; CHECK-NEXT: [[Q:%.+]] = fdiv float [[X]], [[Y]]
; CHECK-NEXT: [[LIFTED:%.+]] = fmul float [[Q]], 0x3FF0000080000000
; CHECK-NEXT: [[WHOLE:%.+]] = call float @dx.op.unary.f32(i32 27, float [[LIFTED]])
; CHECK-NEXT: [[TAKEN:%.+]] = fmul float [[WHOLE]], [[Y]]
; CHECK-NEXT: fsub float [[X]], [[TAKEN]]
; CHECK-NEXT: call float @dx.op.binary.f32(i32 35,
; CHECK-NEXT: call float @dx.op.binary.f32(i32 36,
; CHECK-NEXT: fcmp olt float %a,
; CHECK-NEXT: fsub float -0.0
; CHECK-NEXT: %r = select
define float @fast(float %a, float %b) {
  %r = frem fast float %a, %b
  ret float %r
}

; CHECK-LABEL: @fast_by_one(
; CHECK-NEXT: [[WHOLE:%.+]] = call float @dx.op.unary.f32(i32 29, float %a)
; CHECK-NEXT: %r = fsub float %a, [[WHOLE]]
define float @fast_by_one(float %a) {
  %r = frem fast float %a, 1.0
  ret float %r
}

; CHECK-LABEL: @by_power_of_two(
; CHECK-NOT: {{br |fdiv}}
; CHECK: ret float
define float @by_power_of_two(float %a) {
  %r = frem float %a, 8.0
  ret float %r
}

; CHECK-LABEL: @by_constant(
; CHECK: urem i32 {{%.+}}, 12582912
define float @by_constant(float %a) {
  %r = frem float %a, 3.0
  ret float %r
}

; The loop splits its block, so the back edge now comes from the loop's exit.
; CHECK-LABEL: @inside_a_loop(
; CHECK: %a = phi double [ %start, %entry ], [ %b, %[[EXIT:.+]] ]
; CHECK: [[EXIT]]:
; CHECK: br i1 %done
define double @inside_a_loop(double %start, double %other) {
entry:
  br label %euclid

euclid:
  %a = phi double [ %start, %entry ], [ %b, %euclid ]
  %b = phi double [ %other, %entry ], [ %r, %euclid ]
  %r = frem double %a, %b
  %done = fcmp ueq double %r, 0.0
  br i1 %done, label %end, label %euclid

end:
  ret double %b
}
