; Where the defaults part from LLVM's DirectX passes, and the older forms of its intrinsics.
; RUN: lowerkit %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: opt -S -dxil-mem-intrinsics -dxil-intrinsic-expansion -scalarizer -dxil-legalize -dxil-op-lower %s | FileCheck %s --check-prefixes=CHECK,LLVM
; RUN: lowerkit %s | llvm-as -o /dev/null
; RUN: lowerkit %s --accuracy upstream | llvm-as -o /dev/null
; RUN: lowerkit %s -o %t && lowerkit %t | cmp - %t

target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [4 x float] undef

; OURS: @wraps(i32 %x) #7 {
; OURS-NEXT: %[[SUM:.*]] = add i32 %x, 100
; OURS-NEXT: %wide = and i32 %[[SUM]], 255
; LLVM: @wraps(i32 %x) {
; LLVM-NEXT: %[[SUM:.*]] = add i32 %x, 100
; LLVM-NEXT: ret i32 %[[SUM]]
define i32 @wraps(i32 %x) #7 {
  %byte = trunc i32 %x to i8
  %sum = add i8 %byte, 100
  %wide = zext i8 %sum to i32
  ret i32 %wide
}

; CHECK-LABEL: @start(
; OURS: fadd float %{{.*}}, %from
; LLVM-NOT: %from{{$}}
; CHECK: ret float
define float @start(float %from, <2 x float> %v) {
  %sum = call float @llvm.vector.reduce.fadd.v2f32(float %from, <2 x float> %v)
  ret float %sum
}

; CHECK-LABEL: @fill(
; OURS: store i32 16843009,
; LLVM: store i32 1,
define i32 @fill() {
  %words = alloca [1x i32]
  call void @llvm.memset.p0.i32(ptr %words, i8 1, i32 4, i1 false)
  %first = load i32, ptr %words
  ret i32 %first
}

; CHECK-LABEL: @swap(
; CHECK-NEXT: %[[BITS:.*]] = bitcast float %x to i32
; CHECK-NEXT: %[[OLD:.*]] = atomicrmw xchg ptr addrspace(3) %at, i32 %[[BITS]] syncscope("workgroup") monotonic, align 4
; CHECK-NEXT: %old = bitcast i32 %[[OLD]] to float
; OURS-NEXT: %third = getelementptr inbounds [4 x float], ptr addrspace(3) @shared, i32 0, i32 2
; LLVM-NEXT: store float %old, ptr addrspace(3) getelementptr inbounds ([4 x float], ptr addrspace(3) @shared, i32 0, i32 2)
define void @swap(ptr addrspace(3) %at, float %x) {
  %old = atomicrmw xchg ptr addrspace(3) %at, float %x syncscope("workgroup") monotonic, align 4
  %third = getelementptr inbounds i8, ptr addrspace(3) @shared, i32 8
  store float %old, ptr addrspace(3) %third
  ret void
}

; CHECK-LABEL: @stops(
; OURS: switch i32 %x, label %stop
; OURS: call void @abort()
; LLVM: switch i32 %x, label %done
; LLVM-NOT: call void @abort()
define void @stops(i32 %x) {
  switch i32 %x, label %stop [ i32 0, label %done ]
done:
  ret void
stop:
  call void @abort()
  unreachable
}

; CHECK-LABEL: @older(
; CHECK: @dx.op.dot2.f32(i32 54,
; CHECK: @dx.op.unary.f32(i32 24,
; CHECK: %inverse = fdiv float 1.000000e+00, %size
; CHECK: @dx.op.binary.f32(i32 35, float %dot, float %inverse)
define float @older(<2 x float> %u) {
  %dot = call float @llvm.dx.dot2.v2f32(<2 x float> %u, <2 x float> %u)
  %size = call float @llvm.dx.length.v2f32(<2 x float> %u)
  %inverse = call float @llvm.dx.rcp.f32(float %size)
  %within = call float @llvm.dx.clamp.f32(float %dot, float %inverse, float %size)
  ret float %within
}

; A 3 by 2 matrix, transposed, times a vector: the first cell is of the first three lanes.
; CHECK-LABEL: @matrices(
; CHECK: @dx.op.dot3.f32(i32 55, float %m.i0, float %m.i1, float %m.i2, float %v.i0, float %v.i1, float %v.i2)
; CHECK: @dx.op.dot3.f32(i32 55, float %m.i3, float %m.i4, float %m.i5, float %v.i0, float %v.i1, float %v.i2)
define <2 x float> @matrices(<6 x float> %a, <3 x float> %b) {
  %m = fadd <6 x float> %a, %a
  %v = fadd <3 x float> %b, %b
  %t = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> %m, i32 3, i32 2)
  %p = call <2 x float> @llvm.matrix.multiply.v2f32.v6f32.v3f32(<6 x float> %t, <3 x float> %v, i32 2, i32 3, i32 1)
  ret <2 x float> %p
}

declare void @abort()
