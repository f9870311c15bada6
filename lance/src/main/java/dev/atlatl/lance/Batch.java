package dev.atlatl.lance;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Rows in Arrow's off-heap memory, valid until closed. */
public final class Batch implements AutoCloseable {
  private final List<FieldVector> vectors;
  private final DictionaryProvider.MapDictionaryProvider dictionaries =
      new DictionaryProvider.MapDictionaryProvider();
  private final int rows;

  /** Keeps the reader's current rows, without a copy, past its next call. */
  Batch(ArrowReader reader) throws IOException {
    rows = reader.getVectorSchemaRoot().getRowCount();
    vectors = new ArrayList<>(share(reader.getVectorSchemaRoot()));
    for (Dictionary dictionary : reader.getDictionaryVectors().values()) {
      FieldVector values = share(VectorSchemaRoot.of(dictionary.getVector())).get(0);
      dictionaries.put(new Dictionary(values, dictionary.getEncoding()));
    }
  }

  /** Without columns yet. */
  Batch(int rows) {
    this.rows = rows;
    vectors = new ArrayList<>();
  }

  private static List<FieldVector> share(VectorSchemaRoot source) {
    VectorSchemaRoot shared = VectorSchemaRoot.create(source.getSchema(), Memory.ALLOCATOR);
    try (ArrowRecordBatch buffers = new VectorUnloader(source).getRecordBatch()) {
      new VectorLoader(shared).load(buffers);
    }
    return shared.getFieldVectors();
  }

  public int rows() {
    return rows;
  }

  public FieldVector column(String name) {
    for (FieldVector vector : vectors) {
      if (vector.getName().equals(name)) {
        return vector;
      }
    }
    throw new IllegalArgumentException("The batch has no column " + name);
  }

  public DictionaryProvider dictionaries() {
    return dictionaries;
  }

  public long bytes() {
    return vectors.stream().mapToLong(Batch::bytes).sum();
  }

  /** Arrow's own total is an int. */
  static long bytes(FieldVector vector) {
    return vector.getFieldBuffers().stream().mapToLong(buffer -> buffer.readableBytes()).sum()
        + vector.getChildrenFromFields().stream().mapToLong(Batch::bytes).sum();
  }

  long[] longs(String column) {
    return IntStream.range(0, rows).mapToLong(((UInt8Vector) column(column))::get).toArray();
  }

  void add(FieldVector vector) {
    vectors.add(vector);
  }

  void replace(FieldVector vector) {
    FieldVector old = column(vector.getName());
    vectors.set(vectors.indexOf(old), vector);
    old.close();
  }

  @Override
  public void close() {
    vectors.forEach(FieldVector::close);
    dictionaries.close();
  }
}
