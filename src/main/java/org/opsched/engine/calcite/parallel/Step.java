package org.opsched.engine.calcite.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** A node of the plan as the search sees it. Steps are told apart by identity. */
final class Step {
  /** How a step's rows and cost relate to its node's estimates. */
  enum Role {
    WHOLE,
    /** Each replica gives as many rows as the node would, if its input has so many. */
    PARTIAL,
    /** It finishes a partial step, and has that much more to do. */
    FINAL,
    /** It is only the exchange that merges sorted rows. */
    MERGE
  }

  /** It is asked for estimates, and has the caller's own nodes below it. */
  final RelNode node;

  final List<Step> inputs;
  final Way.Rule rule;
  final Role role;

  /** Builds the step over its inputs' nodes in the parallel plan. */
  final Function<List<RelNode>, RelNode> build;

  /** The lowest of the caller's nodes whose rows it gives. */
  RelNode origin;

  /** Steps that give the same rows in another way. */
  final List<Step> alternatives = new ArrayList<>();

  /** The step to which it is an alternative. */
  @Nullable Step standsFor;

  /** The nodes that run as part of it; for a correlate, once for each left row. */
  List<RelNode> within = List.of();

  /** Whether its rows are in an order that its reader sees. It then has one replica. */
  boolean isOrdered;

  /** Whether to compute it twice gives the same rows twice. */
  boolean isRepeatable;

  /** The steps in its tree, with a shared one counted each time. */
  final long size;

  Step(
      RelNode node,
      List<Step> inputs,
      Way.Rule rule,
      Role role,
      Function<List<RelNode>, RelNode> build) {
    this.node = node;
    origin = node;
    this.inputs = inputs;
    this.rule = rule;
    this.role = role;
    this.build = build;
    size = 1 + inputs.stream().mapToLong(input -> input.size).sum();
  }

  void allow(Step alternative) {
    alternatives.add(alternative);
    alternative.standsFor = this;
  }

  static Step of(RelNode node, List<Step> inputs, Way.Rule rule, Role role) {
    return new Step(node, inputs, rule, role, built -> Logical.over(node, built));
  }
}
