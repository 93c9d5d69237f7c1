package org.opsched.engine.calcite.parallel;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableUncollect;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalAsofJoin;
import org.apache.calcite.rel.logical.LogicalCalc;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableModify;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.logical.LogicalWindow;

/**
 * Builds a node anew over other inputs. Calcite's exchanges are logical, and its physical nodes do
 * not take logical inputs, so those become logical too. No trait is carried over, as an exchange
 * below would make it false.
 */
final class Logical {
  private Logical() {}

  /** Returns whether {@link #over} can take other inputs for a node. */
  static boolean takesOtherInputs(RelNode node) {
    boolean repeatsAnInput =
        node instanceof RepeatUnion || (node instanceof Join && !node.getVariablesSet().isEmpty());
    // A mark join has a condition and a column that the plain kinds cannot carry.
    JoinRelType type =
        node instanceof Join join
            ? join.getJoinType()
            : node instanceof Correlate join ? join.getJoinType() : null;
    return !repeatsAnInput
        && (type == null || !type.name().equals("LEFT_MARK"))
        && (node.getConvention() == null
            || node.getConvention() == Convention.NONE
            || (NodeRules.isCalcites(node)
                && Stream.of(
                        TableScan.class,
                        Values.class,
                        Filter.class,
                        Project.class,
                        Calc.class,
                        Window.class,
                        Aggregate.class,
                        Sort.class,
                        EnumerableLimit.class,
                        Join.class,
                        Correlate.class,
                        SetOp.class,
                        Uncollect.class,
                        TableModify.class)
                    .anyMatch(kind -> kind.isInstance(node))));
  }

  static RelNode over(RelNode node, List<RelNode> inputs) {
    if (!NodeRules.isCalcites(node)) {
      return node.copy(node.getTraitSet(), inputs);
    }
    RelOptCluster cluster = node.getCluster();
    RelTraitSet traits = cluster.traitSetOf(Convention.NONE);
    List<RelHint> hints = node instanceof Hintable hinted ? hinted.getHints() : List.of();
    if (node instanceof TableScan scan) {
      return new LogicalTableScan(cluster, traits, hints, scan.getTable());
    }
    if (node instanceof Values values) {
      return new LogicalValues(cluster, traits, node.getRowType(), values.getTuples());
    }
    if (node instanceof SetOp operation) {
      return switch (operation.kind) {
        case UNION -> new LogicalUnion(cluster, traits, hints, inputs, operation.all);
        case INTERSECT -> new LogicalIntersect(cluster, traits, hints, inputs, operation.all);
        default -> new LogicalMinus(cluster, traits, hints, inputs, operation.all);
      };
    }
    if (inputs.size() == 2) {
      return binary(node, traits, hints, inputs.get(0), inputs.get(1));
    }
    return inputs.size() == 1
        ? unary(node, traits, hints, inputs.get(0))
        : node.copy(node.getTraitSet(), inputs);
  }

  private static RelNode unary(
      RelNode node, RelTraitSet traits, List<RelHint> hints, RelNode input) {
    RelOptCluster cluster = node.getCluster();
    if (node instanceof Filter filter) {
      return new LogicalFilter(
          cluster,
          traits,
          hints,
          input,
          filter.getCondition(),
          ImmutableSet.copyOf(node.getVariablesSet()));
    }
    if (node instanceof Project project) {
      return new LogicalProject(
          cluster,
          traits,
          hints,
          input,
          project.getProjects(),
          node.getRowType(),
          node.getVariablesSet());
    }
    if (node instanceof Calc calc) {
      return new LogicalCalc(cluster, traits, hints, input, calc.getProgram());
    }
    if (node instanceof Window window) {
      return LogicalWindow.create(
          traits, hints, input, window.getConstants(), node.getRowType(), window.groups);
    }
    if (node instanceof Aggregate aggregate) {
      return new LogicalAggregate(
          cluster,
          traits,
          hints,
          input,
          aggregate.getGroupSet(),
          aggregate.getGroupSets(),
          aggregate.getAggCallList());
    }
    if (node instanceof Sort sort) {
      return LogicalSort.create(input, sort.getCollation(), sort.offset, sort.fetch);
    }
    if (node instanceof EnumerableLimit limit) {
      return LogicalSort.create(input, RelCollations.EMPTY, limit.offset, limit.fetch);
    }
    if (node instanceof EnumerableUncollect uncollect) {
      return Uncollect.create(traits, input, uncollect.withOrdinality, List.of());
    }
    if (node instanceof TableModify change) {
      return LogicalTableModify.create(
          change.getTable(),
          change.getCatalogReader(),
          input,
          change.getOperation(),
          change.getUpdateColumnList(),
          change.getSourceExpressionList(),
          change.isFlattened());
    }
    return node.copy(node.getTraitSet(), List.of(input));
  }

  private static RelNode binary(
      RelNode node, RelTraitSet traits, List<RelHint> hints, RelNode left, RelNode right) {
    if (node instanceof AsofJoin join) {
      return LogicalAsofJoin.create(
          left,
          right,
          hints,
          join.getCondition(),
          join.getMatchCondition(),
          join.getJoinType(),
          ImmutableList.of());
    }
    if (node instanceof Join join) {
      return LogicalJoin.create(
          left, right, hints, join.getCondition(), join.getVariablesSet(), join.getJoinType());
    }
    if (node instanceof Correlate join) {
      return new LogicalCorrelate(
          node.getCluster(),
          traits,
          hints,
          left,
          right,
          join.getCorrelationId(),
          join.getRequiredColumns(),
          join.getJoinType());
    }
    return node.copy(node.getTraitSet(), List.of(left, right));
  }
}
