package dev.atlatl.filter;

import static dev.cel.common.CelFunctionDecl.newFunctionDeclaration;
import static dev.cel.common.CelOverloadDecl.newGlobalOverload;
import static dev.cel.common.types.SimpleType.BOOL;
import static dev.cel.common.types.SimpleType.DOUBLE;
import static dev.cel.common.types.SimpleType.DYN;
import static dev.cel.common.types.SimpleType.INT;
import static dev.cel.common.types.SimpleType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.atlatl.schema.ColumnType;
import dev.cel.checker.CelStandardDeclarations;
import dev.cel.checker.CelStandardDeclarations.StandardFunction;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.parser.CelUnparserFactory;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeBuilder;
import dev.cel.runtime.CelRuntimeFactory;
import dev.cel.validator.CelValidator;
import dev.cel.validator.CelValidatorFactory;
import dev.cel.validator.validators.DurationLiteralValidator;
import dev.cel.validator.validators.RegexLiteralValidator;
import dev.cel.validator.validators.TimestampLiteralValidator;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** The functions of the interpreter: standard CEL, in which ints, doubles and null may mix. */
final class Language {
  /** Declared for any operands, since CEL's checker would refuse {@code price == 5}. */
  static final Set<String> EQUALITIES = Set.of("_==_", "_!=_", "@in");

  private static final int MAX_PATTERN_SIZE = 5000;
  private static final Pattern REPEAT = Pattern.compile("\\{(?:\\d++,(?=\\d))?(\\d++),?}");

  private static final CelCompiler COMPILER;
  private static final CelRuntime RUNTIME;
  private static final CelValidator LITERALS;

  private record Arithmetic(String function, String name, DoubleBinaryOperator operator) {}

  static {
    CelStringExtensions strings =
        CelExtensions.strings(
            CelStringExtensions.Function.LOWER_ASCII,
            CelStringExtensions.Function.UPPER_ASCII,
            CelStringExtensions.Function.TRIM,
            CelStringExtensions.Function.SUBSTRING,
            CelStringExtensions.Function.INDEX_OF);
    CelCompilerBuilder compiler =
        CelCompilerFactory.standardCelCompilerBuilder()
            .setOptions(Syntax.OPTIONS)
            .addLibraries(strings)
            .setStandardEnvironmentEnabled(false)
            .setStandardDeclarations(
                CelStandardDeclarations.newBuilder()
                    .excludeFunctions(
                        StandardFunction.EQUALS, StandardFunction.NOT_EQUALS, StandardFunction.IN)
                    .build())
            .addFunctionDeclarations(
                newFunctionDeclaration("_==_", newGlobalOverload("equals", BOOL, DYN, DYN)),
                newFunctionDeclaration("_!=_", newGlobalOverload("not_equals", BOOL, DYN, DYN)),
                newFunctionDeclaration(
                    "@in",
                    newGlobalOverload("in_list", BOOL, DYN, ListType.create(DYN)),
                    newGlobalOverload("in_map", BOOL, DYN, MapType.create(DYN, DYN))),
                newFunctionDeclaration("crc32", newGlobalOverload("crc32_string", INT, STRING)));
    CelRuntimeBuilder runtime =
        CelRuntimeFactory.plannerRuntimeBuilder()
            .setOptions(Syntax.OPTIONS)
            .addLibraries(strings)
            .addFunctionBindings(
                CelFunctionBinding.from("crc32_string", String.class, Language::crc32));
    addMixed(new Arithmetic("_+_", "add", (a, b) -> a + b), compiler, runtime);
    addMixed(new Arithmetic("_-_", "subtract", (a, b) -> a - b), compiler, runtime);
    addMixed(new Arithmetic("_*_", "multiply", (a, b) -> a * b), compiler, runtime);
    addMixed(new Arithmetic("_/_", "divide", (a, b) -> a / b), compiler, runtime);
    COMPILER = compiler.build();
    RUNTIME = runtime.build();
    LITERALS =
        CelValidatorFactory.standardCelValidatorBuilder(COMPILER, RUNTIME)
            .addAstValidators(
                TimestampLiteralValidator.INSTANCE,
                DurationLiteralValidator.INSTANCE,
                RegexLiteralValidator.INSTANCE)
            .build();
  }

  private Language() {}

  private static void addMixed(
      Arithmetic arithmetic, CelCompilerBuilder compiler, CelRuntimeBuilder runtime) {
    String intFirst = arithmetic.name + "_int64_double";
    String doubleFirst = arithmetic.name + "_double_int64";
    DoubleBinaryOperator operator = arithmetic.operator;
    compiler.addFunctionDeclarations(
        newFunctionDeclaration(
            arithmetic.function,
            newGlobalOverload(intFirst, DOUBLE, INT, DOUBLE),
            newGlobalOverload(doubleFirst, DOUBLE, DOUBLE, INT)));
    runtime.addFunctionBindings(
        CelFunctionBinding.fromOverloads(
            arithmetic.function,
            CelFunctionBinding.from(
                intFirst,
                Long.class,
                Double.class,
                (a, b) -> operator.applyAsDouble(a.doubleValue(), b)),
            CelFunctionBinding.from(
                doubleFirst,
                Double.class,
                Long.class,
                (a, b) -> operator.applyAsDouble(a, b.doubleValue()))));
  }

  private static long crc32(String text) {
    CRC32 crc = new CRC32();
    crc.update(text.getBytes(UTF_8));
    return crc.getValue();
  }

  static CelAbstractSyntaxTree check(CelAbstractSyntaxTree parsed, Map<String, Field> variables) {
    CelCompilerBuilder compiler = COMPILER.toCompilerBuilder();
    variables.forEach((name, field) -> compiler.addVar(name, typeOf(field.type())));
    return Syntax.valid(compiler.build().check(parsed), "");
  }

  static void checkPattern(String pattern) {
    // Repeats such as (a{999}){999} are written out when compiled, before any size is checked.
    double repeats =
        REPEAT
            .matcher(pattern)
            .results()
            .mapToDouble(repeat -> Math.max(1, Double.parseDouble(repeat.group(1))))
            .reduce(pattern.length(), (a, b) -> a * b);
    if (repeats > MAX_PATTERN_SIZE) {
      throw new BadExpression(
          "a pattern is too large. Its length times its {n} counts may be "
              + MAX_PATTERN_SIZE
              + ".");
    }
  }

  static Formula formula(CelAbstractSyntaxTree checked, Map<String, Field> variables) {
    CelAbstractSyntaxTree valid = Syntax.valid(LITERALS.validate(checked), "");
    try {
      return new Formula(
          CelUnparserFactory.newUnparser().unparse(valid), variables, RUNTIME.createProgram(valid));
    } catch (CelEvaluationException e) {
      throw new BadExpression(e.getMessage() + ".");
    }
  }

  private static CelType typeOf(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOL;
      case BYTE, SHORT, INTEGER, LONG -> INT;
      case FLOAT, DOUBLE, DECIMAL -> DOUBLE;
      case STRING -> STRING;
      case BINARY -> SimpleType.BYTES;
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> SimpleType.TIMESTAMP;
      case LIST -> ListType.create(typeOf(type.field(0)));
      case MAP -> MapType.create(typeOf(type.field(0)), typeOf(type.field(1)));
      case STRUCT -> MapType.create(STRING, DYN);
      case VOID -> DYN;
    };
  }
}
