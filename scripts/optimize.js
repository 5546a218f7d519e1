// Shrinks a wasm file in place: `node scripts/optimize.js [--keep-names] [--thorough] FILE`
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import binaryen from 'binaryen';

// A panic in wasm formats a message that nothing shows, and then traps. These go straight to the trap.
const PANICS =
  /panicking::|::(slice_index|slice_error|len_mismatch)_fail|(unwrap|expect)_failed|capacity_overflow|handle_alloc_error|raw_vec::handle_error|panic_already|panic_on_ord/;

function trapOnPanics(module) {
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const func = module.getFunctionByIndex(index);
    const { name, body } = binaryen.getFunctionInfo(func);
    if (body && PANICS.test(name)) binaryen.Function.setBody(func, module.unreachable());
  }
}

const flag = { type: 'boolean', default: false };
const options = { 'keep-names': flag, thorough: flag };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const module = binaryen.readBinary(readFileSync(positionals[0]));
trapOnPanics(module);

binaryen.setDebugInfo(values['keep-names']);
binaryen.setOptimizeLevel(3);
binaryen.setShrinkLevel(0);
// Rust's stack comes first in memory and grows down, so a working program never gets this low.
binaryen.setLowMemoryUnused(true);
binaryen.setZeroFilledMemory(true);
// V8 needs tens of megabytes to optimize one huge function.
binaryen.setOneCallerInlineMaxSize(60);
// It would cut the data into pieces around runs of zeros, which gzip does better.
binaryen.addPassToSkip('memory-packing');
module.optimize();
if (values.thorough) {
  // Building the control flow afresh saves about 1%, and takes several times as long.
  binaryen.setShrinkLevel(2);
  module.runPasses(['flatten', 'rereloop']);
  module.optimize();
  module.optimize();
}
// Like functions end up side by side, which gzip makes use of.
module.runPasses(['reorder-functions-by-name', 'strip-producers']);
writeFileSync(positionals[0], module.emitBinary());
