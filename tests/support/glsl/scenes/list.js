// The scenes that the libraries draw. A name that ends in `@1` asks for WebGL 1.

const SCENES = {
  three: ['phong', 'standard', 'physical', 'sky', 'water', 'bloom', 'bokeh'],
  babylon: ['standard', 'pbr', 'pbr-layers', 'pipeline', 'standard@1', 'pbr@1', 'pipeline@1'],
  pixi: ['sprites', 'filters', 'blends', 'filters@1'],
  tfjs: ['network', 'math', 'math@1'],
};

export const LIBRARY_SCENES = Object.entries(SCENES).flatMap(([library, names]) =>
  names.map((name) => `${library}/${name}`),
);
