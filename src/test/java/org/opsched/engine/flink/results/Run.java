package org.opsched.engine.flink.results;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What the test shares with the tasks of the one job that is running.
 *
 * <p>The input comes in rounds, and a checkpoint passes through the job before the next is opened.
 * So every operator has seen all records and watermarks of one round before any of the next, and no
 * result depends on timing.
 */
final class Run {
  /** The records of each partition in a round. */
  static final int ROUND = 30;

  private static volatile Run current = new Run();

  final AtomicLong emitted = new AtomicLong();
  final AtomicLong unanswered = new AtomicLong();
  final Queue<Recorder.Line> lines = new ConcurrentLinkedQueue<>();
  volatile int openRounds;

  /** Whether sources emit at a modest rate, so that no backlog grows while a job is profiled. */
  volatile boolean paced;

  /** Whether slow operators block. That lets records overtake each other where they can. */
  volatile boolean slow;

  private Run() {}

  static Run begin() {
    current = new Run();
    return current;
  }

  static Run current() {
    return current;
  }

  /** Blocks as a call to another service would. */
  static <T> T slowly(T value) throws InterruptedException {
    if (current.slow) {
      Thread.sleep(1);
    }
    return value;
  }
}
