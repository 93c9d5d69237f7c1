package org.opsched.benchmarks;

import com.google.ortools.Loader;
import com.google.ortools.sat.CpModel;
import com.google.ortools.sat.CpSolver;
import com.google.ortools.sat.CpSolverStatus;
import com.google.ortools.sat.IntVar;
import com.google.ortools.sat.LinearArgument;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import com.google.ortools.sat.Literal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;

/**
 * The model that a user of CP-SAT would write: a Boolean for each operator and processor and for
 * each edge and processor, symmetry broken by operator rank, no contraction and no hint. Ordered
 * stages get a number for each operator, and unequal ones a number for each processor. It runs on 8
 * workers, which CP-SAT needs for its full portfolio. Building the model is not timed.
 */
final class PlainCpSat {
  private static final long MAX_VARIABLES = 1_000_000;

  private PlainCpSat() {}

  static Optional<Outcome> measure(Workload workload, double seconds) {
    OperatorGraph<?> graph = workload.problem().graph();
    int processors = workload.problem().processors();
    if ((long) (workload.size() + graph.edgeCount()) * processors > MAX_VARIABLES) {
      return Optional.empty();
    }
    Loader.loadNativeLibraries();
    CpModel model = new CpModel();
    Literal[][] runsOn = new Literal[workload.size()][processors];
    PlacementProblem<?> problem = workload.problem();
    boolean symmetric = problem.isPlain();
    int rank = 0;
    for (int v :
        IntStream.range(0, workload.size())
            .boxed()
            .sorted(Comparator.comparingLong(v -> -graph.costAt(v)))
            .toList()) {
      for (int processor = 0; processor < processors; processor++) {
        boolean possible =
            symmetric
                ? processor <= rank
                : graph.costAt(v, problem.cluster().processor(processor)).isPresent();
        runsOn[v][processor] = possible ? model.newBoolVar("") : model.falseLiteral();
      }
      model.addExactlyOne(runsOn[v]);
      rank++;
    }
    if (problem.constraints().ordered()) {
      addOrder(model, problem, runsOn);
    }
    long most = graph.hasCostsByKind() ? Integer.MAX_VALUE : graph.totalCost();
    IntVar responseTime = model.newIntVar(graph.totalCost() / processors, most, "");
    for (int processor = 0; processor < processors; processor++) {
      LinearExprBuilder load = LinearExpr.newBuilder();
      for (int v = 0; v < runsOn.length; v++) {
        load.addTerm(
            runsOn[v][processor],
            graph.costAt(v, problem.cluster().processor(processor)).orElse(0));
      }
      for (int edge = 0; edge < graph.edgeCount(); edge++) {
        if (graph.edgeCost(edge) == 0) {
          continue;
        }
        Literal from = runsOn[graph.edgeFrom(edge)][processor];
        Literal to = runsOn[graph.edgeTo(edge)][processor];
        Literal cut = model.newBoolVar("");
        model.addBoolOr(new Literal[] {cut, from.not(), to});
        model.addBoolOr(new Literal[] {cut, from, to.not()});
        load.addTerm(cut, graph.edgeCost(edge));
      }
      model.addLessOrEqual(load, responseTime);
    }
    model.minimize(responseTime);
    CpSolver solver = new CpSolver();
    solver.getParameters().setNumWorkers(8).setMaxTimeInSeconds(seconds);
    Timed<CpSolverStatus> run = Timed.median(() -> solver.solve(model));
    if (run.result() != CpSolverStatus.OPTIMAL && run.result() != CpSolverStatus.FEASIBLE) {
      return Optional.empty();
    }
    int[] assignment =
        Arrays.stream(runsOn)
            .mapToInt(
                options ->
                    IntStream.range(0, processors)
                        .filter(k -> solver.booleanValue(options[k]))
                        .findFirst()
                        .orElseThrow())
            .toArray();
    return Optional.of(
        new Outcome(
            workload.responseTimeOf(assignment), (long) solver.bestObjectiveBound(), run.millis()));
  }

  private static void addOrder(CpModel model, PlacementProblem<?> problem, Literal[][] runsOn) {
    int processors = problem.processors();
    LinearArgument[] stage = new LinearArgument[runsOn.length];
    if (problem.cluster().isStandard()) {
      long[] numbers = LongStream.range(0, processors).toArray();
      Arrays.setAll(stage, v -> LinearExpr.weightedSum(runsOn[v], numbers));
    } else {
      IntVar[] place = new IntVar[processors];
      Arrays.setAll(place, k -> model.newIntVar(0, processors - 1, ""));
      model.addAllDifferent(place);
      Arrays.setAll(stage, v -> model.newIntVar(0, processors - 1, ""));
      for (int v = 0; v < stage.length; v++) {
        for (int k = 0; k < processors; k++) {
          model.addEquality(stage[v], place[k]).onlyEnforceIf(runsOn[v][k]);
        }
      }
    }
    problem.forEachPrecedence(
        (flow, from, reader) -> model.addLessOrEqual(stage[from], stage[reader]));
  }
}
