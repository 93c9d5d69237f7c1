package org.opsched.engine.calcite.parallel;

/**
 * What a stage costs, as a function of its degree.
 *
 * @param shared the work that its replicas divide
 * @param each the work that every replica does whole
 * @param perDegree what one more replica adds to the time of all: its start, and its copies
 * @param grain the least share that the busiest replica gets, where there are few keys
 * @param sharedBytes the memory that its replicas divide
 * @param eachBytes the memory that every replica needs whole
 */
record Load(
    double shared,
    double each,
    double perDegree,
    double grain,
    double sharedBytes,
    double eachBytes) {
  static final Load NONE = new Load(0, 0, 0, 0, 0, 0);

  Load plus(Load other) {
    return new Load(
        shared + other.shared,
        each + other.each,
        perDegree + other.perDegree,
        Math.max(grain, other.grain),
        sharedBytes + other.sharedBytes,
        eachBytes + other.eachBytes);
  }

  static Load ofShared(double work) {
    return new Load(work, 0, 0, 0, 0, 0);
  }

  /** Returns the work of the busiest replica. */
  double work(int degree) {
    return shared * Math.max(grain, 1.0 / degree) + each;
  }

  double bytes(int degree) {
    return sharedBytes * Math.max(grain, 1.0 / degree) + eachBytes;
  }
}
