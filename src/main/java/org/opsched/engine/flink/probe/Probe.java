package org.opsched.engine.flink.probe;

import java.util.Properties;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;
import org.opsched.engine.flink.entry.Installation;

/**
 * The name by which a TaskManager's settings turn the probe on. It is built for Java 8, as Flink
 * loads it beside any other reporter.
 */
public final class Probe implements MetricReporterFactory {
  /** If this throws, Flink logs that and runs on without the reporter. */
  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    if (!Installation.obstacle().isEmpty()) {
      throw new IllegalConfigurationException(Installation.obstacle());
    }
    return new GaugeAdder();
  }
}
