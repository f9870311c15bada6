package dev.atlatl.cells;

import dev.atlatl.cells.StoredVectors.Encoding;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;

/** Writes a shard's first section: as bytes if every vector fits in them, and else as floats. */
final class VectorWriter implements Closeable {
  private final SectionWriter file;
  private final byte[] floatBytes;
  private final FloatBuffer floats;
  private final byte[] lowBytes;

  /** While all fit, the vectors wait here as their values' low bytes. */
  private final Spill waiting;

  private boolean signed = true;
  private boolean unsigned = true;

  VectorWriter(SectionWriter file, Path folder, int dim) throws IOException {
    this.file = file;
    floatBytes = new byte[dim * Float.BYTES];
    floats = ByteBuffer.wrap(floatBytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
    lowBytes = new byte[dim];
    waiting = new Spill(folder, "vectors");
  }

  void add(float[] vector) throws IOException {
    if (signed || unsigned) {
      if (narrow(vector)) {
        waiting.out.write(lowBytes);
        return;
      }
      release(Encoding.FLOATS);
      signed = false;
      unsigned = false;
    }
    floats.put(0, vector);
    file.write(floatBytes);
  }

  /** Ends the section. */
  Encoding finish() throws IOException {
    Encoding encoding =
        signed ? Encoding.SIGNED_BYTES : unsigned ? Encoding.UNSIGNED_BYTES : Encoding.FLOATS;
    if (encoding != Encoding.FLOATS) {
      release(encoding);
    }
    file.endSection(encoding.section);
    return encoding;
  }

  /** Fills the low bytes, and returns whether they hold this vector too. */
  private boolean narrow(float[] vector) {
    int changedBits = 0;
    int unsignedBits = 0;
    int signedBits = 0;
    for (int i = 0; i < vector.length; i++) {
      int whole = (int) vector[i];
      changedBits |= Float.floatToRawIntBits((float) whole) ^ Float.floatToRawIntBits(vector[i]);
      unsignedBits |= whole;
      signedBits |= whole + 128;
      lowBytes[i] = (byte) whole;
    }
    boolean stillSigned = signed && signedBits >>> Byte.SIZE == 0;
    boolean stillUnsigned = unsigned && unsignedBits >>> Byte.SIZE == 0;
    if (changedBits != 0 || !(stillSigned || stillUnsigned)) {
      return false;
    }
    signed = stillSigned;
    unsigned = stillUnsigned;
    return true;
  }

  /** Moves the waiting vectors into the file. */
  private void release(Encoding encoding) throws IOException {
    try (InputStream in = new BufferedInputStream(waiting.readOnce())) {
      while (in.readNBytes(lowBytes, 0, lowBytes.length) > 0) {
        if (encoding == Encoding.FLOATS) {
          for (int i = 0; i < lowBytes.length; i++) {
            floats.put(i, signed ? lowBytes[i] : Byte.toUnsignedInt(lowBytes[i]));
          }
          file.write(floatBytes);
        } else {
          for (int i = 0; i < lowBytes.length; i++) {
            lowBytes[i] = (byte) (lowBytes[i] - encoding.offset);
          }
          file.write(lowBytes);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    waiting.close();
  }
}
