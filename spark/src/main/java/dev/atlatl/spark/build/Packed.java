package dev.atlatl.spark.build;

import java.io.Serializable;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/**
 * Task results as Java-serialized bytes, because Kryo, if the user chose it, cannot read records.
 */
final class Packed {
  private Packed() {}

  static byte[] pack(Serializable value) {
    return Utils.serialize(value);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  static <T> T unpack(byte[] bytes) {
    return Utils.deserialize(bytes, Packed.class.getClassLoader());
  }

  /** Merges one result for each partition on the driver, as they arrive. */
  static <T> T reduce(JavaRDD<byte[]> results, BinaryOperator<T> merge) {
    AtomicReference<@Nullable T> merged = new AtomicReference<>();
    results
        .context()
        .runJob(
            results.rdd(),
            (scala.Function1<scala.collection.Iterator<byte[]>, byte[]> & Serializable)
                scala.collection.Iterator::next,
            (partition, bytes) -> {
              T result = unpack(bytes);
              merged.updateAndGet(others -> others == null ? result : merge.apply(others, result));
              return BoxedUnit.UNIT;
            },
            ClassTag.<byte[]>apply(byte[].class));
    return Objects.requireNonNull(merged.get());
  }
}
