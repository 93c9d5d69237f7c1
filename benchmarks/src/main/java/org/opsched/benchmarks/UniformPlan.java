package org.opsched.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelDistributions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinInfo;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalExchange;
import org.apache.calcite.rel.logical.LogicalSortExchange;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;
import org.apache.calcite.util.mapping.IntPair;
import org.opsched.engine.calcite.parallel.Aggregates;
import org.opsched.engine.calcite.parallel.Expressions;
import org.opsched.engine.calcite.parallel.JoinRule;
import org.opsched.engine.calcite.parallel.NodeRules;

/**
 * What engines do without a search: every stage at full degree, partial aggregates and sorts, and
 * every join hashed unless an input is below a size. Rows that are hashed already are left alone.
 */
final class UniformPlan {
  final RelNode root;

  private final int workers;
  private final ToDoubleFunction<RelNode> bytes;
  private final double broadcastBelow;
  private final Map<RelNode, Integer> degrees = new HashMap<>();

  /** A node, and the columns on which its rows are hashed, if any. */
  private record Placed(RelNode node, List<Integer> keys) {}

  UniformPlan(RelNode plan, int workers, ToDoubleFunction<RelNode> bytes, double broadcastBelow) {
    this.workers = workers;
    this.bytes = bytes;
    this.broadcastBelow = broadcastBelow;
    root = gathered(place(plan));
  }

  int degreeOf(RelNode node) {
    return degrees.getOrDefault(node, 1);
  }

  private RelNode at(int degree, RelNode node) {
    degrees.put(node, degree);
    return node;
  }

  private RelNode over(RelNode node, List<RelNode> inputs) {
    return at(degreeOf(inputs.get(0)), node.copy(node.getTraitSet(), inputs));
  }

  private RelNode moved(RelNode node, RelDistribution how) {
    return at(
        how.equals(RelDistributions.SINGLETON) ? 1 : workers, LogicalExchange.create(node, how));
  }

  private RelNode gathered(Placed input) {
    return degreeOf(input.node) == 1 ? input.node : moved(input.node, RelDistributions.SINGLETON);
  }

  private RelNode split(Placed input) {
    return degreeOf(input.node) > 1
        ? input.node
        : moved(input.node, RelDistributions.ROUND_ROBIN_DISTRIBUTED);
  }

  private RelNode hashed(Placed input, List<Integer> keys) {
    return input.keys.equals(keys) ? input.node : moved(input.node, RelDistributions.hash(keys));
  }

  private RelNode grouped(Placed input, ImmutableBitSet keys) {
    return keys.isEmpty()
        ? gathered(input)
        : !input.keys.isEmpty() && keys.asList().containsAll(input.keys)
            ? input.node
            : hashed(input, keys.asList());
  }

  private Placed place(RelNode node) {
    if (node instanceof TableScan scan) {
      return new Placed(
          at(workers, LogicalTableScan.create(node.getCluster(), scan.getTable(), List.of())),
          List.of());
    }
    if (node instanceof Correlate || node.getInputs().isEmpty()) {
      return new Placed(node, List.of());
    }
    if (node instanceof Aggregate aggregate) {
      return Aggregates.reduced(aggregate).map(this::place).orElseGet(() -> aggregate(aggregate));
    }
    List<Placed> inputs = node.getInputs().stream().map(this::place).toList();
    Placed first = inputs.get(0);
    if (node instanceof Join join) {
      return join(join, first, inputs.get(1));
    }
    if (node instanceof Filter) {
      return new Placed(over(node, List.of(first.node)), first.keys);
    }
    if (node instanceof Project project) {
      return project(project, first);
    }
    if (node instanceof Sort sort && sort.offset == null && degreeOf(first.node) > 1) {
      RelNode own = over(sort, List.of(first.node));
      RelNode merged =
          sort.getCollation().getKeys().isEmpty()
              ? moved(own, RelDistributions.SINGLETON)
              : LogicalSortExchange.create(own, RelDistributions.SINGLETON, sort.getCollation());
      return new Placed(sort.fetch == null ? merged : over(sort, List.of(merged)), List.of());
    }
    List<Integer> all = ImmutableBitSet.range(node.getRowType().getFieldCount()).asList();
    Function<Placed, RelNode> input =
        node instanceof Union union && union.all
            ? this::split
            : node instanceof SetOp ? each -> hashed(each, all) : this::gathered;
    return new Placed(over(node, inputs.stream().map(input).toList()), List.of());
  }

