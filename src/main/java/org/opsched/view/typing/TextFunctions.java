package org.opsched.view.typing;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Routine;
import org.opsched.view.value.Texts;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;

/** The operators and functions on texts. */
final class TextFunctions {
  private static final int MAX_PADDING = 100_000;
  private static final Expr EMPTY = new Expr.Literal("");
  private static final Routine JOIN = new Routine("concat(two)", a -> a.text(0) + a.text(1));
  private static final Routine LIKE =
      new Routine("like(text)", a -> Texts.like(a.text(0), a.text(1)));
  private static final Routine ILIKE =
      new Routine("ilike(text)", a -> Texts.like(lower(a.text(0)), lower(a.text(1))));
  private static final Routine LPAD =
      new Routine(
          "lpad(text)",
          a -> Texts.padding(a.text(0), a.whole(1), a.text(2)) + Texts.left(a.text(0), a.whole(1)));
  private static final Routine RPAD =
      new Routine(
          "rpad(text)",
          a -> Texts.left(a.text(0), a.whole(1)) + Texts.padding(a.text(0), a.whole(1), a.text(2)));
  private static final Routine AFTER =
      new Routine(
          "substr(after)",
          a -> a.text(0).substring(Math.min(a.text(0).length(), a.text(1).length())));

  private TextFunctions() {}

  static void addTo(Functions functions) {
    Casts casts = functions.casts;
    functions.add("||(any, any)", sides -> join(sides.get(0), sides.get(1), casts));
    for (String subject : List.of("(text, text)", "(char, text)")) {
      functions.add("~~" + subject, like(LIKE, false, casts));
      functions.add("!~~" + subject, like(LIKE, true, casts));
      functions.add("~~*" + subject, like(ILIKE, false, casts));
      functions.add("!~~*" + subject, like(ILIKE, true, casts));
    }
    functions.add(
        "like_escape(text, text)",
        Kind.TEXT,
        a -> Texts.length(a.text(1)) > 1 ? null : Texts.withBackslashes(a.text(0), a.text(1)));
    functions.add(
        "length char_length character_length(text)", Kind.INTEGER, a -> Texts.length(a.text(0)));
    functions.add("lower(text)", Kind.TEXT, a -> lower(a.text(0)));
    functions.add("upper(text)", Kind.TEXT, a -> Texts.map(a.text(0), Character::toUpperCase));
    functions.add("initcap(text)", Kind.TEXT, a -> Texts.capitalise(a.text(0)));
    functions.add(
        "reverse(text)", Kind.TEXT, a -> new StringBuilder(a.text(0)).reverse().toString());
    functions.add(
        "ascii(text)", Kind.INTEGER, a -> a.text(0).isEmpty() ? 0 : a.text(0).codePointAt(0));
    functions.add("md5(text)", Kind.TEXT, a -> md5(a.text(0)));
    functions.add(
        "strpos position(text, text)", Kind.INTEGER, a -> Texts.position(a.text(0), a.text(1)));
    functions.add("starts_with(text, text)", Kind.BOOLEAN, a -> a.text(0).startsWith(a.text(1)));
    functions.add(
        "replace(text, text, text)",
        Kind.TEXT,
        a -> a.text(1).isEmpty() ? a.text(0) : a.text(0).replace(a.text(1), a.text(2)));
    functions.add(
        "translate(text, text, text)",
        Kind.TEXT,
        a -> Texts.translate(a.text(0), a.text(1), a.text(2)));
    addParts(functions);
    for (String filler : List.of("", ", text")) {
      functions.add("lpad(text, bigint" + filler + ")", padding(LPAD));
      functions.add("rpad(text, bigint" + filler + ")", padding(RPAD));
    }
  }

