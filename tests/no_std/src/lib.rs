#![no_std]

use core::alloc::{GlobalAlloc, Layout};
use lowerkit::{Options, Target, lower};

unsafe extern "C" {
    fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn free(pointer: *mut u8);
    safe fn abort() -> !;
}

struct Libc;

// SAFETY: the C library's allocator meets the trait's contract, given a size that is a multiple
// of the alignment.
unsafe impl GlobalAlloc for Libc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { aligned_alloc(layout.align(), layout.pad_to_align().size()) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, _: Layout) {
        unsafe { free(pointer) }
    }
}

#[global_allocator]
static ALLOCATOR: Libc = Libc;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

#[unsafe(no_mangle)]
pub extern "C" fn lowered_length() -> usize {
    let module = "define float @f(float %x) { %y = fneg float %x ret float %y }";
    let options = Options { target: Some(Target::Dxil), ..Options::default() };
    lower(module, &options).map_or(0, |lowered| lowered.code.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn lowered_wgsl_length() -> usize {
    let shader = "fn f(x: f32) -> f32 { return tanh(x); }";
    lowerkit::wgsl::lower(shader, &Options::default()).map_or(0, |lowered| lowered.code.len())
}
