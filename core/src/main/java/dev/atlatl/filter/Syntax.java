package dev.atlatl.filter;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelSource;
import dev.cel.common.CelSourceLocation;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.cel.parser.CelStandardMacro;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Parses an expression, and walks its tree. */
final class Syntax {
  private static final int MAX_LENGTH = 65_536;
  private static final int MAX_NESTING = 128;

  static final CelOptions OPTIONS =
      CelOptions.current()
          .enablePrattParser(true)
          .enableReservedIds(false)
          .populateMacroCalls(true)
          .enableQuotedIdentifierSyntax(true)
          .maxExpressionCodePointSize(Integer.MAX_VALUE)
          .maxParseRecursionDepth(MAX_NESTING)
          .maxParseErrorRecoveryLimit(2)
          .enableHeterogeneousNumericComparisons(true)
          .evaluateCanonicalTypesToNativeValues(true)
          .comprehensionMaxIterations(Formula.MAX_ITERATIONS)
          .build();

  private static final CelParser PARSER =
      CelParserFactory.standardCelParserBuilder()
          .setOptions(OPTIONS)
          .setStandardMacros(
              CelStandardMacro.HAS,
              CelStandardMacro.ALL,
              CelStandardMacro.EXISTS,
              CelStandardMacro.EXISTS_ONE,
              CelStandardMacro.FILTER)
          .build();

  private Syntax() {}

  static CelAbstractSyntaxTree parse(String cel) {
    if (cel.length() > MAX_LENGTH) {
      throw new BadExpression(
          "it has " + cel.length() + " characters, and the limit is " + MAX_LENGTH + ".");
    }
    return valid(
        PARSER.parse(Names.encode(cel)),
        " Write CEL, such as: lang == 'en' && (year >= 2020 || `top pick`), nested at most "
            + MAX_NESTING
            + " deep.");
  }

  static CelAbstractSyntaxTree valid(CelValidationResult result, String remedy) {
    try {
      return result.getAst();
    } catch (CelValidationException e) {
      CelIssue issue = e.getErrors().get(0);
      String problem = shorten(issue.getMessage().replaceAll("\\s*\\(candidates: .*", ""));
      String detail =
          problem.endsWith("unexpected character")
              ? characterAt(issue.getSourceLocation(), result.getSource())
              : "";
      throw new BadExpression(problem + detail + "." + remedy);
    }
  }

  /** By name, since pasted text brings curly quotes and spaces that look like plain ones. */
  private static String characterAt(CelSourceLocation place, CelSource source) {
    return source
        .getSnippet(place.getLine())
        .orElse("")
        .codePoints()
        .skip(place.getColumn())
        .limit(1)
        .mapToObj(letter -> " (" + Character.getName(letter) + ")")
        .findFirst()
        .orElse("");
  }

  /** The identifiers that no macro binds, in order of appearance. */
  static Set<String> freeIdentifiers(CelExpr expr) {
    Set<String> found = new LinkedHashSet<>();
    if (expr.getKind() == Kind.IDENT) {
      found.add(expr.ident().name());
    } else if (expr.getKind() == Kind.COMPREHENSION) {
      CelExpr.CelComprehension loop = expr.comprehension();
      Set<String> inside = freeIdentifiers(loop.loopStep());
      inside.removeAll(List.of(loop.iterVar(), loop.accuVar()));
      found.addAll(freeIdentifiers(loop.iterRange()));
      found.addAll(inside);
    } else {
      children(expr).forEach(child -> found.addAll(freeIdentifiers(child)));
    }
    return found;
  }

  /** The parts that the user wrote; for a macro, its range and then its step. */
  static List<CelExpr> children(CelExpr expr) {
    List<CelExpr> children = new ArrayList<>();
    switch (expr.getKind()) {
      case SELECT -> children.add(expr.select().operand());
      case LIST -> children.addAll(expr.list().elements());
      case CALL -> {
        expr.call().target().ifPresent(children::add);
        children.addAll(expr.call().args());
      }
      case MAP ->
          expr.map().entries().forEach(pair -> children.addAll(List.of(pair.key(), pair.value())));
      case COMPREHENSION ->
          children.addAll(
              List.of(expr.comprehension().iterRange(), expr.comprehension().loopStep()));
      default -> {}
    }
    return children;
  }

  /** The function that it calls, or the empty string. */
  static String function(CelExpr expr) {
    return expr.getKind() == Kind.CALL ? expr.call().function() : "";
  }

  static String shorten(String text) {
    return text.length() <= 200 ? text : text.substring(0, 200) + "...";
  }
}
