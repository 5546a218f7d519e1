// Reads the RUN lines of a test, as LLVM's lit does.
import { dirname } from 'node:path';

/** The test's commands, with continuation lines joined. */
export function runLines(source) {
  const commands = [];
  let pending = '';
  for (const [, line] of source.matchAll(/^\s*;+\s*RUN:(.*)$/gm)) {
    pending += line.trimEnd();
    if (pending.endsWith('\\')) {
      pending = pending.slice(0, -1);
    } else {
      commands.push(pending.trim());
      pending = '';
    }
  }
  if (pending) throw new Error('the last RUN line ends in a backslash');
  if (commands.length === 0) throw new Error('no RUN line');
  return commands;
}

export const shellQuote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function substitute(command, { file, temporary }) {
  const paths = { s: file, t: temporary, S: dirname(file), p: dirname(file) };
  const word = (path) => (/^[\w./-]+$/.test(path) ? path : shellQuote(path));
  return command.replace(/%([stSp%])/g, (_, key) => (key === '%' ? '%' : word(paths[key])));
}

/** The LLVM tools that a command runs. */
export function judgesOf(command) {
  return command.match(/(?<=^|[\s|;&(])(FileCheck|llc|lli|clang|count|llvm-[a-z]+)(?=\s|$)/g) ?? [];
}
