// What a lowered operation costs, and whether a GPU back end takes it.
import { execFileSync } from 'node:child_process';
import { lower } from 'lowerkit';
import { llvm } from '../support/judges.js';
import { subjectModule } from './native/subject.js';

export const BACK_ENDS = {
  amdgcn: ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx1030', '-filetype=obj'],
  nvptx: ['-mtriple=nvptx64', '-mcpu=sm_80'],
};

export const GPU_TARGETS = Object.keys(BACK_ENDS);

/** The instructions that replace a subject (see native/index.js), calls included. */
export function cost({ options, ...subject }) {
  const { code } = lower(subjectModule(subject), { target: 'dxil', ...options });
  return code.match(/^ +%\S+ = /gm)?.length ?? 0;
}

/** Lowers each operation on each type, as a scalar and a vector, and throws if llc refuses. */
export function compileFor(target, { ops, types, accuracy }) {
  const subjects = ops.flatMap((op) =>
    types.flatMap((type) => [undefined, 3].map((lanes) => ({ op, type, lanes }))),
  );
  const source = subjects.map((it, i) => subjectModule(it).replace('@subject', `@f${i}`)).join('');
  const { code } = lower(source, { target, accuracy });
  execFileSync(llvm('llc'), [...BACK_ENDS[target], '-o', '-'], { input: code });
}
