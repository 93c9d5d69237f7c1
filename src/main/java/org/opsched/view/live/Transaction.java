package org.opsched.view.live;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.model.ProductTypes;
import org.opsched.view.query.Constant;
import org.opsched.view.upkeep.Row;
import org.opsched.view.upkeep.TableGuard;
import org.opsched.view.upkeep.Workspace;

/** Applies changes one after another, and can take all of them back. */
final class Transaction {
  private record Step(TableGuard guard, Row row, boolean insertion) {}

  private final Workspace workspace;
  private final @Nullable ProductTypes productTypes;
  private final List<Step> steps = new ArrayList<>();

  Transaction(Workspace workspace, @Nullable ProductTypes productTypes) {
    this.workspace = workspace;
    this.productTypes = productTypes;
  }

  void apply(TableChange change) {
    TableGuard guard = workspace.guardOf(change.table());
    guard.requireChangeable();
    if (change instanceof Change whole) {
      step(guard, admit(guard, whole.values()), whole.insertion());
    } else if (productTypes != null) {
      throw new InvalidInputException("a product takes whole tuples, as a Change gives them");
    } else {
      edit(guard, change.table(), (Edit) change);
    }
  }

  private void edit(TableGuard guard, String name, Edit edit) {
    switch (edit.action()) {
      case INSERT -> step(guard, guard.admit(null, edit.values()), true);
      case DELETE -> step(guard, guard.named(edit.key()), false);
      case UPDATE -> {
        Row before = guard.named(edit.key());
        step(guard, before, false);
        step(guard, guard.admit(before, edit.values()), true);
      }
      case TRUNCATE -> {
        String table = guard.table().name();
        if (workspace.schema.isPartition(name)) {
          throw new InvalidInputException(
              "the view does not know which rows of "
                  + table
                  + " lie in "
                  + name
                  + ", to truncate it");
        }
        guard.all().forEach(row -> step(guard, row, false));
      }
    }
  }

  Row admit(TableGuard guard, List<? extends @Nullable Object> values) {
    if (productTypes == null) {
      return guard.admit(values);
    }
    String relation = guard.table().name();
    List<Constant> tuple = ProductTypes.constants(relation, values);
    productTypes.admitOnTrial(relation, tuple);
    return guard.admit(tuple.stream().map(Constant::value).toList());
  }

  private void step(TableGuard guard, Row row, boolean insertion) {
    guard.change(row, insertion);
    steps.add(new Step(guard, row, insertion));
  }

  void commit() {
    steps.clear();
    if (productTypes != null) {
      productTypes.keep();
    }
  }

  /** Undoes all since the last {@link #commit}. */
  void rollBack() {
    while (!steps.isEmpty()) {
      Step last = steps.remove(steps.size() - 1);
      last.guard.change(last.row, !last.insertion);
    }
    if (productTypes != null) {
      productTypes.forget();
    }
  }
}
