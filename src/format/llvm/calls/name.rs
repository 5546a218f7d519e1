//! What a function's name says of it: `sinf`, `_Z3sinDv4_f`, `__nv_sinf`, `__ocml_sin_f32`.

use crate::ir::{Kinds, Op, Type};
use crate::target::library::{self, Home};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Library {
    C,
    OpenCl,
    Nvidia,
    Amd,
}

#[derive(Clone, Copy)]
pub struct Name {
    pub library: Library,
    /// As the table has it. Empty for a vendor's function that is not there.
    pub stem: &'static str,
    /// Of the first parameter.
    pub kinds: Kinds,
    lanes: usize,
    is_signed: bool,
    /// The library promises few digits.
    pub is_fast: bool,
}

impl Name {
    /// A mangled name is looked up in `mangled_home`.
    pub fn read(name: &str, mangled_home: Home) -> Option<Name> {
        if let Some(rest) = name.strip_prefix("_Z") {
            mangled(rest, mangled_home)
        } else if let Some(rest) = name.strip_prefix("__nv_") {
            Some(from_nvidia(rest))
        } else if let Some(rest) = name.strip_prefix("__ocml_") {
            Some(from_amd(rest))
        } else {
            with_suffix(name, Library::C, C_SUFFIXES)
        }
    }

    fn new(library: Library, stem: &'static str, kinds: Kinds) -> Name {
        let is_signed = !stem.starts_with('u');
        Name { library, stem, kinds, lanes: 0, is_signed, is_fast: false }
    }

    pub fn operation(&self, element: Type) -> Option<Op> {
        library::operations(self.stem).find(|op| op.works_on(element, self.is_signed))
    }

    /// False too where an ABI passes a vector as something else.
    pub fn takes_first(&self, ty: Type) -> bool {
        self.kinds.contains(ty.kind()) && self.lanes == ty.lanes()
    }
}

/// A GPU's `long double` is a double.
const C_SUFFIXES: &[(&str, Kinds)] = &[
    ("", Kinds::F64),
    ("f", Kinds::F32),
    ("l", Kinds::F64),
    ("f16", Kinds::F16),
    ("f32", Kinds::F32),
    ("f64", Kinds::F64),
    ("f128", Kinds::empty()),
];

fn with_suffix(name: &str, library: Library, suffixes: &[(&str, Kinds)]) -> Option<Name> {
    let home = if library == Library::C { Home::C } else { Home::Gpu };
    suffixes.iter().find_map(|&(suffix, kinds)| {
        Some(Name::new(library, library::find(name.strip_suffix(suffix)?, home)?, kinds))
    })
}

fn from_nvidia(name: &str) -> Name {
    let suffixes = [("", Kinds::F64 | Kinds::I32), ("f", Kinds::F32), ("d", Kinds::F64)];
    let fast = name.strip_prefix("fast_");
    // Unlike OpenCL's, its mul24 drops the high bits of each operand.
    let found = with_suffix(fast.unwrap_or(name), Library::Nvidia, &suffixes);
    let found = found.filter(|it| it.stem != "mul24");
    Name { is_fast: fast.is_some(), ..found.unwrap_or(Name::new(Library::Nvidia, "", Kinds::ANY)) }
}

fn from_amd(name: &str) -> Name {
    let suffixes =
        [("_f16", Kinds::F16), ("_2f16", Kinds::F16), ("_f32", Kinds::F32), ("_f64", Kinds::F64)];
    let fast = name.strip_prefix("native_");
    let found = with_suffix(fast.unwrap_or(name), Library::Amd, &suffixes);
    Name {
        is_fast: fast.is_some(),
        lanes: if name.ends_with("_2f16") { 2 } else { 0 },
        ..found.unwrap_or(Name::new(Library::Amd, "", Kinds::ANY))
    }
}

/// By the Itanium ABI: the name's length, the name, and a code for each parameter.
fn mangled(rest: &str, home: Home) -> Option<Name> {
    let (length, rest) = leading_number(rest)?;
    let (name, parameters) = rest.split_at_checked(length)?;
    let (native, half) = (name.strip_prefix("native_"), name.strip_prefix("half_"));
    let stem = library::find(native.or(half).unwrap_or(name), home)?;
    // `half_sin` must reduce angles up to 2^16, which the hardware's own does not.
    let is_fast = native.is_some()
        || stem.starts_with("fast_")
        || half.is_some() && !matches!(stem, "sin" | "cos" | "tan");
    let (lanes, element) = match parameters.strip_prefix("Dv") {
        Some(vector) => leading_number(vector).and_then(|it| Some((it.0, it.1.get(1..)?)))?,
        None => (0, parameters),
    };
    let kinds = match element.as_bytes() {
        [b'f', ..] => Kinds::F32,
        [b'd', ..] => Kinds::F64,
        [b'D', b'h', ..] | [b'D', b'F', b'1', b'6', b'_', ..] => Kinds::F16,
        [b'a' | b'c' | b'h', ..] => Kinds::I8,
        [b's' | b't', ..] => Kinds::I16,
        [b'i' | b'j', ..] => Kinds::I32,
        [b'l' | b'm' | b'x' | b'y', ..] => Kinds::I64,
        // An overload of the program's own.
        _ => return None,
    };
    let is_signed = !element.starts_with(['h', 't', 'j', 'm', 'y']);
    Some(Name { library: Library::OpenCl, stem, kinds, lanes, is_signed, is_fast })
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((crate::collections::decimal(digits.as_bytes())?.try_into().ok()?, rest))
}
