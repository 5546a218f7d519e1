; A new instruction has as much of its origin's metadata as is still true.
; RUN: lowerkit %s --target dxil -o %t
; RUN: llvm-as %t -o %t.bc
; RUN: FileCheck %s --match-full-lines < %t

; CHECK: @marks = internal global [2 x i32] [i32 67305985, i32 5], align 4
@marks = internal global [5 x i8] c"\01\02\03\04\05", align 1

; CHECK: %flag = alloca i32, align 4
; CHECK-NEXT: call void @llvm.lifetime.start.p0(i64 4, ptr %flag)
; CHECK-NEXT: store i32 1, ptr %flag, align 4
; CHECK-NEXT: %{{.+}} = load i32, ptr %flag, align 4
define i32 @widened() {
  %flag = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %flag)
  store i8 1, ptr %flag, !tbaa !1, !alias.scope !4, !invariant.group !0
  %byte = load i8, ptr %flag, !range !{i8 0, i8 2}, !noundef !0, !tbaa !1, !noalias !4
  %r = zext nneg i8 %byte to i32
  ret i32 %r
}

; The words have the type of the value, but are not it.
; CHECK: %r.t1 = load i32, ptr %r.t0, align 4
; CHECK: %r = or i32 %{{[^,]+}}, %{{[^,]+}}
define i32 @unaligned() {
  %r = load i32, ptr getelementptr (i8, ptr @marks, i32 1), align 1, !range !{i32 1, i32 -1}, !tbaa !1
  ret i32 %r
}

; CHECK: %r = load i32, ptr %r.t0, align 1, !range !{i32 1, i32 -1}, !tbaa !1
define i32 @aligned() {
  %r = load i32, ptr @marks, align 1, !range !{i32 1, i32 -1}, !tbaa !1
  ret i32 %r
}

; CHECK: %r.i1 = load i32, ptr %{{.+}}, align 4, !range !{i32 0, i32 9}, !noundef !0, !tbaa !1
define <2 x i32> @lanes(ptr %p) {
  %r = load <2 x i32>, ptr %p, align 8, !range !{i32 0, i32 9}, !noundef !0, !tbaa !1, !invariant.group !0
  ret <2 x i32> %r
}

; CHECK: %{{.+}} = load float, ptr %{{.+}}, align 1, !alias.scope !4
; CHECK: store float %{{.+}}, ptr %{{.+}}, align 2, !alias.scope !4
define void @copied(ptr %p) {
  %pair = alloca [2 x float], align 2
  call void @llvm.memcpy.p0.p0.i32(ptr %pair, ptr %p, i32 8, i1 false), !tbaa.struct !{i64 0, i64 8, !1}, !alias.scope !4
  ret void
}

; CHECK: %{{.+}} = atomicrmw xchg ptr addrspace(3) %p, i32 %{{.+}} monotonic, !tbaa !1
; CHECK-NEXT: %r = bitcast i32 %{{.+}} to float
define float @exchanged(ptr addrspace(3) %p, float %x) {
  %r = atomicrmw xchg ptr addrspace(3) %p, float %x monotonic, !tbaa !1
  ret float %r
}

; clang tags a call that may set errno. Only a memory access or a call may have that tag.
; CHECK: %r = {{[^!]+}}, !note !0
define float @expanded(float %x, float %y) {
  %r = call float @llvm.copysign.f32(float %x, float %y), !tbaa !1, !fpmath !{float 2.5}, !note !0
  ret float %r
}

define void @writes(i32 %i) #0 {
  %at = getelementptr i8, ptr @marks, i32 %i
  store i8 0, ptr %at
  ret void
}

; It now reads the rest of the byte's word.
; CHECK: attributes #0 = { memory(readwrite, argmem: none) }
attributes #0 = { memory(write, argmem: none) }

!0 = !{}
!1 = !{!2, !2, i64 0}
!2 = !{!"bool", !3, i64 0}
!3 = !{!"root"}
!4 = !{!5}
!5 = distinct !{!5, !6}
!6 = distinct !{!6}
