package dev.atlatl.vector;

import java.util.Arrays;

/** The kernels without the Vector API. They define what the SIMD kernels must compute. */
final class PlainKernels implements Kernels {
  private final String reason;

  PlainKernels(String reason) {
    this.reason = reason;
  }

  @Override
  public String name() {
    return "plain Java (" + reason + ")";
  }

  @Override
  public float dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return (float) sum;
  }

  @Override
  public float squaredDistance(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return (float) sum;
  }

  @Override
  public void addScaled(float[] a, float factor, float[] b, float[] into) {
    for (int i = 0; i < into.length; i++) {
      into[i] = a[i] + factor * b[i];
    }
  }

  @Override
  public void widen(byte[] bytes, int offset, float[] into) {
    for (int i = 0; i < bytes.length; i++) {
      into[i] = (float) (bytes[i] + offset);
    }
  }

  @Override
  public float halfDot(float[] a, int[] halves, int offset) {
    int half = a.length / 2;
    float sum = 0;
    for (int i = 0; i < half; i++) {
      int pair = halves[offset + i];
      sum += a[i] * HalfVectors.low(pair) + a[half + i] * HalfVectors.high(pair);
    }
    return sum;
  }

  @Override
  public float halfSquaredDistance(float[] a, int[] halves, int offset) {
    int half = a.length / 2;
    float sum = 0;
    for (int i = 0; i < half; i++) {
      float low = a[i] - HalfVectors.low(halves[offset + i]);
      float high = a[half + i] - HalfVectors.high(halves[offset + i]);
      sum += low * low + high * high;
    }
    return sum;
  }

  @Override
  public void score(Matrix rows, int from, int count, Panels panels, float[] out) {
    int dim = rows.dim();
    float[] values = rows.values();
    float[] weights = panels.weights();
    for (int row = 0; row < count; row++) {
      int start = (from + row) * dim;
      for (int column = 0; column < panels.width(); column += 4) {
        int at = panels.start(column);
        float a = panels.bias()[column];
        float b = panels.bias()[column + 1];
        float c = panels.bias()[column + 2];
        float d = panels.bias()[column + 3];
        for (int i = 0; i < dim; i++, at += Panels.COLUMNS) {
          float value = values[start + i];
          a += value * weights[at];
          b += value * weights[at + 1];
          c += value * weights[at + 2];
          d += value * weights[at + 3];
        }
        int to = row * panels.width() + column;
        out[to] = a;
        out[to + 1] = b;
        out[to + 2] = c;
        out[to + 3] = d;
      }
    }
  }

  @Override
  public int argmin(float[] values, int offset, int length) {
    int best = 0;
    for (int i = 1; i < length; i++) {
      if (values[offset + i] < values[offset + best]) {
        best = i;
      }
    }
    return best;
  }

  @Override
  public void mix(float[] from, int shift, float[] factors, float[] into) {
    int half = factors.length;
    for (int i = 0, other = shift; i < half; i++, other = other + 1 == half ? 0 : other + 1) {
      float x = from[i] * Rotation.SCALE;
      float y = from[half + other] * factors[i];
      int to = i + (i & -LANES);
      into[to] = x + y;
      into[to + LANES] = x - y;
    }
  }

  @Override
  public void signs(float[] values, float[] units, float[] halves) {
    for (int i = 0; i < values.length; i++) {
      units[i] = values[i] < 0 ? -1 : 1;
    }
    int words = values.length / Integer.SIZE;
    for (int word = 0; word < words; word++) {
      float low = 0;
      float high = 0;
      for (int bit = Short.SIZE - 1; bit >= 0; bit--) {
        low += low + units[bit * words + word];
        high += high + units[(Short.SIZE + bit) * words + word];
      }
      halves[word] = low;
      halves[halves.length / 2 + word] = high;
    }
  }

  @Override
  public void quantize(float[] values, float inverseStep, QueryCode query) {
    int[] planes = query.planes;
    for (int word = 0; word < query.words; word++) {
      for (int plane = 0; plane < QueryCode.PLANES; plane++) {
        planes[plane * query.stride + word] = 0;
      }
      for (int bit = 0; bit < Integer.SIZE; bit++) {
        float level = values[bit * query.words + word] * inverseStep + QueryCode.ROUNDING;
        int nibble =
            Math.max(0, Math.min(15, Float.floatToRawIntBits(level) - QueryCode.LEVEL_ZERO));
        for (int plane = 0; plane < QueryCode.PLANES; plane++) {
          planes[plane * query.stride + word] |= (nibble >> plane & 1) << bit;
        }
      }
    }
  }

  @Override
  public void estimate(
      int[] codes, int from, int blocks, QueryCode query, float[] out, int offset) {
    int words = query.words;
    int stride = query.stride;
    int[] planes = query.planes;
    for (int row = 0; row < blocks * LANES; row++) {
      int at = (from + row / LANES) * SignCodes.blockLength(words) + row % LANES;
      int distance = 0;
      for (int word = 0; word < words; word++, at += LANES) {
        int code = codes[at];
        distance +=
            Integer.bitCount(code ^ planes[word])
                + 2 * Integer.bitCount(code ^ planes[stride + word])
                + 4 * Integer.bitCount(code ^ planes[2 * stride + word])
                + 8 * Integer.bitCount(code ^ planes[3 * stride + word]);
      }
      float bias = HalfVectors.high(codes[at]);
      float factor = HalfVectors.low(codes[at]);
      out[offset + row] = factor * (query.scale * distance + query.shift) + (bias + query.base);
    }
  }

  @Override
  public void keep(float[] values, int offset, int bits) {
    for (int i = 0; i < LANES; i++) {
      if ((bits >> i & 1) == 0) {
        values[offset + i] = Float.POSITIVE_INFINITY;
      }
    }
  }

  @Override
  public float minima(float[] values, int length, float[] minima, int groups) {
    Arrays.fill(minima, 0, groups, Float.POSITIVE_INFINITY);
    for (int start = 0; start < length; start += groups) {
      for (int group = 0; group < Math.min(groups, length - start); group++) {
        minima[group] = Math.min(minima[group], values[start + group]);
      }
    }
    float largest = -Float.MAX_VALUE;
    for (int group = 0; group < groups; group++) {
      largest = minima[group] <= Float.MAX_VALUE ? Math.max(largest, minima[group]) : largest;
    }
    return largest;
  }

  @Override
  public int countAtMost(float[] values, int length, float limit) {
    int count = 0;
    for (int i = 0; i < length; i++) {
      count += values[i] <= limit ? 1 : 0;
    }
    return count;
  }

  @Override
  public int collectAtMost(float[] values, int from, int to, float limit, int[] positions) {
    int count = 0;
    for (int i = from; i < to; i++) {
      if (values[i] <= limit) {
        positions[count++] = i;
      }
    }
    return count;
  }

  @Override
  public void rank(int[] keys, int count, int[] ranks) {
    int[] sorted = Arrays.copyOf(keys, count);
    Arrays.sort(sorted);
    for (int i = 0; i < count; i++) {
      ranks[i] = Arrays.binarySearch(sorted, keys[i]);
    }
  }
}
