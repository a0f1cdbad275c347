package dev.porthole.postgres.wire;

import static dev.porthole.postgres.wire.PostgresUrl.malformed;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.sql.Names;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** libpq's {@code pg_service.conf}, in which a name stands for a set of parameters. */
final class ServiceFile {
  private ServiceFile() {}

  /** The parameters from the first of these files that has the service. */
  static ConnectionParameters read(String service, List<File> files) {
    for (File file : files.stream().filter(File::exists).toList()) {
      List<String> section =
          lines(file).stream().dropWhile(line -> !line.startsWith("[" + service + "]")).toList();
      if (!section.isEmpty()) {
        ConnectionParameters given = new ConnectionParameters();
        ParameterAliases aliases = new ParameterAliases(given);
        // libpq keeps the first of two values.
        for (String line :
            section.stream().skip(1).takeWhile(line -> !line.startsWith("[")).toList().reversed()) {
          String[] pair = line.split("=", 2);
          if (pair.length < 2 || !ParameterAliases.names().contains(Names.fold(pair[0]))) {
            throw malformed(
                "names the service %s, which in %s has %s."
                    .formatted(
                        service,
                        file,
                        line.matches("[a-z_]+=.*")
                            ? "the unknown parameter " + pair[0]
                            : "a line that is not name=value"));
          }
          aliases.read(pair[0], pair[1]);
        }
        aliases.translate(false);
        return given;
      }
    }
    throw malformed(
        "or PGSERVICE names the service %s, which is not in %s. Add it, or set PGSERVICEFILE."
            .formatted(service, String.join(" or ", files.stream().map(File::getPath).toList())));
  }

  private static List<String> lines(File file) {
    try {
      return new String(Files.readAllBytes(file.toPath()), UTF_8)
          .lines()
          .map(String::strip)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw malformed("names a service, but " + file + " cannot be read. Check its permissions.");
    }
  }
}
