// The shaders of the benchmark. Each real one uses an operation that lowerkit guards; none was
// chosen by what it costs.

const SMALL = [160, 120];

/** The first passes of crt-guest-advanced leave 1 / gamma in the left half of alpha. */
const guest = { isLinear: true, size: [320, 240], alphaAt: (x) => (x < 0.5 ? 1 / 2.4 : 1) };

const SLANG = {
  'crt/shaders/crt-aperture': {},
  'crt/shaders/crt-caligari': {},
  'crt/shaders/crt-easymode': {},
  'crt/shaders/crt-geom': { size: [320, 240] },
  'crt/shaders/crt-lottes': { size: SMALL },
  'crt/shaders/crt-mattias': { size: SMALL },
  'crt/shaders/guest/advanced/crt-guest-advanced': guest,
  'crt/shaders/guest/advanced/deconvergence': guest,
  'crt/shaders/hyllian/crt-hyllian-fast': {},
  'crt/shaders/zfast_crt/zfast_crt_geo': { isLinear: true },
  'ntsc/shaders/maister/ntsc-pass1-composite-3phase': {},
  'ntsc/shaders/mame-ntsc/ntsc-mame-singlepass': { size: SMALL },
  'pal/shaders/pal-singlepass': { size: SMALL },
  'procedural/iq-raymarching-primitives': { size: [80, 60] },
  'procedural/shane-latticetutorial': { size: [80, 60] },
  'procedural/srtuss-star-swirl': { size: [320, 240] },
  'procedural/tdm-seascape': { size: [80, 60] },
  'vhs/shaders/vhs': { isLinear: true, size: [320, 240] },
};

const SCENES = {
  'babylon/chromatic-aberration': {},
  'babylon/grain': {},
  'babylon/image-processing': {},
  'babylon/pbr': {},
  'babylon/pbr-layers': {},
  'babylon/standard': {},
  'three/agx-output': {},
  'three/hash-blur': { size: SMALL },
  'three/phong': {},
  'three/physical': {},
  'three/sky': {},
  'three/standard': {},
};

/** Every third one is held out: tune to the rest, and let those say whether the gain is general. */
const REAL = [
  ...Object.entries(SLANG).map(([path, settings]) => ({
    kind: 'slang',
    name: `slang/${path.split('/').at(-1)}`,
    path: `${path}.slang`,
    ...settings,
  })),
  ...Object.entries(SCENES).map(([name, settings]) => ({ kind: 'scene', name, ...settings })),
].map((shader, index) => ({ ...shader, isReal: true, isHeldOut: index % 3 === 2 }));

const OURS = [
  { kind: 'chain', name: 'remainder/50-vec4' },
  { kind: 'loop', name: 'mod/small', first: 0.5, spacing: 0.001 },
  { kind: 'loop', name: 'mod/1e4', first: 3e4, spacing: 0.01 },
  { kind: 'loop', name: 'mod/1e6', first: 3e6, spacing: 0.25 },
  { kind: 'loop', name: 'mod/huge', first: 1e10, spacing: 1024 },
  { kind: 'loop', name: 'mod/nan', first: Number.NaN, spacing: 1 },
];

export const SHADERS = [...REAL, ...OURS];
