; RUN: lowerkit %s --target dxil | FileCheck %s --implicit-check-not=i64 --implicit-check-not=@llvm.
; RUN: not lowerkit %s --target dxil --accuracy upstream 2>&1 | FileCheck %s --check-prefix=UPSTREAM

; A device with doubles need not have 64-bit integers, so 2^k is built as a float.
; CHECK:    fpext float {{%.+}} to double
; UPSTREAM: Cannot create HTan operation: Invalid overload type
define double @doubles(double %x) {
  %tanh = call double @llvm.tanh.f64(double %x)
  ret double %tanh
}

declare double @llvm.tanh.f64(double)
