package org.opsched.graph;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one processor has to do.
 *
 * @param processor its number, from 0
 * @param computation the time of its operators
 * @param communication the time of the flows between it and other processors
 */
public record ProcessorLoad(int processor, long computation, long communication) {
  /** Returns computation plus communication. */
  public long total() {
    return computation + communication;
  }

  /** Adds up the loads of several phases for each processor, by rising number. */
  public static List<ProcessorLoad> summed(List<List<ProcessorLoad>> loadsByPhase) {
    Map<Integer, ProcessorLoad> sums = new TreeMap<>();
    loadsByPhase.stream()
        .flatMap(List::stream)
        .forEach(
            load ->
                sums.merge(
                    load.processor(),
                    load,
                    (one, other) ->
                        new ProcessorLoad(
                            one.processor(),
                            one.computation() + other.computation(),
                            one.communication() + other.communication())));
    return List.copyOf(sums.values());
  }
}
