package org.opsched.engine.flink.probe;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.mailbox.TaskMailbox;
import org.jspecify.annotations.Nullable;
import org.opsched.engine.flink.job.Fields;
import org.opsched.engine.flink.job.Readings;

/**
 * Divides one task's CPU time among its operators and key groups.
 *
 * <p>The task's taps keep a mark on the operator that has the record. The sampler reads the
 * thread's CPU clock twice, a moment apart, and credits the difference to the marked operator. So
 * time spent waiting for a core counts for no one, and no stack is walked, which would stop the
 * thread and could not tell two operators of one class apart.
 */
final class ChainWatch {
  /** Keeps a reading within the 64 KB of a gauge. A hot key group is among the first to be seen. */
  private static final int MAX_ENTRIES = 1024;

  /** A glance that ends late would otherwise outweigh dozens of others, all for one operator. */
  private static final long MAX_GLANCE_CPU = TimeUnit.MICROSECONDS.toNanos(200);

  private final long thread;
  private final List<Long> helpers;
  private final BlockingTest blocking;
  private final int head;
  private final TaskIOMetricGroup timers;
  private final AtomicInteger mark;
  private final List<Tap> taps;
  private final @Nullable AbstractKeyedStateBackend<?> keys;
  private final Map<Integer, Long> running = new HashMap<>();
  private final Map<Integer, Long> blocked = new HashMap<>();
  private final Map<Integer, Long> keyGroups = new HashMap<>();
  private final Map<Integer, Object> sources;
  private final MailboxExecutor mailbox;
  private volatile Map<Integer, Map<Integer, Integer>> splits = Map.of();
  private long cpuBeforeGlance;

  ChainWatch(StreamTask<?, ?> task, long thread, String taskName) {
    this.thread = thread;
    helpers = ThreadTimes.named(name -> name.endsWith(" for " + taskName));
    head = task.getConfiguration().getVertexID();
    timers = task.getEnvironment().getMetricGroup().getIOMetricGroup();
    mark = new AtomicInteger(head);
    keys = keysOf(Fields.require(task, "mainOperator"));
    ChainTapper tapper = new ChainTapper(task, mark);
    tapper.operators().forEach(operator -> running.put(operator, 0L));
    taps = tapper.install();
    blocking = new BlockingTest(thread);
    sources = tapper.sources();
    mailbox = task.getMailboxExecutorFactory().createExecutor(TaskMailbox.MAX_PRIORITY);
    mailbox.execute(blocking::locate, "opsched probe");
  }

  /**
   * Runs in the task's thread. Kafka deals out each topic's partitions from a reader of its own, so
   * splits are counted by what their ids have before a number. Flink 2.0 does not list them.
   */
  private void countSplits() {
    Map<Integer, Map<Integer, Integer>> counted = new HashMap<>();
    sources.forEach(
        (node, source) -> {
          Map<Integer, Integer> families = counted.computeIfAbsent(node, unused -> new HashMap<>());
          Fields.called(source, "splitMetricGroups").stream()
              .flatMap(held -> ((Map<?, ?>) held).keySet().stream())
              .limit(MAX_ENTRIES)
              .forEach(
                  id ->
                      families.merge(
                          id.toString().replaceFirst("\\d+$", "").hashCode(), 1, Integer::sum));
        });
    splits = counted;
  }

  private static @Nullable AbstractKeyedStateBackend<?> keysOf(Object operator) {
    Object backend =
        operator instanceof AbstractStreamOperator<?> first
            ? first.getKeyedStateBackend()
            : operator instanceof AbstractStreamOperatorV2<?> second
                ? second.getKeyedStateBackend()
                : null;
    return backend instanceof AbstractKeyedStateBackend<?> known ? known : null;
  }

  List<Tap> taps() {
    return taps;
  }

  /** Returns whether the task is neither waiting for input nor held up by back pressure. */
  boolean isBusy() {
    return !timers.getIdleTimeMsPerSecond().isMeasuring()
        && !timers.getSoftBackPressuredTimePerSecond().isMeasuring()
        && !timers.getHardBackPressuredTimePerSecond().isMeasuring();
  }

  void beginGlance() {
    cpuBeforeGlance = ThreadTimes.of(thread);
  }

  /** The glance stands for the given time. */
  synchronized void endGlance(long interval) {
    int operator = mark.getOpaque();
    long used = ThreadTimes.of(thread) - cpuBeforeGlance;
    if (!isBusy()) {
      return; // the mark shows where the thread stopped, not where it ran
    }
    // On a busy machine this thread tends to get a core just when the task blocks. The mark then
    // shows where it stopped, not where it used the time.
    if ((used == 0 || used > MAX_GLANCE_CPU) && blocking.isBlocked()) {
      blocked.merge(operator, interval, Long::sum);
    } else if (used > 0) {
      running.merge(operator, Math.min(used, MAX_GLANCE_CPU), Long::sum);
      int keyGroup = keys == null ? -1 : keys.getCurrentKeyGroupIndex();
      if (keyGroup >= 0 && (keyGroups.size() < MAX_ENTRIES || keyGroups.containsKey(keyGroup))) {
        keyGroups.merge(keyGroup, 1L, Long::sum);
      }
    }
  }

  long allCpu() {
    return ThreadTimes.of(thread) + ThreadTimes.sum(helpers);
  }

  synchronized Readings.Task read() {
    if (!sources.isEmpty()) {
      mailbox.execute(this::countSplits, "opsched probe");
    }
    return new Readings.Task(
        System.nanoTime(),
        head,
        ThreadTimes.of(thread),
        ThreadTimes.sum(helpers),
        Map.copyOf(running),
        Map.copyOf(blocked),
        Map.copyOf(keyGroups),
        taps.stream().map(Tap::read).toList(),
        splits);
  }
}
