package org.opsched.view.typing;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Routine;
import org.opsched.view.value.DatePart;
import org.opsched.view.value.DatePattern;
import org.opsched.view.value.Interval;
import org.opsched.view.value.Moments;
import org.opsched.view.value.SessionZone;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;
import org.opsched.view.value.Unit;
import org.opsched.view.value.Values;

/** The operators and functions on dates, times and intervals. */
final class TimeFunctions {
  private static final Expr UTC = new Expr.Literal(ZoneOffset.UTC);
  private static final Routine AT_EPOCH =
      new Routine("to_timestamp(float)", a -> Moments.atEpoch(a.number(0)));
  private static final Routine PLUS =
      new Routine("add(instant)", a -> Moments.plus(a.instant(0), a.interval(1), a.zone(2)));
  private static final Routine AGE =
      new Routine("age(instant)", a -> Moments.age(a.instant(0), a.instant(1), a.zone(2)));
  private static final Routine TRUNCATE =
      new Routine(
          "date_trunc(instant)",
          a -> Moments.truncate(a.instant(0), a.get(1, Unit.class), a.zone(2)));
  private static final Routine PART =
      new Routine("extract(local)", a -> a.get(0, DatePart.class).of(a.timestamp(1)));
  private static final Routine INTERVAL_PART =
      new Routine("extract(interval)", a -> a.get(0, DatePart.class).of(a.interval(1)));
  private static final Routine AS_INTERVAL =
      new Routine("interval(time)", a -> new Interval(0, 0, a.number(0).longValue()));
  private static final Routine EPOCH =
      new Routine("epoch(instant)", a -> Moments.epochOf(a.instant(0)));
  private static final Routine FORMAT =
      new Routine("to_char(local)", a -> a.get(1, DatePattern.class).format(a.timestamp(0)));

  private final Functions functions;
  private final Casts casts;

  private TimeFunctions(Functions functions) {
    this.functions = functions;
    casts = functions.casts;
  }

  static void addTo(Functions functions) {
    TimeFunctions library = new TimeFunctions(functions);
    library.addDates();
    library.addIntervals();
    library.addTimestamps(Kind.TIMESTAMP);
    library.addTimestamps(Kind.TIMESTAMPTZ);
    library.addParts();
  }

  private void addDates() {
    functions.add("+(date, bigint)", Kind.DATE, a -> Moments.plusDays(a.date(0), a.whole(1)));
    functions.add(
        "-(date, bigint)", Kind.DATE, a -> Moments.plusDays(a.date(0), -(long) a.whole(1)));
    functions.add("-(date, date)", Kind.INTEGER, a -> Moments.daysBetween(a.date(1), a.date(0)));
    functions.add(
        "+(date, interval)",
        sides -> functions.call("+", as(Kind.TIMESTAMP, sides.get(0)), sides.get(1)));
    functions.add(
        "-(date, interval)",
        sides -> functions.call("-", as(Kind.TIMESTAMP, sides.get(0)), sides.get(1)));
    functions.add(
        "+(date, time)", sides -> functions.call("+", sides.get(0), sinceMidnight(sides.get(1))));
    functions.add(
        "-(time, time)",
        sides -> functions.call("-", sinceMidnight(sides.get(0)), sinceMidnight(sides.get(1))));
    for (String swapped :
        List.of(
            "+(bigint, date)",
            "+(interval, date)",
            "+(time, date)",
            "+(interval, timestamp)",
            "+(interval, timestamptz)")) {
      functions.add(swapped, sides -> functions.call("+", sides.get(1), sides.get(0)));
    }
    functions.add("date(any)", arguments -> as(Kind.DATE, arguments.get(0)));
    functions.add(
        "make_date(bigint, bigint, bigint)",
        Kind.DATE,
        a ->
            a.whole(0) == 0
                ? null
                : LocalDate.of(a.whole(0) + (a.whole(0) < 0 ? 1 : 0), a.whole(1), a.whole(2)));
    functions.add(
        "to_timestamp(float)",
        arguments -> {
          casts.zone.noteFixedZone();
          return new Typed(AT_EPOCH.call(arguments.get(0).expr()), Type.of(Kind.TIMESTAMPTZ));
        });
    functions.add("isfinite(date)", Kind.BOOLEAN, a -> Moments.isFinite(a.date(0)));
    functions.add(
        "floor_to(text, any)",
        arguments -> as(arguments.get(1).kind(), functions.call("date_trunc", arguments)));
  }

  private void addIntervals() {
    functions.add("+(interval, interval)", Kind.INTERVAL, a -> a.interval(0).plus(a.interval(1)));
    functions.add(
        "-(interval, interval)", Kind.INTERVAL, a -> a.interval(0).plus(a.interval(1).negated()));
    functions.add("-(interval)", Kind.INTERVAL, a -> a.interval(0).negated());
    functions.add(
        "*(interval, float)",
        Kind.INTERVAL,
        a -> a.interval(0).scaled(part -> part * a.number(1).doubleValue()));
    functions.add(
        "/(interval, float)",
        Kind.INTERVAL,
        a -> a.interval(0).scaled(part -> part / a.number(1).doubleValue()));
    functions.add("*(float, interval)", sides -> functions.call("*", sides.get(1), sides.get(0)));
  }

