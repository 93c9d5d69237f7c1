package org.opsched.engine.calcite;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.externalize.RelWriterImpl;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/** Writes a parallel plan for people. */
final class PlanText {
  private PlanText() {}

  static String explain(ParallelPlan plan) {
    record Line(RelNode node, String indent) {}
    StringBuilder text = new StringBuilder();
    Deque<Line> waiting = new ArrayDeque<>(List.of(new Line(plan.toRel(), "")));
    while (!waiting.isEmpty()) {
      Line line = waiting.pop();
      ParallelPlan.Stage stage = plan.stageOf(line.node);
      if (stage.top().equals(line.node)) {
        text.append(line.indent).append("-- ").append(stage).append('\n');
      }
      text.append(line.indent).append(describe(line.node)).append('\n');
      List<RelNode> inputs = line.node.getInputs();
      for (int at = inputs.size() - 1; at >= 0; at--) {
        waiting.push(new Line(inputs.get(at), line.indent + "  "));
      }
    }
    return text.toString();
  }

  /** Returns the first line of what Calcite prints for a node. */
  private static String describe(RelNode node) {
    StringWriter text = new StringWriter();
    node.explain(
        new RelWriterImpl(new PrintWriter(text), SqlExplainLevel.EXPPLAN_ATTRIBUTES, false) {
          @Override
          protected void explain_(RelNode described, List<Pair<String, @Nullable Object>> terms) {
            pw.print(
                terms.stream()
                    .filter(term -> !(term.right instanceof RelNode))
                    .map(term -> term.left + "=[" + term.right + "]")
                    .collect(Collectors.joining(", ", described.getRelTypeName() + "(", ")")));
          }
        });
    return text.toString().replaceAll("\\s*\\R\\s*", " ");
  }

  static String toDot(ParallelPlan plan) {
    StringBuilder dot = new StringBuilder("digraph plan {\n  rankdir=BT;\n  node [shape=box];\n");
    List<RelNode> nodes = CalcitePlan.inputsFirst(plan.toRel(), CalcitePlan::inputs);
    for (ParallelPlan.Stage stage : plan.stages()) {
      dot.append(
          "  subgraph cluster_"
              + stage.phase()
              + " {\n    label="
              + quoted(stage.toString())
              + ";\n");
      nodes.stream()
          .filter(node -> plan.stageOf(node).equals(stage))
          .forEach(
              node ->
                  dot.append(
                      "    n" + node.getId() + " [label=" + quoted(describe(node)) + "];\n"));
      dot.append("  }\n");
    }
    for (RelNode node : nodes) {
      CalcitePlan.inputs(node)
          .forEach(input -> dot.append("  n" + input.getId() + " -> n" + node.getId() + ";\n"));
    }
    return dot.append("}\n").toString();
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;") + '"';
  }
}
