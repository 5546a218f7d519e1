//! Links the bindings, which export themselves.

use lowerkit as _;
