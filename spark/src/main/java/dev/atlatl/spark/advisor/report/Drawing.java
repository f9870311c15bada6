package dev.atlatl.spark.advisor.report;

import dev.atlatl.spark.advisor.cost.Shuffle;
import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Counters;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Lays out a query's plan as a tree in which rows flow down, on edges as wide as their bytes. */
public final class Drawing {
  public static final int BOX_WIDTH = 200;
  public static final int BOX_HEIGHT = 40;
  private static final int COLUMN_WIDTH = 230;
  private static final int ROW_HEIGHT = 72;
  private static final int MARGIN = 4;
  private static final double WIDEST_EDGE = 60;
  private static final int UNKNOWN_VALUE_BYTES = 20;

  /** A step, with the top left corner of its box. */
  public record Box(int x, int y, String style, String title, String label, String figures) {}

  /** An SVG path, with the point to the right of which it is labelled. */
  public record Edge(String path, long bytes, int x, int y, String label) {}

  private final Report report;
  private final List<Box> boxes = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final Map<Long, Double> bytesPerValue = new HashMap<>();
  private final int levels;
  private final double mostBytes;
  private int leaves;

  Drawing(Query query, Report report) {
    this.report = report;
    query.steps(Operator.SHUFFLE).forEach(this::learnWidths);
    levels = levels(query.root());
    place(query.root(), levels - 1);
    mostBytes = Math.max(1, edges.stream().mapToLong(Edge::bytes).max().orElse(0));
  }

  public List<Box> boxes() {
    return boxes;
  }

  public List<Edge> edges() {
    return edges;
  }

  public int width() {
    return leaves * COLUMN_WIDTH;
  }

  public double thickness(Edge edge) {
    return Math.max(1, Math.round(10 * WIDEST_EDGE * edge.bytes / mostBytes) / 10.0);
  }

  /** Where an edge's label starts, clear of the edge itself. */
  public int labelX(Edge edge) {
    return edge.x + (int) thickness(edge) / 2 + 8;
  }

  public int height() {
    return (levels - 1) * ROW_HEIGHT + BOX_HEIGHT + 2 * MARGIN;
  }

  /** Steps that change neither rows nor bytes much would only make the tree taller. */
  private static List<Step> shownInputs(Step step) {
    List<Step> shown = new ArrayList<>();
    for (Step input : step.inputs()) {
      boolean minor =
          input.inputs().size() == 1
              && (input.isPreparation()
                  || input.is(Operator.PROJECT)
                  || (input.is(Operator.FILTER) && input.rows() == input.children().get(0).rows()));
      shown.addAll(minor ? shownInputs(input) : List.of(input));
    }
    return shown;
  }

  private static int levels(Step step) {
    return 1 + shownInputs(step).stream().mapToInt(Drawing::levels).max().orElse(0);
  }

  private Box place(Step step, int level) {
    List<Step> inputs = shownInputs(step);
    List<Box> above = inputs.stream().map(input -> place(input, level - 1)).toList();
    int x =
        above.isEmpty()
            ? MARGIN + leaves++ * COLUMN_WIDTH
            : (above.get(0).x + above.get(above.size() - 1).x) / 2;
    String label = label(step);
    String rows =
        step.is(Operator.WRITE) || step.is(Operator.LIMIT) || step.is(Operator.TOP)
            ? ""
            : report.rows(step.rows());
    Box box =
        new Box(
            x,
            MARGIN + level * ROW_HEIGHT,
            style(step),
            label,
            StringUtils.abbreviate(label, 28),
            rows);
    boxes.add(box);
    for (int i = 0; i < inputs.size(); i++) {
      int entry = x + BOX_WIDTH * (i + 1) / (inputs.size() + 1);
      // What goes into a shuffle is what it writes.
      connect(above.get(i), entry, box.y, step.is(Operator.SHUFFLE) ? step : inputs.get(i));
    }
    return box;
  }

  private void connect(Box from, int x, int y, Step flow) {
    int startX = from.x + BOX_WIDTH / 2;
    int startY = from.y + BOX_HEIGHT;
    int middle = (startY + y) / 2;
    long bytes = bytes(flow);

    String path =
        String.format(
            Locale.ROOT,
            "M%d %d C%d %d %d %d %d %d",
            startX,
            startY,
            startX,
            middle,
            x,
            middle,
            x,
            y);
    String label =
        flow.is(Operator.SHUFFLE) ? report.figure(Units.bytes(bytes)) : "~" + Units.bytes(bytes);
    edges.add(new Edge(path, bytes, Math.max(startX, x), middle + 4, label));
  }

  private static String label(Step step) {
    return switch (step.operator()) {
      case SHUFFLE -> "shuffle for " + step.label();
      case BROADCAST -> "broadcast";
      case AGGREGATE -> (step.isPartialAggregate() ? "partial " : "") + step.label();
      default -> step.label();
    };
  }

  private static String style(Step step) {
    return switch (step.operator()) {
      case SHUFFLE, BROADCAST, REUSED -> "exchange";
      case SCAN, CACHE_SCAN -> "table";
      default -> "step";
    };
  }

  private void learnWidths(Step step) {
    Shuffle shuffle = report.costs().of(step).orElse(null);
    for (int i = 0; shuffle != null && shuffle.rows() > 0 && i < shuffle.columns().size(); i++) {
      double bytes = shuffle.columns().get(i).share() * shuffle.bytes() / shuffle.rows();
      bytesPerValue.put(step.output().get(i).id(), bytes);
    }
  }

  /** Away from a shuffle, a column is taken to cost what it does in the query's shuffles. */
  private long bytes(Step step) {
    if (step.is(Operator.SHUFFLE)) {
      return step.exchangedBytes();
    }
    if (step.figure(Counters.FETCHED_BYTES) > 0) {
      return step.figure(Counters.FETCHED_BYTES) + bytes(step.children().get(0));
    }
    return Math.round(step.rows() * step.output().stream().mapToDouble(this::bytes).sum());
  }

  private double bytes(Column column) {
    return bytesPerValue.getOrDefault(
        column.id(), (double) (column.fixedWidth() ? Long.BYTES : UNKNOWN_VALUE_BYTES));
  }
}
