// The flock and the chase of package wild.

// Eight consecutive sorted flyers share the candidates of the cells that they span.
export void flock(uniform int n, uniform int cells, uniform float given[], uniform float sorted[], uniform int cell[],
                  uniform int starts[], uniform int from[], uniform float push[], uniform int mates[]) {
  uniform int width = cells + 2, stride = n + programCount;
  foreach (c = 0 ... width * width + 1) starts[c] = 0;
  foreach (i = 0 ... n) cell[i] = ((int)(given[n + i] * 0.5f) + 1) * width + (int)(given[i] * 0.5f) + 1;
  for (uniform int i = 0; i < n; i++) starts[cell[i]]++;
  for (uniform int c = 1; c <= width * width; c++) starts[c] += starts[c - 1];
  for (uniform int i = n - 1; i >= 0; i--) from[--starts[cell[i]]] = i;
  uniform float *uniform xs = sorted, *uniform ys = sorted + stride, *uniform us = sorted + 2 * stride, *uniform vs = sorted + 3 * stride;
  foreach (i = 0 ... n) {
    int k = from[i];
    xs[i] = given[k], ys[i] = given[n + k], us[i] = given[2 * n + k], vs[i] = given[3 * n + k];
  }
  for (uniform int first = 0; first < n; first += programCount) {
    int i = first + programIndex, count = 0;
    float x = xs[i], y = ys[i], u = us[i], v = vs[i], px = 0, py = 0;
    uniform int lo = cell[from[first]], hi = cell[from[min(first + programCount, n) - 1]], done = 0;
    for (uniform int row = -width; row <= width; row += width) {
      uniform int end = starts[hi + row + 2];
      for (uniform int k = max(starts[lo + row - 1], done); k < end; k++) {
        float gx = x - xs[k], gy = y - ys[k];
        float square = gx * gx + gy * gy;
        float weight = 1 / (square + 0.01f);
        bool mate = and(square <= 4, k != i);
        px = select(mate, px + (gx * weight + (us[k] - u) * 0.1f), px);
        py = select(mate, py + (gy * weight + (vs[k] - v) * 0.1f), py);
        count = select(mate, count + 1, count);
      }
      done = end;
    }
    if (i < n) {
      int k = from[i];
      push[k] = px, push[n + k] = py, mates[k] = count;
    }
  }
}

export void chase(uniform int n, uniform float xs[], uniform float ys[], uniform float headings[], uniform int homes[],
                  uniform float lairs[], uniform float ground[]) {
  foreach (i = 0 ... n) {
    float x = xs[i], y = ys[i], heading = headings[i], s, c;
    float turn = atan2(lairs[2 * homes[i] + 1] - y, lairs[2 * homes[i]] - x) - heading;
    heading += clamp(turn - 6.2831855f * floor(turn * 0.15915494f + 0.5f), -0.1f, 0.1f);
    float stride = ground[(((int)y & 511) << 9) + ((int)x & 511)] * (1.0f / 60);
    sincos(heading, &s, &c);
    xs[i] = x + c * stride, ys[i] = y + s * stride, headings[i] = heading;
  }
}
