//! Why a call that is at risk may have to stay as it is.

use crate::collections::Span;
use crate::error::{Code, Fault, excerpt};
use alloc::format;

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Global,
    Constant,
    Early,
    Preprocessor,
    Macro,
    Name,
    UnknownType,
    NoHelper,
}

impl Obstacle {
    pub fn warning(self, name: &str, span: Span) -> Fault<Span> {
        let reason = match self {
            Obstacle::Global => "outside a function, no helper can be called",
            Obstacle::Constant => "it may have to be a constant, which no helper gives",
            Obstacle::Early => "it comes before an `#extension`, and the helpers come after",
            Obstacle::Preprocessor => "a hole or a directive may change its operands",
            Obstacle::Macro => "its macro may be used where no helper can be called",
            Obstacle::Name => "the shader may give that name another meaning",
            Obstacle::UnknownType => "its operands may not be floats; use `isnan`",
            Obstacle::NoHelper => "GLSL has no helper for it",
        };
        let is_unknown = matches!(self, Obstacle::UnknownType | Obstacle::Preprocessor);
        let code = if is_unknown { Code::UnknownType } else { Code::Imprecise };
        Fault::new(code, span, format!("{} is left as it is: {reason}", excerpt(name)))
    }
}
