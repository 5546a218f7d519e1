; RUN: lowerkit %s --target dxil | FileCheck %s --implicit-check-not=i64 --implicit-check-not=@llvm.
; RUN: not lowerkit %s --target dxil --accuracy upstream 2>&1 | FileCheck %s --check-prefix=UPSTREAM

; DXIL has no Atan for a double, and a device with doubles need not have 64-bit integers.
; CHECK:    @dx.op.splitDouble.f64
; UPSTREAM: Cannot create ATan operation: Invalid overload type
define double @doubles(double %y, double %x) {
  %angle = call double @llvm.atan2.f64(double %y, double %x)
  ret double %angle
}

declare double @llvm.atan2.f64(double, double)
