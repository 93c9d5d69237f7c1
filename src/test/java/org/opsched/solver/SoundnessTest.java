package org.opsched.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.primitive.DisjointSets;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.bound.ConfigurationSearch;
import org.opsched.solver.bound.ForestBounds;
import org.opsched.solver.bound.ForestProgramme;
import org.opsched.solver.bound.PieceEnumeration;
import org.opsched.solver.bound.RoutingBound;
import org.opsched.solver.bound.SimpleBounds;
import org.opsched.solver.bound.SplitForests;
import org.opsched.solver.bound.SpreadingBound;
import org.opsched.solver.bound.TreewidthBound;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.exact.ConfigurationSolver;
import org.opsched.solver.portfolio.Models;
import org.opsched.solver.reduce.LeastLoadSet;
import org.opsched.solver.reduce.MinimumCutRule;
import org.opsched.solver.reduce.WorthlessEdges;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** Each reduction, bound and exact search alone, against brute force. */
class SoundnessTest {

  private static PlainInstance instance(PlacementProblem<Integer> problem) {
    return new Translation<>(problem).instance().relaxation();
  }

  private static Incumbent allOnOne(Instance instance) {
    return new Incumbent(
        instance,
        instance.evaluate(GreedyPacking.pack(instance, new int[instance.size()])),
        0,
        Meter.unlimited());
  }

  /** Tries every assignment of a contracted instance on the original problem's evaluator. */
  private static long optimumAfter(Translation<Integer> translation, Contraction contraction) {
    Instance coarse = contraction.coarse;
    long best = BruteForce.INFEASIBLE;
    for (int code = 0; code < Math.pow(coarse.processors(), coarse.size()); code++) {
      int[] assignment = new int[coarse.size()];
      for (int v = 0, rest = code; v < assignment.length; v++, rest /= coarse.processors()) {
        assignment[v] = rest % coarse.processors();
      }
      Solution solution = coarse.evaluate(assignment);
      if (solution.feasible && solution.responseTime < best) {
        best = translation.toSchedule(contraction.expand(assignment)).responseTime();
        assertThat(best).isEqualTo(solution.responseTime);
      }
    }
    return best;
  }

  @Property(seed = "1", tries = 600)
  void contractionsKeepTheOptimum(@ForAll long seed, @ForAll boolean constrained) {
    PlacementProblem<Integer> problem =
        constrained ? RandomProblems.constrained(seed, 6) : RandomProblems.graph(seed, 6);
    long optimum = BruteForce.optimum(problem);
    try {
      Translation<Integer> translation = new Translation<>(problem);
      assertThat(
              optimumAfter(
                  translation,
                  WorthlessEdges.contract(translation.instance().relaxation(), Meter.unlimited())))
          .isEqualTo(optimum);
      assertThat(
              optimumAfter(
                  translation,
                  MinimumCutRule.contract(translation.instance().relaxation(), Meter.unlimited())))
          .isEqualTo(optimum);
    } catch (NoSolutionException e) {
      assertThat(optimum).isEqualTo(BruteForce.INFEASIBLE);
    }
  }

