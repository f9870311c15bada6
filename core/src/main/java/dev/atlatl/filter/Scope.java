package dev.atlatl.filter;

import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.IndexSchema;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The columns that an expression may name. */
final class Scope {
  private final Map<String, Field> columns = new LinkedHashMap<>();

  Scope(List<Column> variables) {
    for (int i = 0; i < variables.size(); i++) {
      columns.put(variables.get(i).name(), new Field(i, List.of(), variables.get(i).type()));
    }
  }

  Scope(IndexSchema schema) {
    this(schema.stored());
    Field id = new Field(ColumnReader.ID, List.of(), schema.id().type());
    columns.putIfAbsent(schema.id().name(), id);
    columns.putIfAbsent("id", id);
  }

  Field column(String identifier) {
    String name = Names.column(identifier);
    Field field = columns.get(name);
    if (field == null) {
      throw new BadExpression(
          "there is no column '%s'. The columns are %s. Text goes in quotes, and an unusual name in backticks."
              .formatted(Syntax.shorten(name), columns.keySet()));
    }
    return field;
  }

  /** The column or struct field that an expression names, if it is no more than a name. */
  Optional<Field> field(CelExpr expr) {
    if (expr.getKind() == Kind.IDENT) {
      return Optional.of(column(expr.ident().name()));
    }
    if (expr.getKind() != Kind.SELECT || expr.select().testOnly()) {
      return Optional.empty();
    }
    return field(expr.select().operand())
        .filter(parent -> parent.type().kind() == ColumnType.Kind.STRUCT)
        .map(parent -> child(parent, expr.select().field()));
  }

  private static Field child(Field struct, String name) {
    for (Column field : struct.type().fields()) {
      if (field.name().equals(name)) {
        List<String> path = Stream.concat(struct.path().stream(), Stream.of(name)).toList();
        return new Field(struct.position(), path, field.type());
      }
    }
    throw new BadExpression("there is no field '" + name + "' in " + struct.type() + ".");
  }
}
