package dev.atlatl.spark.join;

import static java.util.Map.entry;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.values.SparkTypes;
import dev.atlatl.spark.values.SparkValues;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import scala.Option;

/** {@code nearest_join(TABLE(queries), 'index', 'vector column', k => 10, ...)}. */
final class SqlFunction {
  static final String NAME = "nearest_join";

  private static final List<String> POSITIONAL = List.of("queries", "index", "vector", "k");

  private static final Map<String, BiConsumer<NearestJoin, Argument>> SETTINGS =
      Map.ofEntries(
          entry("index", (join, value) -> join.index(value.text())),
          entry("snapshot", (join, value) -> join.snapshot(value.text())),
          entry("k", (join, value) -> join.k(value.integer())),
          entry("max_distance", (join, value) -> join.maxDistance(value.number())),
          entry("exclude_self", (join, value) -> join.excludeSelf(value.text())),
          entry("filter", (join, value) -> join.filter(value.text())),
          entry("context_columns", SqlFunction::contextColumns),
          entry("all_contexts", flag(NearestJoin::allContexts)),
          entry("recall", (join, value) -> join.recall(value.number())),
          entry("exact", flag(NearestJoin::exact)),
          entry("probes", (join, value) -> join.probes(value.integer())),
          entry("payload", (join, value) -> join.payload(value.texts())),
          entry("keep_unmatched", flag(NearestJoin::keepUnmatched)),
          entry("skip_bad_rows", flag(NearestJoin::skipBadRows)));

  private SqlFunction() {}

  static LogicalPlan plan(List<Expression> given) {
    Map<String, Argument> arguments = byName(given);
    Argument table = arguments.remove("queries");
    Argument vector = arguments.remove("vector");
    if (table == null
        || vector == null
        || !arguments.containsKey("index")
        || !(table.value instanceof FunctionTableSubqueryArgumentExpression queries)
        || queries.hasRepartitioning()) {
      throw new ConfigValidationException(
          "Call it as " + NAME + "(TABLE(queries), 'index', 'vector column', k => 10).");
    }
    // The queries may name a WITH clause, and then cannot be analyzed apart from the statement.
    LogicalPlan plan = queries.plan();
    Dataset<Row> standIn =
        Catalyst.dataset(
            SparkSession.active(),
            new LocalRelation(
                plan.output(), Catalyst.seq(List.of()), plan.isStreaming(), Option.empty()));
    NearestJoin join = NearestJoin.of(standIn, vector.text());
    arguments.forEach(
        (name, value) -> {
          BiConsumer<NearestJoin, Argument> setting = SETTINGS.get(name);
          if (setting == null) {
            throw new ConfigValidationException(
                "%s has no argument '%s'. It has %s."
                    .formatted(NAME, name, new TreeSet<>(SETTINGS.keySet())));
          }
          setting.accept(join, value);
        });
    return withLeaf(join.run().queryExecution().analyzed(), plan);
  }

  private static Map<String, Argument> byName(List<Expression> given) {
    Map<String, Argument> arguments = new HashMap<>();
    for (Expression expression : given) {
      Argument argument;
      if (expression instanceof NamedArgumentExpression named) {
        argument = new Argument(named.key().toLowerCase(Locale.ROOT), named.value());
      } else if (arguments.size() < POSITIONAL.size()) {
        argument = new Argument(POSITIONAL.get(arguments.size()), expression);
      } else {
        throw new ConfigValidationException(
            NAME + " takes its arguments after k by name, as in max_distance => 0.2.");
      }
      if (arguments.put(argument.name, argument) != null) {
        throw new ConfigValidationException(
            "%s got '%s' twice. Give it once.".formatted(NAME, argument.name));
      }
    }
    return arguments;
  }

  private static LogicalPlan withLeaf(LogicalPlan chain, LogicalPlan leaf) {
    return chain.children().isEmpty()
        ? leaf
        : chain.withNewChildren(Catalyst.seq(List.of(withLeaf(chain.children().head(), leaf))));
  }

  private static BiConsumer<NearestJoin, Argument> flag(Consumer<NearestJoin> setting) {
    return (join, value) -> {
      if (value.<Boolean>as(DataTypes.BooleanType, false)) {
        setting.accept(join);
      }
    };
  }

  private static void contextColumns(NearestJoin join, Argument columns) {
    if (columns.value.dataType() instanceof MapType) {
      join.contextColumns(
          columns.<Map<String, String>>as(
              DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType, false), false));
    } else {
      join.contextColumns(columns.texts().toArray(String[]::new));
    }
  }

  private record Argument(String name, Expression value) {
    String text() {
      return as(DataTypes.StringType, false);
    }

    int integer() {
      return this.<Integer>as(DataTypes.IntegerType, value.dataType() instanceof IntegralType);
    }

    double number() {
      return this.<Double>as(DataTypes.DoubleType, value.dataType() instanceof NumericType);
    }

    List<String> texts() {
      return value.dataType().equals(DataTypes.StringType)
          ? List.of(text())
          : as(DataTypes.createArrayType(DataTypes.StringType, false), false);
    }

    /** The value, if it is a constant that widens to this type or is allowed to narrow. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <T> T as(DataType type, boolean narrows) {
      boolean fits = value.foldable() && (narrows || Cast.canUpCast(value.dataType(), type));
      Object constant = fits ? new Cast(value, type, Option.apply("UTC")).eval(null) : null;
      if (constant == null) {
        throw new ConfigValidationException(
            "In %s, '%s' must be a constant %s, not %s."
                .formatted(NAME, name, type.simpleString(), value.sql()));
      }
      ColumnType column = SparkTypes.fromSpark(type, name);
      return (T)
          Objects.requireNonNull(
              SparkValues.read(new GenericInternalRow(new Object[] {constant}), 0, column));
    }
  }
}
