package dev.atlatl.spark.build;

import dev.atlatl.BadRowsException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.ShardAssignmentException;
import dev.atlatl.build.Calibration;
import dev.atlatl.build.TestQuery;
import dev.atlatl.routing.RoutingPlan;
import dev.atlatl.spark.build.RowReader.Keyed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * An input that a snapshot can be built from.
 *
 * @param reader knows the dimension
 */
record CheckedInput(RowReader reader, Survey survey) {
  private static final int CONTEXT_QUERIES = 250;

  /** Surveys the input, and throws for what the options do not allow. */
  static CheckedInput of(
      StableInput input,
      RowReader given,
      Sizing sizing,
      @Nullable RoutingPlan byKeys,
      BuildOptions options) {
    long rows = input.rows().count();
    if (rows == 0) {
      throw new ConfigValidationException(
          "The input has no rows, so nothing was published. Check its path and its filter.");
    }
    JavaRDD<InternalRow> keyed = input.firstColumns(given.keyedColumns());
    Survey survey = new SurveyJob(given, rows, sizing, options.seed, byKeys).run(keyed);
    RowReader reader = given.withDim(options.dim > 0 ? options.dim : survey.commonestLength());
    // The first pass could not know the dimension, or how few rows it had to draw from.
    if (survey.rowsByLength.size() > 1 || (survey.validRows > 0 && survey.validRows < rows / 2)) {
      survey =
          new SurveyJob(
                  reader,
                  survey.rowsByLength.getOrDefault(reader.schema().dim(), rows),
                  sizing,
                  options.seed,
                  byKeys)
              .run(keyed);
    }
    refuseBadRows(survey, options);
    if (!survey.misroutedExamples.isEmpty()) {
      throw new ShardAssignmentException(
          survey.misroutedExamples.get(0) + " Fix the row, or the sharding.");
    }
    if (!survey.repeatedHashes.isEmpty()) {
      RepeatedIds.refuse(keyed, reader, survey.repeatedHashes);
    }
    return new CheckedInput(reader, survey);
  }

  /** A uniform sample of at most this many vectors. */
  List<float[]> sample(int size) {
    return survey.sample.stream().limit(size).map(drawn -> drawn.row().vector()).toList();
  }

  /** Uniform ones; and on a CEL index, ones that favour no context for its size. */
  List<TestQuery> testQueries() {
    List<TestQuery> queries = new ArrayList<>();

    List<Keyed> rows = survey.sample.stream().map(Survey.Drawn::row).toList();
    rows.stream()
        .limit(Calibration.queriesFor(survey.validRows))
        .forEach(row -> queries.add(query(row, false)));
    if (!queries.isEmpty() && !reader.schema().context().isEmpty()) {
      Map<List<?>, Integer> seen = new HashMap<>();
      List<Map.Entry<Integer, Keyed>> turns = new ArrayList<>();
      rows.forEach(row -> turns.add(Map.entry(seen.merge(row.keys(), 1, Integer::sum), row)));
      turns.sort(Comparator.comparing(Map.Entry::getKey));
      turns.stream()
          .limit(CONTEXT_QUERIES)
          .forEach(turn -> queries.add(query(turn.getValue(), true)));
    }
    return queries;
  }

  private TestQuery query(Keyed row, boolean perContext) {
    return new TestQuery(row.vector(), reader.context(row), perContext);
  }

  private static void refuseBadRows(Survey survey, BuildOptions options) {
    long rows = survey.validRows + survey.badRows;
    long allowed = Math.max(options.maxBadRows, (long) (options.maxBadFraction * rows + 1e-6));
    String examples = String.join(". ", survey.badExamples) + ". ";
    if (survey.validRows == 0
        && options.dim > 0
        && examples.contains(", expected " + options.dim)) {
      throw new ConfigValidationException(
          examples + "No row has the given dimension. Correct it, or leave it out.");
    } else if (survey.validRows == 0) {
      throw new BadRowsException(
          examples + "All " + rows + " rows are bad. Check the id and vector columns.");
    } else if (survey.badRows > allowed) {
      throw new BadRowsException(
          examples
              + "Bad rows: "
              + survey.badRows
              + " of "
              + rows
              + ", and "
              + allowed
              + " are allowed. Fix them, or skip them with --max-bad-rows (maxBadRows).");
    }
  }
}
