package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;

import dev.atlatl.lance.BatchLimits;
import dev.atlatl.lance.RowFetcher;
import dev.atlatl.lance.TableVersion;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * What a fetch reads.
 *
 * @param key whether rows are named by id or by address, as the name of that Lance column
 * @param rowBytes the average size of a row of the columns
 */
public record FetchSpec(
    TableVersion version, String key, StructType columns, BatchLimits limits, double rowBytes)
    implements Serializable {

  static FetchSpec of(TableVersion version, String key, StructType columns, BatchLimits limits) {
    double rowBytes = version.open().statistics().rowBytes(List.of(columns.fieldNames()));
    return new FetchSpec(version, key, columns, limits, rowBytes);
  }

  RowFetcher newFetcher() {
    return new RowFetcher(version.open(), key, List.of(columns.fieldNames()), limits, rowBytes);
  }

  String describe(Attribute row, Seq<Attribute> fetched) {
    return "LateFetch %s by %s from %s".formatted(list(fetched), row, version);
  }
}
