package dev.atlatl.lance;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A protobuf message of numbers and nested messages. Spark's class path has no protobuf library
 * that a job can count on.
 */
final class Message {
  private static final int VARINT = 0;

  private record Field(long number, ByteBuffer value) {}

  private final List<Field> fields = new ArrayList<>();

  Message(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      long tag = varint(bytes);
      int start = bytes.position();
      long value = varint(bytes);
      if ((tag & 7) != VARINT) {
        start = bytes.position();
        bytes.position(start + (int) value);
      }
      fields.add(new Field(tag >>> 3, bytes.slice(start, bytes.position() - start)));
    }
  }

  List<Message> messages(int number) {
    return values(number).stream().map(Message::new).toList();
  }

  /** A field's numbers, packed or not. A single number is left out if it is 0. */
  long[] numbers(int number) {
    LongStream.Builder numbers = LongStream.builder();
    for (ByteBuffer value : values(number)) {
      while (value.hasRemaining()) {
        numbers.add(varint(value));
      }
    }
    return numbers.build().toArray();
  }

  private List<ByteBuffer> values(int number) {
    return fields.stream().filter(f -> f.number == number).map(f -> f.value.slice()).toList();
  }

  private static long varint(ByteBuffer bytes) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
