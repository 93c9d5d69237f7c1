package org.opsched.view.upkeep;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.view.store.Words;

/** The atoms, in all joins, that read one table or one sub-query. */
final class Readers {
  /** One such atom. */
  record Use(JoinUpkeep join, int atom, AtomReader reader) {}

  private Use[] uses = {};
  private boolean[] passes = {};

  void add(JoinUpkeep join, int atom) {
    uses = Arrays.copyOf(uses, uses.length + 1);
    uses[uses.length - 1] = new Use(join, atom, join.readerOf(atom));
    passes = new boolean[uses.length];
  }

  List<Use> uses() {
    return List.of(uses);
  }

  /** Adds some copies of a row, as a word that is negative for a deletion. */
  void change(@Nullable Object[] row, long copies) {
    for (Use use : uses) {
      if (use.reader.read(row, copies)) {
        use.join.applyRead(use.atom);
      }
    }
  }

  /** Deletes a row from all atoms, unless one of them shows that it is not there. */
  boolean deleteIfHeld(@Nullable Object[] row) {
    for (int number = 0; number < uses.length; number++) {
      Use use = uses[number];
      passes[number] = use.reader.read(row, Words.MINUS_ONE);
      if (passes[number] && !use.join.holdsRead(use.atom)) {
        return false;
      }
    }
    for (int number = 0; number < uses.length; number++) {
      if (passes[number]) {
        uses[number].join.applyRead(uses[number].atom);
      }
    }
    return true;
  }

  /** Puts one row in the place of another. */
  void replace(@Nullable Object[] before, @Nullable Object[] after) {
    for (Use use : uses) {
      use.join.replace(use.atom, before, after);
    }
  }
}
