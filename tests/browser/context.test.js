// The patch of a WebGL context, in Chromium. Each function given to `inPage` runs there.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { launch, serveTogether } from '../support/browser.js';
import { needs } from '../support/judges.js';

// As `draw` gives them, by the stages that were lowered.
const [BOTH, VERTEX_ONLY, FRAGMENT_ONLY, NEITHER] = [
  [1, 1, 1, 0],
  [1, 0, 1, 0],
  [0, 1, 1, 0],
  [0, 0, 1, 0],
];

function assertOneRefusal(reports, reason) {
  const refusals = reports.filter((it) => it.startsWith('refused sky: '));
  assert.equal(refusals.length, 1, reports.join('\n'));
  assert.match(refusals[0], reason);
}

const CASES = {
  async 'a shader is lowered and reported once, and reads back as it was given'(inPage) {
    const found = await inPage(({ gl, patch, link, draw, fragment }) => {
      const reports = patch(gl);
      link(gl, fragment());
      const { program, shaders } = link(gl, new String(fragment()));
      return [draw(gl, program), reports, gl.getShaderSource(shaders[1]) === fragment()];
    });
    assert.deepEqual(found, [BOTH, ['', 'sky'], true]);
  },

  async 'nothing waits for the driver until the app does'(inPage) {
    const [early, late, completion] = await inPage(({ gl, patch, link, spy, fragment }) => {
      const waiting = ['Shader', 'Program'].flatMap((it) => [
        `get${it}Parameter`,
        `get${it}InfoLog`,
      ]);
      const calls = spy(gl, [...waiting, 'getError']);
      patch(gl);
      const { program, shaders } = link(gl, fragment());
      for (const shader of shaders) gl.detachShader(program, shader);
      for (const shader of shaders) gl.deleteShader(shader);
      gl.getProgramParameter(program, 0x91b1);
      const early = calls.splice(0);
      for (const _ of [1, 2]) gl.useProgram(program);
      return [early, calls.map(([, name]) => name === gl.LINK_STATUS), 0x91b1];
    });
    assert.deepEqual([early, late], [[['getProgramParameter', completion]], [true]]);
  },

  async 'a refused shader works, whatever the app asks and deletes'(inPage) {
    const found = await inPage(({ gl, patch, link, draw, NO_COMPILE, NO_LINK }) => {
      const questions = [
        () => true,
        (program) => gl.getProgramParameter(program, gl.LINK_STATUS),
        (program) => gl.getProgramInfoLog(program) === '',
        (program) => gl.getAttribLocation(program, 'corner') === 1,
        (program) => gl.getActiveAttrib(program, 0).name === 'corner',
      ];
      const ends = [
        () => {},
        (_, shader) => gl.deleteShader(shader),
        (program, shader) => [gl.detachShader(program, shader), gl.deleteShader(shader)],
      ];
      return [NO_COMPILE, NO_LINK].map((text) =>
        questions.flatMap((ask) =>
          ends.map((end) => {
            const reports = patch(gl);
            const { program, shaders } = link(gl, text);
            for (const shader of shaders) end(program, shader);
            const attached = gl.getAttachedShaders(program);
            const answer = ask(program);
            const pixel = draw(gl, program);
            const kept = gl.getAttachedShaders(program).filter((it) => attached.includes(it));
            return { answer, pixel, reports, lost: attached.length - kept.length };
          }),
        ),
      );
    });
    for (const [runs, pixel, reason] of [
      [found[0], VERTEX_ONLY, /nonsense/],
      [found[1], NEITHER, /other/],
    ]) {
      for (const { reports, ...run } of runs) {
        assert.deepEqual(run, { answer: true, pixel, lost: 0 });
        assertOneRefusal(reports, reason);
      }
    }
  },

  async "a refused shader's status is the original's, before the link's or after"(inPage) {
    const found = await inPage(({ gl, patch, link, draw, NO_COMPILE }) =>
      [true, false].map((isFirst) => {
        const reports = patch(gl);
        const { program, shaders } = link(gl, NO_COMPILE);
        if (!isFirst) gl.useProgram(program);
        const status = gl.getShaderParameter(shaders[1], gl.COMPILE_STATUS);
        const [log, text] = [gl.getShaderInfoLog(shaders[1]), gl.getShaderSource(shaders[1])];
        const pixels = [draw(gl, program)];
        // A program that is in use needs no `useProgram` after a link.
        gl.compileShader(shaders[1]);
        gl.linkProgram(program);
        pixels.push(draw(gl));
        return { reports, seen: [status, log, text === NO_COMPILE, ...pixels] };
      }),
    );
    for (const { reports, seen } of found) {
      assert.deepEqual(seen, [true, '', true, VERTEX_ONLY, VERTEX_ONLY]);
      assertOneRefusal(reports, /nonsense/);
    }
  },

  async 'what the app changes after a link does not reach that program'(inPage) {
    const found = await inPage(({ gl, patch, link, draw, fragment, NO_COMPILE, NO_LINK }) => {
      patch(gl);
      const reused = link(gl, NO_COMPILE);
      gl.shaderSource(reused.shaders[1], 'void main() {}');
      gl.compileShader(reused.shaders[1]);
      const rebound = link(gl, NO_LINK);
      gl.bindAttribLocation(rebound.program, 2, 'corner');
      const sharing = link(gl, fragment(), rebound.shaders[0]);
      return [reused, rebound, sharing].map((it) => draw(gl, it.program));
    });
    assert.deepEqual(found, [VERTEX_ONLY, NEITHER, BOTH]);
  },

  async "a wrong program gets the driver's own messages"(inPage) {
    const { plain, patched, reports } = await inPage(({ gl, patch, link, fragment }) => {
      const texts = [fragment('float x = 1;'), fragment().replaceAll(/\bred\b/g, 'missing')];
      const messages = () => [
        ...texts.map((text) => {
          const { program, shaders } = link(gl, text);
          gl.deleteShader(shaders[1]);
          const status = gl.getProgramParameter(program, gl.LINK_STATUS);
          return [status, gl.getProgramInfoLog(program), gl.getShaderInfoLog(shaders[1])];
        }),
        gl.getProgramParameter(
          link(gl, fragment(), gl.createShader(gl.VERTEX_SHADER)).program,
          gl.LINK_STATUS,
        ),
        gl.getError(),
      ];
      return { plain: messages(), reports: patch(gl), patched: messages() };
    });
    assert.match(plain[0][2], /^ERROR: 0:3: /);
    assert.match(plain[1][1], /missing/);
    assert.deepEqual(patched, plain);
    assert.deepEqual(reports, ['', 'sky', 'sky', 'sky']);
  },

  async 'a shader that is older than the patch links with a refused one'(inPage) {
    const found = await inPage(
      ({ gl, patch, compile, link, draw, fragment, VERTEX, NO_COMPILE }) => {
        const vertex = compile(gl, gl.VERTEX_SHADER, VERTEX);
        patch(gl);
        return [fragment(), NO_COMPILE].map((text) => draw(gl, link(gl, text, vertex).program));
      },
    );
    assert.deepEqual(found, [FRAGMENT_ONLY, NEITHER]);
  },

  async 'a lost context answers as it does unpatched, and is lowered once restored'(inPage) {
    const [plain, patched] = await inPage(async (page) => {
      const { patch, link, draw, fragment, loseAndRestore, newContext, kind } = page;
      async function run(gl) {
        const old = link(gl, page.NO_COMPILE);
        const answers = () =>
          [
            () => gl.shaderSource(null, fragment()),
            () => gl.shaderSource(old.shaders[1]),
            () => gl.getShaderSource(null),
            () => gl.compileShader(null),
            () => gl.linkProgram(null),
            () => gl.useProgram(null),
            () => gl.getShaderParameter(null, gl.COMPILE_STATUS),
            () => gl.getShaderSource(old.shaders[1]),
            () => gl.getShaderParameter(old.shaders[1], gl.COMPILE_STATUS),
            () => gl.getProgramParameter(old.program, gl.LINK_STATUS),
            () => gl.getProgramParameter(link(gl, fragment()).program, gl.LINK_STATUS),
          ].map((ask) => {
            try {
              return [ask(), gl.getError()];
            } catch (error) {
              return error.message;
            }
          });
        const seen = [await loseAndRestore(gl, answers), answers()];
        return { seen, pixel: draw(gl, link(gl, fragment()).program) };
      }
      const plain = await run(newContext(kind));
      const reports = patch(page.gl);
      return [plain, { ...(await run(page.gl)), reports }];
    });
    assert.deepEqual(patched.seen, plain.seen);
    assert.deepEqual([plain.pixel, patched.pixel], [NEITHER, BOTH]);
    assert.deepEqual(patched.reports, ['', 'sky', 'sky']);
  },

  async 'later settings win, from another copy too, and other tools still run'(inPage) {
    const found = await inPage(async (page) => {
      const { gl, patch, link, draw, spy, fragment, newContext, kind } = page;
      const copy = (await import('/copy/pkg/glsl/context.js')).patchContext;
      const prototype = Object.getPrototypeOf(gl);
      const tools = [spy(prototype, ['shaderSource'])];
      const ofAll = patch(prototype, copy);
      const pending = link(gl, page.NO_COMPILE);
      tools.push(spy(gl, ['shaderSource']));
      const replaced = patch(gl);
      tools.push(spy(gl, ['shaderSource']));
      const latest = patch(gl, copy);
      tools.push(spy(prototype, ['shaderSource']), spy(gl, ['shaderSource']));
      const pixels = [draw(gl, pending.program)];
      for (const list of [ofAll, ...tools]) list.length = 0;
      const { program, shaders } = link(gl, fragment('// new'));
      pixels.push(draw(gl, program));
      const passes = tools.map((calls) =>
        calls.map(([, text]) => text.split('// lowered').length - 1),
      );
      const reports = [[...ofAll], replaced, latest];
      const other = newContext(kind);
      pixels.push(draw(other, link(other, fragment()).program));
      return [
        pixels,
        passes,
        reports,
        ofAll,
        gl.getShaderSource(shaders[1]) === fragment('// new'),
      ];
    });
    // The fourth is passed by, since the second had saved the prototype's method by then.
    const passes = [[1, 1], [1, 1], [1, 1], [], [0, 0]];
    assert.deepEqual(found, [
      [VERTEX_ONLY, BOTH, BOTH],
      passes,
      [[], [], ['', 'sky']],
      ['sky'],
      true,
    ]);
  },

  async 'lowerContext mends a pixel, and checks what it is given'(inPage) {
    const found = await inPage(async ({ gl, link, draw, fragment }) => {
      const { init, lowerContext } = await import('/main/pkg/glsl/browser.js');
      const failureOf = (...args) => {
        try {
          return lowerContext(...args) === gl;
        } catch (error) {
          return error.code ?? error.name;
        }
      };
      const failures = [failureOf(gl)];
      await init();
      failures.push(
        failureOf(null),
        failureOf(gl, { keep: ['pwo'] }),
        failureOf(gl, { onShader: 1 }),
      );
      const text = fragment('\n#ifdef FOG\nfloat fog(float x) { return asin(x); }\n#endif').replace(
        '0.0/*guard*/',
        'float(pow(red - 2.0, red + 3.0) < -7.0)',
      );
      const pixelOf = (text) => draw(gl, link(gl, text).program);
      const [pixels, reports] = [[pixelOf(text)], []];
      const onShader = ({ label, rewrites, error }) =>
        reports.push([label, error?.code ?? rewrites.map((it) => it.sourceName).join()]);
      for (const keep of [[], ['pow']]) {
        failures.push(failureOf(gl, { keep, onShader }));
        pixels.push(pixelOf(text));
      }
      link(gl, `${text} (`);
      return { failures, pixels, reports: reports.filter(([label]) => label) };
    });
    assert.deepEqual(found, {
      failures: ['not-initialized', 'TypeError', 'invalid-option', 'invalid-option', true, true],
      pixels: [NEITHER, FRAGMENT_ONLY, NEITHER],
      reports: [
        ['sky', 'pow'],
        ['sky', ''],
        ['sky', 'syntax'],
      ],
    });
  },

  async "a context's settings outlive a later patch of its prototype"(inPage) {
    const found = await inPage(({ gl, patch, link, draw, NO_COMPILE }) => {
      const [own, ofAll] = [patch(gl), patch(Object.getPrototypeOf(gl))];
      return [draw(gl, link(gl, NO_COMPILE).program), own.length, ofAll];
    });
    assert.deepEqual(found, [VERTEX_ONLY, 3, []]);
  },
};

