package org.opsched.solver.stages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Quantities of which a stage holds only so much, so that the open vertices must fit the processors
 * left: memory, {@link Worth}, and the bin-packing bounds that round each vertex's least time by a
 * dual feasible function (Fekete and Schepers, Math. Program. 91, 2001; Carlier, Clautiaux and
 * Moukrim, Comput. Oper. Res. 34, 2007). Only the few that come nearest to refuting the target are
 * kept.
 */
final class Measures {
  private static final int KEPT = 4;
  private static final int STAIRS = 4;
  private static final int THRESHOLDS = 8;

  /** A measure that fills less than this share of the stages is not worth following. */
  private static final double LEAST_FILL = 0.8;

  /** By measure and vertex. Worth, if it is given, comes first. */
  final long[][] amount;

  /** By measure and class. */
  final long[][] capacity;

  @SuppressWarnings("ArrayRecordComponent")
  private record Measure(long[] amount, long[] capacity, double fill) {}

  private final Line line;
  private final long[] least;
  private final List<Measure> candidates = new ArrayList<>();

  Measures(Line line, long room, @Nullable Worth worth) {
    this.line = line;
    least = new long[line.size];
    Arrays.fill(least, room);
    for (long[] row : line.time) {
      Arrays.setAll(least, v -> Math.min(least[v], row[v]));
    }
    long[] large = Arrays.stream(least).filter(time -> time > room / 8).sorted().toArray();
    for (int k = 1; k <= STAIRS && large.length > 0; k++) {
      long stairs = k;
      consider(
          time ->
              (stairs + 1) * time % room == 0
                  ? stairs * ((stairs + 1) * time / room)
                  : (stairs + 1) * ((stairs + 1) * time / room),
          stairs * (stairs + 1));
    }
    IntStream.range(0, large.length == 0 ? 0 : THRESHOLDS)
        .mapToLong(at -> large[at * large.length / THRESHOLDS])
        .distinct()
        .filter(small -> 2 * small <= room)
        .forEach(small -> considerThreshold(small, room));
    candidates.sort(Comparator.comparingDouble(measure -> -measure.fill));
    List<Measure> kept = new ArrayList<>(candidates.subList(0, Math.min(KEPT, candidates.size())));
    if (Arrays.stream(line.rules.memory).anyMatch(need -> need > 0)) {
      long[] memory =
          Arrays.stream(line.members).mapToLong(alike -> line.rules.capacity[alike[0]]).toArray();
      kept.add(new Measure(line.rules.memory, memory, 1));
    }
    if (worth != null) {
      kept.add(0, new Measure(worth.amount, worth.capacity, 1));
    }
    amount = kept.stream().map(Measure::amount).toArray(long[][]::new);
    capacity = kept.stream().map(Measure::capacity).toArray(long[][]::new);
  }

  private void considerThreshold(long small, long room) {
    consider(time -> time > room - small ? room : time < small ? 0 : time, room);
    long places = room / small;
    consider(
        time ->
            2 * time > room
                ? 2 * (places - (room - time) / small)
                : 2 * time == room ? places : 2 * (time / small),
        2 * places);
  }

  private void consider(LongUnaryOperator rounding, long room) {
    long[] rounded = Arrays.stream(least).map(rounding).toArray();
    double fill = Arrays.stream(rounded).asDoubleStream().sum() / room / line.classOf.length;
    if (fill >= LEAST_FILL && fill * room * line.classOf.length < (double) Line.NEVER) {
      long[] rooms = new long[line.members.length];
      Arrays.fill(rooms, room);
      candidates.add(new Measure(rounded, rooms, fill));
    }
  }
}
