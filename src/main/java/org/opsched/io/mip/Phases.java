package org.opsched.io.mip;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.FlowTable;
import org.opsched.graph.Pipelines;
import org.opsched.io.mip.LinearModel.Domain;
import org.opsched.io.mip.LinearModel.Sense;
import org.opsched.io.mip.LinearModel.Sum;

/**
 * The choice of phases for one run. A part is paid for in one phase. It is a pipeline, or a flow
 * whose readers are in several, which takes the latest of their phases. A stream is a single part.
 */
final class Phases {
  private final LinearModel model;
  private final @Nullable Pipelines pipelines;
  private final int count;
  private final int[] partOfFlow;

  Phases(LinearModel model, @Nullable Pipelines pipelines, FlowTable flows) {
    this.model = model;
    this.pipelines = pipelines;
    partOfFlow = new int[flows.size()];
    count = pipelines == null ? 1 : pipelines.count();
    if (pipelines == null || count < 2) {
      return;
    }
    LinearModel.requireRoom(4L * count * count);
    for (int pipeline = 0; pipeline < count; pipeline++) {
      chooseOne(pipeline);
      for (int earlier : pipelines.awaitedBy(pipeline)) {
        requireAfter(pipeline, earlier, 1);
      }
    }
    for (int each = 0; each < flows.size(); each++) {
      int flow = each;
      int[] readers =
          IntStream.range(0, flows.readerCount(flow))
              .map(at -> pipelines.pipelineAt(flows.reader(flow, at)))
              .distinct()
              .toArray();
      partOfFlow[flow] = readers.length == 1 ? readers[0] : count + flow;
      if (readers.length > 1) {
        takeLatest(count + flow, readers);
      }
    }
  }

  private String in(int part, int phase) {
    return model.variable(Domain.BINARY, "phase", part, phase);
  }

  private void chooseOne(int part) {
    Sum one = model.sum();
    IntStream.range(0, count).forEach(phase -> one.plus(1, in(part, phase)));
    one.require("phase", Sense.EQUAL, 1);
  }

  private void requireAfter(int later, int earlier, int gap) {
    Sum difference = model.sum();
    IntStream.range(1, count)
        .forEach(
            phase -> difference.plus(phase, in(later, phase)).plus(-phase, in(earlier, phase)));
    difference.require("after", Sense.AT_LEAST, gap);
  }

  private void takeLatest(int part, int[] readers) {
    chooseOne(part);
    Arrays.stream(readers).forEach(reader -> requireAfter(part, reader, 0));
    for (int phase = 0; phase < count; phase++) {
      Sum shared = model.sum().plus(-1, in(part, phase));
      for (int reader : readers) {
        shared.plus(1, in(reader, phase));
      }
      shared.require("latest", Sense.AT_LEAST, 0);
    }
  }

  int partOfOperator(int v) {
    return pipelines == null ? 0 : pipelines.pipelineAt(v);
  }

  int partOfFlow(int flow) {
    return partOfFlow[flow];
  }

  /**
   * Returns a part's share of the load on k in a phase. The shares cover that load, and only its
   * own phase has one.
   */
  Sum ifIn(int phase, int part, int k, Sum load) {
    String share = model.variable(Domain.REAL, "share", part, k, phase);
    model
        .sum()
        .plus(1, share)
        .plus(load.total().negate(), in(part, phase))
        .require("share", Sense.AT_MOST, 0);
    if (phase == 0) {
      Sum all = model.sum().plus(load);
      IntStream.range(0, count)
          .forEach(any -> all.plus(-1, model.variable(Domain.REAL, "share", part, k, any)));
      all.require("shares", Sense.AT_MOST, 0);
    }
    return model.sum().plus(1, share);
  }
}
