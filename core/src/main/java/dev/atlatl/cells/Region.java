package dev.atlatl.cells;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;

/**
 * The codes of one region, on the heap. Centroids are rotated, and relative to the region's origin.
 *
 * @param firstBlock where each cell starts among the blocks of codes, and where the last one ends
 * @param ownOrigin 1 for a cell that lies too far from the origin to share its query code
 * @param reach for each cell, a float's bits: what its rank gains over its centroid's
 * @param centroids as {@code HalfVectors}
 * @param centroidCodes of the centroids' offsets from the region's centre, as {@code SignCodes}
 * @param codes of the rows' residuals from their cell's centroid, as {@code SignCodes}
 * @param rows the shard's row in each slot of the codes, or -1
 * @param sharesOrigin whether the origin is that of the shard's {@link Outline}, and not the centre
 */
@SuppressWarnings("ArrayRecordComponent")
record Region(
    int[] firstBlock,
    int[] ownOrigin,
    int[] reach,
    int[] centroids,
    int[] centroidCodes,
    int[] codes,
    int[] rows,
    boolean sharesOrigin) {

  static Region read(ByteBuffer section) {
    IntBuffer in = section.asIntBuffer();
    // Version 1 ends after the rows.
    return new Region(
        next(in),
        next(in),
        next(in),
        next(in),
        next(in),
        next(in),
        next(in),
        in.hasRemaining() && next(in)[0] == 1);
  }

  int cells() {
    return ownOrigin.length;
  }

  float reach(int cell) {
    return Float.intBitsToFloat(reach[cell]);
  }

  int blocks(int cell) {
    return firstBlock[cell + 1] - firstBlock[cell];
  }

  void writeTo(OutputStream out) throws IOException {
    for (int[] array :
        List.of(
            firstBlock,
            ownOrigin,
            reach,
            centroids,
            centroidCodes,
            codes,
            rows,
            new int[] {sharesOrigin ? 1 : 0})) {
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
