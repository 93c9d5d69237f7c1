package org.opsched.view.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/** Reads a script one statement at a time, by the lexical rules of PostgreSQL and psql. */
public final class Lexer {
  private static final Pattern BLANK =
      Pattern.compile(
          "[\\s\\p{Z}\\uFEFF]++|--.*+|\\\\(?:un)?restrict\\b.*+|\\\\c(?:onnect)?\\b.*+");
  private static final Pattern WORD =
      Pattern.compile("[A-Za-z_[^\\p{ASCII}\\p{Z}]][\\w$[^\\p{ASCII}\\p{Z}]]*+");
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++(?:\\.\\d*+)?|\\.\\d++)(?:[eE][+-]?\\d++)?");
  private static final Pattern OPERATOR =
      Pattern.compile("(?:(?!--|/\\*)[-+*/<>=~!@#%^&|`?]){1,63}");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\w]*+)?\\$");
  private static final Pattern CONTINUATION =
      Pattern.compile("[ \\t]*+(?:(?:--.*+)?[\\r\\n]\\s*+)++'");
  private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

  private final String script;
  private int place;
  private int line = 1;
  private int lineStart;

  public Lexer(String script) {
    this.script = script;
  }

  /** Returns the tokens up to the next semicolon that ends a statement, or null at the end. */
  public @Nullable Tokens nextStatement() {
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    boolean inRoutineBody = false;
    Token token = next();
    for (; token.kind() != Token.Kind.END && !(token.is(";") && depth <= 0); token = next()) {
      boolean opensBody =
          token.is("ATOMIC") && !tokens.isEmpty() && tokens.get(tokens.size() - 1).is("BEGIN");
      inRoutineBody |= opensBody;
      depth += token.is("(") || opensBody || (inRoutineBody && token.is("CASE")) ? 1 : 0;
      depth -= token.is(")") || (inRoutineBody && token.is("END")) ? 1 : 0;
      tokens.add(token);
    }
    if (tokens.isEmpty()) {
      return token.kind() == Token.Kind.END ? null : nextStatement();
    }
    return new Tokens(script, tokens, token);
  }

  private @Nullable String upcoming(Pattern pattern) {
    Matcher matcher = pattern.matcher(script).region(place, script.length());
    return matcher.lookingAt() ? matcher.group() : null;
  }

  private void advanceTo(int end) {
    for (; place < end; place++) {
      char passed = script.charAt(place);
      if (passed == '\n' || (passed == '\r' && !script.startsWith("\n", place + 1))) {
        line++;
        lineStart = place + 1;
      }
    }
  }

  private Token here(Token.Kind kind, String text, int end) {
    return new Token(kind, text, line, place - lineStart + 1, place, end);
  }

  private InvalidInputException error(String message) {
    return here(Token.Kind.END, "", place).error(message);
  }

  private Token next() {
    while (true) {
      String blank = upcoming(BLANK);
      if (blank != null) {
        advanceTo(place + blank.length());
      } else if (script.startsWith("/*", place)) {
        skipComment();
      } else {
        Token token = read();
        advanceTo(token.end());
        return token;
      }
    }
  }

  private void skipComment() {
    Matcher mark = COMMENT_MARK.matcher(script).region(place, script.length());
    int depth = 0;
    do {
      if (!mark.find()) {
        throw error("the comment has no end; each /* needs its own */");
      }
      depth += mark.group().equals("/*") ? 1 : -1;
    } while (depth > 0);
    advanceTo(mark.end());
  }

  private Token read() {
    if (place == script.length()) {
      return here(Token.Kind.END, "", place);
    }
    char first = script.charAt(place);
    if (first == '\'' || first == '"') {
      return quoted(place, false);
    } else if (script.regionMatches(true, place, "E'", 0, 2)) {
      return quoted(place + 1, true);
    } else if ("‘’“”".indexOf(first) >= 0) {
      throw error("the quote " + first + " is a curly one; SQL has ' for texts and \" for names");
    }
    String word = upcoming(WORD);
    String number = word == null ? upcoming(NUMBER) : null;
    String operator = word == null && number == null ? upcoming(OPERATOR) : null;
    String dollars = first == '$' ? upcoming(DOLLAR_QUOTE) : null;
    if (word != null) {
      return plain(Token.Kind.WORD, word);
    } else if (number != null) {
      int end = place + number.length();
      if (end < script.length() && Character.isUnicodeIdentifierPart(script.charAt(end))) {
        throw error("a letter or underscore follows the number " + number);
      }
      return plain(Token.Kind.NUMBER, number);
    } else if (operator != null) {
      // A final sign belongs to what follows, unless the operator is an unusual one.
      boolean usual = StringUtils.containsNone(operator, "~!@#%^&|`?");
      return plain(
          Token.Kind.OPERATOR,
          usual ? first + StringUtils.stripEnd(operator.substring(1), "+-") : operator);
    } else if (dollars != null) {
      int end = script.indexOf(dollars, place + dollars.length());
      if (end < 0) {
        throw error("the text that starts with " + dollars + " has no end");
      }
      return here(
          Token.Kind.STRING,
          script.substring(place + dollars.length(), end),
          end + dollars.length());
    }
    return plain(
        Token.Kind.PUNCTUATION, script.startsWith("::", place) ? "::" : String.valueOf(first));
  }

  private Token plain(Token.Kind kind, String text) {
    return here(kind, text, place + text.length());
  }

  private Token quoted(int opening, boolean withEscapes) {
    char quote = script.charAt(opening);
    StringBuilder text = new StringBuilder();
    int at = opening + 1;
    while (at < script.length()) {
      char next = script.charAt(at++);
      if (withEscapes && next == '\\' && at < script.length()) {
        text.append(escaped(script.charAt(at++)));
      } else if (next != quote) {
        text.append(next);
      } else if (at < script.length() && script.charAt(at) == quote) {
        text.append(script.charAt(at++));
      } else {
        Matcher more = CONTINUATION.matcher(script).region(at, script.length());
        if (quote == '"' || !more.lookingAt()) {
          return here(
              quote == '"' ? Token.Kind.QUOTED_NAME : Token.Kind.STRING, text.toString(), at);
        }
        at = more.end();
      }
    }
    throw error("the quote " + quote + " is never closed");
  }

  private char escaped(char letter) {
    if ("01234567xuU".indexOf(letter) >= 0) {
      throw error(
          "an escape by number (\\" + letter + ") is not supported in a view; write the character");
    }
    int known = "bfnrt".indexOf(letter);
    return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
  }
}
