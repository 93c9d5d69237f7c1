package org.opsched.engine.flink.submit;

import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.opsched.InvalidInputException;

/** The metadata of the savepoint or checkpoint that a job starts from; empty on a fresh start. */
final class SavedState {
  /** How many of an operator's subtasks had finished. The operators of a chain must agree. */
  enum Finished {
    NONE,
    SOME,
    ALL
  }

  private final Map<OperatorID, OperatorState> operators = new HashMap<>();

  SavedState(SavepointRestoreSettings restore, ClassLoader userCode, boolean inJobManager) {
    if (!restore.restoreSavepoint()) {
      return;
    }
    try {
      CompletedCheckpointStorageLocation location =
          AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(restore.getRestorePath());
      try (DataInputStream bytes =
          new DataInputStream(location.getMetadataHandle().openInputStream())) {
        Checkpoints.loadCheckpointMetadata(bytes, userCode, location.getExternalPointer())
            .getOperatorStates()
            .forEach(state -> operators.put(state.getOperatorID(), state));
      }
    } catch (IOException | IllegalArgumentException e) {
      // Flink will miss it too, unless this is a failover and it has a later checkpoint.
      if (inJobManager && e instanceof FileNotFoundException) {
        return;
      }
      throw new InvalidInputException(
          "the state in "
              + restore.getRestorePath()
              + " cannot be checked, as the client cannot read its _metadata ("
              + e
              + "). Check the path, and give the client that file system's plug-in and credentials",
          e);
    }
  }

  Collection<OperatorState> all() {
    return operators.values();
  }

  Optional<OperatorState> under(byte[] id) {
    return Optional.ofNullable(operators.get(new OperatorID(id)));
  }

  /** Returns the first uid of a saved operator that starts with a prefix. */
  Optional<String> uidStarting(String prefix) {
    return all().stream()
        .flatMap(state -> state.getOperatorUid().stream())
        .filter(uid -> uid.startsWith(prefix))
        .findFirst();
  }

  static boolean isKeyed(OperatorState state) {
    return any(
        state,
        part -> part.getManagedKeyedState().hasState() || part.getRawKeyedState().hasState());
  }

  /** Returns whether nothing would be lost with this entry. */
  static boolean isBlank(OperatorState state) {
    return state.getCoordinatorState() == null
        && finished(state) == Finished.NONE
        && !any(state, OperatorSubtaskState::hasState);
  }

  static boolean hasRecordsInFlight(OperatorState state) {
    return any(
        state,
        part ->
            part.getInputChannelState().hasState() || part.getResultSubpartitionState().hasState());
  }

  static Finished finished(OperatorState state) {
    if (state.isFullyFinished()) {
      return Finished.ALL;
    }
    return any(state, OperatorSubtaskState::isFinished) ? Finished.SOME : Finished.NONE;
  }

  private static boolean any(OperatorState state, Predicate<OperatorSubtaskState> test) {
    return state.getStates().stream().anyMatch(test);
  }
}
