//! What a format is asked to do: the options, and who is watching.

use crate::options::Options;
use crate::pass::Observer;
use core::ops::Deref;

/// What the caller will read. A format may spare itself the rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Code,
    Rewrites,
    /// But not the rewrites' risks and counts.
    Both,
    /// Where each rewrite lies in the code.
    Traces,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub options: &'a Options,
    pub observer: Option<&'a dyn Observer>,
    pub wanted: Wanted,
    #[cfg(feature = "source")]
    pub tools: &'static super::source::Tools,
}

impl<'a> From<&'a Options> for Request<'a> {
    fn from(options: &'a Options) -> Self {
        Request {
            options,
            observer: None,
            wanted: Wanted::Both,
            #[cfg(feature = "source")]
            tools: &super::source::Tools::ALL,
        }
    }
}

impl Deref for Request<'_> {
    type Target = Options;

    fn deref(&self) -> &Options {
        self.options
    }
}