  @Property(seed = "2", tries = 500)
  void noWorthlessEdgeIsLeft(@ForAll long seed) {
    CompactGraph graph =
        WorthlessEdges.contract(instance(RandomProblems.graph(seed, 12)), Meter.unlimited())
            .coarse
            .graph();
    for (int v = 0; v < graph.size; v++) {
      for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
        assertThat(2 * graph.arcCost[arc]).isLessThan(graph.loadAlone[v]);
      }
    }
  }

  @Property(seed = "3", tries = 500)
  void minimumCutFindsTheLeastSet(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 9);
    long[] load = BruteForce.subsetLoads(problem.graph());
    LeastLoadSet cuts = new LeastLoadSet(instance(problem).graph());
    int barred = Long.hashCode(seed) & Long.hashCode(seed >> 12);
    for (int centre : problem.graph().operators()) {
      long least =
          IntStream.range(0, load.length)
              .filter(set -> (set & (barred | 1 << centre)) == 1 << centre)
              .mapToLong(set -> load[set])
              .min()
              .orElseThrow();
      assertThat(cuts.solve(centre, v -> (barred >> v & 1) == 1, Meter.unlimited()))
          .isEqualTo(least);
      assertThat(load[Arrays.stream(cuts.minimiser()).map(v -> 1 << v).sum()]).isEqualTo(least);
    }
  }

  @Property(seed = "4", tries = 800)
  void noBoundExceedsTheOptimum(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 9);
    long optimum = BruteForce.optimum(problem);
    PlainInstance instance = instance(problem);
    Forest forest = Forest.heaviest(instance.graph());
    long above = problem.graph().totalCost() + 5;
    Meter meter = Meter.unlimited();
    assertThat(SimpleBounds.local(instance)).isLessThanOrEqualTo(optimum);
    assertThat(SimpleBounds.counting(instance)).isLessThanOrEqualTo(optimum);
    assertThat(SimpleBounds.leastSetLoad(instance, 0, meter)).isLessThanOrEqualTo(optimum);
    assertThat(ForestBounds.totalLoad(instance, forest, 0, above, meter))
        .isLessThanOrEqualTo(optimum);
    assertThat(ForestBounds.weightedPieces(instance, forest, 0, above, meter))
        .isLessThanOrEqualTo(optimum);
    RoutingBound routing = new RoutingBound(instance, new Rng(seed));
    for (long work = 100; work < 100_000; work *= 10) {
      assertThat(routing.advance(0, above, meter.slice(work))).isLessThanOrEqualTo(optimum);
    }
    SplitForests split = new SplitForests(instance, new Rng(seed));
    List<TreewidthBound> widths = TreewidthBound.ofEachWidth(instance);
    SpreadingBound spreading = new SpreadingBound(instance, new Rng(seed));
    long bound = 0;
    // Short slices cut passes off, which must then be done again.
    for (long work = 20; work < 30_000; work += work / 3) {
      bound = spreading.advance(bound, above, meter.slice(work));
      bound = split.advance(bound, above, meter.slice(work));
      for (TreewidthBound width : widths) {
        bound = width.advance(bound, above, meter.slice(work));
      }
    }
    assertThat(bound).isLessThanOrEqualTo(optimum);
  }

  @Property(seed = "5", tries = 400)
  void boundsCutShortStillHold(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 9);
    long optimum = BruteForce.optimum(problem);
    for (long work = 0; work < 30_000; work = 2 * work + 7) {
      assertThat(Schedulers.auto().schedule(problem, Budget.ofWork(work)).lowerBound())
          .isLessThanOrEqualTo(optimum);
    }
  }

  @Property(seed = "6", tries = 500)
  void forestProgrammeFindsTheLeastCutAndThinningErrsLow(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.forest(seed, 10);
    OperatorGraph<Integer> graph = problem.graph();
    long cap = BruteForce.optimum(problem);
    long[] load = BruteForce.subsetLoads(graph);
    long[] leastTotal = new long[load.length];
    for (int set = 1; set < load.length; set++) {
      leastTotal[set] = Long.MAX_VALUE;
      for (int part = set; part > 0; part = (part - 1) & set) {
        if (load[part] <= cap && leastTotal[set - part] != Long.MAX_VALUE) {
          leastTotal[set] = Math.min(leastTotal[set], load[part] + leastTotal[set - part]);
        }
      }
    }
    long leastCut = (leastTotal[load.length - 1] - graph.totalCost()) / 2;
    Forest forest = Forest.heaviest(CompactGraph.of(graph));
    assertThat(
            new ForestProgramme(forest, 1000)
                .cutBound(cap, forest.graph.arcCost, Meter.unlimited()))
        .isEqualTo(leastCut);
    assertThat(
            new ForestProgramme(forest, 1).cutBound(cap, forest.graph.arcCost, Meter.unlimited()))
        .isLessThanOrEqualTo(leastCut);
    DisjointSets pieces = new ForestProgramme(forest, 1000).partition(cap, Meter.unlimited());
    long[] pieceLoads = forest.graph.loads(pieces.labels(), pieces.count());
    assertThat(Arrays.stream(pieceLoads).max().orElseThrow()).isLessThanOrEqualTo(cap);
    assertThat(Arrays.stream(pieceLoads).sum()).isEqualTo(leastTotal[load.length - 1]);
  }

  @Property(seed = "7", tries = 400)
  void configurationSearchListsExactlyTheHeavySets(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 10);
    CompactGraph graph = instance(problem).graph();
    long cap = BruteForce.optimum(problem);
    long[] load = BruteForce.subsetLoads(problem.graph());
    long[] weight = new SplittableRandom(seed).longs(graph.size, 0, 10).toArray();
    long least = Arrays.stream(weight).sum() / problem.processors() / 2;
    List<Integer> listed = new ArrayList<>();
    new ConfigurationSearch(
            graph, PieceEnumeration.list(graph, cap + cap / 4, Meter.unlimited()), cap)
        .search(
            weight,
            least,
            (mask, setLoad, setWeight) -> {
              assertThat(setLoad).isEqualTo(load[(int) mask[0]]);
              listed.add((int) mask[0]);
              return least;
            },
            Meter.unlimited());
    assertThat(listed.stream().sorted().toList())
        .isEqualTo(
            IntStream.range(1, load.length)
                .filter(
                    set ->
                        load[set] <= cap
                            && IntStream.range(0, graph.size)
                                    .mapToLong(v -> (set >> v & 1) * weight[v])
                                    .sum()
                                >= least)
                .boxed()
                .toList());
  }

  @Property(seed = "8", tries = 300)
  void configurationSolverAloneProvesTheOptimum(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 9);
    Incumbent incumbent = allOnOne(instance(problem));
    new ConfigurationSolver(incumbent.instance.relaxation()).advance(incumbent, Meter.unlimited());
    assertThat(incumbent.value())
        .isEqualTo(incumbent.bound())
        .isEqualTo(BruteForce.optimum(problem));
  }

  @Property(seed = "9", tries = 1500)
  void branchAndBoundAloneProvesTheOptimumInSlices(@ForAll long seed, @ForAll boolean constrained) {
    PlacementProblem<Integer> problem =
        constrained ? RandomProblems.constrained(seed, 8) : RandomProblems.graph(seed, 10);
    long optimum = BruteForce.optimum(problem);
    try {
      Incumbent incumbent = allOnOne(instance(problem));
      Enumerator search =
          Models.of(incumbent.instance)
              .enumerator(incumbent.instance, Instance.INFEASIBLE, Long.MAX_VALUE);
      while (!incumbent.isSettled()) {
        search.advance(incumbent, Meter.unlimited().slice(1500));
      }
      assertThat(incumbent.value()).isEqualTo(incumbent.bound()).isEqualTo(optimum);
    } catch (NoSolutionException e) {
      assertThat(optimum).isEqualTo(BruteForce.INFEASIBLE);
    }
  }
}
