package org.opsched.benchmarks.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;

/** Prints what opsched says of each run beside what the meter saw. */
public final class Report {
  private Report() {}

  public static void reference(Meter.Use use) {
    print("%nwithout opsched");
    figure("records/s", use.rate());
    threads(use);
  }

  /** The job is in one slot, so no record pays for the network. */
  public static void profile(JsonNode profile, Meter.Use use, Meter.Use reference) {
    double micros = 0;
    for (JsonNode operator : profile.required("operators")) {
      JsonNode machine =
          profile.required("machines").required(operator.requiredAt("/machines/0").asInt());
      micros += operator.required("cost").asDouble() / machine.required("coreSpeed").asDouble();
    }
    double rate = profile.required("rate").asDouble();
    print("%nunplaced, while profiled");
    figure("records/s", use.rate());
    figure("rate / that without opsched", use.rate() / reference.rate());
    figure("rate in the profile / in Kafka", rate / use.rate());
    figure("CPU in the profile's costs / in /proc", micros * rate / 1e6 / use.lastingCores());
    threads(use);
  }

  public static void comparison(JsonNode comparison, Meter.Use use, Meter.Use reference) {
    double predictedCores = 0;
    double measuredCores = 0;
    double rate = comparison.required("rate").asDouble();
    for (JsonNode machine : comparison.required("machines")) {
      predictedCores += machine.required("predicted").asDouble();
      measuredCores += machine.required("measured").asDouble();
    }
    print("%nrestored with that advice, while compared");
    figure("records/s", use.rate());
    figure("rate, placed / without opsched", use.rate() / reference.rate());
    figure(
        "throughput, predicted / measured",
        comparison.requiredAt("/predicted/throughput").asDouble() / rate);
    figure("rate that compare measured / in Kafka", rate / use.rate());
    figure("CPU predicted for that rate / in /proc", predictedCores / use.lastingCores());
    figure("CPU that compare measured / in /proc", measuredCores / use.lastingCores());
    threads(use);
  }

  private static void threads(Meter.Use use) {
    figure("cores of the broker and JobManager", use.outsideCores());
    figure("cores of the JIT compilers", use.coresOf(ThreadKind.COMPILER));
    figure("cores of the TaskManagers without those", use.lastingCores());
    for (ThreadKind kind : ThreadKind.values()) {
      if (kind != ThreadKind.COMPILER) {
        print("    %-38s %7.1f%%", kind.label(), 100 * use.coresOf(kind) / use.lastingCores());
      }
    }
  }

  private static void figure(String name, double value) {
    print(value < 100 ? "  %-40s %8.2f" : "  %-40s %,8.0f", name, value);
  }

  @SuppressWarnings("AnnotateFormatMethod") // its annotation is not on the class path
  public static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
