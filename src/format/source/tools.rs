//! What helpers are made with. A program has the code of just the tools that it names.

use super::{Rewriter, Site};
use crate::error::Diagnostic;
use crate::options::Options;
use crate::pass::PassSet;
use crate::target::{ModuleTarget, Profile};

pub struct Tools {
    pub profile: for<'a> fn(&'a Options, ModuleTarget) -> Result<Profile<'a>, Diagnostic>,
    pub passes: PassSet,
    /// Notes that the site calls the helper at this place.
    pub record: for<'h> fn(&mut Rewriter<'h>, &Site<'h>, usize),
}

impl Tools {
    pub const ALL: Tools = Tools {
        profile: |options, module| Profile::new(options, module),
        passes: PassSet::COMMON,
        record: |out, site, place| out.record(site, place),
    };

    /// A browser's default guards. They read no option, and describe no rewrite.
    #[cfg(feature = "wgsl")]
    pub const GUARDS: Tools = Tools {
        profile: |_, module| Ok(Profile::of_browser(module)),
        passes: PassSet::GUARDS,
        record: |_, _, _| {},
    };
}
