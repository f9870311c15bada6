package dev.atlatl.cells;

import dev.atlatl.Metric;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.vector.Kernels;
import java.util.Arrays;

/** A shard's vectors as they were given, in the order of their rows. */
record StoredVectors(MappedFile file, long start, Encoding encoding, int dim, Metric metric) {

  /** Vectors that fit in bytes exactly are kept so, since a rerank waits mostly for memory. */
  enum Encoding {
    SIGNED_BYTES("vectors.i8", 1, 0),
    UNSIGNED_BYTES("vectors.u8", 1, 128),
    FLOATS("vectors.f32", Float.BYTES, 0);

    final String section;
    final int bytes;

    /** A stored byte is the value less this. */
    final int offset;

    Encoding(String section, int bytes, int offset) {
      this.section = section;
      this.bytes = bytes;
      this.offset = offset;
    }
  }

  StoredVectors(MappedFile file, long start, Encoding encoding, IndexSchema schema) {
    this(file, start, encoding, schema.dim(), schema.metric());
  }

  static StoredVectors of(SectionFile file, IndexSchema schema) {
    Encoding encoding =
        Arrays.stream(Encoding.values())
            .filter(any -> file.has(any.section))
            .findFirst()
            .orElse(Encoding.FLOATS);
    return new StoredVectors(file.bytes, file.start(encoding.section), encoding, schema);
  }

  /** Room for one thread to read vectors into. */
  static final class Buffer {
    final float[] vector;
    private final byte[] bytes;

    Buffer(int dim) {
      vector = new float[dim];
      bytes = new byte[dim];
    }
  }

  /** Returns the buffer's vector. */
  float[] get(int row, Buffer into) {
    if (encoding == Encoding.FLOATS) {
      file.get(position(row), into.vector);
    } else {
      file.get(position(row), into.bytes);
      Kernels.ACTIVE.widen(into.bytes, encoding.offset, into.vector);
    }
    return into.vector;
  }

  void announce(int row, Prefetch prefetch) {
    file.announce(position(row), bytesPerRow(), prefetch);
  }

  int bytesPerRow() {
    return dim * encoding.bytes;
  }

  private long position(int row) {
    return start + (long) row * dim * encoding.bytes;
  }
}
