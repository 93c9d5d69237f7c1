package org.opsched.engine.calcite;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.opsched.engine.calcite.parallel.Estimates;

/**
 * The estimates for one planning. Once its time is up, it no longer asks Calcite's metadata or the
 * cost model, and takes a node to have the rows of its largest input.
 */
final class PlanEstimates implements Estimates {
  private static final double BYTES_PER_COLUMN = 16;

  private final Paralleliser options;
  private final RowEstimates estimates;
  private final BooleanSupplier isLate;
  private final Map<RelNode, Figures> known = new HashMap<>();

  private record Figures(double rows, double bytes, double cost, boolean isGuessed) {}

  /** The model's units in one of the standard model's. */
  private final double unit;

  PlanEstimates(
      Paralleliser options, RelNode root, RowEstimates estimates, BooleanSupplier isLate) {
    this.options = options;
    this.estimates = estimates;
    this.isLate = isLate;
    RelNode leaf = CalcitePlan.inputsFirst(root, CalcitePlan::inputs).get(0);
    double ratio =
        options.model.operatorCost(leaf, estimates)
            / Paralleliser.STANDARD.operatorCost(leaf, estimates);
    unit = ratio > 0 && Double.isFinite(ratio) ? ratio : 1;
  }

  /** Goes from the leaves up, so that no call of the metadata is long or deep. */
  private Figures figures(RelNode wrapped) {
    RelNode top = wrapped.stripped();
    Deque<RelNode> waiting = new ArrayDeque<>();
    for (waiting.push(top); !known.containsKey(top); ) {
      List<RelNode> inputs = CalcitePlan.inputs(waiting.element());
      if (inputs.stream().allMatch(known::containsKey)) {
        RelNode node = waiting.pop();
        known.computeIfAbsent(
            node, unused -> isLate.getAsBoolean() ? guess(node, inputs) : ask(node));
      } else {
        inputs.stream().filter(input -> !known.containsKey(input)).forEach(waiting::push);
      }
    }
    return Objects.requireNonNull(known.get(top));
  }

  private Figures ask(RelNode node) {
    double rows = estimates.rows(node);
    double cost = CalcitePlan.checked(options.model.operatorCost(node, estimates), node);
    return new Figures(rows, rows * estimates.width(node), options.weights.of(node) * cost, false);
  }

  private Figures guess(RelNode node, List<RelNode> inputs) {
    RelOptTable table = node.getTable();
    double rows =
        inputs.stream()
            .mapToDouble(input -> Objects.requireNonNull(known.get(input)).rows)
            .max()
            .orElse(table == null ? 1 : table.getRowCount());
    double bytes = rows * BYTES_PER_COLUMN * node.getRowType().getFieldCount();
    return new Figures(
        rows, bytes, unit * options.weights.of(node) * StandardCosts.roughCost(rows, bytes), true);
  }

  @Override
  public double rows(RelNode node) {
    return figures(node).rows;
  }

  @Override
  public double bytes(RelNode node) {
    return figures(node).bytes;
  }

  @Override
  public double cost(RelNode node) {
    return figures(node).cost;
  }

  @Override
  public double traffic(RelNode node, RelNode reader) {
    Figures figures = figures(node);
    double cost =
        figures.isGuessed
            ? unit * figures.bytes
            : CalcitePlan.checked(options.model.edgeCost(node, reader, estimates), node);
    // To route a row costs what handling it does anywhere, beside its bytes.
    double routing = 1 + Estimates.ROW_OVERHEAD * figures.rows / Math.max(1, figures.bytes);
    return options.linkPrice * options.weights.ofTraffic() * cost * routing;
  }

  @Override
  public boolean keeps(RelNode node, int input) {
    return options.model.blocks(node, input);
  }

  @Override
  public double startUp() {
    return options.weights.startUp() * (options.weights.knowsStartUp ? 1 : unit);
  }

  @Override
  public List<Integer> partitionsOf(RelNode scan) {
    return options.partitions.getOrDefault(
        Objects.requireNonNull(scan.getTable()).getQualifiedName(), List.of());
  }
}
