package org.opsched.engine.flink.submit;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.opsched.InvalidInputException;

/**
 * Guards the records that an unaligned checkpoint holds between tasks.
 *
 * <p>Flink saves them with a task's last or first operator, by the number of the output or input.
 * Under other chains it drops them, or feeds them to the wrong reader. A checkpoint does not record
 * its chains, but it does record uids. So a placed job carries a digest of that numbering in one
 * uid, which still gives the operator's own id.
 */
final class InFlightRecords {
  private static final String LABEL = "channels-";

  private final BuiltJob built;
  private final SavedState saved;
  private final ClassLoader userCode;
  private final boolean restoresAny;
  private final String unplaced;

  /** Call before the job is changed. */
  InFlightRecords(BuiltJob built, SavedState saved, ClassLoader userCode) {
    this.built = built;
    this.saved = saved;
    this.userCode = userCode;
    restoresAny = saved.all().stream().anyMatch(SavedState::hasRecordsInFlight);
    unplaced = restoresAny ? digest(built.job, userCode) : "";
  }

  static boolean arePossible(StreamGraph job) {
    return job.getCheckpointConfig().isUnalignedCheckpointsEnabled();
  }

  /** A forward edge is always aligned, so cutting a chain need not change this. */
  static String digest(StreamGraph job, ClassLoader userCode) {
    List<String> channels = new ArrayList<>();
    for (JobVertex reader : Chaining.tasks(job, userCode).getVertices()) {
      List<OperatorIDPair> readers = reader.getOperatorIDs();
      for (JobEdge input : reader.getInputs()) {
        JobVertex producer = input.getSource().getProducer();
        if (!input.isForward()) {
          channels.add(
              List.of(
                      producer.getOperatorIDs().get(0).getGeneratedOperatorID(),
                      producer.getProducedDataSets().indexOf(input.getSource()),
                      readers.get(readers.size() - 1).getGeneratedOperatorID(),
                      reader.getInputs().indexOf(input))
                  .toString());
        }
      }
    }
    Collections.sort(channels);
    UUID digest = UUID.nameUUIDFromBytes(channels.toString().getBytes(StandardCharsets.UTF_8));
    return Long.toHexString(digest.getMostSignificantBits());
  }

  /** Call on the final job. */
  void check(boolean placed) {
    if (!restoresAny) {
      return;
    }
    String now = digest(built.job, userCode);
    Optional<String> mark = saved.uidStarting(UidForHash.PREFIX + LABEL);
    boolean sameChannels =
        mark.map(uid -> uid.startsWith(UidForHash.PREFIX + LABEL + now))
            .orElse(saved.uidStarting(UidForHash.PREFIX).isEmpty() && now.equals(unplaced));
    if (!sameChannels || (placed && isRescaled())) {
      throw new InvalidInputException(
          "the checkpoint is unaligned, and its records in flight may not fit these chains and parallelisms. Restore it as the job ran when it was taken, with the same version of opsched, and move the job with a savepoint");
    }
  }

  private boolean isRescaled() {
    Map<Integer, byte[]> ids = Chaining.generatedIds(built.job);
    return built.nodes.stream()
        .anyMatch(
            node ->
                saved
                    .under(Objects.requireNonNull(ids.get(node.getId())))
                    .filter(entry -> entry.getParallelism() != node.getParallelism())
                    .isPresent());
  }

  /** Call when every operator has a uid. One of the program's is replaced only if all are. */
  void mark() {
    if (!arePossible(built.job)) {
      return;
    }
    Map<Integer, byte[]> ids = Chaining.generatedIds(built.job);
    StreamNode bearer =
        built.nodes.stream()
            .filter(node -> !StateKeeper.isAside(node))
            .max(
                Comparator.comparing((StreamNode node) -> hasUid(node, UidForHash.PREFIX + LABEL))
                    .thenComparing(node -> hasUid(node, UidForHash.PREFIX)))
            .orElseThrow();
    built.job.setTransformationUID(
        bearer.getId(),
        UidForHash.find(
            Objects.requireNonNull(ids.get(bearer.getId())), LABEL + digest(built.job, userCode)));
  }

  private static boolean hasUid(StreamNode node, String prefix) {
    return node.getTransformationUID().startsWith(prefix);
  }
}
