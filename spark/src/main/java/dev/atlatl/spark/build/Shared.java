package dev.atlatl.spark.build;

import java.io.Serializable;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** A value too large to travel inside a task. Spark frees it once nothing refers to it. */
record Shared<T extends Serializable>(Broadcast<byte[]> packed) implements Serializable {
  static <T extends Serializable> Shared<T> of(SparkContext spark, T value) {
    return new Shared<>(JavaSparkContext.fromSparkContext(spark).broadcast(Packed.pack(value)));
  }

  /** A new copy for each call. */
  T unpack() {
    return Packed.unpack(packed.value());
  }
}
