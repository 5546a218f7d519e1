//! What DXIL does not have is lowered, or named with its place.

mod common;

use common::{failure, for_dxil, targeting, test};
use lowerkit::{Accuracy, Code, Options, Pass, Target, lower};

/// The body begins on line 2.
fn module(body: &str) -> String {
    format!(
        "define void @f(ptr %p, i32 %n, ptr addrspace(3) %s) personality ptr @g {{\n{body}\nret void\n}}
        declare void @g()
        @shared = addrspace(3) global [8 x i8] undef
        @elsewhere = external global [8 x i8]
        @address = global [1 x i32] [i32 ptrtoint (ptr @g to i32)]"
    )
}

#[test]
fn what_dxil_lacks_is_an_error_with_a_remedy() {
    #[rustfmt::skip]
    let cases = [
        ("fadd <2048 x float> undef, undef", "fadd on <2048 x float>", "split it"),
        ("add <vscale x 2 x i32> undef, undef", "add on <vscale x 2 x i32>", "split it"),
        ("load <1025 x i32>, ptr %p", "load on <1025 x i32>", "split it"),
        ("zext i32 %n to i128", "zext on i128", "use one of those"),
        ("mul <2 x i65> undef, undef", "mul on i65", "use one of those"),
        ("sitofp i32 %n to bfloat", "sitofp on bfloat", "use one of those"),
        ("fcmp olt fp128 0xL0, 0xL0", "fcmp on fp128", "use one of those"),
        ("alloca { i8, [2 x fp128] }", "alloca on fp128", "use one of those"),
        ("load i8, ptr %p", "load on i8", "takes the pointer"),
        ("store <2 x i8> undef, ptr %p", "store on i8", "takes the pointer"),
        ("load { i32, i24 }, ptr %p", "load on i24", "takes the pointer"),
        ("load volatile i8, ptr addrspace(3) @shared", "this instruction on i8", "takes the pointer"),
        ("store i8 1, ptr addrspace(3) @shared", "store on i8", "takes the pointer"),
        ("load i8, ptr @elsewhere", "load on i8", "takes the pointer"),
        ("load i32, ptr @elsewhere", "load on i32", "use the declared type"),
        ("call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 false)", "llvm.memset.p0.i32", "write a loop"),
        ("call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 65540, i1 false)", "llvm.memset.p0.i32", "write a loop"),
        ("call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %p, i32 4, i1 true)", "llvm.memcpy.p0.p0.i32", "write a loop"),
        ("call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %p, i32 5, i1 false)", "llvm.memcpy.p0.p0.i32 on i8", "takes the pointer"),
        ("alloca float, i32 %n", "alloca", "the greatest length"),
        ("ptrtoint ptr %p to i32", "ptrtoint", "into an array"),
        ("inttoptr i32 %n to ptr", "inttoptr", "into an array"),
        ("add i32 %n, ptrtoint (ptr @g to i32)", "add", "into an array"),
        ("load i32, ptr getelementptr (i32, ptr inttoptr (i32 64 to ptr), i32 1)", "load on i32", "into an array"),
        ("call void @g(<2 x i32> <i32 0, i32 ptrtoint (ptr @g to i32)>)", "g", "into an array"),
        ("extractvalue { i32 } { i32 ptrtoint (ptr @g to i32) }, 0", "this instruction", "into an array"),
        ("getelementptr [1 x i32], ptr @address, i32 0, i32 %n", "getelementptr", "into an array"),
        ("load atomic float, ptr addrspace(3) %s monotonic, align 4", "this instruction on float", "as i32 or i64"),
        ("store atomic volatile half 0.0, ptr %p seq_cst, align 2", "this instruction on half", "as i32 or i64"),
        ("getelementptr float, ptr %p, <2 x i32> <i32 0, i32 1>", "getelementptr", "by itself"),
        ("atomicrmw fadd ptr addrspace(3) %s, float 1.0 monotonic", "this instruction on float", "loop of cmpxchg"),
        ("atomicrmw uinc_wrap ptr addrspace(3) %s, i32 1 monotonic", "this instruction on i32", "loop of cmpxchg"),
        ("cmpxchg ptr addrspace(3) %s, i16 0, i16 1 monotonic monotonic", "this instruction on i16", "loop of cmpxchg"),
        ("fence seq_cst", "this instruction", "barriers"),
        ("va_arg ptr %p, i32", "this instruction", "a fixed number"),
        ("call void %p()", "call", "by its name"),
        ("call void asm \"nop\", \"\"()", "call", "by its name"),
        ("indirectbr ptr %p, [label %a] a:", "this instruction", "br and switch"),
        ("br i1 true, label %a, label %b a: br label %b b: br label %a c:", "br", "fix-irreducible pass first"),
    ];
    for (body, named, remedy) in cases {
        let error = failure(&module(body));
        assert_eq!(
            (error.code, error.place.map(|it| it.line)),
            (Code::Unsupported, Some(2)),
            "{error}"
        );
        assert!(
            error.message.contains(&format!("in function f: cannot lower {named} for dxil: ")),
            "{error}"
        );
        assert!(error.message.ends_with(remedy), "{error}");
    }
}

