package dev.atlatl.lance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A protobuf message of numbers, text and nested messages. Spark's class path has no protobuf
 * library that a job can count on.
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

  /** An empty one if the field is left out. */
  Message message(int number) {
    return new Message(last(number));
  }

  String text(int number) {
    return UTF_8.decode(last(number)).toString();
  }

  long number(int number) {
    ByteBuffer value = last(number);
    return value.hasRemaining() ? varint(value) : 0;
  }

  boolean hasOnly(int... numbers) {
    return fields.stream().allMatch(f -> Arrays.stream(numbers).anyMatch(n -> n == f.number));
  }

  private ByteBuffer last(int number) {
    return values(number).stream().reduce((first, second) -> second).orElse(ByteBuffer.allocate(0));
  }

  /** A field's numbers, packed or not. */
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
