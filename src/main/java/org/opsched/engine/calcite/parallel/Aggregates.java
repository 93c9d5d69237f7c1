package org.opsched.engine.calcite.parallel;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** Other plans for an aggregate, over the same input and with the same row type. */
public final class Aggregates {
  private static final int MAX_SETS_EXPANDED = 16;

  private static final Set<SqlKind> DIVISIBLE =
      EnumSet.of(
          SqlKind.COUNT,
          SqlKind.SUM,
          SqlKind.SUM0,
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.BIT_AND,
          SqlKind.BIT_OR,
          SqlKind.BIT_XOR);

  private Aggregates() {}

  private static boolean isPlain(AggregateCall call) {
    return call.getAggregation().getClass().getName().startsWith("org.apache.calcite.sql.fun.")
        && call.getCollation().getFieldCollations().isEmpty()
        && call.distinctKeys == null
        && call.rexList.isEmpty();
  }

  /**
   * Calcite checks a sum of narrow integers for overflow, which a part may meet and the whole not.
   */
  private static boolean isDivisible(AggregateCall call) {
    boolean narrowSum =
        call.getAggregation().getKind().belongsTo(EnumSet.of(SqlKind.SUM, SqlKind.SUM0))
            && EnumSet.of(SqlTypeName.TINYINT, SqlTypeName.SMALLINT)
                .contains(call.getType().getSqlTypeName());
    return isPlain(call)
        && !narrowSum
        && !call.isDistinct()
        && DIVISIBLE.contains(call.getAggregation().getKind());
  }

  private static boolean isGrouping(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING && !call.hasFilter();
  }

  private static boolean isReducible(AggregateCall call) {
    return isPlain(call)
        && !call.isDistinct()
        && SqlKind.AVG_AGG_FUNCTIONS.contains(call.getAggregation().getKind());
  }

  /** Returns whether partial results of an aggregate can be combined. */
  public static boolean combines(Aggregate aggregate) {
    return aggregate.getAggCallList().stream()
        .allMatch(call -> isDivisible(call) || isReducible(call) || isGrouping(call));
  }

  static boolean ignoresOrder(Aggregate aggregate) {
    return aggregate.getAggCallList().stream()
        .map(call -> call.withDistinct(false))
        .allMatch(call -> isDivisible(call) || isReducible(call) || isGrouping(call));
  }

  /**
   * Returns a project over a final aggregate over a partial one. The partial groups by all keys,
   * and the final has the grouping sets.
   */
  public static Optional<Project> inTwo(Aggregate aggregate) {
    List<AggregateCall> calls = aggregate.getAggCallList();
    if (!calls.stream().allMatch(call -> isDivisible(call) || isGrouping(call))) {
      return Optional.empty();
    }
    RelNode input = aggregate.getInput().stripped();
    ImmutableBitSet keys = aggregate.getGroupSet();
    List<AggregateCall> parts =
        calls.stream()
            .filter(Aggregates::isDivisible)
            .map(
                call ->
                    call(
                        call.getAggregation(),
                        call.getArgList(),
                        call.filterArg,
                        keys.isEmpty(),
                        input))
            .toList();
    Aggregate partial = LogicalAggregate.create(input, List.of(), keys, null, parts);
    List<AggregateCall> totals = new ArrayList<>();
    int column = keys.cardinality();
    for (AggregateCall call : calls) {
      totals.add(
          isGrouping(call)
              ? call.withArgList(call.getArgList().stream().map(keys::indexOf).toList())
              : call(
                  Objects.requireNonNullElse(
                      call.getAggregation().getRollup(), call.getAggregation()),
                  List.of(column++),
                  -1,
                  aggregate.hasEmptyGroup(),
                  partial));
    }
    return Optional.of(withTypesOf(aggregate, regrouped(aggregate, partial, keys, totals)));
  }

  private static AggregateCall call(
      SqlAggFunction function,
      List<Integer> arguments,
      int filter,
      boolean mayBeEmpty,
      RelNode input) {
    return AggregateCall.create(
        function,
        false,
        false,
        false,
        List.of(),
        arguments,
        filter,
        null,
        RelCollations.EMPTY,
        mayBeEmpty,
        input,
        null,
        null);
  }

  /** Applies an aggregate's grouping sets to an input that has only some of the columns. */
  private static Aggregate regrouped(
      Aggregate aggregate, RelNode input, ImmutableBitSet columns, List<AggregateCall> calls) {
    UnaryOperator<ImmutableBitSet> moved =
        set -> ImmutableBitSet.of(set.asList().stream().map(columns::indexOf).toList());
    return LogicalAggregate.create(
        input,
        List.of(),
        moved.apply(aggregate.getGroupSet()),
        aggregate.getGroupSets().stream().map(moved).toList(),
        calls);
  }

  private static Project withTypesOf(Aggregate aggregate, RelNode node) {
    return project(
        aggregate, node, node.getCluster().getRexBuilder().identityProjects(node.getRowType()));
  }

