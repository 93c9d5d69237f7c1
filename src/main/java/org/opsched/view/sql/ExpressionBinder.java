package org.opsched.view.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.opsched.view.algebra.Rel;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.syntax.Node;
import org.opsched.view.syntax.Node.Call;
import org.opsched.view.syntax.Node.Cast;
import org.opsched.view.syntax.Node.Constant;
import org.opsched.view.syntax.Node.Quantified;
import org.opsched.view.syntax.Node.SubQuery;
import org.opsched.view.syntax.Token;
import org.opsched.view.syntax.TypeName;
import org.opsched.view.typing.AggregateFunctions;
import org.opsched.view.typing.Comparisons;
import org.opsched.view.typing.Typed;
import org.opsched.view.value.Type;

/** Translates the expressions of one clause, and collects the sub-queries that they need. */
final class ExpressionBinder {
  /** Takes the calls of aggregates, where a clause may have them. */
  interface AggregateCalls {
    Typed bind(Call call, boolean distinct, @Nullable Node filter);
  }

  private final Context context;
  private final Scope scope;
  private final SubQueryBinder subQueries;
  private final Predicates predicates;
  private AggregateCalls aggregates;
  private List<Field> aliases = List.of();
  private UnaryOperator<Expr> overGroups = expr -> expr;

  ExpressionBinder(Context context, Scope scope, String clause) {
    this.context = context;
    this.scope = scope;
    subQueries = new SubQueryBinder(context, scope);
    predicates = new Predicates(context, this, subQueries);
    aggregates =
        (call, distinct, filter) -> {
          throw call.at().error("an aggregate (" + call.name() + ") cannot stand in " + clause);
        };
  }

  /** Lets the expressions read groups, by their aggregates and by what stands for their keys. */
  void readGroups(AggregateCalls calls, UnaryOperator<Expr> byKeys) {
    aggregates = calls;
    overGroups = byKeys;
  }

  /** Lets a name that is no column stand for a column of the result. */
  void fallBackOn(List<Field> outputs) {
    aliases = outputs;
  }

  Typed overGroups(Typed value) {
    return value.with(overGroups.apply(value.expr()));
  }

  /** Returns what must be joined to the rows, for the expressions since the last call. */
  Optional<Rel> takeSubQueries() {
    return subQueries.take();
  }

  /** Returns what keeps the rows that meet a condition, when it is joined to them. */
  Rel filter(Node condition) {
    Rel plain = new Rel.Unit();
    List<Rel> tests = new ArrayList<>();
    for (Node conjunct : conjunctsOf(condition)) {
      Expr holds = predicates.asJoin(conjunct).orElseGet(() -> condition(conjunct, "a condition"));
      Optional<Rel> needed = takeSubQueries();
      needed.ifPresent(rel -> tests.add(new Rel.Filter(rel, holds)));
      plain = needed.isPresent() ? plain : new Rel.Filter(plain, holds);
    }
    // The plain conditions come first, so that sub-queries are computed for fewer rows.
    return tests.stream().reduce(plain, Rel.Join::new);
  }

  private static List<Node> conjunctsOf(Node condition) {
    return condition instanceof Call call && call.name().equals("AND")
        ? call.arguments().stream().flatMap(part -> conjunctsOf(part).stream()).toList()
        : List.of(condition);
  }

  Expr condition(Node node, String construct) {
    Typed value = bind(node);
    return node.at().locate(() -> context.casts.condition(value, construct));
  }

  List<Typed> bindAll(List<Node> nodes) {
    return nodes.stream().map(this::bind).toList();
  }

  Typed bind(Node node) {
    Token at = node.at();
    if (node instanceof Node.Name name) {
      return scope
          .field(name.path())
          .or(() -> name.path().size() == 1 ? Scope.fieldAmong(aliases, at) : Optional.empty())
          .orElseThrow(() -> at.error("there is no column " + StringUtils.join(name.path(), ".")))
          .value();
    } else if (node instanceof Constant constant) {
      return switch (constant.kind()) {
        case NUMBER -> at.locate(() -> Typed.number(constant.text()));
        case STRING -> Typed.quoted(constant.text());
        default ->
            constant.text().equals("null")
                ? Typed.NULL
                : Typed.condition(new Expr.Literal(constant.text().equals("true")));
      };
    } else if (node instanceof Cast cast) {
      return cast(bind(cast.operand()), cast.type(), cast.operand().at().equals(at));
    } else if (node instanceof Node.Qualified qualified
        && AggregateFunctions.has(qualified.call().name())) {
      return aggregates.bind(qualified.call(), qualified.distinct(), qualified.filter());
    } else if (node instanceof Node.Qualified qualified) {
      throw at.unsupported("the aggregate " + qualified.call().name());
    } else if (node instanceof SubQuery query) {
      return subQueries.scalar(query);
    } else if (node instanceof Quantified comparison) {
      return Typed.condition(predicates.quantified(comparison).withinLimit());
    } else if (node instanceof Call call) {
      Typed value = call(call);
      return value.with(value.expr().withinLimit());
    }
    throw at.unsupported("a whole row (*) as a value");
  }

