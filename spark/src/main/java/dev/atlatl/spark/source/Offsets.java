package dev.atlatl.spark.source;

import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.spark.unsafe.Platform;

/**
 * Where each value of a string or list vector starts.
 *
 * @param width the bytes of an offset, or 0 if all values have the fixed length
 */
record Offsets(long address, int width, int fixedLength) {
  static Offsets of(FieldVector vector) {
    ArrowType type = vector.getField().getType();
    return switch (type.getTypeID()) {
      case FixedSizeList -> new Offsets(0, 0, ((ArrowType.FixedSizeList) type).getListSize());
      case FixedSizeBinary -> new Offsets(0, 0, ((ArrowType.FixedSizeBinary) type).getByteWidth());
      case LargeList, LargeUtf8, LargeBinary -> new Offsets(vector.getOffsetBufferAddress(), 8, 0);
      default -> new Offsets(vector.getOffsetBufferAddress(), 4, 0);
    };
  }

  long start(int row) {
    return switch (width) {
      case 4 -> Platform.getInt(null, address + 4L * row);
      case 8 -> Platform.getLong(null, address + 8L * row);
      default -> (long) fixedLength * row;
    };
  }

  int length(int row) {
    return Math.toIntExact(start(row + 1) - start(row));
  }
}
