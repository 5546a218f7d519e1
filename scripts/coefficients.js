// Derives every polynomial and split constant that the rules use.
//
//   node scripts/coefficients.js > src/rules/coefficients.rs

import arc from './coefficients/arc.js';
import erf from './coefficients/erf.js';
import exp from './coefficients/exp.js';
import gamma from './coefficients/gamma.js';
import hyperbolic from './coefficients/hyperbolic.js';
import log from './coefficients/log.js';
import trig from './coefficients/trig.js';

const header = `//! Written by \`scripts/coefficients.js\`; change that, not this.
//!
//! Each number is exact in the format named above it. Polynomials start at the constant term.
`;

const families = [trig, arc, hyperbolic, exp, log, erf, gamma];

process.stdout.write([header, ...families.flat()].join('\n'));
