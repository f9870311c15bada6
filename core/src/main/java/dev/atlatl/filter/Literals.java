package dev.atlatl.filter;

import dev.atlatl.schema.ColumnType;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The constants of a filter as {@link Keys} of the column that they are compared with. */
final class Literals {
  private final FormulaCompiler formulas;

  Literals(FormulaCompiler formulas) {
    this.formulas = formulas;
  }

  static boolean isConstant(CelExpr expr) {
    return expr.getKind() == Kind.CONSTANT || Syntax.freeIdentifiers(expr).isEmpty();
  }

  static boolean isNull(CelExpr expr) {
    return expr.getKind() == Kind.CONSTANT
        && expr.constant().getKind() == CelConstant.Kind.NULL_VALUE;
  }

  @Nullable Object key(CelExpr constant, ColumnType type) {
    Object value = value(constant);
    if (value instanceof NullValue) {
      return null;
    }
    Object key =
        switch (type.kind()) {
          case BOOLEAN -> value instanceof Boolean ? value : null;
          case STRING -> value instanceof String ? value : null;
          case BYTE, SHORT, INTEGER, LONG, DECIMAL -> exactNumber(value);
          case FLOAT, DOUBLE ->
              value instanceof Number number && !Double.isNaN(number.doubleValue())
                  ? Keys.of(number.doubleValue())
                  : null;
          case BINARY -> value instanceof CelByteString bytes ? Keys.of(bytes.toByteArray()) : null;
          case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
              value instanceof String text ? time(text) : value instanceof Instant ? value : null;
          case LIST, MAP, STRUCT, VOID -> null;
        };
    if (key == null) {
      throw new BadExpression(
          "a column of type %s cannot be compared with %s."
              .formatted(
                  type,
                  Syntax.shorten(
                      value instanceof String ? "the text '" + value + "'" : value.toString())));
    }
    return key;
  }

  private static @Nullable Object exactNumber(Object value) {
    if (value instanceof Long) {
      return value;
    }
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? new BigDecimal(number.toString())
        : null;
  }

  /** Plain literals need no interpreter, which takes long to start. */
  private Object value(CelExpr expr) {
    List<CelExpr> args = Syntax.children(expr);
    if (Syntax.function(expr).equals("timestamp")
        && args.size() == 1
        && value(args.get(0)) instanceof String text) {
      return time(text);
    }
    if (expr.getKind() != Kind.CONSTANT) {
      return formulas.constant(expr);
    }
    CelConstant constant = expr.constant();
    return switch (constant.getKind()) {
      case BOOLEAN_VALUE -> constant.booleanValue();
      case INT64_VALUE -> constant.int64Value();
      case UINT64_VALUE -> constant.uint64Value();
      case DOUBLE_VALUE -> constant.doubleValue();
      case STRING_VALUE -> constant.stringValue();
      case BYTES_VALUE -> constant.bytesValue();
      default -> NullValue.NULL_VALUE;
    };
  }

  private static Instant time(String text) {
    try {
      return Keys.time(text);
    } catch (DateTimeException e) {
      throw new BadExpression(
          "'%s' is not a time. Write '2024-05-31' or '2024-05-31T14:30:00Z'."
              .formatted(Syntax.shorten(text)));
    }
  }
}
