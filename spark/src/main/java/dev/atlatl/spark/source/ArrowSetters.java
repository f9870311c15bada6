package dev.atlatl.spark.source;

import dev.atlatl.AtlatlException;
import dev.atlatl.lance.Blobs;
import dev.atlatl.lance.Extensions;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** Copies Spark's values into the Arrow vectors of one column, as whatever type the table has. */
final class ArrowSetters {
  /** Sets one value, and returns about how many bytes that took. */
  interface Setter {
    long set(int index, SpecializedGetters source, int ordinal);
  }

  private final String column;

  private ArrowSetters(String column) {
    this.column = column;
  }

  /** For a vector that starts with all values null. */
  static Setter of(FieldVector vector) {
    return new ArrowSetters(vector.getName()).nullable(vector);
  }

  private Setter nullable(FieldVector vector) {
    Setter setter = setter(vector);
    return (index, source, at) -> source.isNullAt(at) ? 1 : setter.set(index, source, at);
  }

  private Setter setter(FieldVector vector) {
    Field field = vector.getField();
    if (vector instanceof NullVector) {
      return (index, source, at) -> 0;
    } else if (vector instanceof StructVector struct) {
      return Blobs.isBlob(field) ? blobs(struct) : structs(struct);
    } else if (vector instanceof MapVector maps) {
      return maps(maps);
    } else if (field.getType().isComplex()) {
      return lists(vector);
    } else if (vector instanceof VariableWidthFieldVector bytes) {
      return bytes(bytes);
    }
    Value value = fixedWidth(vector);
    int width = Math.max(1, ((BaseFixedWidthVector) vector).getTypeWidth());
    return (index, source, at) -> {
      value.set(index, source, at);
      return width;
    };
  }

  private interface Value {
    void set(int index, SpecializedGetters source, int ordinal);
  }

  private Value fixedWidth(FieldVector vector) {
    ArrowType type = vector.getField().getType();
    if (vector instanceof BitVector bits) {
      return (index, source, at) -> bits.setSafe(index, source.getBoolean(at) ? 1 : 0);
    } else if (vector instanceof Float2Vector halves) {
      return (index, source, at) -> halves.setSafeWithPossibleTruncate(index, source.getFloat(at));
    } else if (vector instanceof Float4Vector floats) {
      return (index, source, at) -> floats.setSafe(index, source.getFloat(at));
    } else if (vector instanceof Float8Vector doubles) {
      return (index, source, at) -> doubles.setSafe(index, source.getDouble(at));
    } else if (vector instanceof DecimalVector decimals && decimals.getScale() >= 0) {
      return (index, source, at) ->
          decimals.setSafe(
              index,
              source
                  .getDecimal(at, decimals.getPrecision(), decimals.getScale())
                  .toJavaBigDecimal());
    } else if (vector instanceof UInt8Vector unsigned) {
      return (index, source, at) -> {
        BigDecimal value = source.getDecimal(at, 20, 0).toJavaBigDecimal();
        check(value.signum() >= 0 && value.toBigInteger().bitLength() <= 64, value, type);
        unsigned.setSafe(index, value.longValue());
      };
    } else if (vector instanceof FixedSizeBinaryVector fixed
        && !Extensions.isBfloat16(vector.getField())) {
      return (index, source, at) -> {
        byte[] value = source.getBinary(at);
        check(value.length == fixed.getByteWidth(), value.length + " bytes", type);
        fixed.setSafe(index, value);
      };
    } else if (type instanceof ArrowType.Int || ArrowTypes.nanosPerStep(type) > 0) {
      return integers((BaseFixedWidthVector) vector);
    }
    throw unwritable(vector.getField());
  }

  static AtlatlException unwritable(Field field) {
    return new AtlatlException(
        "Cannot write to the Lance field %s. Overwrite the table, or append with pylance."
            .formatted(field));
  }