  private Placed project(Project project, Placed input) {
    List<ImmutableBitSet> partitions = Expressions.partitions(project);
    if (!partitions.isEmpty()) {
      return new Placed(
          over(
              project,
              List.of(
                  grouped(
                      input,
                      partitions.stream().reduce(ImmutableBitSet::intersect).orElseThrow()))),
          List.of());
    }
    List<Integer> keys =
        input.keys.stream()
            .map(key -> project.getProjects().indexOf(RexInputRef.of(key, input.node.getRowType())))
            .toList();
    return new Placed(over(project, List.of(input.node)), keys.contains(-1) ? List.of() : keys);
  }

  private Placed aggregate(Aggregate aggregate) {
    Placed input = place(aggregate.getInput());
    ImmutableBitSet keys = NodeRules.commonKeys(aggregate);
    Optional<Project> inTwo = Aggregates.inTwo(aggregate);
    RelNode grouped = grouped(input, keys);
    if (inTwo.isEmpty() || grouped.equals(input.node)) {
      List<Integer> by = grouped.equals(input.node) ? input.keys : keys.asList();
      return new Placed(
          over(aggregate, List.of(grouped)),
          by.stream().map(aggregate.getGroupSet()::indexOf).toList());
    }
    Aggregate last = (Aggregate) inTwo.get().getInput();
    Placed partial = new Placed(over(last.getInput(), List.of(input.node)), List.of());
    RelNode whole = over(last, List.of(grouped(partial, NodeRules.commonKeys(last))));
    return new Placed(over(inTwo.get(), List.of(whole)), NodeRules.commonKeys(last).asList());
  }

  private Placed join(Join join, Placed left, Placed right) {
    List<IntPair> pairs = JoinRule.rising(join.analyzeCondition().pairs());
    JoinInfo equal =
        JoinInfo.of(
            ImmutableIntList.copyOf(IntPair.left(pairs)),
            ImmutableIntList.copyOf(IntPair.right(pairs)));
    JoinRelType type = join.getJoinType();
    double below = equal.leftKeys.isEmpty() ? Double.POSITIVE_INFINITY : broadcastBelow;
    double leftBytes =
        type.generatesNullsOnRight() || !type.projectsRight()
            ? below
            : bytes.applyAsDouble(join.getLeft());
    double rightBytes = type.generatesNullsOnLeft() ? below : bytes.applyAsDouble(join.getRight());
    if (rightBytes < below && rightBytes <= leftBytes) {
      return new Placed(
          over(
              join,
              List.of(split(left), moved(right.node, RelDistributions.BROADCAST_DISTRIBUTED))),
          left.keys);
    }
    if (leftBytes < below) {
      int shift = join.getLeft().getRowType().getFieldCount();
      return new Placed(
          over(
              join,
              List.of(moved(left.node, RelDistributions.BROADCAST_DISTRIBUTED), split(right))),
          right.keys.stream().map(key -> key + shift).toList());
    }
    return equal.leftKeys.isEmpty()
        ? new Placed(over(join, List.of(gathered(left), gathered(right))), List.of())
        : new Placed(
            over(join, List.of(hashed(left, equal.leftKeys), hashed(right, equal.rightKeys))),
            type.generatesNullsOnLeft() ? List.of() : equal.leftKeys);
  }
}
