package org.opsched.filter;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.opsched.filter.model.Arc;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.model.FilterApplication;
import org.opsched.filter.model.FilterProblem;
import org.opsched.io.FilterJson;
import org.opsched.work.Rng;

/** Problems for the tests. */
public final class Instances {
  private Instances() {}

  public static String text(String name) {
    try (InputStream bytes = Instances.class.getResourceAsStream("/filters/" + name)) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static FilterProblem<String> parse(String json) {
    try {
      return FilterJson.read(new StringReader(json), warning -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static FilterProblem<String> example(int number) {
    return parse(exampleText(number));
  }

  public static String exampleText(int number) {
    try {
      return Files.readString(Path.of("examples/filter-paper-" + number + ".json"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Arc<Integer>> arcs(Random random, int size, int count) {
    int[] name = new Rng(random.nextLong()).permutation(size);
    Set<Arc<Integer>> arcs = new LinkedHashSet<>();
    while (arcs.size() < Math.min(count, size * (size - 1) / 2)) {
      int from = random.nextInt(size);
      int to = random.nextInt(size);
      if (from < to) {
        arcs.add(new Arc<>(name[from], name[to]));
      }
    }
    return List.copyOf(arcs);
  }

  /** Zero costs, zero selectivities and expansions all occur. */
  static FilterApplication<Integer> application(Random random, int size, int precedences) {
    FilterApplication.Builder<Integer> builder = FilterApplication.builder();
    int scale = 1 + random.nextInt(4);
    for (int k = 0; k < size; k++) {
      builder.service(k, random.nextInt(3 * scale * scale) / 2.0, random.nextInt(10) / 4.0);
    }
    arcs(random, size, precedences).forEach(arc -> builder.precedence(arc.from(), arc.to()));
    return builder.build();
  }

  static <V> FilterProblem<V> anyGoal(FilterProblem<V> problem, Random random) {
    return problem
        .withModel(List.of(CommunicationModel.values()).get(random.nextInt(4)))
        .withCriterion(random.nextBoolean() ? Criterion.PERIOD : Criterion.LATENCY);
  }
}
