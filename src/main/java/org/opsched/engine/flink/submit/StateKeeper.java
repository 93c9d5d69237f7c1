package org.opsched.engine.flink.submit;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.util.StringUtils;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.submit.BuiltJob.Chain;
import org.opsched.engine.flink.submit.SavedState.Finished;

/**
 * Lets a job that is regrouped or rescaled exchange state with the job as it was built, and so with
 * every other placement of it.
 *
 * <p>Flink saves each operator's state under its generated id, with the maximum parallelism of its
 * task. Both depend on the chains. A task that restores operators with different maxima takes the
 * last, and drops the keys beyond it in silence. So every operator keeps its id, and all of one of
 * the program's chains get one declared maximum.
 *
 * <p>An operator without state that cannot have that maximum is set <i>aside</i>: it runs under an
 * id that the program lacks, and Flink skips its blank entry.
 */
final class StateKeeper {
  private static final String ASIDE = UidForHash.PREFIX + "rescaled-";

  private final BuiltJob built;
  private final StreamGraph job;
  private final SavedState saved;

  /** The uid of each operator that is set aside. */
  private final Map<StreamNode, String> aside = new HashMap<>();

  private final Map<StreamNode, OperatorState> entries = new HashMap<>();

  /** Call before the job is changed. */
  StateKeeper(BuiltJob built, SavedState saved) {
    this.built = built;
    this.saved = saved;
    job = built.job;
    for (StreamNode node : built.nodes) {
      Optional.ofNullable(node.getUserHash())
          .flatMap(hash -> saved.under(StringUtils.hexStringToByte(hash)))
          .or(() -> saved.under(built.id(node)))
          .or(() -> savedAside(node))
          .ifPresent(entry -> entries.put(node, entry));
    }
  }

  /** An entry that is aside matters only if it has finished, or holds records in flight. */
  private Optional<OperatorState> savedAside(StreamNode node) {
    Optional<String> uid = saved.uidStarting(asidePrefix(node));
    Optional<OperatorState> entry =
        uid.map(StreamGraphHasherV2::generateUserSpecifiedHash)
            .flatMap(saved::under)
            .filter(state -> !SavedState.isBlank(state));
    entry.ifPresent(unused -> aside.put(node, uid.orElseThrow()));
    return entry;
  }

  static boolean isAside(StreamNode node) {
    return node.getTransformationUID().startsWith(ASIDE);
  }

  private String asidePrefix(StreamNode node) {
    return ASIDE + StringUtils.byteToHexString(built.id(node));
  }

  /** Returns whether Flink alone would lose or refuse state that an earlier placement saved. */
  boolean isNeededUnplaced() {
    return saved.uidStarting(ASIDE).isPresent()
        || built.chains.stream()
            .anyMatch(
                chain ->
                    entriesOf(chain).stream()
                            .map(
                                entry ->
                                    List.of(entry.getMaxParallelism(), SavedState.finished(entry)))
                            .distinct()
                            .count()
                        > 1);
  }

  private List<OperatorState> entriesOf(Chain chain) {
    return chain.nodes().stream()
        .filter(node -> !aside.containsKey(node))
        .map(entries::get)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Call when groups, parallelism and partitioners are final. */
  void keep() {
    for (Chain chain : built.chains) {
      int maximum = maximum(chain);
      chain.nodes().forEach(node -> node.setMaxParallelism(maximum(node, chain, maximum)));
    }
    for (StreamEdge edge : built.edges) {
      StreamNode from = job.getSourceVertex(edge);
      StreamNode to = job.getTargetVertex(edge);
      // A new chain could also change results, as with object reuse its records are not copied.
      if (!built.sharedTask(edge)
          || from.getMaxParallelism() != to.getMaxParallelism()
          || finished(from) != finished(to)) {
        Chaining.cut(edge, job);
      }
      if (finished(to) == Finished.SOME
          && finished(from) != Finished.ALL
          && !edge.getPartitioner().isPointwise()) {
        throw refusal(to, "had partly finished", "give it the parallelism of its input");
      }
    }
    keepIds();
  }

  private int maximum(Chain chain) {
    if (chain.declaredMaximum() > 0) {
      return chain.declaredMaximum();
    }
    int usual = KeyGroupRangeAssignment.computeDefaultMaxParallelism(chain.parallelism());
    int widest = chain.nodes().stream().mapToInt(StreamNode::getParallelism).max().orElseThrow();
    return entriesOf(chain).stream()
        .max(
            Comparator.comparing(SavedState::isKeyed)
                .thenComparing(entry -> !SavedState.isBlank(entry)))
        .map(OperatorState::getMaxParallelism)
        .orElse(
            widest <= usual ? usual : KeyGroupRangeAssignment.computeDefaultMaxParallelism(widest));
  }

  private int maximum(StreamNode node, Chain chain, int ofChain) {
    OperatorState entry = entries.get(node);
    int own = entry == null ? ofChain : entry.getMaxParallelism();
    boolean fits = node.getParallelism() <= ofChain;
    if (own == ofChain && fits) {
      return own;
    }
    // The unplaced job derives a maximum for an operator that is aside, which keys must not take.
    boolean mayGoAside =
        !Statefulness.mayHoldState(node)
            && (entry == null || SavedState.isBlank(entry))
            && (fits || !chain.isKeyed());
    if (mayGoAside) {
      int maximum =
          fits
              ? ofChain
              : KeyGroupRangeAssignment.computeDefaultMaxParallelism(node.getParallelism());
      aside.put(node, asidePrefix(node) + "-" + maximum);
      return maximum;
    }
    if (node.getParallelism() > own) {
      throw refusal(
          node, "has a maximum parallelism of " + own, "give it a parallelism of at most " + own);
    }
    if (chain.declaredMaximum() > 0 && !aside.containsKey(node)) {
      throw refusal(node, "was saved with a maximum parallelism of " + own, "declare that again");
    }
    return own;
  }

  private Finished finished(StreamNode node) {
    OperatorState entry = entries.get(node);
    return entry == null ? Finished.NONE : SavedState.finished(entry);
  }

  /** A uid on one operator changes the generated ids of others, so all get one. */
  private void keepIds() {
    Map<Integer, byte[]> moved = Chaining.generatedIds(job);
    for (StreamNode node : built.nodes) {
      String uid = aside.get(node);
      if (uid != null) {
        job.setTransformationUID(node.getId(), uid);
        node.setUserHash(null);
      } else if (node.getTransformationUID() == null) {
        job.setTransformationUID(node.getId(), UidForHash.find(built.id(node), ""));
        byte[] movedId = moved.get(node.getId());
        if (node.getUserHash() == null && !Arrays.equals(movedId, built.id(node))) {
          // Release 0.1.0 let the ids change. Flink tries this one too, so its savepoints restore.
          node.setUserHash(StringUtils.byteToHexString(movedId));
        }
      }
    }
  }

  private static InvalidInputException refusal(StreamNode node, String cause, String remedy) {
    return new InvalidInputException(
        "the state would not restore: '" + node.getOperatorName() + "' " + cause + "; " + remedy);
  }
}
