; DXIL's own operations on 64 bits: each is computed in words, or named in a warning.
; RUN: lowerkit %s --expand f64,i64 2>%t | tee %t.ll | FileCheck %s
; RUN: llvm-as %t.ll -o /dev/null
; RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning: < %t

target triple = "dxil-pc-shadermodel6.6-library"

%dx.types.Handle = type { ptr }
%dx.types.splitdouble = type { i32, i32 }

; CHECK-LABEL: @count(
; CHECK: [[LOW:%.*]] = call i32 @dx.op.unaryBits.i32(i32 31,
; CHECK-NEXT: [[HIGH:%.*]] = call i32 @dx.op.unaryBits.i32(i32 31,
; CHECK-NEXT: [[SUM:%.*]] = add i32 [[LOW]], [[HIGH]]
; CHECK-NEXT: ret i32 [[SUM]]
define i32 @count(i64 %a) {
  %ones = call i32 @dx.op.unaryBits.i64(i32 31, i64 %a)
  ret i32 %ones
}

; WARNING: warning: {{.*}}:[[@LINE+3]]:{{.*}}dx.op.waveActiveOp.f64 on double is left as it is
; WARNING: warning: {{.*}}:[[@LINE+3]]:{{.*}}llvm.dx.wave.reduce.max.f64 on double is left as it is
define double @across_lanes(double %x) {
  %sum = call double @dx.op.waveActiveOp.f64(i32 119, double %x, i8 0, i8 0)
  %most = call double @llvm.dx.wave.reduce.max.f64(double %sum)
  ret double %most
}

define i32 @only_moved(%dx.types.Handle %buffer, double %x) {
  call void @dx.op.rawBufferStore.f64(i32 140, %dx.types.Handle %buffer, i32 0, i32 0, double %x, double undef, double undef, double undef, i8 1, i32 8)
  %words = call %dx.types.splitdouble @dx.op.splitDouble.f64(i32 102, double %x)
  %low = extractvalue %dx.types.splitdouble %words, 0
  ret i32 %low
}

declare i32 @dx.op.unaryBits.i64(i32, i64)
declare double @dx.op.waveActiveOp.f64(i32, double, i8, i8)
declare double @llvm.dx.wave.reduce.max.f64(double)
declare void @dx.op.rawBufferStore.f64(i32, %dx.types.Handle, i32, i32, double, double, double, double, i8, i32)
declare %dx.types.splitdouble @dx.op.splitDouble.f64(i32, double)