  private static Project project(Aggregate like, RelNode input, List<? extends RexNode> columns) {
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> cast = new ArrayList<>();
    for (RexNode column : columns) {
      RelDataType type = like.getRowType().getFieldList().get(cast.size()).getType();
      cast.add(column.getType().equals(type) ? column : rex.makeAbstractCast(type, column, false));
    }
    return LogicalProject.create(input, List.of(), cast, like.getRowType(), Set.of());
  }

  /** Turns averages and variances into sums and counts, by the rule that Calcite's runtime uses. */
  public static Optional<RelNode> reduced(Aggregate aggregate) {
    if (!combines(aggregate)
        || aggregate.getAggCallList().stream().noneMatch(Aggregates::isReducible)) {
      return Optional.empty();
    }
    RelNode input = aggregate.getInput().stripped();
    // The rule gets a stand-in, so that it neither copies nor rewrites what is below.
    RelNode standIn =
        new AbstractRelNode(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE)) {
          @Override
          protected RelDataType deriveRowType() {
            return input.getRowType();
          }
        };
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder().addRuleInstance(CoreRules.AGGREGATE_REDUCE_FUNCTIONS).build());
    planner.setRoot(Logical.over(aggregate, List.of(standIn)));
    RelNode reduced = planner.findBestExp();
    boolean done =
        Stream.concat(Stream.of(reduced), Trees.below(reduced).stream())
            .noneMatch(
                node ->
                    node instanceof Aggregate left
                        && left.getAggCallList().stream().anyMatch(Aggregates::isReducible));
    return done ? Optional.of(withTypesOf(aggregate, grafted(reduced, input))) : Optional.empty();
  }

  private static RelNode grafted(RelNode node, RelNode leaf) {
    return node.getInputs().isEmpty()
        ? leaf
        : Logical.over(node, List.of(grafted(node.getInput(0), leaf)));
  }

  /** Where every call is blind to duplicates, those can be removed first, on any number of keys. */
  static Optional<RelNode> deduplicated(Aggregate aggregate) {
    List<AggregateCall> calls = aggregate.getAggCallList();
    boolean blind =
        calls.stream()
            .allMatch(
                call ->
                    call.isDistinct()
                        && !call.hasFilter()
                        && isDivisible(call.withDistinct(false)));
    ImmutableBitSet columns =
        aggregate
            .getGroupSet()
            .union(
                ImmutableBitSet.of(
                    calls.stream().flatMap(call -> call.getArgList().stream()).toList()));
    RelNode input = aggregate.getInput().stripped();
    boolean already = input instanceof Aggregate below && below.getAggCallList().isEmpty();
    if (!blind || already || columns.equals(aggregate.getGroupSet())) {
      return Optional.empty();
    }
    RelNode distinct = LogicalAggregate.create(input, List.of(), columns, null, List.of());
    List<AggregateCall> moved =
        calls.stream()
            .map(
                call -> call.withArgList(call.getArgList().stream().map(columns::indexOf).toList()))
            .toList();
    return Optional.of(withTypesOf(aggregate, regrouped(aggregate, distinct, columns, moved)));
  }

  /** Gives each grouping set an aggregate of its own, which reads the input again. */
  static Optional<RelNode> bySet(Aggregate aggregate) {
    if (Aggregate.isSimple(aggregate)
        || aggregate.getGroupSets().size() > MAX_SETS_EXPANDED
        || !combines(aggregate)) {
      return Optional.empty();
    }
    return Optional.of(
        LogicalUnion.create(
            aggregate.getGroupSets().stream().map(set -> oneSet(aggregate, set)).toList(), true));
  }

  private static RelNode oneSet(Aggregate aggregate, ImmutableBitSet set) {
    RelNode input = aggregate.getInput().stripped();
    List<AggregateCall> calls =
        aggregate.getAggCallList().stream()
            .filter(call -> !isGrouping(call))
            .map(
                call ->
                    call(
                        call.getAggregation(),
                        call.getArgList(),
                        call.filterArg,
                        set.isEmpty(),
                        input))
            .toList();
    // An aggregate of no column at all cannot be run, so it gets a count that nobody reads.
    List<AggregateCall> some =
        calls.isEmpty() && set.isEmpty()
            ? List.of(call(SqlStdOperatorTable.COUNT, List.of(), -1, true, input))
            : calls;
    RelNode grouped = LogicalAggregate.create(input, List.of(), set, null, some);
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>();
    for (int key : aggregate.getGroupSet()) {
      RelDataType type = aggregate.getRowType().getFieldList().get(columns.size()).getType();
      columns.add(
          set.get(key) ? rex.makeInputRef(grouped, set.indexOf(key)) : rex.makeNullLiteral(type));
    }
    int next = set.cardinality();
    for (AggregateCall call : aggregate.getAggCallList()) {
      long absent = 0;
      for (int key : call.getArgList()) {
        absent = 2 * absent + (set.get(key) ? 0 : 1);
      }
      columns.add(
          isGrouping(call)
              ? rex.makeBigintLiteral(BigDecimal.valueOf(absent))
              : rex.makeInputRef(grouped, next++));
    }
    return project(aggregate, grouped, columns);
  }
}
