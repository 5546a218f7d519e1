// Runs a RUN line in bash, with lowerkit standing in for opt.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { llvm } from '../../tests/support/judges.js';
import { root } from '../setup/process.js';
import { judgesOf, shellQuote } from './run-lines.js';

const TIMEOUT_MS = 120_000;

// `not` accepts only an orderly failure: a crash or a missing command must not pass a test.
// Where opt aborts (`not --crash`), lowerkit reports an error.
const PRELUDE = `
set -o pipefail
lowerkit() { ${shellQuote(process.execPath)} ${shellQuote(join(root, 'pkg/cli/main.js'))} "$@"; }
opt() { lowerkit opt "$@"; }
not() {
  if [ "$1" = --crash ]; then shift; fi
  "$@"
  case $? in 1 | 2) return 0 ;; *) return 1 ;; esac
}
`;

// `lowerkit` keeps comments, and a CHECK line must not pass by finding its own echo.
const DROP_DIRECTIVES = "sed -E '/^[[:space:]]*;+[[:space:]]*[A-Z][A-Z0-9_-]*:/d' |";

const defineJudge = (tool) =>
  `${tool}() { ${tool === 'FileCheck' ? DROP_DIRECTIVES : ''} ${shellQuote(llvm(tool))} "$@"; }\n`;

/** What the command prints. Throws, with what it printed, unless it succeeds. */
export async function shell(command) {
  const script = PRELUDE + judgesOf(command).map(defineJudge).join('') + command;
  const running = promisify(execFile)('bash', ['-c', script], {
    maxBuffer: Number.POSITIVE_INFINITY,
    timeout: TIMEOUT_MS,
  });
  running.child.stdin.end();
  try {
    return (await running).stdout;
  } catch ({ code, signal, stdout, stderr }) {
    throw new Error(`$ ${command}\n${stdout}${stderr}${signal ?? `exit ${code}`}`);
  }
}
