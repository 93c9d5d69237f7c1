package org.opsched.engine.calcite.parallel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalExchange;
import org.apache.calcite.rel.logical.LogicalSortExchange;
import org.apache.calcite.rex.RexUtil;

/**
 * A chosen option with the degree of each of its stages on the real workers. Its nodes are built
 * only by {@link #assemble}, since a plan search needs no more than the time.
 */
public final class StagedPlan {
  /**
   * A stage as it is assembled.
   *
   * @param top the node whose rows leave it
   * @param inputs the numbers of the stages that it reads
   * @param work for each of its nodes, the work of all replicas together; an exchange has that of
   *     receiving
   * @param sending the work of sending its rows on
   */
  public record Part(
      RelNode top,
      List<Integer> inputs,
      List<Integer> workers,
      double bytes,
      double time,
      Map<RelNode, Double> work,
      double sending,
      boolean finished) {}

  private final Step root;
  private final Option top;
  private final Estimates estimates;
  private final Workers workers;

  /** For each step whose rows are there, the stage that gave them. */
  private final Map<Step, Finished> finished;

  private final double time;

  private record Finished(Option standIn, StagedPlan layout, int stage) {}

  private final List<Part> parts = new ArrayList<>();
  private final List<Option> tops = new ArrayList<>();

  private StagedPlan(
      Step root, Option top, Estimates estimates, Workers workers, Map<Step, Finished> finished) {
    this.root = root;
    this.top = top;
    this.estimates = estimates;
    this.workers = workers;
    this.finished = finished;
    time = timeFrom(top, 0);
  }

  /** Plans a tree. Once it is late, the first plan that fits is the answer. */
  public static Optional<StagedPlan> of(
      RelNode plan, Estimates estimates, Workers workers, BooleanSupplier isLate) {
    return best(Steps.of(plan, isLate), estimates, workers, Map.of(), isLate);
  }

  /**
   * The exchanges are chosen for 1, 2, 4 and so on equal workers, and each choice is then priced on
   * the real ones. So more workers have the same choices and more, and none takes longer.
   */
  private static Optional<StagedPlan> best(
      Step root,
      Estimates estimates,
      Workers workers,
      Map<Step, Finished> finished,
      BooleanSupplier isLate) {
    Map<Step, Option> given = new HashMap<>();
    finished.forEach((step, done) -> given.put(step, done.standIn));
    StagedPlan best = null;
    int most = Integer.highestOneBit(workers.mostReplicas());
    for (int count = most; count > 0 && (best == null || !isLate.getAsBoolean()); count /= 2) {
      Optional<Option> top =
          new ExchangeSearch(estimates, workers.idealised(count), given).best(root);
      if (top.isPresent()) {
        StagedPlan next = new StagedPlan(root, top.get(), estimates, workers, finished);
        best = next.time < (best == null ? Double.POSITIVE_INFINITY : best.time) ? next : best;
      }
    }
    return Optional.ofNullable(best);
  }

  public double time() {
    return time;
  }

  private Workers.Fit fit(Option stage, double traffic) {
    return workers.fit(
        ExchangeSearch.ending(stage, traffic, estimates), stage.isParallel(), stage.site());
  }

  private static double trafficOf(Option exchange) {
    return exchange.own().shared() + exchange.own().each();
  }

  private double timeFrom(Option stage, double traffic) {
    return fit(stage, traffic).time() + timeBelow(stage);
  }

  private double timeBelow(Option option) {
    return option.step() == null
        ? timeFrom(option.inputs().get(0), trafficOf(option))
        : option.inputs().stream().mapToDouble(this::timeBelow).sum();
  }

  /** Returns the same decisions on the nodes of the plan that was given. */
  public Marks marks() {
    return Marks.of(
        root, top, exchange -> fit(exchange.inputs().get(0), trafficOf(exchange)).degree());
  }

  /** A last stage that only gathers has the rows of the one before. */
  private int computing(int stage) {
    return tops.get(stage).step() == null ? parts.get(stage).inputs.get(0) : stage;
  }

