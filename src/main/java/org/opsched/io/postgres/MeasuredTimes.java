package org.opsched.io.postgres;

import static org.opsched.io.plan.PlanGuard.millis;

import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.opsched.io.plan.PlanGuard;

/**
 * Own costs from ANALYZE's times, so that each millisecond is counted once.
 *
 * <p>Invariant: the costs of a serial statement add up to its execution time, or to its root's time
 * if it gives none. A difference past 0.1 ms and 1% gets a warning with its size and cause. A sum
 * that the server's timers cannot give is refused.
 */
final class MeasuredTimes {
  private static final double NEGLIGIBLE_MILLIS = 0.1;
  private static final double NEGLIGIBLE_SHARE = 0.01;

  private final ExplainedStatement statement;
  private final Consumer<String> warnings;
  private final boolean hasExecutionTime;
  private final double reported;
  private final double negligible;

  MeasuredTimes(ExplainedStatement statement, Consumer<String> warnings) {
    this.statement = statement;
    this.warnings = warnings;
    double execution =
        statement.summary.number("Execution Time") + statement.summary.number("Total Runtime");
    hasExecutionTime = execution > 0;
    reported = hasExecutionTime ? execution : Timers.total(statement.root());
    negligible = Math.max(NEGLIGIBLE_MILLIS, NEGLIGIBLE_SHARE * reported);
  }

  void price(References references) {
    List<PlanNode> nodes = statement.nodes;
    nodes.forEach(Timers::subtractInputs);
    double inWorkers = nodes.stream().mapToDouble(MeasuredTimes::besideLeader).sum();
    new SubPlanTimes(nodes, references, negligible, warnings).takeFromPayers();
    Timers.settleRounding(nodes);
    priceTriggers(reported - (sum(nodes) - inWorkers));
    checkSum(sum(nodes) + sum(statement.triggers) - inWorkers);
    double compiling = statement.summary.json.path("JIT").path("Timing").path("Total").asDouble(0);
    if (compiling > negligible) {
      warnings.accept(
          "JIT compilation took "
              + millis(compiling)
              + ", most of it inside the first nodes to run; SET jit = off leaves it out");
    }
  }

  /** Returns the work below a node that took no time of its own, as other processes did it. */
  private static double besideLeader(PlanNode node) {
    double below =
        node.children.stream().filter(child -> !child.isSubPlan()).mapToDouble(Timers::total).sum();
    return Timers.waitsForOthers(node) ? below - (Timers.total(node) - node.ownCost) : 0;
  }

  /**
   * A BEFORE trigger runs inside the node that writes, and an AFTER trigger once the plan is done.
   * EXPLAIN does not say which a trigger is, but a constraint's is always AFTER.
   */
  private void priceTriggers(double afterPlan) {
    double outside = afterPlan;
    List<PlanNode> certainFirst =
        statement.triggers.stream()
            .sorted(
                Comparator.comparing((PlanNode trigger) -> !trigger.json.has("Constraint Name"))
                    .thenComparing(trigger -> -trigger.number("Time")))
            .toList();
    for (PlanNode trigger : certainFirst) {
      double time = trigger.number("Time");
      trigger.ownCost = time;
      PlanNode writer = writerWithRoom(trigger);
      if (trigger.json.has("Constraint Name")
          || (hasExecutionTime && outside >= time)
          || Timers.room(writer) < time) {
        outside -= time;
      } else {
        writer.ownCost = Math.max(0, writer.ownCost - time);
      }
    }
  }

  /** A trigger names its table, which may be a partition, or have several writers. */
  private PlanNode writerWithRoom(PlanNode trigger) {
    PlanNode named = trigger.parent == null ? statement.root() : trigger.parent;
    return named.ownCost >= trigger.number("Time")
        ? named
        : statement.nodes.stream()
            .filter(node -> node.is("ModifyTable"))
            .max(Comparator.comparingDouble(node -> node.ownCost))
            .orElse(named);
  }

  private void checkSum(double counted) {
    boolean runsOnAfterRoot =
        !statement.triggers.isEmpty()
            || statement.nodes.stream().anyMatch(node -> node.isCte() && node.is("ModifyTable"));
    boolean mayExceed = !hasExecutionTime && runsOnAfterRoot;
    if (!mayExceed) {
      PlanGuard.requireNoExcess(
          counted,
          reported,
          "in PostgreSQL a node's time includes its inputs', and here it does not");
    }
    if (counted == 0) {
      PlanGuard.requireNoShortfall(counted, reported, "no node has a time");
    }
    if (reported - counted > negligible) {
      warnings.accept(
          millis(reported - counted)
              + " of the statement's "
              + millis(reported)
              + " are in no operator: the server spent them outside the plan's nodes, on starting"
              + " and ending the executor and handing over rows");
    } else if (counted - reported > negligible && !mayExceed) {
      warnings.accept(
          "the costs come to "
              + millis(counted - reported)
              + " more than the statement's "
              + millis(reported)
              + ": some nodes report more time than those that ran them");
    }
  }

  private static double sum(List<PlanNode> nodes) {
    return nodes.stream().mapToDouble(node -> node.ownCost).sum();
  }
}
