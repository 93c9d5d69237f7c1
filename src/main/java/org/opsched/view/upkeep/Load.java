package org.opsched.view.upkeep;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;

/** Many insertions into one table, summed apart from the views until all have been accepted. */
public final class Load implements AutoCloseable {
  private record Stage(Readers.Use use, Store additions) {}

  private final Workspace workspace;
  private final TableGuard guard;
  private final @Nullable TableRows newRows;
  private final List<Stage> stages;
  private long count;

  public Load(Workspace workspace, TableGuard guard) {
    this.workspace = workspace;
    this.guard = guard;
    newRows = guard.newRows();
    stages =
        guard.readers().uses().stream()
            .map(use -> new Stage(use, use.reader().newStore()))
            .toList();
  }

  /** Adds an admitted row, or throws if it breaks a key. */
  public void add(Row row) {
    guard.requireFreeKeys(row);
    if (newRows != null) {
      newRows.insert(row);
    }
    count++;
    for (Stage stage : stages) {
      AtomReader atom = stage.use.reader();
      if (atom.read(row.values(), Words.ONE)) {
        stage.additions.add(atom.key, atom.amounts);
      }
    }
    workspace.sweep();
  }

  /** Hands the rows over. The views catch up when they are next settled. */
  public void commit() {
    guard.addAll(newRows, count);
    if (!stages.isEmpty()) {
      workspace.joins.forEach(JoinUpkeep::suspend);
    }
    stages.forEach(stage -> stage.use.join().load(stage.use.atom(), stage.additions));
  }

  @Override
  public void close() {
    if (newRows != null) {
      newRows.stores().forEach(Store::clear);
    }
    stages.forEach(stage -> stage.additions.clear());
    workspace.sweep();
  }
}
