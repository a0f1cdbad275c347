package dev.porthole.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.tls.CredentialFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** libpq's {@code .pgpass}. The driver's own reader knows nothing of sockets or permissions. */
final class PasswordFile {
  private static final String FIELD = "((?:[^:\\\\]|\\\\.?)*+)";
  private static final Pattern LINE = Pattern.compile("(?!#)" + (FIELD + ":").repeat(4) + FIELD);

  private PasswordFile() {}

  /** The password of the first line that matches, or empty. Throws if the file may not be used. */
  static String find(File file, Endpoint server, String database, String user) throws IOException {
    if (!file.isFile()) {
      return "";
    }
    if (CredentialFile.isShared(file.toPath(), "")) {
      throw new IOException("others may use it: chmod 600 it");
    }
    for (String text : new String(Files.readAllBytes(file.toPath()), UTF_8).lines().toList()) {
      Matcher line = LINE.matcher(text);
      if (line.lookingAt()
          && matches(line.group(1), server.namesInPasswordFile())
          && matches(line.group(2), List.of(Integer.toString(server.port())))
          && matches(line.group(3), List.of(database))
          && matches(line.group(4), List.of(user))) {
        return unescape(line.group(5));
      }
    }
    return "";
  }

  private static boolean matches(String field, List<String> wanted) {
    return field.equals("*") || wanted.contains(unescape(field));
  }

  private static String unescape(String field) {
    return field.replaceAll("\\\\(.)", "$1");
  }
}
