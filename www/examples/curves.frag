#version 300 es
// The curves x, x^3, x^5 and x^7. Each should rise all the way.
precision highp float;
in vec2 uv;
out vec4 colour;

void main() {
  float tile = floor(uv.x * 4.0);
  vec2 p = vec2(fract(uv.x * 4.0), uv.y) * 2.2 - 1.1;

  // On the left of each tile, p.x is negative.
  float curve = pow(p.x, 2.0 * tile + 1.0);

  float above = p.y - 0.8 * curve;
  vec3 land = mix(vec3(0.1, 0.6, 0.55), vec3(0.5, 0.3, 0.85), tile / 3.0);
  vec3 sky = vec3(1.0, 0.9, 0.75);
  vec3 scene = mix(land, sky, smoothstep(-0.015, 0.015, above)) - 0.15 * abs(above);
  colour = vec4(abs(p.x) > 1.07 ? vec3(1.0) : scene, 1.0);
}
