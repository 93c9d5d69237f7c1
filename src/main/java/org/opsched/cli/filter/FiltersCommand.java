package org.opsched.cli.filter;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Reader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.BudgetOptions;
import org.opsched.cli.command.FileCommand;
import org.opsched.cli.command.ProgressLine;
import org.opsched.draw.GanttChart;
import org.opsched.filter.FilterOrder;
import org.opsched.filter.FilterPlacement;
import org.opsched.filter.FilterSchedulers;
import org.opsched.filter.TradeOff;
import org.opsched.filter.core.Exact;
import org.opsched.filter.json.NumberText;
import org.opsched.filter.json.PlanFields;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.FilterProblem;
import org.opsched.filter.model.FilterScheduler;
import org.opsched.graph.Schedule;
import org.opsched.io.FilterJson;
import org.opsched.run.Budget;
import org.opsched.solver.Schedulers;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code filters} command. */
@Command(
    name = "filters",
    description = "Plans streaming filters: their execution graph, and when each operation runs.",
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields
public final class FiltersCommand extends FileCommand {
  enum Objective {
    PERIOD,
    LATENCY,
    COST
  }

  enum Solver {
    AUTO,
    FAST,
    CHAIN,
    PARALLEL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }

    FilterScheduler scheduler() {
      return switch (this) {
        case AUTO -> FilterSchedulers.auto();
        case FAST -> FilterSchedulers.fast();
        case CHAIN -> FilterSchedulers.bestChain();
        case PARALLEL -> FilterSchedulers.parallel();
      };
    }
  }

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Services as JSON, or folders of such files; - is standard input.")
  List<String> files;

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "overlap (default), overlap-one-port, outorder or inorder.")
  CommunicationModel model = CommunicationModel.OVERLAP;

  @Option(
      names = "--minimize",
      paramLabel = "WHAT",
      description = "period (default), latency, or cost: the expected cost of a row on one thread.")
  Objective objective = Objective.PERIOD;

  @Option(
      names = "--max-period",
      paramLabel = "X",
      description = "Allow no longer period, as in 7.5 or 23/3.")
  @Nullable String maxPeriod;

  @Option(names = "--max-latency", paramLabel = "X", description = "Allow no longer latency.")
  @Nullable String maxLatency;

  @Option(
      names = "--trade-off",
      paramLabel = "POINTS",
      description =
          "List the least latency for each period: the whole front if it is small, else at this many periods.")
  @Nullable Integer points;

  @Option(
      names = "--servers",
      paramLabel = "N",
      description = "Also place the plan's services on N servers.")
  @Nullable Integer servers;

  @Option(
      names = "--solver",
      paramLabel = "NAME",
      split = ",",
      description = "auto (default), fast, chain or parallel, or a list to try.")
  List<Solver> solvers = List.of(Solver.AUTO);

  @Option(
      names = "--draw",
      paramLabel = "OUT",
      description = "Write a Gantt chart to this SVG file.")
  @Nullable Path picture;

  @Option(
      names = "--check",
      paramLabel = "PLAN",
      description = "Validate this saved JSON plan of the file's services, instead of searching.")
  @Nullable String saved;

  @Mixin BudgetOptions budgetOptions;

  private UnaryOperator<FilterProblem<String>> withCaps = UnaryOperator.identity();

  @Override
  protected List<String> files() {
    return files;
  }

  @Override
  protected List<String> otherInputs() {
    return saved == null ? List.of() : List.of(saved);
  }

  @Override
  protected List<Path> outputs() {
    return picture == null ? List.of() : List.of(picture);
  }

  @Override
  protected void checkOptions() {
    budgetOptions.toBudget();
    BigFraction periodCap = cap(maxPeriod, "--max-period");
    BigFraction latencyCap = cap(maxLatency, "--max-latency");
    withCaps =
        problem -> {
          FilterProblem<String> capped =
              periodCap == null ? problem : problem.withMaxPeriod(periodCap);
          return latencyCap == null ? capped : capped.withMaxLatency(latencyCap);
        };
    boolean usesOnePlan = picture != null || servers != null;
    require(
        objective != Objective.COST
            || !(usesOnePlan || points != null || periodCap != null || latencyCap != null),
        "--minimize cost gives an order, not a plan; leave out --draw, --servers, --trade-off and the caps");
    require(
        points == null || !usesOnePlan,
        "--draw and --servers need one plan; pick it with --max-period instead of --trade-off");
    require(
        points == null || (points >= 2 && points <= TradeOff.MAX_POINTS),
        "--trade-off takes from 2 to " + TradeOff.MAX_POINTS + " points");
    require(
        saved == null || (points == null && objective != Objective.COST),
        "--check takes one plan; leave out --trade-off and --minimize cost");
    require(servers == null || servers >= 1, "--servers must be 1 or more");
    require(
        picture == null || (inputs().size() == 1 && solvers.size() == 1),
        "--draw takes one input file and one --solver");
    require(!solvers.isEmpty(), "--solver needs auto, fast, chain or parallel");
    require(
        picture == null || hasExtension(picture, "svg"),
        "--draw writes SVG; give it a name that ends in .svg");
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new InvalidInputException(message);
    }
  }

  private static @Nullable BigFraction cap(@Nullable String text, String option) {
    return text == null ? null : Exact.requirePositive(NumberText.parse(text, option), option);
  }

  @Override
  protected List<String> csvColumns() {
    return objective == Objective.COST
        ? List.of("cost", "lowerBound", "gap", "status", "stopReason", "order")
        : List.of(
            "model",
            "minimize",
            "solver",
            "period",
            "latency",
            "lowerBound",
            "gap",
            "status",
            "stopReason",
            "solveMillis");
  }

  @Override
  protected void answer(String file) throws IOException {
    FilterProblem<String> problem;
    try (Reader text = open(file)) {
      problem =
          withCaps.apply(FilterJson.read(text, warning -> warn(file, warning))).withModel(model);
    }
    if (objective == Objective.COST) {
      answerOrder(file, problem);
      return;
    }
    FilterProblem<String> aimed =
        problem.withCriterion(objective == Objective.PERIOD ? Criterion.PERIOD : Criterion.LATENCY);
    if (saved != null) {
      try (Reader text = open(saved)) {
        FilterPlan<String> plan = FilterJson.readPlan(text, aimed);
        if (isGiven("--model") && plan.problem().model() != model) {
          throw new InvalidInputException(
              saved + " is a plan for another --model, " + plan.problem().model());
        }
        answerPlan(file, budget -> plan);
      }
      return;
    }
    answerFor(
        file,
        "solver",
        solvers,
        (name, solver) -> {
          if (points == null) {
            answerPlan(name, budget -> solver.scheduler().schedule(aimed, budget));
          } else {
            answerCurve(name, solver.scheduler(), problem, points);
          }
        });
  }

  private <T> T withProgress(Function<Budget, T> search) {
    try (ProgressLine progress =
        new ProgressLine(this, value -> Exact.brief((BigFraction) value))) {
      return search.apply(budgetOptions.toBudget().withListener(progress));
    }
  }

  private void answerPlan(String file, Function<Budget, FilterPlan<String>> search)
      throws IOException {
    long start = System.nanoTime();
    FilterPlan<String> plan = withProgress(search);
    BigDecimal millis = BigDecimal.valueOf((System.nanoTime() - start) / 1000, 3);
    Placed placed = servers == null ? null : place(plan, servers);
    if (json()) {
      printJson(
          json -> {
            PlanFields.write(plan, json);
            json.writeNumberField("gap", plan.gap());
            json.writeNumberField("solveMillis", millis);
            if (placed != null) {
              placed.writeTo(json);
            }
          });
    } else {
      FilterReport report = new FilterReport(out());
      report.plan(file, plan);
      if (placed != null) {
        report.placement(placed.placement(), placed.schedule());
      }
    }
    if (picture != null) {
      save(picture, GanttChart.toSvg(plan));
    }
  }

  private record Placed(FilterPlacement<String> placement, Schedule<String> schedule) {
    void writeTo(JsonGenerator json) throws IOException {
      json.writeObjectFieldStart("placement");
      json.writeStringField("load", Exact.text(placement.toTime(schedule.responseTime())));
      json.writeStringField("lowerBound", Exact.text(placement.toTime(schedule.lowerBound())));
      json.writeStringField("status", schedule.status().name());
      json.writeBooleanField("exact", placement.isExact());
      json.writeObjectFieldStart("assignment");
      for (Map.Entry<String, Integer> entry : schedule.assignment().entrySet()) {
        json.writeNumberField(entry.getKey(), entry.getValue());
      }
      json.writeEndObject();
      json.writeEndObject();
    }
  }

  private Placed place(FilterPlan<String> plan, int count) {
    FilterPlacement<String> placement = FilterPlacement.of(plan);
    int useful = Math.min(count, placement.graph().operatorCount());
    return new Placed(
        placement, Schedulers.auto().schedule(placement.graph(), useful, budgetOptions.toBudget()));
  }

  private void answerCurve(
      String file, FilterScheduler scheduler, FilterProblem<String> problem, int count)
      throws IOException {
    TradeOff.Curve<String> curve =
        withProgress(budget -> TradeOff.sample(scheduler, problem, count, budget));
    if (!json()) {
      new FilterReport(out()).curve(file, curve);
      return;
    }
    printJson(
        json -> {
          json.writeArrayFieldStart("curve");
          for (FilterPlan<String> plan : curve.plans()) {
            json.writeStartObject();
            PlanFields.write(plan, json);
            json.writeNumberField("gap", plan.gap());
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeBooleanField("complete", curve.isComplete());
          json.writeArrayFieldStart("slopes");
          for (TradeOff.Slope slope : curve.slopes()) {
            json.writeStartObject();
            json.writeStringField("fromPeriod", Exact.text(slope.fromPeriod()));
            json.writeStringField("fromLatency", Exact.text(slope.fromLatency()));
            json.writeStringField("toPeriod", Exact.text(slope.toPeriod()));
            json.writeStringField("toLatency", Exact.text(slope.toLatency()));
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeStringField("periodLowerBound", Exact.text(curve.periodLowerBound()));
          json.writeArrayFieldStart("unknownPeriods");
          for (BigFraction period : curve.unknownPeriods()) {
            json.writeString(Exact.text(period));
          }
          json.writeEndArray();
        });
  }

  private void answerOrder(String file, FilterProblem<String> problem) throws IOException {
    if (problem.graph().isPresent()) {
      warn(file, "--minimize cost honours the precedences, and ignores the arcs");
    }
    FilterOrder<String> order =
        withProgress(budget -> FilterOrder.cheapest(problem.application(), budget));
    if (!json()) {
      new FilterReport(out()).order(file, order);
      return;
    }
    printJson(
        json -> {
          json.writeStringField("minimize", "cost");
          json.writeStringField("cost", Exact.text(order.expectedCost()));
          json.writeStringField("lowerBound", Exact.text(order.lowerBound()));
          json.writeStringField("proof", order.proof());
          json.writeNumberField("gap", order.gap());
          json.writeStringField("status", order.status().name());
          json.writeStringField("stopReason", order.stopReason().name());
          json.writeFieldName("order");
          json.writeArray(order.services().toArray(String[]::new), 0, order.services().size());
        });
  }
}