  /** A timestamp is worked on as an instant in UTC, where all days are alike. */
  private void addTimestamps(Kind kind) {
    Routine between =
        new Routine("subtract(instant)", a -> Moments.between(a.instant(1), a.instant(0)));
    String two = "(" + kind + ", " + kind + ")";
    functions.add("+(" + kind + ", interval)", sides -> plus(sides.get(0), sides.get(1).expr()));
    functions.add(
        "-(" + kind + ", interval)",
        sides -> plus(sides.get(0), functions.call("-", sides.get(1)).expr()));
    functions.add(
        "-" + two,
        sides -> interval(between.call(instantOf(sides.get(0)), instantOf(sides.get(1)))));
    functions.add(
        "age" + two,
        sides ->
            interval(AGE.call(instantOf(sides.get(0)), instantOf(sides.get(1)), zoneOf(kind))));
    functions.add("date_trunc(text, " + kind + ")", arguments -> truncate(arguments, zoneOf(kind)));
    functions.add(
        "isfinite(" + kind + ")", Kind.BOOLEAN, a -> Moments.isFinite(a.get(0, Object.class)));
    functions.add(
        "to_char(" + kind + ", text)",
        arguments -> {
          DatePattern pattern =
              new DatePattern(arguments.get(1).constant(String.class, "a pattern"));
          return new Typed(
              FORMAT.call(as(Kind.TIMESTAMP, arguments.get(0)).expr(), new Expr.Literal(pattern)),
              Type.TEXT);
        });
    functions.add(
        "timezone(text, " + kind + ")",
        arguments ->
            new Typed(
                (kind == Kind.TIMESTAMP ? Casts.TO_INSTANT : Casts.TO_LOCAL)
                    .call(arguments.get(1).expr(), zoneNamed(arguments.get(0), arguments.get(1))),
                Type.of(kind == Kind.TIMESTAMP ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP)));
  }

  private void addParts() {
    functions.add(
        "date_trunc(text, timestamptz, text)",
        arguments -> truncate(arguments, zoneNamed(arguments.get(2), arguments.get(1))));
    for (Kind kind : EnumSet.range(Kind.DATE, Kind.INTERVAL)) {
      functions.add("extract(text, " + kind + ")", arguments -> extract(arguments, Kind.NUMERIC));
      functions.add("date_part(text, " + kind + ")", arguments -> extract(arguments, Kind.FLOAT));
    }
  }

  private Typed as(Kind kind, Typed value) {
    return casts.convert(value, Type.of(kind));
  }

  private static Typed interval(Expr expr) {
    return new Typed(expr, Type.of(Kind.INTERVAL));
  }

  private static Typed sinceMidnight(Typed time) {
    return interval(AS_INTERVAL.call(time.expr()));
  }

  private Expr zoneOf(Kind kind) {
    return kind == Kind.TIMESTAMP ? UTC : casts.zone();
  }

  private Expr zoneNamed(Typed name, Typed moment) {
    if (moment.kind() == Kind.TIMESTAMP || !(moment.expr() instanceof Expr.Column)) {
      casts.zone.noteFixedZone();
    }
    return new Expr.Literal(SessionZone.named(name.constant(String.class, "a time zone")));
  }

  private static Expr instantOf(Typed moment) {
    return moment.kind() == Kind.TIMESTAMP
        ? Casts.TO_INSTANT.call(moment.expr(), UTC)
        : moment.expr();
  }

  private static Typed backTo(Kind kind, Expr instant) {
    return new Typed(
        kind == Kind.TIMESTAMP ? Casts.TO_LOCAL.call(instant, UTC) : instant, Type.of(kind));
  }

  private Typed plus(Typed moment, Expr interval) {
    boolean onTheClock =
        interval instanceof Expr.Literal literal
            && literal.value() instanceof Interval length
            && length.months() == 0
            && length.days() == 0;
    return backTo(
        moment.kind(),
        PLUS.call(instantOf(moment), interval, onTheClock ? UTC : zoneOf(moment.kind())));
  }

  private static Typed truncate(List<Typed> arguments, Expr zone) {
    String word = arguments.get(0).constant(String.class, "a unit");
    Unit unit =
        Unit.spelt(word)
            .orElseThrow(
                () -> Casts.unsupported("truncating a date or time to " + Values.literal(word)));
    return backTo(
        arguments.get(1).kind(),
        TRUNCATE.call(instantOf(arguments.get(1)), new Expr.Literal(unit), zone));
  }

  private Typed extract(List<Typed> arguments, Kind result) {
    String word = arguments.get(0).constant(String.class, "a field");
    Typed value = arguments.get(1);
    Kind kind = value.kind();
    DatePart part =
        DatePart.spelt(word)
            .filter(
                it ->
                    kind.isMoment() || (kind == Kind.TIME ? it.isOfTheClock() : it.isOfIntervals()))
            .orElseThrow(() -> Casts.unsupported("EXTRACT of " + word + " from " + value.type()));
    Expr expr =
        kind == Kind.TIMESTAMPTZ && part == DatePart.EPOCH
            ? EPOCH.call(value.expr())
            : kind.isMoment()
                ? PART.call(new Expr.Literal(part), as(Kind.TIMESTAMP, value).expr())
                : INTERVAL_PART.call(
                    new Expr.Literal(part),
                    (kind == Kind.TIME ? sinceMidnight(value) : value).expr());
    int decimals = kind == Kind.DATE ? 0 : part.decimals();
    return new Typed(
        expr,
        Type.of(result)
            .with(Type.NONE, result == Kind.FLOAT && decimals > 0 ? Type.NONE : decimals));
  }
}
