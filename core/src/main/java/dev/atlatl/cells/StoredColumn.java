package dev.atlatl.cells;

import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.ValueCodec;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One column in two sections: its encoded values, and where each starts and the last ends. */
record StoredColumn(MappedFile file, long offsets, long values, ColumnType type) {

  StoredColumn(SectionFile file, String name, ColumnType type) {
    this(file.bytes, file.start(name + ".offsets"), file.start(name + ".values"), type);
  }

  @Nullable Object get(int row) {
    long start = file.getLong(offsets + (long) row * Long.BYTES);
    long end = file.getLong(offsets + (row + 1L) * Long.BYTES);
    return ValueCodec.read(
        type, ByteBuffer.wrap(file.getBytes(values + start, (int) (end - start))));
  }

  /** Collects a column beside the shard's file until its turn comes. */
  static final class Writer implements Closeable {
    private final ColumnType type;
    private final Spill offsets;
    private final Spill values;
    private final ByteArrayOutputStream value = new ByteArrayOutputStream();
    private final DataOutputStream encoder = new DataOutputStream(value);
    private long length;

    Writer(Path folder, String name, ColumnType type) throws IOException {
      this.type = type;
      offsets = new Spill(folder, name + ".offsets");
      values = new Spill(folder, name + ".values");
      offsets.writeLong(0);
    }

    void add(@Nullable Object next) throws IOException {
      value.reset();
      ValueCodec.write(type, next, encoder);
      value.writeTo(values.out);
      length += value.size();
      offsets.writeLong(length);
    }

    void moveTo(SectionWriter file) throws IOException {
      offsets.moveTo(file);
      values.moveTo(file);
    }

    @Override
    public void close() throws IOException {
      try (values) {
        offsets.close();
      }
    }
  }
}