  /** In a literal such as CHAR 'abc', no length means any, and not 1 as in a cast. */
  Typed cast(Typed value, TypeName written, boolean literal) {
    Type type = context.catalog.typeOf(written);
    Type to =
        literal && written.modifiers().isEmpty() && type.kind() == Type.Kind.CHAR
            ? type.unmodified()
            : type;
    return written.at().locate(() -> context.casts.cast(value, to, written.fields()));
  }

  private Typed call(Call call) {
    String name = call.name();
    List<Node> arguments = call.arguments();
    return switch (name) {
      case "AND", "OR", "NOT", "IS TRUE" ->
          Typed.condition(
              Expr.call(
                  Operation.valueOf(name.replace(' ', '_')),
                  arguments.stream().map(it -> condition(it, name)).toList()));
      case "IS NULL" ->
          Typed.condition(Expr.call(Operation.IS_NULL, bind(arguments.get(0)).expr()));
      case "=", "<>", "<", "<=", ">", ">=", "SAME" ->
          Typed.condition(
              predicates.compare(
                  call.at(),
                  name,
                  predicates.rowOf(arguments.get(0)),
                  predicates.rowOf(arguments.get(1))));
      case "EXISTS" ->
          Typed.condition(subQueries.exists(subQueries.rowsToTest((SubQuery) arguments.get(0))));
      case "OVERLAPS" -> Typed.condition(predicates.overlaps(call));
      case "CASE" -> choose(call);
      case "COALESCE", "GREATEST", "LEAST", "NULLIF" ->
          amongValues(call.at(), name, bindAll(arguments));
      case "ROW", "ARRAY" ->
          throw call.at()
              .unsupported(name.equals("ROW") ? "a row as a value" : "an array as a value");
      case "now", "random", "clock_timestamp" ->
          throw call.at().unsupported(name + "(), whose value changes while the tables do not,");
      default ->
          AggregateFunctions.has(name)
              ? aggregates.bind(call, false, null)
              : function(call.at(), name, bindAll(arguments));
    };
  }

  Typed function(Token at, String name, List<Typed> arguments) {
    if (context.catalog.declaresFunction(name)
        && !context.functions.takesExactly(name, arguments)) {
      throw at.unsupported("a function that the schema declares (" + name + ")");
    }
    return at.locate(() -> context.functions.call(name, arguments));
  }

  /**
   * The arguments are conditions and values by turns, and then ELSE, which has the first say in the
   * type.
   */
  private Typed choose(Call call) {
    List<Node> parts = call.arguments();
    List<Typed> values = new ArrayList<>(List.of(bind(parts.get(parts.size() - 1))));
    for (int then = 1; then < parts.size(); then += 2) {
      values.add(bind(parts.get(then)));
    }
    List<Typed> unified = call.at().locate(() -> context.casts.unify(values, "CASE"));
    Expr choice = unified.get(0).expr();
    for (int branch = unified.size() - 1; branch > 0; branch--) {
      choice =
          Expr.call(
              Operation.IF,
              condition(parts.get(2 * branch - 2), "WHEN"),
              unified.get(branch).expr(),
              choice);
    }
    return unified.get(0).with(choice);
  }

  private Typed amongValues(Token at, String name, List<Typed> arguments) {
    if (name.equals("NULLIF")) {
      return at.locate(() -> Comparisons.nullIf(context.functions, arguments));
    }
    List<Typed> values = at.locate(() -> context.casts.unify(arguments, name));
    return values
        .get(0)
        .with(Expr.call(Operation.valueOf(name), values.stream().map(Typed::expr).toList()));
  }
}
