package dev.atlatl.cells;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;

/**
 * The codes of one region, on the heap. Centroids are rotated, and relative to the region's centre.
 *
 * @param firstBlock where each cell starts among the blocks of codes, and where the last one ends
 * @param ownOrigin 1 for a cell that lies too far from the centre to share its query code
 * @param reach for each cell, a float's bits: what its rank gains over its centroid's
 * @param centroids as {@code HalfVectors}
 * @param centroidCodes as {@code SignCodes}
 * @param codes of the rows' residuals from their cell's centroid, as {@code SignCodes}
 * @param rows the shard's row in each slot of the codes, or -1
 */
@SuppressWarnings("ArrayRecordComponent")
record Region(
    int[] firstBlock,
    int[] ownOrigin,
    int[] reach,
    int[] centroids,
    int[] centroidCodes,
    int[] codes,
    int[] rows) {

  static Region read(ByteBuffer section) {
    IntBuffer in = section.asIntBuffer();
    return new Region(next(in), next(in), next(in), next(in), next(in), next(in), next(in));
  }

  int cells() {
    return ownOrigin.length;
  }

  void writeTo(OutputStream out) throws IOException {
    for (int[] array :
        List.of(firstBlock, ownOrigin, reach, centroids, centroidCodes, codes, rows)) {
      ByteBuffer bytes = ByteBuffer.allocate((array.length + 1) * Integer.BYTES);
      bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(array.length).put(array);
      out.write(bytes.array());
    }
  }

  private static int[] next(IntBuffer in) {
    int[] array = new int[in.get()];
    in.get(array);
    return array;
  }
}
