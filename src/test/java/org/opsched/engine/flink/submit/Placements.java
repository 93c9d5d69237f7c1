package org.opsched.engine.flink.submit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Placement;

/** Writes placements in a line. */
final class Placements {
  private Placements() {}

  static JobShape shape(StreamGraph job) {
    return new JobPlacer(job).shape();
  }

  /** Returns the word of an owner who vouches for all that can be vouched for. */
  static Consent everything(JobShape shape) {
    return new Consent(
        shape.operators().stream().map(JobShape.Operator::id).toList(),
        shape.edges().stream().map(JobShape.Edge::ends).toList(),
        Map.of(shape.operators().get(0).id(), 1000));
  }

  /** Gives each operator a letter for its group and then its parallelism, as in "a1 a1 b2". */
  static Placement of(StreamGraph job, String layout, Consent consent) {
    JobShape shape = shape(job);
    String[] words = layout.split(" ", -1);
    Map<String, Map<String, Integer>> groups = new LinkedHashMap<>();
    for (int index = 0; index < words.length; index++) {
      groups
          .computeIfAbsent(words[index].substring(0, 1), unused -> new LinkedHashMap<>())
          .put(shape.operators().get(index).id(), Integer.valueOf(words[index].substring(1)));
    }
    List<Placement.Group> listed = new ArrayList<>();
    groups.forEach(
        (name, operators) -> listed.add(new Placement.Group(name, Placement.ANYWHERE, operators)));
    return Placement.of(shape, listed, List.of(), consent, List.of());
  }

  static StreamGraph applied(StreamGraph job, Placement placement) {
    new JobPlacer(job)
        .place(placement, job.getSavepointRestoreSettings(), Placements.class.getClassLoader());
    return job;
  }

  /** Vouches for everything. The empty layout is the unplaced job. */
  static StreamGraph applied(StreamGraph job, String layout) {
    return applied(
        job, layout.isEmpty() ? Placement.none("") : of(job, layout, everything(shape(job))));
  }
}
