package org.opsched.benchmarks.flink;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Repeated measurements, by name. */
public final class Figures {
  private final Map<String, List<Double>> values = new LinkedHashMap<>();

  public void add(String name, double value) {
    values.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
  }

  public Set<String> names() {
    return values.keySet();
  }

  /** Returns the geometric mean, and the range in brackets. */
  public String describe(String name) {
    List<Double> all = values.get(name);
    double mean = Math.exp(all.stream().mapToDouble(Math::log).average().orElseThrow());
    String number = mean < 100 ? "%.2f" : "%,.0f";
    return String.format(
        Locale.ROOT,
        number + " (" + number + " to " + number + ")",
        mean,
        Collections.min(all),
        Collections.max(all));
  }
}
