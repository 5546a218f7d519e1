// The Mandelbrot set, in doubles. mandelbrot.html draws it, and again with `Real` as f32.
alias Real = f64;

struct View {
  centre: vec2<f64>,
  width: f64,
  pixels: u32,
  most_steps: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read_write> counts: array<u32>;

fn steps_to_escape(c: vec2<Real>) -> u32 {
  var z = c;
  var steps = 0u;
  while steps < view.most_steps {
    let square = z * z;
    if square.x + square.y > 4.0 { break; }
    z = vec2(square.x - square.y, 2.0 * z.x * z.y) + c;
    steps++;
  }
  return steps;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pixel = vec2(id.x % view.pixels, id.x / view.pixels);
  let offset = (vec2<f64>(pixel) / f64(view.pixels) - 0.5) * view.width;
  counts[id.x] = steps_to_escape(vec2<Real>(view.centre + offset));
}
