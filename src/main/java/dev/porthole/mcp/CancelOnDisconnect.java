package dev.porthole.mcp;

import dev.porthole.mcp.http.ClientConnection;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Cancels a request when its HTTP client closes the connection. */
record CancelOnDisconnect(McpRequestManager server) implements McpRequestManager {
  /** The transport context's key for the {@link ClientConnection}. */
  static final String CONNECTION = "connection";

  private static final Duration POLL = Duration.ofMillis(100);

  /** Only a client that closed just its sending side reads this. */
  static JSONRPCResponse cancelled(JSONRPCRequest request) {
    return SdkServer.error(
        request.id(),
        ErrorCodes.INTERNAL_ERROR,
        "Cancelled: the client closed the connection. Keep it open until the answer has come.");
  }

  @Override
  public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    ClientConnection connection = (ClientConnection) context.get(CONNECTION);
    Mono<Long> closed = Flux.interval(POLL).filter(_ -> connection.isClosedByClient()).next();
    return server
        .handle(context, request)
        .timeout(closed, Mono.fromSupplier(() -> McpTransportResponse.result(cancelled(request))))
        .map(
            response ->
                response instanceof McpTransportResponse.Streaming stream
                    ? McpTransportResponse.streaming(stream.messages().takeUntilOther(closed))
                    : response);
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    return handle(context, request);
  }

  @Override
  public Mono<Void> handleNotification(
      McpTransportContext context, JSONRPCNotification notification) {
    return server.handleNotification(context, notification);
  }
}
