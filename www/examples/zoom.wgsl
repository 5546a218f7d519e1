// The Mandelbrot set, in a view that is 1e-13 wide. Try other widths.
const WIDTH = 1e-13;
const CENTRE = vec2<f64>(-0.10109636384562216, 0.9562865108091415);

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  let c = CENTRE + vec2<f64>((uv - 0.5) * vec2f(1, 0.375)) * WIDTH;
  var z = c;
  for (var steps = 0; steps < 500; steps++) {
    let square = z * z;
    if square.x + square.y > 4.0 { return colour(steps); }
    z = vec2(square.x - square.y, 2.0 * z.x * z.y) + c;
  }
  return vec4f(0, 0, 0, 1);
}

fn colour(steps: i32) -> vec4f {
  let wave = abs(fract(f32(steps) / 28 + vec3f(0, 0.15, 0.3)) * 2 - 1);
  return vec4f(smoothstep(vec3f(0), vec3f(1), wave), 1);
}
