; RUN: not lowerkit %s --target generic --expand i64 2>&1 | FileCheck %s --check-prefix=LONG
; RUN: not lowerkit %s --target generic --expand f64 2>&1 | FileCheck %s --check-prefix=DOUBLE

define void @count(ptr %p) {
  %narrow = atomicrmw add ptr %p, i32 1 monotonic
; LONG: words-atomic.ll:[[@LINE+1]]:{{.*}}cannot lower atomicrmw umax on i64: a 64-bit atomic
  %wide = atomicrmw volatile umax ptr %p, i64 1 monotonic
; DOUBLE: words-atomic.ll:[[@LINE+1]]:{{.*}}cannot lower load atomic on double: a 64-bit atomic
  %real = load atomic double, ptr %p monotonic, align 8
  ret void
}