#[test]
fn named_passes_and_keep_leave_it_to_others() {
    let input = "define <2048 x float> @f(<2048 x float> %v) {
      %r = fadd <2048 x float> %v, %v
      ret <2048 x float> %r
    }";
    let passes =
        Some(vec![Pass::Legalize, Pass::Scalarizer, Pass::DxilLegalize, Pass::DxilOpLower]);
    let kept = Options { keep: vec!["fadd".into()], ..targeting(Target::Dxil) };
    for options in [Options { passes, ..Options::default() }, kept] {
        assert_eq!(lower(input, &options).unwrap().code, input);
    }
}

#[test]
fn what_dxc_prints_passes_untouched() {
    let input = "%dx.types.Handle = type { i8* }
    %dx.types.ResBind = type { i32, i32, i32, i8 }
    @tile = addrspace(3) global [4 x i32] undef
    define void @main(<3 x float>* %payload) {
      %1 = alloca [2 x float]
      %2 = bitcast [2 x float]* %1 to i8*
      call void @llvm.lifetime.start(i64 8, i8* %2)
      %3 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
      call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.0)
      %4 = atomicrmw umax i32 addrspace(3)* getelementptr ([4 x i32], [4 x i32] addrspace(3)* @tile, i32 0, i32 1), i32 1 seq_cst
      %5 = load <3 x float>, <3 x float>* %payload
      %6 = getelementptr [4 x i32], [4 x i32] addrspace(3)* @tile, i32 0, i32 %4
      %7 = load atomic i32, i32 addrspace(3)* %6 seq_cst, align 4
      store atomic i32 %7, i32 addrspace(3)* %6 seq_cst, align 4
      %8 = getelementptr [2 x float], [2 x float]* %1, i32 0, i32 %7
      store volatile float 1.0, float* %8
      call void @dx.op.ignoreHit(i32 155)
      unreachable
    }
    declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
    declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
    declare void @dx.op.ignoreHit(i32)";
    let lowered = lower(input, &targeting(Target::Dxil)).unwrap();
    assert_eq!((&*lowered.code, lowered.warnings), (input, vec![]));
}

#[test]
fn a_type_that_stays_in_a_signature_is_a_warning() {
    for (input, line) in [
        ("define i8 @f(i32 %n) {\n%r = trunc i32 %n to i8\nret i8 %r\n}", 3),
        ("define void @f(<2 x i8> %v) {\nret void\n}", 1),
        ("declare void @g(fp128)\ndefine void @f() {\ncall void @g(fp128 0xL0)\nret void\n}", 3),
    ] {
        let warnings = lower(input, &targeting(Target::Dxil)).unwrap().warnings;
        let found: Vec<_> = warnings.iter().map(|it| (it.code, it.place.unwrap().line)).collect();
        assert_eq!(found, [(Code::Unsupported, line)]);
    }
}

#[test]
fn unreachable_becomes_a_return() {
    for (ty, returned) in [("void", "ret void"), ("i32", "ret i32 0"), ("ptr", "ret ptr undef")] {
        let function = |body| format!("define {ty} @f() {{\n  {body}\n}}");
        assert_eq!(for_dxil(&function("unreachable")), function(returned));
    }
}

#[test]
fn a_narrow_index_is_widened_by_its_sign() {
    let code =
        for_dxil(&module("%i = trunc i32 %n to i8\n%q = getelementptr float, ptr %p, i8 %i"));
    assert!(code.contains("ashr i32") && code.contains("ptr %p, i32 %q.t1"), "{code}");
}

#[test]
fn an_early_function_knows_of_a_global_that_a_later_one_needs_in_words() {
    let code = for_dxil(
        "@pair = global [2 x half] [half 1.0, half 2.0]
        define half @early() { %r = load half, ptr @pair ret half %r }
        define i32 @late() { %r = load i32, ptr @pair, align 2 ret i32 %r }",
    );
    assert!(code.starts_with("@pair = global i32 1073757184, align 4"), "{code}");
    assert!(!code.contains("x half]") && !code.contains("load half"), "{code}");
}

#[test]
fn no_promise_not_to_read_survives_a_store_of_a_byte() {
    for (promise, corrected) in [
        ("writeonly", "nounwind"),
        ("memory(write)", "memory(readwrite)"),
        ("memory( write, argmem: write)", "memory( readwrite, argmem: write)"),
    ] {
        let code = for_dxil(&format!(
            "@g = global [4 x i8] zeroinitializer
            define void @f(ptr writeonly %p) {promise} {{
              store i8 1, ptr @g
              call void @outside(ptr writeonly %p) {promise}
              ret void
            }}
            declare void @outside(ptr writeonly) {promise}
            attributes #0 = {{ {promise} }}"
        ));
        assert_eq!(code.matches(corrected).count(), 4, "{code}");
        assert_eq!(code.matches("ptr writeonly").count(), 3, "{code}");
    }
}

