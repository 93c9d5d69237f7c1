package org.opsched.view.typing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Routine;
import org.opsched.view.value.Signature;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;

/**
 * The operators and functions, and the choice among those of one name by PostgreSQL's rules.
 *
 * <p>Where PostgreSQL has a variant that is not supported, it is listed all the same if that could
 * alter the choice, and refuses to be called. Whole-number parameters are all BIGINT.
 */
public final class Functions {
  /** Makes a call from arguments that have the parameters' types. */
  interface Builder {
    Typed build(List<Typed> arguments);
  }

  private record Overload(List<Kind> parameters, Builder builder) {}

  private final Map<String, List<Overload>> byName = new HashMap<>();
  final Casts casts;

  public Functions(Casts casts) {
    this.casts = casts;
    Comparisons.addTo(this);
    NumberFunctions.addTo(this);
    TextFunctions.addTo(this);
    TimeFunctions.addTo(this);
  }

  /**
   * Adds a signature such as {@code ceil ceiling(numeric)}, with each of its names. A parameter of
   * type any is left as it is.
   */
  void add(String signature, Builder builder) {
    List<Kind> parameters =
        Stream.of(StringUtils.substringBetween(signature, "(", ")").split(", ", -1))
            .map(name -> Kind.valueOf(name.toUpperCase(Locale.ROOT)))
            .toList();
    for (String name : StringUtils.substringBefore(signature, "(").split(" ", -1)) {
      byName
          .computeIfAbsent(name, unused -> new ArrayList<>())
          .add(new Overload(parameters, builder));
    }
  }

  /** Adds a function that gives null if an argument is null. */
  void add(String signature, Kind result, Routine.Body body) {
    Routine routine = new Routine(signature.replaceFirst(" [^,]*\\(", "("), body);
    add(
        signature,
        arguments ->
            new Typed(
                routine.call(arguments.stream().map(Typed::expr).toArray(Expr[]::new)),
                Type.of(result)));
  }

  /** Applies an operator or a function. */
  public Typed call(String name, Typed... arguments) {
    return call(name, List.of(arguments));
  }

  public Typed call(String name, List<Typed> arguments) {
    if (name.equals("concat") || name.equals("concat_ws")) {
      return TextFunctions.concat(name, arguments, casts);
    }
    for (Typed argument : arguments) {
      if (argument.kind() == Kind.OTHER) {
        throw Casts.unsupported(argument.type() + ", which " + argument.expr() + " has,");
      }
    }
    if (casts.declared.stream().anyMatch(it -> mayBeMeant(it, name, arguments))) {
      throw Casts.unsupported(describe(name, arguments) + ", which the schema declares,");
    }
    Overload chosen = choose(name, arguments);
    List<Typed> converted = new ArrayList<>();
    for (Typed argument : arguments) {
      Kind kind = chosen.parameters.get(converted.size());
      Type type = kind == Kind.ENUM ? Casts.commonType(arguments) : Type.of(kind);
      if (type == null) {
        throw noSuch(name, arguments);
      }
      converted.add(kind == Kind.ANY ? argument : casts.convert(argument, type));
    }
    return chosen.builder.build(converted);
  }

  /**
   * Returns whether a function takes just these types, so that no other of its name could be meant.
   */
  public boolean takesExactly(String name, List<Typed> arguments) {
    List<Kind> kinds = arguments.stream().map(Typed::kind).toList();
    return byName.getOrDefault(name, List.of()).stream()
        .anyMatch(it -> it.parameters.equals(kinds));
  }

  private static boolean mayBeMeant(Signature declared, String name, List<Typed> arguments) {
    return declared.name().equals(name)
        && declared.types().size() == arguments.size()
        && IntStream.range(0, arguments.size())
            .allMatch(
                at -> {
                  Type parameter = declared.types().get(at);
                  return parameter.name().startsWith("any")
                      || Casts.isImplicit(arguments.get(at).kind(), parameter.kind());
                });
  }

  private Overload choose(String name, List<Typed> arguments) {
    List<Kind> kinds = arguments.stream().map(Typed::kind).toList();
    List<Overload> left = accepting(name, kinds);
    if (left.isEmpty()) {
      // As all numbers are exact here, what takes a numeric can take a float.
      left =
          accepting(
              name, kinds.stream().map(kind -> kind == Kind.FLOAT ? Kind.NUMERIC : kind).toList());
    }
    if (left.isEmpty()) {
      throw noSuch(name, arguments);
    }
    if (isOperator(name) && kinds.size() == 2 && Collections.frequency(kinds, Kind.UNKNOWN) == 1) {
      Kind known = kinds.get(1 - kinds.indexOf(Kind.UNKNOWN));
      left = best(left, kinds, (given, parameter) -> parameter == known, kinds.size());
    }
    left = best(left, kinds, (given, parameter) -> given == parameter, 1);
    left =
        best(
            left,
            kinds,
            (given, parameter) ->
                given != Kind.UNKNOWN && given != parameter && Casts.isPreferred(parameter),
            1);
    left = best(left, kinds, (given, parameter) -> given == Kind.UNKNOWN && parameter.isText(), 1);
    if (left.stream()
            .map(it -> it.parameters.stream().map(Functions::categoryOf).toList())
            .distinct()
            .count()
        == 1) {
      left =
          best(
              left,
              kinds,
              (given, parameter) -> given == Kind.UNKNOWN && Casts.isPreferred(parameter),
              1);
    } else if (arguments.stream().anyMatch(it -> it.kind() == Kind.UNKNOWN && !it.isNull())) {
      throw new InvalidInputException(
          describe(name, arguments) + " is ambiguous; give the literal a type");
    }
    return left.get(0);
  }

  private static Kind categoryOf(Kind kind) {
    return kind.isNumber()
        ? Kind.FLOAT
        : kind.isText() ? Kind.TEXT : kind.isMoment() ? Kind.TIMESTAMPTZ : kind;
  }

  private List<Overload> accepting(String name, List<Kind> kinds) {
    return byName.getOrDefault(name, List.of()).stream()
        .filter(it -> it.parameters.size() == kinds.size())
        .filter(
            it ->
                score(
                        it,
                        kinds,
                        (given, parameter) ->
                            parameter == Kind.ANY || Casts.isImplicit(given, parameter))
                    == kinds.size())
        .toList();
  }

  /** Keeps the candidates that pass a test at the most places, if those are enough. */
  private static List<Overload> best(
      List<Overload> candidates, List<Kind> kinds, BiPredicate<Kind, Kind> test, int enough) {
    long most = candidates.stream().mapToLong(it -> score(it, kinds, test)).max().orElseThrow();
    return most < enough
        ? candidates
        : candidates.stream().filter(it -> score(it, kinds, test) == most).toList();
  }

  private static long score(Overload overload, List<Kind> kinds, BiPredicate<Kind, Kind> test) {
    return IntStream.range(0, kinds.size())
        .filter(at -> test.test(kinds.get(at), overload.parameters.get(at)))
        .count();
  }

  private static boolean isOperator(String name) {
    return !Character.isLetter(name.charAt(0));
  }

  private static InvalidInputException noSuch(String name, List<Typed> arguments) {
    return Casts.unsupported(describe(name, arguments));
  }

  private static String describe(String name, List<Typed> arguments) {
    List<String> types = arguments.stream().map(it -> it.type().name()).toList();
    return isOperator(name) && types.size() == 2
        ? "the operator " + types.get(0) + " " + name + " " + types.get(1)
        : "the function " + name + "(" + String.join(", ", types) + ")";
  }
}
