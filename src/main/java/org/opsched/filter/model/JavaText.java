package org.opsched.filter.model;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.filter.core.Exact;
import org.opsched.text.JavaLiterals;

/** Prints small filter problems as the Java that builds them. */
final class JavaText {
  private static final int MAX_PARTS = 200;

  private JavaText() {}

  static boolean isSmall(FilterApplication<?> application) {
    return application.services().size() + application.precedences().size() <= MAX_PARTS;
  }

  static <V> String of(FilterApplication<V> application) {
    JavaLiterals literals = new JavaLiterals(application.services());
    StringBuilder text = new StringBuilder("FilterApplication.<" + literals.type() + ">builder()");
    for (int at = 0; at < application.services().size(); at++) {
      List<BigFraction> numbers =
          List.of(application.costs().get(at), application.selectivities().get(at));
      boolean decimals =
          numbers.stream()
              .allMatch(
                  number ->
                      Double.isFinite(number.doubleValue())
                          && Exact.of(BigDecimal.valueOf(number.doubleValue())).equals(number));
      text.append(".service(" + literals.of(application.services().get(at)));
      numbers.forEach(
          number ->
              text.append(", " + (decimals ? String.valueOf(number.doubleValue()) : of(number))));
      text.append(")");
    }
    application
        .precedences()
        .forEach(
            arc ->
                text.append(
                    ".precedence(" + literals.of(arc.from()) + ", " + literals.of(arc.to()) + ")"));
    return text + ".build()";
  }

  static <V> String of(FilterProblem<V> problem) {
    JavaLiterals literals = new JavaLiterals(problem.application().services());
    String application = of(problem.application());
    Platform platform = problem.platform();
    return "FilterProblem.of("
        + problem
            .graph()
            .map(
                graph ->
                    graph.arcs().stream()
                        .map(
                            arc ->
                                "new Arc<>("
                                    + literals.of(arc.from())
                                    + ", "
                                    + literals.of(arc.to())
                                    + ")")
                        .collect(
                            Collectors.joining(
                                ", ", "ExecutionGraph.of(" + application + ", List.of(", "))")))
            .orElse(application)
        + ").withModel(CommunicationModel."
        + problem.model().name()
        + ").withCriterion(Criterion."
        + problem.criterion().name()
        + ")"
        + (platform.equals(Platform.unit())
            ? ""
            : ".withPlatform(Platform.unit().withSpeed("
                + of(platform.speed())
                + ").withBandwidth("
                + of(platform.bandwidth())
                + ").withInputSize("
                + of(platform.inputSize())
                + "))")
        + problem.maxPeriod().map(cap -> ".withMaxPeriod(" + of(cap) + ")").orElse("")
        + problem.maxLatency().map(cap -> ".withMaxLatency(" + of(cap) + ")").orElse("");
  }

  private static String of(BigFraction number) {
    return "BigFraction.parse(\""
        + Exact.numerator(number)
        + "/"
        + Exact.denominator(number)
        + "\")";
  }
}
