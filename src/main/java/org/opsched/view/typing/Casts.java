package org.opsched.view.typing;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Routine;
import org.opsched.view.value.IntervalText;
import org.opsched.view.value.MomentText;
import org.opsched.view.value.Moments;
import org.opsched.view.value.Numbers;
import org.opsched.view.value.SessionZone;
import org.opsched.view.value.Signature;
import org.opsched.view.value.Texts;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;
import org.opsched.view.value.Unit;

/** Converts between types, as the chapter "Type Conversion" of PostgreSQL's manual lays down. */
public final class Casts {
  static final Routine ROUND =
      new Routine(
          "round(decimal)",
          a -> Numbers.round(a.number(0), a.whole(1), a.get(2, RoundingMode.class)));
  static final Routine TO_TIMESTAMP =
      new Routine("timestamp(date)", a -> Moments.startOf(a.date(0)));
  static final Routine TO_LOCAL =
      new Routine("timestamp(instant)", a -> Moments.localOf(a.instant(0), a.zone(1)));
  static final Routine TO_INSTANT =
      new Routine("timestamptz(local)", a -> Moments.instantOf(a.timestamp(0), a.zone(1)));
  private static final Routine TO_DATE =
      new Routine("date(local)", a -> a.timestamp(0).toLocalDate());
  private static final Routine TO_TIME =
      new Routine("time(local)", a -> Moments.timeOf(a.timestamp(0)));
  private static final Routine CUT =
      new Routine("left(cut)", a -> Texts.left(a.text(0), a.whole(1)));
  private static final Routine UNPAD =
      new Routine("rtrim(char)", a -> Texts.trim(a.text(0), "", " "));
  private static final Routine PAD =
      new Routine("rpad(char)", a -> a.text(0) + Texts.padding(a.text(0), a.whole(1), " "));
  private static final Routine ROUND_LOCAL =
      new Routine("round(local)", a -> Moments.round(a.timestamp(0), a.whole(1)));
  private static final Routine ROUND_INSTANT =
      new Routine("round(instant)", a -> Moments.round(a.instant(0), a.whole(1)));
  private static final Routine TRUNCATE_INTERVAL =
      new Routine("trunc(interval)", a -> a.interval(0).truncatedTo(a.get(1, Unit.class)));
  private static final Routine NUMBER_TEXT =
      new Routine(
          "text(number)",
          a -> a.number(0).setScale(a.whole(1), RoundingMode.UNNECESSARY).toPlainString());

  final SessionZone zone;

  /** The script's own operators and casts, which PostgreSQL may use in place of its own. */
  final List<Signature> declared;

  public Casts(SessionZone zone, List<Signature> declared) {
    this.zone = zone;
    this.declared = declared;
  }

  static InvalidInputException unsupported(String feature) {
    return new InvalidInputException(feature + " is not supported in a view");
  }

  Expr zone() {
    return new Expr.Literal(zone.id());
  }

  /** Returns whether one kind of value converts to another with no cast. */
  static boolean isImplicit(Kind from, Kind to) {
    boolean widens = (from.isNumber() && to.isNumber()) || (from.isMoment() && to.isMoment());
    return from == to
        || from == Kind.UNKNOWN
        || (from.isText() && to.isText())
        || (widens && from.compareTo(to) < 0);
  }

  /** Returns whether a kind is the one of its category that PostgreSQL chooses in doubt. */
  static boolean isPreferred(Kind kind) {
    return kind == Kind.FLOAT || kind == Kind.TEXT || kind == Kind.TIMESTAMPTZ;
  }

  /** Returns the type of a CASE, UNION or the like with these values, or null if there is none. */
  public static @Nullable Type commonType(List<Typed> values) {
    Type common = null;
    for (Typed value : values.stream().filter(it -> it.kind() != Kind.UNKNOWN).toList()) {
      Kind kind = value.kind();
      if (common == null || !isImplicit(kind, common.kind())) {
        if (common != null && !isImplicit(common.kind(), kind)) {
          return null;
        }
        common = value.type();
      } else if (kind == common.kind() && !value.type().name().equals(common.name())) {
        return null;
      }
    }
    return common == null ? Type.TEXT : common.unmodified();
  }

