package org.opsched.engine.flink.probe;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.runtime.taskexecutor.TaskExecutor;
import org.opsched.engine.flink.job.Fields;
import org.opsched.engine.flink.job.Readings;

/**
 * Lets a profile wake the probe with GET requests alone.
 *
 * <p>A fetch of metrics looks the same whoever caused it. But a request for the list of logs goes
 * straight to one TaskManager, costs next to nothing, and is not one that dashboards or autoscalers
 * repeat. The TaskManager hands it to its I/O executor, in front of which this stands.
 */
final class Doorbell implements Executor {
  private static final long RINGS_WITHIN = TimeUnit.SECONDS.toNanos(2);
  private static final long POLL = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int POLLS = 3000;

  private final Executor next;
  private final Runnable wake;
  private final Deque<Long> rings = new ArrayDeque<>();

  private Doorbell(Executor next, Runnable wake) {
    this.next = next;
    this.wake = wake;
  }

  /** Blocks until the slot table's TaskManager has started, which is when the table knows it. */
  static void install(Object slotTable, Runnable wake) {
    for (int poll = 0; poll < POLLS; poll++) {
      for (Object actions : Fields.called(slotTable, "slotActions")) {
        List<Object> owners = Fields.ofType(actions, TaskExecutor.class::equals);
        Executor own = (Executor) Fields.require(owners.get(0), "ioExecutor");
        Fields.set(owners.get(0), "ioExecutor", new Doorbell(own, wake));
        return;
      }
      LockSupport.parkNanos(POLL);
    }
    throw new IllegalStateException("the TaskManager did not start");
  }

  @Override
  public void execute(Runnable task) {
    next.execute(task);
    if (StackWalker.getInstance()
            .walk(
                frames -> frames.anyMatch(frame -> frame.getMethodName().equals("requestLogList")))
        && ring()) {
      wake.run();
    }
  }

  private synchronized boolean ring() {
    long now = System.nanoTime();
    rings.addLast(now);
    return rings.size() >= Readings.RINGS && now - rings.removeFirst() <= RINGS_WITHIN;
  }
}
