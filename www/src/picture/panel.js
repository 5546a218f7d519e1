// The shader's picture, before and after lowering.
import { byId, fill, html, messageOf } from '../dom.js';
import { exampleOf, stillOf } from '../examples.js';
import { difference } from './drawing.js';
import { webGl } from './webgl.js';
import { webGpu } from './webgpu.js';

/** @import { State } from '../state.js' */
/** @import { Compile, Drawing } from './drawing.js' */

const SIDES = /** @type {const} */ (['before', 'after']);
const ASPECT = 8 / 3;
const WIDTHS = devicePixelRatio > 1 ? [64, 128, 320, 640, 1280] : [64, 128, 320, 640];

/** A picture is drawn again, larger, only if it took fewer milliseconds than this. */
const QUICK = 400;

const AS_WRITTEN = 'the shader as it is written';
const IN_F32 = 'WebGPU has no f64, so this is in f32';
const NEEDS =
  'The page draws a fragment shader that needs no textures or buffers, and no input but uv.';

/** A cheap first look. The browser has the last word. */
function mayDraw(/** @type {State} */ { format, source }) {
  if (format === 'wgsl') return String(source).includes('@fragment');
  return (
    format === 'glsl' && /\bmain(Image)?\s*\(/.test(`${source}`) && !/gl_Position/.test(`${source}`)
  );
}

/** @param {State} state */
export const compilerFor = async ({ format, expand }) =>
  format === 'wgsl' ? webGpu(!expand.includes('f16')) : webGl();

/** The nearest that WebGPU comes to a shader with doubles. */
const inF32 = (/** @type {string} */ code) =>
  code.replace(/\bf64\b/g, 'f32').replace(/(?<=[\d.])lf\b/g, 'f');

/** @param {unknown} error */
const asError = (error) => new Error(messageOf(error).split('\n')[0]);

/** @param {ImageData} image */
function canvasOf(image) {
  const canvas = html('canvas', { width: image.width, height: image.height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

/** @type {(heading: string, detail?: string) => Element} */
const refusal = (heading, detail) =>
  html('p', { class: 'refusal' }, html('b', {}, heading), detail && html('code', {}, detail));

/** @type {(frames: Element[], note: string) => void} */
function showFrames(frames, note) {
  for (const [at, side] of SIDES.entries()) fill(byId(side), frames[at]);
  if (frames.some((it) => !it.matches('.refusal'))) byId('frames').hidden = false;
  fill(byId('picture-note'), note);
}

/** @type {(state: State, api: string) => void} */
function showStills(state, api) {
  const example = exampleOf(state);
  const stills = SIDES.map((side) => example && stillOf(example, side));
  if (!stills[1]) {
    const nothing = SIDES.map(() => refusal('No picture'));
    return showFrames(nothing, `This browser has no ${api}, so it cannot draw the shader.`);
  }
  if (inF32(String(state.source)) !== state.source) fill(byId('before-note'), IN_F32);
  const frames = stills.map((src, at) =>
    src
      ? html('img', { src, alt: `The picture ${SIDES[at]} lowering` })
      : refusal('The browser refuses this shader'),
  );
  showFrames(
    frames,
    `This browser has no ${api}, so these are still pictures from another device.`,
  );
}

/** @type {(results: (ImageData | Error)[], api: string) => string} */
function noteOn([before, after], api) {
  if (after instanceof Error) return `No picture. ${NEEDS} The browser says: ${after.message}`;
  const live = `Drawn just now on your GPU, with ${api}.`;
  if (before instanceof Error) return live;
  const share = difference(before, after);
  if (share === 0) return `${live} It draws both alike, though another GPU may not.`;
  return `${live} ${share < 0.01 ? 'Under 1' : Math.round(100 * share)}% of the pixels differ.`;
}

/** @type {(compile: Compile, state: State) => Promise<Drawing>} */
async function compileOriginal(compile, { format, source }) {
  const code = String(source);
  try {
    return await compile(code);
  } catch (error) {
    if (format !== 'wgsl' || inF32(code) === code) throw error;
    const drawing = await compile(inF32(code)).catch(() => Promise.reject(error));
    fill(byId('before-note'), IN_F32);
    return drawing;
  }
}

export class PicturePanel {
  /** Counts requests, so that a late picture can be told. */
  #turn = 0;
  /** One drawing at a time, or typing would queue up work on the GPU. */
  #queue = Promise.resolve();

  /** Clears the last input's pictures. An example's frames stand ready, so that nothing jumps. */
  open(/** @type {State} */ state) {
    for (const id of [...SIDES, 'picture-note']) fill(byId(id));
    byId('pictures').hidden = !mayDraw(state);
    byId('frames').hidden = !exampleOf(state);
  }

  /** Marks what is shown as out of date. */
  wait() {
    byId('pictures').ariaBusy = 'true';
    return ++this.#turn;
  }

  /**
   * After an error the last pictures stay, dimmed.
   * @param {State} state
   * @param {string | Uint8Array | undefined} code
   */
  show(state, code) {
    const turn = this.wait();
    const isCurrent = () => turn === this.#turn;
    const section = byId('pictures');
    section.classList.toggle('stale', code === undefined);
    if (code !== undefined) section.hidden = !mayDraw(state);
    this.#queue = this.#queue
      .then(async () => {
        if (code !== undefined && mayDraw(state) && isCurrent())
          await this.#draw(state, String(code), isCurrent);
      })
      .catch((error) => fill(byId('picture-note'), `No picture: ${messageOf(error)}`))
      .then(() => {
        if (isCurrent()) section.ariaBusy = 'false';
      });
  }

  /** @type {(state: State, code: string, isCurrent: () => boolean) => Promise<void>} */
  async #draw(state, code, isCurrent) {
    const api = state.format === 'wgsl' ? 'WebGPU' : 'WebGL 2';
    const compile = await compilerFor(state);
    if (!isCurrent()) return;
    fill(byId('before-note'), AS_WRITTEN);
    if (!compile) return showStills(state, api);

    const drawings = [
      await compileOriginal(compile, state).catch(asError),
      await compile(code).catch(asError),
    ];
    for (const width of WIDTHS) {
      const start = Date.now();
      const results = [];
      for (const it of drawings) {
        results.push(
          it instanceof Error ? it : await it.draw(width, width / ASPECT).catch(asError),
        );
      }
      if (!isCurrent()) break;
      // A driver may compile only when it first draws, so that time does not count.
      const isQuick = width === WIDTHS[0] || Date.now() - start < QUICK;
      if (isQuick && width !== WIDTHS.at(-1)) continue;
      const frames = results.map((it) =>
        it instanceof Error ? refusal('The browser refuses this shader', it.message) : canvasOf(it),
      );
      showFrames(frames, noteOn(results, api));
      break;
    }
    for (const it of drawings) if (!(it instanceof Error)) it.free();
  }
}
