package org.opsched.solver.compact;

/**
 * Follows the loads of an assignment in a model where a move may change more than two. Moves are
 * first made on trial, and then all kept or all taken back. The caller updates the assignment after
 * each. Loads are floating-point estimates, good for searching and never for a result.
 */
public interface Ledger {
  /** Adds a move to the trial; returns the steps taken. */
  int shift(int v, int from, int to);

  /** Takes a move of the trial back; {@link #discard} must follow. */
  void unshift(int v, int from, int to);

  /** Ends a trial whose moves have all been taken back. */
  void discard();

  /** Ends the trial by writing its loads, of which the largest is the response time. */
  void commit();

  long totalLoad();

  /** Returns by how much the trial changes the energy. */
  double change(Pricing energy);

  /** After {@link #change}: its fall if two processors could even out the loads that v is in. */
  double gainFromLevelling(int v, int one, int other, Pricing energy);

  /** Returns a processor whose load was written since it was last returned, or -1. */
  int nextChanged();

  /** Is told that the energy has a new shape. */
  default void reprice(Pricing energy) {}

  /** Returns where an anneal should look for moves, given where it would in a steady stream. */
  default Scout scout(Scout usual) {
    return usual;
  }

  /** Returns each pipeline's phase as it is now. Nobody writes to the array. */
  default int[] phases() {
    return Instance.NO_PHASES;
  }
}
