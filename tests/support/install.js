// Installs the package into a project outside the checkout.
import { join } from 'node:path';
import { outputOf } from './command.js';
import { scratch } from './scratch.js';

// `npm test` exports its own settings and folders, which a user's shell would not have.
const isFromNpmRun = (name) => /^npm_(package|lifecycle|config_local_prefix)|^INIT_CWD/.test(name);
const env = Object.fromEntries(Object.entries(process.env).filter(([n]) => !isFromNpmRun(n)));

export const npm = (args, cwd) => outputOf('npm', args, { env, ...(cwd && { cwd }) });

/** The path of a tarball of the checkout as it is built now. */
export function pack() {
  const folder = scratch();
  const printed = npm(['pack', '--ignore-scripts', '--json', '--pack-destination', folder]);
  return join(folder, JSON.parse(printed)[0].filename);
}

/** A project that holds `files` and depends on `source`. */
export function projectWith(source, files) {
  const project = scratch({ 'package.json': '{ "private": true, "type": "module" }', ...files });
  npm(['install', '--no-audit', '--no-fund', source], project);
  return project;
}