  /** Gives values their common type, with the modifiers that all of them have. */
  public List<Typed> unify(List<Typed> values, String construct) {
    Type common = commonType(values);
    if (common == null) {
      throw new InvalidInputException(
          construct
              + " cannot match the types "
              + values.stream()
                  .filter(it -> it.kind() != Kind.UNKNOWN)
                  .map(it -> it.type().name())
                  .distinct()
                  .collect(Collectors.joining(" and ")));
    }
    List<Typed> converted = values.stream().map(value -> convert(value, common)).toList();
    List<Type> types =
        converted.stream().filter(value -> !value.isNull()).map(Typed::type).toList();
    Type shared =
        common.with(
            agreed(types, Type::size, common.size()), agreed(types, Type::scale, common.scale()));
    return converted.stream().map(value -> new Typed(value.expr(), shared)).toList();
  }

  private static int agreed(List<Type> types, ToIntFunction<Type> modifier, int otherwise) {
    int[] distinct = types.stream().mapToInt(modifier).distinct().toArray();
    // A float that is binary in any branch is so in all.
    boolean floats = types.stream().allMatch(type -> type.kind() == Kind.FLOAT);
    return distinct.length == 1
        ? distinct[0]
        : floats ? IntStream.of(distinct).filter(it -> it > 0).max().orElse(otherwise) : otherwise;
  }

  /** A literal whose use gives it no type is a text. */
  public Typed known(Typed value) {
    return value.kind() == Kind.UNKNOWN ? convert(value, Type.TEXT) : value;
  }

  public Expr condition(Typed value, String construct) {
    if (!isImplicit(value.kind(), Kind.BOOLEAN)) {
      throw new InvalidInputException(construct + " takes a boolean, not " + value.type());
    }
    return convert(value, Type.BOOLEAN).expr();
  }

  /** Casts to a type with its modifiers. An interval's last field is the unit of a bare number. */
  public Typed cast(Typed value, Type to, List<String> intervalFields) {
    if (to.kind() == Kind.OTHER) {
      throw unsupported(to.name());
    } else if (intervalFields.equals(List.of("minute", "second"))
        || (to.kind() == Kind.INTERVAL && to.size() != Type.NONE)) {
      throw unsupported("an interval with a precision, or of MINUTE TO SECOND,");
    } else if (!intervalFields.isEmpty()) {
      Unit last = Unit.spelt(intervalFields.get(intervalFields.size() - 1)).orElseThrow();
      Expr interval =
          value.kind() == Kind.UNKNOWN && !value.isNull()
              ? new Expr.Literal(
                  IntervalText.read(value.constant(String.class, "an interval"), last))
              : convert(value, to).expr();
      return new Typed(TRUNCATE_INTERVAL.call(interval, new Expr.Literal(last)), to);
    }
    Typed converted = convert(value, to.unmodified());
    Expr expr = converted.expr();
    if (to.size() == Type.NONE || to.kind().isWhole()) {
      return converted;
    }
    Expr size = Expr.number(to.size());
    return new Typed(
        switch (to.kind()) {
          case NUMERIC -> round(expr, to.scale(), RoundingMode.HALF_UP);
          case VARCHAR -> CUT.call(expr, size);
          case CHAR -> UNPAD.call(CUT.call(expr, size));
          case TIMESTAMP -> ROUND_LOCAL.call(expr, size);
          case TIMESTAMPTZ -> ROUND_INSTANT.call(expr, size);
          default -> round(expr, to.size() - 6, RoundingMode.HALF_UP);
        },
        to);
  }

  private static Expr round(Expr number, int decimals, RoundingMode mode) {
    return ROUND.call(number, Expr.number(decimals), new Expr.Literal(mode));
  }

  /** Converts to a type without modifiers, and keeps those of the value that still hold. */
  Typed convert(Typed value, Type to) {
    Kind from = value.kind();
    if (from == to.kind() && value.type().name().equals(to.name())) {
      return value;
    } else if (value.isNull()) {
      return new Typed(value.expr(), to);
    } else if (isDeclared(value.type(), to)) {
      throw unsupported("a cast that the schema declares (" + value.type() + " to " + to + ")");
    } else if (from == Kind.UNKNOWN || (from.isText() && value.expr() instanceof Expr.Literal)) {
      return read(value.constant(String.class, "a literal"), to);
    } else if (from.isWhole() && to.kind().isNumber()) {
      return new Typed(value.expr(), to.kind() == Kind.NUMERIC ? to.with(Type.NONE, 0) : to);
    }
    return new Typed(change(value, to), to);
  }

  private boolean isDeclared(Type from, Type to) {
    return declared.stream()
        .filter(it -> it.name().equals(Signature.CAST))
        .map(it -> it.types().stream().map(Type::name).toList())
        .anyMatch(List.of(from.name(), to.name())::equals);
  }

