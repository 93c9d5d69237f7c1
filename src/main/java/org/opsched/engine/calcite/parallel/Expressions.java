package org.opsched.engine.calcite.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.util.ImmutableBitSet;

/** What a node's expressions say about running it in parallel. */
public final class Expressions {
  private Expressions() {}

  private static List<RexCall> calls(RelNode node) {
    List<RexCall> calls = new ArrayList<>();
    RexShuttle collector =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            calls.add(call);
            return super.visitCall(call);
          }

          @Override
          public RexNode visitOver(RexOver over) {
            calls.add(over);
            return super.visitOver(over);
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            calls.add(subQuery);
            return subQuery;
          }
        };
    if (node instanceof Calc calc) {
      calc.getProgram().getExprList().forEach(expression -> expression.accept(collector));
    } else {
      node.accept(collector);
    }
    return calls;
  }

  static boolean hasSubQuery(RelNode node) {
    return calls(node).stream().anyMatch(RexSubQuery.class::isInstance);
  }

  /** Each replica would start a seeded generator anew, and so repeat the others' numbers. */
  static boolean hasSeededGenerator(RelNode node) {
    return calls(node).stream()
        .anyMatch(
            call ->
                Set.of("RAND/1", "RAND_INTEGER/2")
                    .contains(call.getOperator().getName() + "/" + call.getOperands().size()));
  }

  /** Returns whether the node gives the same rows each time for the same input. */
  static boolean isDeterministic(RelNode node) {
    return calls(node).stream()
        .allMatch(
            call ->
                call.getOperator().isDeterministic()
                    && !call.getOperator().isDynamicFunction()
                    && !(call instanceof RexOver || call instanceof RexSubQuery));
  }

  /** Returns the columns of a project or a calc, in terms of its input's. */
  static List<RexNode> outputs(RelNode node) {
    if (node instanceof Calc calc) {
      return calc.getProgram().expandList(calc.getProgram().getProjectList());
    }
    return ((Project) node).getProjects();
  }

  static ImmutableBitSet referringTo(int column, List<RexNode> outputs) {
    return ImmutableBitSet.of(
        IntStream.range(0, outputs.size())
            .filter(at -> outputs.get(at) instanceof RexInputRef ref && ref.getIndex() == column)
            .toArray());
  }

  /** Returns for each window of a project or a calc the input columns that it partitions by. */
  public static List<ImmutableBitSet> partitions(RelNode node) {
    return calls(node).stream()
        .filter(RexOver.class::isInstance)
        .map(
            over ->
                ImmutableBitSet.of(
                    ((RexOver) over)
                        .getWindow().partitionKeys.stream()
                            .map(
                                key ->
                                    node instanceof Calc calc && key instanceof RexLocalRef ref
                                        ? calc.getProgram().expandLocalRef(ref)
                                        : key)
                            .filter(RexInputRef.class::isInstance)
                            .mapToInt(key -> ((RexInputRef) key).getIndex())
                            .toArray()))
        .toList();
  }
}
