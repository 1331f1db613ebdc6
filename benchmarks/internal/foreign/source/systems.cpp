// Usage: systems ENTITIES flock|chase. For each count of ticks that it reads, it runs systems.ispc and
// prints their nanoseconds, and two numbers of the last entity.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

extern "C" void flock(int, int, float *, float *, int *, int *, int *, float *, int *);
extern "C" void chase(int, float *, float *, float *, int *, float *, float *);

static uint32_t state;

static float next() {
  state = state * 1664525 + 1013904223;
  return float(state >> 8) / (1 << 24);
}

template <class Tick> static void serve(Tick tick, const float &a, const float &b) {
  for (int ticks; std::scanf("%d", &ticks) == 1; std::fflush(stdout)) {
    auto start = std::chrono::steady_clock::now();
    while (ticks-- > 0) tick();
    std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    std::printf("%.0f %.9g %.9g\n", took.count(), a, b);
  }
}

int main(int, char **args) {
  using Floats = std::vector<float>;
  using Ints = std::vector<int>;
  int n = std::atoi(args[1]);
  if (args[2][0] == 'f') {
    int cells = int(std::ceil(std::sqrt(n) / 2));
    Floats in(4 * n), sorted(4 * (n + 16)), push(2 * n);
    Ints cell(n), starts((cells + 2) * (cells + 2) + 1), from(n), mates(n);
    state = 1;
    for (int i = 0; i < n; i++)
      for (int k = 0; k < 4; k++) in[k * n + i] = next() * float(k < 2 ? 2 * cells : 1);
    serve([&] { flock(n, cells, in.data(), sorted.data(), cell.data(), starts.data(), from.data(), push.data(), mates.data()); },
          push[n - 1], push[2 * n - 1]);
    return 0;
  }
  Floats xs(n), ys(n), headings(n), lairs(2048), ground(512 * 512);
  Ints homes(n);
  state = 2;
  for (float &axis : lairs) axis = next() * 512;
  for (int i = 0; i < n; i++) xs[i] = next() * 512, ys[i] = next() * 512, homes[i] = int(next() * 1024);
  for (float &pace : ground) pace = 1 + next();
  serve([&] { chase(n, xs.data(), ys.data(), headings.data(), homes.data(), lairs.data(), ground.data()); }, xs[n - 1], ys[n - 1]);
}
