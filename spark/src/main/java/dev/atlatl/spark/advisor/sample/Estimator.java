package dev.atlatl.spark.advisor.sample;

import dev.atlatl.AtlatlException;
import dev.atlatl.spark.advisor.plan.Caches;
import dev.atlatl.spark.advisor.plan.Counters;
import dev.atlatl.spark.advisor.plan.PlanNode;
import dev.atlatl.spark.advisor.plan.PlanReader;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Secrets;
import dev.atlatl.spark.advisor.plan.Step;
import dev.atlatl.spark.advisor.plan.Workload;
import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.fetch.LateFetchReasons;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.SubqueryExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.jdk.javaapi.CollectionConverters;

/** Fills in the counters that a run of a DataFrame would report, so that the same rules apply. */
public final class Estimator {
  private final Counters counters = new Counters();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Operators operators = new Operators(new Trial(notes));
  private final Exchanges exchanges;
  private final IdentityHashMap<SparkPlan, Sample> samples = new IdentityHashMap<>();
  private final Map<SparkPlan, SparkPlan> exchangesByMeaning = new HashMap<>();
  private final Map<Long, SparkPlanInfo> reuses = new HashMap<>();

  private Estimator(SparkSession spark) {
    exchanges = new Exchanges(spark.sparkContext().getConf(), counters);
  }

  public static Workload estimate(Dataset<?> data) {
    if (data.isStreaming()) {
      throw new AtlatlException(
          "A streaming DataFrame cannot be sampled. Analyze the same steps on a batch read, or record the running query.");
    }
    SparkSession spark = data.sparkSession();
    // A plan of its own leaves the caller's DataFrame as it was, whether that has run or not.
    return spark.withActive(
        () -> new Estimator(spark).workload(spark, data.select("*").queryExecution()));
  }

  private Workload workload(SparkSession spark, QueryExecution execution) {
    SparkPlan plan = execution.executedPlan();
    String formatted = execution.explainString(ExplainMode.fromString("formatted"));
    (Trial.givesObjects(plan) ? Trial.inputsOf(plan) : List.of(plan)).forEach(this::sample);
    Step root = PlanReader.read(node(SparkPlanInfo.fromSparkPlan(plan)), formatted, counters);
    Map<String, String> settings =
        new HashMap<>(CollectionConverters.asJava(spark.conf().getAll()));
    settings.keySet().retainAll(Query.SETTINGS);
    Query query =
        new Query(
            0,
            "DataFrame",
            root,
            exchanges.stages(),
            settings,
            true,
            LateFetchReasons.of(execution));
    Caches caches = new Caches();
    caches.count(query);
    return new Workload(
        Secrets.hide(spark.sparkContext().appName()),
        false,
        false,
        List.of(query),
        caches,
        List.of(),
        query.shuffleBytes(),
        0,
        List.copyOf(notes));
  }

  private Sample sample(SparkPlan wrapped) {
    SparkPlan plan = Plans.unwrap(wrapped);
    Sample sample = samples.get(plan);
    if (sample == null) {
      sample = compute(plan);
      samples.put(plan, sample);
      exchanges.set(plan, Counters.ROWS, sample.total());
      Catalyst.list(plan.output()).stream()
          .filter(column -> UnsafeRow.isFixedLength(column.dataType()))
          .forEach(column -> counters.markFixedWidth(column.exprId().id()));
      Catalyst.list(plan.subqueries()).stream()
          .filter(SubqueryExec.class::isInstance)
          .forEach(this::sample);
    }
    return sample;
  }

  private Sample compute(SparkPlan plan) {
    if (plan instanceof ReusedExchangeExec reused) {
      return sample(reused.child());
    } else if (plan instanceof Exchange) {
      return exchange(plan);
    } else if (plan instanceof InMemoryTableScanExec scan
        && !scan.relation().cacheBuilder().isCachedColumnBuffersLoaded()) {
      // Scanning it would fill the cache, which is the whole job.
      Sample cached = sample(scan.relation().cachedPlan());
      List<UnsafeRow> rows =
          Plans.reshape(cached.rows(), Catalyst.list(scan.relation().output()), plan.output());
      return cached.with(rows, cached.total());
    } else if (plan.children().isEmpty()) {
      return Tables.sample(plan, notes);
    }
    return operators.apply(plan, Trial.inputsOf(plan).stream().map(this::sample).toList());
  }

  private Sample exchange(SparkPlan exchange) {
    SparkPlan original = exchangesByMeaning.putIfAbsent(exchange.canonicalized(), exchange);
    if (original != null) {
      // Adaptive execution will find these equal too, but only once it runs.
      SparkPlanInfo reuse =
          SparkPlanInfo.fromSparkPlan(
              new ReusedExchangeExec(exchange.output(), (Exchange) original));
      Plans.counter(exchange, Counters.RAW_BYTES).ifPresent(id -> reuses.put(id, reuse));
      return sample(original);
    }
    Sample input = sample(exchange.children().head());
    exchanges.estimate(exchange, input);
    return exchange instanceof ShuffleExchangeExec
        ? input.in(exchange.outputPartitioning().numPartitions())
        : input;
  }

  private PlanNode node(SparkPlanInfo planned) {
    SparkPlanInfo info =
        Catalyst.list(planned.metrics()).stream()
            .flatMap(metric -> Stream.ofNullable(reuses.get(metric.accumulatorId())))
            .findFirst()
            .orElse(planned);
    return new PlanNode(
        info.nodeName(),
        info.simpleString(),
        Catalyst.list(info.children()).stream().map(this::node).toList(),
        CollectionConverters.asJava(info.metadata()),
        Catalyst.list(info.metrics()).stream()
            .map(metric -> new PlanNode.Metric(metric.name(), metric.accumulatorId()))
            .toList());
  }
}