#[test]
fn a_copy_between_unknown_pointers_moves_the_widest_integer_that_divides_it() {
    for (length, ty, count) in [(8, "i32", 2), (2, "i16", 1), (6, "i16", 3)] {
        let code = for_dxil(&module(&format!(
            "call void @llvm.memcpy.p0.p3.i32(ptr %p, ptr addrspace(3) %s, i32 {length}, i1 false)
            call void @llvm.memset.p0.i32(ptr %p, i8 1, i32 {length}, i1 false)"
        )));
        let counts = ["store ", &format!("store {ty} ")].map(|it| code.matches(it).count());
        assert_eq!(counts, [2 * count; 2], "{code}");
    }
}

#[test]
fn a_copy_between_variables_adds_no_i16() {
    let code = for_dxil(&module(
        "%a = alloca [6 x i8]\n%b = alloca [6 x i8]
        call void @llvm.memcpy.p0.p0.i32(ptr %a, ptr %b, i32 6, i1 false)",
    ));
    assert!(!code.contains("i16"), "{code}");
}

#[test]
fn a_chain_of_addresses_may_have_any_length() {
    let size = |count: usize| {
        let links: String = (0..count)
            .map(|it| {
                let next = it + 1;
                format!(
                    "%a{next} = getelementptr i8, ptr %a{it}, i32 %n
                    store <2 x i16> undef, ptr %a{next}, align 2\n"
                )
            })
            .collect();
        let code = for_dxil(&module(&format!("%a0 = alloca [9999 x i32], align 4\n{links}")));
        assert!(!code.contains("getelementptr i8") && !code.contains("store <2"), "{code}");
        code.len()
    };
    assert!(size(620) < 12 * size(62));
}

#[test]
fn a_global_that_is_not_plain_numbers_cannot_be_words() {
    let error = failure(
        "@g = global { i8, i32 } { i8 1,\ni32 add (i32 1, i32 2) }
        define i8 @f() { %r = load i8, ptr @g ret i8 %r }",
    );
    assert_eq!((error.code, error.place.map(|it| it.line)), (Code::Unsupported, Some(2)));
}

#[test]
fn a_copy_of_a_wide_struct_grows_with_its_fields() {
    // One that holds a pointer cannot be words, and must be named.
    for (is_named, last) in [(true, "float"), (false, "float"), (true, "ptr")] {
        let size = |count: usize| {
            let body = format!("{{ {}{last} }}", "float, ".repeat(count));
            let ty = if is_named { "%wide" } else { &body };
            let copy = format!(
                "%a = alloca {ty}\n%b = alloca {ty}
                call void @llvm.memcpy.p0.p0.i32(ptr %a, ptr %b, i32 {}, i1 false)",
                4 * count
            );
            for_dxil(&format!("%wide = type {body}\n{}", module(&copy))).len()
        };
        assert!(size(4000) < 12 * size(400));
    }
}

#[test]
fn a_copy_of_a_deep_struct_grows_with_its_levels() {
    let size = |count: usize| {
        let types: String =
            (0..count).map(|it| format!("%t{} = type {{ %t{it}, float }}\n", it + 1)).collect();
        let fill =
            format!("call void @llvm.memset.p0.i32(ptr %a, i8 0, i32 {}, i1 false)", 4 * count);
        let body = format!("%a = alloca %t{count}\n{fill}");
        for_dxil(&format!("%t0 = type {{ float }}\n{types}{}", module(&body))).len()
    };
    assert!(size(200) < 12 * size(20));
}

#[test]
fn a_vector_too_wide_for_a_rule_is_an_error_on_every_target() {
    let call = |name: &str, lane: &str| {
        format!("call <2048 x {lane}> @llvm.{name}(<2048 x {lane}> undef)")
    };
    let narrowing = |lane: &str| format!("fptrunc <2048 x {lane}> undef to <2048 x half>");
    let expanding =
        |name: &str| Options { expand: vec![name.into()], ..targeting(Target::Generic) };
    let fast = |target| Options { accuracy: Accuracy::Fast, ..targeting(target) };
    for (options, body) in [
        (targeting(Target::Amdgcn), call("tanh", "float")),
        (fast(Target::Nvptx), "frem <vscale x 4 x float> undef, undef".into()),
        (targeting(Target::Vulkan), call("sin", "double")),
        (targeting(Target::Vulkan), narrowing("double")),
        (expanding("tanh.f32"), call("tanh", "float")),
        (expanding("f32-to-f16"), narrowing("float")),
        (expanding("f16-to-f32"), "fpext <2048 x half> undef to <2048 x float>".into()),
    ] {
        let error = lower(&module(&body), &options).unwrap_err();
        assert_eq!((error.code, error.place.map(|it| it.line)), (Code::Unsupported, Some(2)));
        assert!(error.message.ends_with("split it"), "{error}");
    }
    let native = module(&call("sin", "float"));
    assert_eq!(lower(&native, &targeting(Target::Vulkan)).unwrap().code, native);
}
