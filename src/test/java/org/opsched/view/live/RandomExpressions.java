package org.opsched.view.live;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.opsched.view.value.Values;

/**
 * Expressions of each type. Fractions are binary ones and divisors powers of two, so that floats
 * and quotients are as exact in a database as in a view.
 */
final class RandomExpressions {
  /** Forms that DuckDB reads as PostgreSQL does. A name in braces is an expression of that type. */
  static final Map<String, String> PLAIN =
      Map.of(
          "int", "{int} + {int};{int} - {int};{int} * {int};abs({int})",
          "num", "{int};{num} + {int}",
          "text", "{text} || {text}",
          "bool",
              "{bool} AND {bool};{bool} OR {bool};NOT {bool};{T} = {T};{T} = {T};{T} < {T};{T} <> {T};{T} >= {T};"
                  + "{T} IS NULL;{T} IS DISTINCT FROM {T};{T} IS NOT DISTINCT FROM {T};{T} IN ({T}, {T})",
          "T", "coalesce({T}, {T});CASE WHEN {bool} THEN {T} ELSE {T} END");

  static final Map<String, String> ALL =
      Map.of(
          "int",
              "{int} + {int} * {int};{int} - -{int};{int} / {int};{int} % 3;abs({int});({num})::int;length({text});"
                  + "{date} - {date};strpos({text}, {text});position({text} IN {text});ascii({text});({bool})::int;"
                  + "mod({int}, 4);CAST({num} AS bigint);({int})::text::int;{int} + '2'",
          "num",
              "{int};{int};{num} + {num};{num} * {num};{num} - {num} / 4;{num} / 2;round({num});floor({num}) / 2;"
                  + "ceil({num});trunc({num});round(({num})::numeric, 2) / 2;sign({num}) / 2;({num})::numeric(9,2);"
                  + "({num})::float8;({num})::numeric % 2;div(({num})::numeric, 2);({num}) ^ 2;-{num};100. * {int} / 8;"
                  + "extract([year|quarter|month|week|day|dow|isodow|doy|isoyear|epoch] FROM {date}) / 2;"
                  + "extract([year|month|day|hour|minute|dow|microseconds] FROM {ts}) / 2;"
                  + "date_part('[hours|week|doy]', {ts});floor(extract([epoch|second|milliseconds] FROM {ts}));"
                  + "extract([year|month|day|hour|minute] FROM {iv});floor(extract([epoch|second] FROM {iv}));"
                  + "extract([hour|minute] FROM {time});trunc(({num})::numeric, -1)",
          "text",
              "{text} || {text};{text} || {T};concat({T}, {text});concat_ws({text}, {T}, {text}, NULL);({T})::text;"
                  + "[upper|lower|initcap|reverse|btrim|ltrim|rtrim|md5]({text});[left|right]({text}, ({int})::int);"
                  + "trim([LEADING|TRAILING|BOTH] {text} FROM {text});substring({text} FROM ({int})::int FOR 2);"
                  + "substr({text}, ({int})::int);[replace|translate]({text}, {text}, {text});"
                  + "split_part({text}, {text}, [1|2|-1]);[lpad|rpad]({text}, [0|2|7], {text});lpad({text}, 4);"
                  + "({text})::[varchar(2)|char(3)|char|varchar];round(({num})::numeric, 2)::text;"
                  + "to_char({ts}, '[YYYY-MM-DD HH24:MI:SS.MS|IYYY-\"W\"IW Q|FMDay, FMDD Mon yy|MONTH dy HH12 am DDD US]')",
          "bool",
              "{bool} AND {bool} OR {bool};NOT {bool};{T} [=|<>|<|<=|>|>=] {T};{T} [=|<|>] {T};{T} = {T};{T} IS [|NOT] NULL;"
                  + "{T} IS [|NOT] DISTINCT FROM {T};{T} [|NOT] IN ({T}, {T}, {T});{bool} IS [TRUE|NOT TRUE|FALSE|NOT FALSE|UNKNOWN];"
                  + "{T} [|NOT] BETWEEN [|SYMMETRIC] {T} AND {T};{T} [= ANY|<> ALL|> ANY] (ARRAY«{T}, {T}»);"
                  + "{text} [LIKE|NOT LIKE|ILIKE|NOT ILIKE] ['a%'|'_b'|'%\\_%'|'%!%%' ESCAPE '!'|'%\\%' ESCAPE ''|'% '|'É%'];"
                  + "starts_with({text}, {text});{date} [=|<|>=] {ts};({ts}, {ts}) OVERLAPS ({ts}, {ts});"
                  + "({date}, {date}) OVERLAPS ({date}, {date});({int}, {text}) [=|<>] ({int}, {text});{int} = ANY ('«1, 2,NULL»')",
          "date",
              "{date} + ({int})::int;{date} - ({int})::int;({ts})::date;date({ts});make_date(2024, 2, ({int})::int)",
          "ts",
              "{ts} [+|-] {iv};{date} [+|-] {iv};{iv} + {ts};{date} + {time};({date})::[timestamp|timestamptz];"
                  + "({ts})::[timestamp|timestamptz|timestamp(0)|timestamptz(3)];date_trunc('month', {date});"
                  + "date_trunc('[year|quarter|month|week|day|hour|minute|second|milliseconds]', {ts});"
                  + "({ts}) AT TIME ZONE '[UTC|America/New_York|Asia/Kathmandu]';to_timestamp({int} * 86400 + 0.5);"
                  + "date_trunc('day', ({ts})::timestamptz, 'Australia/Sydney')",
          "iv",
              "{ts} - {ts};{iv} [+|-] {iv};{iv} * {num};{iv} / [2|3|7];-{iv};age({ts}, {ts});age({date}, {date});{time} - {time}",
          "time", "({ts})::time;({time})::time(0)",
          "T",
              "coalesce({T}, {T});nullif({T}, {T});[greatest|least]({T}, {T}, {T});CASE WHEN {bool} THEN {T} ELSE {T} END;"
                  + "CASE {int} WHEN {int} THEN {T} WHEN 1 THEN {T} END");

