package org.opsched.engine.calcite.parallel;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableSort;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.SortExchange;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns a plan into steps. The caller's exchanges and the sorts that nothing sees are dropped, as
 * the search sets its own. An order that something does see is kept by a sort.
 */
final class Steps {
  /** A subtree below this depth, or of this size once its shared nodes are copied, stays serial. */
  private static final int MAX_DEPTH = 200;

  private static final long MAX_SIZE = 20_000;

  private record Key(RelNode node, boolean seen) {}

  private final Map<Key, Step> known = new HashMap<>();
  private final Set<Step> placed = new HashSet<>();
  private final BooleanSupplier isLate;
  private int depth;

  private Steps(BooleanSupplier isLate) {
    this.isLate = isLate;
  }

  /** Once it is late, only the alternatives that are quick to find are added. */
  static Step of(RelNode root, BooleanSupplier isLate) {
    return new Steps(isLate).of(root, true);
  }

  /** {@code seen} says whether the reader can tell the order of the rows. */
  private Step of(RelNode wrapped, boolean seen) {
    RelNode node = wrapped.stripped();
    Step step = known.get(new Key(node, seen));
    if (step == null) {
      depth++;
      step =
          depth > MAX_DEPTH || !Logical.takesOtherInputs(node)
              ? intact(node, seen)
              : open(node, seen);
      depth--;
      step = step.size > MAX_SIZE ? intact(node, seen) : step;
      step.origin = placed.add(step) ? node : step.origin;
      known.put(new Key(node, seen), step);
    }
    return step;
  }

  private static Step intact(RelNode node, boolean seen) {
    Step step = new Step(node, List.of(), Way.serialOr(), Step.Role.WHOLE, none -> node);
    step.within = Trees.below(node);
    step.isOrdered = seen;
    return step;
  }

  private Step open(RelNode node, boolean seen) {
    boolean calcites = NodeRules.isCalcites(node);
    if (calcites && node instanceof Exchange exchange) {
      return exchange instanceof SortExchange merge
          ? sort(
              LogicalSort.create(merge.getInput().stripped(), merge.getCollation(), null, null),
              seen)
          : of(exchange.getInput(), seen);
    }
    if (node instanceof EnumerableLimit limit) {
      RelNode input = limit.getInput().stripped();
      return input instanceof EnumerableSort sorted && sorted.fetch == null && sorted.offset == null
          ? sort(
              LogicalSort.create(
                  sorted.getInput().stripped(), sorted.getCollation(), limit.offset, limit.fetch),
              seen)
          : sort(
              LogicalSort.create(
                  input,
                  input instanceof TableScan ? impliedOrder(input) : RelCollations.EMPTY,
                  limit.offset,
                  limit.fetch),
              seen);
    }
    if (calcites && node instanceof Sort sort) {
      return sort(sort, seen);
    }
    boolean passesOrder = node instanceof Filter || node instanceof Project || node instanceof Calc;
    RelCollation order =
        seen && calcites && !passesOrder ? impliedOrder(node) : RelCollations.EMPTY;
    if (!order.getFieldCollations().isEmpty()) {
      return sort(LogicalSort.create(node, order, null, null), true);
    }
    return calcites && node instanceof Correlate correlate
        ? Correlation.of(correlate, input -> of(input, false)).orElseGet(() -> intact(node, seen))
        : plain(node, seen, passesOrder);
  }

  /**
   * A planner drops a sort that a merge join or a sorted table has made needless. It may have
   * relied on any of the node's orders, and sorting by one after the other restores them all.
   */
  static RelCollation impliedOrder(RelNode node) {
    List<RelCollation> orders =
        node instanceof Values ? null : node.getTraitSet().getTraits(RelCollationTraitDef.INSTANCE);
    Map<Integer, RelFieldCollation> fields = new LinkedHashMap<>();
    Objects.requireNonNullElse(orders, List.<RelCollation>of()).stream()
        .sorted(Comparator.comparingInt(order -> -order.getFieldCollations().size()))
        .flatMap(order -> order.getFieldCollations().stream())
        .forEach(field -> fields.putIfAbsent(field.getFieldIndex(), field));
    return RelCollations.of(List.copyOf(fields.values()));
  }

