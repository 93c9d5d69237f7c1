package org.opsched.solver.compact;

import org.jspecify.annotations.Nullable;
import org.opsched.work.Rng;

/** Tells an anneal where to look for its moves. */
public interface Scout {
  /** Returns a vertex on a processor that has too much to do, or -1. */
  int overloaded(Rng rng);

  /** Returns a processor with time for v. */
  int idlestFor(int v);

  /** Returns a vertex that competes with v for the processor on which v is; perhaps v itself. */
  int rivalOf(int v, Rng rng);

  /** Returns the model's moves of something other than vertices, if it has any. */
  default @Nullable Shifts shifts() {
    return null;
  }

  /** Moves that the ledger makes at once, and takes back if they do not pay. */
  interface Shifts {
    /** Makes one and returns the change in energy; infinite if it found none to make. */
    double shift(Pricing energy, Rng rng);

    /** Returns a vertex that the last one has crowded. */
    int crowded(Rng rng);

    void undo();

    /** Returns the steps taken since the last call. */
    long takeSteps();
  }
}
