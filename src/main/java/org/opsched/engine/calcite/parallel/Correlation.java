package org.opsched.engine.calcite.parallel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;

/**
 * A correlate as one step. Its left input may be split. What refers to the left row runs whole in
 * each replica, and so each part below that which does not is an input that must be copied.
 */
final class Correlation {
  private final List<RelNode> dependent = new ArrayList<>();
  private final List<RelNode> independent = new ArrayList<>();

  private Correlation() {}

  /** Returns nothing if the right side cannot be taken apart safely. */
  static Optional<Step> of(Correlate correlate, Function<RelNode, Step> stepOf) {
    Correlation right = new Correlation();
    if (!right.divide(correlate.getRight().stripped())) {
      return Optional.empty();
    }
    List<Step> inputs = new ArrayList<>(List.of(stepOf.apply(correlate.getLeft())));
    right.independent.forEach(part -> inputs.add(stepOf.apply(part)));
    // A serial run computes these for each left row, and here they are computed once.
    if (!inputs.stream().skip(1).allMatch(part -> part.isRepeatable)) {
      return Optional.empty();
    }
    List<Need> needs = new ArrayList<>(Collections.nCopies(inputs.size(), Need.COPIED));
    needs.set(0, Need.SPLIT);
    Step step =
        new Step(
            correlate,
            inputs,
            Way.serialOr(new Way(needs, spreads -> spreads.get(0))),
            Step.Role.WHOLE,
            built -> {
              Iterator<RelNode> parts = built.iterator();
              RelNode left = parts.next();
              return Logical.over(
                  correlate, List.of(left, right.build(correlate.getRight().stripped(), parts)));
            });
    step.within = right.dependent;
    return Optional.of(step);
  }

  private boolean divide(RelNode node) {
    if (!(node instanceof Values)
        && !Expressions.hasSubQuery(node)
        && RelOptUtil.getVariablesUsed(node).isEmpty()) {
      independent.add(node);
      return true;
    }
    dependent.add(node);
    return (NodeRules.isCalcites(node) || node.getClass() == Uncollect.class)
        && Logical.takesOtherInputs(node)
        && !(node instanceof Exchange
            || node instanceof TableModify
            || Expressions.hasSubQuery(node))
        && node.getInputs().stream()
            .map(RelNode::stripped)
            .allMatch(input -> !isSorted(input) && divide(input));
  }

  /** An order that comes from below would be lost in the copying. */
  private static boolean isSorted(RelNode node) {
    return RelOptUtil.getVariablesUsed(node).isEmpty()
        && Stream.concat(Stream.of(node), Trees.below(node).stream())
            .anyMatch(
                it -> it instanceof Sort || !Steps.impliedOrder(it).getFieldCollations().isEmpty());
  }

  private RelNode build(RelNode node, Iterator<RelNode> parts) {
    if (independent.contains(node)) {
      return parts.next();
    }
    List<RelNode> inputs = new ArrayList<>();
    node.getInputs().forEach(input -> inputs.add(build(input.stripped(), parts)));
    return Logical.over(node, inputs);
  }
}