  private Step plain(RelNode node, boolean seen, boolean passesOrder) {
    boolean calcites = NodeRules.isCalcites(node);
    boolean blind =
        calcites
            && (node instanceof Join
                || node instanceof SetOp
                || (node instanceof Aggregate aggregate && Aggregates.ignoresOrder(aggregate))
                || (passesOrder && !seen && Expressions.partitions(node).isEmpty()));
    List<Step> inputs = node.getInputs().stream().map(input -> of(input, !blind)).toList();
    boolean inOrder = inputs.stream().anyMatch(input -> input.isOrdered);
    Step step =
        Step.of(node, inputs, inOrder ? Way.serialOr() : NodeRules.of(node), Step.Role.WHOLE);
    step.isOrdered = seen && ((passesOrder && inOrder) || !calcites || node instanceof Values);
    step.isRepeatable =
        (blind || node.getInputs().isEmpty() || passesOrder)
            && calcites
            && Expressions.isDeterministic(node)
            && inputs.stream().allMatch(input -> input.isRepeatable);
    if (calcites && node instanceof Aggregate aggregate && !inOrder) {
      alternatives(aggregate, inputs.get(0)).forEach(step::allow);
    }
    return step;
  }

  private List<Step> alternatives(Aggregate aggregate, Step input) {
    List<Step> alternatives = new ArrayList<>();
    Aggregates.inTwo(aggregate)
        .ifPresent(
            top -> {
              Aggregate last = (Aggregate) top.getInput();
              Aggregate first = (Aggregate) last.getInput();
              Way local = Way.unary(Need.SPLIT, spread -> NodeRules.grouped(spread, first));
              Step partial =
                  Step.of(first, List.of(input), offered -> List.of(local), Step.Role.PARTIAL);
              Step whole = Step.of(last, List.of(partial), NodeRules.of(last), Step.Role.FINAL);
              alternatives.add(Step.of(top, List.of(whole), NodeRules.of(top), Step.Role.WHOLE));
            });
    if (!isLate.getAsBoolean()) {
      Stream.of(
              Aggregates.reduced(aggregate),
              Aggregates.deduplicated(aggregate),
              input.isRepeatable ? Aggregates.bySet(aggregate) : Optional.<RelNode>empty())
          .flatMap(Optional::stream)
          .forEach(other -> alternatives.add(of(other, false)));
    }
    return alternatives;
  }

  /**
   * Each replica sorts its share and keeps as many rows as could matter; an exchange merges them.
   */
  private Step sort(Sort sort, boolean seen) {
    boolean limits = sort.fetch != null || sort.offset != null;
    boolean sorts = !sort.getCollation().getFieldCollations().isEmpty();
    if (!limits && !(sorts && seen)) {
      return of(sort.getInput(), seen);
    }
    Step input = of(sort.getInput(), !sorts);
    Step step = Step.of(sort, List.of(input), Way.serialOr(), Step.Role.WHOLE);
    step.isOrdered = seen && (sorts || input.isOrdered);
    RexNode kept = rowsThatMatter(sort);
    if (!input.isOrdered && (sorts || kept != null)) {
      Sort own = LogicalSort.create(sort.getInput().stripped(), sort.getCollation(), null, kept);
      Way local = Way.unary(Need.SPLIT, spread -> spread);
      Step partial = Step.of(own, List.of(input), offered -> List.of(local), Step.Role.PARTIAL);
      Way merging = Way.unary(Need.merged(sort.getCollation()), spread -> spread);
      Step merged =
          limits
              ? Step.of(
                  LogicalSort.create(own, sort.getCollation(), sort.offset, sort.fetch),
                  List.of(partial),
                  offered -> List.of(merging),
                  Step.Role.FINAL)
              : new Step(
                  own,
                  List.of(partial),
                  offered -> List.of(merging),
                  Step.Role.MERGE,
                  built -> built.get(0));
      step.allow(merged);
    }
    return step;
  }

  /** Returns null if there is no limit, or it is not known until the plan runs. */
  private static @Nullable RexNode rowsThatMatter(Sort sort) {
    if (sort.offset == null) {
      return sort.fetch;
    }
    if (sort.fetch instanceof RexLiteral fetch && sort.offset instanceof RexLiteral offset) {
      BigDecimal sum =
          Objects.requireNonNull(fetch.getValueAs(BigDecimal.class))
              .add(Objects.requireNonNull(offset.getValueAs(BigDecimal.class)));
      return sum.compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) > 0
          ? null
          : sort.getCluster().getRexBuilder().makeExactLiteral(sum);
    }
    return null;
  }
}