  /** The values that rows and literals have. The times lie around changes of the clocks. */
  static final Map<String, List<String>> VALUES =
      Map.of(
          "int", List.of("0", "1", "2", "3", "-1"),
          "num", List.of("0", "1", "2.5", "-1.5", "0.25", "3.50", "12"),
          "text", List.of("", "a", "ab", "ab ", " B", "a_b", "é%", "x'\"", "a,\n"),
          "bool", List.of("true", "false"),
          "date",
              List.of(
                  "2024-01-31",
                  "2024-02-29",
                  "2024-03-31",
                  "2023-12-31",
                  "2024-10-27",
                  "2021-01-03"),
          "ts",
              List.of(
                  "2024-01-31 10:30:00",
                  "2024-03-31 02:30:00",
                  "2024-10-27 02:30:00.123456",
                  "2024-02-29 23:59:59.9995",
                  "2024-03-10 02:15:00",
                  "2024-11-03 01:30:00",
                  "1999-12-31 23:59:59.5",
                  "2024-03-31 00:00:00"),
          "iv",
              List.of(
                  "7 days",
                  "1 day",
                  "24 hours",
                  "1 mon",
                  "-1.5 months",
                  "1 year 2 mons -3 days 04:05:06.5",
                  "90 minutes",
                  "2.5 weeks ago",
                  "1-2",
                  "3 12:00",
                  "0.0005 s"),
          "time", List.of("00:00", "10:30:00", "23:59:59.5"),
          "mood", List.of("sad", "ok", "happy"),
          "uuid",
              List.of("0B7E1C52-AAAA-4BBB-8CCC-1234567890AB", "f0000000aaaa4bbb8ccc1234567890ab"));

  private static final Map<String, List<String>> TYPE_NAMES =
      Map.of(
          "ts",
          List.of("timestamp", "timestamptz"),
          "iv",
          List.of("interval"),
          "text",
          List.of("text", "varchar"));
  private static final Pattern CHOICE = Pattern.compile("\\[([^\\]]*)\\]");
  private static final Pattern HOLE = Pattern.compile("\\{(\\w+)\\}");

  /** Gives a column or a sub-query of a type, or null if it has none. */
  interface Leaves {
    String of(String type);
  }

  private final Random random;
  private final Map<String, String> forms;
  final List<String> types;

  RandomExpressions(Random random, boolean plain) {
    this.random = random;
    forms = plain ? PLAIN : ALL;
    types = plain ? List.of("int", "int", "text") : VALUES.keySet().stream().sorted().toList();
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Settles each choice such as [a|b]. */
  String choose(String form) {
    return CHOICE
        .matcher(form)
        .replaceAll(
            choice -> Matcher.quoteReplacement(pick(List.of(choice.group(1).split("\\|", -1)))));
  }

  String of(String type, int depth, Leaves leaves) {
    if (depth == 0 || random.nextInt(5) == 0) {
      String leaf = random.nextInt(5) == 0 ? null : leaves.of(type);
      return leaf == null ? literal(type) : leaf;
    }
    boolean generic = !forms.containsKey(type) || random.nextInt(6) == 0;
    String other = generic ? type : pick(types);
    String form = choose(pick(List.of(forms.get(generic ? "T" : type).split(";", -1))));
    String filled =
        HOLE.matcher(form)
            .replaceAll(
                hole ->
                    Matcher.quoteReplacement(
                        of(hole.group(1).equals("T") ? other : hole.group(1), depth - 1, leaves)))
            .replace("'«", "'{")
            .replace("»'", "}'")
            .replace('«', '[')
            .replace('»', ']');
    // Without parentheses, the database's precedence decides.
    return forms.equals(ALL) && random.nextInt(8) == 0 ? filled + " " : "(" + filled + ")";
  }

  private String literal(String type) {
    String value = pick(VALUES.get(type));
    String quoted = Values.literal(value);
    if (forms.equals(ALL) && random.nextInt(8) == 0) {
      return random.nextInt(4) == 0 ? "NULL" : quoted;
    }
    return List.of("int", "num", "bool").contains(type)
        ? "(" + value + ")"
        : pick(TYPE_NAMES.getOrDefault(type, List.of(type))) + " " + quoted;
  }
}
