// Shrinks a wasm file in place: `node scripts/optimize.js [--keep-names] FILE`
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

/**
 * Each panic has a record of its place: a path's address and length, a line and a column.
 * Nothing reads them now, and the paths are those of whoever built the file.
 */
function erasePanicPlaces(bytes) {
  const module = binaryen.readBinary(bytes);
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegment('.rodata'));
  const before = Buffer.from(data);
  const after = bytes.subarray(bytes.indexOf(before)).subarray(0, before.length);
  for (let record = 0; record + 16 <= before.length; record += 4) {
    const start = before.readUInt32LE(record) - offset;
    const end = start + before.readUInt32LE(record + 4);
    if (start >= 0 && end > start + 3 && before.toString('latin1', end - 3, end + 1) === '.rs\0') {
      after.fill(0, start, end).fill(0, record, record + 16);
    }
  }
}

const options = { 'keep-names': { type: 'boolean', default: false } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const bytes = readFileSync(positionals[0]);
erasePanicPlaces(bytes);
const module = binaryen.readBinary(bytes);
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
// Like functions end up side by side, which gzip makes use of.
module.runPasses(['reorder-functions-by-name', 'strip-producers']);
writeFileSync(positionals[0], module.emitBinary());
