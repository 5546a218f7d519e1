//! Lowers files by the rule in `rules/nested.rs`, which only a test build has.

extern crate std;

use crate::options::{Options, Target};
use crate::rules::nested::STANDS_IN;
use alloc::vec::Vec;
use std::{env, fs};

/// Beside each file in the folder `NESTED`, writes one with shared functions and one without.
#[test]
#[ignore = "tests/judge/shared.test.js runs it, and judges what it writes"]
fn lower_folder() {
    STANDS_IN.set(true);
    let entries = Vec::from_iter(fs::read_dir(env::var("NESTED").unwrap()).unwrap());
    for path in entries.into_iter().map(|entry| entry.unwrap().path()) {
        let input = fs::read(&path).unwrap();
        for (ending, keep) in [("called", None), ("inline", Some("outline".into()))] {
            let (expand, keep) = (["pow".into()].into(), Vec::from_iter(keep));
            let options =
                Options { target: Some(Target::Generic), expand, keep, ..Options::default() };
            let code = match path.extension().unwrap() == "wgsl" {
                true => super::wgsl::lower(&input, &options).unwrap().code.as_bytes().to_vec(),
                false => super::lower(&input, &options).unwrap().code.into_owned(),
            };
            fs::write(path.with_added_extension(ending), code).unwrap();
        }
    }
}
