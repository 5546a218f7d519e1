// Shrinks a wasm file in place: `node scripts/optimize.js FILE`
import { readFileSync, writeFileSync } from 'node:fs';
import binaryen from 'binaryen';

// A panic in wasm formats a message that nothing shows, and then traps. These go straight to the trap.
const PANICS =
  /panicking::|::(slice_index|slice_error|len_mismatch)_fail|(unwrap|expect)_failed|capacity_overflow|handle_alloc_error|raw_vec::handle_error|panic_already|panic_on_ord/;

const file = process.argv[2];
const module = binaryen.readBinary(readFileSync(file));
for (let index = 0; index < module.getNumFunctions(); index++) {
  const func = module.getFunctionByIndex(index);
  const { name, body } = binaryen.getFunctionInfo(func);
  if (body && PANICS.test(name)) binaryen.Function.setBody(func, module.unreachable());
}

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
// Rust's stack comes first in memory and grows down, so a working program never gets this low.
binaryen.setLowMemoryUnused(true);
binaryen.setZeroFilledMemory(true);
module.optimize();
// Like functions end up side by side, which gzip makes use of.
module.runPasses(['reorder-functions-by-name', 'strip-producers']);
writeFileSync(file, module.emitBinary());
