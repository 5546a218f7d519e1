// Installs programs from conda-forge.
import { probe, run, toStderr } from './process.js';

export const hasConda = () => probe('micromamba', ['--version']) !== undefined;

export function condaCreate(folder, packages) {
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge'];
  return run('micromamba', [...args, ...packages], toStderr);
}
