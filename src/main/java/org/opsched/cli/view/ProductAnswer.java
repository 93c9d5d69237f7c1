package org.opsched.cli.view;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.io.GraphFiles;
import org.opsched.io.GraphFormat;
import org.opsched.io.UpdateReader;
import org.opsched.view.eval.Maintainer;
import org.opsched.view.plan.PlanOptions;
import org.opsched.view.plan.Statistics;
import org.opsched.view.plan.ViewPlan;
import org.opsched.view.query.Delta;
import org.opsched.view.query.Query;
import picocli.CommandLine.Option;

/** The {@code views} command for a product: its own options, and its plan of fixed form. */
final class ProductAnswer {
  @Option(
      names = "--delta",
      paramLabel = "RELATION",
      description = "Show the components of the delta for an insertion into this relation.")
  @Nullable String delta;

  @Option(names = "--deletion", description = "With --delta: for a deletion instead.")
  boolean deletion;

  @Option(
      names = "--graph",
      description = "Print the plan as an operator graph, for the schedule command.")
  boolean graph;

  @Option(
      names = "--shared-outputs",
      description = "With --graph: give a view with several readers one shared output.")
  boolean sharedOutputs;

  @Option(
      names = "--bound",
      split = ",",
      paramLabel = "VARIABLE",
      description = "Variables that get their values from outside, and connect nothing.")
  String[] bound = {};

  @Option(names = "--no-split", description = "Store each product whole.")
  boolean unsplit;

  @Option(
      names = "--max-views",
      paramLabel = "N",
      description = "Refuse a product's plan with more views (default 2000).")
  @Nullable Integer maxViews;

  boolean hasOptions() {
    return graph || delta != null || unsplit || bound.length > 0 || maxViews != null;
  }

  void checkOptions(boolean withUpdates) {
    if (graph && (delta != null || withUpdates)) {
      throw new InvalidInputException("--graph goes with neither --delta nor --updates");
    }
    if (sharedOutputs && !graph) {
      throw new InvalidInputException("--shared-outputs needs --graph");
    }
    if (deletion && delta == null) {
      throw new InvalidInputException("--deletion needs --delta RELATION");
    }

    options();
  }

  private PlanOptions options() {
    PlanOptions options = PlanOptions.standard().withSplitting(!unsplit);
    return maxViews == null ? options : options.withMaxViews(maxViews);
  }

  void answer(ViewsCommand command, String file, String source) throws IOException {
    Query query = Query.parse(source, bound);
    Statistics statistics = command.statistics();
    if (graph) {
      ViewPlan plan = ViewPlan.of(query, options());
      GraphFiles.write(
          sharedOutputs
              ? plan.toOperatorGraphWithSharedOutputs(statistics)
              : plan.toOperatorGraph(statistics),
          GraphFormat.JSON,
          command.out());
      return;
    }
    ViewsReport report = new ViewsReport(query);
    String updates = command.updates;
    if (command.explain || (delta == null && updates == null)) {
      report.addPartition();
      if (query.bound().isEmpty()) {
        addPlan(query, statistics, report, warning -> command.warn(file, warning));
      }
    }
    if (delta != null) {
      report.addDelta(
          delta,
          deletion ? Delta.ofDeletion(query, delta) : Delta.ofInsertion(query, delta),
          deletion);
    }
    if (updates != null) {
      Maintainer maintainer = Maintainer.of(ViewPlan.of(query, options()));
      command.read(updates, text -> UpdateReader.read(text, maintainer::apply));
      report.addResult(maintainer);
    }
    if (command.json()) {
      command.printJson(report::writeJson);
    } else {
      report.writeText(command.out());
    }
  }

  /** The components are still worth having where the plan is refused. */
  private void addPlan(
      Query query, Statistics statistics, ViewsReport report, Consumer<String> warn) {
    ViewPlan plan;
    try {
      plan = ViewPlan.of(query, options());
    } catch (InvalidInputException refusal) {
      warn.accept("no plan: " + refusal.getMessage());
      report.addRefusal(String.valueOf(refusal.getMessage()));
      return;
    }
    report.addPlan(plan);
    report.addEstimate(unsplit ? "unsplit" : "split", plan.estimate(statistics));
    ViewPlan other;
    try {
      other = ViewPlan.of(query, options().withSplitting(unsplit));
    } catch (InvalidInputException refusal) {
      report.addMissingEstimate(unsplit ? "split" : "unsplit");
      return;
    }
    report.addEstimate(unsplit ? "split" : "unsplit", other.estimate(statistics));
  }
}
