package dev.atlatl.cli.table;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Spark's rows as plain Java values, for printing. */
public final class SparkValues {
  private SparkValues() {}

  /** A name that occurs again gets a suffix: id, id_2. */
  public static Map<String, @Nullable Object> of(Row row) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    String[] names = row.schema().fieldNames();
    for (int i = 0; i < names.length; i++) {
      String name = names[i];
      for (int copy = 2; fields.containsKey(name); copy++) {
        name = names[i] + "_" + copy;
      }
      fields.put(name, plain(row.get(i)));
    }
    return fields;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Row row) {
      return of(row);
    } else if (value instanceof scala.collection.Seq<?> list) {
      return CollectionConverters.asJava(list).stream().map(SparkValues::plain).toList();
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      CollectionConverters.asJava(map)
          .forEach((key, entry) -> entries.put(plain(key), plain(entry)));
      return entries;
    }
    return value;
  }
}
