package org.opsched.engine.calcite;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.engine.calcite.parallel.StagedPlan;
import org.opsched.engine.calcite.parallel.Workers;
import org.opsched.graph.Cluster;
import org.opsched.graph.Processor;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.StopReason;
import org.opsched.work.Meter;

/**
 * Turns a Calcite plan into one that an engine with several workers can execute. Immutable, and as
 * thread-safe as the plan's cluster is.
 *
 * <pre>{@code
 * ParallelPlan plan = Paralleliser.on(16).plan(root);
 * RelNode physical = plan.toRel();
 * }</pre>
 *
 * <p>It chooses exchanges by dynamic programming over the ways in which each node's rows may lie,
 * and degrees in closed form. The rows are always those of a serial run. The time is a prediction,
 * with no bound. Planning costs O(n log p) for n nodes and p equal workers.
 */
public final class Paralleliser {
  static final RelCostModel STANDARD = RelCostModel.standard();

  final RelCostModel model;
  final Weights weights;
  final Map<List<String>, List<Integer>> partitions;

  /** What the dearest link costs, for all traffic is priced as if it went there. */
  final double linkPrice;

  private final Cluster cluster;
  private final Map<Integer, Double> loads;
  private final @Nullable Duration cap;
  private final Workers workers;

  private Paralleliser(
      Cluster cluster,
      RelCostModel model,
      Weights weights,
      Map<List<String>, List<Integer>> partitions,
      Map<Integer, Double> loads,
      @Nullable Duration cap) {
    if (cluster.size() > Workers.MAX_DEGREE) {
      throw new InvalidInputException(
          "a plan may have up to " + Workers.MAX_DEGREE + " workers, not " + cluster.size());
    }
    this.cluster = cluster;
    this.model = model;
    this.weights = weights;
    this.partitions = partitions;
    this.loads = loads;
    this.cap = cap;
    double[] speed = new double[cluster.size()];
    double[] memory = new double[speed.length];
    double factor = 0;
    for (int k = 0; k < speed.length; k++) {
      Processor worker = cluster.processor(k);
      speed[k] = worker.speed().doubleValue() * (1 - loads.getOrDefault(k, 0.0));
      memory[k] =
          worker.memory().isPresent()
              ? (double) worker.memory().getAsLong()
              : Double.POSITIVE_INFINITY;
      factor = Math.max(factor, worker.transferFactor().doubleValue());
    }
    linkPrice = factor * cluster.distances().get(0).doubleValue();
    workers = Workers.of(speed, memory);
  }

  /** Plans for so many equal workers. */
  public static Paralleliser on(int workers) {
    return on(Cluster.identical(workers));
  }

  /** Plans for workers with their own speeds, and memory in bytes. */
  public static Paralleliser on(Cluster cluster) {
    return new Paralleliser(cluster, STANDARD, Weights.STANDARD, Map.of(), Map.of(), null);
  }

  /** Replaces {@link RelCostModel#standard()}. */
  public Paralleliser withCostModel(RelCostModel other) {
    return new Paralleliser(
        cluster, Objects.requireNonNull(other), weights, partitions, loads, cap);
  }

  /**
   * Sets what it costs to start a replica, in the model's unit. By default it is as much as the
   * model asks for scanning 100,000 bytes.
   */
  public Paralleliser withStartUpCost(double cost) {
    if (!(cost >= 0 && Double.isFinite(cost))) {
      throw new InvalidInputException("the start-up cost must be 0 or more, not " + cost);
    }
    return new Paralleliser(cluster, model, weights.withStartUp(cost), partitions, loads, cap);
  }

  /** Says which worker holds each partition of a table. Its scan then has one replica for each. */
  public Paralleliser withPartitions(List<String> qualifiedName, List<Integer> workerOfPartition) {
    if (workerOfPartition.isEmpty()) {
      throw new InvalidInputException(qualifiedName + " needs at least one partition");
    }
    workerOfPartition.forEach(this::requireWorker);
    Map<List<String>, List<Integer>> more = new HashMap<>(partitions);
    more.put(List.copyOf(qualifiedName), List.copyOf(workerOfPartition));
    return new Paralleliser(cluster, model, weights, more, loads, cap);
  }