  private static void addParts(Functions functions) {
    functions.add("btrim(text)", Kind.TEXT, a -> Texts.trim(a.text(0), " ", " "));
    functions.add("ltrim(text)", Kind.TEXT, a -> Texts.trim(a.text(0), " ", ""));
    functions.add("rtrim(text)", Kind.TEXT, a -> Texts.trim(a.text(0), "", " "));
    functions.add("btrim(text, text)", Kind.TEXT, a -> Texts.trim(a.text(0), a.text(1), a.text(1)));
    functions.add("ltrim(text, text)", Kind.TEXT, a -> Texts.trim(a.text(0), a.text(1), ""));
    functions.add("rtrim(text, text)", Kind.TEXT, a -> Texts.trim(a.text(0), "", a.text(1)));
    functions.add("left(text, bigint)", Kind.TEXT, a -> Texts.left(a.text(0), a.whole(1)));
    functions.add("right(text, bigint)", Kind.TEXT, a -> Texts.right(a.text(0), a.whole(1)));
    functions.add(
        "split_part(text, text, bigint)",
        Kind.TEXT,
        a -> a.whole(2) == 0 ? null : Texts.field(a.text(0), a.text(1), a.whole(2)));
    functions.add(
        "substr substring(text, bigint)",
        Kind.TEXT,
        a -> Texts.substring(a.text(0), a.whole(1), 1L << 40));
    functions.add(
        "substr substring(text, bigint, bigint)",
        Kind.TEXT,
        a -> a.whole(2) < 0 ? null : Texts.substring(a.text(0), a.whole(1), a.whole(2)));
    for (String signature :
        List.of(
            "substring(text, text)", "substring(text, text, text)", "~ ~* !~ !~*(text, text)")) {
      functions.add(
          signature,
          arguments -> {
            throw Casts.unsupported("a regular expression");
          });
    }
  }

  private static String lower(String text) {
    return Texts.map(text, Character::toLowerCase);
  }

  private static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has MD5", e);
    }
  }

  private static Typed join(Typed left, Typed right, Casts casts) {
    if (!Casts.isImplicit(left.kind(), Kind.TEXT) && !Casts.isImplicit(right.kind(), Kind.TEXT)) {
      throw Casts.unsupported("the operator " + left.type() + " || " + right.type());
    }
    return new Typed(
        JOIN.call(casts.convert(left, Type.TEXT).expr(), casts.convert(right, Type.TEXT).expr()),
        Type.TEXT);
  }

  /** A pattern sees the trailing spaces of a CHAR. */
  private static Functions.Builder like(Routine routine, boolean negated, Casts casts) {
    return sides -> {
      Expr matches = routine.call(casts.written(sides.get(0)), sides.get(1).expr());
      return Typed.condition(negated ? Expr.not(matches) : matches);
    };
  }

  private static Functions.Builder padding(Routine routine) {
    return arguments -> {
      double width =
          arguments.get(1).constant(BigDecimal.class, "padding to a width").doubleValue();
      if (width > MAX_PADDING) {
        throw Casts.unsupported("padding past " + MAX_PADDING + " characters");
      }
      Expr filler = arguments.size() == 2 ? new Expr.Literal(" ") : arguments.get(2).expr();
      return new Typed(
          routine.call(arguments.get(0).expr(), Expr.number(Math.max(0, (long) width)), filler),
          Type.TEXT);
    };
  }

  /**
   * Joins the values that are not null. Each gets the separator before it, and the first loses it.
   */
  static Typed concat(String name, List<Typed> arguments, Casts casts) {
    int first = name.equals("concat") ? 0 : 1;
    if (arguments.size() <= first
        || (first == 1 && !Casts.isImplicit(arguments.get(0).kind(), Kind.TEXT))) {
      throw Casts.unsupported(name + " with these arguments");
    }
    Expr separator = first == 0 ? EMPTY : casts.convert(arguments.get(0), Type.TEXT).expr();
    Expr all = EMPTY;
    for (Typed value : arguments.subList(first, arguments.size())) {
      all =
          JOIN.call(
              all,
              Expr.call(Operation.COALESCE, JOIN.call(separator, casts.written(value)), EMPTY));
    }
    return new Typed(AFTER.call(all, separator), Type.TEXT);
  }
}
