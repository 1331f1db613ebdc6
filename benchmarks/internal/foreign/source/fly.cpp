// The fly kernel's arithmetic over an EnTT owning group.
//
// Usage: fly ENTITIES. For each number on standard input it runs that many
// ticks, and prints their nanoseconds and the last entity's height and life.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <entt/entity/registry.hpp>

struct Place { float x, y, z; };
struct Motion { float x, y, z; };
struct Life { float seconds; };

template <typename Group>
[[gnu::noinline]] void tick(Group &group) {
  group.each([](Place &at, Motion &v, Life &life) {
    constexpr float dt = 1.0f / 60, gravity = 9.8f, topSpeed = 50;
    v.z -= gravity * dt;
    const float speed = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    if (speed > topSpeed) {
      const float k = topSpeed / speed;
      v = {v.x * k, v.y * k, v.z * k};
    }
    at = {at.x + v.x * dt, at.y + v.y * dt, at.z + v.z * dt};
    life.seconds -= dt;
  });
}

int main(int argc, char **argv) {
  const int entities = argc >= 2 ? std::atoi(argv[1]) : 0;
  if (entities < 1) {
    std::fputs("usage: fly ENTITIES\n", stderr);
    return 2;
  }
  entt::registry registry;
  auto group = registry.group<Place, Motion, Life>();
  entt::entity last{};
  for (int i = 0; i < entities; i++) {
    last = registry.create();
    registry.emplace<Place>(last);
    registry.emplace<Motion>(last);
    registry.emplace<Life>(last);
  }
  for (int ticks; std::scanf("%d", &ticks) == 1; std::fflush(stdout)) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < ticks; i++) tick(group);
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    std::printf("%.0f %.9g %.9g\n", took.count(), group.get<Place>(last).z, group.get<Life>(last).seconds);
  }
}
