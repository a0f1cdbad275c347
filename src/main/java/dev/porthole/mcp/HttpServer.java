package dev.porthole.mcp;

import dev.porthole.database.Failure;
import dev.porthole.tools.Service;
import java.util.List;

/** MCP as Streamable HTTP. */
@SuppressWarnings("DoNotCallSuggester")
public final class HttpServer {
  private HttpServer() {}

  /**
   * Serves until the process is told to stop. Throws a {@link Failure} if the settings are wrong.
   */
  public static void serve(
      Service service, String version, String address, String token, List<String> allowedHosts) {
    throw Failure.invalidArgument("this build has no HTTP transport.");
  }
}
