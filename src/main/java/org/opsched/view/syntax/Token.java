package org.opsched.view.syntax;

import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.opsched.InvalidInputException;
import org.opsched.view.value.Texts;
import org.opsched.view.value.Values;

/**
 * One word, literal or symbol of a script.
 *
 * @param text a name as it is spelt, or a literal's value
 * @param start the place of its first character in the script
 */
public record Token(Kind kind, String text, int line, int column, int start, int end) {
  /** The kinds of token. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    OPERATOR,
    PUNCTUATION,
    END
  }

  /** Returns whether this is a keyword, in any letter case, or a symbol. */
  public boolean is(String word) {
    return kind != Kind.QUOTED_NAME && kind != Kind.STRING && text.equalsIgnoreCase(word);
  }

  public boolean isAny(String... words) {
    return Stream.of(words).anyMatch(this::is);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** Returns the name that PostgreSQL would store, which is in lower case unless it is quoted. */
  public String name() {
    return kind == Kind.WORD
        ? Texts.map(text, letter -> letter < 128 ? Character.toLowerCase(letter) : letter)
        : text;
  }

  public InvalidInputException error(String message) {
    return new InvalidInputException("line " + line + ", column " + column + ": " + message);
  }

  public InvalidInputException unsupported(String feature) {
    return error(feature + " is not supported in a view");
  }

  /** Runs a step that knows no positions, and puts this one before its message. */
  public <T> T locate(Supplier<T> step) {
    try {
      return step.get();
    } catch (InvalidInputException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public String toString() {
    return switch (kind) {
      case END -> "the end";
      case STRING -> Values.literal(StringUtils.abbreviate(text, 40));
      default -> text;
    };
  }
}
