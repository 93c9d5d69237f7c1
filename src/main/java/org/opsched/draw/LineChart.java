package org.opsched.draw;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.opsched.InvalidInputException;

/**
 * Lines over two axes, as SVG. Immutable.
 *
 * @param title what it shows
 * @param horizontal the first coordinate's axis
 * @param vertical the second's
 * @param lines the points of each named line, in order
 */
public record LineChart(
    String title, Axis horizontal, Axis vertical, Map<String, List<Point>> lines) {
  private static final double LEFT = 80;
  private static final double TOP = 44;
  private static final double WIDTH = 460;
  private static final double HEIGHT = 280;
  private static final int LEGEND_CHARACTERS = 40;

  /** Okabe and Ito's colours, which the colour-blind can tell apart. */
  private static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000");

  private static final List<String> DASHES = List.of("none", "7 4", "2 3");

  /**
   * One axis.
   *
   * @param label what it measures
   * @param logarithmic whether equal factors are equally long; its values must then be above 0
   */
  public record Axis(String label, boolean logarithmic) {}

  /**
   * A point of a line.
   *
   * @param x the horizontal value
   * @param y the vertical value
   */
  public record Point(double x, double y) {}

  /** Copies the lines. */
  public LineChart {
    Map<String, List<Point>> copy = new LinkedHashMap<>();
    lines.forEach((name, points) -> copy.put(name, List.copyOf(points)));
    lines = Collections.unmodifiableMap(copy);
  }

  /** Round steps, which are exponents on a logarithmic axis. */
  private record Scale(boolean logarithmic, BigDecimal step, long first, long last) {
    double shareAt(double value) {
      return ((logarithmic ? Math.log10(value) : value) / step.doubleValue() - (double) first)
          / (double) (last - first);
    }

    String labelAt(long tick) {
      BigDecimal value = step.multiply(BigDecimal.valueOf(tick));
      return logarithmic && value.abs().intValue() > 4
          ? "1e" + value.intValue()
          : (logarithmic ? BigDecimal.ONE.scaleByPowerOfTen(value.intValue()) : value)
              .stripTrailingZeros()
              .toPlainString();
    }
  }

  private Scale scaleOf(Axis axis, ToDoubleFunction<Point> coordinate) {
    double[] values =
        lines.values().stream()
            .flatMap(List::stream)
            .mapToDouble(coordinate)
            .map(value -> axis.logarithmic ? Math.log10(value) : value)
            .sorted()
            .toArray();
    if (values.length == 0 || !Double.isFinite(values[0] + values[values.length - 1])) {
      throw new InvalidInputException(
          "the values of '" + axis.label + "' must be finite, and above 0 on a logarithmic axis");
    }
    double rough =
        Math.max(axis.logarithmic ? 1 : 1e-9, (values[values.length - 1] - values[0]) / 8);
    BigDecimal power = BigDecimal.ONE.scaleByPowerOfTen((int) Math.floor(Math.log10(rough)));
    BigDecimal step =
        IntStream.of(1, 2, 5, 10)
            .mapToObj(factor -> power.multiply(BigDecimal.valueOf(factor)))
            .filter(each -> each.doubleValue() >= rough)
            .findFirst()
            .orElse(power);
    long first = (long) Math.floor(values[0] / step.doubleValue() + 1e-9);
    return new Scale(
        axis.logarithmic,
        step,
        first,
        Math.max(
            first + 1, (long) Math.ceil(values[values.length - 1] / step.doubleValue() - 1e-9)));
  }

  /** Returns the picture. */
  public String toSvg() {
    Scale across = scaleOf(horizontal, Point::x);
    Scale up = scaleOf(vertical, Point::y);
    Svg svg = new Svg();
    svg.text(LEFT, 14, title, "font-weight=\"bold\"");
    svg.text(LEFT, TOP - 12, vertical.label, "fill=\"#444\"");
    svg.text(
        LEFT + WIDTH / 2,
        TOP + HEIGHT + 34,
        horizontal.label,
        "fill=\"#444\" text-anchor=\"middle\"");
    for (long tick = across.first; tick <= across.last; tick++) {
      double x =
          LEFT + WIDTH * (double) (tick - across.first) / (double) (across.last - across.first);
      svg.line(x, TOP, x, TOP + HEIGHT, "stroke=\"#ddd\"");
      svg.text(x, TOP + HEIGHT + 14, across.labelAt(tick), "text-anchor=\"middle\"");
    }
    for (long tick = up.first; tick <= up.last; tick++) {
      double y = TOP + HEIGHT * (double) (up.last - tick) / (double) (up.last - up.first);
      svg.line(LEFT, y, LEFT + WIDTH, y, "stroke=\"#ddd\"");
      svg.text(LEFT - 8, y, up.labelAt(tick), "text-anchor=\"end\"");
    }
    int number = 0;
    double widest = 0;
    for (Map.Entry<String, List<Point>> line : lines.entrySet()) {
      String style =
          "stroke=\""
              + COLOURS.get(number % COLOURS.size())
              + "\" stroke-width=\"2\" stroke-dasharray=\""
              + DASHES.get(number % DASHES.size())
              + "\"";
      svg.polyline(
          line.getValue().stream()
              .map(
                  point ->
                      new double[] {
                        LEFT + WIDTH * across.shareAt(point.x),
                        TOP + HEIGHT * (1 - up.shareAt(point.y))
                      })
              .toList(),
          style);
      double y = TOP + 8 + 20.0 * number++;
      String name = Svg.shorten(line.getKey(), LEGEND_CHARACTERS);
      svg.line(LEFT + WIDTH + 16, y, LEFT + WIDTH + 44, y, style);
      svg.text(LEFT + WIDTH + 50, y, name, "");
      widest = Math.max(widest, Svg.width(name));
    }
    return svg.toDocument(
        LEFT + WIDTH + 60 + widest, TOP + Math.max(HEIGHT + 50, 20.0 * number), title);
  }
}
