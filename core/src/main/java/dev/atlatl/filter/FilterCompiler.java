package dev.atlatl.filter;

import dev.atlatl.InvalidQueryException;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.IndexSchema;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a filter's text into a {@link Condition}, leaving as little as it can to CEL. */
final class FilterCompiler {
  private static final int MAX_COMPARISONS = 256;

  /** Each comparison, and the one that means the same with its sides swapped. */
  private static final Map<String, String> MIRRORED =
      Map.of(
          "_==_", "_==_", "_!=_", "_!=_", "_<_", "_>_", "_<=_", "_>=_", "_>_", "_<_", "_>=_",
          "_<=_");

  private final Scope scope;
  private final FormulaCompiler formulas;
  private final Literals literals;
  private int comparisons;

  private FilterCompiler(CelAbstractSyntaxTree tree, Scope scope) {
    this.scope = scope;
    formulas = new FormulaCompiler(tree, scope);
    literals = new Literals(formulas);
  }

  static Condition compile(String cel, IndexSchema schema) {
    try {
      CelAbstractSyntaxTree tree = Syntax.parse(cel);
      return new FilterCompiler(tree, new Scope(schema)).condition(tree.getExpr(), true);
    } catch (BadExpression e) {
      throw new InvalidQueryException(
          "Cannot use the filter \"" + Syntax.shorten(cel) + "\": " + e.getMessage());
    }
  }

  /** The condition under which the expression gives the wanted result. */
  private Condition condition(CelExpr expr, boolean wanted) {
    String function = Syntax.function(expr);
    List<CelExpr> args = Syntax.children(expr);
    if (function.equals("!_")) {
      return condition(args.get(0), !wanted);
    }
    if (function.equals("_&&_") || function.equals("_||_")) {
      List<Condition> parts = args.stream().map(arg -> condition(arg, wanted)).toList();
      return function.equals("_&&_") == wanted
          ? new Condition.All(parts)
          : new Condition.Any(parts);
    }
    if (++comparisons > MAX_COMPARISONS) {
      throw new BadExpression(
          "it has over "
              + MAX_COMPARISONS
              + " comparisons. Use `column in [...]` for many values.");
    }
    if (function.equals("@in") && wanted && Literals.isConstant(args.get(0))) {
      Optional<Condition> has = listElement(args.get(1), args.get(0));
      if (has.isPresent()) {
        return has.get();
      }
    }
    return comparison(expr, function, args)
        .<Condition>map(in -> wanted ? in : new Condition.In(in.field(), in.values().negate()))
        .orElseGet(() -> new Condition.Interpreted(formulas.condition(expr), wanted));
  }

  private Optional<Condition> listElement(CelExpr list, CelExpr element) {
    return scope
        .field(list)
        .filter(field -> field.type().kind() == ColumnType.Kind.LIST)
        .filter(field -> field.type().field(0).fields().isEmpty())
        .flatMap(
            field ->
                Optional.ofNullable(literals.key(element, field.type().field(0)))
                    .map(key -> new Condition.Has(field, key)));
  }

  private Optional<Condition.In> comparison(CelExpr expr, String function, List<CelExpr> args) {
    if (function.isEmpty()) {
      return scope
          .field(expr)
          .filter(field -> field.type().kind() == ColumnType.Kind.BOOLEAN)
          .map(field -> new Condition.In(field, ValueSet.above(false, false)));
    }
    if (args.size() != 2) {
      return Optional.empty();
    }
    String mirrored = MIRRORED.get(function);
    return mirrored != null && Literals.isConstant(args.get(0))
        ? compare(args.get(1), mirrored, args.get(0))
        : compare(args.get(0), function, args.get(1));
  }

  private Optional<Condition.In> compare(CelExpr left, String function, CelExpr right) {
    return scope
        .field(left)
        .filter(field -> Literals.isConstant(right))
        .filter(field -> field.type().fields().isEmpty() || Literals.isNull(right))
        .flatMap(
            field ->
                Optional.ofNullable(values(field.type(), function, right))
                    .map(values -> new Condition.In(field, values)));
  }

  private @Nullable ValueSet values(ColumnType type, String function, CelExpr constant) {
    return switch (function) {
      case "_==_" -> ValueSet.equalTo(literals.key(constant, type));
      case "_!=_" -> ValueSet.equalTo(literals.key(constant, type)).negate();
      case "_<_", "_<=_" -> ValueSet.below(bound(constant, type), function.equals("_<=_"));
      case "_>_", "_>=_" -> ValueSet.above(bound(constant, type), function.equals("_>=_"));
      case "startsWith" ->
          type.kind() == ColumnType.Kind.STRING
              ? ValueSet.startingWith((String) bound(constant, type))
              : null;
      case "@in" -> constant.getKind() == Kind.LIST ? anyOf(constant, type) : null;
      default -> null;
    };
  }

  private ValueSet anyOf(CelExpr list, ColumnType type) {
    List<@Nullable Object> keys = new ArrayList<>();
    Syntax.children(list).forEach(element -> keys.add(literals.key(element, type)));
    return ValueSet.anyOf(keys);
  }

  private Object bound(CelExpr constant, ColumnType type) {
    Object key = literals.key(constant, type);
    if (key == null) {
      throw new BadExpression("null can be compared only by == and !=.");
    }
    return key;
  }
}
