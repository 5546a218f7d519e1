fn main() {
    // naga recurses through expressions and statements, and the default 1 MiB is too little.
    // An unoptimized build needs the most. Pages that are never touched cost nothing.
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("wasm")) {
        println!("cargo::rustc-link-arg=-zstack-size={}", 16 << 20);
    }
}
