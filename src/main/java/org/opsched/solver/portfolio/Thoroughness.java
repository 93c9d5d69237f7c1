package org.opsched.solver.portfolio;

/** How hard a scheduler tries, and the work it then gives to choosing among equal schedules. */
enum Thoroughness {
  QUICK(0, 0, 4),
  THOROUGH(12, 3_000_000, 60),
  EXHAUSTIVE(40, 50_000_000, 240);

  private final int provenVertices;
  private final long proofWork;
  private final int homecomingCycles;

  Thoroughness(int provenVertices, long proofWork, int homecomingCycles) {
    this.provenVertices = provenVertices;
    this.proofWork = proofWork;
    this.homecomingCycles = homecomingCycles;
  }

  /** Returns the work for proving the fewest processors and the least communication. */
  long proofWork(int vertices) {
    return vertices <= provenVertices ? proofWork : 0;
  }

  /** Returns the work for moving few operators, given that of one multilevel cycle. */
  long homecomingWork(long cycle) {
    return proofWork + homecomingCycles * cycle;
  }
}
