package dev.atlatl.vector;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.atlatl.ConfigValidationException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The header of a NumPy file that holds one vector, or one in each row.
 *
 * @param dtype such as {@code <f4}
 * @param columnMajor NumPy's {@code fortran_order}
 * @param dataOffset where the numbers start in the file
 */
public record Npy(long rows, int dim, String dtype, boolean columnMajor, int dataOffset)
    implements Serializable {
  private static final String MAGIC = "\u0093NUMPY";
  private static final int MAX_HEADER_BYTES = 1 << 16;
  private static final Set<String> TYPES =
      Set.of("f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4");
  private static final Pattern DTYPE = Pattern.compile("'descr':\\s*'([<>|](\\w+))'");
  private static final Pattern SHAPE =
      Pattern.compile("'shape':\\s*\\((?:(\\d{1,18}),\\s*)?(\\d{1,9}),?\\)");

  /** Reads the header, and leaves the stream at the first number. */
  public static Npy header(InputStream in, String file) throws IOException {
    String start = new String(in.readNBytes(8), ISO_8859_1);
    if (start.length() < 8 || !start.startsWith(MAGIC)) {
      throw new ConfigValidationException(file + " is not a NumPy file. Write it with numpy.save.");
    }
    byte[] size = new byte[4];
    int sizeBytes = in.readNBytes(size, 0, start.charAt(6) == 1 ? 2 : 4);
    int length = ByteBuffer.wrap(size).order(ByteOrder.LITTLE_ENDIAN).getInt();
    String header =
        new String(in.readNBytes(Math.max(0, Math.min(length, MAX_HEADER_BYTES))), ISO_8859_1);
    Matcher dtype = DTYPE.matcher(header);
    Matcher shape = SHAPE.matcher(header);
    if (!dtype.find() || !TYPES.contains(dtype.group(2)) || !shape.find()) {
      throw new ConfigValidationException(
          file
              + " holds "
              + header.strip()
              + ". Save a two-dimensional array of numbers, one vector in each row.");
    }
    long rows = shape.group(1) == null ? 1 : Long.parseLong(shape.group(1));
    boolean columnMajor = header.contains("'fortran_order': True");
    return new Npy(
        rows,
        Integer.parseInt(shape.group(2)),
        dtype.group(1),
        columnMajor,
        8 + sizeBytes + length);
  }

  public int valueBytes() {
    return dtype.charAt(2) - '0';
  }

  /** Fills an array from the buffer's position on, and moves past what it read. */
  public void decode(ByteBuffer data, float[] into) {
    data.order(dtype.charAt(0) == '>' ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    String type = dtype.substring(1);
    if (type.equals("f4")) {
      data.asFloatBuffer().get(into);
      data.position(data.position() + into.length * Float.BYTES);
      return;
    }
    for (int i = 0; i < into.length; i++) {
      into[i] =
          switch (type) {
            case "f2" -> fromHalf(data.getShort());
            case "f8" -> (float) data.getDouble();
            case "i1" -> data.get();
            case "i2" -> data.getShort();
            case "i4" -> (float) data.getInt();
            case "i8" -> (float) data.getLong();
            case "u1" -> Byte.toUnsignedInt(data.get());
            case "u2" -> data.getChar();
            default -> (float) Integer.toUnsignedLong(data.getInt());
          };
    }
  }

  /** Reads a whole file. */
  public static Matrix read(byte[] bytes, String file) {
    Npy npy;
    try {
      npy = header(new ByteArrayInputStream(bytes), file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if ((double) npy.rows * npy.dim * npy.valueBytes() + npy.dataOffset > bytes.length) {
      throw new ConfigValidationException(
          file + " is cut off before its last row. Save or copy it again.");
    }
    Matrix matrix = new Matrix((int) npy.rows, npy.dim);
    npy.decode(ByteBuffer.wrap(bytes).position(npy.dataOffset), matrix.values());
    if (npy.columnMajor) {
      float[] columns = matrix.values().clone();
      for (int i = 0; i < columns.length; i++) {
        matrix.values()[i % matrix.rows() * npy.dim + i / matrix.rows()] = columns[i];
      }
    }
    return matrix;
  }

  public static byte[] write(Matrix matrix) {
    String header =
        "{'descr': '<f4', 'fortran_order': False, 'shape': ("
            + matrix.rows()
            + ", "
            + matrix.dim()
            + "), }";
    header += " ".repeat(63 - (10 + header.length()) % 64) + "\n";
    ByteBuffer file =
        ByteBuffer.allocate(10 + header.length() + matrix.values().length * Float.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN);
    file.put((MAGIC + "\1\0").getBytes(ISO_8859_1))
        .putShort((short) header.length())
        .put(header.getBytes(ISO_8859_1));
    file.asFloatBuffer().put(matrix.values());
    return file.array();
  }

  /** Java 17 has no {@code Float.float16ToFloat}. */
  private static float fromHalf(short half) {
    int shifted = (half & 0x7FFF) << 13;
    float magnitude =
        (half & 0x7C00) == 0x7C00
            ? Float.intBitsToFloat(shifted | 0x7F800000)
            : Float.intBitsToFloat(shifted) * 0x1p112f;
    return half < 0 ? -magnitude : magnitude;
  }
}
