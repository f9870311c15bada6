package dev.atlatl.spark.join;

import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.classic.ExpressionUtils;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Calls into Catalyst that are awkward from Java. */
final class Plans {
  private Plans() {}

  static <T> List<T> list(scala.collection.Seq<T> items) {
    return CollectionConverters.asJava(items);
  }

  static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.<T>asScala(List.<T>copyOf(items)).toList();
  }

  static Column[] array(List<Column> columns) {
    return columns.toArray(Column[]::new);
  }

  /** The value, standing in for a column wherever that is named. */
  static Column as(Column value, Attribute column) {
    return ExpressionUtils.column(
        new Alias(
            ExpressionUtils.expression(value),
            column.name(),
            column.exprId(),
            column.qualifier(),
            Option.apply(column.metadata()),
            seq(List.of())));
  }
}