  /** Says which share of a worker's time, from 0 to below 1, other work takes. */
  public Paralleliser withLoad(int worker, double share) {
    requireWorker(worker);
    if (!(share >= 0 && share < 1)) {
      throw new InvalidInputException("a worker's load must be from 0 to below 1, not " + share);
    }
    Map<Integer, Double> more = new HashMap<>(loads);
    more.put(worker, share);
    return new Paralleliser(cluster, model, weights, partitions, more, cap);
  }

  private void requireWorker(int worker) {
    if (worker < 0 || worker >= cluster.size()) {
      throw new InvalidInputException(
          "the workers are 0 to " + (cluster.size() - 1) + ", not " + worker);
    }
  }

  /** Ends planning near this time. What is left is then planned on rough estimates, in one pass. */
  public Paralleliser withTimeCap(Duration time) {
    return new Paralleliser(
        cluster, model, weights, partitions, loads, Objects.requireNonNull(time));
  }

  /**
   * Fits the costs of scans, joins, aggregates, sorts, other nodes, exchanges and start-up to
   * stages that have run. Predicted times are then in the unit of these measurements.
   *
   * @param measured for each stage, the time of all its replicas together, on workers of speed 1
   */
  public Paralleliser fittedTo(Map<ParallelPlan.Stage, Double> measured) {
    if (measured.isEmpty()
        || !measured.values().stream().allMatch(time -> time > 0 && Double.isFinite(time))) {
      throw new InvalidInputException("fitting needs at least one stage, and times above 0");
    }
    Weights fitted =
        Weights.fitted(
            measured.keySet().stream().map(ParallelPlan.Stage::amounts).toList(),
            measured.values().stream().mapToDouble(Double::doubleValue).toArray());
    return new Paralleliser(cluster, model, fitted, partitions, loads, cap);
  }

  /**
   * Plans a logical or an Enumerable plan. Calcite's rules first turn sub-queries into joins and
   * correlates.
   *
   * @throws NoSolutionException if no plan that it tries fits the workers' memory
   */
  public ParallelPlan plan(RelNode root) {
    Meter meter = startMeter();
    RelNode joined = SubQueries.removed(root.stripped());
    RowEstimates rows = new RowEstimates(root.getCluster().getMetadataQuery(), Map.of());
    return new ParallelPlan(this, joined, Map.of(), layOut(joined, rows, meter), rows.fallbacks());
  }

  StagedPlan layOut(RelNode root, RowEstimates rows) {
    return layOut(root, rows, startMeter());
  }

  private StagedPlan layOut(RelNode root, RowEstimates rows, Meter meter) {
    return fitting(
        StagedPlan.of(
            root,
            new PlanEstimates(this, root, rows, meter::isCancelled),
            workers,
            meter::isCancelled));
  }

  ParallelPlan planAfter(
      StagedPlan earlier, Set<Integer> finished, RelNode root, Map<RelNode, Double> trueRows) {
    Meter meter = startMeter();
    RowEstimates rows = new RowEstimates(root.getCluster().getMetadataQuery(), trueRows);
    StagedPlan rest =
        fitting(
            earlier.after(
                finished,
                new PlanEstimates(this, root, rows, meter::isCancelled),
                meter::isCancelled));
    return new ParallelPlan(this, root, trueRows, rest, rows.fallbacks());
  }

  private Meter startMeter() {
    return Meter.start(
        cap == null ? Budget.standard() : Budget.standard().withTimeCap(cap), Long.MAX_VALUE);
  }

  private static StagedPlan fitting(Optional<StagedPlan> layout) {
    return layout.orElseThrow(Paralleliser::nothingFits);
  }

  static NoSolutionException nothingFits() {
    return NoSolutionException.unknown(
        "no plan was found whose stages fit the workers' memory", StopReason.COMPLETED);
  }

  /** Takes a model unless one has been given. */
  Paralleliser orCostModel(RelCostModel other) {
    return model == STANDARD ? withCostModel(other) : this;
  }
}
