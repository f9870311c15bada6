package dev.atlatl.spark.advisor.sample;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.ObjectType;
import org.slf4j.LoggerFactory;

/** Runs one operator of a plan with samples in place of its inputs. */
final class Trial {
  private final Set<String> notes;

  Trial(Set<String> notes) {
    this.notes = notes;
  }

  /** Empty, with a note, if the operator cannot run on a sample. */
  Optional<Reservoir.Draw> run(SparkPlan plan, List<Sample> inputs) {
    if (Catalyst.list(plan.expressions()).stream().anyMatch(Plans::hasSubquery)) {
      notes.add("Subqueries were not run, so the estimates ignore conditions that use them.");
      return Optional.empty();
    }
    try {
      SparkPlan onSamples = onSamples(plan, inputs.iterator());
      return Optional.of(
          Reservoir.draw(onSamples.execute().toJavaRDD(), plan.schema(), Integer.MAX_VALUE));
    } catch (Exception e) {
      // Made-up rows can break an expression that the real ones satisfy.
      notes.add(plan.nodeName() + " failed on the sample, so the estimates after it are rough.");
      LoggerFactory.getLogger(Trial.class).debug("{} failed on the sample", plan.nodeName(), e);
      return Optional.empty();
    }
  }

  /**
   * The operators whose samples this one needs. JVM objects cannot be sampled, so it skips those.
   */
  static List<SparkPlan> inputsOf(SparkPlan plan) {
    return Catalyst.list(plan.children()).stream()
        .flatMap(child -> givesObjects(child) ? inputsOf(child).stream() : Stream.of(child))
        .toList();
  }

  static boolean givesObjects(SparkPlan plan) {
    return Catalyst.list(plan.output()).stream().anyMatch(c -> c.dataType() instanceof ObjectType);
  }

  private static SparkPlan onSamples(SparkPlan plan, Iterator<Sample> inputs) {
    List<SparkPlan> children = new ArrayList<>();
    for (SparkPlan child : Catalyst.list(plan.children())) {
      children.add(givesObjects(child) ? onSamples(child, inputs) : standIn(child, inputs.next()));
    }
    return plan.withNewChildren(Catalyst.seq(children));
  }

  private static SparkPlan standIn(SparkPlan child, Sample sample) {
    SparkPlan rows = new SampleExec(child.output(), sample.rows());
    SparkPlan exchange = Plans.unwrap(child);
    if (exchange instanceof ReusedExchangeExec reused) {
      exchange = reused.child();
    }
    return exchange instanceof BroadcastExchangeExec
        ? exchange.withNewChildren(Catalyst.seq(List.of(rows)))
        : rows;
  }
}
