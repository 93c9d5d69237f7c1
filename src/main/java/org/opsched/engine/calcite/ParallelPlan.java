package org.opsched.engine.calcite;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Exchange;
import org.opsched.InvalidInputException;
import org.opsched.engine.calcite.parallel.StagedPlan;

/**
 * A plan with exchanges, and the degree of each node. Immutable; its nodes are built when they are
 * first asked for, on the cluster of the plan that was given.
 *
 * <p>Each node runs as {@link #degreeOf} replicas, and each replica does what Calcite would do with
 * its own input. Only an {@code Exchange} or a {@code SortExchange} moves rows between replicas;
 * its degree is its reader's. The replicas of a scan read disjoint shares: by the hash of its keys
 * if the table declares that distribution, and else any. A table declared as broadcast is whole in
 * each.
 */
public final class ParallelPlan {
  private final Paralleliser options;
  private final RelNode root;
  private final Map<RelNode, Double> trueRows;
  private final StagedPlan layout;
  private final List<String> fallbacks;
  private final List<Stage> stages = new ArrayList<>();
  private final Map<RelNode, Stage> stageOf = new HashMap<>();

  ParallelPlan(
      Paralleliser options,
      RelNode root,
      Map<RelNode, Double> trueRows,
      StagedPlan layout,
      List<String> fallbacks) {
    this.options = options;
    this.root = root;
    this.trueRows = trueRows;
    this.layout = layout;
    this.fallbacks = fallbacks;
  }

  /** Returns the plan in Calcite's logical nodes. Its root has degree 1. */
  public RelNode toRel() {
    List<Stage> all = stages();
    return all.get(all.size() - 1).top();
  }

  /** Returns the number of replicas of a node of {@link #toRel}. */
  public int degreeOf(RelNode node) {
    return stageOf(node).degree();
  }

  /** Returns the stage of a node of {@link #toRel}. An exchange is in its reader's. */
  public synchronized Stage stageOf(RelNode node) {
    stages();
    Stage stage = stageOf.get(node);
    if (stage == null) {
      throw new InvalidInputException(CalcitePlan.name(node) + " is not a node of toRel()");
    }
    return stage;
  }

  /** Lists the stages in the order in which they run. Each comes after those that it reads. */
  public synchronized List<Stage> stages() {
    if (stages.isEmpty()) {
      for (StagedPlan.Part part : layout.assemble()) {
        Stage stage = new Stage(stages.size(), part);
        stages.add(stage);
        Deque<RelNode> waiting = new ArrayDeque<>(List.of(part.top()));
        while (!waiting.isEmpty()) {
          RelNode node = waiting.pop();
          boolean ends = node instanceof Exchange && part.work().containsKey(node);
          if (stageOf.putIfAbsent(node, stage) == null && !ends) {
            waiting.addAll(node.getInputs());
          }
        }
      }
    }
    return Collections.unmodifiableList(stages);
  }

  /** Returns the predicted time of one run, which is the sum of the stages' times. */
  public double time() {
    return layout.time();
  }

  /** Returns a sentence for each estimate that was missing or not credible, with what was taken. */
  public List<String> fallbacks() {
    return fallbacks;
  }

  /**
   * Plans the rest again, now that some stages have run and their rows wait on their workers. The
   * new plan marks those as finished, and has the very same nodes for them, below an exchange.
   *
   * @param rowsOfFinished the rows that each of them gave, in all its replicas together
   */
  public ParallelPlan replan(Map<Stage, Long> rowsOfFinished) {
    Map<RelNode, Double> rows = new HashMap<>(trueRows);
    rowsOfFinished.forEach(
        (stage, count) -> {
          if (!stages().contains(stage) || count < 0) {
            throw new InvalidInputException(
                "a finished stage must be of this plan, and have 0 rows or more");
          }
          layout.estimatedAs(stage.phase).forEach(node -> rows.put(node, (double) count));
        });
    Set<Integer> numbers =
        rowsOfFinished.keySet().stream().map(Stage::phase).collect(Collectors.toSet());
    return options.planAfter(layout, numbers, root, rows);
  }

  /** Returns the plan as an indented tree, with a line above each stage. */
  public String explain() {
    return PlanText.explain(this);
  }

  /** Returns the plan in Graphviz's language, with a box for each stage. */
  public String toDot() {
    return PlanText.toDot(this);
  }

  @Override
  public String toString() {
    return explain();
  }

  /** The nodes between exchanges, which run side by side in each replica. */
  public final class Stage {
    private final int phase;
    private final StagedPlan.Part part;

    private Stage(int phase, StagedPlan.Part part) {
      this.phase = phase;
      this.part = part;
    }

    /** Returns its place in the order of running, from 0. Each stage has a phase to itself. */
    public int phase() {
      return phase;
    }

    /** Returns the node whose rows leave it. */
    public RelNode top() {
      return part.top();
    }

    /** Lists the stages whose rows it reads. */
    public List<Stage> inputs() {
      return part.inputs().stream().map(stages()::get).toList();
    }

    /** Returns the number of its replicas. */
    public int degree() {
      return part.workers().size();
    }

    /** Returns the worker of each replica. A fast worker may have several. */
    public List<Integer> workers() {
      return part.workers();
    }

    /** Returns the bytes that its busiest replica is predicted to hold. */
    public double memory() {
      return part.bytes();
    }

    /** Returns its predicted time, in the unit of the cost model. */
    public double time() {
      return part.time();
    }

    /** Returns whether it had run before this plan was made. */
    public boolean isFinished() {
      return part.finished();
    }

    double[] amounts() {
      return options.weights.amounts(part);
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "Stage %d: degree %d, time %.3g, memory %.3g%s",
          phase,
          degree(),
          time(),
          memory(),
          isFinished() ? ", finished" : "");
    }
  }
}
