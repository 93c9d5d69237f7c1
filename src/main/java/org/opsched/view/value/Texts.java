package org.opsched.view.value;

import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;

/** SQL's functions on texts, which count code points. */
public final class Texts {
  private Texts() {}

  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  public static String substring(String text, long from, long count) {
    long length = length(text);
    long start = Math.max(0, Math.min(length, from - 1));
    long end = Math.max(start, Math.min(length, from - 1 + count));
    return text.substring(
        text.offsetByCodePoints(0, (int) start), text.offsetByCodePoints(0, (int) end));
  }

  /** Returns the first characters, or with a negative count all but the last. */
  public static String left(String text, long count) {
    return substring(text, 1, count < 0 ? length(text) + count : count);
  }

  public static String right(String text, long count) {
    return substring(
        text, 1 + (count < 0 ? -count : Math.max(0, length(text) - count)), text.length());
  }

  /** Returns where a part first starts, from 1, or 0. */
  public static int position(String text, String part) {
    int start = text.indexOf(part);
    return start < 0 ? 0 : 1 + text.codePointCount(0, start);
  }

  /** Returns what a text lacks of a width, as repetitions of a filler. */
  public static String padding(String text, int width, String filler) {
    int missing = Math.max(0, width - length(text));
    return filler.isEmpty()
        ? ""
        : substring(filler.repeat(missing / length(filler) + 1), 1, missing);
  }

  /** Returns a field by its number from 1, or with a negative number from the end. */
  public static String field(String text, String separator, int number) {
    String[] fields =
        separator.isEmpty() ? new String[] {text} : text.split(Pattern.quote(separator), -1);
    int place = number < 0 ? fields.length + number : number - 1;
    return place >= 0 && place < fields.length ? fields[place] : "";
  }

  /** Changes each character on its own, as the C library does; Java would turn one ß into SS. */
  public static String map(String text, IntUnaryOperator change) {
    int[] characters = text.codePoints().map(change).filter(kept -> kept >= 0).toArray();
    return new String(characters, 0, characters.length);
  }

  public static String translate(String text, String from, String to) {
    int[] replacements = to.codePoints().toArray();
    return map(
        text,
        character -> {
          int place = position(from, Character.toString(character)) - 1;
          return place < 0 ? character : place < replacements.length ? replacements[place] : -1;
        });
  }

  public static String capitalise(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int character : text.codePoints().toArray()) {
      result.appendCodePoint(
          inWord ? Character.toLowerCase(character) : Character.toUpperCase(character));
      inWord = Character.isLetterOrDigit(character);
    }
    return result.toString();
  }

  /** Rewrites a LIKE pattern with another escape character, or with none, for the backslash. */
  public static String withBackslashes(String pattern, String escape) {
    StringBuilder result = new StringBuilder();
    boolean escaped = false;
    for (int character : pattern.codePoints().toArray()) {
      boolean escapes = !escaped && escape.indexOf(character) == 0;
      result.append(
          escapes ? "\\" : character == '\\' && !escaped ? "\\\\" : Character.toString(character));
      escaped = escapes;
    }
    return result.toString();
  }

  public static String trim(String text, String leading, String trailing) {
    int start = 0;
    int end = text.length();
    while (start < end && leading.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (start < end && trailing.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  /**
   * Matches a LIKE pattern. Only the latest {@code %} ever needs to take more, so the time is at
   * most the product of the lengths, where a regular expression's can be exponential.
   */
  public static boolean like(String text, String pattern) {
    int inText = 0;
    int inPattern = 0;
    int afterWildcard = -1;
    int wildcardEnd = 0;
    while (inText < text.length() || inPattern < pattern.length()) {
      boolean more = inPattern < pattern.length();
      boolean escaped = inPattern + 1 < pattern.length() && pattern.charAt(inPattern) == '\\';
      inPattern += escaped ? 1 : 0;
      int wanted = more ? pattern.codePointAt(inPattern) : -1;
      if (wanted == '%' && !escaped) {
        afterWildcard = ++inPattern;
        wildcardEnd = inText;
      } else if (inText < text.length()
          && ((wanted == '_' && !escaped) || wanted == text.codePointAt(inText))) {
        inText += Character.charCount(text.codePointAt(inText));
        inPattern += Character.charCount(wanted);
      } else if (afterWildcard >= 0 && wildcardEnd < text.length()) {
        wildcardEnd += Character.charCount(text.codePointAt(wildcardEnd));
        inText = wildcardEnd;
        inPattern = afterWildcard;
      } else {
        return false;
      }
    }
    return true;
  }
}
