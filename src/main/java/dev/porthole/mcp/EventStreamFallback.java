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
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Turns an answer that is slow in coming into an event stream, which a proxy does not time out. */
record EventStreamFallback(McpRequestManager server) implements McpRequestManager {
  static final Duration PULSE = Duration.ofMillis(500);

  /** The transport context's key for whether the client can read an event stream. */
  static final String READS_EVENTS = "readsEvents";

  /** The SDK writes an event on the thread that emits it. A slow reader must not hold a worker. */
  private static final Scheduler WRITERS = Schedulers.fromExecutor(Thread::startVirtualThread);

  @Override
  public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    return server.handle(context, request);
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    return answerOrStream(context, request)
        .map(
            response ->
                response instanceof McpTransportResponse.Streaming stream
                    ? McpTransportResponse.streaming(stream.messages().publishOn(WRITERS))
                    : response);
  }

  private Mono<McpTransportResponse> answerOrStream(
      McpTransportContext context, JSONRPCRequest request) {
    if (!Boolean.TRUE.equals(context.get(READS_EVENTS))) {
      return handle(context, request);
    }
    CompletableFuture<@Nullable McpTransportResponse> answer = handle(context, request).toFuture();
    McpTransportResponse stream =
        McpTransportResponse.streaming(Mono.fromFuture(answer).flatMapMany(SdkServer::messages));
    return Mono.fromFuture(answer, true).timeout(PULSE, Mono.just(stream));
  }

  @Override
  public Mono<Void> handleNotification(
      McpTransportContext context, JSONRPCNotification notification) {
    return server.handleNotification(context, notification);
  }
}
