package dev.porthole.mcp.http;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;

/**
 * Reads a whole body, within a size and a time, before its request goes on. A slow upload thus
 * holds neither a thread nor one of the {@link RequestLimit}'s places.
 */
final class BodyReader extends Handler.Wrapper {
  /** What all unfinished bodies together may hold. */
  static final int MAX_WAITING_BYTES = 64 << 20;

  private final Semaphore freeBytes = new Semaphore(MAX_WAITING_BYTES);
  private final int maxBytes;
  private final Duration limit;

  BodyReader(int maxBytes, Duration limit, Handler inside) {
    super(inside);
    this.maxBytes = maxBytes;
    this.limit = limit;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {
    // An idle timeout that comes between two reads would otherwise fail the request.
    request.addIdleTimeoutListener(_ -> false);
    new Upload(request, response, done).run();
    return true;
  }

  /** One body. It runs again whenever more has come. */
  private final class Upload implements Runnable {
    private final Request request;
    private final Response response;
    private final Callback done;
    private final EndPoint socket;
    private final long idleTimeout;
    private final long end = System.nanoTime() + limit.toNanos();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private int reserved;

    Upload(Request request, Response response, Callback done) {
      this.request = request;
      this.response = response;
      this.done = done;
      this.socket = request.getConnectionMetaData().getConnection().getEndPoint();
      this.idleTimeout = socket.getIdleTimeout();
    }

    @Override
    public void run() {
      freeBytes.release(reserved);
      reserved = 0;
      socket.setIdleTimeout(idleTimeout);
      try {
        read();
      } catch (Throwable e) {
        done.failed(e);
      }
    }

    private void read() throws Exception {
      if (request.getConnectionMetaData().getConnector().isShutdown()) {
        refuse(HttpStatus.SERVICE_UNAVAILABLE_503, "The server is stopping. Try again shortly.");
        return;
      }
      boolean whole = false;
      while (Math.max(request.getLength(), body.size()) <= maxBytes) {
        if (whole) {
          passOn();
          return;
        }
        Content.Chunk chunk = request.read();
        if (chunk == null || chunk.getFailure() instanceof TimeoutException) {
          awaitMore();
          return;
        }
        if (Content.Chunk.isFailure(chunk)) {
          done.failed(chunk.getFailure());
          return;
        }
        whole = chunk.isLast();
        body.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
        chunk.release();
      }
      refuse(
          HttpStatus.PAYLOAD_TOO_LARGE_413,
          "Too large: the message is over " + (maxBytes >> 20) + " MB. Send less at a time.");
    }

    private void awaitMore() {
      long millisLeft = Duration.ofNanos(end - System.nanoTime()).toMillis();
      if (millisLeft <= 0) {
        refuse(
            HttpStatus.REQUEST_TIMEOUT_408,
            "Timed out: the body did not arrive within "
                + limit.toSeconds()
                + " s. Send it faster, or send less at a time.");
      } else if (freeBytes.tryAcquire(body.size())) {
        reserved = body.size();
        // Wakes this reader when the time is up, should the client send nothing more.
        socket.setIdleTimeout(millisLeft);
        // On a thread of the pool, since Jetty runs a request's callbacks one at a time.
        request.demand(() -> request.getContext().execute(this));
      } else {
        RequestFilter.sayBusy(response, done);
      }
    }

    private void passOn() throws Exception {
      Content.Source content = Content.Source.from(ByteBuffer.wrap(body.toByteArray()));
      Request buffered =
          new Request.Wrapper(request) {
            @Override
            public Content.Chunk read() {
              return content.read();
            }
          };
      if (!getHandler().handle(buffered, response, done)) {
        Response.writeError(request, response, done, HttpStatus.NOT_FOUND_404);
      }
    }

    private void refuse(int status, String text) {
      RequestFilter.say(response, status, text, done);
    }
  }
}
