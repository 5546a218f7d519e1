// Puts the models and transformers.js in the cache.
import { join } from 'node:path';
import { cached } from '../../scripts/setup/cache.js';
import { cachedPackage } from '../../scripts/setup/npm.js';
import { root, run, toStderr } from '../../scripts/setup/process.js';

const TRANSFORMERS = '@huggingface/transformers@4.3.2';
const PYTHON_PACKAGES = [
  'huggingface_hub==2.9.0',
  'ml_dtypes==0.7.0',
  'onnx==1.24.0',
  'onnxruntime==1.32.0',
  'safetensors==0.8.0',
  'sympy==1.14.0',
];

async function makeModels(folder) {
  const environment = join(folder, 'python');
  await run('python3', ['-m', 'venv', environment], toStderr);
  const python = (...args) => run(join(environment, 'bin/python'), args, toStderr);
  await python('-m', 'pip', 'install', '--quiet', ...PYTHON_PACKAGES);
  for (const name of ['minilm', 'smollm']) {
    await python(join(root, `bench/f16/${name}.py`), join(folder, name));
  }
}

/** Gives the folder of the models, and the `node_modules` that holds transformers.js. */
export async function install() {
  const models = await cached('f16-models-1', makeModels);
  return { models, modules: join(await cachedPackage(TRANSFORMERS), 'node_modules') };
}
