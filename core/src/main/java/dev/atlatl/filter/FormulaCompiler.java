package dev.atlatl.filter;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypes;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.runtime.CelEvaluationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the types and the cost of parts of one expression, and makes formulas of them. */
final class FormulaCompiler {
  private static final int MAX_COST = 2000;
  private static final int ASSUMED_LIST_SIZE = 8;

  /** Far above a plain step, because nested concatenations multiply the length of a string. */
  private static final int CONCATENATION_COST = 20;

  private static final Set<CelKind> NUMBERS = Set.of(CelKind.INT, CelKind.UINT, CelKind.DOUBLE);
  private static final Set<CelKind> ANYTHING = Set.of(CelKind.DYN, CelKind.NULL_TYPE);

  private final CelAbstractSyntaxTree whole;
  private final Scope scope;
  private double cost;

  FormulaCompiler(CelAbstractSyntaxTree whole, Scope scope) {
    this.whole = whole;
    this.scope = scope;
  }

  Formula condition(CelExpr expr) {
    return compile(expr, Set.of(CelKind.BOOL), "true or false");
  }

  Formula integer(CelExpr expr) {
    return compile(expr, Set.of(CelKind.INT, CelKind.UINT), "an int or uint");
  }

  Object constant(CelExpr expr) {
    try {
      return compile(expr, Set.of(CelKind.values()), "a value").evaluate(position -> null);
    } catch (CelEvaluationException e) {
      throw new BadExpression(e.getMessage() + ".");
    }
  }

  private Formula compile(CelExpr expr, Set<CelKind> results, String resultName) {
    cost += cost(expr);
    if (cost > MAX_COST) {
      throw new BadExpression(
          "it takes about %.0f steps a row, and the limit is %d. Use fewer functions and macros."
              .formatted(cost, MAX_COST));
    }
    Map<String, Field> variables = new HashMap<>();
    Syntax.freeIdentifiers(expr).forEach(name -> variables.put(name, scope.column(name)));
    CelAbstractSyntaxTree checked =
        Language.check(CelAbstractSyntaxTree.newParsedAst(expr, whole.getSource()), variables);
    checkOperands(expr, checked, Set.copyOf(variables.keySet()));
    CelType result = checked.getResultType();
    if (result.kind() != CelKind.DYN && !results.contains(result.kind())) {
      throw new BadExpression("it gives " + CelTypes.format(result) + ", not " + resultName + ".");
    }
    return Language.formula(checked, variables);
  }

  private static double cost(CelExpr expr) {
    List<CelExpr> parts = Syntax.children(expr);
    if (expr.getKind() == Kind.COMPREHENSION) {
      CelExpr range = parts.get(0);
      int size = Math.max(ASSUMED_LIST_SIZE, literalElements(range));
      return cost(range) + size * cost(parts.get(1));
    }
    boolean concatenates =
        Syntax.function(expr).equals("_+_")
            && !parts.get(0).identOrDefault().name().startsWith("@"); // a macro's own counter
    return (concatenates ? CONCATENATION_COST : 1)
        + parts.stream().mapToDouble(part -> cost(part)).sum();
  }

  private static int literalElements(CelExpr expr) {
    List<CelExpr> parts = Syntax.children(expr);
    boolean literal = expr.getKind() == Kind.LIST || expr.getKind() == Kind.MAP;
    return (literal ? parts.size() : 0)
        + parts.stream().mapToInt(FormulaCompiler::literalElements).sum();
  }

  /** Refuses what would quietly match nothing: unknown fields, and equality of unlike types. */
  private void checkOperands(CelExpr expr, CelAbstractSyntaxTree checked, Set<String> columns) {
    List<CelExpr> parts = Syntax.children(expr);
    if (expr.getKind() == Kind.SELECT && columns.containsAll(Syntax.freeIdentifiers(expr))) {
      scope.field(expr).ifPresent(field -> {});
    }
    if (Syntax.function(expr).equals("matches")) {
      checkPattern(parts.get(1));
    }
    if (Language.EQUALITIES.contains(Syntax.function(expr))) {
      CelType left = checked.getTypeOrThrow(parts.get(0).id());
      CelType right = checked.getTypeOrThrow(parts.get(1).id());
      if (Syntax.function(expr).equals("@in")) {
        right =
            right instanceof ListType list
                ? list.elemType()
                : right instanceof MapType map ? map.keyType() : right;
      }
      if (!comparable(left.kind(), right.kind())) {
        throw new BadExpression(
            "it compares " + CelTypes.format(left) + " with " + CelTypes.format(right) + ".");
      }
    }
    parts.forEach(part -> checkOperands(part, checked, columns));
  }

  /** Only a literal can be checked now, and on a row a bad pattern would count as no match. */
  private static void checkPattern(CelExpr pattern) {
    if (pattern.constantOrDefault().getKind() != CelConstant.Kind.STRING_VALUE) {
      throw new BadExpression("the pattern of matches() must be a string in quotes.");
    }
    Language.checkPattern(pattern.constant().stringValue());
  }

  private static boolean comparable(CelKind a, CelKind b) {
    return a == b
        || ANYTHING.contains(a)
        || ANYTHING.contains(b)
        || (NUMBERS.contains(a) && NUMBERS.contains(b));
  }
}
