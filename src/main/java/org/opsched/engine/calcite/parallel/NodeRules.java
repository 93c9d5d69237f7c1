package org.opsched.engine.calcite.parallel;

import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.EnumerableFilter;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * For each kind of node, the spreads of its inputs under which its replicas together give just the
 * rows of one serial run. A kind that is not here has one replica.
 */
public final class NodeRules {
  private NodeRules() {}

  /** A user's subclass of a join or a filter may mean anything. */
  public static boolean isCalcites(RelNode node) {
    String home = node.getClass().getPackageName();
    return home.equals(LogicalFilter.class.getPackageName())
        || home.equals(EnumerableFilter.class.getPackageName());
  }

  static Way.Rule of(RelNode node) {
    if (!isCalcites(node)
        || Expressions.hasSubQuery(node)
        || Expressions.hasSeededGenerator(node)) {
      return Way.serialOr();
    }
    if (node instanceof TableScan scan) {
      return scan(scan);
    }
    if (node instanceof Filter) {
      return rowByRow(node, List.of(), spread -> spread);
    }
    if (node instanceof Project || node instanceof Calc) {
      List<RexNode> outputs = Expressions.outputs(node);
      return rowByRow(
          node,
          Expressions.partitions(node),
          spread -> spread.through(column -> Expressions.referringTo(column, outputs)));
    }
    if (node instanceof Window window) {
      return rowByRow(
          node, window.groups.stream().map(group -> group.keys).toList(), spread -> spread);
    }
    if (node instanceof Aggregate aggregate) {
      ImmutableBitSet keys = commonKeys(aggregate);
      return keys.isEmpty()
          ? Way.serialOr()
          : Way.serialOr(Way.unary(Need.grouped(keys), spread -> grouped(spread, aggregate)));
    }
    if (node instanceof Join join) {
      return new JoinRule(join)::ways;
    }
    return node instanceof SetOp operation ? setOperation(operation) : Way.serialOr();
  }

  private static Way.Rule scan(TableScan scan) {
    RelDistribution declared = scan.getTable().getDistribution();
    RelDistribution.Type type = declared == null ? RelDistribution.Type.ANY : declared.getType();
    if (type == RelDistribution.Type.SINGLETON) {
      return Way.serialOr();
    }
    Spread spread =
        type == RelDistribution.Type.BROADCAST_DISTRIBUTED
            ? Spread.COPIED
            : declared != null
                    && type == RelDistribution.Type.HASH_DISTRIBUTED
                    && !declared.getKeys().isEmpty()
                ? Spread.hashed(declared.getKeys())
                : Spread.SPLIT;
    return Way.serialOr(new Way(List.of(), none -> spread));
  }

  /** A window needs each of its partitions whole. Copies must stay equal, so chance bars them. */
  private static Way.Rule rowByRow(
      RelNode node, List<ImmutableBitSet> partitions, UnaryOperator<Spread> gives) {
    if (!partitions.isEmpty()) {
      ImmutableBitSet keys = partitions.stream().reduce(ImmutableBitSet::intersect).orElseThrow();
      return keys.isEmpty() ? Way.serialOr() : Way.serialOr(Way.unary(Need.grouped(keys), gives));
    }
    Way split = Way.unary(Need.SPLIT, gives);
    return Expressions.isDeterministic(node)
        ? Way.serialOr(split, Way.unary(Need.ALREADY_COPIED, spread -> spread))
        : Way.serialOr(split);
  }

  /** Returns the input columns that are in every grouping set. */
  public static ImmutableBitSet commonKeys(Aggregate aggregate) {
    return aggregate.getGroupSets().stream().reduce(ImmutableBitSet::intersect).orElseThrow();
  }

  static Spread grouped(Spread input, Aggregate aggregate) {
    ImmutableBitSet keys = commonKeys(aggregate);
    return input.through(
        column ->
            keys.get(column)
                ? ImmutableBitSet.of(aggregate.getGroupSet().indexOf(column))
                : ImmutableBitSet.of());
  }

  /** Equal rows meet if all inputs are hashed on the same columns, of the same types. */
  private static Way.Rule setOperation(SetOp operation) {
    List<RelNode> inputs = operation.getInputs();
    if (operation instanceof Union && operation.all) {
      return Way.serialOr(
          new Way(Collections.nCopies(inputs.size(), Need.SPLIT), spreads -> Spread.SPLIT));
    }
    List<Integer> columns =
        IntStream.range(0, operation.getRowType().getFieldCount())
            .filter(at -> inputs.stream().allMatch(input -> hashAlike(input, at, operation, at)))
            .boxed()
            .toList();
    return columns.isEmpty()
        ? Way.serialOr()
        : Way.serialOr(
            new Way(
                Collections.nCopies(inputs.size(), Need.hashed(columns)),
                spreads -> Spread.hashed(columns)));
  }

  static boolean hashAlike(RelNode one, int column, RelNode other, int otherColumn) {
    RelDataType type = one.getRowType().getFieldList().get(column).getType();
    return type.getSqlTypeName() != SqlTypeName.ANY
        && SqlTypeUtil.equalSansNullability(
            one.getCluster().getTypeFactory(),
            type,
            other.getRowType().getFieldList().get(otherColumn).getType());
  }
}
