// Compiles a shader of libretro/slang-shaders, and gives it the inputs that RetroArch would.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toolPath } from '../../tests/judge/spirv/tools.js';
import { scratch } from '../../tests/support/scratch.js';
import { TEXTURE_SIZE, testTexture } from '../../tests/support/texture.js';

const INCLUDE = /^[ \t]*#(include|pragma include_optional)\s+"(.+?)".*$/gm;
const PARAMETER = /^#pragma parameter\s+(\w+)\s+".*"\s+(\S+)/gm;
/** A line of `glslang -q`. */
const REFLECTED =
  /^(\S+): offset (-?\d+), type (\w+), size (\d+), index (-?\d+), binding (-?\d+)/gm;
const BLOCK_TYPE = 'ffffffff';
/** By OpenGL's numbers for `int` and `uint`. The rest hold floats. */
const INTEGER_ARRAYS = { 1404: Int32Array, 1405: Uint32Array };

function withIncludes(path) {
  return readFileSync(path, 'latin1')
    .replaceAll('\r', '')
    .replace(INCLUDE, (_, directive, name) => {
      const included = join(dirname(path), name);
      return directive === 'include' || existsSync(included) ? withIncludes(included) : '';
    });
}

/** The lines before any `#pragma stage`, and those after each one that names `stage`. */
function stageSource(source, stage) {
  const [common, ...parts] = source.split(/^#pragma stage /m);
  const own = parts.filter((part) => part.startsWith(stage));
  return common + own.map((part) => part.slice(stage.length)).join('');
}

export function compileSlang(path) {
  const source = withIncludes(path);
  const folder = scratch({
    'shader.vert': stageSource(source, 'vertex'),
    'shader.frag': stageSource(source, 'fragment'),
  });
  const args = ['-V', '-l', '-q', 'shader.vert', 'shader.frag'];
  const options = { cwd: folder, stdio: 'pipe', encoding: 'utf8' };
  const reflection = execFileSync(toolPath('glslang'), args, options);
  const [vert, frag] = ['vert.spv', 'frag.spv'].map((name) => readFileSync(join(folder, name)));
  return { source, reflection, stages: { vert, frag } };
}

function uniformValue(name, source, outputSize) {
  const parameter = [...source.matchAll(PARAMETER)].find((match) => match[1] === name);
  if (parameter) return [Number.parseFloat(parameter[2])];
  const withReciprocals = ([width, height]) => [width, height, 1 / width, 1 / height];
  const builtIn = {
    MVP: [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1],
    OutputSize: withReciprocals(outputSize),
    FinalViewportSize: withReciprocals(outputSize),
    // A minute into a game.
    FrameCount: [3601],
    FrameDirection: [1],
    Rotation: [0],
  };
  if (name in builtIn) return builtIn[name];
  if (/Size\d*$/.test(name)) return withReciprocals(TEXTURE_SIZE);
  throw new Error(`no value for the uniform ${name}`);
}

/** What `vulkanSubject` takes. Every sampler reads the test texture. */
export function slangShader(path, { size = [640, 480], isLinear = false, alphaAt }) {
  const { source, reflection, stages } = compileSlang(path);
  const entries = [...reflection.split('Buffer variable')[0].matchAll(REFLECTED)].map(
    ([, name, offset, type, bytes, block, binding]) => ({
      name: name.split('.').at(-1),
      type,
      offset: Number(offset),
      bytes: Number(bytes),
      block: Number(block),
      binding: Number(binding),
    }),
  );
  const inputs = { uniforms: '', push: '' };
  const letters = [];
  for (const { type, bytes, block, binding } of entries) {
    const isBlock = type === BLOCK_TYPE;
    if (binding >= 0) letters[binding] = isBlock ? 'u' : isLinear ? 'l' : 'n';
    if (!isBlock) continue;
    const contents = new Uint8Array(bytes);
    for (const member of entries.filter((it) => it.block === block && it.offset >= 0)) {
      const view = new (INTEGER_ARRAYS[member.type] ?? Float32Array)(
        contents.buffer,
        member.offset,
      );
      view.set(uniformValue(member.name, source, size));
    }
    inputs[binding >= 0 ? 'uniforms' : 'push'] = contents;
  }
  const bindings = Array.from(letters, (letter) => letter ?? '-').join('');
  return { stages, bindings, size, texture: testTexture(alphaAt), ...inputs };
}
