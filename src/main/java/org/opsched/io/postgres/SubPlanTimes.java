package org.opsched.io.postgres;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.opsched.io.plan.PlanGuard;
import org.opsched.io.postgres.References.Use;

/**
 * Finds the nodes inside whose timers each InitPlan, CTE and SubPlan ran, and takes its time out of
 * theirs. The executor decides that, not the place where EXPLAIN lists the sub-plan:
 *
 * <ul>
 *   <li>An InitPlan runs whole when its value is first needed ({@code ExecSetParamPlan}). A Gather
 *       needs it to start its workers, and an Append to prune partitions.
 *   <li>A CTE runs bit by bit, inside whichever scan is ahead. One that writes is finished after
 *       the root ({@code ExecPostprocessPlan}).
 *   <li>A SubPlan runs inside each node that shares it.
 *   <li>A rescan computes index keys before the scan's timer starts ({@code ExecReScan}), and so
 *       inside a node above.
 * </ul>
 *
 * <p>EXPLAIN omits some expressions, and without VERBOSE all output columns. So where no node that
 * names a sub-plan has room for its time, the timers themselves tell which node had.
 */
final class SubPlanTimes {
  private final List<PlanNode> nodes;
  private final References references;
  private final double negligible;
  private final Consumer<String> warnings;

  SubPlanTimes(
      List<PlanNode> nodes, References references, double negligible, Consumer<String> warnings) {
    this.nodes = nodes;
    this.references = references;
    this.negligible = negligible;
    this.warnings = warnings;
  }

  void takeFromPayers() {
    // What is certain goes first, and so leaves less room for a wrong guess.
    List<PlanNode> subPlans =
        nodes.stream()
            .filter(node -> node.isSubPlan() && node.parent != null && node.loops() > 0)
            .sorted(
                Comparator.comparing((PlanNode plan) -> !plan.hasRole("SubPlan"))
                    .thenComparing(plan -> references.of(plan).size() > 1)
                    .thenComparing(plan -> -Timers.total(plan)))
            .toList();
    List<PlanNode> unplaced = new ArrayList<>();
    for (PlanNode plan : subPlans) {
      if (!takeFromReaders(plan)) {
        unplaced.add(plan);
      }
    }
    unplaced.sort(Comparator.comparingDouble(plan -> -Timers.total(plan)));
    unplaced.forEach(this::takeFromUnnamed);
  }

  private boolean takeFromReaders(PlanNode plan) {
    if (plan.isCte()) {
      return takeFromScans(plan);
    }
    List<Use> uses = references.of(plan).stream().filter(use -> use.reader().loops() > 0).toList();
    if (plan.hasRole("SubPlan")) {
      return takeIfRoom(plan, callers(plan, uses));
    }
    // The first reader that can have run it did; a node above may have done so for that reader.
    for (Use use : references.of(plan)) {
      for (PlanNode payer : evaluators(plan, use)) {
        boolean plausible = !use.doubtful() || Timers.roomAtStart(payer) >= least(plan);
        if (plausible && takeIfRoom(plan, List.of(payer))) {
          return true;
        }
      }
    }
    return plan.loops() > 1 && takeIfRoom(plan, uses.stream().map(Use::reader).distinct().toList());
  }

  private boolean takeFromScans(PlanNode cte) {
    List<PlanNode> scans = references.of(cte).stream().map(Use::reader).toList();
    if (cte.is("ModifyTable")) {
      Timers.takeFrom(scans, Timers.total(cte));
      return true;
    }
    return takeIfRoom(cte, scans);
  }

  /** Returns the nodes whose timers run while a SubPlan does. */
  private List<PlanNode> callers(PlanNode plan, List<Use> uses) {
    Set<PlanNode> callers = new LinkedHashSet<>();
    for (Use use : uses) {
      PlanNode reader = use.reader();
      boolean early = use.inScanKey() && isRescanned(reader);
      callers.add(early && reader.parent != null ? reader.parent : reader);
    }
    PlanNode listedUnder = scope(plan);
    if (uses.stream().noneMatch(use -> use.reader() == listedUnder)) {
      callers.add(listedUnder);
      // A node whose SubPlans were all printed before is left with an empty list of children.
      nodes.stream()
          .filter(node -> node.json.has("Plans") && node.children.isEmpty())
          .filter(node -> node.parent == listedUnder.parent && node.hasRole("Member"))
          .forEach(callers::add);
    }
    return List.copyOf(callers);
  }

