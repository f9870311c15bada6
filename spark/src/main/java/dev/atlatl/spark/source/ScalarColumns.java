package dev.atlatl.spark.source;

import dev.atlatl.AtlatlException;
import dev.atlatl.lance.Extensions;
import dev.atlatl.lance.RowAddress;
import java.math.BigDecimal;
import java.time.Duration;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Views of vectors whose values have no parts. */
final class ScalarColumns {
  private ScalarColumns() {}

  static ArrowColumn of(FieldVector vector, DataType type) {
    if (Extensions.isBfloat16(vector.getField())) {
      return new Floats(vector, type);
    }
    return switch (vector.getField().getType().getTypeID()) {
      case Null -> new ArrowColumn(vector, type);
      case Bool -> new Booleans(vector, type);
      case Int -> new Integers(vector, type);
      case Date, Time, Timestamp, Duration -> new Times(vector, type);
      case FloatingPoint -> new Floats(vector, type);
      case Decimal -> new Decimals(vector, type);
      case Utf8, LargeUtf8, Binary, LargeBinary, FixedSizeBinary -> new Bytes(vector, type);
      default ->
          throw new AtlatlException(
              "Cannot read the Lance field %s as %s. Move blobs out of structs and lists."
                  .formatted(vector.getField(), type.sql()));
    };
  }

  private static final class Booleans extends ArrowColumn {
    private final long data;

    Booleans(FieldVector vector, DataType type) {
      super(vector, type);
      data = vector.getDataBufferAddress();
    }

    @Override
    public boolean getBoolean(int row) {
      return bit(data, row);
    }
  }

  static class Integers extends ArrowColumn {
    private final long data;
    private final int width;
    private final long mask;

    Integers(FieldVector vector, DataType type) {
      super(vector, type);
      data = vector.getDataBufferAddress();
      width = ((BaseFixedWidthVector) vector).getTypeWidth();
      boolean unsigned = vector.getField().getType() instanceof ArrowType.Int i && !i.getIsSigned();
      mask = unsigned ? -1L >>> (64 - 8 * width) : -1L;
    }

    @Override
    public long getLong(int row) {
      return mask
          & switch (width) {
            case 8 -> Platform.getLong(null, data + 8L * row);
            case 4 -> Platform.getInt(null, data + 4L * row);
            case 2 -> Platform.getShort(null, data + 2L * row);
            default -> Platform.getByte(null, data + row);
          };
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
      return Decimal.apply(new BigDecimal(Long.toUnsignedString(getLong(row))), precision, scale);
    }
  }

  static final class Fragments extends Integers {
    Fragments(FieldVector addresses) {
      super(addresses, DataTypes.IntegerType);
    }

    @Override
    public int getInt(int row) {
      return RowAddress.fragment(getLong(row));
    }
  }

  private static final class Times extends Integers {
    private final long factor;
    private final long divisor;

    Times(FieldVector vector, DataType type) {
      super(vector, type);
      long stored = ArrowTypes.nanosPerStep(vector.getField().getType());
      long wanted = ArrowTypes.nanosPerSparkStep(vector.getField().getType());
      factor = Math.max(1, stored / wanted);
      divisor = Math.max(1, wanted / stored);
    }

    @Override
    public long getLong(int row) {
      long steps = super.getLong(row);
      return divisor > 1 ? Math.floorDiv(steps, divisor) : Math.multiplyExact(steps, factor);
    }
  }

  private static final class Floats extends ArrowColumn {
    private final long data;
    private final boolean half;
    private final boolean brain;

    Floats(FieldVector vector, DataType type) {
      super(vector, type);
      data = vector.getDataBufferAddress();
      half = ((BaseFixedWidthVector) vector).getTypeWidth() == 2;
      brain = Extensions.isBfloat16(vector.getField());
    }

    @Override
    public float getFloat(int row) {
      if (!half) {
        return Platform.getFloat(null, data + 4L * row);
      }
      short bits = Platform.getShort(null, data + 2L * row);
      return brain ? Float.intBitsToFloat(bits << 16) : Float16.toFloat(bits);
    }

    @Override
    public double getDouble(int row) {
      return Platform.getDouble(null, data + 8L * row);
    }
  }

  private static final class Decimals extends ArrowColumn {
    private final FieldVector vector;

    Decimals(FieldVector vector, DataType type) {
      super(vector, type);
      this.vector = vector;
    }

    @Override
    @SuppressWarnings("NullAway") // Spark's code expects null for a null.
    public Decimal getDecimal(int row, int precision, int scale) {
      return isNullAt(row)
          ? null
          : Decimal.apply((BigDecimal) vector.getObject(row), precision, scale);
    }

    @Override
    @SuppressWarnings("NullAway")
    public UTF8String getUTF8String(int row) {
      return isNullAt(row)
          ? null
          : UTF8String.fromString(((BigDecimal) vector.getObject(row)).toPlainString());
    }
  }

  private static final class Bytes extends ArrowColumn {
    private final long data;
    private final Offsets offsets;

    Bytes(FieldVector vector, DataType type) {
      super(vector, type);
      data = vector.getDataBufferAddress();
      offsets = Offsets.of(vector);
    }

    @Override
    @SuppressWarnings("NullAway") // Spark's code expects null for a null.
    public UTF8String getUTF8String(int row) {
      return isNullAt(row)
          ? null
          : UTF8String.fromAddress(null, data + offsets.start(row), offsets.length(row));
    }

    @Override
    @SuppressWarnings("NullAway")
    public byte[] getBinary(int row) {
      return isNullAt(row) ? null : getUTF8String(row).getBytes();
    }
  }
}
