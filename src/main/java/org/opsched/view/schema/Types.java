package org.opsched.view.schema;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.opsched.view.syntax.TypeName;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;

/**
 * Finds the types that names stand for, among PostgreSQL's own and a script's enums and domains.
 */
final class Types {
  private static final int MAX_PRECISION = 1000;

  private final Namespace<Supplier<Type>> declared = new Namespace<>();

  void declare(ObjectName name, Supplier<Type> type) {
    declared.put(name, type);
  }

  Type resolve(TypeName written, List<String> searchPath) {
    if (written.array()) {
      return Type.other("the type " + written.name() + "[]");
    }
    Optional<Type> builtIn =
        written.schema().isEmpty() || written.schema().equals("pg_catalog")
            ? Optional.ofNullable(builtIn(written))
            : Optional.empty();
    return builtIn
        .or(() -> declared.find(written.schema(), written.name(), searchPath).map(Supplier::get))
        .orElseGet(() -> Type.other("the type " + written.name()));
  }

  private static @Nullable Type builtIn(TypeName written) {
    int size = modifier(written, 0, Type.NONE);
    return switch (written.name()) {
      case "tinyint" -> Type.of(Kind.SMALLINT).with(Byte.SIZE, 0);
      case "smallint", "int2", "smallserial", "serial2" -> Type.of(Kind.SMALLINT);
      case "integer", "int", "int4", "serial", "serial4" -> Type.of(Kind.INTEGER);
      case "bigint", "int8", "bigserial", "serial8" -> Type.BIGINT;
      case "numeric", "decimal", "dec" -> numeric(written, size);
      case "real", "float4", "float", "float8", "double" -> Type.of(Kind.FLOAT);
      case "text" -> Type.TEXT;
      case "varchar", "character varying", "char varying" ->
          Type.of(Kind.VARCHAR).with(size, Type.NONE);
      case "character", "char" -> Type.of(Kind.CHAR).with(modifier(written, 0, 1), Type.NONE);
      case "bpchar" -> Type.of(Kind.CHAR).with(size, Type.NONE);
      case "date" -> Type.of(Kind.DATE);
      case "timestamp" -> Type.of(Kind.TIMESTAMP).with(size, Type.NONE);
      case "timestamptz" -> Type.of(Kind.TIMESTAMPTZ).with(size, Type.NONE);
      case "time" -> Type.of(Kind.TIME).with(size, Type.NONE);
      case "interval" -> Type.of(Kind.INTERVAL).with(size, Type.NONE);
      case "boolean", "bool" -> Type.BOOLEAN;
      case "uuid" -> Type.of(Kind.UUID);
      case "unknown" -> Type.of(Kind.UNKNOWN);
      default -> null;
    };
  }

  private static Type numeric(TypeName written, int digits) {
    if (digits == Type.NONE) {
      return Type.NUMERIC;
    }
    int scale = modifier(written, 1, 0);
    if (digits < 1 || digits > MAX_PRECISION || Math.abs(scale) > MAX_PRECISION) {
      throw written.at().error("a DECIMAL has 1 to " + MAX_PRECISION + " digits");
    }
    return Type.NUMERIC.with(digits, scale);
  }

  private static int modifier(TypeName written, int place, int otherwise) {
    return place < written.modifiers().size()
            && written.modifiers().get(place).matches("-?\\d{1,8}")
        ? Integer.parseInt(written.modifiers().get(place))
        : otherwise;
  }
}
