//! What helpers are made with. A program has the code of just the tools that it names.

use crate::error::Diagnostic;
use crate::options::Options;
use crate::pass::PassSet;
use crate::rules::{Case, Risk};
use crate::target::{Legality, ModuleTarget, Profile};

pub struct Tools {
    pub profile: for<'a> fn(&'a Options, ModuleTarget) -> Result<Profile<'a>, Diagnostic>,
    pub passes: PassSet,
    pub risk: fn(&Case, &str, &Legality) -> &'static Risk,
}

impl Tools {
    pub const ALL: Tools = Tools {
        profile: |options, module| Profile::new(options, module),
        passes: PassSet::COMMON,
        risk: Risk::of,
    };

    /// A browser's default guards. They read no option, and describe no rewrite.
    #[cfg(feature = "wgsl")]
    pub const GUARDS: Tools = Tools {
        profile: |_, module| Ok(Profile::of_browser(module)),
        passes: PassSet::GUARDS,
        risk: |_, _, _| Risk::RESHAPED,
    };
}
