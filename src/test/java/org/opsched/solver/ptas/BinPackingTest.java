package org.opsched.solver.ptas;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.ortools.OrTools;
import org.opsched.run.Budget;
import org.opsched.solver.BruteForce;
import org.opsched.work.Meter;

class BinPackingTest {
  @Property(tries = 400, seed = "1")
  void everyMethodAgreesWithEnumeration(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long unit = random.nextBoolean() ? 1 : Long.MAX_VALUE / 1000;
    long[] pieces =
        random
            .longs(random.nextInt(1, 11), -random.nextInt(4, 40), -2)
            .sorted()
            .map(size -> -size * unit)
            .toArray();
    int bins = random.nextInt(1, 5);
    OperatorGraph.Builder<Integer> jobs = OperatorGraph.builder();
    IntStream.range(0, pieces.length).forEach(piece -> jobs.operator(piece, pieces[piece]));
    PlacementProblem<Integer> problem = PlacementProblem.of(jobs.build(), bins);
    long least = BruteForce.optimum(problem);
    Meter meter = Meter.unlimited();

    BinPacking tight = new BinPacking(pieces, least, bins);
    BinPacking tooTight = new BinPacking(pieces, least - 1, bins);
    assertThat(tooTight.firstFit(meter).binOf).isNull();
    assertThat(tooTight.search(meter).impossible).isTrue();
    assertThat(tight.search(meter.slice(random.nextInt(500))).impossible).isFalse();
    List<BinPacking.Outcome> packings = new ArrayList<>(List.of(tight.search(meter)));
    if (seed % 4 == 0 && OrTools.isAvailable()) {
      IlpSolver solver = new CpSatIlpSolver();
      IlpSolver.Answer no =
          solver.solve(Objects.requireNonNull(tooTight.toIlp(meter)), Budget.standard());
      assertThat(no.decided).isTrue();
      assertThat(no.uses).isNull();
      ConfigurationIlp ilp = Objects.requireNonNull(tight.toIlp(meter));
      packings.add(
          tight.deal(ilp.bins(Objects.requireNonNull(solver.solve(ilp, Budget.standard()).uses))));
    }
    for (BinPacking.Outcome packing : packings) {
      assertThat(Schedule.ofIndices(problem, Objects.requireNonNull(packing.binOf)).responseTime())
          .isEqualTo(least);
    }
  }
}