  /** Whole numbers, dates and times, which differ only in width and unit. */
  private Value integers(BaseFixedWidthVector vector) {
    ArrowType type = vector.getField().getType();
    int sourceWidth = ArrowTypes.sparkType(vector.getField()).defaultSize();
    int width = vector.getTypeWidth();
    boolean unsigned = type instanceof ArrowType.Int integer && !integer.getIsSigned();
    long stored = ArrowTypes.nanosPerStep(type);
    long given = ArrowTypes.nanosPerSparkStep(type);
    long factor = stored == 0 ? 1 : Math.max(1, given / stored);
    long divisor = Math.max(1, stored / given);
    long max = (unsigned ? -1L >>> (64 - 8 * width) : Long.MAX_VALUE >> (64 - 8 * width)) / factor;
    long min = unsigned ? 0 : (Long.MIN_VALUE >> (64 - 8 * width)) / factor;
    return (index, source, at) -> {
      long value =
          switch (sourceWidth) {
            case 1 -> source.getByte(at);
            case 2 -> source.getShort(at);
            case 4 -> source.getInt(at);
            default -> source.getLong(at);
          };
      long steps = divisor == 1 ? value : value / divisor;
      if (steps < min || steps > max || steps * divisor != value) {
        throw misfit(value, type);
      }
      vector.setIndexDefined(index);
      switch (width) {
        case 1 -> vector.getDataBuffer().setByte(index, (byte) steps);
        case 2 -> vector.getDataBuffer().setShort(2L * index, (short) steps);
        case 4 -> vector.getDataBuffer().setInt(4L * index, (int) (steps * factor));
        default -> vector.getDataBuffer().setLong(8L * index, steps * factor);
      }
    };
  }

  private Setter bytes(VariableWidthFieldVector vector) {
    DataType type = ArrowTypes.sparkType(vector.getField());
    boolean text = type.equals(DataTypes.StringType);
    return (index, source, at) -> {
      byte[] value = text ? valid(source.getUTF8String(at)) : source.getBinary(at);
      vector.setSafe(index, value);
      return value.length;
    };
  }

  /** Spark lets a string hold any bytes, but Lance could not read such a table. */
  private byte[] valid(UTF8String text) {
    if (!text.isValid()) {
      throw new AtlatlException(
          "A string in the column %s is not UTF-8. Pass it through make_valid_utf8, or cast it to binary."
              .formatted(column));
    }
    return text.getBytes();
  }

  private Setter blobs(StructVector vector) {
    Setter data = setter(vector.getChild("data"));
    return (index, source, at) -> {
      vector.setIndexDefined(index);
      return data.set(index, source, at);
    };
  }

  private Setter structs(StructVector vector) {
    List<Setter> fields = vector.getChildrenFromFields().stream().map(this::nullable).toList();
    return (index, source, at) -> {
      InternalRow struct = source.getStruct(at, fields.size());
      vector.setIndexDefined(index);
      return IntStream.range(0, fields.size())
          .mapToLong(i -> fields.get(i).set(index, struct, i))
          .sum();
    };
  }

  private Setter maps(MapVector vector) {
    StructVector entries = (StructVector) vector.getDataVector();
    Setter keys = nullable(entries.getChildrenFromFields().get(0));
    Setter values = nullable(entries.getChildrenFromFields().get(1));
    return (index, source, at) -> {
      MapData map = source.getMap(at);
      int start = reserve(vector, index, map.numElements());
      IntStream.range(start, start + map.numElements()).forEach(entries::setIndexDefined);
      return copy(map.keyArray(), keys, start) + copy(map.valueArray(), values, start);
    };
  }

  private Setter lists(FieldVector vector) {
    Setter items = nullable(vector.getChildrenFromFields().get(0));
    return (index, source, at) -> {
      ArrayData array = source.getArray(at);
      return copy(array, items, reserve(vector, index, array.numElements()));
    };
  }

  /** Makes room for a list, and returns where its items go. */
  private int reserve(FieldVector vector, int index, int length) {
    if (vector instanceof FixedSizeListVector fixed) {
      if (length != fixed.getListSize()) {
        throw misfit("an array of length " + length, vector.getField().getType());
      }
      return fixed.startNewValue(index);
    } else if (vector instanceof LargeListVector large) {
      int start = Math.toIntExact(large.startNewValue(index));
      large.endValue(index, length);
      return start;
    }
    int start = ((ListVector) vector).startNewValue(index);
    ((ListVector) vector).endValue(index, length);
    return start;
  }

  private static long copy(ArrayData array, Setter items, int start) {
    long bytes = 0;
    for (int i = 0; i < array.numElements(); i++) {
      bytes += items.set(start + i, array, i);
    }
    return bytes;
  }

  private void check(boolean fits, Object value, ArrowType type) {
    if (!fits) {
      throw misfit(value, type);
    }
  }

  private AtlatlException misfit(Object value, ArrowType type) {
    return new AtlatlException(
        "The column %s cannot hold %s: its Lance type is %s. Fix or filter that row."
            .formatted(column, value, type));
  }
}