test('in Chromium', needs('chromium'), async (t) => {
  const [browser, address] = [await launch(t), await serveTogether(t, { main: root, copy: root })];
  const page = await browser.newPage();
  for (const kind of ['webgl', 'webgl2']) {
    async function inPage(action) {
      await page.goto(`${address}/main/tests/browser/blank.html`);
      const given = await page.evaluateHandle(async (kind) => {
        const helpers = await import('/main/tests/browser/context-page.js');
        return { ...helpers, kind, gl: helpers.newContext(kind) };
      }, kind);
      return given.evaluate(action);
    }
    for (const [name, run] of Object.entries(CASES))
      await t.test(`${kind}: ${name}`, () => run(inPage));
  }

  await t.test(
    'three.js draws the same picture though every lowered shader is refused',
    async () => {
      const [plain, refused] = await page.evaluate(async () => {
        const THREE = await import('/main/node_modules/three/build/three.module.js');
        const { patchContext } = await import('/main/pkg/glsl/context.js');
        const lower = (text) => ({ code: `${text}\nnonsense`, warnings: [], rewrites: [] });
        async function draw(isPatched) {
          const said = [];
          console.error = (message) => said.push(message);
          const renderer = new THREE.WebGLRenderer({ canvas: new OffscreenCanvas(32, 32) });
          const gl = renderer.getContext();
          const onShader = ({ label, error }) => error && said.push(`${label} ${error.code}`);
          if (isPatched) patchContext(gl, { lower, options: {}, onShader });
          const knot = new THREE.Mesh(
            new THREE.TorusKnotGeometry(),
            new THREE.MeshNormalMaterial(),
          );
          const camera = new THREE.PerspectiveCamera().translateZ(4);
          await renderer.compileAsync(knot, camera);
          renderer.render(knot, camera);
          const pixels = new Uint8Array(32 * 32 * 4);
          gl.readPixels(0, 0, 32, 32, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
          return { said, pixels: [...pixels] };
        }
        return [await draw(false), await draw(true)];
      });
      assert.ok(new Set(plain.pixels).size > 50);
      assert.deepEqual(refused, { ...plain, said: Array(2).fill('MeshNormalMaterial refused') });
    },
  );
});
