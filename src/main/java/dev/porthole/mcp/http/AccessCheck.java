package dev.porthole.mcp.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.sql.Names;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Who may call: under which names, and with which token. */
final class AccessCheck {
  /** Only the name counts, since a proxy changes both the scheme and the port. */
  private static final Pattern AUTHORITY =
      Pattern.compile("(?:https?://)?([a-z0-9._-]+|\\[[0-9a-f:.]+\\])(?::[0-9]+)?/?");

  private static final String BEARER = "bearer ";

  private final byte[] token;
  private final Set<String> names = new HashSet<>(Set.of("localhost"));

  /** An empty token asks for none. */
  AccessCheck(String token, List<String> allowedHosts) {
    this.token = token.getBytes(UTF_8);
    for (String host : allowedHosts) {
      names.add(
          nameIn(host)
              .orElseThrow(
                  () ->
                      Failure.invalidArgument(
                          "--allow-host takes one exact name, such as db.example.com, not \""
                              + host
                              + "\".")));
    }
  }

  /** Judges a Host or an Origin. A name is never looked up: rebinding would fool that. */
  boolean mayUse(String authority) {
    return nameIn(authority).filter(name -> names.contains(name) || isLoopback(name)).isPresent();
  }

  boolean areProvenBy(@Nullable String authorization) {
    if (token.length == 0) {
      return true;
    }
    return authorization != null
        && Names.fold(authorization).startsWith(BEARER)
        // Takes a time that depends only on the first argument's length. Headers are read as
        // Latin-1.
        && MessageDigest.isEqual(
            authorization.substring(BEARER.length()).strip().getBytes(ISO_8859_1), token);
  }

  private static Optional<String> nameIn(String authority) {
    Matcher parts = AUTHORITY.matcher(Names.fold(authority));
    return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
  }

  private static boolean isLoopback(String name) {
    try {
      return InetAddress.ofLiteral(name).isLoopbackAddress();
    } catch (IllegalArgumentException notANumber) {
      return false;
    }
  }
}
