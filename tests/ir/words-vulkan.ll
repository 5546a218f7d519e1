; LLVM's SPIR-V back end compiles what stands in for doubles and 64-bit integers.
; RUN: lowerkit %s --expand f64,i64 | tee %t.ll | FileCheck %s
; RUN: llc %t.ll -o /dev/null

target triple = "spirv-unknown-vulkan1.3-library"

; It cannot select a count of zeros for a shader.
; CHECK-NOT: call {{.*}}ct{{[lt]}}z

define double @product(double %x, double %y) {
  %product = fmul double %x, %y
  ret double %product
}

define i64 @quotient(i64 %a, i64 %b) {
  %zeros = call i64 @llvm.cttz.i64(i64 %b, i1 false)
  %quotient = udiv i64 %a, %zeros
  ret i64 %quotient
}
