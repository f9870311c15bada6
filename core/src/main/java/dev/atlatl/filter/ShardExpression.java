package dev.atlatl.filter;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.ShardAssignmentException;
import dev.atlatl.schema.Column;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.runtime.CelEvaluationException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rule of the cel strategy: from a row's context to its shard number. Thread-safe. */
public final class ShardExpression {
  private final String cel;
  private final Formula formula;

  private ShardExpression(String cel, Formula formula) {
    this.cel = cel;
    this.formula = formula;
  }

  /**
   * Checks the expression against its variables.
   *
   * @throws ConfigValidationException if it is not CEL, or does not give an integer
   */
  public static ShardExpression compile(String cel, List<Column> variables) {
    Scope scope = new Scope(variables);
    return new ShardExpression(
        cel, parsed(cel, tree -> new FormulaCompiler(tree, scope).integer(tree.getExpr())));
  }

  /** The free variables, in order of appearance and without backticks. */
  public static List<String> variables(String cel) {
    return parsed(
        cel, tree -> Syntax.freeIdentifiers(tree.getExpr()).stream().map(Names::column).toList());
  }

  private static <T> T parsed(String cel, Function<CelAbstractSyntaxTree, T> use) {
    try {
      return use.apply(Syntax.parse(cel));
    } catch (BadExpression e) {
      throw new ConfigValidationException(
          "Cannot use the shard expression \"" + Syntax.shorten(cel) + "\": " + e.getMessage());
    }
  }

  /**
   * The shard for these values of the variables. The caller checks its range; a uint that no long
   * can hold comes back negative.
   *
   * @throws ShardAssignmentException if the evaluation fails or gives no integer
   */
  public long evaluate(List<@Nullable Object> values) {
    try {
      Object result = formula.evaluate(values::get);
      if (result instanceof Number number && !(result instanceof Double)) {
        return number.longValue();
      }
      throw noShard(values, "it gives " + result);
    } catch (CelEvaluationException e) {
      throw noShard(values, String.valueOf(e.getMessage()));
    }
  }

  private ShardAssignmentException noShard(List<@Nullable Object> values, String cause) {
    return new ShardAssignmentException(
        "The shard expression \"%s\" gives no shard for %s: %s. Make it cover these values."
            .formatted(Syntax.shorten(cel), Syntax.shorten(values.toString()), cause));
  }
}
