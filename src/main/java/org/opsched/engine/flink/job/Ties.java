package org.opsched.engine.flink.job;

import java.util.Arrays;
import org.opsched.engine.flink.job.JobShape.Routing;
import org.opsched.engine.flink.job.JobShape.Trait;

/** What Flink's own semantics tie together, whatever a job's owner vouches for. */
final class Ties {
  /** For each operator, why it keeps its parallelism; empty if nothing here holds it. */
  final String[] held;

  /** The watermark assigners, and all that feeds one. */
  final boolean[] feedsAssigner;

  private final Wiring wiring;

  Ties(Wiring wiring) {
    this.wiring = wiring;
    held = new String[wiring.operators];
    Arrays.fill(held, "");
    feedsAssigner = having(Trait.ASSIGNER);
    spreadUpstream(feedsAssigner);
    hold(beforeMixingAssigners(), "it decides which records a watermark assigner sees together");
    hold(behindOwnPartitioning(), "the program itself decides which of its subtasks gets a record");
    hold(
        inCommitTopologies(),
        "its sink passes committables between subtasks that must stay in step");
  }

  /** A path that is forward throughout can be widened as one. Any other is left as it is. */
  private boolean[] beforeMixingAssigners() {
    boolean[] mixing = new boolean[wiring.operators];
    for (int edge = 0; edge < wiring.edges; edge++) {
      mixing[wiring.to[edge]] |=
          feedsAssigner[wiring.to[edge]] && (!wiring.isForward(edge) || mixing[wiring.from[edge]]);
    }
    spreadUpstream(mixing);
    return mixing;
  }

  /** A keyed operator without a hashed input is one of {@code reinterpretAsKeyedStream}. */
  private boolean[] behindOwnPartitioning() {
    boolean[] behind = new boolean[wiring.operators];
    for (int edge = 0; edge < wiring.edges; edge++) {
      Routing routing = wiring.edge(edge).routing();
      boolean pointwise = routing == Routing.FORWARD || routing == Routing.RESCALE;
      behind[wiring.to[edge]] |=
          routing == Routing.OTHER
              || (pointwise
                  && (behind[wiring.from[edge]]
                      || wiring.operator(wiring.to[edge]).is(Trait.KEYED)));
    }
    return behind;
  }

  /** A writer and its committer rescale as one, but not with a compactor or the like in between. */
  private boolean[] inCommitTopologies() {
    boolean[] inSink = having(Trait.WRITER);
    boolean[] exchanges = new boolean[wiring.operators];
    for (int edge = 0; edge < wiring.edges; edge++) {
      inSink[wiring.to[edge]] |= inSink[wiring.from[edge]];
    }
    for (int edge = wiring.edges - 1; edge >= 0; edge--) {
      exchanges[wiring.from[edge]] |=
          inSink[wiring.from[edge]] && (!wiring.isForward(edge) || exchanges[wiring.to[edge]]);
    }
    for (int edge = 0; edge < wiring.edges; edge++) {
      exchanges[wiring.to[edge]] |= exchanges[wiring.from[edge]];
    }
    return exchanges;
  }

  private boolean[] having(Trait trait) {
    boolean[] marked = new boolean[wiring.operators];
    for (int operator = 0; operator < marked.length; operator++) {
      marked[operator] = wiring.operator(operator).is(trait);
    }
    return marked;
  }

  /** Edges are in the order of their producers, so one pass reaches all. */
  private void spreadUpstream(boolean[] marked) {
    for (int edge = wiring.edges - 1; edge >= 0; edge--) {
      marked[wiring.from[edge]] |= marked[wiring.to[edge]];
    }
  }

  private void hold(boolean[] operators, String reason) {
    for (int operator = 0; operator < operators.length; operator++) {
      held[operator] = operators[operator] ? reason : held[operator];
    }
  }
}