  /** Returns the nodes whose estimates the true rows of an assembled stage replace. */
  public List<RelNode> estimatedAs(int stage) {
    return Stream.iterate(
            tops.get(computing(stage)).step(), Objects::nonNull, step -> step.standsFor)
        .flatMap(step -> Stream.of(step.node, step.origin))
        .toList();
  }

  /**
   * Plans again what some assembled stages leave to do. Their rows are where they were computed.
   */
  public Optional<StagedPlan> after(Set<Integer> stages, Estimates better, BooleanSupplier isLate) {
    Map<Step, Finished> done = new HashMap<>(finished);
    for (int given : stages) {
      int stage = computing(given);
      Option option = tops.get(stage);
      Step step = Objects.requireNonNull(option.step());
      Option standIn =
          new Option(
              step,
              List.of(),
              option.spread(),
              RelCollations.EMPTY,
              parts.get(stage).workers,
              Load.NONE,
              Load.NONE,
              0,
              1,
              1);
      done.putIfAbsent(step, new Finished(standIn, this, stage));
    }
    return best(root, better, workers, done, isLate);
  }

  /** Builds the nodes once, and returns the stages, each after those that it reads. */
  public synchronized List<Part> assemble() {
    if (parts.isEmpty()) {
      assemble(top, 0);
    }
    return Collections.unmodifiableList(parts);
  }

  /** Adds a stage after all that it reads, and returns its number. */
  private int assemble(Option stage, double traffic) {
    Workers.Fit fit = fit(stage, traffic);
    if (stage.isFinished()) {
      Finished done = Objects.requireNonNull(finished.get(stage.step()));
      return takeOver(done.layout, done.stage, fit.time());
    }
    List<Integer> inputs = new ArrayList<>();
    Map<RelNode, Double> work = new LinkedHashMap<>();
    RelNode node = build(stage, fit.degree(), inputs, work);
    List<Integer> site = stage.site().isEmpty() ? workers.of(fit) : stage.site();
    return add(
        stage,
        new Part(
            node,
            List.copyOf(inputs),
            site,
            stage.load().bytes(fit.degree()),
            fit.time(),
            work,
            traffic,
            false));
  }

  /** A finished stage keeps its nodes, and takes only the time to send its rows. */
  private int takeOver(StagedPlan earlier, int stage, double sending) {
    Part past = earlier.parts.get(stage);
    for (int known = 0; known < parts.size(); known++) {
      if (parts.get(known).top.equals(past.top)) {
        return known;
      }
    }
    List<Integer> inputs = past.inputs.stream().map(input -> takeOver(earlier, input, 0)).toList();
    return add(
        earlier.tops.get(stage),
        new Part(
            past.top, inputs, past.workers, past.bytes, sending, past.work, past.sending, true));
  }

  private int add(Option stage, Part part) {
    tops.add(stage);
    parts.add(part);
    return parts.size() - 1;
  }

  private RelNode build(
      Option option, int degree, List<Integer> inputs, Map<RelNode, Double> work) {
    Step step = option.step();
    RelNode node;
    if (step == null) {
      int source = assemble(option.inputs().get(0), trafficOf(option));
      inputs.add(source);
      RelDistribution distribution = option.spread().toDistribution();
      node =
          option.order().getFieldCollations().isEmpty()
              ? LogicalExchange.create(parts.get(source).top, distribution)
              : LogicalSortExchange.create(parts.get(source).top, distribution, option.order());
    } else {
      List<RelNode> built =
          option.inputs().stream().map(input -> build(input, degree, inputs, work)).toList();
      node = isIdle(step.node, built) ? built.get(0) : step.build.apply(built);
    }
    work.merge(node, option.own().shared() + degree * option.own().each(), Double::sum);
    return node;
  }

  private static boolean isIdle(RelNode node, List<RelNode> inputs) {
    return node instanceof Project project
        && inputs.size() == 1
        && NodeRules.isCalcites(node)
        && RexUtil.isIdentity(project.getProjects(), inputs.get(0).getRowType())
        && project.getRowType().equals(inputs.get(0).getRowType());
  }
}