  private Typed read(String text, Type to) {
    if (to.kind() == Kind.OTHER) {
      throw unsupported(to.name());
    }
    if (to.kind() == Kind.TIMESTAMPTZ && SessionZone.hasForeignOffset(text)) {
      zone.noteFixedZone();
    }
    // A date drops the time of its literal.
    Object value =
        to.kind() == Kind.DATE && text.contains(":")
            ? ((LocalDateTime) Type.of(Kind.TIMESTAMP).admit(text, zone)).toLocalDate()
            : to.admit(text, zone);
    Type type =
        switch (to.kind()) {
          case NUMERIC -> to.with(Type.NONE, Math.max(0, Numbers.read(text).scale()));
          case CHAR -> to.with(Texts.length(text), Type.NONE);
          default -> to;
        };
    return new Typed(
        value instanceof Long whole ? Expr.number(whole) : new Expr.Literal(value), type);
  }

  private Expr change(Typed value, Type to) {
    Kind from = value.kind();
    Kind kind = to.kind();
    Expr expr = value.expr();
    if (from.isNumber() && kind.isNumber()) {
      return kind.isWhole()
          ? round(expr, 0, from == Kind.FLOAT ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP)
          : expr;
    } else if (kind.isText()) {
      Expr text =
          from == Kind.BOOLEAN
              ? choose(expr, new Expr.Literal("true"), new Expr.Literal("false"))
              : from.isText() ? expr : written(value);
      return kind == Kind.CHAR ? UNPAD.call(text) : text;
    } else if (from.isMoment() && (kind.isMoment() || (kind == Kind.TIME && from != Kind.DATE))) {
      Expr local =
          from == Kind.DATE
              ? TO_TIMESTAMP.call(expr)
              : from == Kind.TIMESTAMP ? expr : TO_LOCAL.call(expr, zone());
      return switch (kind) {
        case DATE -> TO_DATE.call(local);
        case TIME -> TO_TIME.call(local);
        case TIMESTAMPTZ -> TO_INSTANT.call(local, zone());
        default -> local;
      };
    } else if (from == Kind.BOOLEAN && kind == Kind.INTEGER) {
      return choose(expr, Expr.number(1), Expr.number(0));
    } else if (from == Kind.INTEGER && kind == Kind.BOOLEAN) {
      return Expr.call(Operation.NOT_EQUAL, expr, Expr.number(0));
    } else if (from.isText()
        && (kind.isWhole() || kind == Kind.BOOLEAN || kind == Kind.UUID || kind == Kind.ENUM)) {
      // PostgreSQL reads more spellings of the other types than we do, and no row may fail here.
      return new Routine(
              to + "(text)",
              a ->
                  kind.isWhole()
                      ? new BigDecimal(new BigInteger(a.text(0).strip()))
                      : to.admit(a.text(0), zone))
          .call(expr);
    }
    throw unsupported(
        from == Kind.OTHER ? value.type().name() : "converting " + value.type() + " to " + to);
  }

  private static Expr choose(Expr condition, Expr yes, Expr no) {
    return Expr.call(
        Operation.IF,
        condition,
        yes,
        Expr.call(Operation.IF, Expr.not(condition), no, Expr.Literal.NULL));
  }

  /** Returns a value as PostgreSQL prints it, which for a CHAR is with its trailing spaces. */
  Expr written(Typed value) {
    Type type = value.type();
    Expr expr = value.expr();
    if (value.isNull()) {
      return expr;
    } else if (type.kind().isNumber()) {
      if (type.scale() == Type.NONE) {
        throw unsupported(
            "the text of a number with no fixed decimals (round it, or cast it to numeric(p, s), first)");
      }
      return NUMBER_TEXT.call(expr, Expr.number(Math.max(0, type.scale())));
    } else if (type.kind() == Kind.TIMESTAMPTZ) {
      zone.id();
    }
    return switch (type.kind()) {
      case TEXT, VARCHAR, UUID, UNKNOWN -> expr;
      case BOOLEAN -> choose(expr, new Expr.Literal("t"), new Expr.Literal("f"));
      case CHAR -> {
        if (type.size() == Type.NONE) {
          throw unsupported(
              "the trailing spaces of a char of no fixed length (cast it to text first)");
        }
        yield PAD.call(expr, Expr.number(type.size()));
      }
      case OTHER -> throw unsupported(type.name());
      default ->
          new Routine(
                  "text(" + type + ")",
                  a -> {
                    Object shown = Objects.requireNonNull(type.show(a.get(0, Object.class), zone));
                    return shown instanceof String ? shown : MomentText.write(shown);
                  })
              .call(expr);
    };
  }
}