  /** Returns the nodes that may evaluate an InitPlan for a reader, in the order that they would. */
  private static List<PlanNode> evaluators(PlanNode plan, Use use) {
    PlanNode reader = use.reader();
    List<PlanNode> above =
        reader.ancestors().stream().filter(node -> node.isWithin(scope(plan))).toList();
    List<PlanNode> evaluators = new ArrayList<>();
    above.stream()
        .filter(node -> node.isGather() || prunes(node))
        .forEach(node -> evaluators.add(0, node));
    if (use.inScanKey() && isRescanned(reader)) {
      for (PlanNode node : above) {
        if (node == reader.parent || node.is("Nested Loop")) {
          evaluators.add(node);
        }
      }
    }
    evaluators.add(reader);
    // A join prints the keys that its Hash computes.
    reader.inputs().stream().filter(input -> input.is("Hash")).forEach(evaluators::add);
    return evaluators;
  }

  private static boolean prunes(PlanNode node) {
    return node.is("Append", "Merge Append")
        && node.inputs().stream().anyMatch(member -> member.loops() < node.loops());
  }

  private static boolean isRescanned(PlanNode scan) {
    return Stream.concat(Stream.of(scan), scan.ancestors().stream())
        .anyMatch(node -> node.isInnerOfLoop() || node.hasRole("SubPlan"));
  }

  private void takeFromUnnamed(PlanNode plan) {
    PlanNode scope = scope(plan);
    List<PlanNode> possible =
        nodes.stream()
            .filter(node -> node.loops() > 0 && !node.isWithin(plan))
            .filter(
                node ->
                    (node.isWithin(scope) && node.top() == scope.top()) || mayRescan(node, scope))
            .toList();
    Comparator<PlanNode> unlikely =
        Comparator.comparing((PlanNode node) -> !node.isWithin(scope))
            .thenComparing(SubPlanTimes::onlyMovesRows)
            .thenComparing(node -> Timers.roomAtStart(node) < least(plan));
    List<PlanNode> fitting =
        possible.stream()
            .filter(node -> Timers.room(node) >= least(plan))
            .sorted(unlikely.thenComparingDouble(node -> node.ownCost))
            .toList();
    if (fitting.isEmpty()) {
      shareOut(plan, possible);
      return;
    }
    PlanNode payer = fitting.get(0);
    if (fitting.size() > 1 && unlikely.compare(payer, fitting.get(1)) == 0) {
      warnOfGuess(
          plan, "'" + payer.id + "', though '" + fitting.get(1).id + "' has room for it too");
    }
    payer.ownCost -= Timers.total(plan);
    if (plan.hasRole("InitPlan") && references.of(plan).stream().allMatch(Use::doubtful)) {
      plan.consumers.clear();
      plan.consumers.add(payer);
    }
  }

  /** No one node has room: first the scope's siblings, as partitions are, then all others pay. */
  private void shareOut(PlanNode plan, List<PlanNode> possible) {
    Optional<PlanNode> append =
        scope(plan).ancestors().stream()
            .filter(node -> node.is("Append", "Merge Append"))
            .findFirst();
    List<PlanNode> siblings =
        nodes.stream()
            .filter(node -> append.isPresent() && node.isWithin(append.get()))
            .filter(node -> !node.isWithin(plan) && node.is(scope(plan).text("Node Type")))
            .toList();
    if (!takeIfRoom(plan, siblings)) {
      Timers.takeFrom(possible, Timers.total(plan));
      warnOfGuess(plan, "all the nodes that may have run it");
    }
  }

  private void warnOfGuess(PlanNode plan, String payers) {
    if (Timers.total(plan) > negligible) {
      warnings.accept(
          "the plan does not say which node ran "
              + plan.text("Subplan Name")
              + ", so its "
              + PlanGuard.millis(Timers.total(plan))
              + " are taken from "
              + payers
              + (plan.json.has("Output") ? "" : "; EXPLAIN (ANALYZE, VERBOSE) names more readers"));
    }
  }

  private static boolean mayRescan(PlanNode node, PlanNode scope) {
    return scope.isWithin(node) && isRescanned(scope);
  }

  private static boolean onlyMovesRows(PlanNode node) {
    return node.is("Sort", "Incremental Sort", "Materialize", "Unique", "SetOp", "LockRows");
  }

  private static boolean takeIfRoom(PlanNode plan, List<PlanNode> payers) {
    List<PlanNode> ran = payers.stream().filter(payer -> payer.loops() > 0).toList();
    if (ran.isEmpty() || ran.stream().mapToDouble(Timers::room).sum() < least(plan)) {
      return false;
    }
    double rounding = Timers.takeFrom(ran, Timers.total(plan));
    ran.get(0).ownCost -= rounding;
    return true;
  }

  private static double least(PlanNode plan) {
    return Timers.total(plan) - Timers.error(plan);
  }

  private static PlanNode scope(PlanNode plan) {
    return plan.parent == null ? plan : plan.parent;
  }
}
