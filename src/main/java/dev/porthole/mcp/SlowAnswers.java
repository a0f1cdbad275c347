package dev.porthole.mcp;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Turns an answer that is slow in coming into an event stream. HTTP notices that a client has left
 * only when a write fails, so the stream's keep-alive comments are what stops an abandoned query.
 */
record SlowAnswers(McpRequestManager server) implements McpRequestManager {
  static final Duration PULSE = Duration.ofMillis(500);

  /** The transport context's key for whether the client can read an event stream. */
  static final String READS_EVENTS = "readsEvents";

  @Override
  public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    return server.handle(context, request);
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    if (!Boolean.TRUE.equals(context.get(READS_EVENTS))) {
      return handle(context, request);
    }
    CompletableFuture<@Nullable McpTransportResponse> answer = handle(context, request).toFuture();
    McpTransportResponse stream =
        McpTransportResponse.streaming(Mono.fromFuture(answer).flatMapMany(Protocol::messages));
    return Mono.fromFuture(answer, true).timeout(PULSE, Mono.just(stream));
  }

  @Override
  public Mono<Void> handleNotification(
      McpTransportContext context, JSONRPCNotification notification) {
    return server.handleNotification(context, notification);
  }
}
