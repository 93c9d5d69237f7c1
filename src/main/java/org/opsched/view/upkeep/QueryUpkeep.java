package org.opsched.view.upkeep;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.opsched.view.model.Select;
import org.opsched.view.upkeep.SelectUpkeep.Copies;

/**
 * Maintains a query and its sub-queries. Each comes after those that it reads, and takes their
 * changed rows as changes of a table.
 */
public final class QueryUpkeep {
  private record Part(SelectUpkeep upkeep, Readers readers) {}

  private final Workspace workspace;
  private final IdentityHashMap<Select, Part> known = new IdentityHashMap<>();
  private final List<Part> subQueries = new ArrayList<>();
  private final SelectUpkeep result;

  public QueryUpkeep(Select query, Workspace workspace) {
    this.workspace = workspace;
    result = start(query, "the query");
  }

  private SelectUpkeep start(Select select, String name) {
    SelectUpkeep upkeep = new SelectUpkeep(select, name, workspace);
    for (int atom = 0; atom < select.sources().size(); atom++) {
      for (Readers readers : readersOf(select.sources().get(atom))) {
        for (JoinUpkeep join : upkeep.joins()) {
          readers.add(join, atom);
        }
      }
    }
    return upkeep;
  }

  private List<Readers> readersOf(Select.Source source) {
    List<Select> parts = source.parts();
    if (parts == null) {
      return List.of(workspace.readersOf(source.table()));
    }
    List<Readers> readers = new ArrayList<>();
    for (Select select : parts) {
      Part part = known.get(select);
      if (part == null) {
        String name =
            source.table().name() + (parts.size() == 1 ? "" : ", part " + (readers.size() + 1));
        part = new Part(start(select, name), new Readers());
        part.upkeep.watchFromNothing();
        known.put(select, part);
        subQueries.add(part);
      }
      readers.add(part.readers);
    }
    return readers;
  }

  /** Sets whether {@link #settle} reports the changed rows. Call it when settled. */
  public void watch(boolean on) {
    result.watch(on);
  }

  /** Finishes the work of loads and changes, and returns the changed rows if they are watched. */
  public List<Copies> settle() {
    for (int number = 0; number < subQueries.size(); number++) {
      Part part = subQueries.get(number);
      List<Copies> changes = part.upkeep.settle();
      for (int place = 0; place < changes.size(); place++) {
        Copies change = changes.get(place);
        if (change.count() == -1
            && place + 1 < changes.size()
            && changes.get(place + 1).count() == 1) {
          part.readers.replace(change.row().toArray(), changes.get(++place).row().toArray());
        } else {
          part.readers.change(change.row().toArray(), workspace.words.of(change.count()));
        }
      }
    }
    return result.settle();
  }

  /** Returns the rows in no order. Call it when settled. */
  public List<Copies> rows() {
    return result.rows();
  }
}
