package org.opsched.benchmarks.flink;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** A page view, and the work that the jobs do on it. Each step folds its result into the digest. */
public final class Event {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern TERM = Pattern.compile("\\b(\\w*?)(ing|ed|er)\\b");
  private static final String[] WORDS =
      "stream joined window marker keyed state timer sorting table filter mapping source order buffer"
          .split(" ", -1);
  private static final int USERS = 1000;
  private static final int WIDTH = 32;
  private static final double[] WEIGHTS =
      new SplittableRandom(1).doubles(WIDTH * WIDTH, -0.3, 0.3).toArray();

  public long user;
  public String text = "";
  public long digest;

  /** Returns the n-th event as JSON. The given share of all events are user 0's. */
  public static String generate(long number, double hotShare) {
    SplittableRandom random = new SplittableRandom(number);
    StringBuilder json =
        new StringBuilder("{\"id\":")
            .append(number)
            .append(",\"user\":")
            .append(random.nextDouble() < hotShare ? 0 : random.nextInt(USERS))
            .append(",\"text\":\"");
    for (int word = 0; word < 16; word++) {
      json.append(WORDS[random.nextInt(WORDS.length)]).append(' ');
    }
    return json.append("\"}").toString();
  }

  public static Event parse(String json) throws IOException {
    JsonNode tree = JSON.readTree(json);
    Event event = new Event();
    event.user = tree.get("user").asLong();
    event.text = tree.get("text").asText();
    event.digest = tree.get("id").asLong();
    return event;
  }

  Event stem() {
    for (Matcher term = TERM.matcher(text); term.find(); ) {
      digest = 31 * digest + term.group(1).hashCode();
    }
    return this;
  }

  /** Runs a small neural network. */
  public Event score(int layers) {
    double[] values = new SplittableRandom(digest).doubles(WIDTH).toArray();
    for (int layer = 0; layer < layers; layer++) {
      double[] next = new double[WIDTH];
      for (int row = 0; row < WIDTH; row++) {
        double sum = 0;
        for (int column = 0; column < WIDTH; column++) {
          sum += WEIGHTS[row * WIDTH + column] * values[column];
        }
        next[row] = sum / (1 + Math.abs(sum));
      }
      values = next;
    }
    digest ^= Double.doubleToLongBits(values[0]);
    return this;
  }

  public Event sign(int rounds) throws NoSuchAlgorithmException {
    MessageDigest hash = MessageDigest.getInstance("SHA-512");
    byte[] bytes = (digest + text).getBytes(StandardCharsets.UTF_8);
    for (int round = 0; round < rounds; round++) {
      bytes = hash.digest(bytes);
    }
    digest = ByteBuffer.wrap(bytes).getLong();
    return this;
  }
}
