; Doubles and 64-bit integers in words: what keeps its type, and what gets a shorter sequence.
; RUN: lowerkit %s --target generic --expand f64,i64 2>%t | tee %t.ll | FileCheck %s
; RUN: llvm-as %t.ll -o /dev/null
; RUN: FileCheck %s --check-prefix=WARNING < %t

; CHECK-LABEL: define double @signature_and_memory(ptr %p, double %x)
; CHECK-NEXT: %y = load volatile double, ptr %p
; CHECK-NEXT: %sum = call double @lowerkit.fadd.soft.f64(double %x, double %y)
; CHECK-NEXT: %half = call double @lowerkit.ldexp.soft.f64(double %sum, i32 -1)
; CHECK-NEXT: store double %half, ptr %p
define double @signature_and_memory(ptr %p, double %x) {
  %y = load volatile double, ptr %p
  %sum = fadd double %x, %y
  %half = fdiv double %sum, 2.0
  store double %half, ptr %p
  ret double %half
}

; A chain stays in words, and a word that nothing needs is not computed.
; CHECK-LABEL: @chain(
; CHECK-NEXT: add i32 %a, 5
; CHECK-NEXT: shl i32 {{.*}}, 3
; CHECK-NEXT: ret i32
define i32 @chain(i32 %a) {
  %wide = zext i32 %a to i64
  %sum = add i64 %wide, 5
  %scaled = mul i64 8, %sum
  %low = trunc i64 %scaled to i32
  ret i32 %low
}

; CHECK-LABEL: @small_divisor(
; CHECK-NOT: call
; CHECK: udiv i32 {{.*}}, 10
; CHECK-NOT: call
; CHECK: ret i64
define i64 @small_divisor(i64 %a) {
  %tenth = udiv i64 %a, 10
  ret i64 %tenth
}

; CHECK-LABEL: @cases(
; CHECK: select i1 {{.*}}, i32 1, i32 0
; CHECK: [[CASE:%.*]] = select i1 {{.*}}, i32 2, i32
; CHECK-NEXT: switch i32 [[CASE]], label %other [
; CHECK-NEXT: i32 1, label %one
; CHECK-NEXT: i32 2, label %far
define i32 @cases(i64 %a) {
  switch i64 %a, label %other [
    i64 1, label %one
    i64 4294967297, label %far
  ]
one:
  ret i32 1
far:
  ret i32 2
other:
  ret i32 3
}

; WARNING: words.ll:[[@LINE+3]]:{{.*}}llvm.arithmetic.fence.f64 on double is left as it is
; WARNING: words.ll:[[@LINE+3]]:{{.*}}zext on i64 is left as it is
define i128 @left(double %x, i64 %a) {
  %fenced = call double @llvm.arithmetic.fence.f64(double %x)
  %wider = zext i64 %a to i128
  ret i128 %wider
}

declare double @llvm.arithmetic.fence.f64(double)
