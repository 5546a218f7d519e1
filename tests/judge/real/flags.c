// Bytes as C keeps them: bools, tables, unions and structs with padding.
typedef _Bool bool;
typedef unsigned char byte;
typedef byte byte4 __attribute__((ext_vector_type(4)));
typedef struct {
  float t;
  short id;
  bool hit;
  int bounces;
} Hit;

static const byte shuffled[11] = {3, 201, 4, 7, 95, 0, 2, 6, 255, 128, 1};
static bool seen, visited[6];
static Hit history[4];

static bool is_inside(unsigned x, bool is_strict) {
  bool result = is_strict ? x % 7 < 3 : x % 7 <= 3;
  return result;
}

// LLVM finds that this reads no memory.
__attribute__((noinline)) static void visit(unsigned n) { visited[n % 6] = 1; }

static unsigned flags(unsigned n) {
  bool set[8] = {0}, any = 0;
  set[n & 7] = is_inside(n, n & 8);
  for (int i = 0; i < 8; i++) any |= set[i] && i != 2;
  seen = seen != any;
  visited[(n + 1) % 6] = 0;
  visit(n);
  visited[(n + 1) % 6] = n & 16;
  return seen + 2 * visited[n / 3 % 6] + 4 * visited[n % 6];
}

static unsigned hits(unsigned n) {
  Hit nearest = {1e9f, -1, 1, 5};
  if (n & 1) nearest = history[n / 2 % 4];
  nearest.hit = !nearest.hit;
  nearest.id += n;
  history[n % 4] = nearest;
  return nearest.hit + nearest.bounces + history[n / 5 % 4].id + (nearest.t > 1);
}

static unsigned colour(unsigned n) {
  union {
    unsigned word;
    byte channels[4];
  } pixel = {n * 2654435761u};
  pixel.channels[n % 4] += shuffled[shuffled[n % 11] % 11];
  byte4 lanes = {pixel.word, n, 3, pixel.channels[1]};
  lanes += lanes.wzyx;
  return pixel.word + lanes.x + lanes[n % 4];
}

long long f0(unsigned n) { return flags(n) + 8 * hits(n) + 31 * colour(n); }
