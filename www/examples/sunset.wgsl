// A sunset in 16-bit floats, which a device need not have.
enable f16;

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  let p = vec2h((uv - vec2f(0.5, 0.3)) * vec2f(8, 3));
  let isSea = p.y < 0;
  let ripple = select(0h, abs(fract(p.y * 6) - 0.5) * p.y, isSea);
  let away = length(vec2h(p.x + ripple, abs(p.y) - 0.5));
  let sky = mix(vec3h(1, 0.45, 0.3), vec3h(0.25, 0.2, 0.55), saturate(away / 3.5));
  let scene = mix(sky, vec3h(1, 0.9, 0.55), saturate((0.85 - away) * 40));
  return vec4f(vec3f(scene * select(vec3h(1), vec3h(0.95, 0.75, 0.8), isSea)), 1);
}
