package dev.atlatl.lance;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.lance.BlobFile;
import org.lance.Dataset;

/** A blob column of one batch. A scan gives only each value's place and size, not its bytes. */
public final class Blobs {
  /** The field metadata that makes a large binary column a blob column. */
  public static final String ENCODING_KEY = "lance-encoding:blob";

  // Each blob is one request, so on an object store they must overlap.
  private static final ExecutorService READERS = new ForkJoinPool(16);

  private final StructVector descriptions;
  private final UInt8Vector positions;
  private final UInt8Vector sizes;

  Blobs(FieldVector descriptions) {
    this.descriptions = (StructVector) descriptions;
    this.positions = this.descriptions.getChild("position", UInt8Vector.class);
    this.sizes = this.descriptions.getChild("size", UInt8Vector.class);
  }

  public static boolean isBlob(Field field) {
    return field.getMetadata().containsKey(ENCODING_KEY) || Extensions.is(field, "lance.blob.v2");
  }

  long bytes() {
    return IntStream.range(0, sizes.getValueCount()).mapToLong(this::bytes).sum();
  }

  long bytes(int row) {
    return isNull(row) ? 0 : sizes.get(row);
  }

  /** Each version of the file format has its own mark for null. */
  private boolean isNull(int row) {
    if (descriptions.isNull(row) || sizes.isNull(row)) {
      return true;
    }
    if (sizes.get(row) > 0) {
      return false;
    }
    return descriptions.getChild("kind") == null
        ? positions.get(row) == 1
        : !isExternal(row) && positions.get(row) == 0;
  }

  /** A blob outside the table may have no recorded size. */
  private boolean isExternal(int row) {
    return descriptions.getChild("kind") instanceof UInt1Vector kinds && kinds.get(row) == 3;
  }

  /** Replaces the descriptions in their batch by the bytes. */
  void load(Dataset dataset, Batch batch) throws IOException {
    String column = descriptions.getName();
    long[] rowIds = batch.longs(RowAddress.ID_COLUMN);
    List<Long> ids =
        IntStream.range(0, batch.rows())
            .filter(this::hasBytes)
            .mapToObj(row -> rowIds[row])
            .toList();
    var contents = read(ids.isEmpty() ? List.of() : dataset.takeBlobs(ids, column)).iterator();
    LargeVarBinaryVector values = new LargeVarBinaryVector(column, Memory.ALLOCATOR);
    values.allocateNew(Math.max(1, bytes()), batch.rows());
    for (int row = 0; row < batch.rows(); row++) {
      if (!isNull(row)) {
        values.setSafe(row, hasBytes(row) ? contents.next() : new byte[0]);
      }
    }
    values.setValueCount(batch.rows());
    batch.replace(values);
  }

  private boolean hasBytes(int row) {
    return !isNull(row) && (sizes.get(row) > 0 || isExternal(row));
  }

  private static List<byte[]> read(List<BlobFile> files) throws IOException {
    List<Callable<byte[]>> reads = new ArrayList<>();
    for (BlobFile file : files) {
      reads.add(
          () -> {
            try (file) {
              return file.read();
            }
          });
    }
    try {
      List<byte[]> contents = new ArrayList<>();
      for (Future<byte[]> read : READERS.invokeAll(reads)) {
        contents.add(read.get());
      }
      return contents;
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
