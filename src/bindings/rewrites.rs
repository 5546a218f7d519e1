//! Hands over the rewrites as rows of numbers. An object at a time, it would take longer than the
//! lowering does.

use crate::collections::Interner;
use crate::error::Place;
use crate::format::Lowered;
use alloc::vec::Vec;
use js_sys::{Array, Uint32Array};
use wasm_bindgen::JsValue;

/// `[names, rows]`. A row has the indices of the operation, its source name, the type, the rule
/// and the function among the names; then the line, the column, the offset and the length;
/// the source's file, line and column, or zeros; and the risk's index, its rank and the instructions
/// added. In SPIR-V the line is 0, and the word stands for the column.
pub fn tabulate(lowered: &Lowered<[u8]>) -> JsValue {
    let (names, mut known, mut rows) = (Array::new(), Interner::default(), Vec::new());
    let mut number = |name: &str| {
        let (count, index) = (known.len(), known.intern(name.as_bytes()));
        if index == count {
            names.push(&name.into());
        }
        index as u32
    };
    let [mut function, mut file] = [("", number("")); 2];
    for rewrite in lowered.rewrites() {
        let source = rewrite.source.unwrap_or_default();
        // These names may be long.
        for (last, name) in [(&mut function, rewrite.function), (&mut file, source.file)] {
            if !core::ptr::eq(name, last.0) {
                *last = (name, number(name));
            }
        }
        let Place { line, column, offset, length } = rewrite.place;
        rows.extend([
            number(rewrite.operation),
            number(rewrite.source_name),
            number(&rewrite.ty),
            number(rewrite.rule),
            function.1,
        ]);
        rows.extend([line, rewrite.place.word().unwrap_or(column), offset, length]);
        rows.extend([file.1, source.line, source.column.unwrap_or(0)]);
        rows.extend([number(rewrite.risk), rewrite.rank as u32, rewrite.added]);
    }
    Array::of2(&names, &Uint32Array::from(&rows[..])).into()
}
