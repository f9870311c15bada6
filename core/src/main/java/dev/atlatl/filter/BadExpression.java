package dev.atlatl.filter;

/** What is wrong with an expression. The caller says whose it is: a filter's or a build's. */
final class BadExpression extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadExpression(String problem) {
    super(problem);
  }
}
