package dev.atlatl.cli.table;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the values of one CSV column say of its type. */
final class CsvColumn implements Serializable {
  private static final long serialVersionUID = 1;

  /** 1.200 or 1,200: a fraction in one country, and over a thousand in the next. */
  private static final Pattern GROUPED = Pattern.compile("-?[1-9]\\d{0,2}[.,]\\d{3}");

  /** After so many values, a column of text is not looked at any more. */
  private static final int ENOUGH_VALUES = 100;

  private final EnumSet<CsvType> types = EnumSet.allOf(CsvType.class);
  private final boolean decimalCommas;
  private long values;
  private long numbers;
  private boolean hasClearFraction;
  private @Nullable String grouped;
  private @Nullable String notANumber;

  CsvColumn(char delimiter) {
    decimalCommas = delimiter == ';';
    if (!decimalCommas) {
      types.remove(CsvType.DECIMAL_COMMA);
    }
  }

  void see(String cell) {
    if (types.size() == 1 && values >= ENOUGH_VALUES) {
      return;
    }
    String value = CsvType.trim(cell);
    if (CsvType.isMissing(value)) {
      return;
    }
    values++;
    types.removeIf(type -> !type.accepts(value));
    if (types.contains(CsvType.DOUBLE)
        || types.contains(CsvType.DECIMAL_COMMA)
        || types.contains(CsvType.LONG)
        || CsvType.DOUBLE.accepts(value)
        || (decimalCommas && CsvType.DECIMAL_COMMA.accepts(value))) {
      numbers++;
    } else if (notANumber == null) {
      notANumber = value;
    }
    if (decimalCommas && GROUPED.matcher(value).matches()) {
      grouped = value;
    } else {
      hasClearFraction |= value.contains(".") || value.contains(",");
    }
  }

  /** Adds what another file showed. */
  CsvColumn merge(CsvColumn other) {
    types.retainAll(other.types);
    values += other.values;
    numbers += other.numbers;
    hasClearFraction |= other.hasClearFraction;
    grouped = grouped == null ? other.grouped : grouped;
    notANumber = notANumber == null ? other.notANumber : notANumber;
    return this;
  }

  /** A key is a whole number or else text, so that 1.10 stays apart from 1.1. */
  CsvType type(boolean isKey) {
    CsvType narrowest = types.iterator().next();
    boolean ambiguous = grouped != null && !hasClearFraction;
    return values == 0 || ambiguous || (isKey && narrowest != CsvType.LONG)
        ? CsvType.STRING
        : narrowest;
  }

  /** The value that makes text of a column that is mostly numbers. */
  Optional<String> oddValue() {
    return type(false) == CsvType.STRING && 2 * numbers >= values
        ? Optional.ofNullable(notANumber == null ? grouped : notANumber)
        : Optional.empty();
  }
}
