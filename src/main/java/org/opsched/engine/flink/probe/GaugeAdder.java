package org.opsched.engine.flink.probe;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.LogicalScopeProvider;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.runtime.metrics.MetricNames;
import org.apache.flink.runtime.metrics.dump.MetricDumpSerialization;
import org.apache.flink.runtime.metrics.scope.ScopeFormat;
import org.apache.flink.runtime.taskexecutor.slot.TaskSlotTable;
import org.apache.flink.runtime.taskmanager.Task;
import org.apache.flink.util.TimeUtils;
import org.opsched.engine.flink.job.Fields;
import org.opsched.engine.flink.job.Readings;

/**
 * Adds a gauge to a TaskManager and to each of its tasks, which the REST API then serves. It is a
 * metric reporter only because that is how Flink lets code into every TaskManager: it reports to no
 * one, opens no port, and measures nothing until a profile rings its {@link Doorbell}.
 */
final class GaugeAdder implements MetricReporter {
  private final Map<Metric, TaskProbe> tasks = new ConcurrentHashMap<>();
  private final Sampler sampler = new Sampler(tasks.values());
  private volatile String fault = "";

  @Override
  public void open(MetricConfig config) {
    sampler.setLinger(TimeUtils.parseDuration(config.getString("linger", "15 s")));
  }

  @Override
  public void close() {
    sampler.stop();
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    boolean isTask = name.equals(MetricNames.IS_BACK_PRESSURED);
    if (!isTask && !name.equals("Load") && !name.equals("Used")) {
      return;
    }
    String machine = group.getAllVariables().get(ScopeFormat.SCOPE_TASKMANAGER_ID);
    if (machine == null) {
      return;
    }
    // Flink hands out neither a task nor the slot table, but these gauges' lambdas hold them.
    String scope = LogicalScopeProvider.castFrom(group).getLogicalScope(text -> text, '.');
    if (isTask) {
      for (Object task : Fields.ofType(metric, Task.class::equals)) {
        TaskProbe probe = new TaskProbe((Task) task, machine);
        tasks.put(metric, probe);
        addGauge(group, probe::read);
      }
    } else if (scope.endsWith("Status.JVM.CPU")) {
      addGauge(group, () -> sampler.read(machine));
    } else if (scope.endsWith("Status.Flink.Memory.Managed")) {
      Thread installer = new Thread(() -> installDoorbell(metric), "opsched doorbell");
      installer.setDaemon(true);
      installer.start();
    }
  }

  private void installDoorbell(Metric managedMemory) {
    try {
      Doorbell.install(
          Fields.ofType(managedMemory, TaskSlotTable.class::equals).get(0), sampler::keepAwake);
    } catch (RuntimeException | LinkageError e) {
      fault = Readings.FAULT + e;
    }
  }

  private void addGauge(MetricGroup group, Supplier<String> reading) {
    Gauge<String> gauge = () -> sampler.isAwake() && isRestFetch() ? reading.get() : fault;
    group.gauge(Readings.TASK_GAUGE, gauge);
  }

  /** Other reporters read every gauge, and have no use for ours. */
  private static boolean isRestFetch() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        frame.getClassName().startsWith(MetricDumpSerialization.class.getName())));
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    if (name.equals(MetricNames.IS_BACK_PRESSURED)) {
      tasks.remove(metric);
    }
  }
}
