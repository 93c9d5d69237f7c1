package org.opsched.view.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.opsched.InvalidInputException;

/** Steps through the tokens of a statement, or of a part of one. */
public final class Tokens {
  /** The words that PostgreSQL takes as a name only in double quotes, or after AS or a point. */
  private static final Set<String> RESERVED =
      Set.of(
          ("all and any array as asc asymmetric both case cast check collate column constraint create"
                  + " cross current_catalog current_date current_role current_schema current_time"
                  + " current_timestamp current_user default deferrable desc distinct do else end except"
                  + " false fetch for foreign from full grant group having ilike in initially inner"
                  + " intersect into is isnull join lateral leading left like limit localtime"
                  + " localtimestamp natural not notnull null offset on only or order outer overlaps"
                  + " placing primary references returning right select session_user similar some"
                  + " symmetric table tablesample then to trailing true union unique user using variadic"
                  + " when where window with")
              .split(" ", -1));

  private final String script;
  private final List<Token> tokens;
  private final Token end;
  private int place;

  Tokens(String script, List<Token> tokens, Token after) {
    this.script = script;
    this.tokens = tokens;
    end = new Token(Token.Kind.END, "", after.line(), after.column(), after.start(), after.start());
  }

  /** Returns the tokens that are left, to be read apart. */
  public Tokens rest() {
    return new Tokens(script, tokens.subList(place, tokens.size()), end);
  }

  public Token peek() {
    return peek(0);
  }

  public Token peek(int ahead) {
    return place + ahead < tokens.size() ? tokens.get(place + ahead) : end;
  }

  public Token next() {
    if (atEnd()) {
      throw end.error("the statement ends too early");
    }
    return tokens.get(place++);
  }

  public boolean atEnd() {
    return place == tokens.size();
  }

  public boolean isAt(String... words) {
    for (int ahead = 0; ahead < words.length; ahead++) {
      if (!peek(ahead).is(words[ahead])) {
        return false;
      }
    }
    return true;
  }

  /** Takes these words if they all come next. */
  public boolean take(String... words) {
    boolean found = isAt(words);
    place += found ? words.length : 0;
    return found;
  }

  /** Takes the next word if it is one of these. */
  public boolean takeAny(String... words) {
    return Stream.of(words).anyMatch(word -> take(word));
  }

  public void expect(String... words) {
    if (!take(words)) {
      throw expected(String.join(" ", words));
    }
  }

  public InvalidInputException expected(String wanted) {
    Token found = peek();
    if (found.text().startsWith("`") && found.kind() == Token.Kind.OPERATOR) {
      return found.error(
          "names in backquotes are another database's dialect; PostgreSQL has double quotes");
    }
    return found.error("expected " + wanted + ", but found " + found);
  }

  boolean isAtName() {
    return peek().isName()
        && !(peek().kind() == Token.Kind.WORD && RESERVED.contains(peek().name()));
  }

  /** Reads a name that is not a reserved word. */
  Token name() {
    if (peek().isName() && !isAtName()) {
      throw expected("a name (one that is a reserved word needs double quotes)");
    }
    return anyName();
  }

  /** Reads a name where no keyword could stand. */
  public Token anyName() {
    if (!peek().isName()) {
      throw expected("a name");
    }
    return next();
  }

  /** Reads names joined by points. */
  public List<Token> path() {
    List<Token> path = new ArrayList<>(List.of(anyName()));
    while (isAt(".") && peek(1).isName()) {
      next();
      path.add(next());
    }
    return path;
  }

  /** Reads items with commas between them. */
  public <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (take(","));
    return items;
  }

  public <T> T parenthesised(Supplier<T> inside) {
    expect("(");
    T result = inside.get();
    expect(")");
    return result;
  }

  public List<Token> names() {
    return parenthesised(() -> list(this::anyName));
  }

  /** Returns how far ahead the token after the one at some distance lies, past any brackets. */
  int after(int ahead) {
    int depth = 0;
    int at = ahead;
    do {
      Token token = peek(at++);
      depth += token.isAny("(", "[") ? 1 : token.isAny(")", "]") ? -1 : 0;
    } while (depth > 0 && place + at < tokens.size());
    return at;
  }

  /** Passes one token, or all that is in the brackets that it opens. */
  public void skip() {
    next();
    place += after(-1);
    place = Math.min(place, tokens.size());
  }

  /** Takes the tokens before the next comma or closing parenthesis of this level. */
  public Tokens item() {
    int start = place;
    while (!atEnd() && !peek().isAny(",", ")")) {
      skip();
    }
    return new Tokens(script, tokens.subList(start, place), peek());
  }

  /** Returns the script from a token to the last that was read. */
  String textFrom(Token first) {
    return StringUtils.normalizeSpace(script.substring(first.start(), tokens.get(place - 1).end()));
  }

  /** Returns whether a keyword is among the tokens that are left. */
  public boolean mentions(String word) {
    return tokens.subList(place, tokens.size()).stream().anyMatch(token -> token.is(word));
  }
}
