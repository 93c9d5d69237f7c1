package org.opsched.draw;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;

/** Builds an SVG picture. Whatever text it is given stays text. */
final class Svg {
  static final int FONT_SIZE = 12;

  private final StringBuilder body = new StringBuilder();

  /** Escapes text for content or a quoted attribute, and replaces what XML cannot hold. */
  static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int character : text.codePoints().toArray()) {
      switch (character) {
        case '&' -> escaped.append("&amp;");
        case '<' -> escaped.append("&lt;");
        case '>' -> escaped.append("&gt;");
        case '"' -> escaped.append("&quot;");
        case '\t', '\n', '\r' -> escaped.append(' ');
        default -> {
          boolean illegal =
              character < ' '
                  || character == 0xfffe
                  || character == 0xffff
                  || Character.getType(character) == Character.SURROGATE;
          escaped.appendCodePoint(illegal ? 0xfffd : character);
        }
      }
    }
    return escaped.toString();
  }

  /** Returns about how wide text is at {@link #FONT_SIZE}. East Asian characters are square. */
  static double width(String text) {
    return text.codePoints().mapToDouble(character -> character >= 0x2e80 ? 1.05 : 0.62).sum()
        * FONT_SIZE;
  }

  /** Cuts text to at most this many characters, marking the cut. */
  static String shorten(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters - 1)) + "…";
  }

  static String number(double value) {
    return BigDecimal.valueOf(Math.round(value * 100), 2).stripTrailingZeros().toPlainString();
  }

  /** Adds a rectangle. Here and below, {@code style} is attributes of ours, never a user's text. */
  void rectangle(double x, double y, double width, double height, String style, String tooltip) {
    body.append(
            "<rect x=\""
                + number(x)
                + "\" y=\""
                + number(y)
                + "\" width=\""
                + number(width)
                + "\" height=\""
                + number(height)
                + "\" "
                + style)
        .append(tooltip.isEmpty() ? "/>\n" : "><title>" + escape(tooltip) + "</title></rect>\n");
  }

  void line(double fromX, double fromY, double toX, double toY, String style) {
    body.append(
        "<path d=\"M"
            + number(fromX)
            + " "
            + number(fromY)
            + "L"
            + number(toX)
            + " "
            + number(toY)
            + "\" "
            + style
            + "/>\n");
  }

  void polyline(List<double[]> points, String style) {
    body.append(
        points.stream()
            .map(at -> point(at[0], at[1]))
            .collect(
                Collectors.joining(
                    " ", "<polyline points=\"", "\" fill=\"none\" " + style + "/>\n")));
  }

  /** Adds a curve that is level at both ends and stays between them, or very near. */
  void curve(double fromX, double fromY, double toX, double toY, String style, String tooltip) {
    double pull = Math.copySign(Math.max(16, Math.abs(toX - fromX) / 2), toX - fromX);
    body.append(
        "<path d=\"M"
            + point(fromX, fromY)
            + "C"
            + point(fromX + pull, fromY)
            + " "
            + point(toX - pull, toY)
            + " "
            + point(toX, toY)
            + "\" fill=\"none\" "
            + style
            + "><title>"
            + escape(tooltip)
            + "</title></path>\n");
  }

  void circle(double x, double y, double radius, String style, String tooltip) {
    body.append(
        "<circle cx=\""
            + number(x)
            + "\" cy=\""
            + number(y)
            + "\" r=\""
            + number(radius)
            + "\" "
            + style
            + "><title>"
            + escape(tooltip)
            + "</title></circle>\n");
  }

  private static String point(double x, double y) {
    return number(x) + " " + number(y);
  }

  /** Adds text whose middle is at height {@code y}. */
  void text(double x, double y, String text, String style) {
    body.append(
        "<text x=\""
            + number(x)
            + "\" y=\""
            + number(y + FONT_SIZE / 3.0)
            + "\" "
            + style
            + ">"
            + escape(text)
            + "</text>\n");
  }

  /** Returns the document, on a white ground. */
  String toDocument(double width, double height, String title) {
    return "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\""
        + number(width)
        + "\" height=\""
        + number(height)
        + "\" viewBox=\"0 0 "
        + number(width)
        + " "
        + number(height)
        + "\" font-family=\"sans-serif\" font-size=\""
        + FONT_SIZE
        + "\">\n<title>"
        + escape(title)
        + "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
        + body
        + "</svg>\n";
  }
}
